//! Narrowing one function's failures by reruns, and publishing the report.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use ct_core::{Cause, Coverage, Kind, Level, Narrowing, Options, Outcome, Run, Schema, Status};

use crate::isolate::{self, Purpose};
use crate::ledger::{Ledger, Record};
use crate::memory::replace_file;
use crate::report::{Report, Style, warn};
use crate::start::START;
use crate::suite::Suite;
use crate::{journal, replay};

/// Narrowing may take this long, or twice what the cases took.
const NARROWING_TIME: Duration = Duration::from_secs(30);

/// How long a rerun may take where the user has set no limit.
pub fn rerun_limit(slowest_case: Duration) -> Duration {
    Duration::from_secs(10).max(slowest_case * 10)
}

/// What `CT_NARROW` asks for.
pub(crate) static LEVEL: LazyLock<Result<Option<Level>, String>> = LazyLock::new(|| {
    START
        .variable("CT_NARROW")
        .map(|name| name.parse())
        .transpose()
        .map_err(|why| format!("CT_NARROW: {why}"))
});

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Harness {
    Libtest,
    #[cfg(feature = "runner")]
    Runner,
}

pub(crate) struct Conclusion {
    /// The reruns, and a note of what was printed.
    pub(crate) added: Ledger,
    /// False if the run must fail although no case did.
    pub(crate) is_green: bool,
}

/// Narrows what `ledger` leaves open and reports it. Unless `is_seen`, nobody reads this process's output.
pub(crate) fn conclude(
    suite: &'static Suite,
    ledger: &Ledger,
    harness: Harness,
    is_seen: bool,
) -> Conclusion {
    let (model, settings, has_failed) = (suite.model(), &suite.settings, ledger.has_failed());
    let level = match LEVEL.clone().ok().flatten().unwrap_or(settings.level) {
        // libtest has said "ok" for good, so rows that it does not know are not run for skips alone.
        _ if !has_failed && harness == Harness::Libtest => Level::Off,
        level => level,
    };
    let defaults = Options::default();
    let options = Options {
        level,
        flaky: settings.flaky,
        reruns: settings.reruns.unwrap_or(defaults.reruns),
        seed: settings.seed,
        ..defaults
    };
    let mut narrowing =
        Narrowing::new(&model, options).expect("the model was checked at expansion");
    // In the order of their rows, so that the order in which threads finished does not matter.
    let mut known: Vec<&Record> = ledger.records.iter().collect();
    known.sort_by_key(|record| {
        (record.run == Run::Rerun, (record.run != Run::Rerun).then_some(&record.row))
    });
    known
        .into_iter()
        .for_each(|record| narrowing.tell(&record.row, record.outcome.clone(), record.run));
    let mut added = Ledger { records: rerun(suite, ledger, &mut narrowing), ..Ledger::default() };

    let mut diagnosis = narrowing.diagnosis();
    (diagnosis.cases, diagnosis.failed) =
        (diagnosis.cases + ledger.complaints.len(), diagnosis.failed + ledger.complaints.len());
    if diagnosis.status == Status::Passed && has_failed {
        diagnosis.status = Status::Incomplete;
    }
    let resolved = ledger
        .records
        .iter()
        .chain(&added.records)
        .filter(|record| record.outcome != Outcome::Unresolved);
    let is_whole = diagnosis.skipped == 0 && ledger.cases().count() >= suite.array_size();
    let coverage = (!is_whole)
        .then(|| Coverage::measure(&model, resolved.map(|record| &record.row), 3).ok())
        .flatten();
    let mut report =
        Report::new(suite.name(), &model, diagnosis, |row| replay::command(suite, &model, row));
    (report.coverage, report.notes, report.is_narrowed) =
        (coverage, ledger.complaints.clone(), level > Level::Off);

    remember(suite, ledger, harness, &report.diagnosis.causes);

    let has_passed = report.diagnosis.status == Status::Passed;
    if has_passed {
        report.lost_coverage().iter().for_each(|loss| warn(&format!("{}: {loss}", suite.name())));
        forget_report(suite);
    } else {
        write_report(suite, &report);
    }
    let mut schemas: Vec<Schema> =
        report.diagnosis.causes.iter().flat_map(Cause::schemas).collect();
    schemas.sort();
    let gist = format!("{schemas:?}");
    if is_seen && !has_passed {
        if START.variable("NEXTEST_RUN_ID").is_some() && ledger.cases().count() < suite.array_size()
        {
            report.coverage = None;
            report.notes.push(format!(
                "the counts are of the cases so far; there are {}",
                suite.array_size()
            ));
        }
        let text = if ledger.printed.contains(&gist)
            && report.diagnosis.unexplained.is_empty()
            && ledger.complaints.is_empty()
        {
            format!(
                "ct: the causes of `{}` are in the report of the first case that failed with them\n",
                suite.name()
            )
        } else {
            report.text(Style::for_stdout())
        };
        let _ = writeln!(std::io::stdout(), "{text}");
        added.printed.push(gist);
    }
    Conclusion { added, is_green: has_passed || has_failed }
}

