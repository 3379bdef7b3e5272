//! Learning from builds which rows are out of reach, so that no more of them are planned.

use std::collections::BTreeSet;

use anyhow::{Error, Result};
use ct_core::{Cause, Certainty, Condition, FactorId, Model, Row, Run, Schema};
use ct_driver::{Driver, Record, RunLog};

use super::build_result::Refusal;
use super::builder::Builder;
use super::factors::ON;
use super::forwarding::Forwarding;
use super::guard_schemas::minimal_schemas;
use super::plan::Sparse;
use super::source::Source;
use super::subject::Subject;
use crate::kind;

/// What has been learned about one package.
pub(super) struct Learner<'a> {
    builder: &'a Builder<'a>,
    /// The package's model, less the rows that guards refuse or that cargo will not build.
    pub(super) model: Model,
    /// The guards that were found without narrowing.
    pub(super) guards: Vec<Cause>,
    /// The signatures of the refusals that have been looked at.
    seen: BTreeSet<String>,
}

impl<'a> Learner<'a> {
    pub(super) fn new(builder: &'a Builder<'a>) -> Self {
        let model = builder.subject.model.clone();
        Learner { builder, model, guards: Vec::new(), seen: BTreeSet::new() }
    }

    /// Rules out the rows that lack a feature which cargo turns on anyway.
    pub(super) fn learn_forced_features(&mut self, case: &Record) {
        // Only a build that asked for nothing shows that a feature is on whatever is asked for.
        if case.row.contains(&ON) {
            return;
        }
        let unasked = self.builder.observations().unasked.clone();
        for feature in unasked {
            let Some(factor) = self.builder.subject.factors.factor_of(&feature) else { continue };
            self.constrain(Condition::is(factor, ON), Vec::new());
        }
    }

    /// Rules out the rows that the package refuses as it did `case`.
    pub(super) fn learn_guards(&mut self, case: &Record, driver: &mut Driver<Error>) -> Result<()> {
        for refusal in self.refusals_of(&case.row) {
            let is_new = self.seen.insert(refusal.failure.signature.clone());
            if is_new {
                self.read_guard(&refusal, &case.row, driver)?;
            }
        }
        if self.model.space()?.allows(&case.row) {
            self.rule_out_nightly(case, driver.log());
        }
        Ok(())
    }

    /// Adds `constraint` and the guards that it stands for, unless no row would be left.
    fn constrain(&mut self, constraint: Condition, guards: Vec<Cause>) {
        self.model.constraints.push(constraint);
        if self.model.space().is_ok() {
            self.guards.extend(guards);
        } else {
            self.model.constraints.pop();
        }
    }

    /// Takes a guard's condition from the source, if the builds bear it out. `row` ran into it.
    fn read_guard(
        &mut self,
        refusal: &Refusal,
        row: &Row,
        driver: &mut Driver<Error>,
    ) -> Result<()> {
        let model = &self.builder.subject.model;
        let Some(condition) = self.condition_of(refusal) else { return Ok(()) };
        let is_refuted = driver.log().passing_rows().any(|passing| condition.holds(passing));
        if is_refuted || !condition.holds(row) {
            return Ok(());
        }
        let Some(schemas) = minimal_schemas(model, &condition) else { return Ok(()) };

        let mut sparse = Sparse::new(model)?;
        let mut guards = Vec::new();
        for schema in &schemas {
            let Some(example) = sparse.least_row(schema) else { return Ok(()) };
            guards.push(Cause::new(schema, Certainty::Declared, example, refusal.failure.clone()));
        }
        // A target's `required-features` could ask for more than the source says, which a build
        // with nothing else on would show.
        let has_built_example = guards.iter().any(|guard| guard.example == *row);
        if !has_built_example && let Some(guard) = guards.first() {
            driver.run_one(guard.example.clone(), Run::Rerun)?;
            let met = self.refusals_of(&guard.example);
            if met.iter().all(|other| other.failure.signature != refusal.failure.signature) {
                return Ok(());
            }
        }
        self.constrain(!condition, guards);
        Ok(())
    }

    /// When the compiler meets `refusal`, if the source leaves no doubt.
    fn condition_of(&self, refusal: &Refusal) -> Option<Condition> {
        let Subject { source, package, factors, platform, .. } = self.builder.subject;
        let read = |source: &Source| {
            let reading = source.at(&refusal.place.file, refusal.place.position)?;
            reading.is_certain.then_some(reading.condition)
        };
        let Some(library) = &refusal.dependency else { return read(source) };
        let forwarding = Forwarding::to(&library.name.replace('-', "_"), package, factors)?;
        let source = Source::of_dependency(library.src_path.as_ref(), &forwarding, platform);
        Some(forwarding.is_built() & read(&source)?)
    }

    fn refusals_of(&self, row: &Row) -> Vec<Refusal> {
        self.builder.observations().refusals.get(row).cloned().unwrap_or_default()
    }

    /// Rules out a feature that needs a nightly compiler even alone, wherever the source says so.
    fn rule_out_nightly(&mut self, case: &Record, log: &RunLog) {
        let factors = &self.builder.subject.factors;
        if let Some(failure) = case.outcome.failure()
            && failure.kind == kind::NIGHTLY
            && let [feature] = factors.requested(&case.row)[..]
            && let Some(factor) = factors.factor_of(feature)
            && is_to_blame(factor, &case.row, log)
        {
            let schema = Schema::new([(factor, ON)]);
            let guard =
                Cause::new(&schema, Certainty::Suspected, case.row.clone(), failure.clone());
            self.constrain(!Condition::is(factor, ON), vec![guard]);
        }
    }
}

/// Whether something has built, and `factor` is the only one that is on in `row` and never has.
fn is_to_blame(factor: FactorId, row: &Row, log: &RunLog) -> bool {
    let passing: Vec<&Row> = log.passing_rows().collect();
    let has_built = |factor: FactorId| passing.iter().any(|other| other[factor] == ON);
    let never_built: Vec<FactorId> =
        (0..row.len()).filter(|&other| row[other] == ON && !has_built(other)).collect();
    !passing.is_empty() && never_built == [factor]
}
