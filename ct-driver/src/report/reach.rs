//! How far exploring got.

use super::layout::count;

/// The rows beyond the cases that were run without a failure.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reach {
    /// How many passed.
    pub passed: usize,
    /// How many were unresolved.
    pub skipped: usize,
    /// Whether each had an input of its own, so that a row may count many times.
    pub is_of_inputs: bool,
    /// Whether some valid row has not been run.
    pub is_partial: bool,
    /// Whether that is for want of time.
    pub ran_out_of_time: bool,
    /// Whether it is because only the cases have snapshots.
    pub met_a_snapshot: bool,
    /// How many cases that shared a process had no time to run alone.
    pub cases_not_alone: usize,
}

impl Reach {
    /// Adds that of another function.
    pub fn add(&mut self, other: Reach) {
        self.passed += other.passed;
        self.skipped += other.skipped;
        self.cases_not_alone += other.cases_not_alone;
        self.is_partial |= other.is_partial;
        self.ran_out_of_time |= other.ran_out_of_time;
        self.met_a_snapshot |= other.met_a_snapshot;
    }

    /// As in "552 more rows: every combination". `None` if there were none to run.
    pub fn text(&self) -> Option<String> {
        let is_cut_short = self.ran_out_of_time || self.met_a_snapshot || self.cases_not_alone > 0;
        if self.passed + self.skipped == 0 && !is_cut_short {
            return None;
        }
        let mut text =
            count(self.passed, if self.is_of_inputs { "more input" } else { "more row" });
        if self.skipped > 0 {
            text += &format!(" ({} skipped)", self.skipped);
        }
        if self.ran_out_of_time {
            text += ", until time ran out";
        } else if self.met_a_snapshot {
            text += ", until one reached a snapshot or `row_name()`";
        } else if !self.is_partial {
            text += ": every combination";
        }
        if self.cases_not_alone > 0 {
            text +=
                &format!("; no time was left to run {} alone", count(self.cases_not_alone, "case"));
        }
        Some(text)
    }
}
