//! The cases that passed in a process that they shared, and what they do in others.
//!
//! A flag in a static is set by the first case for all, so a case can pass that fails alone. But a
//! sound case fails in a child too if this process still holds its lock or its port. The two differ
//! in a child that runs another case first: only the flag is then as it was here.

use std::time::Duration;

use ct_core::{Outcome, Run};
use ct_driver::RunLog;
use ct_driver::test_binary::Call;

use super::children::{Alone, Children};
use super::obstacle::Obstacle;

/// How many other cases are tried before the one that fails alone. A flag has few values.
const PREDECESSORS_TRIED: usize = 16;

/// How long a child with several cases may go on. They were quick here.
const TIME_FOR_CASES: Duration = Duration::from_secs(1);

/// A case that has been run alone.
pub(super) struct Checked {
    pub(super) call: Call,
    pub(super) alone: Alone,
}

pub(super) struct SharedCases {
    /// In the order in which they ended.
    passed: Vec<Call>,
    /// How many have yet to run alone. The last goes first, since the most cases ran before it.
    unchecked: usize,
    /// Whether they are known to pass in a child.
    pass_in_a_child: bool,
}

impl SharedCases {
    pub(super) fn of(log: &RunLog) -> Self {
        let mut passed = Vec::new();
        for case in log.cases() {
            if case.run == Run::SharedCase && case.has_passed() {
                passed.push(Call { row: case.row.clone(), input: Vec::new() });
            }
        }
        SharedCases { unchecked: passed.len(), passed, pass_in_a_child: false }
    }

    pub(super) fn unchecked(&self) -> usize {
        self.unchecked
    }

    pub(super) fn give_up(&mut self) {
        self.unchecked = 0;
    }

    /// Runs the next of them alone.
    pub(super) fn check_next(&mut self, children: &mut Children) -> Result<Checked, Obstacle> {
        self.unchecked -= 1;
        self.check(self.unchecked, children)
    }

    /// Makes sure that a further row has not failed merely for being in a child: the cases have to
    /// pass there. Returns one that fails alone, if that is what this finds.
    pub(super) fn check_in_a_child(
        &mut self,
        children: &mut Children,
    ) -> Result<Option<Checked>, Obstacle> {
        let mut next = 0;
        while next < self.passed.len() && !self.pass_in_a_child {
            let outcomes = children.run(&self.passed[next..], TIME_FOR_CASES)?.outcomes;
            next += outcomes.len();
            if outcomes.last().and_then(Outcome::failure).is_some() {
                let checked = self.check(next - 1, children)?;
                if matches!(checked.alone, Alone::Fails(_)) {
                    return Ok(Some(checked));
                }
            }
        }
        self.pass_in_a_child = true;
        Ok(None)
    }

    /// Makes sure that `call`, which has these `failures` alone, is not merely kept out by this process.
    pub(super) fn check_here(
        &self,
        call: &Call,
        failures: &[Outcome],
        children: &mut Children,
    ) -> Result<(), Obstacle> {
        if let Some(failure) = failures[0].failure()
            && !self.passed.is_empty()
            && children.is_kept_out(call, failure)
            && !self.passes_after_another(call, children)?
        {
            return Err(Obstacle::Elsewhere(failure.clone()));
        }
        Ok(())
    }

    fn check(&self, position: usize, children: &mut Children) -> Result<Checked, Obstacle> {
        let call = self.passed[position].clone();
        let alone = children.run_alone(&call)?;
        if let Alone::Fails(failures) = &alone
            && let Some(failure) = failures[0].failure()
            && !self.passes_after_another(&call, children)?
        {
            return Err(Obstacle::Elsewhere(failure.clone()));
        }
        Ok(Checked { call, alone })
    }

    fn passes_after_another(&self, call: &Call, children: &mut Children) -> Result<bool, Obstacle> {
        for other in self.passed.iter().filter(|&other| other != call).take(PREDECESSORS_TRIED) {
            let outcomes = children.run(&[other.clone(), call.clone()], TIME_FOR_CASES)?.outcomes;
            if outcomes == [Outcome::Pass, Outcome::Pass] {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
