//! The published strategies, as baselines and for those who want them.
//!
//! Each is written straight through, as its paper has it. Where it needs an outcome that is not in
//! the log, it stops with that row, and it is simply run again once the outcome is there.

mod ben;
mod delta;
mod ela;
mod one_by_one;

use super::knowledge::Knowledge;
use super::options::Strategy;
use super::theory::{Hypothesis, Theory};
use super::trial::{Judgement, SKIP, Signature, Trial};
use crate::{FactorId, Row, Schema, ValueId};

/// A result, or the rows that must be run before there can be one.
type Asked<T> = Result<T, Vec<Row>>;

/// A rerun's outcome, as seen from the failure that is being narrowed.
#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Pass,
    Fail,
    FailOtherwise,
    /// It was skipped, or breaks a constraint and so was not run.
    Unresolved,
}

/// One failing case under study.
struct Study<'k> {
    known: &'k Knowledge,
    space: crate::Space,
    failing: &'k [ValueId],
    signature: Signature,
    /// The passing case that shares least with it, since shared values cannot be named. For want of
    /// one, the row that [`Study::other_value`] gives.
    passing: Row,
}

impl Study<'_> {
    fn run(&mut self, row: Row) -> Asked<Answer> {
        if !self.space.allows(&row) {
            return Ok(Answer::Unresolved);
        }
        match self.known.evidence.get(&row).ok_or(vec![row.clone()])?.judgement {
            Judgement::Pass => Ok(Answer::Pass),
            Judgement::Fail(SKIP) | Judgement::Erratic | Judgement::Unsure => {
                Ok(Answer::Unresolved)
            }
            Judgement::Fail(signature) => {
                Ok(if signature == self.signature { Answer::Fail } else { Answer::FailOtherwise })
            }
        }
    }

    /// Runs the passing row with the failing row's values for `changes`.
    fn apply(&mut self, changes: &[FactorId]) -> Asked<Answer> {
        let mut row = self.passing.clone();
        for &factor in changes {
            row[factor] = self.failing[factor];
        }
        self.run(row)
    }

    /// The factors on which the two rows differ.
    fn changes(&self) -> Vec<FactorId> {
        (0..self.failing.len())
            .filter(|&factor| self.failing[factor] != self.passing[factor])
            .collect()
    }

    /// The next value of `factor` that keeps `row` valid, or else simply the next.
    fn other_value(&mut self, row: &[ValueId], factor: FactorId) -> ValueId {
        let count = self.known.levels[factor];
        let mut row = row.to_vec();
        let next = |step: usize| ((usize::from(self.failing[factor]) + step) % count) as ValueId;
        let is_valid = |&value: &ValueId| {
            row[factor] = value;
            self.space.allows(&row)
        };
        (1..count).map(next).find(is_valid).unwrap_or(next(1))
    }
}

/// Makes what `strategy` finds the theory, less whatever a passing row contradicts. Returns the rows
/// that it needs next.
pub(super) fn run(strategy: Strategy, known: &mut Knowledge) -> Vec<Row> {
    let cases = known.evidence.trials_where(&|trial| trial.case.is_some());
    let mut answers = Vec::new();
    let needed = find(strategy, known, &cases, &mut answers).err().unwrap_or_default();
    answers.sort();
    answers.dedup();
    let mut theory = Theory::empty(&known.evidence);
    for schema in answers {
        let cube = known.cube_of(&schema);
        let trials = known.evidence.trials_where(&|trial| cube.contains(&trial.row));
        if let Some(signature) = trials.into_iter().find_map(Trial::failing)
            && !known.evidence.clears(&cube)
        {
            theory.push(Hypothesis::new(cube, signature), &known.evidence);
        }
    }
    known.theory = theory;
    needed
}

fn find(
    strategy: Strategy,
    known: &Knowledge,
    cases: &[&Trial],
    answers: &mut Vec<Schema>,
) -> Asked<()> {
    for (case, signature) in cases.iter().filter_map(|case| Some((case, case.failing()?))) {
        let failing = &case.row[..];
        if answers.iter().any(|answer| answer.is_in(failing)) {
            continue;
        }
        let mut study =
            Study { known, space: known.space.clone(), failing, signature, passing: Row::new() };
        let distance = |row: &&Row| row.iter().zip(failing).filter(|(a, b)| a != b).count();
        let farthest = cases
            .iter()
            .filter(|case| case.judgement == Judgement::Pass)
            .map(|case| &case.row)
            .max_by_key(distance);
        study.passing = farthest.cloned().unwrap_or_else(|| {
            (0..failing.len()).map(|id| study.other_value(failing, id)).collect()
        });
        let found = match strategy {
            Strategy::Ofot => vec![one_by_one::ofot(&mut study)?],
            Strategy::Fic => vec![one_by_one::fic(&mut study)?],
            Strategy::FicBs => vec![one_by_one::fic_bs(&mut study)?],
            Strategy::Ddmin => vec![delta::ddmin(&mut study)?],
            Strategy::DdPlus => vec![delta::dd_plus(&mut study)?],
            Strategy::Ela => ela::locate(&mut study)?,
            Strategy::Ben => {
                answers.append(&mut ben::rank(&mut study, cases)?);
                return Ok(());
            }
            Strategy::Posterior => unreachable!("it is no classic"),
        };
        answers.extend(found.into_iter().map(|factors| Schema::of_row(failing, factors)));
    }
    Ok(())
}
