//! The cases that have run in this process, and when their functions are concluded.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::conclude::{Conclusion, Harness, conclude, forget_report, remember};
use crate::journal::Journal;
use crate::ledger::Ledger;
use crate::start::START;
use crate::suite::Suite;

type Ledgers = Vec<(&'static Suite, Ledger)>;

static LEDGERS: Mutex<Ledgers> = Mutex::new(Vec::new());

/// Whether a replay has found its function.
pub(crate) static HAS_REPLAYED: AtomicBool = AtomicBool::new(false);

pub(crate) fn ledgers() -> MutexGuard<'static, Ledgers> {
    LEDGERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn record(suite: &'static Suite, entries: Ledger) {
    let mut ledgers = ledgers();
    match ledgers.binary_search_by_key(&suite.module, |(known, _)| known.module) {
        Ok(at) => ledgers[at].1.append(entries),
        Err(at) => ledgers.insert(at, (suite, entries)),
    }
}

/// Concludes every function that has run. Returns false if that found a failure beyond the cases'.
pub(crate) fn finish_all(harness: Harness) -> bool {
    let ledgers = std::mem::take(&mut *ledgers());
    let finished =
        ledgers.into_iter().map(|(suite, mut ledger)| finish(suite, &mut ledger, harness, true));
    finished.filter(|is_green| !is_green).count() == 0
}

/// Concludes `suite` from inside one of its cases, for where there is no exit hook.
pub(crate) fn finish_early(suite: &'static Suite) -> bool {
    let mut ledgers = ledgers();
    let Some((_, ledger)) = ledgers.iter_mut().find(|(known, _)| known.module == suite.module)
    else {
        return true;
    };
    finish(suite, ledger, Harness::Libtest, false)
}

fn finish(suite: &'static Suite, own: &mut Ledger, harness: Harness, is_last_chance: bool) -> bool {
    let failed_here = own.has_failed();
    let journal =
        Journal::open(suite).and_then(|journal| Some((journal.exchange(own).ok()?, journal)));
    let all = journal.as_ref().map_or(&*own, |(all, _)| all);
    let mut rows: Vec<_> = all.cases().map(|record| &record.row).collect();
    rows.sort();
    let is_complete = suite.cases[..suite.array_size()]
        .iter()
        .all(|case| rows.binary_search_by(|row| row[..].cmp(case.row)).is_ok());
    let is_final = is_complete || (is_last_chance && START.variable("NEXTEST_RUN_ID").is_none());
    let keeps_report_current = all.has_failed() && START.variable("CT_REPORT").is_some();
    if !(failed_here
        || keeps_report_current
        || (is_final && all.has_skipped() && !all.has_failed()))
    {
        if is_complete && !all.has_failed() {
            forget_report(suite);
        }
        remember(suite, all, harness, &[]);
        return true;
    }
    let is_seen = failed_here || !all.has_failed();
    let Some((all, journal)) = journal else {
        let Conclusion { added, is_green } = conclude(suite, own, harness, is_seen);
        own.append(added);
        return is_green;
    };
    // Another process may have narrowed while this one waited.
    let _turn = journal.lock_narrowing();
    let all = journal.exchange(&Ledger::default()).unwrap_or(all);
    let Conclusion { added, is_green } = conclude(suite, &all, harness, is_seen);
    let _ = journal.exchange(&added);
    is_green
}
