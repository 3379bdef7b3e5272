//! What a command's output says of its failure, and what stays the same in that for one bug.
//!
//! With the value `fast` in its row, `Error: bad size 17 in /tmp/a (fast)` has the signature
//! `error bad size in`. So has the same error about another size, file or value.

/// How the words start that mark a line which says what went wrong.
const ERROR_WORDS: [&str; 7] = ["error", "panic", "fatal", "assert", "exception", "fail", "abort"];

/// What programs say of a failure when they use none of those.
const ERROR_PHRASES: [&str; 9] = [
    "cannot",
    "can't",
    "could not",
    "unable to",
    "invalid",
    "unrecognized",
    "denied",
    "not found",
    "no such",
];

/// What programs say after any error, or as the heading of all. The reason is on another line.
const SUMMARIES: [&str; 17] = [
    "exiting with failure",
    "error exit delayed",
    "is not recoverable",
    "previous error",
    "for more information",
    "aborting due to",
    "ld returned",
    "linker command failed",
    "] error ",
    "build failed",
    "build stopped",
    "test failed, to rerun",
    "test result: failed",
    "failures:",
    "= failures =",
    "= errors =",
    "failed (failures=",
];

/// The most words of a line that count. Later ones tend to be details that vary.
const MAX_WORDS: usize = 8;

/// How many lines a failure's message has: the error, and a little of what follows.
const MESSAGE_LINES: usize = 8;

/// How many lines before an error are shown if nothing follows it. It may only be their conclusion.
const LINES_BEFORE: usize = 2;

/// How much a line says about a failure. The later says more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    /// It is blank.
    Nothing,
    Summary,
    Warning,
    Plain,
    /// It has one of the [`ERROR_PHRASES`].
    ErrorPhrase,
    /// It has an error word, but is indented like the source in a traceback.
    QuotedErrorWord,
    /// It has one of the [`ERROR_WORDS`].
    ErrorWord,
}

/// One stream of output, with the line that says most about a failure.
pub(crate) struct ErrorOutput<'o> {
    lines: Vec<&'o str>,
    key: usize,
    weight: Weight,
}

impl<'o> ErrorOutput<'o> {
    /// Of the lines that say most, that is the first, or the last if none sounds like an error.
    pub(crate) fn new(output: &'o str) -> Self {
        let mut stream =
            ErrorOutput { lines: output.lines().collect(), key: 0, weight: Weight::Nothing };
        for (at, line) in output.lines().enumerate() {
            let weight = weigh(line);
            let is_later_plain = weight == stream.weight && weight <= Weight::Plain;
            if weight > stream.weight || is_later_plain {
                stream.key = at;
                stream.weight = weight;
            }
            if weight == Weight::ErrorWord {
                break;
            }
        }
        stream
    }

    /// Those of a command's streams that tell why it failed.
    pub(crate) fn of_streams(stdout: &'o str, stderr: &'o str) -> Vec<Self> {
        let errors = ErrorOutput::new(stderr);
        let output = ErrorOutput::new(stdout);
        if errors.weight >= Weight::ErrorPhrase || errors.weight >= output.weight {
            vec![errors]
        } else if errors.weight == Weight::Plain {
            // Either may be the reason, and the other just progress.
            vec![errors, output]
        } else {
            vec![output]
        }
    }

    /// The words of the key line, less those that vary: numbers, paths, settings and the row's `values`.
    pub(crate) fn signature<'v>(&self, values: impl Iterator<Item = &'v str>) -> String {
        let line = self.lines.get(self.key).copied().unwrap_or_default();
        let row_words: Vec<String> =
            values.flat_map(str::split_whitespace).map(normalize).collect();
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

    /// The lines that are worth showing.
    pub(crate) fn excerpt(&self) -> &[&'o str] {
        let is_last = self.lines.iter().skip(self.key + 1).all(|line| line.trim().is_empty());
        let start = if is_last { self.key.saturating_sub(LINES_BEFORE) } else { self.key };
        &self.lines[start..self.lines.len().min(start + MESSAGE_LINES)]
    }
}

fn weigh(line: &str) -> Weight {
    let lower = line.to_lowercase();
    if line.trim().is_empty() {
        Weight::Nothing
    } else if SUMMARIES.iter().any(|summary| lower.contains(summary)) {
        Weight::Summary
    } else if lower.contains("warning:") {
        Weight::Warning
    } else if !has_error_word(line) {
        let has_error_phrase = ERROR_PHRASES.iter().any(|words| lower.contains(words));
        if has_error_phrase { Weight::ErrorPhrase } else { Weight::Plain }
    } else if line.starts_with([' ', '\t', '>']) {
        Weight::QuotedErrorWord
    } else {
        Weight::ErrorWord
    }
}

/// Whether `line` has an error word, other than in a name such as `thiserror` or in `0 failed`.
fn has_error_word(line: &str) -> bool {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let words =
        Vec::from_iter(line.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty()));
    words.iter().enumerate().any(|(at, word)| {
        let is_none = |before: &str| before == "0" || before.eq_ignore_ascii_case("no");
        let is_denied = at > 0 && is_none(words[at - 1]);
        is_error_word(word) && !is_denied
    })
}

fn is_error_word(word: &str) -> bool {
    let lower = word.to_lowercase();
    ERROR_WORDS.iter().any(|start| lower.starts_with(start))
        || word.ends_with("Error")
        || word.ends_with("Exception")
}

/// Whether `word` looks like a number, a path, a setting or a quotation.
fn may_vary(word: &str) -> bool {
    word.contains(|letter: char| letter.is_ascii_digit())
        || word.contains(['/', '\\', '='])
        || word.starts_with(['"', '\'', '`'])
}

/// `word` in lower case, without the punctuation around it.
fn normalize(word: &str) -> String {
    // A table cannot hold a control character, and a signature must read back the same.
    let bare = word.trim_matches(|letter: char| !letter.is_alphanumeric());
    bare.to_lowercase().replace(char::is_control, "")
}
