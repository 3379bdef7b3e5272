//! Model files, through `cargo ct generate`.

use serde_json::json;

use crate::sandbox::{Ran, Sandbox};

/// A model in which `B` and `C` are always equal.
const TWINS: &str = "A: 1, 2, 3\nB: x, y\nC: x, y\n[B] = [C];";

pub(crate) fn generate(name: &str, model: &str, arguments: &str) -> Ran {
    Sandbox::new(name, &[("m.txt", model)]).ct(&format!("generate m.txt {arguments}"))
}

/// Every valid row, sorted, with its cells joined by spaces.
#[track_caller]
pub(crate) fn valid(name: &str, model: &str, arguments: &str) -> Vec<String> {
    let ran = generate(name, model, &format!("-t 9 {arguments}"));
    let mut rows: Vec<String> =
        ran.exits(0).stdout.lines().skip(1).map(|line| line.replace('\t', " ")).collect();
    rows.sort();
    rows
}

#[test]
fn constraints_mean_what_they_do_in_pict() {
    let cases: [(&str, &[&str]); 9] = [
        ("IF [os] = \"MAC\" THEN [N] > 2 ELSE [N] <= 2;", &["Mac 10", "Win 2"]),
        ("[OS] LIKE \"w?*\" AND [N] NOT IN {2, 3};", &["Win 10"]),
        ("NOT [N] = 2 AND [OS] = \"Mac\" OR [OS] = \"Win\" AND [N] = 2.0;", &["Mac 10", "Win 2"]),
        ("not ([N] = 2 or\n# a comment\n [OS] < \"n\");", &["Win 10"]),
        ("M: <N>\n[N] < [M]; [OS] <> \"Win\";", &["Mac 2 10"]),
        (
            "M: 1, ~-1\n[OS] = \"Mac\"; IF IsNegative() THEN [N] = 2 ELSE [N] = 10;",
            &["Mac 10 1", "Mac 2 ~-1"],
        ),
        ("M: a\"b, c\n[M] = \"a\\\"b\"; [N] = 2; [OS] = \"Mac\";", &["Mac 2 a\"b"]),
        ("# Gone: 1, 2\n[gone] = 1 AND [N] = 2; [OS] = \"Mac\";", &["Mac 10", "Mac 2"]),
        ("If: [0]\n[N] = 2;", &["Mac 2 [0]", "Win 2 [0]"]),
    ];
    for (rest, rows) in cases {
        let model = format!("OS: Win, Mac\nN: 2, 10\n{rest}");
        assert_eq!(valid("meaning", &model, ""), rows, "{rest}");
    }
    assert_eq!(valid("meaning", "A: x; X\n[A] = \"x\";", "--separator ; --case-sensitive"), ["x"]);
}

#[test]
fn a_name_that_is_no_parameter_is_an_error_unless_it_is_commented_out() {
    let model = "Os: mac, win\n#Arch @ 2: x86, arm\nN: 1, 2\n";
    let many_warnings = "[N] < 9;\n".repeat(25);
    for rest in ["[Oss] = \"mac\";", "{ N, Oss } @ 2", "IsPositive(Oss);", "[N] = 1 + [Oss];"] {
        generate("unknown", &format!("{model}{rest}\n{many_warnings}"), "")
            .exits(2)
            .says("m.txt:4:")
            .says("there is no parameter `Oss`; did you mean `Os`?");
    }
    let skipped =
        format!("{model}{{ N, arch }} @ 2\n[N] = 1 AND [Arch] = \"arm\";\n{many_warnings}");
    assert_eq!(valid("unknown", &skipped, "").len(), 4);
    generate("unknown", &skipped, "").says("`Arch` is commented out").says("has 7 more warnings");
}

#[test]
fn numbers_and_versions_are_compared_as_what_they_are() {
    let cases: [(&str, &[&str]); 14] = [
        ("A: 0x9, 0x10\nB: <A>\n[A] < [B];", &["0x9 0x10"]),
        ("A: 0x9, 0x10, -0xA\n[A] > 9 OR [A] = \"-0xa\";", &["-0xA", "0x10"]),
        ("A: 9007199254740992, 9007199254740993\n[A] <> 9007199254740993;", &["9007199254740992"]),
        ("A: 1e308, 1e-300, .5\n[A] > 0.4;", &[".5", "1e308"]),
        ("V: 4.1, 4.10\n[V] <> 4.10;", &["4.1"]),
        ("V: 3.9, 3.10\n[V] >= 3.9;", &["3.10", "3.9"]),
        ("V: 3.12, 3.11, 3.9, 3.8\n[V] > 3.9;", &["3.11", "3.12"]),
        ("V: 3.8, 3.9\nW: 3.9, 3.10\n[V] < [W];", &["3.8 3.10", "3.8 3.9", "3.9 3.10"]),
        ("V: 1.9.0, 1.10.0, 2\n[V] > \"1.9.5\" AND [V] < 2.0.0;", &["1.10.0"]),
        ("V: 3.10, 3.11\n[V] > \"3.9\";", &["3.10", "3.11"]),
        ("V: 20.04, 20.10, 22.04\n[V] >= 20.10;", &["20.10", "22.04"]),
        ("R: 0.10, 0.25, 0.5\n[R] > 0.3;", &["0.5"]),
        ("R: 0.5, 0.25, 0.125\n[R] > 0.3;", &["0.5"]),
        ("R: 1.5, 2.25, 1.75\n[R] > 1.6;", &["1.75", "2.25"]),
    ];
    for (model, rows) in cases {
        assert_eq!(valid("scales", model, ""), rows, "{model}");
    }
    for unclear in ["3.9, 3.11", "3.10, 3.11", "3.9, 3.10, 3.8"] {
        generate("scales", &format!("V: {unclear}\n[V] >= 3.9;"), "")
            .exits(2)
            .says("m.txt:2:8: this depends on whether the values are versions or decimals");
    }
}

