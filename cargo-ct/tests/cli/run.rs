//! `cargo ct run`, with a shell script as the system.

use crate::sandbox::{Ran, Sandbox};

const MODEL: &str =
    "Size: 1, 2, 3, 4\nText mode: it's, $(touch owned), <b>\nTls: on, off\nCache: on, off\n";

/// Fails for two reasons, and logs its runs.
const SCRIPT: &str = r#"echo "$1 $CT_VALUE_Text_mode $CT_VALUE_Tls $CT_VALUE_Cache" >> log
if [ "$1" = n=3 ] && [ "$CT_VALUE_Tls" = on ]; then echo "error: <script>overflow</script> at 0x$$ with $CT_VALUE_Cache" >&2; exit 3; fi
case "$CT_VALUE_Text_mode $CT_VALUE_Cache" in '$'*off) kill -SEGV $$;; esac
"#;

const CAUSES: [&str; 2] = ["crash: Text mode=$(touch owned) Cache=off", "error: Size=3 Tls=on"];

fn system(name: &str) -> Sandbox {
    Sandbox::new(name, &[("m.txt", MODEL), ("it.sh", SCRIPT)])
}

fn run(sandbox: &Sandbox, arguments: &str) -> Ran {
    sandbox.ct(&format!("run m.txt --json {arguments} -- sh it.sh n={{size}}"))
}

#[test]
fn failures_are_narrowed_and_values_reach_no_shell() {
    let sandbox = system("run");
    for arguments in ["", "-j 4", "--narrow thorough", "--flaky"] {
        assert_eq!(run(&sandbox, arguments).exits(1).causes(), CAUSES, "{arguments}");
    }
    for cause in run(&sandbox, "").report()["causes"].as_array().unwrap() {
        assert_ne!(sandbox.paste(cause["replay"].as_str().unwrap()).code, Some(0));
    }
    assert!(!sandbox.0.join("owned").exists());
    assert_eq!(run(&sandbox, "--fail-fast").report()["failed"], 1);
}

#[test]
fn the_cases_are_the_generated_rows() {
    let sandbox = system("cases");
    run(&sandbox, "--narrow off --seed 3");
    let mut rows = String::new();
    for line in sandbox.ct("generate m.txt --seed 3").stdout.lines().skip(1) {
        rows += &format!("n={}\n", line.replace('\t', " "));
    }
    assert_eq!(sandbox.read("log"), rows);
}

#[test]
fn skips_time_limits_and_wrong_calls_are_told_apart() {
    let sandbox = Sandbox::new(
        "statuses",
        &[
            ("m.txt", "A: 0, 9\nB: x, y"),
            ("exit.sh", "exit $1"),
            ("braces.sh", "test \"$1\" = '{A}{}0'"),
        ],
    );
    assert_eq!(
        sandbox.ct("run m.txt --json --timeout 300ms -- sleep {A}").causes(),
        ["timeout: A=9"]
    );
    sandbox
        .ct("run m.txt --skip-status 9 -- sh exit.sh {A}")
        .exits(0)
        .says("2 of 4 combinations are not covered");
    sandbox.ct("run m.txt --skip-status 9 -- sh exit.sh 9").exits(1).says("nothing was tested");
    assert_eq!(sandbox.ct("run m.txt --json -- sh braces.sh {{A}}{}{A}").causes(), ["error: A=9"]);
    sandbox.ct("run m.txt -- echo {Aa}").exits(2).says("did you mean `A`?");
    sandbox.ct("run m.txt -- echo {.dri}").exits(2).says("did you mean `{.dir}`?");
    sandbox.ct("run m.txt -- echo {.id} ${A}").exits(0).says("a shell has it in `$CT_VALUE_A`");
    sandbox.ct("run m.txt -- no-such-program").exits(2).says("cannot run `no-such-program` for A=");
    sandbox.ct("run m.txt --html m.txt -- true").exits(2).says("would be overwritten");
}

#[test]
fn one_known_failure_is_narrowed_like_a_set_of_changes() {
    let model: String = (0..200).map(|id| format!("c{id}: off, on\n")).collect();
    let sandbox = Sandbox::new("changes", &[("m.txt", &model)]);
    let failing = (0..200).map(|id| format!("c{id}=on")).collect::<Vec<_>>().join(",");
    let ran = sandbox.ct(&format!(
        "run m.txt --json --failing {failing} --passing c0=off -- test {{c17}}{{c150}} != onon"
    ));
    assert_eq!(ran.causes(), ["error: c17=on c150=on"]);
    assert_eq!(ran.report()["cases"], 2);
    assert_eq!(
        sandbox.ct("run m.txt --json --failing c5=on -- test {c5} = off").causes(),
        ["error: c5=on"]
    );
    sandbox
        .ct("run m.txt --failing c5=on -- true")
        .exits(0)
        .says("the `--failing` row did not fail");
    sandbox.ct("run m.txt --failing c5=of -- true").exits(2).says("`of` is not a value of `c5`");
}

