//! What `cargo ct run` gives a command, and what it records of it.

use std::path::Path;

use crate::sandbox::{Ran, Sandbox};

#[test]
fn the_example_of_the_manual_runs_rustc_over_optional_flags() {
    let model = include_str!("../../../examples/rustc_flags/model.txt");
    let manual = include_str!("../../../docs/commands.md");
    let (_, command) = manual.split_once("```sh\ncargo ct run model.txt -j 2").unwrap();
    let (command, _) = command.split_once("```").unwrap();
    let sandbox = Sandbox::new("rustc", &[("model.txt", model), ("empty.rs", "")]);
    let ran = sandbox.ct(&format!("run model.txt --json {}", command.replace('\\', "")));
    assert_eq!(ran.causes(), ["error: Lto=-C lto=thin|-C lto=fat Bitcode=-C embed-bitcode=no"]);
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    sandbox
        .paste(ran.report()["causes"][0]["replay"].as_str().unwrap())
        .exits(1)
        .says("incompatible");
}

#[test]
fn a_value_is_spread_over_any_number_of_arguments() {
    let model = "F: , -a, -b 'c  d' e\\ f, \"\", $(touch owned) *";
    let script = r#"printf '%s' "$#" >> log; printf '<%s>' "$@" >> log; echo >> log"#;
    let sandbox = Sandbox::new("spread", &[("m.txt", model), ("it.sh", script)]);
    sandbox.ct("run m.txt -- sh it.sh {*f} z").exits(0);
    let log = sandbox.read("log");
    let mut lines = Vec::from_iter(log.lines());
    lines.sort();
    assert_eq!(
        lines,
        ["1<z>", "2<-a><z>", "2<><z>", "4<$(touch><owned)><*><z>", "4<-b><c  d><e f><z>"]
    );

    sandbox.ct("run m.txt -- echo -x{*F}").exits(2).says("must be a whole one");
    sandbox.ct("run m.txt -- echo {*Flag}").exits(2).says("names no factor");
    sandbox.ct("run m.txt --failing F= -- {*F}").exits(2).says("the command is empty");
    sandbox.write("m.txt", "F: a, it's");
    sandbox.ct("run m.txt -- echo {*F}").exits(2).says("cannot split `it's`");
}

#[test]
fn each_run_has_an_empty_folder_and_only_an_example_keeps_it() {
    let script = r#"[ "$1" = "in=$CT_DIR/f" ] && [ -z "$(ls -A "$CT_DIR")" ] || exit 9
mkdir "$CT_DIR/sealed"; echo $CT_VALUE_A > "$CT_DIR/sealed/f"; chmod 555 "$CT_DIR/sealed"
[ $CT_VALUE_A != 2 ] || { chmod 755 "$CT_DIR/sealed"; exit 3; }"#;
    let files = [("m.txt", "A: 1, 2, 3\nB: <A>"), ("it.sh", script), ("t mp/.keep", "")];
    let sandbox = Sandbox::new("folders", &files);
    let mut command = sandbox.ct_command("run m.txt --json -j 3 -- sh it.sh in={.dir}/f");
    let ran = Ran::of(command.env("TMPDIR", sandbox.0.join("t mp")));
    assert_eq!(ran.causes(), ["error: A=2"]);

    let cause = &ran.report()["causes"][0];
    let kept = Path::new(cause["files"].as_str().unwrap());
    assert_eq!(std::fs::read_to_string(kept.join("sealed/f")).unwrap(), "2\n");
    assert_eq!(std::fs::read_dir(sandbox.0.join("t mp")).unwrap().count(), 2);
    let replay = cause["replay"].as_str().unwrap();
    sandbox.paste(&format!("export TMPDIR=\"$PWD/t mp\"; {replay}")).exits(3);
}

#[test]
fn an_alias_that_fails_is_named_recorded_and_replayed() {
    let model = "T: x|y, z\nN: 1, 2, 3\nIF [T] = \"x\" THEN [N] < 3;";
    let sandbox =
        Sandbox::new("alias", &[("m.txt", model), ("it.sh", "echo $1,$2 >> log; [ $1 != y ]")]);
    let run =
        |options: &str| sandbox.ct(&format!("run m.txt --json {options} -- sh it.sh {{T}} {{N}}"));
    let ran = run("--results r.csv");
    assert_eq!(ran.causes(), ["error: T=y"]);
    assert_eq!(ran.report()["uncovered"], 0);
    let recorded: String =
        sandbox.read("r.csv").lines().skip(1).map(|line| format!("{}\n", &line[..3])).collect();
    assert_eq!(recorded, sandbox.read("log"));
    assert!(!recorded.contains("y,3"), "{recorded}");
    sandbox.paste(ran.report()["causes"][0]["replay"].as_str().unwrap()).exits(1);
    assert_eq!(sandbox.ct("analyze m.txt r.csv --json").causes(), ["error: T=y"]);

    sandbox.write("rows.csv", "T,N\nx,1\ny,1\n");
    for options in ["--failing T=y", "--rows rows.csv", "--extend rows.csv"] {
        assert_eq!(run(options).causes(), ["error: T=y"], "{options}");
    }
    let rows = sandbox.ct("generate m.txt --extend rows.csv");
    rows.says("x\t1\n").says("y\t1\n");
}

