//! `cargo ct suspects`: from each cause to the lines of source that may be at fault.
//!
//! This is the second phase of BEN (Ghandehari et al.). A row with the cause, and the same row with
//! one value of the cause changed, differ in little but the faulty code.

mod lines;
mod locate;
mod print;
mod score;

use anyhow::Result;
use ct_core::Run;
use ct_driver::{Driver, RunLog};

use crate::cli::SuspectsArgs;
use crate::exit::Exit;
use crate::output::console::Console;
use crate::trace::{self, Function, Scope, Tracer};

pub(crate) fn run(args: &SuspectsArgs) -> Result<Exit> {
    let mut exit = Exit::NothingFailed;
    for function in trace::functions(&args.tests, Scope::from_flag(args.deps))? {
        exit = exit.max(examine(&function, args)?);
    }
    Ok(exit)
}

/// Runs the cases of `function`, narrows its failures, and prints each cause with its suspects.
fn examine(function: &Function, args: &SuspectsArgs) -> Result<Exit> {
    let description = &function.description;
    let model = &description.model;
    let mut driver = Driver::new(function, function.limits(), RunLog::default());
    driver.observe(Console::new(&description.name, function));
    let cases = description.cases.iter().map(|(_, row)| (row.clone(), Run::Case)).collect();
    let extent = driver.run_planned(cases, args.narrow.on_failure())?;
    let mut options = args.narrow.options(0);
    options.flaky |= description.is_flaky;
    let findings = driver.narrow(model, options)?;
    let mut report = driver.report(&description.name, model, findings, extent);
    let mut tracer = Tracer::new(function, driver.limits());
    driver.finish();

    let rankings = if args.all_cases {
        locate::by_all_cases(report.causes(), &description.cases, &mut tracer)?
    } else {
        locate::by_neighbours(report.causes(), model, &mut tracer)?
    };
    if args.json {
        print::json(&report, &rankings, &function.workspace)?;
    } else {
        print::text(&mut report, &rankings, &function.workspace)?;
    }
    Ok(report.status().into())
}
