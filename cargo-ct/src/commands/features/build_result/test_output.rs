//! The tests that libtest or nextest reports as failed, and whether any ran.

use std::collections::BTreeSet;

use ct_core::Failure;

use crate::kind;

/// Enough for a panic's place, its message, and the two sides of an `assert_eq!`.
const PANIC_LINES: usize = 4;

/// nextest's words for a failure, besides the names of signals. It shortens those of a later try.
const NEXTEST_FAILURES: [&str; 8] =
    ["ABORT", "ABRT", "FAIL", "LEAK-FAIL", "LKFAIL", "SEGV", "TIMEOUT", "TMT"];

/// The failure of the tests in `log`, if any failed. Their names are its signature.
pub(super) fn failure(log: &str) -> Option<Failure> {
    // Only nextest's summary leaves out the tests that passed when they were tried again.
    let names: BTreeSet<&str> = match log.rsplit_once(" Summary [") {
        Some((_, summary)) => summary.lines().filter_map(failed_under_nextest).collect(),
        None => log.lines().filter_map(failed_under_libtest).collect(),
    };
    if names.is_empty() {
        return None;
    }
    let signature = Vec::from_iter(names).join(", ");
    let message = format!("failed: {signature}\n{}", first_panic(log));
    Some(Failure::new(kind::TEST, signature, message))
}

fn failed_under_libtest(line: &str) -> Option<&str> {
    if let Some(rest) = line.strip_prefix("test ")
        && let Some(name) = rest.strip_suffix(" ... FAILED")
    {
        return Some(name);
    }
    // As libtest has it with `--quiet`.
    line.strip_suffix(" --- FAILED")
}

/// A line is like `TRY 3 FAIL [ 0.004s] (1/2) package name`.
fn failed_under_nextest(line: &str) -> Option<&str> {
    let (status, rest) = line.split_once(" [")?;
    let status = status.split_whitespace().next_back()?;
    let has_failed = status.starts_with("SIG") || NEXTEST_FAILURES.contains(&status);
    rest.split_whitespace().next_back().filter(|_| has_failed)
}

/// Whether every test binary in `log` says that it ran no test. One with a harness of its own may
/// say nothing.
pub(super) fn has_run_none(log: &str) -> bool {
    let starts = |line: &&str| {
        ["Running ", "Doc-tests "].iter().any(|word| line.trim_start().starts_with(word))
    };
    let binaries = log.lines().filter(starts).count();
    let results: Vec<&str> = log.lines().filter(|line| line.starts_with("test result: ")).collect();
    let is_empty = |result: &&str| result.contains(" 0 passed;") && result.contains(" 0 measured;");
    !results.is_empty() && results.len() >= binaries && results.iter().all(is_empty)
}

fn first_panic(log: &str) -> String {
    let from_panic = log.lines().skip_while(|line| !line.contains("panicked at"));
    let paragraph = from_panic.take_while(|line| !line.trim().is_empty());
    Vec::from_iter(paragraph.take(PANIC_LINES)).join("\n")
}