#[test]
fn rows_that_were_generated_are_the_rows_that_run() {
    let files =
        [("m.txt", "A: , \"a\", a\nB: , b"), ("it.sh", "echo \"$CT_VALUE_A|$CT_VALUE_B\" >> log")];
    let sandbox = Sandbox::new("quotes", &files);
    let rows = sandbox.ct("generate m.txt").stdout;
    sandbox.write("rows.tsv", &rows);
    sandbox.ct("run m.txt --rows rows.tsv -- sh it.sh").exits(0);
    assert_eq!(format!("A|B\n{}", sandbox.read("log")), rows.replace('\t', "|"));
}

/// The messages of the entries, when one row prints `first` and another `second`.
fn messages(first: &str, second: &str) -> Vec<String> {
    let script = format!("case $1 in 1) {first};; 2) {second};; *) exit 0;; esac; exit 2");
    let sandbox = Sandbox::new("messages", &[("m.txt", "A: 1, 2, 3\nB: x, y"), ("it.sh", &script)]);
    let report = sandbox.ct("run m.txt --json -- sh it.sh {A} {B}").report();
    let causes = report["causes"].as_array().unwrap().iter();
    let mut messages =
        Vec::from_iter(causes.map(|cause| cause["message"].as_str().unwrap().to_owned()));
    messages.sort();
    messages
}

#[test]
fn different_errors_are_told_apart_wherever_they_stand() {
    let forms = [
        "echo error: REASON",
        "printf 'a.c:\\n\\033[31m\\033[Kerror:\\033[m REASON\\n1\\n2\\n3\\n' >&2",
        "echo starting; echo REASON",
        "echo 'warning: old' >&2; echo 'Compiling thiserror' >&2; echo FAILED: REASON",
        "echo 0 failed; echo REASON >&2",
        "exec >&2; echo tar: REASON; echo tar: Exiting with failure status due to previous errors",
        "exec >&2; echo tar: REASON; echo \"Try 'tar --help' for more information.\"",
        "echo 'make: *** [all] Error 1' >&2; echo Assertion REASON",
        "echo '=== FAILURES ==='; echo '    assert ready'; echo 'E   KeyError: REASON'",
    ];
    for form in forms {
        let reasons = ["disk is full", "name is too long"];
        let [first, second] = reasons.map(|reason| form.replace("REASON", reason));
        let messages = messages(&first, &second);
        assert_eq!(messages.len(), 2, "{form}: {messages:?}");
        assert!(
            messages.iter().zip(reasons).all(|(text, reason)| text.contains(reason)),
            "{messages:?}"
        );
    }
    let tar = "echo name is too long >&2; echo Exiting with failure status >&2";
    assert_eq!(
        messages(tar, tar),
        ["the command exited with status 2\nname is too long\nExiting with failure status"]
    );
}

#[test]
fn a_reader_that_has_left_changes_no_status() {
    let sandbox = Sandbox::new("pipes", &[("m.txt", "A: 1, 2")]);
    let cases = [
        ("run m.txt --html /dev/stdout -- false", 1),
        ("generate m.txt", 0),
        ("generate no.txt", 2),
    ];
    for (arguments, status) in cases {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.ct_command(arguments);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(status), "{arguments}");
    }
}

#[test]
fn nothing_is_left_in_a_folder_that_is_no_cargo_project() {
    let home = tempfile::tempdir().unwrap();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("m.txt"), "A: 1, 2, 3").unwrap();
    let sandbox = Sandbox(folder.path().into());
    let failed_among = || {
        let mut command =
            sandbox.ct_command("run m.txt --json --fail-fast --narrow off -- test {A} != 2");
        command
            .env_remove("CARGO_TARGET_DIR")
            .env_remove("XDG_CACHE_HOME")
            .env("HOME", home.path());
        Ran::of(&mut command).exits(1).report()["cases"].as_u64().unwrap()
    };
    assert!(failed_among() > 1);
    assert_eq!(failed_among(), 1, "the history is lost");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn results_say_how_long_each_run_took() {
    let sandbox = Sandbox::new("seconds", &[("m.txt", "A: 0.25")]);
    sandbox.ct("run m.txt --results new/folder/r.csv -- sleep {A}").exits(0);
    let table = sandbox.read("new/folder/r.csv");
    let cells = Vec::from_iter(table.lines().map(|line| line.rsplit(',').nth(1).unwrap()));
    assert_eq!(cells[0], "ct_seconds");
    assert!(cells[1].parse::<f64>().unwrap() >= 0.25);
    sandbox.ct("analyze m.txt new/folder/r.csv --junit j.xml").exits(0);
    assert!(sandbox.read("j.xml").contains(&format!("time=\"{}\"", cells[1])));
}
