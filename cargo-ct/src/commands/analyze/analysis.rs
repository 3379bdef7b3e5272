//! All that is worked out from the results.

use anyhow::Result;
use ct_core::{Coverage, Narrowing, Options, Row};
use ct_driver::{Findings, Report, RunLog};

use super::next_rows;
use crate::cli::AnalyzeArgs;
use crate::formats::model::ModelFile;
use crate::statistics::ranking::{self, Suspect};
use crate::statistics::sample::Sample;
use crate::statistics::tree::Tree;

/// How many missing combinations are kept. The JSON has them all, and there may be millions.
const MAX_MISSING: usize = 1_000;

/// Schemas of up to this many values are ranked even at a lower strength, since rows that cover
/// every pair have many triples too.
const RANKED_DEGREE: usize = 3;

/// The usual report, and what the results show beyond it.
pub(super) struct Analysis<'m> {
    pub(super) report: Report<'m>,
    pub(super) coverage: Coverage,
    pub(super) sample: Sample,
    pub(super) suspects: Vec<Suspect>,
    pub(super) tree: Tree,
    /// The rows that are worth running next.
    pub(super) next_rows: Vec<Row>,
}

impl<'m> Analysis<'m> {
    pub(super) fn new(file: &'m ModelFile, log: &RunLog, args: &AnalyzeArgs) -> Result<Self> {
        let model = &file.spelled;
        let costly = args.costly.of(file)?;
        let mut as_run = model.clone();
        let rows = log.records().iter().map(|record| &record.row);
        as_run.constraints.push(file.aliases.is_spelled_as_in(rows));
        let mut narrowing =
            Narrowing::new(&as_run, Options { costly: costly.factors.clone(), ..options(args) })?;
        for record in log.in_steady_order() {
            narrowing.tell(&record.row, record.outcome.clone(), record.run);
        }
        let findings = Findings::new(narrowing.diagnosis(), args.narrow);
        let mut report = Report::new(&file.name, model, findings);
        let coverage = file.coverage(log.resolved_rows(), MAX_MISSING)?;
        report.explored = log.explored().count();
        report.coverage = Some(coverage.clone());

        let mut next_rows = next_rows::for_narrowing(&mut narrowing, args.reruns);
        if next_rows.is_empty() && coverage.missing > 0 {
            next_rows = next_rows::for_coverage(file, report.causes(), log, args.reruns);
        }

        let next_rows = costly.grouped(next_rows);

        let sample = Sample::new(model, log.records());
        let suspects = ranking::suspects(&sample, model.strength.max(RANKED_DEGREE));
        let tree = Tree::new(&sample);
        Ok(Analysis { report, coverage, sample, suspects, tree, next_rows })
    }
}

fn options(args: &AnalyzeArgs) -> Options {
    Options {
        level: args.narrow,
        flaky: args.flaky,
        // `--reruns` limits the next rows, however many reruns the results have already.
        reruns: usize::MAX,
        seed: args.seed,
        ..Options::default()
    }
}
