//! The file of `--results`, which grows as runs end and can be resumed after an interruption.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use ct_driver::Record;

use super::campaign::{self, Campaign};
use super::write::Encoder;
use crate::formats::table::columns;
use crate::formats::table::lookup::Lookup;
use crate::formats::table::read::Table;
use crate::formats::text_file;
use crate::message::warn;

/// Where the results go.
pub(crate) struct ResultsOptions<'a> {
    /// Without one, no table is written.
    pub(crate) path: Option<&'a Path>,
    pub(crate) if_exists: IfExists,
}

/// What to do with a file that is there already.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IfExists {
    Refuse,
    Overwrite,
    Resume,
}

/// A results table that grows by a line as each run ends.
pub(crate) struct ResultsFile<'a> {
    file: File,
    path: &'a Path,
    encoder: Encoder<'a>,
    campaign: Campaign,
    /// `None` once a run has been added.
    preamble: Option<Preamble>,
}

/// What comes before the first new run. It waits for that, so that a command which cannot even start
/// costs no earlier results.
struct Preamble {
    /// How many bytes of the file stay.
    kept: u64,
    text: Vec<u8>,
}

impl<'a> ResultsFile<'a> {
    /// Opens the file that `options` name, if any, and returns the runs that are resumed from it.
    /// A file that is refused stays as it was.
    pub(crate) fn open(
        options: ResultsOptions<'a>,
        lookup: Lookup<'a>,
        campaign: Campaign,
    ) -> Result<(Option<Self>, Vec<Record>)> {
        let Some(path) = options.path else { return Ok((None, Vec::new())) };
        let mut encoder = Encoder::new(path, lookup, columns::OF_RESULTS)?;
        let mut file = open_alone(path, options.if_exists)?;
        let mut earlier = Vec::new();
        if options.if_exists == IfExists::Resume {
            file.read_to_end(&mut earlier)?;
        }
        if earlier.starts_with(&encoder.header_with(columns::OF_UNTIMED_RESULTS)?) {
            encoder.headings = columns::OF_UNTIMED_RESULTS;
        }
        let header = encoder.header()?;
        let kept = without_cut_line(&earlier, &campaign);

        let has_no_runs = header.starts_with(&earlier);
        let records = if has_no_runs {
            Vec::new()
        } else {
            resumed_records(kept, &header, path, &encoder.lookup, &campaign)?
        };

        let text = match kept {
            [] => header,
            [.., b'\n'] => Vec::new(),
            _ => b"\n".into(),
        };
        let preamble = Some(Preamble { kept: kept.len() as u64, text });
        Ok((Some(ResultsFile { file, path, encoder, campaign, preamble }), records))
    }

    /// Whether release 0.1 began it. That wrote a value's main name, whichever alias had run.
    pub(crate) fn hides_aliases(&self) -> bool {
        self.encoder.headings == columns::OF_UNTIMED_RESULTS
    }

    /// Adds a run. Nothing is buffered, so an interruption loses at most this line.
    pub(crate) fn append(&mut self, record: &Record) -> Result<()> {
        let line = self.encoder.record(record, &self.campaign)?;
        self.write(&line).with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn write(&mut self, line: &[u8]) -> io::Result<()> {
        if let Some(Preamble { kept, text }) = self.preamble.take() {
            self.file.set_len(kept)?;
            self.file.seek(SeekFrom::End(0))?;
            self.file.write_all(&text)?;
        }
        self.file.write_all(line)
    }
}

impl Drop for ResultsFile<'_> {
    /// An empty file would only stand in the way of the next try.
    fn drop(&mut self) {
        if self.file.metadata().is_ok_and(|file| file.is_file() && file.len() == 0) {
            let _ = std::fs::remove_file(self.path);
        }
    }
}

/// Whether there is a table at `path` that release 0.1 began for this model.
pub(crate) fn is_of_first_release(path: &Path, lookup: Lookup) -> bool {
    let encoder = Encoder::new(path, lookup, columns::OF_UNTIMED_RESULTS);
    let header = encoder.and_then(|encoder| encoder.header());
    header.is_ok_and(|header| std::fs::read(path).is_ok_and(|table| table.starts_with(&header)))
}

/// Opens the file, and keeps every other run out of it until it is closed.
fn open_alone(path: &Path, if_exists: IfExists) -> Result<File> {
    let name = path.display();
    let mut options = File::options();
    options.read(true).write(true).create(true).create_new(if_exists == IfExists::Refuse);
    text_file::create_folder_of(path).with_context(|| format!("cannot write {name}"))?;
    let file = match options.open(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{name} exists; give `--resume` to go on with it, or `--overwrite`")
        }
        opened => opened.with_context(|| format!("cannot write {name}"))?,
    };
    // A file system that has no locks is no reason to run nothing.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        bail!("another run is writing {name}; wait for it to end, or name another file");
    }
    Ok(file)
}

/// `contents` without a last line that was cut short. One that lacks only its line break stays.
fn without_cut_line<'c>(contents: &'c [u8], campaign: &Campaign) -> &'c [u8] {
    let id = campaign.id();
    let (plan, _) = campaign::parts(&id);
    if contents.ends_with(id.as_bytes()) || contents.ends_with(plan.as_bytes()) {
        return contents;
    }
    match contents.iter().rposition(|&byte| byte == b'\n') {
        Some(last_break) => &contents[..=last_break],
        None => &[],
    }
}

/// The runs in `contents`, which must have this very `header` and be from this `campaign`.
fn resumed_records(
    contents: &[u8],
    header: &[u8],
    path: &Path,
    lookup: &Lookup,
    campaign: &Campaign,
) -> Result<Vec<Record>> {
    let refusal = format!("{} is from another model, command, seed or shard", path.display());
    let text = String::from_utf8_lossy(contents);
    let mut table = Table::parse(&text, path, lookup).with_context(|| refusal.clone())?;
    let current = campaign.current_id(&table.campaigns(), path.metadata()?.modified()?);
    let Some(current) = current.filter(|_| contents.starts_with(header)) else { bail!(refusal) };
    let outdated = table.keep_campaigns(&|cell| cell == current);
    if outdated > 0 {
        warn(format!(
            "the source has changed since {outdated} runs in {}, so they do not count",
            path.display()
        ));
    }
    table.records()
}
