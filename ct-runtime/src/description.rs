//! A test binary's combinatorial functions, as it tells them to `cargo ct`.

use std::io::Write;

use ct_core::{Model, Row, ValueId};

use crate::ledger::{escape, unescape};
use crate::replay;
use crate::role::{DESCRIBE, format_row, parse_row};
use crate::suite::Suite;

const PREFIX: &str = "ct-function\t";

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
    /// Whether it is declared `flaky`.
    pub is_flaky: bool,
    /// Its `timeout(..)`.
    pub timeout: Option<std::time::Duration>,
    /// The file that it is in, from the workspace's folder, and its lines there.
    pub source: (String, std::ops::RangeInclusive<usize>),
    /// The replay command without its variable.
    command: String,
}

impl Description {
    /// The arguments that make a test binary describe its functions and run no test.
    pub const ARGUMENTS: [&str; 4] = ["::case_001", DESCRIBE, "--include-ignored", "--nocapture"];

    /// The descriptions in what such a binary printed, sorted by name.
    pub fn parse_all(output: &str) -> Vec<Description> {
        let parse = |line: &str| {
            let fields: Vec<String> =
                line.split_once(PREFIX)?.1.split('\t').map(unescape).collect();
            let [name, model, flags, timeout, file, first, last, command, cases @ ..] = &fields[..]
            else {
                return None;
            };
            Some(Description {
                name: name.clone(),
                model: ct_text::decode_model(model)?,
                cases: cases
                    .chunks_exact(2)
                    .map(|case| Some((case[0].clone(), parse_row(&case[1])?)))
                    .collect::<Option<_>>()?,
                is_ignored: flags.starts_with("true"),
                is_flaky: flags.ends_with("true"),
                timeout: timeout.parse().ok().map(std::time::Duration::from_millis),
                source: (file.clone(), first.parse().ok()?..=last.parse().ok()?),
                command: command.clone(),
            })
        };
        let mut all: Vec<Description> = output.lines().filter_map(parse).collect();
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all
    }

    /// A shell command that runs `row`.
    pub fn replay(&self, row: &[ValueId]) -> String {
        replay::with_row(&self.name, &self.model, row, &self.command)
    }
}

/// Prints the line from which [`Description::parse_all`] reads `suite`.
pub(crate) fn print(suite: &Suite) {
    let (settings, (file, first, last)) = (&suite.settings, suite.source);
    let (flags, timeout) = (
        format!("{} {}", settings.ignored, settings.flaky),
        settings.timeout_ms.map(|ms| ms.to_string()),
    );
    let mut fields = vec![
        suite.name().into(),
        suite.model.into(),
        flags,
        timeout.unwrap_or_default(),
        file.into(),
    ];
    fields.extend([first.to_string(), last.to_string(), replay::cargo_command(suite)]);
    for case in suite.cases.iter().filter(|case| case.known.is_none()) {
        fields.extend([suite.test_name(case), format_row(case.row)]);
    }
    let line = fields.iter().map(|field| escape(field)).collect::<Vec<_>>().join("\t");
    let _ = std::io::stdout().write_all(format!("{PREFIX}{line}\n").as_bytes());
}
