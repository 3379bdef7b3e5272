//! Narrowing: from failing rows to their causes, by asking for reruns.
//!
//! A cause is a *cube*: a set of values for each of some factors. Take a test of `size` from 1 to 4,
//! `tls` and `log`, which fails when `size ≥ 3` and `tls` is on.
//!
//! ```text
//! case    3  on   on    fail
//! case    4  on   off   fail    the other six cases pass
//!
//! locate  The candidates are the parts of the first row that are in no passing row: `3 on _` is one,
//!         `3 _ on` another. A rerun that holds half of them, by probability, tells which.
//! rerun   3  on   off   fail    so `size = 3, tls = on` is accepted
//!
//! grow    `4 on off` fails alike, and misses the cube only in `size`. No row with `4 on` has passed,
//!         so the cube becomes `size ≥ 3, tls = on`.
//!
//! inside  Rows in the cube, until every value and pair in it has failed. A pass would refute it, and
//!         smaller cubes would be fitted to its rows.
//! rerun   4  on   on    fail
//!
//! outside Rows just outside: each other `size` with `tls` on, and `tls` off with 3 and with 4. Here
//!         the cases have passed them all. A failure would grow the cube, or be located afresh.
//! ```
//!
//! `evidence` logs the runs, and `theory` holds the cubes. `locate` finds which factors matter, by the
//! `posterior`, and `fit` which of their values. The `agenda` works through the checks in `tasks`, and `diagnose` says
//! what they showed.

mod agenda;
mod agreement;
mod causes;
mod chance;
#[cfg(feature = "classics")]
mod classic;
mod control;
mod cover;
mod diagnose;
mod equivalents;
mod evidence;
mod exhaust;
mod fit;
mod inputs;
mod inside;
mod knowledge;
mod locate;
mod options;
mod outside;
mod pending;
mod posterior;
mod repeats;
mod shared_passes;
mod split;
mod sweep;
mod table;
mod tasks;
mod theory;
mod trial;

use crate::{Diagnosis, Error, Model, Outcome, Row, ValueId};
use agenda::{Agenda, Wanted};
use control::Worth;
use knowledge::Knowledge;
pub use options::{Level, Options, Strategy};
use theory::Theory;
use trial::Judgement;
pub use trial::Run;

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
    /// The rows that passed as [`Run::SharedExplored`].
    shared_passes: Vec<Row>,
}

impl Narrowing {
    /// Starts with no evidence.
    ///
    /// # Errors
    /// When the model is malformed or has no valid row.
    pub fn new(model: &Model, options: Options) -> Result<Self, Error> {
        let known = Knowledge::new(model, &options)?;
        let agenda = Agenda::new(options.seed);
        Ok(Narrowing { known, agenda, options, running: Vec::new(), shared_passes: Vec::new() })
    }

    /// Records a run of a valid row, whether it was asked for or not.
    pub fn tell(&mut self, row: &[ValueId], outcome: Outcome, run: Run) {
        if run == Run::SharedExplored {
            if outcome == Outcome::Pass {
                self.options.trusts_new_rows = true;
                self.shared_passes.push(row.to_vec());
            }
            return;
        }
        match self.running.iter().position(|running| running == row) {
            Some(at) => {
                self.running.swap_remove(at);
            }
            None => self.agenda.reconsider(),
        }
        let known = &mut self.known;
        let recorded = known.evidence.record(&known.model, row, outcome, run);
        if recorded.has_overturned {
            known.theory = Theory::empty(&known.evidence);
            self.agenda.reconsider();
            return;
        }
        let news = known.theory.note(recorded.id, &known.evidence);
        self.agenda.needs_fitting |= news.needs_fitting;
        for refuted in &news.refuted {
            self.agenda.refutations += 1;
            fit::repair(known, refuted, &mut self.agenda.rng);
            self.agenda.reconsider();
        }
    }

    /// A valid row to run, or `None` if there is nothing to do but wait for rows already handed
    /// out. Ask again before telling to run several at once.
    pub fn ask(&mut self) -> Option<Row> {
        if self.known.evidence.reruns + self.running.len() >= self.options.reruns {
            return None;
        }
        let row = self.next()?.row;
        self.running.push(row.clone());
        Some(row)
    }

    fn next(&mut self) -> Option<Wanted> {
        let needed = |row| Wanted { row, level: Level::Check };
        let evidence = &self.known.evidence;
        if self.options.level == Level::Off || evidence.is_stuck() || evidence.is_noise() {
            return None;
        }
        let unsure = evidence.trials_where(&|trial| matches!(trial.judgement, Judgement::Unsure));
        if !unsure.is_empty() {
            let trial = unsure.iter().find(|trial| !self.running.contains(&trial.row))?;
            return Some(needed(trial.row.clone()));
        }
        #[cfg(feature = "classics")]
        if self.options.strategy != Strategy::Posterior {
            let rows = classic::run(self.options.strategy, &mut self.known);
            return rows.into_iter().find(|row| !self.running.contains(row)).map(needed);
        }
        // Growing first keeps a failure beside a cause from looking like one that has none.
        self.agenda.generalize_all(&mut self.known);
        let control = match self.worth_of_reruns() {
            Worth::Nothing => return None,
            Worth::Doubted(control) => return Some(needed(control)),
            Worth::Unproven(control) if self.options.level > Level::Check => control,
            _ => None,
        };
        let wanted = self.agenda.next(&mut self.known, self.options.level, &self.running);
        if wanted.is_some() || !self.running.is_empty() {
            return wanted;
        }
        let to_recheck =
            shared_passes::rows_to_recheck(&self.known, &self.shared_passes).first().copied();
        to_recheck.cloned().or(control).map(needed)
    }

    fn worth_of_reruns(&mut self) -> Worth {
        let worth = control::worth_of_reruns(&self.known, &self.options, &self.running);
        if worth != Worth::Nothing {
            return worth;
        }
        // Reruns that were told all at once may have a plain cause that nobody has looked for yet.
        let mut fitted = self.clone();
        fitted.agenda.explain_without_reruns(&mut fitted.known);
        let worth = control::worth_of_reruns(&fitted.known, &self.options, &self.running);
        if worth != Worth::Nothing {
            *self = fitted;
        }
        worth
    }

    /// What the runs so far show. It may be asked at any time, as when time is up.
    pub fn diagnosis(&self) -> Diagnosis {
        let mut last = self.clone();
        if !last.running.is_empty() {
            last.running.clear();
            last.agenda.reconsider();
        }
        let wanted_by = last.next().map(|wanted| wanted.level);
        diagnose::diagnose(last.known, &self.options, wanted_by, &mut last.agenda.rng)
    }
}
