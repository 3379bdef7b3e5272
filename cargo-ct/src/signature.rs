//! What stays the same in the error output of one bug.
//!
//! With the value `fast` in its row, `Error: bad size 17 in /tmp/a (fast)` has the signature
//! `error bad size in`. So has the same complaint about another size, file or value.

/// Words that mark the line which says what went wrong.
const ALARMS: [&str; 7] = ["error", "panic", "fatal", "assert", "exception", "fail", "abort"];

/// The most words of that line that count. Later ones tend to be details that vary.
const MAX_WORDS: usize = 8;

/// The index of the line that says most about a failure: the first alarming one, or else the last
/// that is not blank.
pub(crate) fn key_line(output: &str) -> Option<usize> {
    let mut last = None;
    for (index, line) in output.lines().enumerate() {
        if is_alarming(line) {
            return Some(index);
        }
        if !line.trim().is_empty() {
            last = Some(index);
        }
    }
    last
}

/// The words of the key line, less those that vary: numbers, paths, settings and the row's `values`.
pub(crate) fn of_text<'v>(output: &str, values: impl Iterator<Item = &'v str>) -> String {
    let line = key_line(output).and_then(|index| output.lines().nth(index)).unwrap_or_default();
    let row_words: Vec<String> = values.flat_map(str::split_whitespace).map(normalize).collect();
    let mut words = Vec::new();
    for written in line.split_whitespace() {
        let word = normalize(written);
        if !may_vary(written) && !word.is_empty() && !row_words.contains(&word) {
            words.push(word);
        }
        if words.len() == MAX_WORDS {
            break;
        }
    }
    words.join(" ")
}

fn is_alarming(line: &str) -> bool {
    let line = line.to_lowercase();
    ALARMS.iter().any(|alarm| line.contains(alarm))
}

/// Whether `word` looks like a number, a path, a setting or a quotation.
fn may_vary(word: &str) -> bool {
    word.contains(|letter: char| letter.is_ascii_digit())
        || word.contains(['/', '\\', '='])
        || word.starts_with(['"', '\'', '`'])
}

/// `word` in lower case, without the punctuation around it.
fn normalize(word: &str) -> String {
    word.trim_matches(|letter: char| !letter.is_alphanumeric()).to_lowercase()
}
