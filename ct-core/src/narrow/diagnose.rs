//! From hypotheses and evidence to a [`Diagnosis`] that claims no more than the runs showed.

use super::evidence::{Judgement, Trial};
use super::theory::Hypothesis;
use super::{Knowledge, Level, Options, Strategy, pending};
use crate::rng::Rng;
use crate::{
    Cause, Certainty, Choice, Diagnosis, Outcome, Pattern, Pending, Schema, SortOnce, Space,
    Status, Term, Unexplained, Unsteady, ValueId,
};

/// How many suspects, smallest pending schemas and pending regions a diagnosis lists.
const LISTED: usize = 5;

/// How many unexplained rows get suspects.
const MAX_RANKED: usize = 5;

impl Knowledge {
    /// `wanted_by` is the level that still has a row to ask for, if any does.
    pub(super) fn diagnose(
        mut self,
        options: &Options,
        wanted_by: Option<Level>,
        rng: &mut Rng,
    ) -> Diagnosis {
        let is_classic = options.strategy != Strategy::Posterior;
        if options.level > Level::Off && !is_classic {
            self.adopt_probable(rng);
        }
        // Skips excuse a gap in a check only when they are understood.
        if self.is_stuck() || !self.unexplained(true).is_empty() {
            self.theory.0.retain(Hypothesis::is_fault);
        }
        self.drop_needless();
        self.prefer_plain_words();
        let trials = &self.evidence.trials;
        let count = |matches: fn(&Outcome) -> bool| {
            trials.iter().filter_map(|t| t.case.as_ref()).filter(|o| matches(o)).count()
        };
        let (cases, failed, skipped) = (
            count(|_| true),
            count(|o| o.failure().is_some()),
            count(|o| *o == Outcome::Unresolved),
        );

        let unsteady: Vec<Unsteady> = trials.iter().filter_map(unsteady).collect();
        let has_flaked =
            unsteady.iter().any(|each| each.pattern == Pattern::Flaky) && !options.flaky;
        let mut causes =
            self.causes(if has_flaked { Certainty::Likely } else { Certainty::Confirmed });
        causes.order_by_key(|cause| std::cmp::Reverse(cause.cases));
        let has_cause = |trial: &Trial| causes.iter().any(|cause| cause.is_in(&trial.row));
        let is_open = |t: &&Trial| {
            t.failure.is_some()
                && t.pattern().is_none_or(|_| t.failing().is_some())
                && !has_cause(t)
        };
        let open: Vec<&Trial> = trials.iter().filter(is_open).collect();
        let unexplained =
            self.describe(&open, if options.level > Level::Off { MAX_RANKED } else { 0 }, rng);

        let is_flaky_case = |t: &Trial| {
            t.pattern().is_some() && t.case.iter().any(|o| o.failure().is_some()) && !has_cause(t)
        };
        let status = if (!options.flaky && !unsteady.is_empty()) || trials.iter().any(is_flaky_case)
        {
            Status::Flaky
        } else if causes.is_empty() && unexplained.is_empty() {
            if self.evidence.passing().next().is_some() {
                Status::Passed
            } else {
                Status::Incomplete
            }
        } else if unexplained.is_empty()
            && (is_classic || causes.iter().all(|cause| cause.certainty > Certainty::Suspected))
            && wanted_by.is_none_or(|level| level == Level::Thorough)
        {
            Status::Explained
        } else {
            Status::Incomplete
        };
        let pending = if wanted_by.is_some() && options.level > Level::Off {
            self.pending()
        } else {
            Vec::new()
        };
        let (reruns, stopped) = (self.evidence.reruns, wanted_by.is_some());
        Diagnosis {
            status,
            cases,
            failed,
            skipped,
            reruns,
            causes,
            unexplained,
            pending,
            unsteady,
            stopped,
        }
    }

    /// Accepts what is very probable already, for when narrowing was stopped.
    fn adopt_probable(&mut self, rng: &mut Rng) {
        while let open @ [_, ..] = &self.unexplained(false)[..]
            && let Some(origin) = open.iter().find(|trial| trial.is_verified())
            && let (Some(signature), []) =
                (origin.failing(), &self.theory.faults_in(&origin.row)[..])
            && let [best, ..] = &self.candidates(origin, open, rng)[..]
            && best.probability >= 0.7
            // A long schema that one row stands for is what a stray failure looks like.
            && (best.factors.len() <= self.model.strength
                || open.iter().filter(|other| best.factors.iter().all(|&id| other.row[id] == origin.row[id])).count() > 1)
        {
            let schema = Schema::of_row(&origin.row, best.factors.iter().copied());
            let hypothesis = Hypothesis { schema, signatures: vec![signature], is_guess: false };
            let hypothesis = self.with_needed_invalid(hypothesis, origin);
            self.theory.accept(&self.model, hypothesis);
        }
    }

