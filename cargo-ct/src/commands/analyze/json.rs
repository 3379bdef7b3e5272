//! An analysis as JSON: the usual report, with a key for each further finding.

use anyhow::Result;
use ct_core::{Model, Schema};
use serde_json::{Map, Value, json};

use super::analysis::Analysis;
use crate::statistics::ranking::Suspect;

pub(super) fn render(analysis: &Analysis) -> Result<Value> {
    let Analysis { report, coverage, suspects, tree, next_rows, .. } = analysis;
    let model = report.model;
    let mut json: Value = serde_json::from_str(&report.json())?;
    json["covered"] = coverage.covered.into();
    json["missing"] = coverage.examples.iter().map(|schema| when(model, schema)).collect();
    json["suspicious"] = suspects.iter().map(|suspect| suspect_json(model, suspect)).collect();
    json["tree"] = tree.json(model);
    json["next"] = next_rows.iter().map(|row| Value::from_iter(model.labels(row))).collect();
    Ok(json)
}

fn suspect_json(model: &Model, suspect: &Suspect) -> Value {
    json!({
        "when": when(model, &suspect.schema),
        "failed": suspect.failed,
        "passed": suspect.passed,
        "score": suspect.score,
    })
}

/// `schema` in the form of a cause's `when`, where each factor has a list of labels.
fn when(model: &Model, schema: &Schema) -> Value {
    let mut terms = Map::new();
    for &choice in schema.choices() {
        let name = model.factors[choice.factor].name.clone();
        terms.insert(name, json!([model.value(choice).label]));
    }
    terms.into()
}
