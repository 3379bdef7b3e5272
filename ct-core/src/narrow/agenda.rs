//! The default strategy: explain every failure, then work through an agenda of checks.
//!
//! Any change to the hypotheses starts the agenda afresh. That costs no reruns, since each task
//! asks only for what the evidence still lacks.

use std::collections::VecDeque;

use super::evidence::{Judgement, Trial};
use super::locate::Step;
use super::sweep::Sweep;
use super::theory::Hypothesis;
use super::{Knowledge, Level};
use crate::combinatorics::tuple_count;
use crate::rng::Rng;
use crate::tuples::Requirements;
use crate::{Row, ValueId};

/// At `normal`, causes on the same factors are checked until they have failed in this many rows.
const FAMILY_SUPPORT: usize = 5;

/// How many rows far from all others are tried before every row is said to fail.
const SEARCH_FOR_A_PASS: usize = 16;

/// Where a model has at most this many triples, `thorough` checks causes against those too.
const FEW_TRIPLES: u128 = 1_500;

/// One item of the agenda.
#[derive(Clone)]
enum Task {
    /// Repeat the runs on which this fault rests, where one run is not to be trusted.
    Verify(Hypothesis, Level),
    /// Check this fault against every tuple of so many values of the other factors.
    Check(Hypothesis, usize),
    /// Check this fault against a few pairs, to catch one that needs `x || y` as well.
    Probe(Hypothesis),
    /// Put this fault into the rows where it is likeliest to pass.
    Transplant(Hypothesis, Level),
    /// Try this fault with one value given up for any other, in a row for each of its values.
    Neighbours(Hypothesis),
    /// Cover again in this part of the requirements.
    CoverAgain(usize),
    /// Find what the unresolved rows have in common, so as to work around it.
    LearnSkips,
    /// Settle the pending schemas of the trials from this position on.
    Settle(usize),
    /// Look for a row that passes, with so many more tries.
    SeekPass(usize),
    /// Go on with a sweep, for at most so many rows.
    Sweep(Box<Sweep>, usize),
    Rows(Vec<Row>),
}

/// The state of the default strategy, beyond what is known.
#[derive(Clone)]
pub(super) struct Agenda {
    /// `None` when it has to be drawn up again.
    tasks: Option<VecDeque<(Level, Task)>>,
    requirements: Option<Requirements>,
    pub(super) rng: Rng,
}

impl Agenda {
    pub(super) fn new(seed: u64) -> Self {
        Agenda { tasks: None, requirements: None, rng: Rng::new(seed) }
    }

    pub(super) fn reconsider(&mut self) {
        self.tasks = None;
    }

    /// The next row to run, up to `level`, and the level that wants it.
    pub(super) fn next(
        &mut self,
        known: &mut Knowledge,
        level: Level,
        running: &[Row],
    ) -> Option<(Row, Level)> {
        loop {
            let open = known.unexplained(false);
            if !open.is_empty() {
                let step = known.locate(&open, running, &mut self.rng)?;
                match self.follow(known, step) {
                    Some(row) => return Some((row, Level::Normal)),
                    None => continue,
                }
            }
            if self.tasks.is_none() {
                self.tasks = Some(self.draw_up(known, level));
            }
            let (wanted_by, task) = self.tasks.as_mut()?.pop_front()?;
            // These two look at every outcome, so they wait for those that are still to come.
            if !running.is_empty() && matches!(task, Task::LearnSkips | Task::Settle(0)) {
                self.tasks.as_mut()?.push_front((wanted_by, task));
                return None;
            }
            let mut then = Vec::new();
            let row = self.work(known, task, &mut then);
            if let Some(tasks) = &mut self.tasks {
                then.into_iter().rev().for_each(|task| tasks.push_front((wanted_by, task)));
            }
            if let Some(row) = row.filter(|row| !running.contains(row)) {
                return Some((row, wanted_by));
            }
        }
    }

    fn follow(&mut self, known: &mut Knowledge, step: Step) -> Option<Row> {
        match step {
            Step::Run(row) => return Some(row),
            Step::Accept(hypothesis) => known.theory.accept(&known.model, hypothesis),
            Step::Widen(schema, signature) => {
                let faults = known
                    .theory
                    .0
                    .iter_mut()
                    .filter(|each| each.is_fault() && each.schema == schema);
                faults.for_each(|fault| fault.signatures.push(signature));
            }
        }
        self.reconsider();
        None
    }

