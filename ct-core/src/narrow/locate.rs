//! From a failing row without a cause to the factors that matter in it.

use super::knowledge::Knowledge;
use super::posterior::{Candidate, Question};
use super::split::Splitter;
use super::theory::Hypothesis;
use super::trial::{Judgement, SKIP, Signature, Trial};
use super::{chance, fit, pending};
use crate::lean::CollectVec;
use crate::rng::Rng;
use crate::{Condition, FactorId, Row, Schema, SortOnce, ValueId};

/// A candidate is accepted once no rerun has even this chance of a surprise.
const MIN_UNCERTAINTY: f64 = 0.25;

/// After this many passes in a row, a failure that only one run has shown is repeated.
const PASSES_BEFORE_REPEAT: usize = 5;

/// After this many reruns that said nothing of a row, the best candidate has to do.
const SILENT_RERUNS: usize = 8;

/// The prior weight of the factors of a known cause, in a row that nearly has that cause.
const HUNCH: f64 = 0.5;

/// How many of a factor's values are looked at for a donor.
const VALUES_WEIGHED: usize = 8;

/// What to do about a failing row.
pub(super) enum Step {
    Run(Row),
    Accept(Hypothesis),
    /// The hypothesis at this position also fails in the way of that row.
    Vary(usize),
}

/// Which rows are to be explained.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Concern {
    Failures,
    Skips,
}

/// The rows that no hypothesis explains, of the signature that has the most of them. Rows with no
/// known fault in them come first, and alone if there are any.
pub(super) fn open_rows(known: &Knowledge, concern: Concern) -> Vec<&Trial> {
    let mut clean = Vec::new();
    let mut in_a_fault = Vec::new();
    for (trial, account) in known.evidence.trials.iter().zip(known.theory.accounts()) {
        let Judgement::Fail(signature) = trial.judgement else { continue };
        let is_of_concern = (signature == SKIP) == (concern == Concern::Skips);
        if is_of_concern && account.explanations == 0 {
            if account.faults == 0 { clean.push(trial) } else { in_a_fault.push(trial) }
        }
    }
    let mut open = if clean.is_empty() { in_a_fault } else { clean };
    let mut counts = vec![0; known.evidence.signature_count()];
    for trial in &open {
        counts[signature_of(trial)] += 1;
    }
    let commonest = (0..counts.len()).rev().max_by_key(|&signature| counts[signature]);
    open.retain(|trial| Some(signature_of(trial)) == commonest);
    open
}

/// The search for the cause of one row, its *origin*.
pub(super) struct Search<'k> {
    known: &'k Knowledge,
    pub(super) origin: &'k Trial,
    /// The rows that fail like the origin and have no cause yet, itself included.
    open: &'k [&'k Trial],
}

impl<'k> Search<'k> {
    /// The search for one of `open`, which are rows from [`open_rows`].
    pub(super) fn new(known: &'k Knowledge, open: &'k [&'k Trial]) -> Self {
        let believed = open.iter().find(|trial| known.evidence.believes(trial));
        Search::of(known, believed.unwrap_or(&open[0]), open)
    }

    pub(super) fn of(known: &'k Knowledge, origin: &'k Trial, open: &'k [&'k Trial]) -> Self {
        Search { known, origin, open }
    }

    /// The next step. `None` means to wait for the rows that are `running`.
    pub(super) fn step(&self, running: &[Row], rng: &mut Rng) -> Option<Step> {
        let Search { known, origin, .. } = *self;
        let repeat = || (!running.contains(&origin.row)).then(|| Step::Run(origin.row.clone()));
        let is_new = |row: &Row| known.evidence.lacks(row) && !running.contains(row);
        if origin.failing().is_some() {
            if !known.evidence.believes(origin) {
                return repeat();
            }
            // This is a second fault in the row, or another face of the first.
            if let Some(at) = self.first_fault() {
                let escape = pending::escapes(known, &origin.row).into_iter().find(is_new);
                return escape.map(Step::Run).or(running.is_empty().then_some(Step::Vary(at)));
            }
        }

        let candidates = self.candidates(rng);
        let mut best = self.hypothesis(&candidates[0]);
        if self.may_be_a_stray(&best) {
            return repeat();
        }
        let is_stalled = self.is_stalled();
        if !is_stalled
            && !self.is_clear(&candidates[0], 1.0 - MIN_UNCERTAINTY)
            && let Some(row) = self.split(&candidates, &best, &is_new, rng)
        {
            return Some(Step::Run(row));
        }
        best.is_guess = is_stalled && candidates[0].probability < 0.5;
        running.is_empty().then_some(Step::Accept(best))
    }

