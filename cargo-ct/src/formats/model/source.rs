//! Messages about places in a model file.
//!
//! A place is a slice of the file's text, so a reader needs to count neither lines nor columns.

use std::path::Path;

/// How many characters of a long line are quoted on each side of a place.
const CONTEXT: usize = 60;

/// The most characters of a message, which may quote a name of any length.
const MAX_MESSAGE: usize = 500;

/// The most warnings about one file. One slip can cause thousands, and the first say enough.
const MAX_WARNINGS: usize = 20;

/// A model file's text.
pub(super) struct Source<'t> {
    pub(super) path: &'t Path,
    pub(super) text: &'t str,
}

/// Where a place starts. Both numbers count from 1.
struct Position {
    line: usize,
    column: usize,
}

/// Something to say about the text that starts at `place`.
pub(crate) struct Located<'t> {
    place: &'t str,
    message: String,
}

/// What was read, or an error at some place.
pub(crate) type Parsed<'t, T> = Result<T, Located<'t>>;

/// The first warnings about a file.
#[derive(Default)]
pub(super) struct Warnings<'t> {
    kept: Vec<Located<'t>>,
    /// How many came after those.
    pub(super) left_out: usize,
}

impl<'t> Source<'t> {
    /// The text from `place` to the end of the file.
    pub(super) fn starting_at(&self, place: &str) -> &'t str {
        &self.text[self.offset(place)..]
    }

    /// The empty place after the last character.
    pub(super) fn end(&self) -> &'t str {
        &self.text[self.text.len()..]
    }

    /// Where `place` starts.
    fn position(&self, place: &str) -> Position {
        let before = &self.text[..self.offset(place)];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
        Position { line, column }
    }

    /// The line on which each of `places` starts.
    pub(super) fn lines_of(&self, places: impl Iterator<Item = &'t str>) -> Vec<usize> {
        let breaks = Vec::from_iter(self.text.match_indices('\n').map(|(at, _)| at));
        places.map(|place| breaks.partition_point(|&at| at < self.offset(place)) + 1).collect()
    }

    /// The message, after its position and above the text there.
    pub(super) fn show(&self, located: &Located) -> String {
        let Position { line, column } = self.position(located.place);
        let path = self.path.display();
        let message: String = located.message.chars().take(MAX_MESSAGE).collect();

        let whole_line = self.text.lines().nth(line - 1).unwrap_or_default();
        let skipped = column.saturating_sub(CONTEXT);
        let excerpt: String = whole_line.chars().skip(skipped).take(2 * CONTEXT).collect();
        let excerpt = excerpt.replace(char::is_control, " ");
        let indent = " ".repeat(column - skipped - 1);
        format!("{path}:{line}:{column}: {message}\n  | {excerpt}\n  | {indent}^")
    }

    /// The number of bytes before `place`. A string from elsewhere counts as the end.
    fn offset(&self, place: &str) -> usize {
        let distance = place.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        distance.min(self.text.len())
    }
}

impl<'t> Located<'t> {
    /// `place` must be a slice of the source's text.
    pub(super) fn new(place: &'t str, message: impl Into<String>) -> Self {
        Located { place, message: message.into() }
    }

    /// The same message at another place. That is for text which was decoded from the file's.
    pub(super) fn moved_to(self, place: &str) -> Located<'_> {
        Located { place, message: self.message }
    }
}

impl<'t> Warnings<'t> {
    /// Keeps a warning, if there is room.
    pub(super) fn add(&mut self, place: &'t str, message: impl Into<String>) {
        if self.kept.len() < MAX_WARNINGS {
            self.kept.push(Located::new(place, message));
        } else {
            self.left_out += 1;
        }
    }

    /// Adds `others`, which are about text that was decoded from that at `place`.
    pub(super) fn add_moved(&mut self, others: Warnings, place: &'t str) {
        self.left_out += others.left_out;
        for warning in others.kept {
            self.add(place, warning.message);
        }
    }

    /// Those that were kept, in the order in which they came.
    pub(super) fn kept(&self) -> &[Located<'t>] {
        &self.kept
    }
}
