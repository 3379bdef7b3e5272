//! A test function as a system for the driver.

use ct_core::{Given, Model, ValueId};
use ct_driver::process::is_terminating;
use ct_driver::test_binary::replay_with_row;
use ct_driver::{Attempt, Job, System};

use crate::harness::Harness;
use crate::suite::Suite;
use crate::{child, replay_command};

#[derive(Clone, Copy)]
pub(super) struct Function<'m> {
    pub(super) suite: &'static Suite,
    pub(super) model: &'m Model,
    pub(super) harness: Harness,
    /// The codes of the input that is held. With none, each row has its own.
    pub(super) input: &'m [String],
}

/// Why no more rows can be run.
#[derive(Debug)]
pub(crate) struct Stopped(pub(super) String);

impl From<ct_core::Error> for Stopped {
    fn from(error: ct_core::Error) -> Self {
        Stopped(error.to_string())
    }
}

impl System for Function<'_> {
    type Error = Stopped;

    fn run(&self, job: &Job) -> Result<Attempt, Stopped> {
        check_termination()?;
        let attempt = child::rerun(self.suite, job, self.input, self.harness).map_err(Stopped);
        // The signal has killed the child, which is not the row's fault.
        check_termination()?;
        attempt
    }

    fn replay(&self, row: &[ValueId], input: &[Given]) -> String {
        let command = replay_command::for_row_in_variable(self.suite);
        replay_with_row(&command, self.suite.name(), self.model, row, input)
    }
}

fn check_termination() -> Result<(), Stopped> {
    if is_terminating() {
        return Err(Stopped(child::TERMINATED.into()));
    }
    Ok(())
}
