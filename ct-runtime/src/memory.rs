//! A test's [`History`] as a file. It is a cache: whatever goes wrong with it is ignored.

use std::path::{Path, PathBuf};

use ct_core::{Blame, Cause, History, Model, NamedValue, Outcome, RecentCause, Row};
use ct_text::wire::{Reader, Writer};

/// One test's history, and where it is kept.
pub struct Memory {
    path: PathBuf,
    /// What earlier runs have shown.
    pub history: History,
}

impl Memory {
    /// The history of this name, in our `folder` within the target folder.
    pub fn load(folder: &Path, name: &str) -> Self {
        let path = folder.join("history").join(name);
        let history =
            std::fs::read_to_string(&path).ok().and_then(|text| decode(&text)).unwrap_or_default();
        Memory { path, history }
    }

    /// Adds a run's cases and causes, and saves the history if there is anything to it.
    pub fn learn<'r>(
        mut self,
        model: &Model,
        cases: &mut dyn Iterator<Item = (&'r Row, &'r Outcome)>,
        causes: &[Cause],
    ) {
        let (mut passing, mut failing) = (Vec::new(), Vec::new());
        for (row, outcome) in cases {
            match outcome {
                Outcome::Pass => passing.push(row),
                Outcome::Fail(_) => failing.push(row),
                Outcome::Unresolved => {}
            }
        }
        self.history.learn(model, &passing, &failing, causes);
        let _ = if self.history.is_empty() {
            std::fs::remove_file(&self.path)
        } else {
            replace_file(&self.path, &encode(&self.history))
        };
    }
}

/// Writes by way of another name, so that two runs at once leave one whole file.
pub(crate) fn replace_file(path: &Path, text: &str) -> std::io::Result<()> {
    let draft = path.with_extension(format!("{}.tmp", std::process::id()));
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    std::fs::write(&draft, text).and_then(|()| std::fs::rename(&draft, path))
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
