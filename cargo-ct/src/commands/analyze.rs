//! `cargo ct analyze`: what results from anywhere show, with no reruns.

use anyhow::{Result, bail};
use ct_core::{Coverage, Diagnosis, Generator, Model, Narrowing, Options, Row, Schema};
use ct_runtime::__shared::{Report, Style};
use serde_json::{Value, json};

use crate::cli::AnalyzeArgs;
use crate::executor::{Record, resolved};
use crate::exit::Exit;
use crate::formats::model::ModelFile;
use crate::formats::table::{self, Lookup};
use crate::formats::text_file;
use crate::output::publish;
use crate::statistics::ranking::{self, Suspect};
use crate::statistics::sample::Sample;
use crate::statistics::tree::Tree;

/// How many missing combinations are listed in the text, and in the JSON.
const MISSING_SHOWN: usize = 10;
const MISSING_LISTED: usize = 1_000;

/// What the results show beyond the usual report.
struct Analysis<'m> {
    report: Report<'m>,
    coverage: Coverage,
    suspects: Vec<Suspect>,
    tree: Tree,
    next: Vec<Row>,
}

pub(crate) fn run(args: &AnalyzeArgs) -> Result<Exit> {
    let inputs = || args.results.iter().chain([&args.model.model]).map(|path| path.as_path());
    [&args.next, &args.report.html]
        .iter()
        .try_for_each(|output| text_file::check_distinct(output.as_deref(), inputs()))?;
    let file = ModelFile::load(&args.model.model, &args.model.syntax.options(), args.strength)?;
    let (model, lookup) = (&file.model, Lookup::of_file(&file));
    let records = args
        .results
        .iter()
        .map(|path| table::read_results(path, &lookup))
        .collect::<Result<Vec<_>>>()?
        .concat();
    if records.is_empty() {
        bail!("the results have no row with an outcome");
    }

    let mut narrowing = Narrowing::new(
        model,
        Options {
            level: args.narrow,
            flaky: args.flaky,
            reruns: usize::MAX,
            seed: args.seed,
            ..Options::default()
        },
    )?;
    records
        .iter()
        .for_each(|record| narrowing.tell(&record.row, record.outcome.clone(), record.run));
    let diagnosis = narrowing.diagnosis();
    let coverage = Coverage::measure(model, resolved(&records), MISSING_LISTED)?;
    let mut next: Vec<Row> = std::iter::from_fn(|| narrowing.ask()).take(args.reruns).collect();
    if next.is_empty() && coverage.missing > 0 {
        next = completing(model, &diagnosis, &records).into_iter().take(args.reruns).collect();
    }
    let mut report = Report::new(&file.name, model, diagnosis, |_| String::new());
    (report.coverage, report.has_reruns) = (Some(coverage.clone()), false);
    let sample = Sample::new(model, &records);
    let analysis = Analysis {
        suspects: ranking::suspects(&sample, model.strength.max(3)),
        tree: Tree::new(&sample),
        report,
        coverage,
        next,
    };

    if let Some(path) = &args.next {
        table::write_unrun(path, model, &analysis.next)?;
    }
    publish::print_line(&if args.report.json {
        analysis.json()?.to_string()
    } else {
        analysis.text()
    })?;
    publish::write_page(
        &args.report,
        &publish::section(&args.report, &analysis.report, &records, false),
    )?;
    Ok(publish::exit(&analysis.report))
}

/// Rows without a known cause that cover what the results do not, and that have not been tried.
fn completing(model: &Model, diagnosis: &Diagnosis, records: &[Record]) -> Vec<Row> {
    let mut model = model.clone();
    diagnosis
        .causes
        .iter()
        .flat_map(|cause| cause.schemas())
        .for_each(|schema| model.forbid(&schema));
    let Ok(mut space) = model.space() else { return Vec::new() };
    model.included = resolved(records)
        .filter(|row| space.allows(row))
        .map(|row| Schema::of_row(row, 0..row.len()))
        .collect();
    let tried: std::collections::HashSet<&Row> = records.iter().map(|record| &record.row).collect();
    let rows = Generator { effort: 0, ..Generator::default() }
        .generate(&model)
        .map(|array| array.rows)
        .unwrap_or_default();
    rows.into_iter().filter(|row| !tried.contains(row)).collect()
}

impl Analysis<'_> {
    fn text(&self) -> String {
        let (model, Coverage { covered, missing, examples, .. }) =
            (self.report.model, &self.coverage);
        let section = |title: &str, lines: Vec<String>| {
            lines.iter().fold(String::new(), |text, line| {
                format!(
                    "{}  {}\n",
                    if text.is_empty() { format!("\n{title}\n") } else { text },
                    crate::message::printable(line)
                )
            })
        };
        let percent = (self.coverage.share() * 1000.0).floor() / 10.0;
        let mut coverage = vec![format!(
            "{covered} of {} combinations at t = {} ({percent}%)",
            covered + missing,
            model.strength
        )];
        coverage.extend(
            examples
                .iter()
                .take(MISSING_SHOWN)
                .map(|schema| format!("missing: {}", ct_text::describe(model, schema))),
        );
        coverage.extend(
            (*missing > MISSING_SHOWN).then(|| format!("and {} more", missing - MISSING_SHOWN)),
        );
        let suspect = |each: &Suspect| {
            format!(
                "{:.2}  {} ({} failed, {} passed)",
                each.score,
                ct_text::describe(model, &each.schema),
                each.failed,
                each.passed
            )
        };
        let pending = self
            .report
            .diagnosis
            .pending
            .iter()
            .flat_map(|pending| &pending.smallest)
            .map(|schema| ct_text::describe(model, schema));
        let has_failures = !self.suspects.is_empty();
        let names =
            model.factors.iter().map(|factor| factor.name.as_str()).collect::<Vec<_>>().join("\t");
        let next = self.next.iter().fold(format!("\nNext rows\n{names}\n"), |text, row| {
            text + &model.labels(row).map(|(_, label)| label).collect::<Vec<_>>().join("\t") + "\n"
        });
        [
            self.report.text(Style::for_stdout()),
            section("Coverage", coverage),
            section("Suspicious schemas", self.suspects.iter().map(suspect).collect()),
            section(
                "Pending: in a failing row and in no passing one, and not yet tested",
                pending.take(MISSING_SHOWN).collect(),
            ),
            section(
                "Classification tree",
                self.tree.text(model).lines().filter(|_| has_failures).map(String::from).collect(),
            ),
            if self.next.is_empty() { String::new() } else { next },
        ]
        .concat()
    }

    fn json(&self) -> Result<Value> {
        let model = self.report.model;
        let when = |schema: &Schema| {
            Value::from_iter(
                schema
                    .choices()
                    .iter()
                    .map(|&c| (&*model.factors[c.factor].name, json!([model.value(c).label]))),
            )
        };
        let suspect = |each: &Suspect| json!({"when": when(&each.schema), "failed": each.failed, "passed": each.passed, "score": each.score});
        let mut json: Value = serde_json::from_str(&self.report.json())?;
        json["covered"] = self.coverage.covered.into();
        json["missing"] = self.coverage.examples.iter().map(when).collect();
        json["suspicious"] = self.suspects.iter().map(suspect).collect();
        json["tree"] = self.tree.json(model);
        json["next"] = self.next.iter().map(|row| Value::from_iter(model.labels(row))).collect();
        Ok(json)
    }
}
