//! A test's [`History`] as a file. It is a cache: whatever goes wrong with it is ignored.

use std::path::{Path, PathBuf};

use ct_core::{Cause, History, Model, Outcome, Row};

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
        let history = std::fs::read_to_string(&path)
            .ok()
            .and_then(|text| History::decode(&text))
            .unwrap_or_default();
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
            replace_file(&self.path, &self.history.encode())
        };
    }
}

/// Writes by way of another name, so that two runs at once leave one whole file.
pub(crate) fn replace_file(path: &Path, text: &str) -> std::io::Result<()> {
    let draft = path.with_extension(format!("{}.tmp", std::process::id()));
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    std::fs::write(&draft, text).and_then(|()| std::fs::rename(&draft, path))
}
