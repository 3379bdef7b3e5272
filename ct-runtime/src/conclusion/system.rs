//! A test function as a system for the driver.

use ct_core::{Model, ValueId};
use ct_driver::test_binary::replay_with_row;
use ct_driver::{Attempt, Job, System};

use crate::suite::Suite;
use crate::{child, folder, replay};

pub(super) struct Function<'m> {
    pub(super) suite: &'static Suite,
    pub(super) model: &'m Model,
}

impl System for Function<'_> {
    type Error = ct_core::Error;

    fn run(&self, job: &Job) -> Result<Attempt, Self::Error> {
        let _turn = folder::take_turn(self.suite);
        let (attempt, _) = child::run(self.suite, job);
        Ok(attempt)
    }

    fn replay(&self, row: &[ValueId]) -> String {
        replay_with_row(&replay::cargo_command(self.suite), self.suite.name(), self.model, row)
    }
}
