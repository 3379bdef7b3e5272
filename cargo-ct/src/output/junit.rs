//! Reports as JUnit XML, which CI systems show as tests.

use std::io;

use ct_core::Outcome;
use ct_driver::{Entry, Record, Report, RunLog, Style};
use quick_xml::Writer;
use quick_xml::events::BytesText;

use crate::exit::Exit;

/// One report, as a test suite.
pub(super) struct Suite {
    name: String,
    cases: Vec<Case>,
}

struct Case {
    name: String,
    seconds: f64,
    verdict: Verdict,
}

enum Verdict {
    Passed,
    Skipped(String),
    Failed { kind: &'static str, summary: String, details: String },
}

impl Suite {
    /// It has a failure just if `exit` says that something failed.
    pub(super) fn new(report: &Report, log: &RunLog, style: Style, exit: Exit) -> Suite {
        let entries = report.entries(style);
        let mut cases = Vec::new();
        for record in log.cases() {
            let mut verdict = verdict(record, &entries);
            if let (Verdict::Failed { summary, .. }, Exit::NothingFailed) = (&verdict, exit) {
                verdict = Verdict::Skipped(format!("allowed: {summary}"));
            }
            let seconds = record.elapsed.unwrap_or_default().as_secs_f64();
            cases.push(Case { name: report.whole_row_text(&record.row, style), seconds, verdict });
        }
        // No case stands for a rerun's failure, or for a run that tested nothing.
        let has_failure = cases.iter().any(|case| matches!(case.verdict, Verdict::Failed { .. }));
        if exit != Exit::NothingFailed && !has_failure {
            let verdict = Verdict::Failed {
                kind: report.status().name(),
                summary: report.headline(),
                details: report.text(style),
            };
            cases.push(Case { name: "the whole run".into(), seconds: 0.0, verdict });
        }
        Suite { name: report.name.clone(), cases }
    }

    fn write(&self, writer: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let count = |is_counted: fn(&Verdict) -> bool| {
            self.cases.iter().filter(|case| is_counted(&case.verdict)).count().to_string()
        };
        let suite = writer.create_element("testsuite").with_attributes([
            ("name", &*as_xml(&self.name)),
            ("tests", &count(|_| true)),
            ("failures", &count(|verdict| matches!(verdict, Verdict::Failed { .. }))),
            ("errors", "0"),
            ("skipped", &count(|verdict| matches!(verdict, Verdict::Skipped(_)))),
        ]);
        suite.write_inner_content(|writer| {
            self.cases.iter().try_for_each(|case| case.write(&self.name, writer))
        })?;
        Ok(())
    }
}

fn verdict(record: &Record, entries: &[Entry]) -> Verdict {
    let failure = match &record.outcome {
        Outcome::Pass => return Verdict::Passed,
        Outcome::Unresolved => return Verdict::Skipped(String::new()),
        Outcome::Fail(failure) => failure,
    };
    let mut entries = Vec::from_iter(entries);
    entries.retain(|entry| entry.causes.iter().any(|cause| cause.is_in(&record.row)));
    let titles: Vec<&str> = entries.iter().map(|entry| entry.title.as_str()).collect();
    let summary = if titles.is_empty() { "no cause was found".into() } else { titles.join("; ") };
    let mut details: String = entries.iter().map(|entry| format!("{}\n", entry.text)).collect();
    details += &failure.message;
    Verdict::Failed { kind: failure.kind.name(), summary, details }
}

impl Case {
    fn write(&self, suite: &str, writer: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let case = writer.create_element("testcase").with_attributes([
            ("classname", &*as_xml(suite)),
            ("name", &as_xml(&self.name)),
            ("time", &format!("{:.3}", self.seconds)),
        ]);
        match &self.verdict {
            Verdict::Passed => case.write_empty(),
            Verdict::Skipped(why) => case.write_inner_content(|writer| {
                let skipped = writer.create_element("skipped");
                skipped.with_attribute(("message", &*as_xml(why))).write_empty().map(drop)
            }),
            Verdict::Failed { kind, summary, details } => case.write_inner_content(|writer| {
                let failure = writer.create_element("failure");
                let failure =
                    failure.with_attributes([("type", *kind), ("message", &as_xml(summary))]);
                failure.write_text_content(BytesText::new(&as_xml(details))).map(drop)
            }),
        }
        .map(drop)
    }
}

/// A whole document.
pub(super) fn document(suites: &[Suite]) -> io::Result<Vec<u8>> {
    let declaration = b"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_vec();
    let mut writer = Writer::new_with_indent(declaration, ' ', 2);
    let root = writer.create_element("testsuites");
    root.write_inner_content(|writer| suites.iter().try_for_each(|suite| suite.write(writer)))?;
    Ok(writer.into_inner())
}

/// `text` without the characters that XML cannot have, even escaped.
fn as_xml(text: &str) -> String {
    let is_illegal = |letter: char| {
        (letter.is_control() && !matches!(letter, '\n' | '\t'))
            || matches!(letter, '\u{fffe}' | '\u{ffff}')
    };
    text.replace(is_illegal, "\u{fffd}")
}