    fn draw_up(&mut self, known: &Knowledge, level: Level) -> VecDeque<(Level, Task)> {
        let each = |level, task: fn(Hypothesis) -> Task| {
            known.theory.faults().map(move |fault| (level, task(fault.clone())))
        };
        if self.requirements.is_none()
            && known.evidence.trials.iter().any(|trial| trial.judgement != Judgement::Pass)
        {
            self.requirements = Requirements::new(&known.model).ok();
        }
        let parts = self.requirements.as_ref().map_or(0, |requirements| requirements.parts.len());
        let always_fails = known.theory.faults().any(|fault| fault.schema.degree() == 0);

        // Transplants come first because their rows count towards the checks.
        let mut agenda: VecDeque<_> =
            each(Level::Normal, |fault| Task::Transplant(fault, Level::Normal)).collect();
        agenda.extend(each(Level::Check, |fault| Task::Check(fault, 1)));
        agenda.extend(each(Level::Check, |fault| Task::Verify(fault, Level::Normal)));
        agenda.extend(always_fails.then_some((Level::Check, Task::SeekPass(SEARCH_FOR_A_PASS))));
        agenda.extend((0..parts).map(|part| (Level::Normal, Task::CoverAgain(part))));
        agenda
            .extend(each(Level::Normal, Task::Probe).chain(each(Level::Normal, Task::Neighbours)));
        agenda.push_back((Level::Check, Task::LearnSkips));
        agenda.extend(each(Level::Thorough, |fault| Task::Verify(fault, Level::Thorough)));
        agenda.extend(each(Level::Thorough, |fault| Task::Transplant(fault, Level::Thorough)));
        agenda.extend(each(Level::Thorough, |fault| Task::Check(fault, 2)));
        if tuple_count(known.model.levels(), 3) <= FEW_TRIPLES {
            agenda.extend(each(Level::Thorough, |fault| Task::Check(fault, 3)));
        }
        agenda.extend([Task::Settle(0), Task::LearnSkips].map(|task| (Level::Thorough, task)));
        agenda.retain(|(wanted_by, _)| *wanted_by <= level);
        agenda
    }

    /// Does one step of `task`, and puts what is left of it in `then`.
    fn work(&mut self, known: &mut Knowledge, task: Task, then: &mut Vec<Task>) -> Option<Row> {
        let is_new = |row: &Row| known.evidence.get(row).is_none();
        let mut start = |sweep: Option<Sweep>, rows| {
            then.extend(sweep.map(|sweep| Task::Sweep(sweep.into(), rows)))
        };
        match task {
            Task::Check(fault, strength) => start(known.check(&fault, strength), usize::MAX),
            Task::CoverAgain(part) => {
                start(Sweep::cover_again(known, self.requirements.as_mut()?, part), usize::MAX)
            }
            Task::Probe(fault) => {
                let family = known.theory.family(&fault);
                let failing =
                    family.flat_map(|member| known.theory.support(member, &known.evidence));
                let failing: Vec<&Row> = failing.map(|trial| &trial.row).collect();
                let wanted = FAMILY_SUPPORT.saturating_sub(failing.len());
                start(
                    (wanted > 0).then(|| Sweep::check(known, &fault, 2, &failing)).flatten(),
                    wanted,
                );
            }
            // The array has tried the neighbours of any cause within its strength.
            Task::Neighbours(fault)
                if fault.schema.degree() > known.model.strength
                    && known.theory.leads_family(&fault) =>
            {
                start(Sweep::neighbours(known, &fault), fault.schema.degree());
            }
            Task::Neighbours(_) => {}
            Task::Transplant(fault, level) => {
                then.push(Task::Rows(known.transplants(&fault, level)))
            }
            Task::Verify(fault, level) => then.push(Task::Rows(known.unverified(&fault, level))),
            Task::Rows(mut rows) => {
                let row = rows.pop()?;
                then.push(Task::Rows(rows));
                return Some(row);
            }
            Task::Sweep(mut sweep, rows) => {
                let passing: Vec<&Trial> = known.evidence.passing().collect();
                let like = passing
                    .get(self.rng.below(passing.len()))
                    .unwrap_or(&&known.evidence.trials[0])
                    .row
                    .clone();
                let row = sweep.next_row(&like, &mut self.rng)?;
                then.extend((rows > 1).then(|| Task::Sweep(sweep, rows - 1)));
                let row = self
                    .requirements
                    .iter()
                    .fold(row, |row, requirements| requirements.decode(row));
                return known
                    .evidence
                    .get(&row)
                    .is_none_or(|trial| !trial.is_verified())
                    .then_some(row);
            }
            Task::SeekPass(tries) => {
                let levels = known.model.levels();
                let value = |count: &usize| match SEARCH_FOR_A_PASS - tries {
                    0 => 0,
                    1 => count - 1,
                    _ => self.rng.below(*count),
                } as ValueId;
                let preferred: Row = levels.iter().map(value).collect();
                then.extend(
                    (tries > 1 && known.evidence.reruns < 2 * SEARCH_FOR_A_PASS)
                        .then_some(Task::SeekPass(tries - 1)),
                );
                return known.space.solver.nearest(&preferred, &[]).filter(is_new);
            }
            Task::LearnSkips => {
                let open = known.unexplained(true);
                let step = (!open.is_empty())
                    .then(|| known.locate(&open, &[], &mut self.rng))
                    .flatten()?;
                then.push(Task::LearnSkips);
                return self.follow(known, step);
            }
            Task::Settle(at) => {
                let trial = known.evidence.trials.get(at)?;
                let rows = trial.failing().map(|_| known.escapes(&trial.row)).unwrap_or_default();
                then.extend([
                    Task::Rows(rows.into_iter().filter(is_new).collect()),
                    Task::Settle(at + 1),
                ]);
            }
        }
        None
    }
}
