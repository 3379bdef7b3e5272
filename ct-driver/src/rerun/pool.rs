//! Several jobs at once, each on a thread.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, Scope};

use super::system::{Job, System};
use super::workers::{Ended, Workers, work};

pub(super) struct Pool<'scope, 'env, E> {
    scope: &'scope Scope<'scope, 'env>,
    system: &'env dyn System<Error = E>,
    size: usize,
    running: usize,
    sender: Sender<thread::Result<Ended<E>>>,
    ended: Receiver<thread::Result<Ended<E>>>,
}

impl<'scope, 'env, E> Pool<'scope, 'env, E> {
    pub(super) fn new(
        scope: &'scope Scope<'scope, 'env>,
        system: &'env dyn System<Error = E>,
        size: usize,
    ) -> Self {
        let (sender, ended) = mpsc::channel();
        Pool { scope, system, size, running: 0, sender, ended }
    }
}

impl<E: Send> Workers<E> for Pool<'_, '_, E> {
    fn has_room(&self) -> bool {
        self.running < self.size
    }

    fn start(&mut self, job: Job) {
        let system = self.system;
        let sender = self.sender.clone();
        self.scope.spawn(move || {
            // A panic is passed on, or the driver would wait for this job for ever.
            let ended = panic::catch_unwind(AssertUnwindSafe(|| work(system, job)));
            // Nobody listens once another job's error has ended the run.
            let _ = sender.send(ended);
        });
        self.running += 1;
    }

    fn next_ended(&mut self) -> Option<Ended<E>> {
        self.running = self.running.checked_sub(1)?;
        let ended = self.ended.recv().expect("the pool has a sender of its own");
        Some(ended.unwrap_or_else(|payload| panic::resume_unwind(payload)))
    }
}

#[cfg(test)]
mod tests {
    use ct_core::{Given, Run, ValueId};

    use crate::{Attempt, Driver, Job, OnFailure, RunLog, System, TimeLimits};

    struct Panicking;

    impl System for Panicking {
        type Error = ();

        fn run(&self, _: &Job) -> Result<Attempt, ()> {
            panic!("in a row");
        }

        fn replay(&self, _: &[ValueId], _: &[Given]) -> String {
            String::new()
        }
    }

    #[test]
    #[should_panic = "in a row"]
    fn a_panic_in_one_job_ends_the_run() {
        let mut driver = Driver::new(&Panicking, TimeLimits::none(), RunLog::default());
        driver.set_jobs(2);
        let _ =
            driver.run_planned(vec![(vec![0], Run::Case), (vec![1], Run::Case)], OnFailure::GoOn);
    }
}
