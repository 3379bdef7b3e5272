//! Any command as a system whose rows are its runs.

use std::collections::HashMap;
use std::process::{Command, Stdio};

use anyhow::{Context, Error, Result, bail};
use ct_core::{Given, Kind, Model, Outcome, Row, ValueId};
use ct_driver::process::{self, Finished};
use ct_driver::{Attempt, Job, System, shell};

use super::template::Template;
use crate::cli::RunArgs;
use crate::formats::model::ModelFile;
use crate::output::console::Label;
use crate::signature;

/// How many lines of its output a failure's message has: the error, and a little of what follows.
const MESSAGE_LINES: usize = 8;

/// A line of progress is cut long before this many factors.
const LABELLED_FACTORS: usize = 40;

/// The user's command.
pub(super) struct Program<'a> {
    model: &'a Model,
    /// The program, and then its arguments.
    templates: Vec<Template>,
    /// For each factor, the variable that has its value.
    variables: Vec<String>,
    /// The aliases that each case has. A rerun has the main names.
    spellings: HashMap<&'a [ValueId], Vec<&'a str>>,
    /// The exit statuses with which the command says that it cannot test a row.
    skip_statuses: &'a [i32],
}

impl<'a> Program<'a> {
    pub(super) fn new(file: &'a ModelFile, args: &'a RunArgs, cases: &'a [Row]) -> Result<Self> {
        let variables = variables(&file.model)?;
        let mut templates = Vec::new();
        for word in &args.command {
            templates.push(Template::parse(word, file)?);
        }
        Ok(Program {
            model: &file.model,
            templates,
            variables,
            spellings: cases.iter().map(Vec::as_slice).zip(file.spell(cases)).collect(),
            skip_statuses: &args.skip_status,
        })
    }

    /// The text of each value of `row`.
    fn values<'s>(&'s self, row: &'s [ValueId]) -> Vec<&'s str> {
        match self.spellings.get(row) {
            Some(spelling) => spelling.clone(),
            None => self.model.labels(row).map(|(_, label)| label).collect(),
        }
    }

    fn words(&self, values: &[&str]) -> Vec<String> {
        self.templates.iter().map(|template| template.fill(values)).collect()
    }

    fn environment<'s>(&'s self, values: &[&'s str]) -> Vec<(&'s str, &'s str)> {
        self.variables.iter().map(String::as_str).zip(values.iter().copied()).collect()
    }

    fn outcome(&self, finished: &Finished, values: &[&str]) -> Outcome {
        let Some(status) = finished.status else {
            // What it had printed by then is a matter of chance, and so no part of the signature.
            return Outcome::fail(Kind::Timeout, finished.ending(), message(finished));
        };
        let kind = match status.code() {
            Some(code) if self.skip_statuses.contains(&code) => return Outcome::Unresolved,
            Some(0) => return Outcome::Pass,
            Some(_) => Kind::Error,
            None => Kind::Crash,
        };
        let words = signature::of_text(&finished.stderr.text(), values.iter().copied());
        let signature = format!("{} {words}", finished.ending());
        Outcome::fail(kind, signature.trim_end(), message(finished))
    }
}

impl System for Program<'_> {
    type Error = Error;

    fn run(&self, job: &Job) -> Result<Attempt> {
        let values = self.values(&job.row);
        let words = self.words(&values);
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).envs(self.environment(&values)).stdin(Stdio::null());
        let finished = process::run_apart(command, job.limit, process::KEPT)
            .with_context(|| format!("cannot run `{}`", words[0]))?;
        let output = finished.stdout.text() + &finished.stderr.text();
        Ok(Attempt { outcome: self.outcome(&finished, &values), output })
    }

    fn replay(&self, row: &[ValueId], _: &[Given]) -> String {
        let values = self.values(row);
        let command = shell::command_line(self.words(&values));
        shell::with_variables(&self.environment(&values), &command)
    }
}

impl Label for Program<'_> {
    fn label(&self, row: &[ValueId]) -> String {
        let mut cells = Vec::new();
        for (factor, value) in
            self.model.factors.iter().take(LABELLED_FACTORS).zip(self.values(row))
        {
            cells.push(format!("{}={value}", factor.name));
        }
        cells.join(", ")
    }
}

/// The name of the variable for each factor.
fn variables(model: &Model) -> Result<Vec<String>> {
    let mut variables = Vec::new();
    for factor in &model.factors {
        let name = factor.name.replace(|letter: char| !letter.is_alphanumeric(), "_");
        let variable = format!("CT_VALUE_{name}");
        if variables.contains(&variable) {
            bail!("two factors would share the variable {variable}; rename one");
        }
        variables.push(variable);
    }
    Ok(variables)
}

/// How the command ended, and its output from the line that says most about why.
fn message(finished: &Finished) -> String {
    let stderr = finished.stderr.text();
    let output = if stderr.trim().is_empty() { finished.stdout.text() } else { stderr };
    let start = signature::key_line(&output).unwrap_or(0);
    let mut message = format!("the command {}", finished.ending());
    for line in output.lines().skip(start).take(MESSAGE_LINES) {
        message.push('\n');
        message.push_str(line);
    }
    message.trim_end().to_owned()
}
