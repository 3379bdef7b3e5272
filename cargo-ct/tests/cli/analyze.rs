//! `cargo ct analyze`, on tables from anywhere.

use serde_json::json;

use crate::sandbox::Sandbox;

const MODEL: &str = "Größe: 1, 2.5, 3\nMode: fast|quick, -safe\nTls: true, false\n";

/// Every row. Those of size 2.5 with TLS fail.
fn table() -> String {
    let mut table = String::from("Größe,Mode,Tls,outcome,message\n");
    for size in ["1", "2.5", "3"] {
        for mode in ["fast", "-safe"] {
            for tls in ["true", "false"] {
                let result = if size == "2.5" && tls == "true" { "fail,boom" } else { "pass," };
                table += &format!("{size},{mode},{tls},{result}\n");
            }
        }
    }
    table
}

#[test]
fn a_table_from_a_spreadsheet_gives_the_same_report() {
    let sandbox = Sandbox::new("spreadsheet", &[("m.txt", MODEL), ("r.csv", &table())]);
    let clean = sandbox.ct("analyze m.txt r.csv --json");
    assert_eq!(clean.exits(1).causes(), ["error: Größe=2.5 Tls=true"]);
    assert_eq!(clean.report()["status"], "explained");

    let reversed = |line: &str| format!("x,{}\n", line.rsplit(',').collect::<Vec<_>>().join(","));
    let forms = [
        format!("\u{feff}Nightly, by Mode\r\n\r\n{}", table().replace('\n', "\r\n;;;;\r\n"))
            .replace(',', ";")
            .replace("2.5", "2,50"),
        table().replace("outcome", "Result").replace("fail", "Failed") + "Total,,,10 passed\n",
        table().replace("outcome", "STATUS") + "1,fast,true,Not run\n,Totals:,12,2\n",
        table().replace('\n', ",Done\n").replace("outcome,message,Done", "Result,message,Status"),
        table().lines().map(reversed).collect(),
        table()
            .replace("Größe", " GRÖSSE ")
            .replace("true", "TRUE")
            .replace("pass", "Pass")
            .replace("-safe", "'-safe"),
        table().replace(',', "\t") + "Größe\tMode\tTls\toutcome\tmessage\n",
    ];
    for form in forms {
        sandbox.write("r.csv", &form);
        let ran = sandbox.ct("analyze m.txt r.csv --json");
        assert_eq!(ran.exits(1).stdout, clean.stdout, "{form}");
    }
}

#[test]
fn a_wrong_table_is_an_error_that_names_the_row() {
    let sandbox = Sandbox::new("wrong_table", &[("m.txt", MODEL)]);
    let cases = [
        (
            table().replace("\n3,fast,true", "\n\n3,fsat,true"),
            "r.csv:11: in row 11, `fsat` is not a value of `Mode`; did you mean `fast`?",
        ),
        (table().replacen("pass", "maybe", 1), "in row 2, the outcome is `maybe`"),
        (table().replacen("pass,", "pass,\"oops", 1), "r.csv:2: a quote is not closed"),
        (table().replace("Tls", "Ssl"), "has no column `Tls`"),
        (table().replace("outcome", "remark"), "has no column `outcome`"),
        ("Größe,Mode,Tls,outcome\n".into(), "no row with an outcome"),
    ];
    for (table, error) in cases {
        sandbox.write("r.csv", table);
        sandbox.ct("analyze m.txt r.csv").exits(2).says(error);
    }
}

#[test]
fn rows_that_could_not_be_tested_are_skipped_and_two_verdicts_must_agree() {
    let results = "Größe,Mode,Tls,Result,Status\n1,fast,true,Pass,\n3,fast,true,Blocked,\n1,fast,false,N/A,\n";
    let sandbox = Sandbox::new("verdicts", &[("m.txt", MODEL), ("r.csv", results)]);
    let report = sandbox.ct("analyze m.txt r.csv --json").report();
    assert_eq!([&report["cases"], &report["skipped"]], [3, 2]);
    sandbox.write("r.csv", results.replace("Pass,", "Pass,Failed"));
    sandbox.ct("analyze m.txt r.csv").exits(2).says("in row 2, `Pass` and `Failed` disagree");

    let hidden_failures = [
        ("Result,Result", "Pass,Fail"),
        ("outcome,outcome", "Pass,Fail"),
        ("Status,Result", "OK,Crash"),
        ("Note,Result", "slow, ok,Fail"),
    ];
    for (headings, cells) in hidden_failures {
        sandbox.write("r.csv", format!("Größe,Mode,Tls,{headings}\n1,fast,true,{cells}\n"));
        sandbox.ct("analyze m.txt r.csv").exits(2).says("in row 2, ");
    }
}

