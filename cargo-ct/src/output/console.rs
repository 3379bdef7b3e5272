//! Progress, on standard error: a bar on a terminal, and plain lines or log groups elsewhere.

use std::io::IsTerminal;
use std::time::Duration;

use anyhow::{Error, Result};
use ct_core::{Outcome, Run, ValueId};
use ct_driver::{Job, Observer, Record};
use indicatif::{ProgressBar, ProgressStyle};

use crate::message::printable;
use crate::stream;

/// How often the bar is drawn: enough to look alive during a long build.
pub(super) const TICK: Duration = Duration::from_millis(200);

/// Something whose rows can be told apart at a glance.
pub(crate) trait Label {
    /// The row in a few words.
    fn label(&self, row: &[ValueId]) -> String;
}

/// Shows the runs of one driver.
pub(crate) struct Console<'a> {
    system: &'a dyn Label,
    /// Hidden unless a person is watching.
    bar: ProgressBar,
    /// Whether each run's output is shown, folded, as GitHub Actions can.
    has_groups: bool,
    planned_cases: usize,
    finished_cases: usize,
    finished_reruns: usize,
    finished_further: usize,
}

impl<'a> Console<'a> {
    pub(crate) fn new(name: &str, system: &'a dyn Label) -> Self {
        let is_watched = is_watched();
        let bar = if is_watched { ProgressBar::new(0) } else { ProgressBar::hidden() };
        bar.set_prefix(name.to_owned());
        if is_watched {
            bar.enable_steady_tick(TICK);
        }
        Console {
            system,
            bar,
            has_groups: stream::is_on_actions(),
            planned_cases: 0,
            finished_cases: 0,
            finished_reruns: 0,
            finished_further: 0,
        }
    }

    fn set_template(&self, template: &str) {
        let style = ProgressStyle::with_template(template).expect("the template is ours");
        self.bar.set_style(style.progress_chars("=> "));
    }

    /// The line for the run that has just been counted.
    fn line(&self, record: &Record) -> String {
        let position = if record.is_case() {
            format!("{}/{}", self.finished_cases, self.planned_cases)
        } else if record.run.is_explored() {
            format!("explored {}", self.finished_further)
        } else {
            format!("rerun {}", self.finished_reruns)
        };
        let outcome = match record.outcome {
            Outcome::Pass => "ok",
            Outcome::Fail(_) => "FAILED",
            Outcome::Unresolved => "skipped",
        };
        format!("[{position}] {outcome}: {}", printable(&self.system.label(&record.row)))
    }
}

impl Observer<Error> for Console<'_> {
    fn expect(&mut self, cases: usize) {
        self.planned_cases = self.finished_cases + cases;
        self.bar.set_length(self.planned_cases as u64);
        self.set_template("{prefix:.bold} [{bar:25}] {pos}/{len}, {eta} left: {wide_msg}");
    }

    fn started(&mut self, job: &Job) {
        if self.bar.is_hidden() {
            return;
        }
        if !job.run.is_case() {
            let step = match job.run {
                Run::Rerun => format!("narrowing, rerun {}", self.finished_reruns + 1),
                _ => format!("exploring, row {}", self.finished_further + 1),
            };
            self.set_template(&format!("{{prefix:.bold}} {{spinner}} {step}: {{wide_msg}}"));
        }
        self.bar.set_message(printable(&self.system.label(&job.row)));
    }

    fn finished(&mut self, record: &Record, output: &str) -> Result<()> {
        if record.is_case() {
            self.finished_cases += 1;
            self.bar.inc(1);
        } else if record.run.is_explored() {
            self.finished_further += 1;
        } else {
            self.finished_reruns += 1;
        }
        let line = self.line(record);
        if self.has_groups {
            stream::say_commands(&log_group(&line, output));
        } else if self.bar.is_hidden() {
            stream::say(&line);
        } else if record.run != Run::Rerun && !record.has_passed() {
            self.bar.println(line);
        }
        Ok(())
    }
}

impl Drop for Console<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Whether a person is there to see a bar.
pub(super) fn is_watched() -> bool {
    std::io::stderr().is_terminal() && std::env::var_os("CI").is_none()
}

fn log_group(title: &str, output: &str) -> String {
    let mut text = format!("{title}\n");
    for line in output.lines() {
        text += &format!("| {}\n", printable(line));
    }
    format!("::group::{}::endgroup::\n", stream::defused(&text))
}
