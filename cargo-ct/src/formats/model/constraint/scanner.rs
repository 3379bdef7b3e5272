//! The tokens of constraints: keywords, signs, numbers and enclosed text.

use super::decimal::{self, MAX_DIGITS};
use super::scale::Version;
use crate::formats::model::source::{Located, Parsed};

/// A position in the text of the constraints, right behind the last token that was taken.
pub(crate) struct Scanner<'t> {
    rest: &'t str,
    /// The same text from the next token on.
    ahead: &'t str,
    /// Starts a comment, which ends with its line.
    comment_mark: &'static str,
}

impl<'t> Scanner<'t> {
    /// Starts at the beginning of `text`.
    pub(crate) fn new(text: &'t str, comment_mark: &'static str) -> Self {
        let mut scanner = Scanner { rest: text, ahead: text, comment_mark };
        scanner.move_to(text);
        scanner
    }

    /// The text from the next token on.
    pub(crate) fn ahead(&self) -> &'t str {
        self.ahead
    }

    fn move_to(&mut self, rest: &'t str) {
        let is_blank = |letter: char| letter.is_whitespace() || letter.is_control();
        self.rest = rest;
        self.ahead = rest.trim_start_matches(is_blank);
        while self.ahead.starts_with(self.comment_mark) {
            let line_end = self.ahead.find('\n').unwrap_or(self.ahead.len());
            self.ahead = self.ahead[line_end..].trim_start_matches(is_blank);
        }
    }

    /// Takes so many bytes of what is ahead.
    fn advance(&mut self, length: usize) -> &'t str {
        let (token, rest) = self.ahead.split_at(length);
        self.move_to(rest);
        token
    }

    /// Moves past `token` if it is next, in any case, and says whether it was.
    pub(crate) fn take(&mut self, token: &str) -> bool {
        let next = self.ahead.get(..token.len());
        let is_next = next.is_some_and(|next| next.eq_ignore_ascii_case(token));
        if is_next {
            self.advance(token.len());
        }
        is_next
    }

    /// Moves past the first of `tokens` that is next, and returns what it stands for.
    pub(crate) fn take_one_of<T: Copy>(&mut self, tokens: &[(&str, T)]) -> Option<T> {
        let (_, meaning) = tokens.iter().find(|(token, _)| self.take(token))?;
        Some(*meaning)
    }

    /// Moves past `token`, which must be next.
    pub(crate) fn expect(&mut self, token: &str) -> Parsed<'t, ()> {
        if self.take(token) {
            return Ok(());
        }
        // The place where it was left out says more than whatever follows on a later line.
        let blanks = &self.rest[..self.rest.len() - self.ahead.len()];
        let is_far = self.ahead.is_empty() || blanks.contains('\n');
        let place = if is_far { self.rest } else { self.ahead };
        Err(Located::new(place, format!("expected `{token}`")))
    }

    /// Reads the longest number or version that the next token starts with.
    pub(super) fn take_numeral(&mut self) -> Option<&'t str> {
        let text = self.ahead;
        if !text.starts_with(|letter: char| letter.is_ascii_digit() || "+-.".contains(letter)) {
            return None;
        }
        let may_belong = |byte: &u8| byte.is_ascii_hexdigit() || b"+-.xX".contains(byte);
        let longest = text.bytes().take(MAX_DIGITS).take_while(may_belong).count();
        let is_numeral = |text| decimal::parse(text).is_some() || Version::parse(text).is_some();
        // In `[A] = 1ELSE`, the `E` is not the number's.
        let length = (1..=longest).rev().find(|&length| is_numeral(&text[..length]))?;
        Some(self.advance(length))
    }

    /// Reads a name of letters, digits and underscores.
    pub(crate) fn take_word(&mut self) -> Option<&'t str> {
        let after = self.ahead.trim_start_matches(|l: char| l.is_alphanumeric() || l == '_');
        let length = self.ahead.len() - after.len();
        (length > 0).then(|| self.advance(length))
    }

    /// Reads through the next `end`, and returns what stood before it, with its escapes resolved.
    pub(crate) fn take_until(&mut self, end: char) -> Parsed<'t, String> {
        let mut text = String::new();
        let mut letters = self.rest.char_indices();
        while let Some((at, letter)) = letters.next() {
            if letter == end {
                self.move_to(&self.rest[at + end.len_utf8()..]);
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