    /// Of schemas that are equivalent where no other fault is, takes the one with fewest first values.
    /// Those are usually "off", and "`c` is on" says more than "`b` is off".
    fn prefer_plain_words(&mut self) {
        for at in 0..self.theory.0.len() {
            let own = &self.theory.0[at].schema;
            let mut apart = self.model.clone();
            self.theory
                .faults()
                .filter(|other| other.schema != *own)
                .for_each(|other| apart.forbid(&other.schema));
            let Ok(space) = apart.space() else { continue };
            let is_minimal = |other: &Schema| {
                other
                    .choices()
                    .iter()
                    .all(|choice| self.evidence.clears(&other.without(choice.factor)))
            };
            // Without its invalid value, a cause could not be checked in the rows that have it.
            let invalid = own.choices().iter().find(|&&choice| self.model.value(choice).invalid);
            let keeps_invalid =
                |other: &Schema| invalid.is_none_or(|choice| other.choices().contains(choice));
            let is_plainer = |other: &Schema| {
                let [other, own] = [other, own].map(|each| {
                    (
                        each.choices().iter().filter(|choice| choice.value == 0).count(),
                        each.degree(),
                    )
                });
                other < own
            };
            // A row with an invalid value can pass although it has another fault, and `space` has
            // no such row. So an equivalent schema may still be in a row that passed.
            let is_better = |other: &Schema| {
                is_plainer(other)
                    && keeps_invalid(other)
                    && is_minimal(other)
                    && !self.evidence.clears(other)
            };
            if let Some(plainer) = self.alternatives(own, space).into_iter().find(is_better) {
                self.theory.0[at].schema = plainer;
            }
        }
    }

    /// Drops each fault whose failing rows all have another, the least seen first.
    fn drop_needless(&mut self) {
        let failing: Vec<&Trial> =
            self.evidence.trials.iter().filter(|trial| trial.failing().is_some()).collect();
        let mut faults: Vec<Hypothesis> = self.theory.faults().cloned().collect();
        faults.order_by_key(|fault| {
            failing.iter().filter(|trial| fault.schema.is_in(&trial.row)).count()
        });
        for fault in faults {
            if !failing.iter().any(|trial| self.theory.faults_in(&trial.row) == [&fault.schema]) {
                self.theory.0.retain(|other| *other != fault);
            }
        }
    }

