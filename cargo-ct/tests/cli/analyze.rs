//! `cargo ct analyze`, on tables from anywhere.

use crate::sandbox::Sandbox;

const MODEL: &str = "Größe: 1, 2.5, 3\nMode: fast|quick, -safe\nTls: true, false\n";

/// Every row. Those of size 2.5 with TLS fail.
fn table() -> String {
    let rows = ["1", "2.5", "3"].into_iter().flat_map(|size| {
        ["fast", "-safe"].map(|mode| ["true", "false"].map(|tls| (size, mode, tls)))
    });
    let line = |(size, mode, tls)| {
        format!(
            "{size},{mode},{tls},{}\n",
            if (size, tls) == ("2.5", "true") { "fail,boom" } else { "pass," }
        )
    };
    rows.flatten()
        .map(line)
        .fold("Größe,Mode,Tls,outcome,message\n".into(), |table, line| table + &line)
}

#[test]
fn a_table_from_a_spreadsheet_gives_the_same_report() {
    let sandbox = Sandbox::new("spreadsheet", &[("m.txt", MODEL), ("r.csv", &table())]);
    let clean = sandbox.ct("analyze m.txt r.csv --json");
    assert_eq!(
        (clean.exits(1).causes(), clean.report()["status"].clone()),
        (vec!["error: Größe=2.5 Tls=true".into()], "explained".into())
    );
    let reversed = |line: &str| format!("x,{}\n", line.rsplit(',').collect::<Vec<_>>().join(","));
    let forms = [
        format!("\u{feff}Nightly, by Mode\r\n\r\n{}", table().replace('\n', "\r\n;;;;\r\n"))
            .replace(',', ";")
            .replace("2.5", "2,50"),
        table().lines().map(reversed).collect(),
        table()
            .replace("Größe", " GRÖSSE ")
            .replace("true", "TRUE")
            .replace("pass", "Pass")
            .replace("fast", "quick")
            .replace("-safe", "'-safe"),
        table().replace(',', "\t") + "Größe\tMode\tTls\toutcome\tmessage\n",
    ];
    for form in forms {
        sandbox.write("r.csv", &form);
        assert_eq!(
            sandbox.ct("analyze m.txt r.csv --json").exits(1).stdout,
            clean.stdout,
            "{form}"
        );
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
        (table().replace("outcome", "result"), "has no column `outcome`"),
        ("Größe,Mode,Tls,outcome\n".into(), "no row with an outcome"),
    ];
    for (table, error) in cases {
        sandbox.write("r.csv", table);
        sandbox.ct("analyze m.txt r.csv").exits(2).says(error);
    }
}

#[test]
fn open_results_get_coverage_suspects_and_next_rows() {
    let results = "Größe,Mode,Tls,outcome\n1,fast,true,pass\n2.5,-safe,false,fail\n";
    let sandbox = Sandbox::new("open", &[("m.txt", MODEL), ("r.csv", results)]);
    sandbox
        .ct("analyze m.txt r.csv --next next.csv")
        .exits(1)
        .says("6 of 16 combinations at t = 2")
        .says("missing: ")
        .says("Suspicious")
        .says("Pending")
        .says("Next rows");
    assert!(sandbox.read("next.csv").contains("'-safe"));
    let report = sandbox.ct("analyze m.txt r.csv next.csv --json").says("have no outcome").report();
    assert_eq!(
        (&report["status"], &report["causes"], &report["uncovered"]),
        (&"incomplete".into(), &serde_json::json!([]), &10.into())
    );
    sandbox.ct("analyze m.txt r.csv --next r.csv").exits(2).says("would be overwritten");

    sandbox.write("r.csv", results.replace("fail", "pass"));
    assert!(
        !sandbox.ct("analyze m.txt r.csv --json").exits(0).report()["next"]
            .as_array()
            .unwrap()
            .is_empty()
    );
}

#[test]
fn the_tree_and_the_ranking_see_through_noise() {
    let line = |number: usize| {
        let cells = [0, 1, 2, 3, 4, 5].map(|place| number / 3usize.pow(place) % 3);
        let fails = (cells[1] == 2 && cells[4] == 0) != (number % 23 == 7);
        format!(
            "{},{}\n",
            cells.map(|cell| cell.to_string()).join(","),
            if fails { "fail" } else { "pass" }
        )
    };
    let results =
        (0..729).map(line).fold("A,B,C,D,E,F,outcome\n".to_owned(), |table, line| table + &line);
    let sandbox = Sandbox::new(
        "noise",
        &[("m.txt", "A: 0, 1, 2\nB: <A>\nC: <A>\nD: <A>\nE: <A>\nF: <A>"), ("r.csv", &results)],
    );
    let report = sandbox.ct("analyze m.txt r.csv --json").report();
    assert_eq!(report["suspicious"][0]["when"], serde_json::json!({"B": ["2"], "E": ["0"]}));
    let tree = &report["tree"];
    assert_eq!(
        (
            &tree["with"]["with"]["rows"],
            tree["without"].get("factor"),
            tree["with"]["with"].get("factor")
        ),
        (&81.into(), None, None)
    );
}
