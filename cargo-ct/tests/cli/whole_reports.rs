//! Reports, word for word. Their replays are quoted for a POSIX shell.

use crate::released::{run_command, system};
use crate::sandbox::Sandbox;

#[test]
fn the_reports_of_run_read_as_pinned() {
    let reports = [
        ("", include_str!("../reports/run.txt")),
        ("--json", include_str!("../reports/run.json")),
        ("--reruns 0 --fail-fast", include_str!("../reports/run_stopped.txt")),
        ("--reruns 0 --fail-fast --json", include_str!("../reports/run_stopped.json")),
    ];
    for (options, expected) in reports {
        // A new folder has no history, which would reorder the cases.
        assert_eq!(system("pinned_run").ct(&run_command(options)).stdout, expected);
    }
}

#[test]
fn the_reports_of_two_causes_read_as_pinned() {
    let files = [
        ("m.txt", "Size: 1, 2, 3, 4\nMode: fast, safe, dry\nTls: on, off\nCache: on, off\n"),
        ("it.sh", include_str!("../reports/two_causes.sh")),
    ];
    let reports = [
        ("", include_str!("../reports/two_causes.txt")),
        ("--json", include_str!("../reports/two_causes.json")),
    ];
    for (options, expected) in reports {
        let sandbox = Sandbox::new("pinned_two_causes", &files);
        assert_eq!(sandbox.ct(&format!("run m.txt {options} -- sh it.sh")).stdout, expected);
    }
}

#[test]
fn the_reports_of_analyze_read_as_pinned() {
    let sandbox = system("pinned_analyze");
    sandbox
        .write("few.csv", sandbox.read("r.csv").split_inclusive('\n').take(4).collect::<String>());
    let command = "analyze m.txt few.csv --reruns 3";
    assert_eq!(sandbox.ct(command).stdout, include_str!("../reports/analyze.txt"));
    let json = sandbox.ct(&format!("{command} --json")).stdout;
    assert_eq!(json, include_str!("../reports/analyze.json"));
}

#[test]
fn the_report_of_features_reads_as_pinned() {
    let manifest = "[package]\nname = \"pinned\"\nversion = \"1.0.0\"\nedition = \"2021\"\n\
                    [features]\na = []\nb = []\nc = []\nd = []\n[workspace]";
    let source = r#"#[cfg(all(feature = "a", any(feature = "b", feature = "c")))]
compile_error!("pick one");
#[cfg(all(feature = "d", not(feature = "a")))]
x!();
"#;
    let sandbox =
        Sandbox::new("pinned_features", &[("Cargo.toml", manifest), ("src/lib.rs", source)]);
    assert_eq!(sandbox.ct("features").stdout, include_str!("../reports/features.txt"));
}
