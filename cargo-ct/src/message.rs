//! Parts of the messages that any module may give the user.

use std::fmt::Display;

use crate::stream;

/// The most characters of a user's line that are shown, which is a few lines of a terminal.
const MAX_SHOWN: usize = 400;

/// Prints something that the user should know, and that does not stop the command.
pub(crate) fn warn(message: impl Display) {
    stream::say(&format!("warning: {message}"));
}

/// The end of a message about a name that is none of `known`.
pub(crate) fn hint<'k>(typed: &str, known: impl IntoIterator<Item = &'k str>) -> String {
    match ct_text::nearest_name(typed, known) {
        Some(name) => format!("; did you mean `{name}`?"),
        None => String::new(),
    }
}

/// The start of `line`, with nothing in it that could drive a terminal.
pub(crate) fn printable(line: &str) -> String {
    let start = line.chars().take(MAX_SHOWN);
    start.map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}
