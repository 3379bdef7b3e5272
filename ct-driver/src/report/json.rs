//! The report as JSON, in the format that `docs/narrowing.md` describes.

use ct_core::lean::CollectVec;
use ct_core::{Cause, Choice, FactorId, Failure, Pending, Schema, Unexplained, Unsteady, ValueId};

use super::Report;
use super::json_value::Json;
use super::replay::Replay;

/// It rises only if a field is removed or changes its meaning.
const FORMAT: usize = 1;

/// A probability is rounded to thousandths, since it is no more exact than that.
const PRECISION: f64 = 1000.0;

impl Report<'_> {
    /// The report on one line.
    pub fn json(&self) -> String {
        let counts = self.counts();
        let diagnosis = self.diagnosis();
        let uncovered = self.coverage.as_ref().map_or(0, |coverage| coverage.missing);
        let mut causes = Vec::new();
        for (entry, of_failure) in (1..).zip(self.failures()) {
            for cause in of_failure {
                causes.push(self.cause_json(cause, entry, self.replay_of_cause(causes.len())));
            }
        }
        let mut unexplained = Vec::new();
        for (position, open) in diagnosis.unexplained.iter().enumerate() {
            unexplained.push(self.unexplained_json(open, self.replay_of_unexplained(position)));
        }
        let report = Json::object(vec![
            ("format", FORMAT.into()),
            ("name", self.name.as_str().into()),
            ("t", self.model.strength.into()),
            ("cases", counts.cases.into()),
            ("failed", counts.failed.into()),
            ("skipped", counts.skipped.into()),
            ("reruns", counts.reruns.into()),
            ("explored", self.explored.into()),
            ("uncovered", uncovered.into()),
            ("status", self.status().name().into()),
            ("causes", Json::List(causes)),
            ("unexplained", Json::List(unexplained)),
            ("unsteady", Json::list(&diagnosis.unsteady, |each| self.unsteady_json(each))),
            ("pending", Json::list(&diagnosis.pending, |each| self.pending_json(each))),
            ("notes", Json::list(&self.notes, |note| note.as_str().into())),
        ]);
        report.to_string()
    }

    fn cause_json(&self, cause: &Cause, entry: usize, replay: Option<&Replay>) -> Json {
        let mut failing = Vec::new();
        let mut passing = Vec::new();
        for term in &cause.when {
            self.add_field(&mut failing, term.factor, &term.failing);
            self.add_field(&mut passing, term.factor, &term.passing);
        }
        let other_messages =
            Json::list(&cause.other_failures, |other| other.message.as_str().into());
        let fields = vec![
            ("when", Json::object(failing)),
            ("kind", cause.failure.kind.name().into()),
            ("message", cause.failure.message.as_str().into()),
            ("certainty", cause.certainty.name().into()),
            ("replay", replay.map_or("", |replay| &replay.command).into()),
            ("cases", cause.cases.into()),
            ("row", self.row_json(&cause.example)),
            ("passes_with", Json::object(passing)),
            ("alternatives", self.schemas_json(&cause.alternatives)),
            ("other_messages", other_messages),
            ("failure", entry.into()),
        ];
        with_details(fields, &cause.failure, replay)
    }

    fn unexplained_json(&self, open: &Unexplained, replay: Option<&Replay>) -> Json {
        let suspects = Json::list(&open.suspects, |(schema, probability)| {
            let rounded = (probability * PRECISION).round() / PRECISION;
            Json::object(vec![
                ("when", self.schema_json(schema)),
                ("probability", Json::Number(rounded)),
            ])
        });
        let fields = vec![
            ("row", self.row_json(&open.row)),
            ("kind", open.failure.kind.name().into()),
            ("message", open.failure.message.as_str().into()),
            ("suspects", suspects),
            ("replay", replay.map_or("", |replay| &replay.command).into()),
        ];
        with_details(fields, &open.failure, replay)
    }

    fn unsteady_json(&self, unsteady: &Unsteady) -> Json {
        let fields = vec![
            ("row", self.row_json(&unsteady.row)),
            ("kind", unsteady.failure.kind.name().into()),
            ("message", unsteady.failure.message.as_str().into()),
            ("pattern", unsteady.pattern.name().into()),
        ];
        with_details(fields, &unsteady.failure, None)
    }

    fn pending_json(&self, pending: &Pending) -> Json {
        Json::object(vec![
            ("smallest", self.schemas_json(&pending.smallest)),
            ("largest", self.schema_json(&pending.largest)),
        ])
    }

    fn schemas_json(&self, schemas: &[Schema]) -> Json {
        Json::list(schemas, |schema| self.schema_json(schema))
    }

    /// `schema` in the form of a cause's `when`.
    fn schema_json(&self, schema: &Schema) -> Json {
        let mut fields = Vec::new();
        for choice in schema.choices() {
            self.add_field(&mut fields, choice.factor, &[choice.value]);
        }
        Json::object(fields)
    }

    /// Adds the labels of `values` under the factor's name. The pairs of a permutation share its name.
    fn add_field<'r>(
        &'r self,
        fields: &mut Vec<(&'r str, Json)>,
        factor: FactorId,
        values: &[ValueId],
    ) {
        let name = match self.model.permutation_of(factor) {
            Some(permutation) => &permutation.name,
            None => &self.model.factors[factor].name,
        };
        let labels = values
            .iter()
            .map(|&value| self.model.value(Choice { factor, value }).label.as_str().into());
        match fields.last_mut() {
            Some((last, Json::List(earlier))) if last == name => earlier.extend(labels),
            _ => fields.push((name, Json::List(labels.collect_vec()))),
        }
    }

    fn row_json(&self, row: &[ValueId]) -> Json {
        let cells = ct_text::cells(self.model, row, &|_| true);
        Json::object(cells.into_iter().map(|(name, label)| (name, Json::Text(label))).collect_vec())
    }
}

/// An object of `fields`, and of the input of `failure` and the files of its run if it has any.
fn with_details(mut fields: Vec<(&str, Json)>, failure: &Failure, replay: Option<&Replay>) -> Json {
    if let Some(path) = replay.and_then(|replay| replay.files.as_deref()) {
        fields.push(("files", path.into()));
    }
    if !failure.input.is_empty() {
        let input =
            failure.input.iter().map(|given| (given.name.as_str(), given.text.as_str().into()));
        fields.push(("with", Json::object(input.collect_vec())));
    }
    Json::object(fields)
}
