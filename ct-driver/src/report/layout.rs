//! The pieces from which a report's text is put together.

use ct_core::lean::CollectVec;

/// The width of the column of labels, which fits "passes with".
const LABEL_WIDTH: usize = 11;

/// How much of a message is shown: enough for a compiler's error, and less than a screen.
pub(super) const MESSAGE_LINES: usize = 12;
const MESSAGE_WIDTH: usize = 300;

/// `number` with `noun`, in the plural where needed.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A labelled line, with any further lines of `text` under its first.
pub(super) fn line(label: &str, text: &str) -> String {
    let margin = format!("\n  {:LABEL_WIDTH$}  ", "");
    // A label that is one letter too long takes one of the two spaces after it.
    let label = format!("{label:<LABEL_WIDTH$} ");
    format!("  {label:<0$}{1}\n", LABEL_WIDTH + 2, text.replace('\n', &margin))
}

/// The start of `message`, with nothing in it that could drive a terminal.
pub(super) fn excerpt(message: &str) -> String {
    start_of(message, MESSAGE_LINES)
}

/// The start of a value's `label`. The empty one would not be seen without quotes.
pub(super) fn label_text(label: &str) -> String {
    if label.is_empty() { "\"\"".into() } else { excerpt(label) }
}

/// The start of `message`, with at most so many lines, and one more if any are left out.
pub(super) fn start_of(message: &str, most_lines: usize) -> String {
    let mut lines = message.trim_end().lines();
    let mut shown: Vec<String> = lines.by_ref().take(most_lines).map(start_of_line).collect_vec();
    if lines.next().is_some() {
        shown.push("…".into());
    }
    shown.join("\n")
}

/// `text`, with each long run of one item written as `0 × 198` if it would otherwise be cut. Shrinking
/// makes most items the same, and the few others are those that matter.
pub(super) fn fold_repeats(text: &str) -> String {
    const LONG_RUN: usize = 4;
    if text.chars().count() <= MESSAGE_WIDTH {
        return text.into();
    }
    let items = text.split(", ").collect_vec();
    let mut shown = Vec::new();
    for run in items.chunk_by(|first, second| first == second) {
        if run.len() >= LONG_RUN {
            shown.push(format!("{} × {}", run[0], run.len()));
        } else {
            shown.push(run.join(", "));
        }
    }
    shown.join(", ")
}

fn start_of_line(line: &str) -> String {
    let mut letters = line.chars();
    let mut shown = String::new();
    for letter in letters.by_ref().take(MESSAGE_WIDTH) {
        let is_harmless = !letter.is_control() || letter == '\t';
        shown.push(if is_harmless { letter } else { char::REPLACEMENT_CHARACTER });
    }
    if letters.next().is_some() {
        shown.push('…');
    }
    shown
}
