//! `cargo ct analyze`: what results from anywhere show, with no reruns.

mod analysis;
mod json;
mod next_rows;
mod text;

use anyhow::Result;
use ct_driver::RunLog;

use crate::cli::AnalyzeArgs;
use crate::exit::Exit;
use crate::formats::model::ModelFile;
use crate::formats::table::{self, Lookup};
use crate::formats::text_file;
use crate::output::publish::Publisher;
use crate::stream;
use analysis::Analysis;

pub(crate) fn run(args: &AnalyzeArgs) -> Result<Exit> {
    check_outputs(args)?;
    let file = ModelFile::load(&args.model.model, &args.model.syntax.options(), args.strength)?;
    let lookup = Lookup::of_file(&file);
    let log = RunLog::from(table::read_results(&args.results, &lookup)?);
    let analysis = Analysis::new(&file, &log, args)?;

    if let Some(path) = &args.next {
        table::write_unrun(path, lookup, &analysis.next_rows)?;
    }
    if args.report.json {
        stream::print_json(&json::render(&analysis)?.to_string())?;
    } else {
        stream::print_text(&text::render(&analysis))?;
    }
    let mut publisher = Publisher::of_file(&args.report, &file);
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
