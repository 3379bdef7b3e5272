//! Building one package's plan, and planning again around whatever rules rows out.

use std::path::Path;

use anyhow::Result;
use ct_core::{
    Cause, Certainty, Condition, Diagnosis, History, Kind, Level, Model, Outcome, Row, Run, Schema,
    Status,
};

use super::builder::Builder;
use super::graph::ON;
use super::verdict::Refusal;
use super::{guard, plan};
use crate::cli::FeaturesArgs;
use crate::executor::{Executor, Record};
use crate::formats::table::{Campaign, ResultsFile};

/// The builds of one package.
pub(super) struct Survey<'a> {
    builder: &'a Builder<'a>,
    args: &'a FeaturesArgs,
    workspace: &'a Path,
    pub(super) executor: Executor<'a>,
    /// The package's model, less the rows that guards refuse or that cargo will not build.
    pub(super) model: Model,
    /// The guards that were found without narrowing.
    guards: Vec<Cause>,
    /// The signatures of the guards that have been looked at.
    seen: Vec<String>,
    pub(super) is_whole: bool,
}

impl<'a> Survey<'a> {
    pub(super) fn new(
        builder: &'a Builder<'a>,
        args: &'a FeaturesArgs,
        workspace: &'a Path,
    ) -> Result<Self> {
        let campaign = Campaign::of_features(&builder.graph.model, &args.cargo, args.array.seed);
        let (results, resumed) =
            ResultsFile::open(args.results.options(), &builder.graph.model, campaign)?;
        let (executor, model) = (
            Executor::new(&builder.package.name, builder, 1, results, resumed),
            builder.graph.model.clone(),
        );
        Ok(Survey {
            builder,
            args,
            workspace,
            executor,
            model,
            guards: Vec::new(),
            seen: Vec::new(),
            is_whole: true,
        })
    }

    /// Builds `rows`, or others where those turn out to be ruled out, and narrows the failures.
    pub(super) fn run(&mut self, rows: Vec<Row>, history: &History) -> Result<Diagnosis> {
        let mut rows = history.arrange(&self.model, rows);
        rows.retain(|row| self.executor.records.iter().all(|record| record.row != *row));
        rows.reverse();
        while let Some(row) = rows.pop() {
            self.executor.console.expect(rows.len() + 1);
            self.executor.run_one(row.clone(), Run::Case)?;
            let kind = self
                .executor
                .records
                .last()
                .and_then(|record| record.outcome.failure())
                .map(|failure| failure.kind);
            // Shards must keep to one plan, so there guards are left to narrowing.
            let has_learned = self.args.array.shard.is_none() && self.learn(&row)?;
            if self.args.narrow.fail_fast
                && kind.is_some_and(|kind| !(self.args.allow_guards && is_deliberate(kind)))
            {
                self.is_whole &= rows.is_empty();
                break;
            } else if has_learned {
                rows = self.replan(history)?;
                rows.reverse();
            }
        }
        let diagnosis =
            self.executor.narrow(&self.model, self.args.narrow.options(self.args.array.seed))?;
        Ok(self.with_guards(diagnosis))
    }

    fn replan(&self, history: &History) -> Result<Vec<Row>> {
        let mut space = self.model.space()?;
        let done: Vec<Row> = self
            .executor
            .records
            .iter()
            .map(|record| record.row.clone())
            .filter(|row| space.allows(row))
            .collect();
        let rows = plan::rows(
            &self.builder.graph,
            &self.model,
            !self.args.no_singles,
            &self.args.array.generator(),
            &done,
        )?;
        Ok(history
            .arrange(&self.model, rows)
            .into_iter()
            .filter(|row| !done.contains(row))
            .collect())
    }

    /// Adds to the model what the build of `row` has shown to be out of reach. Returns whether it did.
    fn learn(&mut self, row: &Row) -> Result<bool> {
        let (graph, before) = (&self.builder.graph, self.model.constraints.len());
        let findings = self.builder.findings();
        let (refusals, forced) = (findings.refusals.clone(), findings.forced.clone());
        drop(findings);
        // Only a build that asked for nothing shows that a feature is on whatever is asked for.
        for factor in forced
            .iter()
            .filter_map(|feature| graph.factor_of(feature))
            .filter(|_| !row.contains(&ON))
        {
            self.constrain(Condition::is(factor, ON));
        }
        for refusal in refusals.iter().filter(|_| self.args.narrow.narrow != Level::Off) {
            if !self.seen.contains(&refusal.failure.signature) {
                self.seen.push(refusal.failure.signature.clone());
                self.read_guard(refusal, row)?;
            }
        }
        if self.args.narrow.narrow != Level::Off && self.model.space()?.allows(row) {
            self.rule_out_nightly(row);
        }
        Ok(self.model.constraints.len() > before)
    }

