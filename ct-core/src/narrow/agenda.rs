//! The default strategy: explain every failure, then work through the [`tasks`].
//!
//! Any change to the hypotheses starts the agenda afresh. That costs no reruns, since each task
//! asks only for what the evidence still lacks.

use std::collections::VecDeque;

use super::inside::{self, Depth, Host, Scope};
use super::knowledge::Knowledge;
use super::locate::{self, Concern, Search, Step};
use super::options::Level;
use super::sweep::Sweep;
use super::tasks::{self, Check, Task};
use super::theory::Hypothesis;
use super::{equivalents, exhaust, fit, outside, pending, repeats};
use crate::rng::Rng;
use crate::tuples::Requirements;
use crate::{Row, ValueId};

/// At `normal`, causes on the same factors are checked until they have failed in this many rows.
const FAMILY_SUPPORT: usize = 5;

/// How many rows far from all others are tried before every row is said to fail.
const SEARCH_FOR_A_PASS: usize = 16;

/// The same, if rows fail in several ways. That suggests several bugs, and room between them.
const LONG_SEARCH_FOR_A_PASS: usize = 48;

/// A row to run, and the level that wants it.
pub(super) struct Wanted {
    pub(super) row: Row,
    pub(super) level: Level,
}

/// What came of one step of a task.
enum TaskStep {
    Done,
    Run(Row),
    /// The task goes on with these.
    Then(Vec<Task>),
    RunThen(Row, Task),
    /// It needs the outcomes that are still to come.
    Wait(Task),
}

/// What came of one step towards a cause for every failure.
enum Explaining {
    Needs(Row),
    Advanced,
    /// It needs the outcomes that are still to come, or has no room for more causes.
    Blocked,
}

/// The state of the default strategy, beyond what is known.
#[derive(Clone)]
pub(super) struct Agenda {
    /// `None` when it has to be planned again.
    tasks: Option<VecDeque<(Level, Task)>>,
    /// Whether a row has failed that the hypotheses may have to take in.
    pub(super) needs_fitting: bool,
    /// How many hypotheses have been refuted.
    pub(super) refutations: usize,
    requirements: Option<Requirements>,
    pub(super) rng: Rng,
}

impl Agenda {
    pub(super) fn new(seed: u64) -> Self {
        Agenda {
            tasks: None,
            needs_fitting: true,
            refutations: 0,
            requirements: None,
            rng: Rng::new(seed),
        }
    }

    pub(super) fn reconsider(&mut self) {
        self.tasks = None;
        self.needs_fitting = true;
    }

    /// The next row to run, up to `level`.
    pub(super) fn next(
        &mut self,
        known: &mut Knowledge,
        level: Level,
        running: &[Row],
    ) -> Option<Wanted> {
        while !known.space.solver.budget.is_spent() {
            if self.needs_fitting {
                match self.explain(known, running) {
                    Explaining::Needs(row) => return Some(Wanted { row, level: Level::Check }),
                    Explaining::Advanced => continue,
                    Explaining::Blocked => return None,
                }
            }
            let mut tasks = self.tasks.take().unwrap_or_else(|| self.plan(known, level));
            let next = tasks.pop_front();
            self.tasks = Some(tasks);
            let (level, task) = next?;
            let (row, then) = match self.work(known, task, running) {
                TaskStep::Done => continue,
                TaskStep::Run(row) => (Some(row), Vec::new()),
                TaskStep::Then(tasks) => (None, tasks),
                TaskStep::RunThen(row, task) => (Some(row), vec![task]),
                TaskStep::Wait(task) => {
                    self.put_first(level, vec![task]);
                    return None;
                }
            };
            self.put_first(level, then);
            if let Some(row) = row.filter(|row| !running.contains(row)) {
                return Some(Wanted { row, level });
            }
        }
        None
    }

    fn put_first(&mut self, level: Level, tasks: Vec<Task>) {
        let Some(agenda) = &mut self.tasks else { return };
        for task in tasks.into_iter().rev() {
            agenda.push_front((level, task));
        }
    }

    /// Grows the cubes beside which rows have failed.
    pub(super) fn generalize_all(&mut self, known: &mut Knowledge) {
        if self.needs_fitting && fit::generalize_all(known, &mut self.rng) {
            self.tasks = None;
        }
    }

