//! What libtest would print of a run.

use std::fs::File;
use std::io::{self, Write};
use std::time::Instant;

use ct_driver::{Json, Style, count};

use super::arguments::{Arguments, Format};
use super::trial::Verdict;

/// The terminal's codes for the colours of verdicts.
const GREEN: &str = "32";
const RED: &str = "31";
const YELLOW: &str = "33";

/// How many tests have ended in each way.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub(super) passed: usize,
    pub(super) failed: usize,
    pub(super) ignored: usize,
}

pub(super) struct Printer {
    format: Format,
    style: Style,
    out: Box<dyn Write + Send>,
    start: Instant,
    pub(super) counts: Counts,
    /// The sections with the output of each test that failed, or passed under `--show-output`.
    failures: String,
    successes: String,
    /// A line for each test that failed.
    failed_names: String,
}

impl Printer {
    pub(super) fn new(arguments: &Arguments) -> Result<Self, String> {
        let (out, style): (Box<dyn Write + Send>, _) = match &arguments.logfile {
            Some(path) => {
                let file =
                    File::create(path).map_err(|error| format!("cannot write {path}: {error}"))?;
                (Box::new(file), Style::PLAIN)
            }
            None => (Box::new(io::stdout()), Style::for_stdout()),
        };
        Ok(Printer {
            format: arguments.format,
            style,
            out,
            start: Instant::now(),
            counts: Counts::default(),
            failures: String::new(),
            successes: String::new(),
            failed_names: String::new(),
        })
    }

    pub(super) fn listed(&mut self, name: &str) {
        self.print(&format!("{name}: test\n"));
    }

    pub(super) fn run_started(&mut self, tests: usize) {
        match self.format {
            Format::Json => self.event("suite", "started", vec![("test_count", tests.into())]),
            _ => self.print(&format!("\nrunning {}\n", count(tests, "test"))),
        }
    }

    pub(super) fn test_started(&mut self, name: &str) {
        if self.format == Format::Json {
            self.event("test", "started", vec![("name", name.into())]);
        }
    }

    pub(super) fn test_ended(&mut self, name: &str, verdict: &Verdict) {
        self.note(name, verdict);
        let (event, word, mark, color) = match verdict {
            Verdict::Passed(_) => ("ok", "ok".into(), ".", GREEN),
            Verdict::Failed(_) => ("failed", "FAILED".into(), "F", RED),
            Verdict::Ignored(None) => ("ignored", "ignored".into(), "i", YELLOW),
            Verdict::Ignored(Some(why)) => ("ignored", format!("ignored ({why})"), "i", YELLOW),
        };
        match self.format {
            Format::Pretty => {
                self.print(&format!("test {name} ... {}\n", self.style.paint(color, &word)))
            }
            Format::Terse => self.print(&self.style.paint(color, mark)),
            Format::Json => {
                let mut fields = vec![("name", name.into())];
                if let Verdict::Failed(output) = verdict {
                    fields.push(("stdout", output.as_str().into()));
                }
                self.event("test", event, fields);
            }
        }
    }

    fn note(&mut self, name: &str, verdict: &Verdict) {
        match verdict {
            Verdict::Passed(output) => {
                self.counts.passed += 1;
                if !output.is_empty() {
                    self.successes += &format!("---- {name} stdout ----\n{output}\n");
                }
            }
            Verdict::Failed(output) => {
                self.counts.failed += 1;
                self.failures += &format!("---- {name} ----\n{output}\n\n");
                self.failed_names += &format!("    {name}\n");
            }
            Verdict::Ignored(_) => self.counts.ignored += 1,
        }
    }

    pub(super) fn run_ended(&mut self, filtered_out: usize) {
        let Counts { passed, failed, ignored } = self.counts;
        let seconds = self.start.elapsed().as_secs_f64();
        if self.format == Format::Json {
            let fields = vec![
                ("passed", passed.into()),
                ("failed", failed.into()),
                ("ignored", ignored.into()),
                ("measured", 0.into()),
                ("filtered_out", filtered_out.into()),
                ("exec_time", Json::Number(seconds)),
            ];
            return self.event("suite", if failed == 0 { "ok" } else { "failed" }, fields);
        }
        let mut text = String::from("\n");
        if !self.successes.is_empty() {
            text += &format!("successes:\n\n{}", self.successes);
        }
        if failed > 0 {
            text += &format!("failures:\n\n{}\nfailures:\n{}\n", self.failures, self.failed_names);
        }
        let result = if failed == 0 {
            self.style.paint(GREEN, "ok")
        } else {
            self.style.paint(RED, "FAILED")
        };
        text += &format!(
            "test result: {result}. {passed} passed; {failed} failed; {ignored} ignored; 0 measured; \
             {filtered_out} filtered out; finished in {seconds:.2}s\n\n"
        );
        self.print(&text);
    }

    fn event(&mut self, kind: &str, event: &str, mut details: Vec<(&str, Json)>) {
        let mut fields = vec![("type", kind.into()), ("event", event.into())];
        fields.append(&mut details);
        self.print(&format!("{}\n", Json::object(fields)));
    }

    /// A reader that has gone changes no verdict.
    fn print(&mut self, text: &str) {
        let _ = self.out.write_all(text.as_bytes()).and_then(|()| self.out.flush());
    }
}