/// Runs what `narrowing` asks for, one row at a time, within the time limits.
fn rerun(suite: &'static Suite, ledger: &Ledger, narrowing: &mut Narrowing) -> Vec<Record> {
    let timed_out =
        |outcome: &Outcome| outcome.failure().is_some_and(|failure| failure.kind == Kind::Timeout);
    let slowest = ledger
        .cases()
        .filter(|case| !timed_out(&case.outcome))
        .map(|case| case.elapsed)
        .max()
        .unwrap_or_default();
    let limit = suite.timeout().unwrap_or(rerun_limit(slowest));
    let hangs_count =
        suite.timeout().is_some() || ledger.cases().any(|case| timed_out(&case.outcome));
    let time_of = |is_rerun| {
        ledger
            .records
            .iter()
            .filter(|r| (r.run == Run::Rerun) == is_rerun)
            .map(|r| r.elapsed)
            .sum::<Duration>()
    };
    let allowed = NARROWING_TIME.max(time_of(false) * 2).saturating_sub(time_of(true));

    let (mut progress, mut records) = (Progress::new(suite.name()), Vec::new());
    while progress.start.elapsed() < allowed
        && let Some(row) = narrowing.ask()
    {
        progress.show(records.len());
        let attempt = isolate::run(suite, &row, limit, Purpose::Rerun);
        let outcome = if timed_out(&attempt.outcome) && !hangs_count {
            Outcome::Unresolved
        } else {
            attempt.outcome
        };
        narrowing.tell(&row, outcome.clone(), Run::Rerun);
        records.push(Record { row, outcome, run: Run::Rerun, elapsed: attempt.elapsed });
    }
    records
}

/// A line on standard error once narrowing has taken a second.
struct Progress {
    name: &'static str,
    start: Instant,
    next: Duration,
    is_on_screen: bool,
}

impl Progress {
    fn new(name: &'static str) -> Self {
        Progress { name, start: Instant::now(), next: Duration::from_secs(1), is_on_screen: false }
    }

    fn show(&mut self, reruns: usize) {
        let elapsed = self.start.elapsed();
        if elapsed >= self.next {
            self.is_on_screen = std::io::stderr().is_terminal();
            let (end, pause) = if self.is_on_screen { ('\r', 100) } else { ('\n', 10_000) };
            let _ = write!(
                std::io::stderr(),
                "ct: narrowing {}: {reruns} reruns in {} s{end}",
                self.name,
                elapsed.as_secs()
            );
            self.next = elapsed + Duration::from_millis(pause);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_on_screen {
            let _ = write!(std::io::stderr(), "{:1$}\r", "", self.name.len() + 45);
        }
    }
}

/// Adds this run to the function's history, which only the runner can use.
pub(crate) fn remember(suite: &Suite, ledger: &Ledger, harness: Harness, causes: &[Cause]) {
    let is_runner = harness != Harness::Libtest && START.variable("NEXTEST_RUN_ID").is_none();
    if let Some(memory) = is_runner.then(|| journal::memory(suite)).flatten() {
        memory.learn(
            &suite.model(),
            &mut ledger.cases().map(|case| (&case.row, &case.outcome)),
            causes,
        );
    }
}

fn report_path(suite: &Suite) -> Option<PathBuf> {
    Some(START.folder.join(START.variable("CT_REPORT")?).join(suite.file_stem() + ".json"))
}

fn write_report(suite: &Suite, report: &Report) {
    let Some(path) = report_path(suite) else { return };
    if let Err(error) = replace_file(&path, &(report.json() + "\n")) {
        warn(&format!("CT_REPORT: cannot write {}: {error}", path.display()));
    }
}

/// Removes the report that an earlier run wrote for a function that now passes.
pub(crate) fn forget_report(suite: &Suite) {
    let _ = report_path(suite).map(std::fs::remove_file);
}