    /// Rules out a feature that needs a nightly compiler even alone, wherever the source says so.
    fn rule_out_nightly(&mut self, row: &Row) {
        let (graph, records) = (&self.builder.graph, &self.executor.records);
        let failure = records
            .iter()
            .rev()
            .find(|record| record.row == *row)
            .and_then(|record| record.outcome.failure());
        let (Some(failure), [feature]) = (
            failure.filter(|failure| failure.kind == crate::kind::NIGHTLY).cloned(),
            &graph.requested(row)[..],
        ) else {
            return;
        };
        let Some(factor) = graph.factor_of(feature) else { return };
        // All that the feature implies has to have built without it, and nothing with it.
        let passing = || {
            records
                .iter()
                .filter(|record| record.outcome == Outcome::Pass)
                .map(|record| &record.row)
        };
        let has_built = |id: usize| passing().any(|other| other[id] == ON);
        let is_to_blame = passing().next().is_some()
            && (0..row.len()).all(|id| row[id] != ON || has_built(id) != (id == factor));
        if is_to_blame && self.constrain(!Condition::is(factor, ON)) {
            self.guards.push(Cause::new(
                &Schema::new([(factor, ON)]),
                Certainty::Suspected,
                row.clone(),
                failure,
            ));
        }
    }

    /// Adds `constraint` unless no row would be left, and returns whether it did.
    fn constrain(&mut self, constraint: Condition) -> bool {
        self.model.constraints.push(constraint);
        self.model.space().is_ok() || self.model.constraints.pop().is_none()
    }

    fn read_guard(&mut self, refusal: &Refusal, row: &Row) -> Result<()> {
        let graph = &self.builder.graph;
        let condition = guard::condition(refusal, self.workspace, self.builder.package, graph)
            .filter(|condition| condition.holds(row));
        let is_refuted = |condition: &Condition| {
            self.executor
                .records
                .iter()
                .any(|r| r.outcome == Outcome::Pass && condition.holds(&r.row))
        };
        let Some(condition) = condition.filter(|condition| !is_refuted(condition)) else {
            return Ok(());
        };
        let Some(schemas) = guard::schemas(&graph.model, &condition) else { return Ok(()) };
        let mut space = graph.model.space()?;
        let sparsest = |schema: &Schema| {
            let wish: Row =
                (0..row.len()).map(|factor| schema.value(factor).unwrap_or(0)).collect();
            plan::nearest(&mut space, &wish, None)
                .filter(|row| schema.is_in(row))
                .or_else(|| space.complete(schema))
        };
        let Some(examples) = schemas.iter().map(sparsest).collect::<Option<Vec<Row>>>() else {
            return Ok(());
        };

        // A target's `required-features` could ask for more, which a build with nothing else on would show.
        if let Some(example) = examples.first().filter(|_| !examples.contains(row)) {
            self.executor.run_one(example.clone(), Run::Rerun)?;
            let findings = self.builder.findings();
            if !findings
                .refusals
                .iter()
                .any(|other| other.failure.signature == refusal.failure.signature)
            {
                return Ok(());
            }
        }
        if self.constrain(!condition) {
            let declared = |(schema, example)| {
                Cause::new(schema, Certainty::Declared, example, refusal.failure.clone())
            };
            self.guards.extend(schemas.iter().zip(examples).map(declared));
        }
        Ok(())
    }

    /// `diagnosis` with the guards, and with the runs that they kept from narrowing.
    fn with_guards(&self, mut diagnosis: Diagnosis) -> Diagnosis {
        let cases: Vec<&Record> =
            self.executor.records.iter().filter(|record| record.run != Run::Rerun).collect();
        let failed: Vec<&Row> = cases
            .iter()
            .filter(|case| case.outcome.failure().is_some())
            .map(|case| &case.row)
            .collect();
        diagnosis.skipped = cases.iter().filter(|case| case.outcome == Outcome::Unresolved).count();
        (diagnosis.cases, diagnosis.failed, diagnosis.reruns) =
            (cases.len(), failed.len(), self.executor.records.len() - cases.len());
        // With `--fail-fast`, a guard may be all that was run.
        let has_only_guards =
            diagnosis.unexplained.is_empty() && !diagnosis.stopped && diagnosis.causes.is_empty();
        for guard in &self.guards {
            let is_implied =
                |other: &Cause| other.when.iter().all(|term| guard.when.contains(term));
            if !diagnosis.causes.iter().any(is_implied) {
                let mut cause = guard.clone();
                cause.cases = failed.iter().filter(|row| guard.is_in(row)).count();
                diagnosis.causes.push(cause);
            }
        }
        if !failed.is_empty() && matches!(diagnosis.status, Status::Passed | Status::Incomplete) {
            let is_explained = has_only_guards
                && failed.iter().all(|row| diagnosis.causes.iter().any(|cause| cause.is_in(row)));
            diagnosis.status = if is_explained { Status::Explained } else { Status::Incomplete };
        }
        diagnosis
    }
}

/// Whether a failure of this kind is one that the package means.
pub(super) fn is_deliberate(kind: Kind) -> bool {
    matches!(kind, crate::kind::GUARD | crate::kind::NIGHTLY)
}
