//! `cargo ct run`: any command, once for each row, and then narrowing.

mod earlier;
mod folders;
mod given_row;
mod plan;
mod program;
mod template;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, bail};
use ct_core::{History, Model, Options, Row, Run};
use ct_driver::{Driver, Findings, Reach, TimeLimits, process};

use crate::cli::RunArgs;
use crate::costly::Costly;
use crate::exit::Exit;
use crate::formats::model::ModelFile;
use crate::formats::text_file;
use crate::history;
use crate::output::console::Console;
use crate::output::publish::Publisher;
use plan::Plan;
use program::Program;

pub(crate) fn run(args: &RunArgs) -> Result<Exit> {
    check_outputs(args)?;
    let file = load_model(args)?;
    let model = &file.spelled;
    let costly = args.costly.of(&file)?;
    let program = Program::new(&file, args)?;
    let plan = Plan::new(&file, args, &costly)?;
    // A setting's rows stay on one machine.
    let batches = costly.batches(plan.runs(), |(row, _)| row);
    let elsewhere = args.array.left_to_others(&batches).concat();
    let mut runs = args.array.share(batches).concat();
    if runs.is_empty() && elsewhere.is_empty() {
        bail!("there are no rows to run");
    } else if runs.is_empty() {
        bail!("this shard has no rows to run; use no more shards than rows, or costly settings");
    }
    let mut driver = driver(&file, args, &program, &runs)?;

    // Rows that the user has listed keep their order, and are no sample to learn from.
    let history_file = history::of_model(&file.path, &args.command).filter(|_| plan.is_array());
    if let Some(history_file) = &history_file {
        runs = arranged(runs, &history_file.history, model, args, &costly);
    }
    process::defer_interruption();
    let extent = driver.run_planned(runs, args.narrow.on_failure())?;
    let elsewhere = Vec::from_iter(elsewhere.into_iter().map(|(row, _)| row));
    let (findings, reach) =
        narrow_and_explore(&mut driver, model, args, &costly, elsewhere.clone())?;
    let mut report = driver.report(&file.name, model, findings, extent);
    report.reach = reach;
    let log = driver.finish();
    if let Some(history_file) = history_file {
        history_file.learn(model, &log, report.causes());
    }

    // Only an array promises coverage, and it promises none of aliases. Other shards answer for their own rows.
    if report.coverage.take().is_some() && plan.is_array() {
        report.coverage = file.coverage(log.resolved_rows().chain(&elsewhere), 1).ok();
    }
    report.notes.extend(plan.surprises(&log));
    let mut publisher = Publisher::of_file(&args.report, &file);
    let exit = report.status().into();
    publisher.publish(&report, &log, exit)?;
    publisher.finish()?;
    Ok(exit)
}

/// The cases of `runs`, with the likeliest to fail first.
fn arranged(
    runs: Vec<(Row, Run)>,
    history: &History,
    model: &Model,
    args: &RunArgs,
    costly: &Costly,
) -> Vec<(Row, Run)> {
    let planned = Vec::from_iter(runs.into_iter().map(|(row, _)| row));
    let mut rows = history.arrange(model, planned.clone());
    // Each machine has a history of its own, which must not change what they run together.
    if args.array.shard.is_some() || !args.known.is_empty() {
        let planned = HashSet::<Row>::from_iter(planned);
        rows.retain(|row| planned.contains(row));
    }
    plan::as_cases(costly.grouped(rows))
}

/// Narrows the failures, and goes on with further rows if that is asked for.
fn narrow_and_explore(
    driver: &mut Driver<Error>,
    model: &Model,
    args: &RunArgs,
    costly: &Costly,
    elsewhere: Vec<Row>,
) -> Result<(Findings, Reach)> {
    let options =
        Options { costly: costly.factors.clone(), ..args.narrow.options(args.array.seed) };
    let mut findings = driver.narrow(model, options.clone())?;
    let Some(mut exploration) = args.explore.exploration(&args.array, elsewhere) else {
        return Ok((findings, Reach::default()));
    };
    let mut affordable = model.clone();
    if !costly.is_empty() {
        affordable.constraints.push(costly.is_as_in(driver.log().cases().map(|case| &case.row)));
    }
    while args.narrow.goes_on_after(&findings)
        && driver.explore(&affordable, findings.causes(), &mut exploration)?
    {
        findings = driver.narrow(model, options.clone())?;
    }
    exploration.reach.is_partial |= !costly.is_empty();
    Ok((findings, exploration.reach))
}

/// Refuses to write over an input.
fn check_outputs(args: &RunArgs) -> Result<()> {
    let mut inputs: Vec<&Path> = vec![&args.model.model];
    inputs.extend(args.rows.extend.as_deref());
    inputs.extend(args.only_rows.as_deref());
    inputs.extend(args.known.iter().map(PathBuf::as_path));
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

/// A driver that shows and saves its runs, and has those that were made earlier.
fn driver<'a>(
    file: &'a ModelFile,
    args: &'a RunArgs,
    program: &'a Program,
    runs: &[(Row, Run)],
) -> Result<Driver<'a, Error>> {
    let (results, earlier) = earlier::open(file, args, runs)?;
    let mut driver = Driver::new(program, TimeLimits::for_command(args.timeout), earlier.into());
    driver.set_jobs(args.jobs.into());
    driver.observe(Console::new(&file.name, program));
    if let Some(results) = results {
        driver.observe(results);
    }
    Ok(driver)
}
