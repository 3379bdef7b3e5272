//! The schemas that are currently held to be causes, and what follows from them.

use super::evidence::{Evidence, Judgement, SKIP, Signature, Trial};
use crate::solve::Solver;
use crate::{Condition, Model, Schema, ValueId};

/// A schema that is in no passing row, and is held to cause failures with these signatures.
#[derive(Clone, PartialEq)]
pub(super) struct Hypothesis {
    pub(super) schema: Schema,
    pub(super) signatures: Vec<Signature>,
    /// Whether it was the likeliest candidate, but not a likely one, when reruns could tell no more.
    pub(super) is_guess: bool,
}

impl Hypothesis {
    /// Whether it is about failures, and not about rows that are skipped.
    pub(super) fn is_fault(&self) -> bool {
        self.signatures[0] != SKIP
    }

    /// Whether the two are on the same factors.
    pub(super) fn is_akin_to(&self, other: &Hypothesis) -> bool {
        let [own, other] =
            [self, other].map(|each| each.schema.choices().iter().map(|choice| choice.factor));
        own.eq(other)
    }

    fn explains(&self, trial: &Trial) -> bool {
        matches!(trial.judgement, Judgement::Fail(signature) if self.signatures.contains(&signature))
            && self.schema.is_in(&trial.row)
    }
}

/// All current hypotheses.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Theory(pub(super) Vec<Hypothesis>);

impl Theory {
    pub(super) fn faults(&self) -> impl Iterator<Item = &Hypothesis> {
        self.0.iter().filter(|hypothesis| hypothesis.is_fault())
    }

    /// The faults on the same factors as `fault`, itself included. They share some checks.
    pub(super) fn family(&self, fault: &Hypothesis) -> impl Iterator<Item = &Hypothesis> {
        self.faults().filter(|other| other.is_akin_to(fault))
    }

    /// Whether `fault` is the first of its family.
    pub(super) fn leads_family(&self, fault: &Hypothesis) -> bool {
        self.family(fault).next() == Some(fault)
    }

    /// The schemas of the faults in `row`.
    pub(super) fn faults_in(&self, row: &[ValueId]) -> Vec<&Schema> {
        self.faults().map(|fault| &fault.schema).filter(|schema| schema.is_in(row)).collect()
    }

    pub(super) fn explains(&self, trial: &Trial) -> bool {
        self.0.iter().any(|hypothesis| hypothesis.explains(trial))
    }

    /// The undisturbed failures that nothing but `hypothesis` explains.
    pub(super) fn support<'e>(
        &self,
        hypothesis: &Hypothesis,
        evidence: &'e Evidence,
    ) -> Vec<&'e Trial> {
        let is_sole = |trial: &Trial| {
            self.0.iter().all(|other| other == hypothesis || !other.explains(trial))
        };
        evidence
            .trials
            .iter()
            .filter(|trial| hypothesis.explains(trial) && trial.is_verified() && is_sole(trial))
            .collect()
    }

    /// Drops the hypotheses that `trial` contradicts, and returns whether there were any.
    pub(super) fn refute(&mut self, trial: &Trial) -> bool {
        let before = self.0.len();
        let was_run = |schema: &Schema| trial.failing().is_some() && schema.is_in(&trial.row);
        self.0.retain(|each| {
            !trial.clears(&each.schema) && (each.is_fault() || !was_run(&each.schema))
        });
        self.0.len() < before
    }

    /// Adds a hypothesis, and drops any fault that is now only the overlap of others. Rows with an
    /// invalid value that the fault does not name do not keep it, since it cannot be checked there.
    pub(super) fn accept(&mut self, model: &Model, hypothesis: Hypothesis) {
        let is_fault = hypothesis.is_fault();
        self.0.push(hypothesis);
        for at in (0..self.0.len() - 1).rev() {
            let others = self.faults().filter(|other| **other != self.0[at]);
            let schema = &self.0[at].schema;
            let mut conditions: Vec<Condition> =
                others.map(|other| !Condition::contains(&other.schema)).collect();
            conditions.push(Condition::contains(schema));
            if is_fault && self.0[at].is_fault() && solver(model, schema, conditions).is_none() {
                self.0.remove(at);
            }
        }
    }

    /// A solver for the rows that hold `fault` and no other hypothesis.
    pub(super) fn solver_with(&self, model: &Model, fault: &Hypothesis) -> Option<Solver> {
        let mut conditions = self.avoidance(|other| other != fault);
        conditions.push(Condition::contains(&fault.schema));
        solver(model, &fault.schema, conditions)
    }

    /// That a row holds none of the hypotheses that `applies` selects.
    pub(super) fn avoidance(&self, applies: impl Fn(&Hypothesis) -> bool) -> Vec<Condition> {
        self.0
            .iter()
            .filter(|each| applies(each))
            .map(|each| !Condition::contains(&each.schema))
            .collect()
    }
}

/// A solver for the valid rows that meet `conditions` and have no invalid value but `own`'s.
pub(super) fn solver(
    model: &Model,
    own: &Schema,
    mut conditions: Vec<Condition>,
) -> Option<Solver> {
    for (id, factor) in model.factors.iter().enumerate() {
        let foreign: Vec<ValueId> = factor
            .values_where(|value| value.invalid)
            .into_iter()
            .filter(|&v| own.value(id) != Some(v))
            .collect();
        if !foreign.is_empty() {
            conditions.push(!Condition::one_of(id, foreign));
        }
    }
    conditions.extend(model.rules());
    Solver::new(&model.levels(), &conditions)
}
