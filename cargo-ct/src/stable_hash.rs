//! A hash for what outlives the program: the same on every machine and with every compiler.
//!
//! The standard library promises that of neither `DefaultHasher` nor `Hash`. So the function is
//! named here, SipHash-1-3 with a key of zeros, and so is each byte that goes into it.

use std::hash::Hasher;

use siphasher::sip::SipHasher13;

/// Ends a text. UTF-8 never has this byte, so `"ab", "c"` differs from `"a", "bc"`.
const END_OF_TEXT: u8 = 0xff;

/// The hash of all that has been added.
pub(crate) struct StableHash(SipHasher13);

impl StableHash {
    /// Starts with nothing.
    pub(crate) fn new() -> Self {
        StableHash(SipHasher13::new_with_keys(0, 0))
    }

    /// Adds bytes as they are. Give numbers in little-endian order.
    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    /// Adds the length of a list, whose items are to follow.
    pub(crate) fn length(&mut self, length: usize) {
        self.bytes(&(length as u64).to_le_bytes());
    }

    /// Adds a text.
    pub(crate) fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
        self.bytes(&[END_OF_TEXT]);
    }

    /// Adds a list of texts.
    pub(crate) fn texts(&mut self, texts: &[String]) {
        self.length(texts.len());
        for text in texts {
            self.text(text);
        }
    }

    /// The hash, as 16 hexadecimal digits.
    pub(crate) fn finish(self) -> String {
        format!("{:016x}", self.0.finish())
    }
}
