//! `cargo ct analyze`: what results from anywhere show, with no reruns.

mod analysis;
mod json;
mod next_rows;
mod text;

use anyhow::{Result, bail};
use ct_driver::{RunLog, Wording};

use crate::cli::AnalyzeArgs;
use crate::exit::Exit;
use crate::formats::model::ModelFile;
use crate::formats::table::{self, Lookup};
use crate::formats::text_file;
use crate::output::publish::{Publisher, print_line};
use analysis::Analysis;

pub(crate) fn run(args: &AnalyzeArgs) -> Result<Exit> {
    check_outputs(args)?;
    let file = ModelFile::load(&args.model.model, &args.model.syntax.options(), args.strength)?;
    let log = read_results(&file, args)?;
    let analysis = Analysis::new(&file, &log, args)?;

    if let Some(path) = &args.next {
        table::write_unrun(path, &file.model, &analysis.next_rows)?;
    }
    if args.report.json {
        print_line(&json::render(&analysis)?.to_string())?;
    } else {
        print_line(&text::render(&analysis))?;
    }
    let mut publisher = Publisher::new(&args.report, Wording::VALUES);
    publisher.add_to_page(&analysis.report, &log, &analysis.sample, &analysis.tree);
    let exit = analysis.report.status().into();
    publisher.tell_ci(&analysis.report, &log, exit);
    publisher.finish()?;
    Ok(exit)
}

/// Refuses to write over an input.
fn check_outputs(args: &AnalyzeArgs) -> Result<()> {
    for output in [&args.next, &args.report.html, &args.report.junit] {
        let inputs = args.results.iter().chain([&args.model.model]);
        text_file::check_distinct(output.as_deref(), inputs.map(|path| path.as_path()))?;
    }
    Ok(())
}

fn read_results(file: &ModelFile, args: &AnalyzeArgs) -> Result<RunLog> {
    let lookup = Lookup::of_file(file);
    let mut records = Vec::new();
    for path in &args.results {
        records.extend(table::read_results(path, &lookup)?);
    }
    if records.is_empty() {
        bail!("the results have no row with an outcome");
    }
    Ok(records.into())
}