    /// The position of the first fault that the origin is in.
    pub(super) fn first_fault(&self) -> Option<usize> {
        let mut hypotheses = self.known.theory.hypotheses().iter();
        hypotheses.position(|each| each.is_fault() && each.cube.contains(&self.origin.row))
    }

    /// Whether `candidate` has this `probability`, or grows to a cube that is no coincidence.
    pub(super) fn is_clear(&self, candidate: &Candidate, probability: f64) -> bool {
        if candidate.probability > probability {
            return true;
        }
        let grown = fit::generalized(self.known, &self.hypothesis(candidate));
        grown.cube.as_schema().is_none() && chance::is_beyond_chance(self.known, &grown)
    }

    /// How many of the open rows are in the cube of `hypothesis`.
    pub(super) fn rows_in(&self, hypothesis: &Hypothesis) -> usize {
        self.open.iter().filter(|trial| hypothesis.cube.contains(&trial.row)).count()
    }

    /// Whether the origin may have failed by chance: it stands alone, and rows like it keep passing.
    fn may_be_a_stray(&self, best: &Hypothesis) -> bool {
        let evidence = &self.known.evidence;
        let latest = evidence.trials.iter().rev();
        let passes = latest.take_while(|trial| trial.case.is_none() && trial.is_passing()).count();
        self.origin.runs() < evidence.failures_needed()
            && passes >= PASSES_BEFORE_REPEAT
            && self.rows_in(best) == 1
    }

    /// Whether the latest reruns all said nothing about the origin, as when something masks it.
    fn is_stalled(&self) -> bool {
        let is_silent = |trial: &&Trial| {
            trial.case.is_none()
                && !self.is_told_against(trial)
                && trial.judgement != self.origin.judgement
        };
        self.known.evidence.trials.iter().rev().take_while(is_silent).count() >= SILENT_RERUNS
    }

    /// Whether `trial` shows that what it shares with the origin does not cause what happened there.
    fn is_told_against(&self, trial: &Trial) -> bool {
        trial.speaks_for(&self.origin.row)
            || (self.origin.failing().is_none() && trial.failing().is_some())
    }

    /// That the origin's values for the factors of `candidate` are its cause.
    pub(super) fn hypothesis(&self, candidate: &Candidate) -> Hypothesis {
        let Search { known, origin, .. } = *self;
        let mut cube = known.cube_of(&Schema::of_row(&origin.row, candidate.factors.clone()));
        // The checks of a cause leave out the invalid values that it does not name. If the
        // constraints, or the other causes, leave it only such rows, it could never be checked.
        if let Some(invalid) = origin.invalid
            && origin.failing().is_some()
            && known.solver_within(&cube, &|_| true).is_none()
        {
            cube = known.slice(&cube, invalid.factor, invalid.value);
        }
        Hypothesis::new(cube, signature_of(origin))
    }

    /// The likely causes of the origin, likeliest first.
    pub(super) fn candidates(&self, rng: &mut Rng) -> Vec<Candidate> {
        let Search { known, origin, open } = *self;
        let mut suspicion = Vec::new();
        for (factor, &level) in known.levels.iter().enumerate() {
            let can_matter = level > 1 && !origin.idle.contains(&factor);
            suspicion.push(f64::from(can_matter) / level as f64);
        }
        let passing = known.evidence.trials_where(&|trial| self.is_told_against(trial));
        let failing = open.iter().filter(|trial| !std::ptr::eq(**trial, origin));
        let question = Question {
            row: &origin.row,
            passing: passing.into_iter().map(|trial| &trial.row[..]).collect_vec(),
            failing: failing.map(|trial| &trial.row[..]).collect_vec(),
            suspicion,
            hunches: self.hunches(),
        };
        question.candidates(rng)
    }

