//! A line on standard error, so that slow narrowing is not taken for a hang.

use std::io::{IsTerminal, Write, stderr};
use std::time::{Duration, Instant};

use ct_driver::{Job, Observer};

/// Narrowing that is quicker than this needs no explaining.
const FIRST_AFTER: Duration = Duration::from_secs(1);

/// A terminal's line is rewritten as often as the eye can follow. A log gets few lines.
const PERIOD_ON_A_TERMINAL: Duration = Duration::from_millis(100);
const PERIOD_IN_A_LOG: Duration = Duration::from_secs(10);

pub(super) struct ProgressLine {
    function: &'static str,
    start: Instant,
    next_after: Duration,
    reruns: usize,
    /// The width of the line that is on the terminal, and has to be wiped.
    width_on_screen: usize,
}

impl ProgressLine {
    pub(super) fn new(function: &'static str) -> Self {
        let start = Instant::now();
        ProgressLine { function, start, next_after: FIRST_AFTER, reruns: 0, width_on_screen: 0 }
    }

    fn show(&mut self, elapsed: Duration) {
        let seconds = elapsed.as_secs();
        let line =
            format!("ct: narrowing {}: {} reruns in {seconds} s", self.function, self.reruns);
        if stderr().is_terminal() {
            let _ = write!(stderr(), "{line}\r");
            self.width_on_screen = line.len();
            self.next_after = elapsed + PERIOD_ON_A_TERMINAL;
        } else {
            let _ = writeln!(stderr(), "{line}");
            self.next_after = elapsed + PERIOD_IN_A_LOG;
        }
    }
}

impl<E> Observer<E> for ProgressLine {
    fn started(&mut self, _: &Job) {
        // Exploring may have come first.
        if self.reruns == 0 {
            self.start = Instant::now();
        }
        let elapsed = self.start.elapsed();
        if elapsed >= self.next_after {
            self.show(elapsed);
        }
        self.reruns += 1;
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if self.width_on_screen > 0 {
            let _ = write!(stderr(), "{}\r", " ".repeat(self.width_on_screen));
        }
    }
}
