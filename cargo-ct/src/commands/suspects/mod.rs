//! `cargo ct suspects`: from each cause to the lines of source that may be at fault.
//!
//! This is the second phase of BEN (Ghandehari et al.). A row with the cause, and the same row with
//! one value of the cause changed, differ in little but the faulty code.

mod score;

use anyhow::Result;
use ct_core::{Cause, Choice, Level, Outcome, Row, Run, Schema, Status};
use ct_runtime::__shared::Style;
use serde_json::{Value, json};

use crate::cli::SuspectsArgs;
use crate::executor::Executor;
use crate::exit::Exit;
use crate::message::printable;
use crate::output::publish;
use crate::trace::{self, Function, Trace};
use score::{Contrast, Scores, Suspect};

/// How many lines are printed for a cause, and how many the JSON has.
const LINES_SHOWN: usize = 5;
const LINES_LISTED: usize = 20;

/// The lines for one cause, or why there are none.
struct Finding {
    suspects: Result<Vec<Suspect>, &'static str>,
    traced: usize,
}

pub(crate) fn run(args: &SuspectsArgs) -> Result<Exit> {
    let mut exit = Exit::NothingFailed;
    for function in trace::functions(&args.tests, args.deps)? {
        let description = &function.description;
        let mut executor = Executor::new(&description.name, &function, 1, None, Vec::new());
        let is_whole = executor.run_planned(
            description.cases.iter().map(|(_, row)| (row.clone(), Run::Case)).collect(),
            args.narrow.fail_fast,
        )?;
        let mut options = args.narrow.options(0);
        options.flaky |= description.is_flaky;
        let diagnosis = executor.narrow(&description.model, options)?;
        let mut report =
            executor.report(&description.name, &description.model, diagnosis, is_whole);
        report.is_narrowed = args.narrow.narrow != Level::Off;
        drop(executor);
        exit = exit.max(publish::exit(&report));

        let is_traced = args.all_cases && report.diagnosis.status != Status::Passed;
        let cases = description
            .cases
            .iter()
            .filter(|_| is_traced)
            .map(|(_, row)| Ok((row, function.trace(row, Run::Case)?)));
        let cases: Vec<(&Row, Trace)> = cases.collect::<Result<_>>()?;
        let find = |cause| {
            if args.all_cases {
                Ok(by_all_cases(cause, &cases))
            } else {
                by_neighbours(&function, cause)
            }
        };
        let findings: Vec<Finding> =
            report.diagnosis.causes.iter().map(find).collect::<Result<_>>()?;
        let path = |suspect: &Suspect| {
            suspect
                .file
                .strip_prefix(&function.workspace)
                .unwrap_or(&suspect.file)
                .display()
                .to_string()
        };
        if args.json {
            let mut json: Value = serde_json::from_str(&report.json())?;
            for (at, Finding { suspects, traced }) in findings.iter().enumerate() {
                let entry = |each: &Suspect| json!({"file": path(each), "line": each.line, "score": each.score, "source": each.text});
                json["causes"][at]["suspects"] = suspects.iter().flatten().map(entry).collect();
                json["causes"][at]["traced"] = (*traced).into();
                suspects
                    .as_ref()
                    .err()
                    .into_iter()
                    .for_each(|why| crate::message::warn(format!("{}: {why}", description.name)));
            }
            publish::print_line(&json.to_string())?;
        } else {
            let line = |each: &Suspect| {
                format!(
                    "{:.2}  {}:{}  {}",
                    each.score,
                    path(each),
                    each.line,
                    printable(&each.text)
                )
            };
            let text = |finding: &Finding| match &finding.suspects {
                Ok(suspects) => {
                    suspects.iter().take(LINES_SHOWN).map(line).collect::<Vec<_>>().join("\n")
                }
                Err(why) => format!("none: {why}"),
            };
            report.suspects = findings.iter().map(text).collect();
            publish::print_line(&report.text(Style::for_stdout()))?;
        }
    }
    Ok(exit)
}

const NO_PROFILE: &str = "the failing run died before it could write its coverage";

fn finding(scores: &Scores, traced: usize) -> Finding {
    let suspects = score::lines(scores, LINES_LISTED);
    let why = "no line outside the test sets the failing runs apart; if the fault is in a dependency, give `--deps`";
    Finding { suspects: if suspects.is_empty() { Err(why) } else { Ok(suspects) }, traced }
}

/// Contrasts two failing rows with their neighbours: the plainest one, and the cause's example.
fn by_neighbours(function: &Function, cause: &Cause) -> Result<Finding> {
    let model = &function.description.model;
    let (mut space, schema) =
        (model.space()?, Schema::of_row(&cause.example, cause.when.iter().map(|term| term.factor)));
    let mut rows: Vec<Row> =
        space.complete(&schema).into_iter().chain([cause.example.clone()]).collect();
    rows.dedup();
    let (mut contrasts, mut traced, mut why) =
        (Vec::new(), 0, "no passing row was found beside the failing ones");
    let mut trace = |row: &Row| (traced += 1, function.trace(row, Run::Rerun)).1;
    for row in rows {
        let Trace { outcome, counts, .. } = trace(&row)?;
        let fails_alike =
            outcome.failure().is_some_and(|failure| failure.signature == cause.failure.signature);
        why = if fails_alike && counts.is_none() { NO_PROFILE } else { why };
        let Some(failing) = counts.filter(|_| fails_alike) else { continue };
        let mut passing = Vec::new();
        for term in &cause.when {
            // Another value may take the same path, so two that are far apart are tried.
            let mut values: Vec<_> =
                term.passing.first().into_iter().chain(term.passing.last()).collect();
            values.dedup();
            let neighbour = |&value| {
                space.nearest(&row, &Schema::from_iter([Choice { factor: term.factor, value }]))
            };
            for neighbour in values.into_iter().filter_map(neighbour) {
                if let Trace { outcome: Outcome::Pass, counts: Some(counts), .. } =
                    trace(&neighbour)?
                {
                    passing.push(counts);
                }
            }
        }
        contrasts.extend((!passing.is_empty()).then_some(Contrast { failing, passing }));
    }
    Ok(if contrasts.is_empty() {
        Finding { suspects: Err(why), traced }
    } else {
        finding(&score::by_contrast(&contrasts), traced)
    })
}

fn by_all_cases(cause: &Cause, cases: &[(&Row, Trace)]) -> Finding {
    let runs = |select: &dyn Fn(&Row, &Outcome) -> bool| -> Vec<_> {
        cases
            .iter()
            .filter(|(row, trace)| select(row, &trace.outcome))
            .filter_map(|(_, trace)| trace.counts.as_ref())
            .collect()
    };
    let failing = runs(&|row, outcome| cause.is_in(row) && outcome.failure().is_some());
    if failing.is_empty() {
        return Finding {
            suspects: Err(if cause.cases == 0 { "no case has this cause" } else { NO_PROFILE }),
            traced: cases.len(),
        };
    }
    finding(
        &score::by_ochiai(&failing, &runs(&|_, outcome| *outcome == Outcome::Pass)),
        cases.len(),
    )
}