    /// Accepts the causes that the runs so far make clear.
    pub(super) fn explain_without_reruns(&mut self, known: &mut Knowledge) {
        while self.needs_fitting && matches!(self.explain(known, &[]), Explaining::Advanced) {}
    }

    fn explain(&mut self, known: &mut Knowledge, running: &[Row]) -> Explaining {
        // A step may have let a cube grow since `Narrowing::next` grew them.
        self.generalize_all(known);
        let open = locate::open_rows(known, Concern::Failures);
        if open.is_empty() {
            self.needs_fitting = false;
            return Explaining::Advanced;
        }
        let reproductions = repeats::reproductions(known);
        if !reproductions.is_empty() {
            let row = reproductions.into_iter().find(|row| !running.contains(row));
            return row.map_or(Explaining::Blocked, Explaining::Needs);
        }
        if fit::is_full(known) {
            return Explaining::Blocked;
        }
        let Some(step) = Search::new(known, &open).step(running, &mut self.rng) else {
            return Explaining::Blocked;
        };
        self.follow(known, step).map_or(Explaining::Advanced, Explaining::Needs)
    }

    fn follow(&mut self, known: &mut Knowledge, step: Step) -> Option<Row> {
        match step {
            Step::Run(row) => return Some(row),
            Step::Accept(hypothesis) => fit::accept(known, hypothesis, &mut self.rng),
            Step::Vary(at) => {
                fit::vary(known, at);
                fit::remove_redundant(known);
            }
        }
        self.reconsider();
        None
    }

    fn plan(&mut self, known: &Knowledge, level: Level) -> VecDeque<(Level, Task)> {
        let mut trials = known.evidence.trials.iter();
        if self.requirements.is_none() && trials.any(|trial| !trial.is_passing()) {
            self.requirements = Requirements::new(&known.model, &known.space).ok();
        }
        let parts = self.requirements.as_ref().map_or(0, |requirements| requirements.parts.len());
        tasks::plan(known, level, parts, self.refutations)
    }

    /// Does one step of `task`.
    fn work(&mut self, known: &mut Knowledge, task: Task, running: &[Row]) -> TaskStep {
        match task {
            // These go by the outcomes of earlier rows, so they wait for all.
            Task::LearnSkips | Task::Exhaust | Task::For(_, Check::Verify | Check::Repeat)
                if !running.is_empty() =>
            {
                TaskStep::Wait(task)
            }
            Task::For(at, check) => self.run_check(known, at, check),
            Task::Outside(part, reach) => {
                let requirements = self.requirements.as_mut().expect("they have this part");
                whole(outside::sweep(known, requirements, part, reach))
            }
            Task::LearnSkips => self.learn_skips(known),
            Task::Settle(row) => {
                let mut rows = pending::escapes(known, &row);
                rows.retain(|row| known.evidence.lacks(row));
                TaskStep::Then(vec![Task::Rows(rows)])
            }
            Task::Exhaust => exhaust_next(known),
            Task::SeekPass(tries) => self.seek_pass(known, tries),
            Task::Sweep(sweep, rows) => self.go_on_with(known, sweep, rows),
            Task::Rows(mut rows) => match rows.pop() {
                Some(row) => TaskStep::RunThen(row, Task::Rows(rows)),
                None => TaskStep::Done,
            },
        }
    }

    /// Runs `check` for the hypothesis at position `at`.
    fn run_check(&mut self, known: &mut Knowledge, at: usize, check: Check) -> TaskStep {
        let fault = &known.theory.hypotheses()[at];
        let again = |row| TaskStep::RunThen(row, Task::For(at, check));
        match check {
            Check::Transplant(Host::FirstValues) if !known.theory.leads_family(fault) => {
                TaskStep::Done
            }
            Check::Transplant(host) => {
                TaskStep::Then(vec![Task::Rows(inside::transplants(known, fault, host))])
            }
            Check::Inside(depth, scope) => whole(inside::check(known, fault, depth, scope)),
            Check::Probe => probe(known, fault),
            Check::Neighbours => {
                let degree = fault.cube.sides().len();
                // The array has tried the neighbours of any cause within its strength.
                if degree <= known.model.strength || !known.theory.leads_family(fault) {
                    return TaskStep::Done;
                }
                at_most(degree, outside::neighbours(known, fault))
            }
            Check::Reword => {
                if let Some(plainer) = equivalents::plainer(known, fault) {
                    let reworded = fault.with_cube(known.cube_of(&plainer));
                    known.theory.replace(at, reworded, &known.evidence);
                    fit::remove_redundant(known);
                    self.reconsider();
                }
                TaskStep::Done
            }
            Check::Verify => repeats::doubtful_row(known, fault).map_or(TaskStep::Done, again),
            // The faults of one failure share their repeats.
            Check::Repeat if !known.theory.leads_failure(fault) => TaskStep::Done,
            Check::Repeat => repeats::row_to_repeat(known, fault).map_or(TaskStep::Done, again),
        }
    }

