//! A test binary's combinatorial functions, as it tells them to `cargo ct`.

use std::ops::RangeInclusive;
use std::time::Duration;

use ct_core::{Given, Model, Row, ValueId};
use ct_text::wire::Writer;

use crate::shell::with_variables;

/// Marks the start of a description among whatever else the binary prints.
const MARK: &str = "ct-function\t";

/// What another program needs in order to run the rows of one function.
pub struct Description {
    /// The function's path within its crate.
    pub name: String,
    /// Its model.
    pub model: Model,
    /// The name of each case's test and its row, but for those of known bugs.
    pub cases: Vec<(String, Row)>,
    /// Whether it has `#[ignore]`.
    pub is_ignored: bool,
    /// Its `timeout(..)`.
    pub timeout: Option<Duration>,
    /// The file that it is in, from the workspace's folder.
    pub file: String,
    /// Its lines there.
    pub lines: RangeInclusive<usize>,
}

impl Description {
    /// The text that the binary prints.
    pub fn encode(&self) -> String {
        let mut out = Writer::default();
        out.text(&self.name);
        out.text(&ct_text::encode_model(&self.model));
        out.list(&self.cases, |out, (test, row)| {
            out.text(test);
            out.words(row);
        });
        out.word(self.is_ignored);
        out.list(self.timeout.as_slice(), |out, limit| out.word(limit.as_millis()));
        out.text(&self.file);
        out.word(self.lines.start());
        out.word(self.lines.end());
        format!("{MARK}{}\n", out.finish())
    }
}

#[cfg(feature = "commands")]
impl Description {
    /// The arguments that make a test binary describe its functions and run no test.
    pub const ARGUMENTS: [&str; 4] =
        ["::case_001", super::role::DESCRIBE, "--include-ignored", "--nocapture"];

    /// What every binary that can describe a function has among its bytes.
    pub const MARK: &str = MARK;

    /// The descriptions in what such a binary printed, sorted by name. `None` if one is of another release.
    pub fn decode_all(output: &str) -> Option<Vec<Description>> {
        let starts = output.match_indices(MARK).map(|(start, _)| start + MARK.len());
        let mut all: Vec<Description> =
            starts.map(|start| Self::decode(&output[start..])).collect::<Option<_>>()?;
        all.sort_by(|a, b| a.name.cmp(&b.name));
        Some(all)
    }

    fn decode(text: &str) -> Option<Description> {
        let input = &mut ct_text::wire::Reader::new(text);
        Some(Description {
            name: input.text()?,
            model: ct_text::decode_model(&input.text()?)?,
            cases: input.list(|input| Some((input.text()?, input.words()?)))?,
            is_ignored: input.word()?,
            timeout: input.words()?.pop().map(Duration::from_millis),
            file: input.text()?,
            lines: input.word()?..=input.word()?,
        })
    }
}

/// The value of `CT_ROW` that names `row`, and `input` if there is one.
pub fn row_text(function: &str, model: &Model, row: &[ValueId], input: &[Given]) -> String {
    let mut cells = Vec::new();
    for (name, label) in ct_text::shown_cells(model, row) {
        cells.push(format!("{name}={label}"));
    }
    for Given { name, code, .. } in input {
        cells.push(format!("{name}={code}"));
    }
    format!("{function}: {}", cells.join(", "))
}

/// `command` with `CT_ROW` set to that.
pub fn replay_with_row(
    command: &str,
    function: &str,
    model: &Model,
    row: &[ValueId],
    input: &[Given],
) -> String {
    with_variables(&[("CT_ROW", &row_text(function, model, row, input))], command)
}
