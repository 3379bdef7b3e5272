//! What `cargo ct features` and cargo-hack's `--depth 2` find, when one `cfg` of a real crate is changed.
//!
//! ```text
//! cargo bench --bench mutants -- --ct BINARY --hack BINARY --crates FOLDER,… [--skip FEATURE,…] [--count N]
//! ```
//!
//! It changes files in those folders and puts them back, so give it copies. `--skip` is for the
//! features that do not build as the crates are. It stops at `--count` mutants that some build shows.

#[path = "support/flags.rs"]
#[expect(dead_code, reason = "it has no parts to select")]
mod flags;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use flags::flag;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use serde_json::Value;

const HACK: &str = "hack check --feature-powerset --depth 2 --optional-deps";

/// One `feature = "…"` in a `cfg`.
struct Site {
    file: PathBuf,
    range: Range<usize>,
    feature: String,
    is_arm_of_any: bool,
}

struct Subject {
    folder: PathBuf,
    /// Those that are not skipped.
    features: Vec<String>,
    skipped: Vec<String>,
}

/// Sums over the mutants that some build has shown.
#[derive(Default)]
struct Tally {
    shown: usize,
    found_by_ct: usize,
    found_by_hack: usize,
    builds: u64,
    reruns: u64,
}

impl Subject {
    fn new(folder: &str, skip: &str) -> Subject {
        let mut subject =
            Subject { folder: folder.into(), features: Vec::new(), skipped: Vec::new() };
        let metadata = subject.run("cargo", "metadata --no-deps --format-version 1").stdout;
        let metadata: Value = serde_json::from_slice(&metadata).unwrap();
        let features = metadata["packages"][0]["features"].as_object().unwrap().keys().cloned();
        (subject.skipped, subject.features) =
            features.partition(|feature| skip.split(',').any(|skipped| skipped == feature));
        subject.features.retain(|feature| feature != "default");
        subject
    }

    fn run(&self, program: &str, arguments: &str) -> Output {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(&self.folder);
        if !self.skipped.is_empty() {
            command.args(["--exclude-features", &self.skipped.join(",")]);
        }
        command.env("CARGO_TARGET_DIR", "target").env("CARGO_INCREMENTAL", "0").output().unwrap()
    }

    /// ct's report, with no memory of other mutants.
    fn ct(&self, program: &str) -> Value {
        let _ = fs::remove_dir_all(self.folder.join("target/ct/history"));
        let output = self.run(program, "features --json");
        serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
    }
}

fn add_sites(path: &Path, sites: &mut Vec<Site>) {
    for entry in fs::read_dir(path).into_iter().flatten() {
        add_sites(&entry.unwrap().path(), sites);
    }
    let text = fs::read_to_string(path).unwrap_or_default();
    for (start, key) in text.match_indices("feature = \"") {
        let feature = text[start + key.len()..].split('"').next().unwrap();
        let before = &text[..start];
        let is_comment = before.rsplit('\n').next().unwrap().contains("//");
        let attribute = before.rsplit('#').next().unwrap().trim_start_matches('!');
        // Wrapper macros take `#![all(..)]` and the like.
        let is_cfg =
            ["[cfg(", "[all(", "[any(", "[feature"].iter().any(|it| attribute.starts_with(it));
        if is_cfg && !is_comment && !attribute.contains(']') {
            sites.push(Site {
                file: path.into(),
                range: start..start + key.len() + feature.len() + 1,
                feature: feature.into(),
                is_arm_of_any: enclosing_operator(attribute).ends_with("any"),
            });
        }
    }
}

/// `text` up to its last parenthesis that is still open.
fn enclosing_operator(text: &str) -> &str {
    let mut open = Vec::new();
    for (at, letter) in text.char_indices() {
        match letter {
            '(' => open.push(at),
            ')' => _ = open.pop(),
            _ => {}
        }
    }
    &text[..open.pop().unwrap_or(0)]
}

/// Drops an arm of an `any`, adds a term, or swaps the feature.
fn replacement(site: &Site, features: &[String], random: &mut Xoshiro256PlusPlus) -> String {
    let others: Vec<&String> = features.iter().filter(|other| **other != site.feature).collect();
    let other = others.choose(random).unwrap();
    match random.random_range(0..if site.is_arm_of_any { 4 } else { 2 }) {
        0 => format!("all(feature = {:?}, feature = {other:?})", site.feature),
        1 => format!("feature = {other:?}"),
        _ => "any()".into(),
    }
}

fn measure(subject: &Subject, ct: &str, hack: &str, count: usize) {
    assert_eq!(subject.ct(ct)["status"], "passed", "the crate has to build as it is");
    let clean = subject.run(hack, HACK);
    assert!(clean.status.success(), "the crate has to build as it is");
    let log = String::from_utf8([clean.stdout, clean.stderr].concat()).unwrap();
    let hack_builds = log.matches("running `cargo check").count();

    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut sites = Vec::new();
    add_sites(&subject.folder.join("src"), &mut sites);
    sites.retain(|site| subject.features.contains(&site.feature));
    sites.sort_by_key(|site| (site.file.clone(), site.range.start));
    sites.shuffle(&mut random);

    let mut tally = Tally::default();
    let mut tried = 0;
    for site in sites {
        if tally.shown == count {
            break;
        }
        tried += 1;
        let original = fs::read_to_string(&site.file).unwrap();
        let replacement = replacement(&site, &subject.features, &mut random);
        let mut mutant = original.clone();
        mutant.replace_range(site.range.clone(), &replacement);
        fs::write(&site.file, mutant).unwrap();
        let report = subject.ct(ct);
        let hack_finds = !subject.run(hack, HACK).status.success();
        fs::write(&site.file, &original).unwrap();

        let ct_finds = report["status"] != "passed";
        let line = original[..site.range.start].matches('\n').count() + 1;
        eprintln!(
            "{}:{line}: {} to {replacement}: ct {ct_finds} ({} + {}, {}), cargo-hack {hack_finds}",
            site.file.display(),
            site.feature,
            report["cases"],
            report["reruns"],
            report["status"],
        );
        if ct_finds || hack_finds {
            tally.shown += 1;
            tally.found_by_ct += usize::from(ct_finds);
            tally.found_by_hack += usize::from(hack_finds);
            tally.builds += report["cases"].as_u64().unwrap();
            tally.reruns += report["reruns"].as_u64().unwrap();
        }
    }
    let mean = |sum: u64| sum as f64 / tally.shown as f64;
    println!(
        "| {} | {tried} | {} | {} | {:.0} + {:.0} | {} | {hack_builds} |",
        subject.folder.file_name().unwrap().display(),
        tally.shown,
        tally.found_by_ct,
        mean(tally.builds),
        mean(tally.reruns),
        tally.found_by_hack,
    );
}

fn main() {
    let [Some(ct), Some(hack), Some(crates)] = ["ct", "hack", "crates"].map(flag::<String>) else {
        return eprintln!("mutants: give --ct BINARY, --hack BINARY and --crates FOLDER,…");
    };
    let skip = flag::<String>("skip").unwrap_or_default();
    for folder in crates.split(',') {
        measure(&Subject::new(folder, &skip), &ct, &hack, flag("count").unwrap_or(12));
    }
}