    fn learn_skips(&mut self, known: &mut Knowledge) -> TaskStep {
        let open = locate::open_rows(known, Concern::Skips);
        if open.is_empty() || fit::is_full(known) {
            return TaskStep::Done;
        }
        let step = Search::new(known, &open).step(&[], &mut self.rng);
        match step.and_then(|step| self.follow(known, step)) {
            Some(row) => TaskStep::RunThen(row, Task::LearnSkips),
            None => TaskStep::Done,
        }
    }

    /// Tries the row of first values, then that of last values, and then random ones.
    fn seek_pass(&mut self, known: &mut Knowledge, tries: usize) -> TaskStep {
        let is_varied = known.theory.faults().iter().any(|fault| fault.is_varied);
        let most_tries = if is_varied { LONG_SEARCH_FOR_A_PASS } else { SEARCH_FOR_A_PASS };
        if tries >= most_tries || known.evidence.reruns >= 2 * most_tries {
            return TaskStep::Done;
        }
        let mut preferred = Row::new();
        for &level in &known.levels {
            let value = match tries {
                0 => 0,
                1 => level - 1,
                _ => self.rng.below(level),
            };
            preferred.push(value as ValueId);
        }
        let next = Task::SeekPass(tries + 1);
        match known.space.solver.nearest(&preferred, &[]) {
            Some(row) if known.evidence.lacks(&row) => TaskStep::RunThen(row, next),
            _ => TaskStep::Then(vec![next]),
        }
    }

    fn go_on_with(&mut self, known: &Knowledge, mut sweep: Box<Sweep>, rows: usize) -> TaskStep {
        // Cells that cover nothing take values that have passed, and so bring no fault of their own.
        let passing = known.evidence.passing();
        let pattern = passing.get(self.rng.below(passing.len())).copied();
        let pattern = pattern.unwrap_or(&known.evidence.trials[0]);
        let Some(mut row) = sweep.next_row(known, &pattern.row, &mut self.rng) else {
            return TaskStep::Done;
        };
        if let Some(requirements) = &self.requirements {
            row = requirements.decode(row);
        }
        let has_run = known.evidence.get(&row).is_some_and(|trial| known.evidence.believes(trial));
        match rows {
            1 if has_run => TaskStep::Done,
            1 => TaskStep::Run(row),
            _ if has_run => TaskStep::Then(vec![Task::Sweep(sweep, rows - 1)]),
            _ => TaskStep::RunThen(row, Task::Sweep(sweep, rows - 1)),
        }
    }
}

fn whole(sweep: Option<Sweep>) -> TaskStep {
    at_most(usize::MAX, sweep)
}

fn at_most(rows: usize, sweep: Option<Sweep>) -> TaskStep {
    match sweep {
        Some(sweep) => TaskStep::Then(vec![Task::Sweep(sweep.into(), rows)]),
        None => TaskStep::Done,
    }
}

fn probe(known: &Knowledge, fault: &Hypothesis) -> TaskStep {
    let mut failing = Vec::new();
    for relative in known.theory.family(fault) {
        failing.append(&mut known.support(relative));
        if failing.len() >= FAMILY_SUPPORT {
            return TaskStep::Done;
        }
    }
    let sweep = inside::check_beyond(known, fault, Depth::Pairs, Scope::Alone, &failing);
    at_most(FAMILY_SUPPORT - failing.len(), sweep)
}

/// Takes on the first small cube that has rows left. Its rows may make another one small.
fn exhaust_next(known: &Knowledge) -> TaskStep {
    for fault in known.theory.faults() {
        let rows = exhaust::rows_to_run(known, fault);
        if !rows.is_empty() {
            return TaskStep::Then(vec![Task::Rows(rows), Task::Exhaust]);
        }
    }
    TaskStep::Done
}
