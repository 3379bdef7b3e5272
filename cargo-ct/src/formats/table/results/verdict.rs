//! The column that says how each run ended, as people head it and fill it in.

use anyhow::{Result, bail};

use crate::formats::table::columns::{OUTCOME, OUTCOME_SYNONYMS};
use crate::formats::table::line::Line;
use crate::formats::table::read::Table;

/// What a cell of that column says.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Pass,
    Fail,
    Skip,
    NotRun,
}

impl Verdict {
    fn of(cell: &str) -> Option<Self> {
        let letters =
            cell.replace(|letter: char| letter.is_whitespace() || "-_/.'".contains(letter), "");
        match letters.to_lowercase().as_str() {
            "pass" | "passed" | "ok" | "success" => Some(Verdict::Pass),
            "fail" | "failed" | "failure" => Some(Verdict::Fail),
            "skip" | "skipped" | "blocked" | "na" | "notapplicable" => Some(Verdict::Skip),
            "" | "notrun" | "norun" | "nottested" | "untested" | "notexecuted" | "unexecuted"
            | "todo" | "pending" => Some(Verdict::NotRun),
            _ => None,
        }
    }
}

impl Table<'_> {
    /// What each line says of its run.
    pub(super) fn verdicts(&self) -> Result<Vec<Verdict>> {
        if let Some(column) = self.header.column(OUTCOME) {
            return self.verdicts_in(column);
        }
        // Beside `Result`, a column `Status` may well say `Done`.
        let mut columns =
            Vec::from_iter(OUTCOME_SYNONYMS.iter().filter_map(|name| self.header.column(name)));
        let Some(&first) = columns.first() else {
            bail!("{} has no column `{OUTCOME}`, `result` or `status`", self.path);
        };
        let is_settled = |line: &Line, column| {
            matches!(Verdict::of(line.cell(column)), Some(Verdict::Pass | Verdict::Fail))
        };
        columns.retain(|&column| self.lines.iter().any(|line| is_settled(line, column)));
        let verdicts = self.verdicts_in(columns.first().copied().unwrap_or(first))?;
        for &other in columns.iter().skip(1) {
            for (line, &verdict) in self.lines.iter().zip(&verdicts) {
                if is_settled(line, other) && Verdict::of(line.cell(other)) != Some(verdict) {
                    let [one, other] = [columns[0], other].map(|at| self.header.line.cell(at));
                    let error =
                        format!("`{one}` and `{other}` disagree; rename one to `{OUTCOME}`");
                    return Err(self.blame(line, error));
                }
            }
        }
        Ok(verdicts)
    }

    fn verdicts_in(&self, column: usize) -> Result<Vec<Verdict>> {
        self.read_lines(|line| {
            let cell = line.cell(column).trim();
            let Some(verdict) = Verdict::of(cell) else {
                bail!("the outcome is `{cell}`, and must be `pass`, `fail`, `skip` or blank");
            };
            Ok(verdict)
        })
    }
}
