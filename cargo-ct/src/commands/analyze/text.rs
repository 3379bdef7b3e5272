//! An analysis as text: the usual report, and then a section for each further finding.

use ct_core::{Coverage, Model, Row};
use ct_driver::Style;
use ct_text::describe;

use super::analysis::Analysis;
use crate::message::printable;

/// How many missing or pending combinations are listed, so that each section fits on a screen.
const MAX_LISTED: usize = 10;

pub(super) fn render(analysis: &Analysis) -> String {
    let model = analysis.report.model;
    let mut text = analysis.report.text(Style::for_stdout());
    text += &section("Coverage", &coverage_lines(model, &analysis.coverage));
    text += &section("Suspicious schemas", &suspect_lines(analysis));
    text += &section(
        "Pending: in a failing row and in no passing one, and not yet tested",
        &pending_lines(analysis),
    );
    if !analysis.suspects.is_empty() {
        let tree: Vec<String> = analysis.tree.text(model).lines().map(String::from).collect();
        text += &section("Classification tree", &tree);
    }
    if !analysis.next_rows.is_empty() {
        text += "\nNext rows\n";
        text += &table(model, &analysis.next_rows);
    }
    text
}

/// Nothing if there are no lines.
fn section(title: &str, lines: &[String]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let mut text = format!("\n{title}\n");
    for line in lines {
        text += &format!("  {}\n", printable(line));
    }
    text
}

fn coverage_lines(model: &Model, coverage: &Coverage) -> Vec<String> {
    let Coverage { covered, missing, .. } = *coverage;
    let total = covered + missing;
    // Rounded down, so that 100% means all.
    let percent = (coverage.share() * 1000.0).floor() / 10.0;
    let strength = model.strength;
    let mut lines =
        vec![format!("{covered} of {total} combinations at t = {strength} ({percent}%)")];
    for schema in coverage.examples.iter().take(MAX_LISTED) {
        lines.push(format!("missing: {}", describe(model, schema)));
    }
    if missing > MAX_LISTED {
        lines.push(format!("and {} more", missing - MAX_LISTED));
    }
    lines
}

fn suspect_lines(analysis: &Analysis) -> Vec<String> {
    let mut lines = Vec::new();
    for suspect in &analysis.suspects {
        let schema = describe(analysis.report.model, &suspect.schema);
        let runs = format!("{} failed, {} passed", suspect.failed, suspect.passed);
        lines.push(format!("{:.2}  {schema} ({runs})", suspect.score));
    }
    lines
}

fn pending_lines(analysis: &Analysis) -> Vec<String> {
    let report = &analysis.report;
    let schemas = report.diagnosis().pending.iter().flat_map(|pending| &pending.smallest);
    schemas.take(MAX_LISTED).map(|schema| describe(report.model, schema)).collect()
}

/// `rows` under the names of the factors, with tabs between the cells.
fn table(model: &Model, rows: &[Row]) -> String {
    let names: Vec<&str> = model.factors.iter().map(|factor| factor.name.as_str()).collect();
    let mut text = names.join("\t") + "\n";
    for row in rows {
        let labels: Vec<&str> = model.labels(row).map(|(_, label)| label).collect();
        text += &labels.join("\t");
        text += "\n";
    }
    text
}
