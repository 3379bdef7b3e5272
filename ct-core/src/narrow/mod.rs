//! Narrowing: from failing rows to their minimal causes, by asking for reruns.

mod agenda;
#[cfg(feature = "classics")]
mod classic;
mod diagnose;
mod evidence;
mod locate;
mod options;
mod pending;
mod posterior;
mod split;
mod sweep;
mod theory;
mod verify;

use crate::{Diagnosis, Error, Model, Outcome, Row, Space, ValueId};
use agenda::Agenda;
pub use evidence::Run;
use evidence::{Evidence, Judgement};
pub use options::{Level, Options, Strategy};
use theory::Theory;

/// What is known and held so far.
#[derive(Clone)]
struct Knowledge {
    model: Model,
    space: Space,
    evidence: Evidence,
    theory: Theory,
}

impl Knowledge {
    /// Whether so many of the latest reruns were unresolved that more would be in vain, as when a
    /// test has snapshots for its cases only.
    fn is_stuck(&self) -> bool {
        const IN_VAIN: usize = 24;
        let reruns = self.evidence.trials.iter().rev().filter(|trial| trial.case.is_none());
        reruns.take_while(|trial| trial.judgement == Judgement::Fail(evidence::SKIP)).count()
            >= IN_VAIN
    }
}

/// A state machine that is told outcomes and asks for rows. It runs nothing itself.
///
/// ```
/// use ct_core::{Generator, Kind, Model, Narrowing, Options, Outcome, Run, Schema};
///
/// let model = Model::with_levels(&[2, 3, 4, 2, 2]);
/// let test = |row: &[u16]| match row {
///     [1, _, 3, ..] => Outcome::fail(Kind::Panic, "lib.rs:7", "overflow"),
///     _ => Outcome::Pass,
/// };
/// let mut narrowing = Narrowing::new(&model, Options::default())?;
/// for row in Generator::default().generate(&model)?.rows {
///     narrowing.tell(&row, test(&row), Run::Case);
/// }
/// while let Some(row) = narrowing.ask() {
///     narrowing.tell(&row, test(&row), Run::Rerun);
/// }
/// assert_eq!(narrowing.diagnosis().causes[0].schemas(), [Schema::new([(0, 1), (2, 3)])]);
/// # Ok::<(), ct_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Narrowing {
    known: Knowledge,
    options: Options,
    agenda: Agenda,
    /// Rows that were asked for and have no outcome yet.
    running: Vec<Row>,
}

impl Narrowing {
    /// Starts with no evidence.
    ///
    /// # Errors
    /// When the model is malformed or has no valid row.
    pub fn new(model: &Model, options: Options) -> Result<Self, Error> {
        let (space, evidence) = (model.space()?, Evidence::new(options.flaky));
        let known = Knowledge { model: model.clone(), space, evidence, theory: Theory::default() };
        Ok(Narrowing { known, agenda: Agenda::new(options.seed), options, running: Vec::new() })
    }

    /// Records a run of a valid row, whether it was asked for or not.
    pub fn tell(&mut self, row: &[ValueId], outcome: Outcome, run: Run) {
        let Knowledge { model, evidence, theory, .. } = &mut self.known;
        let asked = self
            .running
            .iter()
            .position(|running| running == row)
            .map(|at| self.running.swap_remove(at));
        let overturned = evidence.record(model, row, outcome, run);
        if overturned {
            *theory = Theory::default();
        }
        let refuted = evidence.get(row).is_some_and(|trial| theory.refute(trial));
        if overturned || refuted || asked.is_none() {
            self.agenda.reconsider();
        }
    }

    /// A valid row to run, or `None` if there is nothing to do but wait for rows already handed
    /// out. Ask again before telling to run several at once.
    pub fn ask(&mut self) -> Option<Row> {
        if self.known.evidence.reruns + self.running.len() >= self.options.reruns {
            return None;
        }
        let (row, _) = self.next()?;
        self.running.push(row.clone());
        Some(row)
    }

    fn next(&mut self) -> Option<(Row, Level)> {
        if self.options.level == Level::Off || self.known.is_stuck() {
            return None;
        }
        let mut unsure = self
            .known
            .evidence
            .trials
            .iter()
            .filter(|trial| trial.judgement == Judgement::Unsure)
            .peekable();
        if unsure.peek().is_some() {
            return unsure
                .find(|trial| !self.running.contains(&trial.row))
                .map(|trial| (trial.row.clone(), Level::Check));
        }
        #[cfg(feature = "classics")]
        if self.options.strategy != Strategy::Posterior {
            let needed;
            (self.known.theory.0, needed) = classic::run(self.options.strategy, &self.known);
            return needed
                .into_iter()
                .find(|row| !self.running.contains(row))
                .map(|row| (row, Level::Check));
        }
        self.agenda.next(&mut self.known, self.options.level, &self.running)
    }

    /// What the runs so far show. It may be asked at any time, as when time is up.
    pub fn diagnosis(&self) -> Diagnosis {
        let mut last = self.clone();
        if !std::mem::take(&mut last.running).is_empty() {
            last.agenda.reconsider();
        }
        let wanted_by = last.next().map(|(_, level)| level);
        last.known.diagnose(&self.options, wanted_by, &mut last.agenda.rng)
    }
}
