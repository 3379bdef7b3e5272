//! The report as JSON. It is written by hand because every user would have to compile a library.

use std::fmt::{self, Write};

use ct_core::{Cause, Choice, Failure, Schema, ValueId};

use super::Report;

/// A JSON value, which displays as one line.
#[derive(Clone, Debug)]
enum Json {
    /// A finite number.
    Number(f64),
    /// A string.
    Text(String),
    /// An array.
    List(Vec<Json>),
    /// An object, whose fields keep their order.
    Object(Vec<(String, Json)>),
}

impl Json {
    /// An object with these fields.
    fn object<'k>(fields: impl IntoIterator<Item = (&'k str, Json)>) -> Json {
        Json::Object(fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

    /// An array of these items.
    fn list<T: Into<Json>>(items: impl IntoIterator<Item = T>) -> Json {
        Json::List(items.into_iter().map(Into::into).collect())
    }
}

impl From<usize> for Json {
    fn from(number: usize) -> Json {
        Json::Number(number as f64)
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Json {
        Json::Text(text.into())
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |at: usize| if at == 0 { "" } else { ", " };
        match self {
            Json::Number(number) => write!(f, "{number}"),
            Json::Text(text) => {
                f.write_char('"')?;
                for letter in text.chars() {
                    match letter {
                        '"' | '\\' => write!(f, "\\{letter}")?,
                        '\n' => f.write_str("\\n")?,
                        ..' ' => write!(f, "\\u{:04x}", u32::from(letter))?,
                        _ => f.write_char(letter)?,
                    }
                }
                f.write_char('"')
            }
            Json::List(items) => {
                f.write_char('[')?;
                items
                    .iter()
                    .enumerate()
                    .try_for_each(|(at, item)| write!(f, "{}{item}", comma(at)))?;
                f.write_char(']')
            }
            Json::Object(fields) => {
                f.write_char('{')?;
                for (at, (key, value)) in fields.iter().enumerate() {
                    write!(f, "{}{}: {value}", comma(at), Json::from(key.as_str()))?;
                }
                f.write_char('}')
            }
        }
    }
}

impl Report<'_> {
    /// The report in format 1, on one line.
    pub fn json(&self) -> String {
        let diagnosis = &self.diagnosis;
        let failure = |row: &[ValueId], failure: &Failure| {
            [
                ("row", self.row_json(row)),
                ("kind", failure.kind.name().into()),
                ("message", failure.message.as_str().into()),
            ]
        };
        let unexplained =
            diagnosis.unexplained.iter().zip(&self.unexplained_replays).map(|(open, replay)| {
                let suspect = |(schema, chance): &(Schema, f64)| {
                    Json::object([
                        ("when", self.schema_json(schema)),
                        ("probability", Json::Number((chance * 1e3).round() / 1e3)),
                    ])
                };
                let more = [
                    ("suspects", Json::list(open.suspects.iter().map(suspect))),
                    ("replay", replay.as_str().into()),
                ];
                Json::object(failure(&open.row, &open.failure).into_iter().chain(more))
            });
        let unsteady = diagnosis.unsteady.iter().map(|unsteady| {
            let pattern = unsteady.pattern.name();
            Json::object(
                failure(&unsteady.row, &unsteady.failure)
                    .into_iter()
                    .chain([("pattern", pattern.into())]),
            )
        });
        let pending = diagnosis.pending.iter().map(|pending| {
            let smallest =
                Json::list(pending.smallest.iter().map(|schema| self.schema_json(schema)));
            Json::object([("smallest", smallest), ("largest", self.schema_json(&pending.largest))])
        });
        Json::object([
            ("format", 1.into()),
            ("name", self.name.as_str().into()),
            ("t", self.model.strength.into()),
            ("cases", diagnosis.cases.into()),
            ("failed", diagnosis.failed.into()),
            ("skipped", diagnosis.skipped.into()),
            ("reruns", diagnosis.reruns.into()),
            ("uncovered", self.coverage.as_ref().map_or(0, |coverage| coverage.missing).into()),
            ("status", diagnosis.status.name().into()),
            (
                "causes",
                Json::list(
                    diagnosis
                        .causes
                        .iter()
                        .zip(&self.replays)
                        .map(|(cause, replay)| self.cause_json(cause, replay)),
                ),
            ),
            ("unexplained", Json::list(unexplained)),
            ("unsteady", Json::list(unsteady)),
            ("pending", Json::list(pending)),
            ("notes", Json::list(self.notes.iter().map(String::as_str))),
        ])
        .to_string()
    }

    fn cause_json(&self, cause: &Cause, replay: &str) -> Json {
        Json::object([
            (
                "when",
                self.values_json(cause.when.iter().map(|term| (term.factor, &term.failing[..]))),
            ),
            ("kind", cause.failure.kind.name().into()),
            ("message", cause.failure.message.as_str().into()),
            ("certainty", cause.certainty.name().into()),
            ("replay", replay.into()),
            ("cases", cause.cases.into()),
            ("row", self.row_json(&cause.example)),
            (
                "passes_with",
                self.values_json(cause.when.iter().map(|term| (term.factor, &term.passing[..]))),
            ),
            (
                "alternatives",
                Json::list(cause.alternatives.iter().map(|schema| self.schema_json(schema))),
            ),
            (
                "other_messages",
                Json::list(cause.other_failures.iter().map(|failure| failure.message.as_str())),
            ),
        ])
    }

    /// `schema` in the form of a cause's `when`.
    fn schema_json(&self, schema: &Schema) -> Json {
        self.values_json(
            schema
                .choices()
                .iter()
                .map(|choice| (choice.factor, std::slice::from_ref(&choice.value))),
        )
    }

    fn values_json<'v>(&self, terms: impl Iterator<Item = (usize, &'v [ValueId])>) -> Json {
        Json::object(terms.map(|(factor, values)| {
            let labels = values
                .iter()
                .map(|&value| self.model.value(Choice { factor, value }).label.as_str());
            (self.model.factors[factor].name.as_str(), Json::list(labels))
        }))
    }

    fn row_json(&self, row: &[ValueId]) -> Json {
        Json::object(self.model.labels(row).map(|(name, label)| (name, label.into())))
    }
}
