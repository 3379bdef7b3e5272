//! Reports for CI systems: JUnit, and the annotations and summary of GitHub Actions.

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::sandbox::{Ran, Sandbox};

const SCRIPT: &str = r#"case $1$2 in 3on) printf 'it.sh:1: \033[1m<100%%> ``` ]]>\n' >&2; exit 1;; 1off) exit 77;; esac"#;
const RUN: &str =
    "run m.txt --skip-status 77 --results r.csv --junit out/j.xml -- sh it.sh {Size} {Tls}";

fn system(name: &str) -> Sandbox {
    Sandbox::new(name, &[("m.txt", "Size: 1, 2, 3\nTls: on, off"), ("it.sh", SCRIPT)])
}

/// How many elements of each of these names a well-formed document has.
fn count<const N: usize>(xml: &str, names: [&str; N]) -> [usize; N] {
    let mut reader = Reader::from_str(xml);
    let mut elements = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(element) | Event::Empty(element) => elements.push(element),
            Event::Eof => break,
            _ => {}
        }
    }
    names.map(|name| elements.iter().filter(|element| element.name().as_ref() == name).count())
}

#[test]
fn junit_has_a_case_for_each_row_and_the_cause_in_each_failure() {
    let sandbox = system("junit");
    sandbox.ct(RUN).exits(1);
    sandbox.ct("analyze m.txt r.csv --junit a.xml").exits(1);
    for xml in [sandbox.read("out/j.xml"), sandbox.read("a.xml")] {
        assert_eq!(count(&xml, ["testsuite", "testcase", "failure", "skipped"]), [1, 6, 1, 1]);
        assert!(xml.contains(r#"message="fails when Size = 3, Tls = on""#), "{xml}");
        assert!(xml.contains("&lt;100%&gt;") && !xml.contains('\x1b'), "{xml}");
    }
    sandbox.ct("analyze m.txt r.csv --junit r.csv").exits(2);

    sandbox.write("it.sh", "exit 77");
    sandbox.ct(&RUN.replace("--results r.csv", "")).exits(1);
    assert_eq!(count(&sandbox.read("out/j.xml"), ["failure", "skipped"]), [1, 6]);
}

#[test]
fn github_actions_get_an_annotation_for_each_entry_and_a_summary() {
    let sandbox = system("actions");
    sandbox.write("summary.md", "earlier\n");
    let mut command = sandbox.ct_command(RUN);
    let ran =
        Ran::of(command.envs([("GITHUB_ACTIONS", "true"), ("GITHUB_STEP_SUMMARY", "summary.md")]));
    let annotations: Vec<&str> =
        ran.stderr.lines().filter(|line| line.starts_with("::error")).collect();
    let [annotation] = annotations[..] else { panic!("{annotations:?}") };
    assert!(
        annotation.contains("fails when Size = 3%2C Tls = on,file=it.sh,line=1::"),
        "{annotation}"
    );
    assert!(
        annotation.contains("<100%25>") && annotation.contains("%0A  replay: "),
        "{annotation}"
    );
    assert_eq!(
        sandbox.read("summary.md"),
        format!("earlier\n````text\n{}\n````\n", ran.stdout.trim_end())
    );
}

#[test]
fn no_output_value_or_name_is_taken_for_a_workflow_command() {
    let script =
        r#"printf 'error\n::error::a\n  ::add-mask::b\nc ##[error]d\r::error::e\n' >&2; exit 1"#;
    let model = "A: ##[error]f, ::error::g,\n";
    let sandbox = Sandbox::new("commands_in_text", &[("m.txt", model), ("it.sh", script)]);
    let calls = [
        "run m.txt --results r.csv -- sh it.sh",
        "run m.txt --json -- sh it.sh",
        "analyze m.txt r.csv",
    ];
    for call in calls {
        let ran = Ran::of(sandbox.ct_command(call).env("GITHUB_ACTIONS", "true"));
        let log = format!("{}{}", ran.exits(1).stdout, ran.stderr);
        assert!(!log.contains("##["), "{log}");
        let own = ["::group::[", "::endgroup::", "::error title="];
        for line in log.split(['\n', '\r']).map(str::trim).filter(|line| line.starts_with("::")) {
            assert!(own.iter().any(|start| line.starts_with(start)), "{line}");
        }
        if call.contains("--json") {
            assert!(
                ran.report()["causes"][0]["message"].as_str().unwrap().contains("c ##[error]d")
            );
        }
    }
}
