//! Model files, through `cargo ct generate`.

use crate::sandbox::{Ran, Sandbox};

fn generate(name: &str, model: &str, arguments: &str) -> Ran {
    Sandbox::new(name, &[("m.txt", model)]).ct(&format!("generate m.txt {arguments}"))
}

/// Every valid row, sorted, with its cells joined by spaces.
#[track_caller]
fn valid(name: &str, model: &str, arguments: &str) -> Vec<String> {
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
        ("[Nope] = 1 AND [N] = 2; [OS] = \"Mac\";", &["Mac 10", "Mac 2"]),
        ("If: [0]\n[N] = 2;", &["Mac 2 [0]", "Win 2 [0]"]),
    ];
    for (rest, rows) in cases {
        assert_eq!(
            valid("meaning", &format!("OS: Win, Mac\nN: 2, 10\n{rest}"), ""),
            rows,
            "{rest}"
        );
    }
    assert_eq!(valid("meaning", "A: x; X\n[A] = \"x\";", "--separator ; --case-sensitive"), ["x"]);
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
    let (model, sandbox) = (
        "# é\nGröße: klein, groß\n\nN: 1, 2\nIF [GRÖSSE] = \"Klein\" THEN [N] = 1;\n",
        Sandbox::new("saved", &[]),
    );
    let utf16: Vec<u8> =
        format!("\u{feff}{model}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        model.into(),
        format!("\u{feff}{}", model.replace('\n', "\r\n")).into_bytes(),
        model.replace('\n', "\r").into(),
        utf16,
    ];
    let outputs = forms.map(|bytes| {
        (sandbox.write("m.txt", bytes), sandbox.ct("generate m.txt").exits(0).stdout.clone()).1
    });
    assert!(outputs.iter().all(|output| *output == outputs[0]) && outputs[0].lines().count() == 4);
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
        ("{A, B", "m.txt:3:1: a sub-model is written"),
        (&format!("{}[A] = 1;", "(".repeat(100_000)), "nested more than 200 deep"),
    ];
    for (rest, error) in cases {
        generate("errors", &format!("A: 1, 2\nB: 1, 2\n{rest}"), "").exits(2).says(error);
    }
    generate("errors", "", "").exits(2).says("expected a parameter");
    generate("errors", &(0..200).map(|id| format!("P{id}: 0, 1\n")).collect::<String>(), "-t 6")
        .exits(2)
        .says("the limit is 50000000");
}

#[test]
fn every_format_has_the_rows_and_keeps_text_as_text() {
    let model = "A: =1+1, -O2\nB: ~x\"y, z";
    generate("formats", model, "--format csv").says("\n'=1+1,z\n");
    generate("formats", model, "--format csv").says("\n-O2,\"~x\"\"y\"\n");
    let (json, matrix) = (
        generate("formats", model, "--format json").report(),
        generate("formats", model, "--format github").report(),
    );
    assert!(json.as_array().unwrap().contains(&serde_json::json!({"A": "-O2", "B": "z"})));
    assert!(
        matrix["include"]
            .as_array()
            .unwrap()
            .contains(&serde_json::json!({"A": "-O2", "B": "x\"y"}))
    );
}

#[test]
fn given_rows_are_completed_and_larger_arrays_are_there_for_the_asking() {
    let sandbox = Sandbox::new(
        "extend",
        &[
            ("m.txt", "A: 1, 2, 3\nB: x, y\nC: x, y\n[B] = [C];"),
            ("old.csv", "b,A\nY,3\n,2\n"),
            ("bad.csv", "B,C\nx,y\n"),
        ],
    );
    assert!(
        sandbox.ct("generate m.txt --extend old.csv").stdout.starts_with("A\tB\tC\n3\ty\ty\n2\t")
    );
    sandbox.ct("generate m.txt --extend bad.csv").exits(2).says("in row 2, the values break");
    sandbox.ct("generate m.txt --locating").says("(A = 1, B = x) always comes with (A = 1, C = x)");
    let size = |arguments| {
        generate("larger", "A: 0, 1, 2\nB: <A>\nC: <A>\nD: <A>", arguments).stdout.lines().count()
    };
    assert!(size("") < size("--locating") && size("--locating") <= size("--detecting"));
    sandbox.ct("completions bash").exits(0).says("--detecting");
}
