//! `cargo ct suspects`: from each cause to the blocks of source that may be at fault.
//!
//! The test finds its causes as it does under `cargo test`. For each, `runs` traces rows that fail and
//! rows that pass, `score` weighs every line by them, and `blocks` cuts out where most weight lies.

mod blocks;
mod outline;
mod print;
mod runs;
mod score;
mod sources;
mod stack;

use anyhow::Result;
use ct_driver::test_binary::HandedCause;

use crate::cargo;
use crate::cli::SuspectsArgs;
use crate::exit::Exit;
use crate::trace::{self, Function, Scope};
use blocks::Block;
use runs::{Contrast, Runs};
use sources::Sources;

const NO_DIFFERENCE: &str = "no line outside the test sets the failing runs apart; if the fault is \
                             in a dependency, give `--deps`";

/// The suspects for one cause.
struct Ranking {
    /// The best first, or why there are none.
    blocks: Result<Vec<Block>, &'static str>,
    /// How many runs were traced for it, beside those for earlier causes.
    traced: usize,
}

pub(crate) fn run(args: &SuspectsArgs) -> Result<Exit> {
    let metadata = cargo::metadata(args.tests.packages.manifest_path.as_deref())?;
    let mut sources = Sources::new(&metadata);
    let mut exit = Exit::NothingFailed;
    for function in trace::functions(&metadata, &args.tests, Scope::from_flag(args.deps))? {
        let report = function.report(args.narrow.as_deref())?;
        let rankings = rank_all(&function, &report.causes, &mut sources, args.all_cases)?;
        if args.json {
            print::json(&report, &rankings, &function.workspace)?;
        } else {
            print::text(&report, &rankings, &function.workspace)?;
        }
        if !report.has_passed {
            exit = Exit::SomethingFailed;
        }
    }
    Ok(exit)
}

fn rank_all(
    function: &Function,
    causes: &[HandedCause],
    sources: &mut Sources,
    by_ochiai: bool,
) -> Result<Vec<Ranking>> {
    let mut runs = Runs::new(function);
    let mut rankings = Vec::new();
    for cause in causes {
        let earlier = runs.count();
        let contrast = if by_ochiai { runs.all_cases(cause)? } else { runs.around(cause)? };
        let blocks = contrast.and_then(|contrast| rank(&contrast, sources, by_ochiai));
        rankings.push(Ranking { blocks, traced: runs.count() - earlier });
    }
    Ok(rankings)
}

fn rank(
    contrast: &Contrast,
    sources: &mut Sources,
    by_ochiai: bool,
) -> Result<Vec<Block>, &'static str> {
    let weights = match by_ochiai {
        true => score::by_ochiai(contrast, sources),
        false => score::by_contrast(contrast, sources),
    };
    let blocks = blocks::cut(weights, sources);
    if blocks.is_empty() { Err(NO_DIFFERENCE) } else { Ok(blocks) }
}
