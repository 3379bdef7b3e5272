//! Models in the two formats of ACTS.

use crate::models::{generate, valid};

const TEXT: &str = include_str!("../models/disks.txt");
const XML: &str = include_str!("../models/disks.xml");

const AS_PICT: &str = r#"Size: 10, 100, 1000, ~-1
Format: quick, slow, Slow
Cache: TRUE, FALSE
Copies: 1, 2
{ Size, Format, Cache } @ 3
IF [Format] = "slow" THEN [Size] * [Copies] < 500;
IF [Cache] = "TRUE" AND [Format] = "quick" THEN [Copies] = 1;
IF [Cache] = "TRUE" AND [Format] <> "quick" THEN [Copies] = 2;
"#;

#[test]
fn both_formats_mean_what_the_same_model_does_in_pict() {
    let covered = |model, options| {
        let ran = generate("acts_meaning", model, &format!("--statistics {options}"));
        ran.exits(0).stderr.lines().last().unwrap().to_owned()
    };
    for model in [TEXT, XML] {
        assert_eq!(
            valid("acts_meaning", model, ""),
            valid("acts_meaning", AS_PICT, "--case-sensitive")
        );
        assert_eq!(covered(model, ""), covered(AS_PICT, "--case-sensitive"));
    }
    let stronger = XML.replace(r#""2" Default="true""#, r#""4" Default="true""#);
    assert_eq!(covered(&stronger, ""), covered(XML, "-t 4"));
    assert_eq!(covered(&stronger, "-t 2"), covered(XML, ""));
}

#[test]
fn constraints_have_the_precedence_of_acts() {
    let cases: [(&str, &[&str]); 7] = [
        (
            "a => b => n > 5",
            &["false false 9", "false true 9", "true false 1", "true false 9", "true true 9"],
        ),
        ("a && !b || ~a && b && n == 9", &["false true 9", "true false 1", "true false 9"]),
        ("C1: a=True&&b!=a&&n--1=2 -- a remark", &["true false 1"]),
        ("a = \"true\" && b\nn >= 2", &["true true 9"]),
        ("a && b && n = 1\nGone = 1", &["true true 1"]),
        (
            "a && b && n = 1\n[Parameter]\nos (enum): mac, win\n[Constraint]\nos != mac",
            &["true true 1 win"],
        ),
        (
            "a && b && n = 1\n[Parameter]\nv (enum): 1, 2\n[Constraint]\nv = \"2\" && v = 2",
            &["true true 1 2"],
        ),
    ];
    for (rest, rows) in cases {
        let model = format!(
            "[Parameter]\na (boolean): true, false\nb (bool): true, false\nn (int): 1, 9\n\
             -- Gone (int): 1, 2\n[Constraint]\n{rest}"
        );
        assert_eq!(valid("acts_grammar", &model, ""), rows, "{rest}");
    }
}

#[test]
fn a_test_set_is_kept_only_if_that_is_asked_for() {
    for (model, line) in [(TEXT, 22), (XML, 33)] {
        generate("acts_tests", model, "").exits(0).says("to keep it, give `--extend m.txt`");
        let rows = generate("acts_tests", model, "--extend m.txt").stdout;
        assert!(rows.starts_with("Size\tFormat\tCache\tCopies\n1000\tSlow\tFALSE\t"), "{rows}");
        let broken =
            model.replace("Slow, false", "slow, false").replace("<Value>Slow", "<Value>slow");
        generate("acts_tests", &broken, "--extend m.txt").exits(2).says(&format!("m.txt:{line}: "));
    }
}

#[test]
fn an_error_has_its_line_and_its_cause() {
    let cases = [
        (
            TEXT,
            "* Copies",
            "* Copys",
            "m.txt:17:27: there is no parameter `Copys`; did you mean `Copies`?",
        ),
        (TEXT, "< 500", "< 500 500", "m.txt:17:40: expected an operator"),
        (TEXT, "!Cache", "!Size", "m.txt:18:2: this is no condition"),
        (TEXT, "Copies (int) : 1, 2", "Copies (int) : 1..5", "m.txt:10:16: `1..5` is no integer"),
        (TEXT, "TRUE, FALSE", "TRUE, off", "m.txt:9:25: `off` is neither `true` nor `false`"),
        (TEXT, "(enum)", "(text)", "m.txt:8:9: the types are"),
        (TEXT, "[Constraint]", "[Constrant]", "m.txt:16:1: the sections are"),
        (TEXT, "[Parameter]\n", "", "m.txt:6:1: expected `Name: …`"),
        (TEXT, "Cache, 3", "Cache", "m.txt:13:21: expected a strength"),
        (TEXT, "Cache, 3", "Cash, 3", "m.txt:13:21: there is no parameter `Cash`"),
        (TEXT, "[Relation]", "C1: Size > 10", "m.txt:12:1: this needs a type, or the heading"),
        (
            XML,
            "<Constraints>",
            "<Constraints> Size > 10",
            "m.txt:28:17: this needs a `<Constraint>`",
        ),
        (XML, "* Copies", "* Copys", "m.txt:29:23: there is no parameter `Copys`"),
        (XML, "!Cache", "!Cach", "m.txt:30:24: there is no parameter `Cach`"),
        (
            XML,
            "<Constraint text='",
            "<Constrant text='",
            "m.txt:30:5: `Constraints` has no element",
        ),
        (XML, "&lt; 500", "< 500", "m.txt:29:69: this is not well-formed XML"),
        (XML, "</System>", "", "m.txt:37:"),
        (XML, " type=\"2\"", "", "m.txt:14:5: this needs `type=\"…\"`"),
        (XML, "<System ", "<!DOCTYPE a [<!ENTITY b SYSTEM \"m.txt\">]><System ", "DTD"),
    ];
    for (model, old, new, error) in cases {
        generate("acts_errors", &model.replace(old, new), "").exits(2).says(error);
    }
    let deep = format!("<System>{}", "<a>".repeat(200_000));
    generate("acts_errors", &deep, "").exits(2).says("m.txt:1:");
}
