//! What stays the same in the error output of one bug.

/// Words that mark the line which says what went wrong.
const ALARMS: [&str; 7] = ["error", "panic", "fatal", "assert", "exception", "fail", "abort"];

/// The most words of that line that count.
const MAX_WORDS: usize = 8;

/// The line of `output` that says most about a failure: the first alarming one, or else the last.
pub(crate) fn key_line(output: &str) -> Option<usize> {
    let is_alarming = |line: &str| ALARMS.iter().any(|alarm| line.to_lowercase().contains(alarm));
    let lines = || output.lines().enumerate().filter(|(_, line)| !line.trim().is_empty());
    lines().find(|(_, line)| is_alarming(line)).or_else(|| lines().last()).map(|(at, _)| at)
}

/// The words of the key line, less those that vary: numbers, paths, settings and the row's `values`.
pub(crate) fn of_text<'v>(output: &str, values: impl Iterator<Item = &'v str>) -> String {
    let line = key_line(output).and_then(|at| output.lines().nth(at)).unwrap_or_default();
    let bare =
        |word: &'_ str| word.trim_matches(|letter: char| !letter.is_alphanumeric()).to_lowercase();
    let own: Vec<String> = values.flat_map(str::split_whitespace).map(bare).collect();
    let is_steady = |word: &&str| {
        !word.contains(|letter: char| letter.is_ascii_digit() || "/\\=".contains(letter))
            && !word.starts_with(['"', '\'', '`'])
    };
    let words = line
        .split_whitespace()
        .filter(is_steady)
        .map(bare)
        .filter(|word| !word.is_empty() && !own.contains(word));
    words.take(MAX_WORDS).collect::<Vec<_>>().join(" ")
}
