//! `cargo ct minimize`: the fewest rows that keep a coverage. It only prints, and deletes nothing.

mod by_code;
mod by_tuples;
mod cover;

use std::path::Path;

use anyhow::{Result, bail};

use crate::cli::MinimizeArgs;
use crate::exit::Exit;

pub(crate) fn run(args: &MinimizeArgs) -> Result<Exit> {
    if args.by_coverage {
        return by_code::run(args);
    }
    // Without `--by-coverage`, the argument that would filter the tests names the model.
    let (Some(model), Some(rows)) = (&args.tests.filter, &args.rows) else {
        bail!("give a model and a table of rows, or `--by-coverage`");
    };
    by_tuples::run(Path::new(model), rows, args)
}
