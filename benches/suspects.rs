//! `cargo ct suspects` and `minimize --by-coverage`, on faults seeded in the programs of `programs/`.
//!
//! ```text
//! cargo bench --bench suspects -- --ct BINARY [--only numbers,postage,tidy] [--each true]
//! ```
//!
//! Every line on which one of the [`MUTATIONS`] applies gives a fault. A program's test compares it
//! with a sound copy. Faults that do not compile, that no case shows, or that all show, are left out.

#[path = "support/flags.rs"]
mod flags;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use flags::flag;
use serde_json::Value;

const PROGRAMS: [(&str, &str); 3] = [
    ("numbers", include_str!("programs/numbers.rs")),
    ("postage", include_str!("programs/postage.rs")),
    ("tidy", include_str!("programs/tidy.rs")),
];

const MUTATIONS: [(&str, &str); 10] = [
    (" + ", " - "),
    (" - ", " + "),
    (" * ", " / "),
    (" / ", " % "),
    (" && ", " || "),
    (" == ", " != "),
    (" < ", " <= "),
    (" > ", " >= "),
    ("insert(0", "insert(1"),
    (" = 100", " = 99"),
];

/// Sums over the faults.
#[derive(Default)]
struct Tally {
    faults: usize,
    /// For the neighbours and for all cases: how often the line was in the top three, and the traced runs.
    hits: [usize; 2],
    traced: [u64; 2],
    /// Faults that none of the cases kept by `minimize` shows.
    lost: usize,
}

fn run(folder: &Path, program: &Path, arguments: &str) -> String {
    let output = Command::new(program)
        .args(arguments.split(' '))
        .current_dir(folder)
        .env_remove("CARGO_TARGET_DIR")
        .output()
        .unwrap();
    String::from_utf8(output.stdout).unwrap()
}

fn write_crate(folder: &Path, program: &str, test: &str) {
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).join("ct-runtime");
    let dependencies = format!(
        "sound.path = \"../sound\"\nct-runtime = {{ path = {runtime:?}, default-features = false }}"
    );
    let same = "macro_rules! same { ($($call:tt)*) => { assert_eq!({ use subject::*; $($call)* }, { use sound::*; $($call)* }) } }";
    let files = [
        (
            "Cargo.toml",
            format!(
                "[package]\nname = \"subject\"\nedition = \"2024\"\n[dev-dependencies]\n{dependencies}\n[workspace]"
            ),
        ),
        ("src/lib.rs", program.into()),
        (
            "tests/it.rs",
            format!(
                "use ct_runtime::combinatorial;\n{same}\n{}",
                test.replace("(t = 3,", "(t = 3, timeout(\"2s\"),")
            ),
        ),
        (
            "../sound/Cargo.toml",
            "[package]\nname = \"sound\"\nedition = \"2024\"\n[workspace]".into(),
        ),
        ("../sound/src/lib.rs", program.into()),
    ];
    for (path, text) in files {
        fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
        fs::write(folder.join(path), text).unwrap();
    }
}

fn main() {
    let Some(ct) = flag::<PathBuf>("ct").map(|path| path.canonicalize().unwrap()) else {
        return eprintln!("suspects: give --ct BINARY");
    };
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("suspects-bench/subject");
    let mut tally = Tally::default();
    for (name, source) in PROGRAMS.into_iter().filter(|(name, _)| flags::is_selected(name)) {
        let (program, test) = source.split_once("// TEST").unwrap();
        write_crate(&folder, program, test);
        let kept = run(&folder, &ct, "minimize --by-coverage --test it");
        println!("{name} {}", kept.lines().next().unwrap());
        for (at, line) in program
            .lines()
            .enumerate()
            .filter(|(_, line)| !line.contains("fn ") && !line.contains("while"))
        {
            let Some((from, to)) = MUTATIONS.iter().find(|(from, _)| line.contains(from)) else {
                continue;
            };
            let lines = program.lines().enumerate().map(|(other, line)| {
                if other == at { line.replacen(from, to, 1) } else { line.into() }
            });
            fs::write(folder.join("src/lib.rs"), lines.collect::<Vec<_>>().join("\n")).unwrap();
            let report =
                |arguments| serde_json::from_str::<Value>(&run(&folder, &ct, arguments)).ok();
            let is_partial =
                |report: &Value| report["failed"] != 0 && report["failed"] != report["cases"];
            let Some(near) = report("suspects --json --test it").filter(is_partial) else {
                continue;
            };
            let reports = [near, report("suspects --json --test it --all-cases").unwrap()];
            // A person reads the first cause's lines.
            let ranks = reports.each_ref().map(|report| {
                report["causes"][0]["suspects"]
                    .as_array()?
                    .iter()
                    .position(|each| each["line"] == at + 1)
            });
            for which in 0..2 {
                tally.hits[which] += usize::from(ranks[which].is_some_and(|rank| rank < 3));
                tally.traced[which] += reports[which]["causes"][0]["traced"].as_u64().unwrap_or(0);
            }
            let has = |row: &str, (name, labels): (&String, &Value)| {
                labels.as_array().unwrap().iter().any(|label| {
                    [',', ')'].iter().any(|end| {
                        row.contains(&format!("{name} = {}{end}", label.as_str().unwrap()))
                    })
                })
            };
            let shows = |row: &str| {
                reports[0]["causes"].as_array().unwrap().iter().any(|cause| {
                    cause["when"].as_object().unwrap().iter().all(|term| has(row, term))
                })
            };
            tally.lost += usize::from(!kept.lines().skip(1).any(shows));
            tally.faults += 1;
            if flag("each") == Some(true) {
                println!("  {ranks:?} {}", line.replacen(from, to, 1).trim());
            }
        }
    }
    let Tally { faults, hits, traced, lost } = tally;
    for (which, method) in ["neighbours", "all cases"].iter().enumerate() {
        println!(
            "{method}: {} of {faults} faults in the top 3, from {:.1} traced runs",
            hits[which],
            traced[which] as f64 / faults as f64
        );
    }
    println!("the kept cases miss {lost} of {faults} faults");
}
