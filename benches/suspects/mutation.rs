//! Changes to single lines of a crate's source.

use std::fs;
use std::path::{Path, PathBuf};

/// What is replaced, and by what.
const REPLACEMENTS: [(&str, &str); 28] = [
    (" + ", " - "),
    (" - ", " + "),
    (" * ", " + "),
    (" / ", " * "),
    (" % ", " / "),
    (" += ", " -= "),
    (" -= ", " += "),
    (" << ", " >> "),
    (" >> ", " << "),
    (" & ", " | "),
    (" | ", " & "),
    (" && ", " || "),
    (" || ", " && "),
    (" == ", " != "),
    (" != ", " == "),
    (" < ", " <= "),
    (" <= ", " < "),
    (" > ", " >= "),
    (" >= ", " > "),
    ("if !", "if "),
    ("true", "false"),
    ("false", "true"),
    (".min(", ".max("),
    (".max(", ".min("),
    (" 0;", " 1;"),
    (" 1;", " 2;"),
    (" 1)", " 2)"),
    (" 0 {", " 1 {"),
];

/// Lines that start so are no code, or are only checks.
const LEFT_ALONE: [&str; 8] = ["//", "/*", "* ", "#", "assert", "debug_assert", "fn ", "pub fn "];

/// A line of a file, changed.
pub(crate) struct Mutant {
    pub(crate) file: PathBuf,
    /// From 1.
    pub(crate) line: usize,
    pub(crate) text: String,
}

impl Mutant {
    /// Does `work` with the file changed, and puts it back.
    pub(crate) fn while_applied<T>(&self, work: impl FnOnce() -> T) -> T {
        let original = fs::read_to_string(&self.file).unwrap();
        let mut lines: Vec<&str> = original.lines().collect();
        lines[self.line - 1] = &self.text;
        fs::write(&self.file, lines.join("\n")).unwrap();
        let result = work();
        fs::write(&self.file, &original).unwrap();
        result
    }
}

/// Every mutant of the files under `folder`, outside their tests.
pub(crate) fn mutants(folder: &Path) -> Vec<Mutant> {
    let mut paths =
        Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    let mut all = Vec::new();
    for path in paths {
        if path.is_dir() {
            all.extend(mutants(&path));
        } else if !path.file_name().unwrap().to_string_lossy().contains("test") {
            all.extend(mutants_of_file(&path));
        }
    }
    all
}

fn mutants_of_file(file: &Path) -> Vec<Mutant> {
    let source = fs::read_to_string(file).unwrap();
    let mut mutants = Vec::new();
    for (line, text) in (1..).zip(source.lines()) {
        if text.starts_with("#[test]") || text.starts_with("mod tests {") {
            break;
        }
        if LEFT_ALONE.iter().any(|start| text.trim_start().starts_with(start)) {
            continue;
        }
        let code = text.split("//").next().unwrap();
        for (from, to) in REPLACEMENTS {
            if code.contains(from) {
                mutants.push(Mutant { file: file.into(), line, text: text.replacen(from, to, 1) });
            }
        }
    }
    mutants
}
