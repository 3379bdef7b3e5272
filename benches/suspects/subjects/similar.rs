#[combinatorial(
    timeout("250ms"),
    old = [
        empty: "",
        short: "one\ntwo\nthree\n",
        repeats: "a b\na b\nc\na b\nd e\nc\n",
        long: "1\n2\n3\n4\n5\n6 six\n7\n8\n9\n10\n11 x y\n12",
    ],
    edit = ["none", "prepend", "append", "drop", "change", "reverse", "ends"],
    algorithm = ["myers", "patience", "lcs"],
    unit = ["lines", "words", "chars"],
    view = ["operations", "unified", "changes", "inline", "ratio"],
    context = [0, 1, 3],
)]
fn it(old: &str, edit: &str, algorithm: &str, unit: &str, view: &str, context: usize) {
    let lines: Vec<&str> = old.split_inclusive('\n').collect();
    let new = match edit {
        "prepend" => format!("new\n{old}"),
        "append" => format!("{old}c\nnew"),
        "drop" => lines.iter().step_by(2).copied().collect(),
        "change" => old.replace("two", "too").replace(" b", " z").replace("six", "6"),
        "reverse" => lines.iter().rev().copied().collect(),
        "ends" => format!("x{old}y\r\n"),
        _ => old.to_owned(),
    };
    same! {
        use library::{Algorithm, TextDiff};

        let mut config = TextDiff::configure();
        config.algorithm(match algorithm {
            "myers" => Algorithm::Myers,
            "patience" => Algorithm::Patience,
            _ => Algorithm::Lcs,
        });
        let diff = match unit {
            "lines" => config.diff_lines(old, &new),
            "words" => config.diff_words(old, &new),
            _ => config.diff_chars(old, &new),
        };
        match view {
            "operations" => format!("{:?}", diff.grouped_ops(context)),
            "unified" => diff.unified_diff().context_radius(context).header("a", "b").to_string(),
            "changes" => format!("{:?}", Vec::from_iter(diff.iter_all_changes())),
            "inline" => format!("{:?}", Vec::from_iter(diff.ops().iter().flat_map(|op| diff.iter_inline_changes(op)))),
            _ => diff.ratio().to_string(),
        }
    }
}