    /// The factors of the known causes that the origin may be a relative of.
    fn hunches(&self) -> Vec<Candidate> {
        let origin = self.origin;
        let mut families: Vec<Vec<FactorId>> = Vec::new();
        for fault in self.known.theory.faults() {
            let sides = fault.cube.sides();
            let missed = sides.iter().filter(|side| !side.has(origin.row[side.factor])).count();
            // A bug that has taken sets of values to describe is likely to take more cubes too.
            let is_wide = fault.fails_like(origin) && fault.cube.wide_sides().len() > 1;
            let all_count = sides.iter().all(|side| !origin.idle.contains(&side.factor));
            if all_count && (missed == 1 || is_wide) {
                families.push(fault.cube.factors());
            }
        }
        families.order();
        families.dedup();
        families.into_iter().map(|factors| Candidate { factors, probability: HUNCH }).collect_vec()
    }

    /// A new row that would tell much about the `candidates`, if there is one.
    fn split(
        &self,
        candidates: &[Candidate],
        best: &Hypothesis,
        is_new: &dyn Fn(&Row) -> bool,
        rng: &mut Rng,
    ) -> Option<Row> {
        let known = self.known;
        let row = &self.origin.row;
        let own = known.cube_of(&Schema::of_row(row, 0..row.len()));
        let around = known.conditions_around(&own, &|other| !other.cube.contains(row));
        let passing = known.evidence.passing();
        let mut failing = self.open.to_vec();
        failing.retain(|trial| best.cube.contains(&trial.row));
        let donors = [self.donor(&passing, &failing, rng), self.donor(&passing, &failing, rng)];
        for mut conditions in self.cheapest_first() {
            conditions.extend_from_slice(&around);
            let solver = &mut known.solver(conditions)?;
            let split = Splitter { row, candidates, donors: &donors, solver, rng }.best(is_new);
            if let Some(split) = split.filter(|split| split.uncertainty() >= MIN_UNCERTAINTY) {
                return Some(split.row);
            }
        }
        None
    }

    /// Where to look for a rerun: with the origin's setting, with any that has been run, and anywhere.
    fn cheapest_first(&self) -> Vec<Vec<Condition>> {
        let settings = self.known.settings();
        if settings.is_empty() {
            return vec![Vec::new()];
        }
        let own = Condition::contains(&self.known.setting_of(&self.origin.row));
        vec![vec![own], vec![Condition::contains_any(&settings)], Vec::new()]
    }

    /// A row that differs from the origin everywhere, for a rerun to take its other values from. It
    /// favours values that some `passing` row has and no `failing` one, so that another failure also
    /// counts towards checking the best candidate.
    fn donor(&self, passing: &[&Trial], failing: &[&Trial], rng: &mut Rng) -> Row {
        let pattern = passing.get(rng.below(passing.len()));
        let mut donor = self.origin.row.clone();
        for (factor, own) in donor.iter_mut().enumerate() {
            let level = self.known.levels[factor];
            let start = rng.below(level);
            let mut values = Vec::new();
            for step in 0..level.min(VALUES_WEIGHED) {
                let value = ((start + step) % level) as ValueId;
                if value != *own && !self.known.is_invalid(factor, value) {
                    values.push(value);
                }
            }
            let drawbacks = |&value: &ValueId| {
                let has_it = |trial: &&Trial| trial.row[factor] == value;
                [
                    !passing.iter().any(has_it),
                    failing.iter().any(has_it),
                    !pattern.is_some_and(has_it),
                ]
            };
            *own = values.into_iter().min_by_key(drawbacks).unwrap_or(*own);
        }
        donor
    }
}

fn signature_of(trial: &Trial) -> Signature {
    trial.failing().unwrap_or(SKIP)
}
