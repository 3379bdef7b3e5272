//! Results tables that the first release wrote, and that were cut short. They must always open.

use crate::sandbox::Sandbox;

const RUN_TABLE: &str = include_str!("../released/run.csv");

/// The command that the table of `run` is from, less its options for results.
pub(crate) fn run_command(options: &str) -> String {
    format!("run m.txt --skip-status 77 {options} -- sh it.sh {{Size}} {{Mode}} {{Tls}}")
}

/// The model, the script and the table of `run`.
pub(crate) fn system(name: &str) -> Sandbox {
    let model = include_str!("../released/model.txt");
    let script = include_str!("../released/it.sh");
    Sandbox::new(name, &[("m.txt", model), ("it.sh", script), ("r.csv", RUN_TABLE)])
}

#[test]
fn a_table_of_run_is_read_whole_and_resumed() {
    let sandbox = system("released_run");
    let report = sandbox.ct("analyze m.txt r.csv --json").report();
    assert_eq!([&report["cases"], &report["failed"], &report["skipped"]], [10, 1, 1]);

    let ran = sandbox.ct(&run_command("--json --results r.csv --resume"));
    assert_eq!(ran.exits(1).causes(), ["error: Size=2 Tls=on"]);
    let table = sandbox.read("r.csv");
    let added = table.strip_prefix(RUN_TABLE).unwrap();
    assert_eq!(added.lines().count(), sandbox.read("log").lines().count());
    assert_eq!(added.matches(",case,").count(), 16 - 10);
}

#[test]
fn a_table_of_features_is_read_whole_and_resumed() {
    let table = include_str!("../released/features.tsv");
    let manifest = "[package]\nname = \"kept\"\nversion = \"1.0.0\"\nedition = \"2021\"\n\
                    [features]\na = []\nb = []\nc = [\"a\"]\n[workspace]";
    let source = "#[cfg(all(feature = \"b\", not(feature = \"a\")))]\npub use missing::Item;";
    let files = [("Cargo.toml", manifest), ("src/lib.rs", source), ("r.tsv", table)];
    let sandbox = Sandbox::new("released_features", &files);

    sandbox.write("m.txt", "a: off, on\nb: <a>\nc: <a>");
    let report = sandbox.ct("analyze m.txt r.tsv --json").report();
    assert_eq!([&report["cases"], &report["failed"]], [4, 1]);

    let ran = sandbox.ct("features --json --results r.tsv --resume");
    assert_eq!(ran.exits(1).causes(), ["build: a=off b=on"]);
    let resumed = sandbox.read("r.tsv");
    assert_eq!(resumed.strip_prefix(table).unwrap().matches("\tcase\t").count(), 6 - 4);
}

#[test]
fn a_table_is_resumed_with_its_own_rows_where_the_generator_has_better_ones() {
    let table = include_str!("../released/triples.csv");
    let model: String = (0..10).map(|id| format!("P{id}: 0, 1, 2\n")).collect();
    let sandbox = Sandbox::new("released_rows", &[("m.txt", &model), ("r.csv", table)]);
    let cases = |options: &str| {
        let ran = sandbox.ct(&format!("run m.txt -t 3 --json {options} -- true"));
        ran.exits(0).report()["cases"].as_u64().unwrap()
    };
    assert_eq!(cases("--results r.csv --resume"), 53);
    assert!(sandbox.read("r.csv").starts_with(table));
    assert!(cases("") < 53);
}
