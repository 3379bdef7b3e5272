//! `cargo ct run`: any command, once for each row, and then narrowing.

mod given_row;
mod plan;
mod program;
mod template;

use std::path::Path;

use anyhow::{Error, Result, bail};
use ct_core::{Row, Run};
use ct_driver::{Driver, TimeLimits, Wording};

use crate::cli::RunArgs;
use crate::exit::Exit;
use crate::formats::model::ModelFile;
use crate::formats::table::{Campaign, ResultsFile};
use crate::formats::text_file;
use crate::history;
use crate::output::console::Console;
use crate::output::publish::Publisher;
use plan::Plan;
use program::Program;

pub(crate) fn run(args: &RunArgs) -> Result<Exit> {
    check_outputs(args)?;
    let file = load_model(args)?;
    let model = &file.model;
    let plan = Plan::new(&file, args)?;
    let all_runs = plan.runs();
    let all_rows: Vec<Row> = all_runs.iter().map(|(row, _)| row.clone()).collect();
    let program = Program::new(&file, args, &all_rows)?;
    let mut runs = args.array.share(all_runs);
    let elsewhere = args.array.left_to_others(&all_rows);
    let mut driver = driver(&file, args, &program, &runs)?;
    if runs.is_empty() {
        bail!("there are no rows to run");
    }

    // Rows that the user has listed keep their order, and are no sample to learn from.
    let history_file = plan.is_array().then(|| history::of_model(&args.model.model, &args.command));
    if let Some(history_file) = &history_file {
        let rows = runs.into_iter().map(|(row, _)| row).collect();
        runs = plan::as_cases(history_file.history.arrange(model, rows));
    }
    let extent = driver.run_planned(runs, args.narrow.on_failure())?;
    let options = args.narrow.options(args.array.seed);
    let mut findings = driver.narrow(model, options.clone())?;
    let mut exploration = args.explore.exploration(&args.array, elsewhere);
    while let Some(exploration) = &mut exploration
        && args.narrow.goes_on_after(&findings)
        && driver.explore(model, findings.causes(), exploration)?
    {
        findings = driver.narrow(model, options.clone())?;
    }
    let mut report = driver.report(&file.name, model, findings, extent);
    report.reach = exploration.map(|exploration| exploration.reach).unwrap_or_default();
    let log = driver.finish();
    if let Some(history_file) = history_file {
        history_file.learn(model, &log, report.causes());
    }

    // Only an array promises coverage.
    if !plan.is_array() {
        report.coverage = None;
    }
    report.notes.extend(plan.surprises(&log));
    let mut publisher = Publisher::new(&args.report, Wording::VALUES);
    let exit = report.status().into();
    publisher.publish(&report, &log, exit)?;
    publisher.finish()?;
    Ok(exit)
}

/// Refuses to write over an input.
fn check_outputs(args: &RunArgs) -> Result<()> {
    let mut inputs: Vec<&Path> = vec![&args.model.model];
    inputs.extend(args.rows.extend.as_deref());
    inputs.extend(args.only_rows.as_deref());
    for output in [&args.results.results, &args.report.html, &args.report.junit] {
        text_file::check_distinct(output.as_deref(), inputs.iter().copied())?;
    }
    Ok(())
}

fn load_model(args: &RunArgs) -> Result<ModelFile> {
    let mut strength = args.array.strength;
    // One known failure promises no coverage, so little has to be covered again.
    if strength.is_none() && args.failing.is_some() {
        strength = Some(1);
    }
    ModelFile::load(&args.model.model, &args.model.syntax.options(), strength)
}

/// A driver that shows and saves its runs, and has those that `--resume` finds.
fn driver<'a>(
    file: &'a ModelFile,
    args: &'a RunArgs,
    program: &'a Program,
    runs: &[(Row, Run)],
) -> Result<Driver<'a, Error>> {
    let model = &file.model;
    let rows = runs.iter().map(|(row, _)| row);
    let campaign = Campaign::of_run(model, &args.command, rows, args.array.seed, &args.skip_status);
    let (results, resumed) = ResultsFile::open(args.results.options(), model, campaign)?;
    let mut driver = Driver::new(program, TimeLimits::for_command(args.timeout), resumed.into());
    driver.set_jobs(args.jobs.into());
    driver.observe(Console::new(&file.name, program));
    if let Some(results) = results {
        driver.observe(results);
    }
    Ok(driver)
}
