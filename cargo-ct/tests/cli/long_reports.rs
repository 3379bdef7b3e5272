//! Reports stay short, however much has failed.

use crate::sandbox::Sandbox;

/// A model of `A` and `B`, from 0 to 19, and `Mode`, with a table of every row's message if it fails.
fn with_results(name: &str, message: impl Fn(u32, u32, &str) -> Option<String>) -> Sandbox {
    let numbers = Vec::from_iter((0..20).map(|number| number.to_string())).join(", ");
    let model = format!("A: {numbers}\nB: {numbers}\nMode: fast, safe, dry\n");
    let mut results = String::from("A,B,Mode,outcome,message\n");
    for a in 0..20 {
        for b in 0..20 {
            for mode in ["fast", "safe", "dry"] {
                let ending =
                    message(a, b, mode).map_or("pass,".into(), |text| format!("fail,{text}"));
                results += &format!("{a},{b},{mode},{ending}\n");
            }
        }
    }
    Sandbox::new(name, &[("m.txt", &model), ("r.csv", &results)])
}

#[test]
fn an_entry_says_shared_terms_once_and_how_many_causes_it_leaves_out() {
    let long_message = format!("\"too far{}\"", "\nat some frame".repeat(30));
    let sandbox = with_results("many_causes", |a, b, mode| {
        (a < b && mode != "safe").then(|| long_message.clone())
    });
    let ran = sandbox.ct("analyze m.txt r.csv --html page.html");
    ran.says("in 1 way").says("9 more, which the JSON report has");
    let entry = ran.stdout.split("\n\n").nth(1).unwrap();
    assert!(entry.starts_with("  fails when   Mode ≠ safe, and one of\n"), "{entry}");
    assert!(entry.contains("A ≤ 9   and  B ≥ 10\n") && entry.lines().count() <= 25, "{entry}");
    assert!(sandbox.read("page.html").contains(entry));
    assert_eq!(sandbox.ct("analyze m.txt r.csv --json").causes().len(), 19);
}

#[test]
fn a_report_has_five_entries_and_the_json_numbers_them_all() {
    let sandbox = with_results("many_ways", |a, _, _| {
        let words = ["alpha", "beta", "gamma", "delta", "zeta", "eta", "theta"];
        words.get(a as usize).map(|word| format!("no {word}"))
    });
    let ran = sandbox.ct("analyze m.txt r.csv");
    ran.says("in 7 ways").says("and 2 more ways to fail, which the JSON report has");
    assert_eq!(ran.stdout.matches("fails when").count(), 5);
    let report = sandbox.ct("analyze m.txt r.csv --json").report();
    let numbers = report["causes"].as_array().unwrap().iter().map(|cause| &cause["failure"]);
    assert!(numbers.map(|number| number.as_u64().unwrap()).eq(1..=7));
}

#[test]
fn sets_of_values_are_ranges_exceptions_or_short_lists() {
    let assert_reads = |fails: fn(u32) -> bool, words: &str| {
        let sandbox = with_results("value_sets", |a, _, _| fails(a).then(|| "bad".into()));
        sandbox.ct("analyze m.txt r.csv").says(&format!("fails when   {words}\n"));
    };
    assert_reads(|a| (4..=9).contains(&a), "4 ≤ A ≤ 9");
    assert_reads(|a| a != 7, "A ≠ 7");
    assert_reads(|a| a != 7 && a != 12, "A ≠ 7 and ≠ 12");
    assert_reads(|a| a == 1 || (5..=11).contains(&a), "A = 1 or 5..=11");
    assert_reads(|a| a % 2 == 0, "A = 0 or 2 or 4 or 6 or 8 or 10 or 12 or 14 or 2 more");
    assert_reads(|a| a % 3 != 0 || a > 12, "A ≠ 0 and ≠ 3 and ≠ 6 and ≠ 9 and ≠ 12");
}

#[test]
fn versions_are_listed_and_each_message_of_a_cause_is_told() {
    let script = r#"case $1$2 in 3.1?x) echo disk full >&2;; 3.1?y) echo no key >&2;; *) exit 0;; esac; exit 1"#;
    let model = "Python: 3.8, 3.9, 3.10, 3.11, 3.12\nB: x, y\nC: 0, 1\n";
    let sandbox = Sandbox::new("versions", &[("m.txt", model), ("it.sh", script)]);
    let ran = sandbox.ct("run m.txt -- sh it.sh {Python} {B}");
    ran.says("Python = 3.10 or 3.11 or 3.12\n").says("in 1 way").says("  also  ");
    assert!(ran.stdout.contains("disk full") && ran.stdout.contains("no key"), "{}", ran.stdout);
}