#[test]
fn an_empty_shard_is_no_matrix() {
    let ran = generate("empty_shard", "A: 1, 2", "--format github --shard 3/3");
    assert_eq!(ran.exits(2).says("this shard is empty").stdout, "");
}

#[test]
fn aliases_rotate_weights_fill_and_sub_models_raise_the_strength() {
    let rows = generate("aliases", "A: 1, 2, 3, 4, 5, 6\nB: a|b (9), c", "-t 1").stdout;
    assert_eq!(["\ta", "\tb", "\tc"].map(|name| rows.matches(name).count()), [3, 2, 1]);
    generate("aliases", "A: 0, 1\nB: <A>\nC: <A>\nD: <A>\n{ a, b, c } @ 3", "")
        .says("8 rows; the lower bound is 8, so this is optimal; the full product is 16");
}

#[test]
fn a_file_as_editors_save_it_gives_the_same_rows() {
    let model = "# é\nGröße: klein, groß\n\nN: 1, 2\nIF [GRÖSSE] = \"Klein\" THEN [N] = 1;\n";
    let sandbox = Sandbox::new("saved", &[("m.txt", model)]);
    let plain = sandbox.ct("generate m.txt");
    assert_eq!(plain.exits(0).stdout.lines().count(), 4);

    let utf16: Vec<u8> =
        format!("\u{feff}{model}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        format!("\u{feff}{}", model.replace('\n', "\r\n")).into_bytes(),
        model.replace('\n', "\r").into(),
        utf16,
    ];
    for bytes in forms {
        sandbox.write("m.txt", bytes);
        assert_eq!(sandbox.ct("generate m.txt").exits(0).stdout, plain.stdout);
    }

    sandbox.write("m.txt", b"A: 1\nB: gro\xdf");
    sandbox.ct("generate m.txt").exits(2).says("m.txt:2: this is not UTF-8");
}

#[test]
fn an_error_has_its_line_and_column() {
    let cases = [
        ("IF [A] = 1 [B] = 2;", "m.txt:3:12: expected `THEN`"),
        ("[A] = 1\n[B] = 2;", "m.txt:3:8: expected `;`"),
        ("[A] = \"1\";", "m.txt:3:7: the parameter's values are all numbers"),
        (
            "[A] = 1;\n[B] = 1;\n[A] = 2;",
            "m.txt:5:1: no combination of values satisfies the constraints; those to blame start on line 3, 5",
        ),
        ("a: 3", "m.txt:3:1: there already is a parameter `A`"),
        ("\x1b[32m# a, b", "m.txt:3:1: the name \"\\u{1b}[32m# a\" has a control character"),
        ("IF A = 1 THEN [B] = \"x:y\";", "m.txt:3:1: this looks like a constraint"),
        ("V: 3.9, 3.10, dev\n[V] >= \"3.10\";", "m.txt:4:8: not all of the values are versions"),
        ("{A, B", "m.txt:3:1: a sub-model is written"),
        (&format!("{}[A] = 1;", "(".repeat(100_000)), "nested more than 200 deep"),
    ];
    for (rest, error) in cases {
        generate("errors", &format!("A: 1, 2\nB: 1, 2\n{rest}"), "").exits(2).says(error);
    }
    generate("errors", "A: x, y\n[A] IN {\"x\", \"z\"};", "")
        .exits(0)
        .says("m.txt:2:14: this is true of no value");
    generate("errors", "", "").exits(2).says("expected a parameter");
    let huge: String = (0..200).map(|id| format!("P{id}: 0, 1\n")).collect();
    generate("errors", &huge, "-t 6").exits(2).says("the limit is 50000000");
}

#[test]
fn every_format_has_the_rows_and_keeps_text_as_text() {
    let model = "A: =1+1, -O2\nB: ~x\"y, z";
    generate("formats", model, "--format csv").says("\n'=1+1,z\n");
    generate("formats", model, "--format csv").says("\n-O2,\"~x\"\"y\"\n");
    let rows = generate("formats", model, "--format json").report();
    assert!(rows.as_array().unwrap().contains(&json!({"A": "-O2", "B": "z"})));
    let matrix = generate("formats", model, "--format github").report();
    let jobs = matrix["include"].as_array().unwrap();
    assert!(jobs.contains(&json!({"A": "-O2", "B": "x\"y"})));
}

#[test]
fn given_rows_are_kept_and_completed() {
    let files = [("m.txt", TWINS), ("old.csv", "b,A\nY,3\n,2\n"), ("bad.csv", "B,C\nx,y\n")];
    let sandbox = Sandbox::new("extend", &files);
    let rows = sandbox.ct("generate m.txt --extend old.csv").stdout;
    assert!(rows.starts_with("A\tB\tC\n3\ty\ty\n2\t"), "{rows}");
    sandbox.ct("generate m.txt --extend bad.csv").exits(2).says("in row 2, the values break");
}

#[test]
fn locating_and_detecting_arrays_are_larger_and_say_what_they_cannot_tell_apart() {
    let model = "A: 0, 1, 2\nB: <A>\nC: <A>\nD: <A>";
    let size = |arguments| generate("larger", model, arguments).stdout.lines().count();
    assert!(size("") < size("--locating"));
    assert!(size("--locating") <= size("--detecting"));
    generate("larger", TWINS, "--locating").says("(A = 1, B = x) always comes with (A = 1, C = x)");
}

#[test]
fn completions_know_the_options() {
    Sandbox::new("completions", &[]).ct("completions bash").exits(0).says("--detecting");
}
