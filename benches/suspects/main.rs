//! `cargo ct suspects` and `minimize --by-coverage`, on mutants of single lines in published crates.
//!
//! ```text
//! cargo bench --bench suspects -- --ct BINARY [--only CRATE,…] [--count N] [--seed N] [--each true]
//! ```
//!
//! Mutants are tried in a random order, until `--count` of each crate have failed some cases and passed others.

#[path = "../support/flags.rs"]
mod flags;
mod mutation;
mod subject;

use std::path::{Path, PathBuf};

use flags::flag;
use mutation::Mutant;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use serde_json::Value;
use subject::{Published, Subject};

const CRATES: [Published; 5] = [
    Published {
        name: "base64",
        version: "0.22.1",
        features: &["std"],
        test: include_str!("subjects/base64.rs"),
    },
    Published {
        name: "textwrap",
        version: "0.16.2",
        features: &["smawk"],
        test: include_str!("subjects/textwrap.rs"),
    },
    Published {
        name: "csv-core",
        version: "0.1.13",
        features: &[],
        test: include_str!("subjects/csv-core.rs"),
    },
    Published {
        name: "semver",
        version: "1.0.27",
        features: &["std"],
        test: include_str!("subjects/semver.rs"),
    },
    Published {
        name: "similar",
        version: "2.7.0",
        features: &["inline"],
        test: include_str!("subjects/similar.rs"),
    },
];

/// How far a reader is taken to go.
const BLOCKS_READ: usize = 3;
const LINES_READ: u64 = 40;

/// The arguments for ct's own ranking, and for Ochiai's.
const METHODS: [&str; 2] = ["suspects --json --test it", "suspects --json --test it --all-cases"];

/// Sums over the mutants that count.
#[derive(Default)]
struct Totals {
    tried: usize,
    counted: usize,
    /// For each method.
    hits: [usize; 2],
    firsts: [usize; 2],
    traced: [u64; 2],
    /// Mutants that none of the cases kept by `minimize` shows.
    lost: usize,
}

fn main() {
    let Some(ct) = flag::<PathBuf>("ct") else {
        return eprintln!("suspects: give --ct BINARY");
    };
    let ct = ct.canonicalize().unwrap();
    for published in CRATES.iter().filter(|published| flags::is_selected(published.name)) {
        let subject = Subject::new(published);
        let kept = subject.output(&ct, "minimize --by-coverage --test it");
        println!("{} {}", published.name, kept.lines().next().unwrap());
        let mut mutants = mutation::mutants(&subject.folder.join("subject/src"));
        mutants.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(flag("seed").unwrap_or(0)));
        let mut totals = Totals::default();
        for mutant in &mutants {
            mutant.while_applied(|| totals.add(&subject, &ct, mutant, &kept));
            if totals.counted == flag("count").unwrap_or(25) {
                break;
            }
        }
        let Totals { tried, counted, hits, firsts, traced, lost } = totals;
        println!(
            "  {counted} of {tried} mutants count. For ct and Ochiai: found {hits:?}, in the first block {firsts:?}, \
             traced runs {traced:?}. The kept cases miss {lost}"
        );
    }
}

impl Totals {
    fn add(&mut self, subject: &Subject, ct: &Path, mutant: &Mutant, kept: &str) {
        self.tried += 1;
        let report = |method| serde_json::from_str::<Value>(&subject.output(ct, method)).ok();
        // Only the cases decide what counts, so that both methods have something to go by.
        let cases_alone = report("suspects --json --test it --narrow off");
        if !cases_alone.is_some_and(|run| run["failed"] != 0 && run["failed"] != run["cases"]) {
            return;
        }
        self.counted += 1;
        let reports = METHODS.map(|method| report(method).unwrap());
        // A reader starts with the first cause.
        let causes = reports.each_ref().map(|report| &report["causes"][0]);
        let ranks = causes.map(|cause| rank(&cause["suspects"], mutant));
        for method in 0..METHODS.len() {
            self.hits[method] += usize::from(ranks[method].is_some());
            self.firsts[method] += usize::from(ranks[method] == Some(0));
            self.traced[method] += causes[method]["traced"].as_u64().unwrap_or(0);
        }
        let all_causes = reports[0]["causes"].as_array().unwrap();
        let is_shown = |include| all_causes.iter().any(|cause| has(include, cause));
        self.lost += usize::from(!kept.lines().skip(1).any(is_shown));
        if flag("each") == Some(true) {
            let file = mutant.file.strip_prefix(&subject.folder).unwrap().display();
            println!("  {ranks:?} {file}:{} {}", mutant.line, mutant.text.trim());
        }
    }
}

/// The position of the block that has the mutant, if a reader gets that far.
fn rank(suspects: &Value, mutant: &Mutant) -> Option<usize> {
    let mut lines_read = 0;
    for (position, block) in suspects.as_array()?.iter().take(BLOCKS_READ).enumerate() {
        let lines = block["line"].as_u64()?..=block["end_line"].as_u64()?;
        lines_read += lines.end() - lines.start() + 1;
        let is_in_file = mutant.file.ends_with(block["file"].as_str()?);
        if is_in_file && lines.contains(&(mutant.line as u64)) {
            return (lines_read <= LINES_READ).then_some(position);
        }
    }
    None
}

/// Whether the row of this `include(..)` has `cause`.
fn has(include: &str, cause: &Value) -> bool {
    cause["when"].as_object().unwrap().iter().all(|(factor, labels)| {
        labels.as_array().unwrap().iter().any(|label| {
            let cell = format!("{factor} = {}", label.as_str().unwrap());
            include.contains(&format!("{cell},")) || include.contains(&format!("{cell})"))
        })
    })
}
