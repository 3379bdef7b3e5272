//! From a failing row without a cause to a hypothesis for it.

use super::evidence::{Judgement, SKIP, Signature, Trial};
use super::posterior::{Candidate, Question};
use super::split::Splitter;
use super::theory::Hypothesis;
use super::{Knowledge, pending, theory};
use crate::rng::Rng;
use crate::{Choice, Row, Schema, SortOnce, ValueId};

/// A candidate is accepted once no rerun has even this chance of a surprise.
const MIN_UNCERTAINTY: f64 = 0.25;

/// After this many passes in a row, a failure that only one run has shown is repeated.
const PASSES_BEFORE_REPEAT: usize = 5;

/// What to do about a failing row.
pub(super) enum Step {
    Run(Row),
    Accept(Hypothesis),
    /// The fault with this schema also fails with that signature.
    Widen(Schema, Signature),
}

impl Knowledge {
    /// The rows that no hypothesis explains, of the signature that has the most of them: real
    /// failures, or else skips. Rows with no known fault in them come first, and alone if any.
    pub(super) fn unexplained(&self, skips: bool) -> Vec<&Trial> {
        let is_open = |trial: &&Trial| match trial.judgement {
            Judgement::Fail(signature) => {
                (signature == SKIP) == skips && !self.theory.explains(trial)
            }
            _ => false,
        };
        let mut open: Vec<&Trial> = self.evidence.trials.iter().filter(is_open).collect();
        let is_clean = |trial: &&Trial| self.theory.faults_in(&trial.row).is_empty();
        if open.iter().any(is_clean) {
            open.retain(is_clean);
        }
        let mut counts = vec![0; self.evidence.signature_count()];
        open.iter().for_each(|trial| counts[signature(trial)] += 1);
        let commonest = (0..counts.len()).rev().max_by_key(|&signature| counts[signature]);
        open.retain(|trial| Some(signature(trial)) == commonest);
        open
    }

    /// The next step for `open`, rows from [`Knowledge::unexplained`]. `None` means to wait for
    /// the rows that are `running`.
    pub(super) fn locate(&self, open: &[&Trial], running: &[Row], rng: &mut Rng) -> Option<Step> {
        let origin = open.iter().find(|trial| trial.is_verified()).unwrap_or(&open[0]);
        let repeat = || (!running.contains(&origin.row)).then(|| Step::Run(origin.row.clone()));
        let signature = signature(origin);
        if !origin.is_verified() && signature != SKIP {
            return repeat();
        }
        let is_new = |row: &Row| self.evidence.get(row).is_none() && !running.contains(row);

        // A new signature on a row with a known fault is a second fault, or another face of the first.
        let faults = self.theory.faults_in(&origin.row);
        if let Some(&fault) = faults.first().filter(|_| signature != SKIP) {
            let is_varied =
                self.theory.faults().any(|each| each.schema == *fault && each.signatures.len() > 1);
            return match self.escapes(&origin.row).into_iter().find(is_new) {
                Some(row) if !is_varied => Some(Step::Run(row)),
                _ => running.is_empty().then(|| Step::Widen(fault.clone(), signature)),
            };
        }

        let candidates = self.candidates(origin, open, rng);
        let best = Schema::of_row(&origin.row, candidates[0].factors.iter().copied());
        let recent = self
            .evidence
            .trials
            .iter()
            .rev()
            .take_while(|t| t.case.is_none() && t.judgement == Judgement::Pass);
        let is_lone = open.iter().filter(|trial| best.is_in(&trial.row)).count() == 1;
        if origin.runs() < self.evidence.failures_needed()
            && is_lone
            && recent.count() >= PASSES_BEFORE_REPEAT
        {
            return repeat();
        }
        let own = Schema::of_row(&origin.row, 0..origin.row.len());
        let avoidance = self.theory.avoidance(|each| !each.schema.is_in(&origin.row));
        let mut solver = theory::solver(&self.model, &own, avoidance)?;
        let donors = self.donors(&origin.row, open, &best, rng);
        let split = Splitter {
            row: &origin.row,
            candidates: &candidates,
            donors: &donors,
            solver: &mut solver,
            rng,
        }
        .best(is_new);
        match split {
            Some((row, uncertainty))
                if uncertainty >= MIN_UNCERTAINTY && !self.is_stalled(open) =>
            {
                Some(Step::Run(row))
            }
            _ => {
                let is_guess = candidates[0].probability < 0.5 && self.is_stalled(open);
                if !running.is_empty() {
                    return None;
                }
                let hypothesis = Hypothesis { schema: best, signatures: vec![signature], is_guess };
                Some(Step::Accept(self.with_needed_invalid(hypothesis, origin)))
            }
        }
    }

    /// `hypothesis`, with the invalid value of `origin` added if it has no row without one.
    ///
    /// The checks of a cause leave out the invalid values that it does not name. If the constraints,
    /// or the other causes, leave it only such rows, it could never be checked.
    pub(super) fn with_needed_invalid(&self, hypothesis: Hypothesis, origin: &Trial) -> Hypothesis {
        let Some(invalid) = origin.invalid else { return hypothesis };
        let is_named = hypothesis.schema.value(invalid.factor).is_some();
        if is_named
            || !hypothesis.is_fault()
            || self.theory.solver_with(&self.model, &hypothesis).is_some()
        {
            return hypothesis;
        }
        // Some of its values may only have stood in for the invalid one.
        let mut schema = hypothesis.schema.with(invalid);
        for choice in hypothesis.schema.choices() {
            let shorter = schema.without(choice.factor);
            if !self.evidence.clears(&shorter) {
                schema = shorter;
            }
        }
        Hypothesis { schema, ..hypothesis }
    }

