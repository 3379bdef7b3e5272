//! Any command as a system whose rows are its runs.

use std::collections::HashMap;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use ct_core::{Kind, Model, Outcome, Row, Run, ValueId};
use ct_runtime::__shared::{Capture, command_line, rerun_limit, run_child, with_variables};

use super::template::Template;
use crate::cli::RunArgs;
use crate::executor::{Attempt, System};
use crate::formats::model::ModelFile;
use crate::signature;

/// How much of each end of the command's standard output is kept.
const OUTPUT_KEPT: usize = 64 << 10;

/// How many lines of its output a failure's message has.
const MESSAGE_LINES: usize = 8;

pub(super) struct Program<'a> {
    model: &'a Model,
    args: &'a RunArgs,
    words: Vec<Template>,
    /// For each factor, the variable that has its value.
    variables: Vec<String>,
    /// The aliases that each case has. A rerun has the main names.
    spellings: HashMap<&'a [ValueId], Vec<&'a str>>,
    slowest_case: Mutex<Option<Duration>>,
}

impl<'a> Program<'a> {
    pub(super) fn new(file: &'a ModelFile, args: &'a RunArgs, cases: &'a [Row]) -> Result<Self> {
        let variable = |factor: &ct_core::Factor| {
            format!(
                "CT_VALUE_{}",
                factor.name.replace(|letter: char| !letter.is_alphanumeric(), "_")
            )
        };
        let variables: Vec<String> = file.model.factors.iter().map(variable).collect();
        let mut seen = std::collections::HashSet::new();
        if let Some(twin) = variables.iter().find(|&variable| !seen.insert(variable)) {
            bail!("two factors would share the variable {twin}; rename one");
        }
        Ok(Program {
            model: &file.model,
            args,
            words: args
                .command
                .iter()
                .map(|word| Template::parse(word, file))
                .collect::<Result<_>>()?,
            variables,
            spellings: cases.iter().map(Vec::as_slice).zip(file.spell(cases)).collect(),
            slowest_case: Mutex::new(None),
        })
    }

    fn values<'s>(&'s self, row: &'s [ValueId]) -> Vec<&'s str> {
        self.spellings
            .get(row)
            .cloned()
            .unwrap_or_else(|| self.model.labels(row).map(|(_, label)| label).collect())
    }
}

impl System for Program<'_> {
    fn run(&self, row: &[ValueId], run: Run) -> Result<Attempt> {
        let values = self.values(row);
        let words: Vec<String> = self.words.iter().map(|word| word.fill(&values)).collect();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).envs(self.variables.iter().zip(&values)).stdin(Stdio::null());
        let slowest = || self.slowest_case.lock().expect("nothing panics with the lock");
        let limit =
            self.args.timeout.or_else(|| slowest().filter(|_| run == Run::Rerun).map(rerun_limit));
        let finished = run_child(command, limit, Capture::Apart(OUTPUT_KEPT))
            .with_context(|| format!("cannot run `{}`", words[0]))?;
        if run != Run::Rerun {
            let mut slowest = slowest();
            *slowest = Some(finished.elapsed).max(*slowest);
        }

        let (stdout, stderr) = (finished.stdout.text(), finished.stderr.text());
        let kind = match finished.status.map(|status| status.code()) {
            Some(Some(code)) if self.args.skip_status.contains(&code) => Err(Outcome::Unresolved),
            Some(Some(0)) => Err(Outcome::Pass),
            Some(Some(_)) => Ok(Kind::Error),
            Some(None) => Ok(Kind::Crash),
            None if self.args.timeout.is_some() => Ok(Kind::Timeout),
            None => Err(Outcome::Unresolved),
        };
        let failure = |kind| {
            let output = if stderr.trim().is_empty() { &stdout } else { &stderr };
            let telling =
                output.lines().skip(signature::key_line(output).unwrap_or(0)).take(MESSAGE_LINES);
            let message = telling
                .fold(format!("the command {}", finished.ending()), |message, line| {
                    message + "\n" + line
                });
            let words = if kind == Kind::Timeout {
                String::new()
            } else {
                signature::of_text(&stderr, values.iter().copied())
            };
            Outcome::fail(
                kind,
                format!("{} {words}", finished.ending()).trim_end(),
                message.trim_end(),
            )
        };
        Ok(Attempt {
            outcome: kind.map_or_else(|outcome| outcome, failure),
            log: format!("{stdout}{stderr}"),
        })
    }

    fn label(&self, row: &[ValueId]) -> String {
        let cells = self
            .model
            .factors
            .iter()
            .zip(self.values(row))
            .take(40)
            .map(|(factor, value)| format!("{}={value}", factor.name));
        cells.collect::<Vec<_>>().join(", ")
    }

    fn replay(&self, row: &[ValueId]) -> String {
        let values = self.values(row);
        let variables: Vec<(&str, &str)> =
            self.variables.iter().map(String::as_str).zip(values.iter().copied()).collect();
        with_variables(&variables, &command_line(self.words.iter().map(|word| word.fill(&values))))
    }
}