    /// One cause for each fault, with those merged that fail alike and differ in one factor.
    fn causes(&self, ceiling: Certainty) -> Vec<Cause> {
        let mut causes: Vec<(Cause, &Hypothesis)> =
            self.theory.faults().filter_map(|f| Some((self.cause(f, ceiling)?, f))).collect();
        causes.order_by_key(|(_, fault)| &fault.schema);
        let mergeable = |causes: &[(Cause, &Hypothesis)]| {
            let pairs =
                (0..causes.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
            pairs.into_iter().find(|&(first, second)| {
                let ((a, fault_a), (b, fault_b)) = (&causes[first], &causes[second]);
                fault_a.is_akin_to(fault_b)
                    && fault_a
                        .signatures
                        .iter()
                        .any(|signature| fault_b.signatures.contains(signature))
                    && a.when.iter().zip(&b.when).filter(|(a, b)| a.failing != b.failing).count()
                        == 1
            })
        };
        while let Some((first, second)) = mergeable(&causes) {
            let (other, _) = causes.remove(second);
            let cause = &mut causes[first].0;
            for (term, other) in cause.when.iter_mut().zip(other.when) {
                term.failing.extend(other.failing);
                term.failing.order();
                term.failing.dedup();
            }
            cause.alternatives.extend(other.alternatives);
            cause.certainty = cause.certainty.min(other.certainty);
        }
        let several = causes.len() > 1;
        causes.into_iter().map(|(cause, _)| self.complete(cause, several)).collect()
    }

    fn cause(&self, fault: &Hypothesis, ceiling: Certainty) -> Option<Cause> {
        let is_alone = |trial: &&Trial| {
            trial.failing().is_some() && self.theory.faults_in(&trial.row) == [&fault.schema]
        };
        let own = self.evidence.trials.iter().filter(is_alone);
        let example = own.min_by_key(|trial| {
            (
                trial.failing() != Some(fault.signatures[0]),
                !trial.is_verified(),
                trial.row.iter().filter(|&&value| value != 0).count(),
            )
        })?;
        let is_checked =
            |strength| self.check(fault, strength).is_some_and(|sweep| sweep.is_done());
        let certainty = match example.is_verified() && is_checked(1) {
            false if fault.is_guess => return None,
            false => Certainty::Suspected,
            true if is_checked(2) => ceiling,
            true => Certainty::Likely,
        };
        let term = |choice: &Choice| Term {
            factor: choice.factor,
            failing: vec![choice.value],
            passing: Vec::new(),
        };
        Some(Cause {
            when: fault.schema.choices().iter().map(term).collect(),
            alternatives: self.alternatives(&fault.schema, self.space.clone()),
            certainty,
            qualified: false,
            example: example.row.clone(),
            failure: example.failure.clone()?,
            other_failures: Vec::new(),
            cases: 0,
        })
    }

    /// Fills in what depends on all the values of a merged cause.
    fn complete(&self, mut cause: Cause, is_one_of_several: bool) -> Cause {
        for trial in self.evidence.passing() {
            let mut unmet = cause
                .when
                .iter_mut()
                .filter(|term| !term.failing.contains(&trial.row[term.factor]));
            if let (Some(term), None) = (unmet.next(), unmet.next())
                && let Err(at) = term.passing.binary_search(&trial.row[term.factor])
            {
                term.passing.insert(at, trial.row[term.factor]);
            }
        }
        for trial in &self.evidence.trials {
            let Some(failure) = trial.failure.as_ref().filter(|_| cause.is_in(&trial.row)) else {
                continue;
            };
            cause.cases +=
                usize::from(trial.case.iter().any(|outcome| outcome.failure().is_some()));
            let is_known = cause
                .other_failures
                .iter()
                .chain([&cause.failure])
                .any(|known| known.signature == failure.signature);
            if !is_known && trial.is_verified() && self.theory.faults_in(&trial.row).len() == 1 {
                cause.other_failures.push(failure.clone());
            }
        }
        let avoids_skips = self.theory.0.iter().any(|hypothesis| !hypothesis.is_fault());
        cause.qualified =
            is_one_of_several || avoids_skips || !self.model.invalid_tests().is_empty();
        cause
    }

    /// Other minimal schemas that are in exactly the rows of `space` that have `schema`.
    fn alternatives(&self, schema: &Schema, mut space: Space) -> Vec<Schema> {
        let Some(row) = space.complete(schema) else { return Vec::new() };
        let levels = self.model.levels();
        let mut forces = |schema: &Schema, choice: Choice| {
            let others =
                (0..levels[choice.factor] as ValueId).filter(|&value| value != choice.value);
            !others
                .into_iter()
                .any(|value| space.is_possible(&schema.with(Choice { value, ..choice })))
        };
        let choices = row.iter().enumerate().map(|(factor, &value)| Choice { factor, value });
        let implied = |&choice: &Choice| {
            self.model.is_active(choice.factor, &row)
                && (schema.value(choice.factor).is_some() || forces(schema, choice))
        };
        let closure: Schema = choices.filter(implied).collect();
        let mut found = Vec::new();
        for &replaced in schema.choices() {
            let mut is_equivalent = |other: &Schema| {
                schema
                    .choices()
                    .iter()
                    .all(|&c| other.value(c.factor).is_some() || forces(other, c))
            };
            let mut other = closure.without(replaced.factor);
            if is_equivalent(&other) {
                for choice in closure.choices() {
                    other = Some(other.without(choice.factor))
                        .filter(&mut is_equivalent)
                        .unwrap_or(other);
                }
                if !found.contains(&other) {
                    found.push(other);
                }
            }
        }
        found
    }

    fn describe(&self, open: &[&Trial], ranked: usize, rng: &mut Rng) -> Vec<Unexplained> {
        let describe = |(at, trial): (usize, &&Trial)| {
            let alike = || {
                open.iter()
                    .copied()
                    .filter(|other| other.judgement == trial.judgement)
                    .collect::<Vec<_>>()
            };
            let is_ranked = at < ranked && trial.judgement != Judgement::Unsure;
            let candidates =
                if is_ranked { self.candidates(trial, &alike(), rng) } else { Vec::new() };
            let suspects = candidates
                .into_iter()
                .take(LISTED)
                .map(|c| (Schema::of_row(&trial.row, c.factors), c.probability));
            Some(Unexplained {
                row: trial.row.clone(),
                failure: trial.failure.clone()?,
                suspects: suspects.collect(),
            })
        };
        open.iter().enumerate().filter_map(describe).collect()
    }

    fn pending(&self) -> Vec<Pending> {
        let failing = self.evidence.trials.iter().filter(|trial| trial.failing().is_some());
        let regions = failing.flat_map(|Trial { row, .. }| {
            let largest = pending::largest(row, &self.theory.faults_in(row), &self.evidence);
            largest.into_iter().map(|largest| pending::region(row, largest, &self.evidence, LISTED))
        });
        regions.take(LISTED).collect()
    }
}

fn unsteady(trial: &Trial) -> Option<Unsteady> {
    Some(Unsteady {
        pattern: trial.pattern()?,
        row: trial.row.clone(),
        failure: trial.failure.clone()?,
    })
}
