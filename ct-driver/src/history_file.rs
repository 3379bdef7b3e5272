//! A [`History`] as a file. It is a cache, so whatever goes wrong with it is ignored.

use std::fs;
use std::path::{Path, PathBuf};

use ct_core::{Blame, Cause, History, Model, NamedValue, Outcome, RecentCause};
use ct_text::wire::{Reader, Writer};

use crate::file::replace_file;
use crate::run_log::RunLog;

/// The history of one test, package or command, and where it is kept.
pub struct HistoryFile {
    path: PathBuf,
    /// What earlier runs have shown.
    pub history: History,
}

impl HistoryFile {
    /// The history of this name. `folder` is ct's own, within the target folder.
    pub fn load(folder: &Path, name: &str) -> Self {
        let path = folder.join("history").join(name);
        let text = fs::read_to_string(&path).unwrap_or_default();
        HistoryFile { path, history: decode(&text).unwrap_or_default() }
    }

    /// Adds the cases of `log` and their causes, and saves the history if there is anything to it.
    pub fn learn(mut self, model: &Model, log: &RunLog, causes: &[Cause]) {
        let mut passing = Vec::new();
        let mut failing = Vec::new();
        for case in log.cases() {
            match case.outcome {
                Outcome::Pass => passing.push(&case.row),
                Outcome::Fail(_) => failing.push(&case.row),
                Outcome::Unresolved => {}
            }
        }
        self.history.learn(model, &passing, &failing, causes);
        if self.history.is_empty() {
            let _ = fs::remove_file(&self.path);
        } else {
            let _ = replace_file(&self.path, &encode(&self.history));
        }
    }
}

/// Begins the file. Any other is not ours, or is outdated.
const FORMAT: &str = "ct history 1\n";

/// Faded counts are stored as whole thousandths.
const SCALE: f64 = 1000.0;

fn encode(history: &History) -> String {
    let write_value = |out: &mut Writer, value: &NamedValue| {
        out.text(&value.factor);
        out.text(&value.label);
    };
    let mut out = Writer::default();
    out.word((history.failing_runs * SCALE) as u16);
    out.list(&history.blame, |out, blame| {
        write_value(out, &blame.value);
        out.word((blame.runs * SCALE) as u16);
    });
    out.list(&history.causes, |out, cause| {
        out.list(&cause.values, write_value);
        out.word(cause.passes);
    });
    format!("{FORMAT}{}", out.finish())
}

fn decode(text: &str) -> Option<History> {
    let read_runs = |input: &mut Reader| Some(f64::from(input.word::<u16>()?) / SCALE);
    let read_value =
        |input: &mut Reader| Some(NamedValue { factor: input.text()?, label: input.text()? });
    let input = &mut Reader::new(text.strip_prefix(FORMAT)?);
    let mut history = History::default();
    history.failing_runs = read_runs(input)?;
    history.blame =
        input.list(|input| Some(Blame { value: read_value(input)?, runs: read_runs(input)? }))?;
    history.causes = input.list(|input| {
        Some(RecentCause { values: input.list(read_value)?, passes: input.word::<u8>()?.into() })
    })?;
    Some(history)
}
