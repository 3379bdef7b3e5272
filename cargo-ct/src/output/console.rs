//! Progress, on standard error: a bar on a terminal, and plain lines or log groups elsewhere.

use std::io::{IsTerminal, Write};
use std::time::Duration;

use ct_core::{Outcome, Run};
use indicatif::{ProgressBar, ProgressStyle};

use crate::executor::Attempt;
use crate::message::printable;

pub(crate) struct Console {
    /// Hidden unless standard error is a terminal.
    bar: ProgressBar,
    has_groups: bool,
    cases: usize,
    planned: usize,
    reruns: usize,
}

impl Console {
    pub(crate) fn new(name: &str) -> Self {
        let is_watched = std::io::stderr().is_terminal() && std::env::var_os("CI").is_none();
        let bar = if is_watched { ProgressBar::new(0) } else { ProgressBar::hidden() };
        bar.set_prefix(name.to_owned());
        if is_watched {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Console {
            bar,
            has_groups: std::env::var_os("GITHUB_ACTIONS").is_some(),
            cases: 0,
            planned: 0,
            reruns: 0,
        }
    }

    /// Says how many cases are still to come.
    pub(crate) fn expect(&mut self, cases: usize) {
        self.planned = self.cases + cases;
        self.bar.set_length(self.planned as u64);
        self.style("{prefix:.bold} [{bar:25}] {pos}/{len}, {eta} left: {wide_msg}");
    }

    pub(crate) fn started(&self, label: &str, run: Run) {
        if run == Run::Rerun && !self.bar.is_hidden() {
            self.style(&format!(
                "{{prefix:.bold}} {{spinner}} narrowing, rerun {}: {{wide_msg}}",
                self.reruns + 1
            ));
        }
        self.bar.set_message(printable(label));
    }

    pub(crate) fn finished(&mut self, label: &str, run: Run, attempt: &Attempt) {
        let position = if run == Run::Rerun {
            self.reruns += 1;
            format!("rerun {}", self.reruns)
        } else {
            self.cases += 1;
            self.bar.inc(1);
            format!("{}/{}", self.cases, self.planned)
        };
        let verdict = match attempt.outcome {
            Outcome::Pass => "ok",
            Outcome::Fail(_) => "FAILED",
            Outcome::Unresolved => "skipped",
        };
        let line = format!("[{position}] {verdict}: {}", printable(label));
        if self.has_groups {
            // The margin keeps the output's own lines from being read as workflow commands.
            let log: String =
                attempt.log.lines().map(|line| format!("| {}\n", printable(line))).collect();
            let _ = writeln!(std::io::stderr(), "::group::{line}\n{log}::endgroup::");
        } else if self.bar.is_hidden() {
            let _ = std::io::stderr().write_all((line + "\n").as_bytes());
        } else if run != Run::Rerun && attempt.outcome != Outcome::Pass {
            self.bar.println(line);
        }
    }

    fn style(&self, template: &str) {
        self.bar.set_style(
            ProgressStyle::with_template(template)
                .expect("the template is ours")
                .progress_chars("=> "),
        );
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