#[test]
fn a_row_that_breaks_a_constraint_is_an_error_only_if_it_was_tested() {
    let results = "A,outcome\n1,pass\n2,N/A\n2,\n";
    let sandbox =
        Sandbox::new("breach", &[("m.txt", "A: 1, 2, 3\n[A] > 0;\n[A] <> 2;"), ("r.csv", results)]);
    assert_eq!(sandbox.ct("analyze m.txt r.csv --json").exits(0).report()["cases"], 1);
    sandbox.write("r.csv", results.replace("N/A", "fail"));
    sandbox
        .ct("analyze m.txt r.csv")
        .exits(2)
        .says("in row 3, the values break the constraint on line 3");
}

#[test]
fn many_reruns_that_all_have_the_cause_are_not_taken_for_missing_snapshots() {
    let model = "A: 0, 1, 2, 3, 4\nB: <A>\nC: <A>\nD: 0, 1\nE: 0, 1";
    let sandbox = Sandbox::new("batch", &[("m.txt", model)]);
    let mut table = String::from("A\tB\tC\tD\tE\toutcome\tct_run\n");
    for row in sandbox.ct("generate m.txt").stdout.lines().skip(1) {
        table += &format!("{row}\t{}\tcase\n", if row.ends_with("0\t1") { "fail" } else { "pass" });
    }
    for number in 0..40 {
        table += &format!(
            "{}\t{}\t{}\t0\t1\tfail\trerun\n",
            number % 5,
            number / 5 % 5,
            number * 3 / 25
        );
    }
    sandbox.write("r.tsv", table);
    assert_eq!(sandbox.ct("analyze m.txt r.tsv --json").causes(), ["error: D=0 E=1"]);
}

#[test]
fn next_rows_are_written_as_a_table_that_counts_as_not_run() {
    let results = "Größe,Mode,Tls,outcome\n1,fast,true,pass\n2.5,-safe,false,fail\n";
    let sandbox = Sandbox::new("open", &[("m.txt", MODEL), ("r.csv", results)]);
    sandbox.ct("analyze m.txt r.csv --next next.csv").exits(1);
    assert!(sandbox.read("next.csv").contains("'-safe"));

    let report = sandbox.ct("analyze m.txt r.csv next.csv --json").says("have no outcome").report();
    assert_eq!(report["status"], "incomplete");
    assert_eq!(report["causes"], json!([]));
    assert_eq!(report["uncovered"], 10);
    sandbox.ct("analyze m.txt r.csv --next r.csv").exits(2).says("would be overwritten");
}

#[test]
fn results_that_only_pass_get_rows_that_complete_the_coverage() {
    let results = "Größe,Mode,Tls,outcome\n1,fast,true,pass\n2.5,-safe,false,pass\n";
    let sandbox = Sandbox::new("passing", &[("m.txt", MODEL), ("r.csv", results)]);
    sandbox.ct("analyze m.txt r.csv --next next.csv").exits(0);
    sandbox.write("next.csv", sandbox.read("next.csv").replace(",,,rerun", ",pass,,rerun"));
    sandbox.ct("analyze m.txt r.csv next.csv").exits(0).says("16 of 16 combinations at t = 2");
}

/// Every row of six factors. Those with `B = 2` and `E = 0` fail, but one outcome in 23 is wrong.
fn noisy_table() -> String {
    let mut table = String::from("A,B,C,D,E,F,outcome\n");
    for number in 0..3usize.pow(6) {
        let [a, b, c, d, e, f] = [0, 1, 2, 3, 4, 5].map(|place| number / 3usize.pow(place) % 3);
        let has_cause = b == 2 && e == 0;
        let is_wrong = number % 23 == 7;
        let outcome = if has_cause != is_wrong { "fail" } else { "pass" };
        table += &format!("{a},{b},{c},{d},{e},{f},{outcome}\n");
    }
    table
}

#[test]
fn the_tree_and_the_ranking_see_through_noise() {
    let model = "A: 0, 1, 2\nB: <A>\nC: <A>\nD: <A>\nE: <A>\nF: <A>";
    let sandbox = Sandbox::new("noise", &[("m.txt", model), ("r.csv", &noisy_table())]);
    let report = sandbox.ct("analyze m.txt r.csv --json").report();
    assert_eq!(report["suspicious"][0]["when"], json!({"B": ["2"], "E": ["0"]}));

    // The tree splits by the two values of the cause, and not by the noise on either side.
    let with_cause = &report["tree"]["with"]["with"];
    assert_eq!(with_cause["rows"], 81);
    assert_eq!(with_cause.get("factor"), None);
    assert_eq!(report["tree"]["without"].get("factor"), None);
}
