//! Whatever is written is read back the same, with the most awkward names that a model can have.

use std::path::Path;
use std::time::Duration;

use ct_core::{Kind, Outcome, Row, Run, ValueId};
use ct_driver::Record;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::{Campaign, Format, IfExists, Lookup, ResultsFile, ResultsOptions, Table};
use super::{read_results, render, write_unrun};
use crate::formats::model::{ModelFile, Syntax};

/// The values may have commas, so another mark separates them.
const SYNTAX: Syntax =
    Syntax { separator: '¦', alias_separator: '|', invalid_prefix: '~', case_sensitive: true };

/// Names that a table could take for each other, or for something else.
const LOOKALIKES: [&[&str]; 9] = [
    &["a", "A", "\"a\"", "\"\"\"a\"\"\"", "'a", "\"a", "a\""],
    &["=1", "'=1", "''=1", "-x", "'-x", "@a", "+a(1"],
    &["", "\"\"", "'", "\"", "*", "-"],
    &["a,b", "\"a,b\"", "a;b", "a b", "a  b", "x\ty"],
    &["1", "1.0", "01", "1,0", "4.1", "4.10", "1e1", "10"],
    &["0", "~0", "~~0", "~-1", "x|y", "z|00"],
    &["outcome", "message", "Status", "Result", "ct_run", "pass", "ct_campaign"],
    &["Total", "sum", "P", "a"],
    &["é", "ß", "SS", "[1]", "{}", "::error::", "\\"],
];

fn random_file(rng: &mut Xoshiro256PlusPlus, folder: &Path) -> Option<ModelFile> {
    let mut text = String::new();
    let names = LOOKALIKES.choose(rng)?;
    for _ in 0..rng.random_range(1..=3) {
        let name =
            if rng.random_bool(0.3) { ["P", "Q", "R"].choose(rng)? } else { names.choose(rng)? };
        let pool = if rng.random_bool(0.5) { names } else { LOOKALIKES.choose(rng)? };
        let mut values = pool.to_vec();
        values.shuffle(rng);
        values.truncate(rng.random_range(1..=4));
        // An empty value at the end would draw a warning.
        values.sort_by_key(|value| !value.is_empty());
        if values == [""] {
            values.push("b");
        }
        text += &format!("{name}: {}\n", values.join("¦"));
    }
    let path = folder.join("model.txt");
    std::fs::write(&path, text).unwrap();
    ModelFile::load(&path, &SYNTAX, None).ok()
}

/// Some of the valid rows, no two alike.
fn random_rows(rng: &mut Xoshiro256PlusPlus, file: &ModelFile) -> Vec<Row> {
    let mut space = file.spelled.space().unwrap();
    let mut rows = vec![space.complete(&Default::default()).unwrap()];
    for _ in 0..rng.random_range(0..12) {
        let levels = file.spelled.levels();
        let row = Row::from_iter(levels.iter().map(|&count| rng.random_range(0..count) as ValueId));
        if space.allows(&row) && !rows.contains(&row) {
            rows.push(row);
        }
    }
    rows
}

/// Calls `check` with many models and some rows of each, and with a folder to write in.
fn for_random_tables(check: impl Fn(&ModelFile, &[Row], &Path)) {
    let folder = tempfile::tempdir().unwrap();
    let mut checked = 0;
    for seed in 0..800 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        if let Some(file) = random_file(rng, folder.path()) {
            check(&file, &random_rows(rng, &file), folder.path());
            checked += 1;
        }
    }
    assert!(checked > 400, "only {checked} models were accepted");
}

#[test]
fn printed_rows_read_back_the_same() {
    let forms = [
        (Format::Tsv, "rows.tsv"),
        (Format::Tsv, "rows"),
        (Format::Csv, "rows.csv"),
        (Format::Json, "rows.json"),
    ];
    for_random_tables(|file, rows, _| {
        let lookup = Lookup::of_file(file);
        for (format, name) in forms {
            let text = render(format, &lookup, rows).unwrap();
            let read = |text: &str| Table::parse(text, Path::new(name), &lookup);
            let context = format!("{name}:\n{text}\n{:?}", Vec::from_iter(lookup.names()));
            let table = read(&text).expect(&context);
            assert_eq!(table.rows().expect(&context), rows, "{context}");

            if format != Format::Json {
                let excerpt = table.excerpt(&Vec::from_iter(0..rows.len())).unwrap();
                assert_eq!(read(&excerpt).unwrap().rows().expect(&excerpt), rows, "{context}");
            }
        }
    });
}

#[test]
fn rows_to_run_next_read_back_the_same() {
    for_random_tables(|file, rows, folder| {
        for name in ["next.csv", "next.tsv"] {
            let path = folder.join(name);
            write_unrun(&path, Lookup::of_file(file), rows).unwrap();
            let text = std::fs::read_to_string(&path).unwrap();
            let lookup = Lookup::of_file(file);
            let table = Table::read(&path, &lookup).expect(&text);
            assert_eq!(table.rows().expect(&text), rows, "{text}");
            assert_eq!(table.runs(), vec![Run::Rerun; rows.len()], "{text}");
        }
    });
}

fn record(position: usize, row: &Row) -> Record {
    let texts = ["=a", "'=a", "\"a\", b; c", "-1 x", "Total", "'a"];
    let text = texts[position % texts.len()];
    let message = format!("{text}\n\n  C:\\new");
    let outcomes = [Outcome::fail(Kind::Crash, text, message), Outcome::Pass, Outcome::Unresolved];
    Record {
        row: row.clone(),
        outcome: outcomes[position * position % 5 % 3].clone(),
        run: [Run::Case, Run::Rerun, Run::Explored][position % 3],
        elapsed: Some(Duration::from_millis(250 * position as u64)),
    }
}

#[test]
fn results_read_back_the_same_and_are_resumed() {
    for_random_tables(|file, rows, folder| {
        let records = Vec::from_iter(rows.iter().enumerate().map(|(at, row)| record(at, row)));
        for name in ["results.csv", "results.tsv"] {
            let path = folder.join(name);
            let open = |if_exists| {
                let campaign = Campaign::of_run(&file.model, &[], rows.iter(), 0, &[]);
                let options = ResultsOptions { path: Some(&path), if_exists };
                ResultsFile::open(options, Lookup::of_file(file), campaign)
            };
            let mut results = open(IfExists::Overwrite).unwrap().0.unwrap();
            for record in &records {
                results.append(record).unwrap();
            }
            drop(results);

            let text = std::fs::read_to_string(&path).unwrap();
            let (_, resumed) = open(IfExists::Resume).expect(&text);
            let read = read_results(std::slice::from_ref(&path), &Lookup::of_file(file));
            for found in [resumed, read.expect(&text)] {
                assert_eq!(format!("{found:?}"), format!("{records:?}"), "{text}");
            }
        }
    });
}
