//! `cargo ct run`: any command, once for each row, and then narrowing.

mod program;
mod template;

use anyhow::{Context, Result, bail};
use ct_core::{Choice, Level, Row, Run, Schema};

use crate::cargo;
use crate::cli::RunArgs;
use crate::commands::generate;
use crate::executor::{Executor, remember};
use crate::exit::Exit;
use crate::formats::model::ModelFile;
use crate::formats::table::{Campaign, Lookup, ResultsFile, Table};
use crate::formats::text_file;
use crate::message::hint;
use crate::output::publish;
use program::Program;

pub(crate) fn run(args: &RunArgs) -> Result<Exit> {
    let inputs = || {
        [Some(&args.model.model), args.rows.extend.as_ref(), args.only_rows.as_ref()]
            .into_iter()
            .flatten()
            .map(|path| path.as_path())
    };
    [&args.results.results, &args.report.html]
        .iter()
        .try_for_each(|output| text_file::check_distinct(output.as_deref(), inputs()))?;
    // One known failure promises no coverage, so little has to be covered again.
    let strength = args.array.strength.or(args.failing.as_ref().map(|_| 1));
    let file = ModelFile::load(&args.model.model, &args.model.syntax.options(), strength)?;
    let (rows, runs): (Vec<Row>, Vec<Run>) = planned(&file, args)?.into_iter().unzip();
    let program = Program::new(&file, args, &rows)?;
    let mut own = args.array.share(rows.iter().cloned().zip(runs).collect());

    let own_rows = own.iter().map(|(row, _)| row);
    let campaign =
        Campaign::of_run(&file.model, &args.command, own_rows, args.array.seed, &args.skip_status);
    let (results, resumed) = ResultsFile::open(args.results.options(), &file.model, campaign)?;
    let mut executor = Executor::new(&file.name, &program, args.jobs.into(), results, resumed);
    if own.is_empty() {
        bail!("there are no rows to run");
    }
    let is_array = args.failing.is_none() && args.only_rows.is_none();
    let model_path = args.model.model.canonicalize().unwrap_or_default();
    let memory = is_array.then(|| cargo::memory(None, &model_path, &args.command));
    if let Some(memory) = &memory {
        let rows =
            memory.history.arrange(&file.model, own.into_iter().map(|(row, _)| row).collect());
        own = rows.into_iter().map(|row| (row, Run::Case)).collect();
    }
    let is_whole = executor.run_planned(own, args.narrow.fail_fast)?;
    let diagnosis = executor.narrow(&file.model, args.narrow.options(args.array.seed))?;
    // Only an array promises coverage, and a shard only its part of it.
    let mut report = executor.report(&file.name, &file.model, diagnosis, is_whole);
    report.coverage = report.coverage.filter(|_| is_array);
    report.is_narrowed = args.narrow.narrow != Level::Off;
    let records = executor.finish();
    memory
        .into_iter()
        .for_each(|memory| remember(memory, &file.model, &records, &report.diagnosis.causes));
    if let Some(failing) = rows.last().filter(|_| args.failing.is_some()) {
        for record in records.iter().filter(|record| {
            record.run == Run::Case
                && record.outcome.failure().is_some() != (record.row == *failing)
        }) {
            report.notes.push(
                if record.row == *failing {
                    "the `--failing` row did not fail"
                } else {
                    "the `--passing` row did not pass"
                }
                .into(),
            );
        }
    }
    publish::print(&report, &args.report, false)?;
    publish::write_page(&args.report, &publish::section(&args.report, &report, &records, false))?;
    Ok(publish::exit(&report))
}

/// The rows to run before any narrowing, on all machines together.
fn planned(file: &ModelFile, args: &RunArgs) -> Result<Vec<(Row, Run)>> {
    let lookup = Lookup::of_file(file);
    let rows = if let Some(path) = &args.only_rows {
        let table = Table::read(path, &lookup)?;
        return Ok(table.rows()?.into_iter().zip(table.runs()).collect());
    } else if let Some(failing) = &args.failing {
        let passing = args
            .passing
            .as_ref()
            .map(|text| parse_row(text, &lookup, None))
            .transpose()
            .context("--passing")?;
        let failing = parse_row(failing, &lookup, passing.as_ref()).context("--failing")?;
        if passing.as_ref() == Some(&failing) {
            bail!("`--failing` and `--passing` are the same row");
        }
        passing.into_iter().chain([failing]).collect()
    } else {
        generate::array(file, &args.rows, &args.array.generator())?.rows
    };
    Ok(rows.into_iter().map(|row| (row, Run::Case)).collect())
}

/// Reads one CSV record of `Name=value` fields. The other factors are as in `others`, or else at their first values.
fn parse_row(text: &str, lookup: &Lookup, others: Option<&Row>) -> Result<Row> {
    let mut records =
        csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes()).into_records();
    let mut schema = Schema::default();
    for field in
        records.next().transpose()?.iter().flatten().filter(|field| !field.trim().is_empty())
    {
        let named = field
            .match_indices('=')
            .find_map(|(at, _)| Some((lookup.factor(&field[..at])?, &field[at + 1..])));
        let Some((factor, value)) = named else {
            let (name, _) = field
                .split_once('=')
                .with_context(|| format!("expected `Name=value`, found `{field}`"))?;
            bail!(
                "there is no factor `{}`{}",
                name.trim(),
                hint(name.trim(), lookup.model.factors.iter().map(|factor| &*factor.name))
            );
        };
        if schema.value(factor).is_some() {
            bail!("`{}` is given twice", lookup.model.factors[factor].name);
        }
        schema = schema.with(Choice { factor, value: lookup.value(factor, value)? });
    }
    let mut space = lookup.model.space()?;
    let as_others = others.map(|others| {
        others
            .iter()
            .enumerate()
            .map(|(factor, &other)| schema.value(factor).unwrap_or(other))
            .collect::<Row>()
    });
    as_others
        .filter(|row| space.allows(row))
        .or_else(|| space.complete(&schema))
        .context("the values break the model's constraints")
}
