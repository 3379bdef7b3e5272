//! Running one row apart from everything else: in this binary started again, or else on a thread.

mod thread;

use std::io;
use std::process::Command;

use ct_core::{Outcome, Row, Run};
use ct_driver::test_binary::{self, Reply, Role};
use ct_driver::{Attempt, Job};

use crate::body::running::Entered;
use crate::launch::LAUNCH;
use crate::suite::Suite;

/// Runs `job`, and says whether that was as asked or, for want of a process, in this one.
pub(crate) fn run(suite: &'static Suite, job: &Job) -> (Attempt, Run) {
    match in_process_of_its_own(suite, job) {
        Ok(attempt) => (attempt, job.run),
        Err(_) => {
            (Attempt { outcome: thread::run(suite, job), output: String::new() }, Run::SharedCase)
        }
    }
}

/// An error means that this binary cannot be run again, as under Miri or an emulator.
fn in_process_of_its_own(suite: &'static Suite, job: &Job) -> io::Result<Attempt> {
    if cfg!(miri) {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let _entered = Entered::new(suite, &job.row);
    let mut command = Command::new(std::env::current_exe()?);
    command.current_dir(&LAUNCH.folder).env_clear().envs(LAUNCH.variables.iter().cloned());
    test_binary::run_row(command, &suite.test_name_for(&job.row), job)
}

/// A row that this process or thread was started to run in the place of a case.
pub(crate) struct Assignment {
    pub(crate) row: Row,
    /// `None` on a thread.
    reply: Option<Reply>,
}

impl Assignment {
    pub(crate) fn take() -> Option<Assignment> {
        if let Some(row) = thread::take_row() {
            return Some(Assignment { row, reply: None });
        }
        let Role::Child(row) = &LAUNCH.role else { return None };
        let reply = Reply::open().expect("a child can write to its standard input");
        Some(Assignment { row: row.clone(), reply: Some(reply) })
    }

    /// Tells the outcome to whoever asked. In a child, this never returns.
    pub(crate) fn answer(self, outcome: Outcome) {
        let Some(reply) = self.reply else { return thread::answer(outcome) };
        let _ = reply.send(&outcome);
        std::process::exit(0)
    }
}
