//! How likely each line is to hold the fault.
//!
//! A region is a *clue* as far as failing runs execute it and passing ones do not. The fault is in
//! a clue, in the condition that leads into it, or in what was computed before it:
//!
//! ```text
//!                        failing   passing   share of the clue's weight
//! let limit = size / 2;    ran       ran     0.24
//! if cost > limit {        ran       ran     0.7
//!     cost = 0;            ran        -      1
//! }
//! cost *= 2;               ran       ran     0
//! ```
//!
//! The numbers were tuned on mutants of two crates, and the ranking hardly depends on them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::outline::{Body, Line};
use super::runs::Contrast;
use super::sources::{Owner, Sources};
use crate::trace::{Counts, Region};

/// A fault is executed by every run that fails of it, so a region that some miss is all but ruled out.
const RECALL_POWER: i32 = 12;

/// A fault may be executed without harm, so passing runs tell less against a region.
const PRECISION_POWER: i32 = 4;

/// A function that only the failing runs enter lies further from where they part ways with the others.
const BEYOND_THE_BRANCH: f64 = 0.7;

/// The share of a clue's weight for the conditions that lead into it.
const CONDITION: f64 = 0.7;

/// That for the earlier lines of its function, and what is left of it with each line further up.
const EARLIER: f64 = 0.3;
const FADING: f64 = 0.9;

/// What the place of a panic weighs beside the best clue, and what is left of that for each caller.
const PANIC: f64 = 10.0;
const CALLER: f64 = 0.1;

/// A line has this many ways to be wrong, and one more for each of its first few operators and literals.
const PLAIN_LINE: f64 = 0.5;
const MAX_OPERATIONS: usize = 3;

/// The share of their weight that lines keep in the tests' own helpers, and in dependencies of dependencies.
const IN_TESTS: f64 = 0.1;
const INDIRECT: f64 = 0.25;

/// Clues that weigh less than this beside the best one are passed over.
const NEGLIGIBLE: f64 = 1e-4;

/// Ochiai's coefficients differ little, so that weights in their order need a high power.
const OCHIAI_POWER: i32 = 30;

/// The weight of each line that has any, by file and number.
pub(super) type Weights = BTreeMap<(Arc<Path>, usize), f64>;

/// Weighs lines by the clues and the panic of `contrast`.
pub(super) fn by_contrast(contrast: &Contrast, sources: &mut Sources) -> Weights {
    let mut spreader =
        Spreader { weights: Weights::new(), executed: executed_lines(contrast), sources };
    let clues = clues(contrast, spreader.sources);
    let best = clues.values().copied().fold(0.0, f64::max);
    for (region, weight) in clues {
        if weight > NEGLIGIBLE * best {
            spreader.spread(region, weight / best, Counting::Exact);
        }
    }

    let traced: HashSet<&Arc<Path>> =
        regions(&contrast.failing).map(|region| &region.file).collect();
    let mut weight = PANIC;
    for frame in &contrast.stack {
        let place = Region { file: frame.file.clone(), start: frame.position, end: frame.position };
        // A test's helper that panics has only noticed the fault.
        if traced.contains(&place.file)
            && spreader.sources.owner(&place.file, place.start.line) != Owner::Tests
        {
            spreader.spread(&place, weight, Counting::Unwound);
            weight *= CALLER;
        }
    }

    let mut weights = spreader.weights;
    for ((file, number), weight) in &mut weights {
        *weight *= prior(&sources.outline(file).lines[*number], &sources.owner(file, *number));
    }
    weights
}

/// Weighs lines by Ochiai's coefficient, and by nothing else.
pub(super) fn by_ochiai(contrast: &Contrast, sources: &mut Sources) -> Weights {
    let failing = [&contrast.failing[..], &contrast.failing_alike].concat();
    let mut weights = Weights::new();
    for region in HashSet::<&Region>::from_iter(regions(&failing)) {
        let failed = runs_through(region, &failing, 1);
        let passed = runs_through(region, &contrast.passing, 1);
        let coefficient = failed / (failing.len() as f64 * (failed + passed)).sqrt();
        for number in region.start.line..=region.end.line {
            raise(&mut weights, sources, &region.file, number, coefficient.powi(OCHIAI_POWER));
        }
    }
    weights
}