    /// Whether the latest reruns all said nothing about these rows, as when something masks them.
    fn is_stalled(&self, open: &[&Trial]) -> bool {
        let is_silent = |t: &&Trial| {
            t.case.is_none() && !tells_against(t, open[0]) && t.judgement != open[0].judgement
        };
        self.evidence.trials.iter().rev().take_while(is_silent).count() >= 8
    }

    /// The likely causes of `origin`, which is one of `open`.
    pub(super) fn candidates(
        &self,
        origin: &Trial,
        open: &[&Trial],
        rng: &mut Rng,
    ) -> Vec<Candidate> {
        let row = &origin.row;
        let suspicion = |(id, factor): (usize, &crate::Factor)| {
            let can_matter = factor.values.len() > 1 && self.model.is_active(id, row);
            f64::from(can_matter) / factor.values.len() as f64
        };
        // Faults come in families that differ in one value.
        let hunch = |fault: &Hypothesis| {
            let choices = fault.schema.choices();
            let differing =
                choices.iter().filter(|choice| row[choice.factor] != choice.value).count();
            let factors: Vec<_> = choices.iter().map(|choice| choice.factor).collect();
            let counts = factors.iter().all(|&id| self.model.is_active(id, row));
            (differing == 1 && counts).then_some(Candidate { factors, probability: 0.5 })
        };
        let mut hunches: Vec<Candidate> = self.theory.faults().filter_map(hunch).collect();
        hunches.order_by(&|a, b| a.factors.cmp(&b.factors));
        hunches.dedup_by(|a, b| a.factors == b.factors);
        Question {
            row,
            passing: self
                .evidence
                .trials
                .iter()
                .filter(|t| tells_against(t, origin))
                .map(|t| &t.row[..])
                .collect(),
            failing: open
                .iter()
                .filter(|trial| trial.row != *row)
                .map(|trial| &trial.row[..])
                .collect(),
            suspicion: self.model.factors.iter().enumerate().map(suspicion).collect(),
            hunches,
        }
        .candidates(rng)
    }

    /// Rows that differ from `row` everywhere, for a rerun to take its other values from. They favour
    /// values that have passed, and that the `best` candidate has not yet failed with, so that a
    /// failure also counts towards checking it.
    fn donors(&self, row: &[ValueId], open: &[&Trial], best: &Schema, rng: &mut Rng) -> Vec<Row> {
        let passing: Vec<&Row> = self.evidence.passing().map(|trial| &trial.row).collect();
        let failing: Vec<&Row> =
            open.iter().map(|trial| &trial.row).filter(|row| best.is_in(row)).collect();
        let mut donor = || -> Row {
            let model_row = (!passing.is_empty()).then(|| passing[rng.below(passing.len())]);
            let other_value = |(id, factor): (usize, &crate::Factor)| {
                let (count, start) = (factor.values.len(), rng.below(factor.values.len()));
                let values = (0..count.min(8)).map(|step| ((start + step) % count) as ValueId);
                let values = values.filter(|&value| {
                    value != row[id] && !factor.values[usize::from(value)].invalid
                });
                let cost = |&value: &ValueId| {
                    let has = |rows: &[&Row]| rows.iter().any(|other| other[id] == value);
                    (
                        !has(&passing),
                        has(&failing),
                        model_row.is_none_or(|other| other[id] != value),
                    )
                };
                values.min_by_key(cost).unwrap_or(row[id])
            };
            self.model.factors.iter().enumerate().map(other_value).collect()
        };
        vec![donor(), donor()]
    }

    /// For each largest pending schema of the failing `row`, a valid row that has it and no
    /// hypothesis. Where the constraints forbid that, a row that has nearly all of it.
    pub(super) fn escapes(&self, row: &Row) -> Vec<Row> {
        let largest = pending::largest(row, &self.theory.faults_in(row), &self.evidence);
        let own = Schema::of_row(row, 0..row.len());
        let solver = (!largest.is_empty())
            .then(|| theory::solver(&self.model, &own, self.theory.avoidance(|_| true)));
        let Some(mut solver) = solver.flatten() else { return Vec::new() };
        let safe = self.evidence.passing().next().map_or(row, |trial| &trial.row);
        let escape = |schema: &Schema| {
            solver.nearest(safe, schema.choices()).or_else(|| {
                let dropped = (0..row.len()).filter(|&factor| schema.value(factor).is_none());
                let mut changed = Vec::new();
                for factor in dropped {
                    let values = (0..solver.levels()[factor] as ValueId)
                        .filter(|&value| value != row[factor]);
                    let mut options =
                        values.map(|value| [&changed[..], &[Choice { factor, value }]].concat());
                    changed = options.find(|choices| solver.is_possible(choices))?;
                }
                solver.nearest(row, &changed)
            })
        };
        largest.iter().filter_map(escape).collect()
    }
}

/// Whether `trial` shows that what it shares with `origin` does not cause what happened there.
fn tells_against(trial: &Trial, origin: &Trial) -> bool {
    trial.speaks_for(&origin.row)
        || (origin.judgement == Judgement::Fail(SKIP) && trial.failing().is_some())
}

fn signature(trial: &Trial) -> Signature {
    trial.failing().unwrap_or(SKIP)
}
