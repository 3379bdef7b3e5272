//! Where jobs are run.

use std::time::{Duration, Instant};

use super::system::{Attempt, Job, System};

/// Takes jobs, and gives them back when they have ended.
pub(super) trait Workers<E> {
    fn has_room(&self) -> bool;

    fn start(&mut self, job: Job);

    /// Waits for a job to end. `None` if there is none to wait for.
    fn next_ended(&mut self) -> Option<Ended<E>>;
}

/// A job that has ended.
pub(super) struct Ended<E> {
    pub(super) job: Job,
    pub(super) attempt: Result<Attempt, E>,
    pub(super) elapsed: Duration,
}

pub(super) fn work<E>(system: &dyn System<Error = E>, job: Job) -> Ended<E> {
    let start = Instant::now();
    let attempt = system.run(&job);
    Ended { job, attempt, elapsed: start.elapsed() }
}

/// One job at a time, on the driver's own thread.
pub(super) struct Inline<'s, E> {
    system: &'s dyn System<Error = E>,
    waiting: Option<Job>,
}

impl<'s, E> Inline<'s, E> {
    pub(super) fn new(system: &'s dyn System<Error = E>) -> Self {
        Inline { system, waiting: None }
    }
}

impl<E> Workers<E> for Inline<'_, E> {
    fn has_room(&self) -> bool {
        self.waiting.is_none()
    }

    fn start(&mut self, job: Job) {
        self.waiting = Some(job);
    }

    fn next_ended(&mut self) -> Option<Ended<E>> {
        let job = self.waiting.take()?;
        Some(work(self.system, job))
    }
}
