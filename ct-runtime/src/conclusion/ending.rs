//! What is said of a function once it has been examined.

use ct_core::lean::{CollectVec, SortOnce};
use ct_core::{Cause, Status};
use ct_driver::{Reach, Report, Style, count};

use super::Examined;
use crate::launch::LAUNCH;
use crate::output::{say, warn};
use crate::results::Results;
use crate::suite::Suite;

/// How a function's run ended, beyond the verdicts of its cases.
#[derive(Default)]
pub(crate) struct Ending {
    /// Whether the run must fail although no case did.
    pub(crate) fails_the_run: bool,
    pub(crate) causes: Vec<Cause>,
    name: &'static str,
    /// The report, if there is a failure to tell of.
    text: String,
    warnings: Vec<String>,
    /// If there is none, how many cases passed and how far exploring got.
    passed_cases: usize,
    reach: Reach,
}

impl Ending {
    /// It notes in `results` which causes it tells of.
    pub(crate) fn new(suite: &Suite, examined: Examined, results: &mut Results) -> Self {
        let mut ending = Ending {
            name: suite.name(),
            warnings: examined.explored.note.collect_vec(),
            passed_cases: results.log.cases().filter(|case| case.has_passed()).count(),
            reach: examined.explored.reach,
            ..Ending::default()
        };
        let Some(report) = examined.report else { return ending };
        if report.status() == Status::Passed && !results.has_further_failure() {
            ending.warnings.extend(report.lost_coverage());
            return ending;
        }
        ending.fails_the_run = !results.has_failed();
        ending.causes = report.causes().to_vec();
        ending.text = text(&report, results);
        ending.reach = Reach::default();
        ending
    }

    /// Prints all of it, where it is the only one.
    pub(crate) fn print(self) {
        let mut summary = Summary::default();
        summary.add(self);
        summary.finish();
    }
}

/// `report`, or only a pointer to an earlier one of `results` that had the same causes.
fn text(report: &Report, results: &mut Results) -> String {
    let causes = key_of_causes(report);
    let has_news = !results.reported.contains(&causes)
        || !report.diagnosis().unexplained.is_empty()
        || !results.known_bug_failures.is_empty();
    results.reported.push(causes);
    if has_news {
        return report.text(Style::for_stdout()) + "\n";
    }
    let name = &report.name;
    format!(
        "ct: the causes of `{name}` are in the report of the first case that failed with them\n\n"
    )
}

/// A text that is the same for reports with the same causes.
fn key_of_causes(report: &Report) -> String {
    let mut keys = Vec::new();
    for cause in report.causes() {
        let terms = cause.when.iter().map(|term| (term.factor, &term.failing)).collect_vec();
        keys.push(format!("{terms:?} {:?}", cause.failure.input));
    }
    keys.order();
    keys.concat()
}

/// Prints endings as they come. What exploring reached in those that passed comes last.
#[derive(Default)]
pub(crate) struct Summary {
    lines: Vec<String>,
    passed_cases: usize,
    reach: Reach,
}

impl Summary {
    pub(crate) fn add(&mut self, ending: Ending) {
        for warning in &ending.warnings {
            warn(&format!("{}: {warning}", ending.name));
        }
        say(&ending.text);
        if let Some(line) = reach_line(ending.name, ending.passed_cases, ending.reach) {
            self.lines.push(line);
            self.passed_cases += ending.passed_cases;
            self.reach.add(ending.reach);
        }
    }

    pub(crate) fn finish(self) {
        let functions = count(self.lines.len(), "function");
        let Some(total) = reach_line(&functions, self.passed_cases, self.reach) else { return };
        let is_brief = LAUNCH.is_quiet() && self.lines.len() > 1;
        let text = if is_brief { total } else { self.lines.concat() };
        say(&(text + "\n"));
    }
}

fn reach_line(name: &str, passed_cases: usize, reach: Reach) -> Option<String> {
    Some(format!("{name}: {} passed, and {}\n", count(passed_cases, "case"), reach.text()?))
}
