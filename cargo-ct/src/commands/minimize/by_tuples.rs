//! The fewest rows of a table that cover the same combinations of values.

use std::path::Path;

use anyhow::Result;
use ct_core::Coverage;

use super::cover;
use crate::cli::MinimizeArgs;
use crate::exit::Exit;
use crate::formats::model::ModelFile;
use crate::formats::table::{Lookup, Table};
use crate::stream;

pub(super) fn run(model: &Path, table: &Path, args: &MinimizeArgs) -> Result<Exit> {
    let file = ModelFile::load(model, &args.syntax.options(), args.strength)?;
    let lookup = Lookup::of_file(&file);
    let table = Table::read(table, &lookup)?;
    let rows = file.aliases.fold_all(&table.rows()?);
    let tuples = Coverage::tuples_of(&file.model, &rows)?;
    let cover = cover::cheapest(&tuples, &vec![1; rows.len()]);
    stream::print_data(&table.excerpt(&cover.chosen)?)?;
    stream::say(&format!(
        "{} of {} rows keep the coverage at t = {} ({})",
        cover.chosen.len(),
        rows.len(),
        file.model.strength,
        cover.guarantee()
    ));
    Ok(Exit::NothingFailed)
}
