//! `cargo ct minimize`: the fewest rows that keep a coverage. It only prints, and deletes nothing.

mod cover;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use ct_core::{Coverage, Outcome, Run};

use crate::cli::{Cost, MinimizeArgs};
use crate::exit::Exit;
use crate::formats::model::ModelFile;
use crate::formats::table::{Lookup, Table};
use crate::message::warn;
use crate::output::publish;
use crate::trace::{self, Function};
use cover::Cover;

pub(crate) fn run(args: &MinimizeArgs) -> Result<Exit> {
    match (&args.tests.filter, &args.rows) {
        _ if args.by_coverage => {
            let functions = trace::functions(&args.tests, args.deps)?;
            functions.iter().try_fold(Exit::NothingFailed, |exit, function| {
                Ok(exit.max(by_code(function, args.by)?))
            })
        }
        (Some(model), Some(rows)) => by_tuples(Path::new(model), rows, args),
        _ => bail!("give a model and a table of rows, or `--by-coverage`"),
    }
}

fn verdict(cover: &Cover) -> &'static str {
    if cover.is_exact {
        "exact: nothing less does"
    } else {
        "near the minimum, but not proven to be it"
    }
}

fn by_tuples(model: &Path, rows: &Path, args: &MinimizeArgs) -> Result<Exit> {
    let file = ModelFile::load(model, &args.syntax.options(), args.strength)?;
    let lookup = Lookup::of_file(&file);
    let table = Table::read(rows, &lookup)?;
    let rows = table.rows()?;
    let cover = cover::cheapest(&Coverage::tuples_of(&file.model, &rows)?, &vec![1; rows.len()]);
    publish::print_line(table.excerpt(&cover.chosen)?.trim_end_matches('\n'))?;
    eprintln!(
        "{} of {} rows keep the coverage at t = {} ({})",
        cover.chosen.len(),
        rows.len(),
        file.model.strength,
        verdict(&cover)
    );
    Ok(Exit::NothingFailed)
}

fn by_code(function: &Function, by: Cost) -> Result<Exit> {
    let description = &function.description;
    let (mut numbers, mut sets, mut times, mut exit) =
        (BTreeMap::new(), Vec::new(), Vec::new(), Exit::NothingFailed);
    for (at, (name, row)) in description.cases.iter().enumerate() {
        let trace = function.trace(row, Run::Case)?;
        let regions = trace
            .counts
            .into_iter()
            .flatten()
            .filter(|_| trace.outcome != Outcome::Unresolved)
            .map(|(region, _)| Ok(region));
        // A failing case is an element of its own, so that the smaller suite fails too.
        let own = trace.outcome.failure().map(|_| Err(at));
        if own.is_some() {
            warn(format!("{name} fails, so it is kept"));
            exit = Exit::SomethingFailed;
        }
        let number = |element| {
            let next = numbers.len() as u32;
            *numbers.entry(element).or_insert(next)
        };
        sets.push(regions.chain(own).map(number).collect());
        times.push(trace.elapsed.as_micros().max(1) as u64);
    }
    if numbers.is_empty() {
        warn(format!(
            "{} runs no code outside itself; to measure dependencies, give `--deps`",
            description.name
        ));
        return Ok(exit);
    }
    let cover =
        cover::cheapest(&sets, &if by == Cost::Time { times.clone() } else { vec![1; sets.len()] });
    let share =
        100 * cover.chosen.iter().map(|&at| times[at]).sum::<u64>() / times.iter().sum::<u64>();
    let line = |&at: &usize| {
        let cells: Vec<String> = description
            .model
            .labels(&description.cases[at].1)
            .map(|(name, label)| format!("{name} = {label}"))
            .collect();
        format!("\ninclude({}),", cells.join(", "))
    };
    let head = format!(
        "// {}: {} of {} cases, in {share}% of the time, keep the code coverage ({})",
        description.name,
        cover.chosen.len(),
        sets.len(),
        verdict(&cover)
    );
    publish::print_line(&(head + &cover.chosen.iter().map(line).collect::<String>()))?;
    Ok(exit)
}
