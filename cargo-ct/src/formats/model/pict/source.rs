//! Places in a model file. A place is a slice of its text.

/// A model file's text.
pub(super) struct Source<'t> {
    pub(super) name: &'t str,
    pub(super) text: &'t str,
}

/// Something to say about the text that starts at `place`.
#[derive(Debug)]
pub(super) struct Located<'t> {
    place: &'t str,
    message: String,
}

impl<'t> Located<'t> {
    pub(super) fn new(place: &'t str, message: impl Into<String>) -> Self {
        Located { place, message: message.into() }
    }
}

impl Source<'_> {
    pub(super) fn offset(&self, place: &str) -> usize {
        place.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr()).min(self.text.len())
    }

    /// The line and the column of `place`, from 1.
    pub(super) fn position(&self, place: &str) -> (usize, usize) {
        let before = &self.text[..self.offset(place)];
        (
            before.matches('\n').count() + 1,
            before.chars().rev().take_while(|&letter| letter != '\n').count() + 1,
        )
    }

    /// The message, after its position and above the text there.
    pub(super) fn show(&self, located: &Located) -> String {
        const CONTEXT: usize = 60;
        let (line, column) = self.position(located.place);
        let skipped = column.saturating_sub(CONTEXT);
        let letters = self
            .text
            .lines()
            .nth(line - 1)
            .unwrap_or_default()
            .chars()
            .skip(skipped)
            .take(2 * CONTEXT);
        let text: String =
            letters.map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
        let message: String = located.message.chars().take(500).collect();
        format!(
            "{}:{line}:{column}: {message}\n  | {text}\n  | {:>2$}",
            self.name,
            '^',
            column - skipped
        )
    }
}
