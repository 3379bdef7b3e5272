//! The files through which test processes take turns and share outcomes.
//!
//! They live under `ct/` in the target folder. nextest gives each case a process, so there a
//! function's ledger is a file in a folder named for the run, which no other run can believe.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::ledger::Ledger;
use crate::memory::Memory;
use crate::role::ARGUMENTS;
use crate::start::START;
use crate::suite::Suite;

/// A run's folder is removed by a later run once it is this old.
const RUN_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

/// Our folder in the target folder, or beside a test binary that was copied out of one.
fn folder() -> Option<PathBuf> {
    let binary = std::env::current_exe().ok()?;
    let beside = binary.parent()?;
    let is_built_here = beside.ends_with("deps") || beside.ends_with("examples");
    Some(beside.ancestors().nth(2).filter(|_| is_built_here).unwrap_or(beside).join("ct"))
}

/// What the runner remembers of `suite`.
pub(crate) fn memory(suite: &Suite) -> Option<Memory> {
    folder().map(|folder| Memory::load(&folder, &suite.file_stem()))
}

fn open(path: &Path) -> std::io::Result<File> {
    path.parent().map(fs::create_dir_all).transpose()?;
    File::options().read(true).append(true).create(true).open(path)
}

/// Waits for and holds the turn of a `serial` function, until the result is dropped.
pub(crate) fn take_turn(suite: &Suite) -> Option<File> {
    if !suite.settings.serial {
        return None;
    }
    let name = format!("{}.lock", suite.file_stem());
    let file = folder().and_then(|folder| open(&folder.join("serial").join(&name)).ok());
    let file = file.map_or_else(|| open(&std::env::temp_dir().join(format!("ct-{name}"))), Ok);
    Some(
        file.and_then(|file| file.lock().map(|()| file))
            .unwrap_or_else(|error| panic!("`serial` needs a lock file: {error}")),
    )
}

/// The ledger of one function, shared by the processes of one nextest run.
pub(crate) struct Journal {
    file: File,
    run_folder: PathBuf,
}

impl Journal {
    /// `None` unless nextest started this process, and the target folder can be written.
    pub(crate) fn open(suite: &Suite) -> Option<Journal> {
        let run = START
            .variable("NEXTEST_RUN_ID")
            .filter(|_| ARGUMENTS.iter().any(|argument| argument == "--exact"))?;
        let (runs, binary) = (folder()?.join("nextest"), std::env::current_exe().ok()?);
        let run_folder = runs.join(Path::new(&run).file_name()?);
        if !run_folder.exists() {
            let is_old = |entry: &fs::DirEntry| {
                entry
                    .metadata()
                    .and_then(|data| data.modified())
                    .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > RUN_LIFETIME))
            };
            fs::read_dir(&runs)
                .into_iter()
                .flatten()
                .flatten()
                .filter(is_old)
                .for_each(|old| _ = fs::remove_dir_all(old.path()));
        }
        let file = open(&run_folder.join(binary.file_name()?).join(suite.file_stem())).ok()?;
        Some(Journal { file, run_folder })
    }

    /// Adds `ledger`, and returns all that the file then holds.
    pub(crate) fn exchange(&self, ledger: &Ledger) -> std::io::Result<Ledger> {
        let (mut file, mut text) = (&self.file, Vec::new());
        file.lock()?;
        let exchanged = file.write_all(ledger.encode().as_bytes()).and_then(|()| {
            std::io::Seek::rewind(&mut file)?;
            file.read_to_end(&mut text)
        });
        file.unlock()?;
        exchanged.map(|_| Ledger::decode(&String::from_utf8_lossy(&text)))
    }

    /// Waits until no other process of this run is narrowing, and keeps it so until dropped.
    pub(crate) fn lock_narrowing(&self) -> std::io::Result<File> {
        open(&self.run_folder.join("narrowing.lock")).and_then(|file| file.lock().map(|()| file))
    }
}