/// The weight of each region that a failing run executed.
fn clues<'r>(contrast: &Contrast<'r>, sources: &mut Sources) -> HashMap<&'r Region, f64> {
    let Contrast { failing, failing_alike, passing, .. } = contrast;
    let entered = bodies_entered(passing, sources);
    let mut clues = HashMap::new();
    for region in HashSet::<&Region>::from_iter(regions(failing)) {
        let Some(body) = body_of(region, sources) else { continue };
        let is_shared = entered.contains(&(region.file.clone(), body.clone()));
        if body.may_follow_failure && !is_shared {
            continue;
        }
        let count = failing.len() as f64;
        let recall = runs_through(region, failing, 1) / count;
        // A loop may need some number of turns to go wrong, so a pass with fewer does not clear it.
        let fewest =
            failing.iter().map(|run| run.get(region).copied().unwrap_or(1)).min().unwrap_or(1);
        let precision = count / (count + runs_through(region, passing, fewest));
        let alike =
            (runs_through(region, failing_alike, 1) + 1.0) / (failing_alike.len() + 1) as f64;
        let nearness = if is_shared { 1.0 } else { BEYOND_THE_BRANCH };
        let weight = recall.powi(RECALL_POWER) * precision.powi(PRECISION_POWER) * alike * nearness;
        clues.insert(region, weight);
    }
    clues
}

/// The functions that any of `runs` has entered.
fn bodies_entered(runs: &[&Counts], sources: &mut Sources) -> HashSet<(Arc<Path>, Body)> {
    let distinct = HashSet::<&Region>::from_iter(regions(runs));
    let with_body = |region: &Region| Some((region.file.clone(), body_of(region, sources)?));
    distinct.into_iter().filter_map(with_body).collect()
}

fn body_of(region: &Region, sources: &mut Sources) -> Option<Body> {
    sources.outline(&region.file).lines.get(region.start.line)?.body.clone()
}

/// For each line, the share of the failing runs that executed some of it.
fn executed_lines(contrast: &Contrast) -> Weights {
    let mut shares = Weights::new();
    for region in HashSet::<&Region>::from_iter(regions(&contrast.failing)) {
        let share = runs_through(region, &contrast.failing, 1) / contrast.failing.len() as f64;
        for number in region.start.line..=region.end.line {
            let best = shares.entry((region.file.clone(), number)).or_default();
            *best = best.max(share);
        }
    }
    shares
}

/// How far the counts of a function can be believed.
#[derive(Clone, Copy, PartialEq)]
enum Counting {
    Exact,
    /// A panic went through it. LLVM works out most counts from others, as if every call returned.
    Unwound,
}

/// Gives the weight of clues to lines.
struct Spreader<'s> {
    weights: Weights,
    executed: Weights,
    sources: &'s mut Sources,
}

impl Spreader<'_> {
    fn spread(&mut self, clue: &Region, weight: f64, counting: Counting) {
        let Some(body) = body_of(clue, self.sources) else { return };
        let Region { file, start, end } = clue;
        let first = start.line;
        for number in first..=end.line {
            raise(&mut self.weights, self.sources, file, number, weight);
        }
        for &number in self.sources.outline(file).conditions(*start) {
            raise(&mut self.weights, self.sources, file, number, CONDITION * weight);
        }
        let mut share = EARLIER;
        for number in (*body.lines.start()..first).rev() {
            share *= FADING;
            let executed = match counting {
                Counting::Exact => {
                    self.executed.get(&(file.clone(), number)).copied().unwrap_or(0.0)
                }
                Counting::Unwound => 1.0,
            };
            let own = share * executed.powi(RECALL_POWER) * weight;
            raise(&mut self.weights, self.sources, file, number, own);
        }
    }
}

/// Gives a line at least `weight`, if it is code.
fn raise(
    weights: &mut Weights,
    sources: &mut Sources,
    file: &Arc<Path>,
    number: usize,
    weight: f64,
) {
    let is_code = sources.outline(file).lines.get(number).is_some_and(|line| line.is_code);
    if is_code && weight > 0.0 {
        let own = weights.entry((file.clone(), number)).or_default();
        *own = own.max(weight);
    }
}

/// How likely `line` is to be wrong, before any run is looked at.
fn prior(line: &Line, owner: &Owner) -> f64 {
    let ways = PLAIN_LINE + line.operations.min(MAX_OPERATIONS) as f64;
    match owner {
        Owner::Subject => ways,
        Owner::Tests => ways * IN_TESTS,
        Owner::Indirect => ways * INDIRECT,
    }
}

fn regions<'r>(runs: &[&'r Counts]) -> impl Iterator<Item = &'r Region> {
    runs.iter().flat_map(|run| run.keys())
}

/// How many of `runs` executed `region` at least so many `times`.
fn runs_through(region: &Region, runs: &[&Counts], times: usize) -> f64 {
    runs.iter().filter(|run| run.get(region).is_some_and(|&count| count >= times)).count() as f64
}
