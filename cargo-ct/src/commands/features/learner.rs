//! Learning from builds which rows are out of reach, so that no more of them are planned.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Error, Result};
use ct_core::{Cause, Certainty, Condition, FactorId, Model, Outcome, Row, Run, Schema, Space};
use ct_driver::{Driver, Record, RunLog};

use super::build_result::Refusal;
use super::builder::Builder;
use super::factors::{OFF, ON};
use super::{guard, plan};
use crate::kind;

/// What has been learned about one package.
pub(super) struct Learner<'a> {
    builder: &'a Builder<'a>,
    workspace: &'a Path,
    /// The package's model, less the rows that guards refuse or that cargo will not build.
    pub(super) model: Model,
    /// The guards that were found without narrowing.
    pub(super) guards: Vec<Cause>,
    /// The signatures of the refusals that have been looked at.
    seen: BTreeSet<String>,
}

impl<'a> Learner<'a> {
    pub(super) fn new(builder: &'a Builder<'a>, workspace: &'a Path) -> Self {
        let model = builder.model.clone();
        Learner { builder, workspace, model, guards: Vec::new(), seen: BTreeSet::new() }
    }

    /// Rules out the rows that lack a feature which cargo turns on anyway. `case` is the latest build.
    pub(super) fn learn_forced_features(&mut self, case: &Record) {
        // Only a build that asked for nothing shows that a feature is on whatever is asked for.
        if case.row.contains(&ON) {
            return;
        }
        for feature in self.builder.observations().unasked {
            let Some(factor) = self.builder.factors.factor_of(&feature) else { continue };
            self.constrain(Condition::is(factor, ON), Vec::new());
        }
    }

    /// Rules out the rows that the package refuses as it did `case`, which is the latest build.
    pub(super) fn learn_guards(&mut self, case: &Record, driver: &mut Driver<Error>) -> Result<()> {
        for refusal in self.builder.observations().refusals {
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
        let Builder { package, factors, model, .. } = self.builder;
        let Some(condition) = guard::condition(refusal, self.workspace, package, factors) else {
            return Ok(());
        };
        let is_refuted = passing_rows(driver.log()).any(|passing| condition.holds(passing));
        if is_refuted || !condition.holds(row) {
            return Ok(());
        }
        let Some(schemas) = guard::minimal_schemas(model, &condition) else { return Ok(()) };

        let mut space = model.space()?;
        let mut guards = Vec::new();
        for schema in &schemas {
            let Some(example) = sparsest_row(schema, row.len(), &mut space) else { return Ok(()) };
            guards.push(Cause::new(schema, Certainty::Declared, example, refusal.failure.clone()));
        }
        // A target's `required-features` could ask for more than the source says, which a build
        // with nothing else on would show.
        let has_built_example = guards.iter().any(|guard| guard.example == *row);
        if !has_built_example && let Some(guard) = guards.first() {
            driver.run_one(guard.example.clone(), Run::Rerun)?;
            if !self.latest_build_met(refusal) {
                return Ok(());
            }
        }
        self.constrain(!condition, guards);
        Ok(())
    }

    fn latest_build_met(&self, refusal: &Refusal) -> bool {
        let met = self.builder.observations().refusals;
        met.iter().any(|other| other.failure.signature == refusal.failure.signature)
    }

    /// Rules out a feature that needs a nightly compiler even alone, wherever the source says so.
    fn rule_out_nightly(&mut self, case: &Record, log: &RunLog) {
        let factors = &self.builder.factors;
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

fn passing_rows(log: &RunLog) -> impl Iterator<Item = &Row> {
    let passes = log.records().iter().filter(|record| record.outcome == Outcome::Pass);
    passes.map(|record| &record.row)
}

/// Whether something has built, and `factor` is the only one that is on in `row` and never has.
fn is_to_blame(factor: FactorId, row: &Row, log: &RunLog) -> bool {
    let passing: Vec<&Row> = passing_rows(log).collect();
    let has_built = |factor: FactorId| passing.iter().any(|other| other[factor] == ON);
    let never_built: Vec<FactorId> =
        (0..row.len()).filter(|&other| row[other] == ON && !has_built(other)).collect();
    !passing.is_empty() && never_built == [factor]
}

/// A valid row with `schema`, and with as few other features as can be.
fn sparsest_row(schema: &Schema, width: usize, space: &mut Space) -> Option<Row> {
    let wish: Row = (0..width).map(|factor| schema.value(factor).unwrap_or(OFF)).collect();
    match plan::nearest(space, &wish, None) {
        Some(row) if schema.is_in(&row) => Some(row),
        _ => space.complete(schema),
    }
}
