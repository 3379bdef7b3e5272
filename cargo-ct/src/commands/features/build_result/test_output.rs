//! The tests that libtest or nextest reports as failed.

use std::collections::BTreeSet;

use ct_core::Failure;

use crate::kind;

/// Enough for a panic's place, its message, and the two sides of an `assert_eq!`.
const PANIC_LINES: usize = 4;

/// The failure of the tests in `log`, if any failed. Their names are its signature.
pub(super) fn failure(log: &str) -> Option<Failure> {
    let names: BTreeSet<&str> = log.lines().filter_map(failed_test).collect();
    if names.is_empty() {
        return None;
    }
    let signature = Vec::from_iter(names).join(", ");
    let message = format!("failed: {signature}\n{}", first_panic(log));
    Some(Failure { kind: kind::TEST, signature, message })
}

fn failed_test(line: &str) -> Option<&str> {
    if let Some(rest) = line.strip_prefix("test ")
        && let Some(name) = rest.strip_suffix(" ... FAILED")
    {
        return Some(name);
    }
    // As libtest has it with `--quiet`.
    if let Some(name) = line.strip_suffix(" --- FAILED") {
        return Some(name);
    }
    let by_nextest = line.trim_start().strip_prefix("FAIL [")?;
    by_nextest.split_whitespace().next_back()
}

fn first_panic(log: &str) -> String {
    let from_panic = log.lines().skip_while(|line| !line.contains("panicked at"));
    let paragraph = from_panic.take_while(|line| !line.trim().is_empty());
    Vec::from_iter(paragraph.take(PANIC_LINES)).join("\n")
}
