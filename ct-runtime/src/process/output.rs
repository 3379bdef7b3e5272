//! What a child printed, in bounded memory.

use std::collections::VecDeque;

/// The start and the end of a stream.
#[derive(Clone, Debug, Default)]
pub struct Output {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    /// The most bytes that each end keeps.
    keep: usize,
    dropped: u64,
}

impl Output {
    pub(super) fn new(keep: usize) -> Self {
        Output { keep, ..Output::default() }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(self.keep - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(self.keep);
        self.tail.drain(..excess);
        self.dropped += excess as u64;
    }

    /// The text, with a line in the place of what was left out.
    pub fn text(&self) -> String {
        let gap = if self.dropped == 0 {
            String::new()
        } else {
            format!("\n[{} bytes left out]\n", self.dropped)
        };
        let (older, newer) = self.tail.as_slices();
        String::from_utf8_lossy(&[&self.head, gap.as_bytes(), older, newer].concat()).into_owned()
    }

    /// The last `count` lines that are not blank.
    pub fn last_lines(&self, count: usize) -> String {
        let text = self.text();
        let lines =
            text.lines().rev().filter(|line| !line.trim().is_empty() && *line != "running 1 test");
        let mut lines: Vec<&str> = lines.take(count).collect();
        lines.reverse();
        lines.join("\n")
    }
}
