//! The tokens of constraints: keywords, signs, numbers and enclosed text.

use crate::formats::model::source::{Located, Parsed};
use crate::formats::number::number;

/// The longest number. The largest `f64` has 309 digits, and each length is tried in turn.
const MAX_NUMBER_LENGTH: usize = 400;

/// A position in the text of the constraints.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'t> {
    rest: &'t str,
}

impl<'t> Scanner<'t> {
    /// Starts at the beginning of `text`.
    pub(super) fn new(text: &'t str) -> Self {
        Scanner { rest: text }
    }

    /// Moves past blanks and comments, and returns the text from the next token on.
    pub(super) fn skip_blanks(&mut self) -> &'t str {
        let is_blank = |letter: char| letter.is_whitespace() || letter.is_control();
        loop {
            self.rest = self.rest.trim_start_matches(is_blank);
            if !self.rest.starts_with('#') {
                return self.rest;
            }
            let line_end = self.rest.find('\n').unwrap_or(self.rest.len());
            self.rest = &self.rest[line_end..];
        }
    }

    /// Moves past `token` if it is next, in any case, and says whether it was.
    pub(super) fn take(&mut self, token: &str) -> bool {
        match self.skip_blanks().split_at_checked(token.len()) {
            Some((next, rest)) if next.eq_ignore_ascii_case(token) => {
                self.rest = rest;
                true
            }
            _ => false,
        }
    }

    /// As [`Scanner::take`], but if the list ends here it stays right behind the last item.
    pub(super) fn take_separator(&mut self, separator: &str) -> bool {
        let mut ahead = *self;
        let is_next = ahead.take(separator);
        if is_next {
            *self = ahead;
        }
        is_next
    }

    /// Moves past `token`, which must be next.
    pub(super) fn expect(&mut self, token: &str) -> Parsed<'t, ()> {
        let after_last = self.rest;
        if self.take(token) {
            return Ok(());
        }
        // The place where it was left out says more than whatever follows on a later line.
        let next = self.rest;
        let blanks = &after_last[..after_last.len() - next.len()];
        let place = if next.is_empty() || blanks.contains('\n') { after_last } else { next };
        Err(Located::new(place, format!("expected `{token}`")))
    }

    /// Reads the longest number that the next token starts with.
    pub(super) fn take_number(&mut self) -> Option<f64> {
        let text = self.skip_blanks();
        let is_numeric = |byte: &u8| byte.is_ascii_digit() || b"+-.eE".contains(byte);
        let longest = text.bytes().take(MAX_NUMBER_LENGTH).take_while(is_numeric).count();
        // In `[A] = 1ELSE`, the `E` is not the number's.
        for length in (1..=longest).rev() {
            if let Some(number) = number(&text[..length]) {
                self.rest = &text[length..];
                return Some(number);
            }
        }
        None
    }

    /// Reads through the next `end`, and returns what stood before it, with its escapes resolved.
    pub(super) fn take_until(&mut self, end: char) -> Parsed<'t, String> {
        let mut text = String::new();
        let mut letters = self.rest.char_indices();
        while let Some((at, letter)) = letters.next() {
            if letter == end {
                self.rest = &self.rest[at + end.len_utf8()..];
                return Ok(text);
            }
            // A quote or a bracket that is left open must not swallow the lines below it.
            if letter == '\n' && end != ')' {
                break;
            }
            if letter != '\\' {
                text.push(letter);
            } else if let Some((_, escaped @ ('\\' | '"' | ']'))) = letters.next() {
                text.push(escaped);
            } else {
                let message = "a backslash must be followed by `\\`, `\"` or `]`";
                return Err(Located::new(&self.rest[at..], message));
            }
        }
        Err(Located::new(self.rest, format!("there is no closing `{end}`")))
    }
}
