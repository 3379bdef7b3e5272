//! The form in which one process of ct hands data to another: numbers and counted texts, each
//! followed by a space.
//!
//! The list `["os", "a b"]` is `2 2 os 3 a b `. Nothing needs escaping, and input that was cut short
//! is never mistaken for whole.

use std::fmt::{Display, Write};
use std::str::FromStr;

/// Builds a message.
#[derive(Debug, Default)]
pub struct Writer(String);

impl Writer {
    /// Adds a number, or anything else that displays with no space in it.
    pub fn word(&mut self, word: impl Display) {
        write!(self.0, "{word} ").expect("a string takes any text");
    }

    /// Adds any text.
    pub fn text(&mut self, text: &str) {
        self.word(text.len());
        self.0 += text;
        self.0.push(' ');
    }

    /// Adds `items`, each as `write` does it.
    pub fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.word(items.len());
        for item in items {
            write(self, item);
        }
    }

    /// Adds a list of [words](Writer::word).
    pub fn words<T: Display>(&mut self, words: &[T]) {
        self.list(words, |out, word| out.word(word));
    }

    /// The message.
    pub fn finish(self) -> String {
        self.0
    }
}

/// Reads a message in the order in which it was written. Each method gives `None` for anything else.
#[derive(Debug)]
pub struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    /// Starts at the beginning of `message`.
    pub fn new(message: &'a str) -> Self {
        Reader(message)
    }

    /// What has not been read.
    pub fn rest(&self) -> &'a str {
        self.0
    }

    /// Reads what [`Writer::word`] added.
    pub fn word<T: FromStr>(&mut self) -> Option<T> {
        let (word, rest) = self.0.split_once(' ')?;
        self.0 = rest;
        word.parse().ok()
    }

    /// Reads what [`Writer::text`] added.
    pub fn text(&mut self) -> Option<String> {
        let length = self.word()?;
        let (text, rest) = self.0.split_at_checked(length)?;
        self.0 = rest.strip_prefix(' ')?;
        Some(text.to_owned())
    }

    /// Reads what [`Writer::list`] added, each item as `read` does it.
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        for _ in 0..self.word::<usize>()? {
            items.push(read(self)?);
        }
        Some(items)
    }

    /// Reads what [`Writer::words`] added.
    pub fn words<T: FromStr>(&mut self) -> Option<Vec<T>> {
        self.list(Self::word)
    }
}