#[test]
fn a_results_file_is_kept_unless_it_is_resumed_or_overwritten() {
    let sandbox = system("refuse");
    run(&sandbox, "--results r.csv");
    let whole = sandbox.read("r.csv");
    run(&sandbox, "--results r.csv").exits(2).says("r.csv exists");
    for other in ["--seed 1", "--shard 1/2"] {
        run(&sandbox, &format!("--results r.csv --resume {other}"))
            .exits(2)
            .says("another model, command, seed or shard");
    }
    sandbox.ct("run m.txt --results r.csv --resume -- true").exits(2);
    for file in ["r.csv --overwrite", "new.csv"] {
        sandbox.ct(&format!("run m.txt --results {file} -- no-such-program")).exits(2);
    }
    assert!(!sandbox.0.join("new.csv").exists());
    assert_eq!(sandbox.read("r.csv"), whole);

    run(&sandbox, "--results r.csv --overwrite --narrow off");
    assert_eq!(sandbox.read("r.csv").lines().count(), 1 + 12);
}

#[test]
fn a_run_that_was_interrupted_within_a_line_is_resumed() {
    let sandbox = system("resume");
    run(&sandbox, "--results r.csv");
    let whole = sandbox.read("r.csv");
    let six_lines: String = whole.split_inclusive('\n').take(6).collect();
    sandbox.write("r.csv", &whole[..six_lines.len() + 9]);
    sandbox.write("log", "");

    let ran = run(&sandbox, "--results r.csv --resume");
    assert_eq!(ran.causes(), CAUSES);
    assert_eq!(ran.report()["cases"], 12);
    let resumed = sandbox.read("r.csv");
    let added = resumed.strip_prefix(&six_lines).unwrap();
    assert_eq!(added.lines().count(), sandbox.read("log").lines().count());
}

#[test]
fn history_puts_recent_causes_first_and_checks_a_fix() {
    let sandbox = Sandbox::new(
        "history",
        &[
            ("m.txt", "A: 1, 2, 3\nB: <A>\nC: <A>\nD: <A>"),
            ("it.sh", "echo $1 >> log; ! grep -q $1 bad"),
        ],
    );
    let rows = |arguments: &str| {
        sandbox.write("log", "");
        sandbox.ct(&format!("run m.txt {arguments} -- sh it.sh {{A}}{{B}}{{C}}"));
        sandbox.read("log").lines().map(String::from).collect::<Vec<_>>()
    };
    sandbox.write("bad", "");
    let plain = rows("");
    let others = rows("--seed 1");
    let bad = others.iter().rfind(|row| !plain.contains(row)).unwrap();
    sandbox.write("bad", bad);
    rows("--seed 1");
    assert_eq!(rows("--seed 1 --narrow off --fail-fast"), [bad.as_str()]);

    // This array lacks the cause, so a row is added until the fix has held for a while.
    sandbox.write("bad", "");
    let fixed = rows("");
    assert_eq!(&fixed[0], bad);
    assert_eq!(fixed.len(), plain.len() + 1);
    assert!(plain.iter().all(|row| fixed.contains(row)));
    for added in [1, 1, 0] {
        assert_eq!(rows("").len(), plain.len() + added);
    }

    // A damaged history counts as none.
    let history =
        std::fs::read_dir(sandbox.0.join("target/ct/history")).unwrap().next().unwrap().unwrap();
    std::fs::write(history.path(), "ct history 1\n99 99999999999 3 é").unwrap();
    assert_eq!(rows(""), plain);
}

#[test]
fn the_page_keeps_values_and_messages_as_text() {
    let sandbox = system("page");
    run(&sandbox, "--html page.html");
    let page = sandbox.read("page.html");
    assert!(!page.contains("<script"));
    assert!(!page.contains("<b>"));
    assert!(page.contains("&lt;script&gt;overflow"));
    let places = [
        "fails when",
        "Size = 3, Tls = on: only in failures",
        "<h2>Coverage",
        "<h2>Classification tree",
        "<table>",
    ]
    .map(|part| page.find(part).expect(part));
    assert!(places.is_sorted());
}
