//! Which functions are explored, and for how long.

use std::time::Duration;

use crate::input;
use crate::launch::LAUNCH;
use crate::results::Results;
use crate::suite::{Explore, Suite};

/// How many further rows are run unasked. They meet any four values of factors of three or so.
pub(super) const FURTHER_ROWS: usize = 1_000;

/// Unasked, a function is left out if its cases take longer than this each.
const SLOW_CASE: Duration = Duration::from_millis(50);

/// A case with several inputs may take that long for each, up to so many.
const INPUTS_ALLOWED_FOR: usize = 10;

/// The time for all that is explored unasked in one test binary…
const FOR_A_BINARY: Duration = Duration::from_secs(2);

/// …or in one function, where each has a process to itself.
const FOR_A_FUNCTION: Duration = Duration::from_millis(250);

/// The time that functions with a row that hangs may take on top of that, so as to leave the others theirs.
const FOR_HANGS: Duration = Duration::from_secs(2);

/// About what a row costs beyond its body, in a process that it shares and in one of its own.
pub(super) const SHARED_ROW: Duration = Duration::from_micros(60);
pub(super) const LONE_ROW: Duration = Duration::from_millis(3);

/// What one function may spend.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub(super) time: Duration,
    /// Whether the user has named that time. The rows then have no cap.
    pub(super) is_asked: bool,
}

/// The time that the functions of this process share.
pub(crate) struct Budget {
    left: Duration,
    left_for_hangs: Duration,
    /// The functions that are still to come.
    claims: Vec<Claim>,
}

struct Claim {
    module: &'static str,
    need: Duration,
}

impl Budget {
    pub(crate) const fn for_binary() -> Self {
        Budget { left: FOR_A_BINARY, left_for_hangs: FOR_HANGS, claims: Vec::new() }
    }

    pub(crate) const fn for_function() -> Self {
        Budget { left: FOR_A_FUNCTION, left_for_hangs: FOR_HANGS, claims: Vec::new() }
    }

    /// Keeps a share for `suite`, whose turn will come.
    pub(crate) fn reserve(&mut self, suite: &Suite, results: &Results) {
        if wanted(suite, results) == Explore::Briefly {
            self.claims.push(Claim { module: suite.module, need: need(suite, results) });
        }
    }

    /// What `suite` may spend, if anything. Each function after it keeps what it is likely to need,
    /// up to an equal share.
    pub(crate) fn allow(&mut self, suite: &Suite, results: &Results) -> Option<Allowance> {
        self.claims.retain(|claim| claim.module != suite.module);
        match wanted(suite, results) {
            Explore::Off => None,
            Explore::For(time) => Some(Allowance { time, is_asked: true }),
            Explore::Briefly => {
                let equal_share = self.left / (self.claims.len() as u32 + 1);
                let mut time = self.left;
                for claim in &self.claims {
                    time -= claim.need.min(equal_share);
                }
                Some(Allowance { time, is_asked: false })
            }
        }
    }

    pub(super) fn charge(&mut self, allowance: Allowance, spent: Duration, has_hung: bool) {
        if allowance.is_asked {
            return;
        }
        let forgiven = if has_hung { spent.min(self.left_for_hangs) } else { Duration::ZERO };
        self.left_for_hangs -= forgiven;
        self.left = self.left.saturating_sub(spent - forgiven);
    }
}

/// What the attribute and `CT_EXPLORE` ask for.
pub(crate) fn setting(suite: &Suite) -> Explore {
    match (suite.settings.explore, LAUNCH.exploring()) {
        (Explore::Off, _) => Explore::Off,
        (_, Ok(Some(for_all))) => for_all,
        (own, _) => own,
    }
}

/// The same, but off for a slow or flaky function unless the user gave a time.
pub(crate) fn wanted(suite: &Suite, results: &Results) -> Explore {
    let slow_case = SLOW_CASE * input::count(suite).min(INPUTS_ALLOWED_FOR) as u32;
    let is_slow = results.time_per_case().is_some_and(|time| time > slow_case);
    match setting(suite) {
        Explore::Briefly if is_slow || suite.settings.flaky => Explore::Off,
        setting => setting,
    }
}

/// A guess at the time that exploring `suite` to the end will take.
fn need(suite: &Suite, results: &Results) -> Duration {
    let body = results.time_per_case().unwrap_or_default();
    let cases = suite.array().len();
    let mut rows = FURTHER_ROWS;
    if suite.inputs.is_empty() {
        rows = rows.min((suite.model().combinations() as usize).saturating_sub(cases));
    }
    let per_row = if suite.settings.isolate { LONE_ROW } else { SHARED_ROW };
    (body / input::count(suite) as u32 + per_row) * rows as u32 + (body + LONE_ROW) * cases as u32
}
