//! The default strategy: explain every failure, then work through an agenda of checks.
//!
//! Any change to the hypotheses starts the agenda afresh. That costs no reruns, since each task
//! asks only for what the evidence still lacks.

use std::collections::VecDeque;

use super::evidence::Trial;
use super::isolate::Step;
use super::sweep::Sweep;
use super::theory::Hypothesis;
use super::{Knowledge, Level};
use crate::dice::Dice;
use crate::tuples::Demand;
use crate::{Row, Schema};

/// At `normal`, causes on the same factors are checked until they have failed in this many rows.
const FAMILY_SUPPORT: usize = 5;

/// How many rows far from all others are tried before every row is said to fail.
const SEARCH_FOR_A_PASS: usize = 16;

/// One item of the agenda.
#[derive(Clone)]
enum Task {
    /// Repeat the runs on which this fault rests, where one run is not to be trusted.
    Verify(Hypothesis, Level),
    /// Check this fault against every value, or every pair of values, of the other factors.
    Check(Hypothesis, usize),
    /// Check this fault against a few pairs, to catch one that needs `x || y` as well.
    Probe(Hypothesis),
    /// Cover again in this part of the demand.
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
pub(super) struct Inquiry {
    /// `None` when it has to be drawn up again.
    agenda: Option<VecDeque<(Level, Task)>>,
    demand: Option<Demand>,
    pub(super) dice: Dice,
}

impl Inquiry {
    pub(super) fn new(seed: u64) -> Self {
        Inquiry { agenda: None, demand: None, dice: Dice::new(seed) }
    }

    pub(super) fn reconsider(&mut self) {
        self.agenda = None;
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
                let step = known.isolate(&open, running, &mut self.dice)?;
                match self.follow(known, step) {
                    Some(row) => return Some((row, Level::Normal)),
                    None => continue,
                }
            }
            if self.agenda.is_none() {
                self.agenda = Some(self.draw_up(known));
            }
            let (wanted_by, task) = self.agenda.as_mut()?.pop_front()?;
            let mut then = Vec::new();
            let waits = wanted_by > level
                || (!running.is_empty() && matches!(task, Task::LearnSkips | Task::Settle(0)));
            let row = if waits {
                then.push(task);
                None
            } else {
                self.work(known, task, &mut then)
            };
            if let Some(agenda) = &mut self.agenda {
                then.into_iter().rev().for_each(|task| agenda.push_front((wanted_by, task)));
            }
            match row {
                _ if waits => return None,
                Some(row) if !running.contains(&row) => return Some((row, wanted_by)),
                _ => {}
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

    fn draw_up(&mut self, known: &Knowledge) -> VecDeque<(Level, Task)> {
        let mut agenda = VecDeque::new();
        let mut add = |level, task: &dyn Fn(Hypothesis) -> Task| {
            agenda.extend(known.theory.faults().map(|fault| (level, task(fault.clone()))));
        };
        add(Level::Check, &|fault| Task::Check(fault, 1));
        add(Level::Check, &|fault| Task::Verify(fault, Level::Normal));
        if known.theory.faults().any(|fault| fault.schema.degree() == 0) {
            agenda.push_back((Level::Check, Task::SeekPass(SEARCH_FOR_A_PASS)));
        }
        if self.demand.is_none()
            && known.evidence.trials.iter().any(|trial| trial.verdict != super::Verdict::Pass)
        {
            self.demand = Demand::new(&known.model).ok();
        }
        let parts = self.demand.as_ref().map_or(0, |demand| demand.parts.len());
        agenda.extend((0..parts).map(|part| (Level::Normal, Task::CoverAgain(part))));
        let each = |level, task: fn(Hypothesis) -> Task| {
            known.theory.faults().map(move |fault| (level, task(fault.clone())))
        };
        agenda.extend(each(Level::Normal, Task::Probe));
        agenda.push_back((Level::Normal, Task::LearnSkips));
        agenda.extend(each(Level::Thorough, |fault| Task::Verify(fault, Level::Thorough)));
        agenda.extend(each(Level::Thorough, |fault| Task::Check(fault, 2)));
        agenda.extend([Task::Settle(0), Task::LearnSkips].map(|task| (Level::Thorough, task)));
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
                start(Sweep::cover_again(known, self.demand.as_mut()?, part), usize::MAX)
            }
            Task::Probe(fault) => {
                let family = known
                    .theory
                    .faults()
                    .filter(|other| same_factors(&other.schema, &fault.schema));
                let failing =
                    family.flat_map(|member| known.theory.support(member, &known.evidence));
                let failing: Vec<&Row> = failing.map(|trial| &trial.row).collect();
                let wanted = crate::tune("FAMILY", FAMILY_SUPPORT).saturating_sub(failing.len());
                start(
                    (wanted > 0).then(|| Sweep::check(known, &fault, 2, &failing)).flatten(),
                    wanted,
                );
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
                    .get(self.dice.below(passing.len()))
                    .unwrap_or(&&known.evidence.trials[0])
                    .row
                    .clone();
                let row = sweep.next_row(&like, &mut self.dice)?;
                then.extend((rows > 1).then(|| Task::Sweep(sweep, rows - 1)));
                let row = self.demand.iter().fold(row, |row, demand| demand.outer(row));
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
                    _ => self.dice.below(*count),
                } as crate::ValueId;
                let preferred: Row = levels.iter().map(value).collect();
                then.extend(
                    (tries > 1 && known.evidence.reruns < 2 * SEARCH_FOR_A_PASS)
                        .then_some(Task::SeekPass(tries - 1)),
                );
                return known.space.0.nearest(&preferred, &[]).filter(is_new);
            }
            Task::LearnSkips => {
                let open = known.unexplained(true);
                let step = (!open.is_empty())
                    .then(|| known.isolate(&open, &[], &mut self.dice))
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

impl Knowledge {
    /// What is left of checking `fault` against tuples of `strength` other values.
    pub(super) fn check(&self, fault: &Hypothesis, strength: usize) -> Option<Sweep> {
        let support = self.theory.support(fault, &self.evidence);
        Sweep::check(
            self,
            fault,
            strength,
            &support.iter().map(|trial| &trial.row).collect::<Vec<_>>(),
        )
    }

    /// Rows that `fault` rests on and that one more run should bear out: a failure that stands
    /// alone, and a doubtful pass that is the only proof that one of its values is needed.
    fn unverified(&self, fault: &Hypothesis, level: Level) -> Vec<Row> {
        let support = self.theory.support(fault, &self.evidence);
        let stands_alone = support.len() == 1 || level == Level::Thorough;
        let failure = support
            .first()
            .filter(|_| stands_alone && support.iter().all(|trial| trial.runs() == 1));
        let mut rows: Vec<Row> = failure.map(|trial| trial.row.clone()).into_iter().collect();
        for choice in fault.schema.choices() {
            let rest = fault.schema.without(choice.factor);
            let witnesses: Vec<&Trial> =
                self.evidence.trials.iter().filter(|trial| trial.clears(&rest)).collect();
            let passes: u32 = witnesses.iter().map(|trial| trial.passes).sum();
            if passes < 1 + u32::from(self.evidence.is_wary || level == Level::Thorough) {
                rows.extend(
                    witnesses
                        .first()
                        .map(|trial| trial.row.clone())
                        .filter(|row| !rows.contains(row)),
                );
            }
        }
        rows
    }
}

pub(super) fn same_factors(a: &Schema, b: &Schema) -> bool {
    a.choices()
        .iter()
        .map(|choice| choice.factor)
        .eq(b.choices().iter().map(|choice| choice.factor))
}
