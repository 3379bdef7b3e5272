//! The runs that were made before this one began: those of `--resume`, and those of `--known`.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use ct_core::{Row, Run};
use ct_driver::Record;

use crate::cli::RunArgs;
use crate::formats::model::ModelFile;
use crate::formats::table::{self, Campaign, Lookup, ResultsFile};

/// The table that is to have every run, if there is one, and the runs so far. `runs` are planned.
pub(super) fn open<'a>(
    file: &'a ModelFile,
    args: &'a RunArgs,
    runs: &[(Row, Run)],
) -> Result<(Option<ResultsFile<'a>>, Vec<Record>)> {
    let lookup = Lookup::of_file(file);
    let has_known = !args.known.is_empty();
    let known = if has_known { table::read_results(&args.known, &lookup)? } else { Vec::new() };

    let rows = file.aliases.fold_all(runs.iter().map(|(row, _)| row));
    let campaign = Campaign::of_run(
        &file.model,
        &args.command,
        rows.iter(),
        args.array.seed,
        &args.skip_status,
    );
    let (mut results, mut records) = ResultsFile::open(args.results.options(), lookup, campaign)?;
    if let Some(results) = &mut results {
        if results.hides_aliases() {
            restore_aliases(&mut records, runs, file);
        }
        for record in &known {
            results.append(record)?;
        }
    }
    records.extend(known);
    Ok((results, records))
}

/// Spells each case of `records` as it was planned, which is how it ran.
fn restore_aliases(records: &mut [Record], runs: &[(Row, Run)], file: &ModelFile) {
    let planned: HashSet<&Row> = runs.iter().map(|(row, _)| row).collect();
    let spellings: HashMap<Row, &Row> =
        runs.iter().map(|(row, _)| (file.aliases.fold(row), row)).collect();
    for case in records.iter_mut().filter(|record| record.is_case()) {
        if let Some(&spelled) = spellings.get(&case.row).filter(|_| !planned.contains(&case.row)) {
            case.row = spelled.clone();
        }
    }
}
