//! What narrowing finds, and what that costs.
//!
//! ```text
//! cargo bench --bench narrowing -- [--data FOLDER] [--only SUITE,…] [--classics false]
//!     [--runs N] [--seed N] [--each true]
//! ```
//!
//! `FOLDER` has `subjects/real`, `subjects/hard` and `truth-tables`. `--each` prints every subject.
//! The suite `order` measures the order of the cases instead. Add `--profile dev` before the `--` to
//! time a debug build.

mod boxes;
mod certainty;
#[path = "../support/flags.rs"]
mod flags;
mod large;
#[path = "../support/models.rs"]
mod models;
mod order;
mod play;
mod relations;
mod schemas;
mod subjects;

use std::path::PathBuf;

use flags::flag;
use subjects::Subject;

fn main() {
    let first: u64 = flag("seed").unwrap_or(0);
    let runs: u64 = flag("runs").unwrap_or(30);
    let data: Option<PathBuf> = flag("data");
    schemas::run(data.as_deref(), first..first + runs);
    boxes::run(first..first + runs);
    certainty::run(first);
    large::run(first);
    if let Some(folder) = data.filter(|_| flags::is_selected("order")) {
        order::run(&Subject::published(&folder.join("subjects/real")), first..first + runs);
    }
}
