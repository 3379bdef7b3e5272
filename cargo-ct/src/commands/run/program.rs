//! Any command as a system whose rows are its runs.

use std::collections::HashSet;
use std::process::{Command, Stdio};

use anstream::adapter::strip_str;
use anyhow::{Context, Error, Result, bail};
use ct_core::{Given, Kind, Model, Outcome, ValueId};
use ct_driver::process::{self, Finished};
use ct_driver::{Attempt, Job, System, shell};

use super::folders::{FailedFolders, Folder};
use super::template::{Argument, Template};
use crate::cli::RunArgs;
use crate::formats::model::ModelFile;
use crate::message::{printable, warn};
use crate::output::console::Label;
use crate::signature::ErrorOutput;

/// Has the path of the run's folder.
const FOLDER_VARIABLE: &str = "CT_DIR";

/// A line of progress is cut long before this many factors.
const LABELLED_FACTORS: usize = 40;

/// The user's command.
pub(super) struct Program<'a> {
    model: &'a Model,
    /// The program, and then its arguments.
    templates: Vec<Template>,
    /// For each factor, the variable that has its value.
    variables: Vec<String>,
    /// The exit statuses with which the command says that it cannot test a row.
    skip_statuses: &'a [i32],
    failed_folders: FailedFolders,
}

impl<'a> Program<'a> {
    pub(super) fn new(file: &'a ModelFile, args: &'a RunArgs) -> Result<Self> {
        let variables = variables(&file.model)?;
        warn_of_shell_slips(&args.command, &file.model, &variables);
        let mut templates = Vec::new();
        for word in &args.command {
            templates.push(Template::parse(word, file)?);
        }
        Ok(Program {
            model: &file.spelled,
            templates,
            variables,
            skip_statuses: &args.skip_status,
            failed_folders: FailedFolders::default(),
        })
    }

    /// The text of each value of `row`.
    fn values<'s>(&'s self, row: &'s [ValueId]) -> Vec<&'s str> {
        self.model.labels(row).map(|(_, label)| label).collect()
    }

    fn arguments(&self, values: &[&str]) -> Vec<Argument> {
        self.templates.iter().flat_map(|template| template.fill(values)).collect()
    }

    fn environment<'s>(&'s self, values: &[&'s str]) -> Vec<(&'s str, &'s str)> {
        self.variables.iter().map(String::as_str).zip(values.iter().copied()).collect()
    }

    fn outcome(&self, finished: &Finished, values: &[&str]) -> Outcome {
        let kind = match finished.status.map(|status| status.code()) {
            Some(Some(code)) if self.skip_statuses.contains(&code) => return Outcome::Unresolved,
            Some(Some(0)) => return Outcome::Pass,
            Some(Some(_)) => Kind::Error,
            Some(None) => Kind::Crash,
            None => Kind::Timeout,
        };
        let [stdout, stderr] = plain_output(finished);
        let mut signature = vec![finished.ending()];
        let mut message = vec![format!("the command {}", finished.ending())];
        for output in ErrorOutput::of_streams(&stdout, &stderr) {
            // What it had printed when its time was up is a matter of chance.
            if kind != Kind::Timeout {
                signature.push(output.signature(values.iter().copied()));
            }
            message.push(output.excerpt().join("\n").trim_matches('\n').to_owned());
        }
        signature.retain(|words| !words.is_empty());
        Outcome::fail(kind, signature.join(" "), message.join("\n").trim_end())
    }
}

impl System for Program<'_> {
    type Error = Error;

    fn run(&self, job: &Job) -> Result<Attempt> {
        let values = self.values(&job.row);
        let folder = Folder::new()?;
        let path = folder.path().to_string_lossy();
        let words = Vec::from_iter(self.arguments(&values).iter().map(|texts| texts.join(&path)));
        let Some((program, arguments)) = words.split_first() else {
            bail!("the command is empty for {}", self.label(&job.row));
        };
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::null());
        command.envs(self.environment(&values)).env(FOLDER_VARIABLE, folder.path());
        let finished =
            process::run_apart(command, job.limit, process::KEPT).with_context(|| {
                format!("cannot run `{program}` for {}", printable(&self.label(&job.row)))
            })?;

        let outcome = self.outcome(&finished, &values);
        if outcome.failure().is_some() {
            self.failed_folders.add(&job.row, folder);
        }
        Ok(Attempt { outcome, output: plain_output(&finished).concat() })
    }

    fn replay(&self, row: &[ValueId], _: &[Given]) -> String {
        let values = self.values(row);
        shell::in_new_folder(FOLDER_VARIABLE, &self.environment(&values), &self.arguments(&values))
    }

    fn keep_files(&self, row: &[ValueId]) -> Option<String> {
        self.failed_folders.keep(row)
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

/// Standard output and standard error, without the codes for colours.
fn plain_output(finished: &Finished) -> [String; 2] {
    [&finished.stdout, &finished.stderr].map(|stream| strip_str(&stream.text()).to_string())
}

/// Warns where a script in `command` would not get the value that it seems to ask for.
fn warn_of_shell_slips(command: &[String], model: &Model, variables: &[String]) {
    let script = command.join(" ");
    for (factor, variable) in model.factors.iter().zip(variables) {
        let name = &factor.name;
        if script.contains(&format!("${{{name}}}")) {
            warn(format!(
                "`${{{name}}}` is `$` and then the value; a shell has it in `${variable}`"
            ));
        }
        if !variable.is_ascii() && script.contains(variable) {
            warn(format!("a shell cannot read `${variable}`; give it `{{{name}}}` as an argument"));
        }
    }
}

/// The name of the variable for each factor.
fn variables(model: &Model) -> Result<Vec<String>> {
    let mut variables = Vec::new();
    let mut seen = HashSet::new();
    for factor in &model.factors {
        let name = factor.name.replace(|letter: char| !letter.is_alphanumeric(), "_");
        let variable = format!("CT_VALUE_{name}");
        if !seen.insert(variable.clone()) {
            bail!("two factors would share the variable {variable}; rename one");
        }
        variables.push(variable);
    }
    Ok(variables)
}
