//! The column that says how each run ended, as people head it and fill it in.

use anyhow::{Result, bail};

use crate::formats::table::columns::{OUTCOME, OUTCOME_SYNONYMS, is_heading};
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
        let names = [OUTCOME].into_iter().chain(OUTCOME_SYNONYMS);
        let headed = Vec::from_iter(names.flat_map(|name| self.header.columns(name)));
        let is_used =
            |&&column: &&usize| self.lines.iter().any(|line| !line.cell(column).trim().is_empty());
        let Some(&column) = headed.iter().find(is_used).or(headed.first()) else {
            bail!("{} has no column `{OUTCOME}`, `result` or `status`", self.path);
        };
        // A column `outcome` settles it. Without one, a `Status` beside `Result` may well say `Done`.
        let is_outcome = |column| is_heading(self.header.line.cell(column), OUTCOME);
        let rivals = headed.iter().filter(|&&other| is_outcome(other) || !is_outcome(column));
        self.read_lines(|line| {
            let cell = line.cell(column).trim();
            let Some(verdict) = Verdict::of(cell) else {
                bail!("the outcome is `{cell}`, and must be `pass`, `fail`, `skip` or blank");
            };
            // A cell beyond the header may be the outcome, moved by a delimiter in a note.
            let beyond = self.header.line.cells.len()..line.cells.len();
            for other in rivals.clone().copied().chain(beyond).map(|at| line.cell(at).trim()) {
                if matches!(Verdict::of(other), Some(own @ (Verdict::Pass | Verdict::Fail)) if own != verdict) {
                    bail!("`{cell}` and `{other}` disagree; keep one, in a column `{OUTCOME}`");
                }
            }
            Ok(verdict)
        })
    }
}
