//! Feature models in DIMACS.

use crate::sandbox::Sandbox;

/// `http 2` needs the helper 2, which needs `tls`. `log` is free.
const MODEL: &str =
    "c A server\nc 1 tls\nc 2$ ours\nc 3 http 2\nc 4 log\np cnf 4 2\n-3 2 0 -2\n1 0\n";

fn rows(name: &str, model: &str) -> Vec<String> {
    let ran = Sandbox::new(name, &[("m.cnf", model)]).ct("generate m.cnf -t 9 --format csv");
    let mut lines = Vec::from_iter(ran.exits(0).stdout.lines().map(String::from));
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    lines[1..].sort();
    lines
}

#[test]
fn variables_without_a_name_are_helpers_unless_none_has_one() {
    let named = [
        "tls,http 2,log",
        "off,off,off",
        "off,off,on",
        "on,off,off",
        "on,off,on",
        "on,on,off",
        "on,on,on",
    ];
    assert_eq!(rows("dimacs_rows", MODEL), named);
    assert_eq!(rows("dimacs_rows", "p cnf 2 1\n1 0\n%\n0\n"), ["1,2", "on,off", "on,on"]);
}

#[test]
fn an_error_has_its_line_and_its_cause() {
    let cases = [
        ("p cnf 4 2\n", "", "m.dimacs:6:1: expected `p cnf"),
        ("p cnf 4 2", "p cnf 4 3", "m.dimacs:6:1: this says 3 clauses, and the file has 2"),
        ("p cnf 4 2", "p cnf 4000000000 2", "m.dimacs:6:7: there must be from 1 to 20000"),
        ("1 0\n", "1\n", "m.dimacs:7:8: this clause has no 0"),
        ("-3 2", "-5 2", "m.dimacs:7:1: there are only 4 variables"),
        ("-3 2", "-3 x", "m.dimacs:7:4: expected a variable's number"),
        ("c 4 log", "c 5 log", "m.dimacs:5:1: this names the variable 5"),
        ("c 4 log", "c 4 tls", "m.dimacs:5:1: there already is a parameter `tls`"),
        ("c 4 log", "c 1 log", "m.dimacs:5:1: the variable 1 is named `tls` already"),
        ("-3 2 0 -2\n1 0", "2 0\n-2 0", "those to blame start on line 7, 8"),
    ];
    for (old, new, error) in cases {
        let sandbox = Sandbox::new("dimacs_errors", &[("m.dimacs", &MODEL.replace(old, new))]);
        sandbox.ct("generate m.dimacs").exits(2).says(error);
    }
}

#[cfg(unix)]
#[test]
fn its_rows_are_run_narrowed_and_analyzed() {
    let sandbox = Sandbox::new("dimacs_run", &[("m.cnf", MODEL)]);
    let ran = sandbox.ct("run m.cnf --json --results r.csv -- test {tls}{log} != onoff");
    assert_eq!(ran.causes(), ["error: tls=on log=off"]);
    assert_eq!(sandbox.ct("analyze m.cnf r.csv --json").causes(), ran.causes());
    sandbox.write("r.csv", "tls,http 2,log,outcome\noff,on,on,pass\n");
    sandbox.ct("analyze m.cnf r.csv").exits(2).says("in row 2, the values break");
}
