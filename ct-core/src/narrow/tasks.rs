//! The checks that hypotheses are put to, in their order.

use std::collections::VecDeque;

use super::inside::{Depth, Host, Scope};
use super::knowledge::Knowledge;
use super::options::Level;
use super::outside::Reach;
use super::sweep::Sweep;
use crate::Row;
use crate::lean::CollectVec;

/// So many causes that were refuted, or that are beyond one for each failure, suggest that the test is
/// random. Rows are then repeated even at `normal`.
const SURPRISES_BEFORE_REPEATS: usize = 6;

/// How many failing cases have their pending schemas settled.
const CASES_SETTLED: usize = 12;

/// One item of the agenda.
#[derive(Clone)]
pub(super) enum Task {
    /// Do this for the hypothesis at a position.
    For(usize, Check),
    /// Cover what lies outside the hypotheses, in this part of the requirements.
    Outside(usize, Reach),
    /// Find what the unresolved rows have in common, so as to work around it.
    LearnSkips,
    /// Settle the pending schemas of this failing row.
    Settle(Row),
    /// Run the small cubes whole.
    Exhaust,
    /// Look for a row that passes, after so many tries.
    SeekPass(usize),
    /// Go on with a sweep, for at most so many rows.
    Sweep(Box<Sweep>, usize),
    Rows(Vec<Row>),
}

/// What is done for each fault.
#[derive(Clone, Copy)]
pub(super) enum Check {
    Transplant(Host),
    /// Try rows inside its cube.
    Inside(Depth, Scope),
    /// Check it against a few pairs, to catch one that needs `x || y` as well.
    Probe,
    /// Try it with one value given up for any other, in a row for each of its values.
    Neighbours,
    /// Put it in plainer words, if there are any.
    Reword,
    /// Repeat the runs on which it rests, where one run is not to be trusted.
    Verify,
    /// Repeat enough runs to rule out chance.
    Repeat,
}

/// The tasks up to `level`, each with the level that wants it. The requirements have so many `parts`,
/// and there have been so many `refutations`.
pub(super) fn plan(
    known: &Knowledge,
    level: Level,
    parts: usize,
    refutations: usize,
) -> VecDeque<(Level, Task)> {
    let outside = |reach| (0..parts).map(|part| Task::Outside(part, reach)).collect_vec();
    let each = |check| for_each_fault(known, check);
    let faults = known.theory.faults();

    // One signature is that of skips.
    let surplus = (faults.len() + 1).saturating_sub(known.evidence.signature_count());
    let is_erratic = refutations + surplus >= SURPRISES_BEFORE_REPEATS;
    let early_repeats = if is_erratic { each(Check::Repeat) } else { Vec::new() };
    let always_fails = faults.iter().any(|fault| fault.cube.sides().is_empty());
    let seek_pass = if always_fails { vec![Task::SeekPass(0)] } else { Vec::new() };

    // Each step comes before those whose tuples its rows also cover.
    let steps: Vec<(Level, Vec<Task>)> = vec![
        (Level::Normal, early_repeats),
        (Level::Normal, each(Check::Transplant(Host::FirstValues))),
        (Level::Normal, each(Check::Transplant(Host::NearLongerCauses))),
        (Level::Check, each(Check::Inside(Depth::Values, Scope::Alone))),
        (Level::Check, each(Check::Verify)),
        (Level::Check, seek_pass),
        (Level::Normal, outside(Reach::Near)),
        (Level::Normal, each(Check::Inside(Depth::Sets, Scope::Alone))),
        (Level::Normal, each(Check::Inside(Depth::Corners, Scope::Alone))),
        (Level::Normal, each(Check::Probe)),
        (Level::Normal, each(Check::Neighbours)),
        (Level::Normal, each(Check::Inside(Depth::Values, Scope::Family))),
        (Level::Check, each(Check::Reword)),
        (Level::Check, each(Check::Inside(Depth::Values, Scope::Whole))),
        (Level::Check, vec![Task::LearnSkips]),
        (Level::Thorough, each(Check::Repeat)),
        (Level::Thorough, each(Check::Transplant(Host::LeastValues))),
        (Level::Thorough, each(Check::Transplant(Host::GreatestValues))),
        (Level::Thorough, each(Check::Inside(Depth::Corners, Scope::Whole))),
        (Level::Thorough, settlements(known)),
        (Level::Thorough, outside(Reach::Far)),
        (Level::Thorough, each(Check::Inside(Depth::Pairs, Scope::Alone))),
        (Level::Thorough, each(Check::Inside(Depth::Pairs, Scope::Family))),
        (Level::Thorough, each(Check::Inside(Depth::Pairs, Scope::Whole))),
        (Level::Thorough, each(Check::Inside(Depth::Triples, Scope::Alone))),
        (Level::Thorough, vec![Task::Exhaust]),
        (Level::Thorough, each(Check::Repeat)),
        (Level::Thorough, vec![Task::LearnSkips]),
    ];
    let mut agenda = VecDeque::new();
    for (wanted_by, tasks) in steps {
        if wanted_by <= level {
            agenda.extend(tasks.into_iter().map(|task| (wanted_by, task)));
        }
    }
    agenda
}

fn for_each_fault(known: &Knowledge, check: Check) -> Vec<Task> {
    let mut tasks = Vec::new();
    for (at, hypothesis) in known.theory.hypotheses().iter().enumerate() {
        if hypothesis.is_fault() {
            tasks.push(Task::For(at, check));
        }
    }
    tasks
}

fn settlements(known: &Knowledge) -> Vec<Task> {
    let mut cases = known.evidence.failing();
    cases.retain(|trial| trial.case.is_some());
    cases.truncate(CASES_SETTLED);
    cases.iter().map(|case| Task::Settle(case.row.clone())).collect_vec()
}
