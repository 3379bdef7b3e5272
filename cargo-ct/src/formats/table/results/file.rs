//! The file of `--results`, which grows as runs end and can be resumed after an interruption.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use ct_core::Model;

use super::campaign::{self, Campaign};
use super::columns;
use super::write::Encoder;
use crate::formats::table::lookup::Lookup;
use crate::formats::table::read::Table;
use crate::message::warn;
use ct_driver::Record;

/// Where the results go.
pub(crate) struct ResultsOptions<'a> {
    /// Without one, no table is written.
    pub(crate) path: Option<&'a Path>,
    pub(crate) if_exists: IfExists,
}

/// What to do with a file that is there already.
#[derive(Clone, Copy)]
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
}

impl<'a> ResultsFile<'a> {
    /// Opens the file that `options` name, if any, and returns the runs that are resumed from it.
    /// A file that is refused stays as it was.
    pub(crate) fn open(
        options: ResultsOptions<'a>,
        model: &'a Model,
        campaign: Campaign,
    ) -> Result<(Option<Self>, Vec<Record>)> {
        let Some(path) = options.path else { return Ok((None, Vec::new())) };
        let encoder = Encoder::new(path, model)?;
        let header = encoder.header(&columns::OF_RESULTS)?;
        let earlier = earlier_contents(path, options.if_exists)?;
        let kept = without_cut_line(&earlier, &campaign);

        let has_no_runs = header.starts_with(&earlier);
        let records = if has_no_runs {
            Vec::new()
        } else {
            resumed_records(kept, &header, path, model, &campaign)?
        };

        let mut file = open_at(path, kept.len())?;
        if kept.is_empty() {
            file.write_all(&header)?;
        } else if !kept.ends_with(b"\n") {
            file.write_all(b"\n")?;
        }
        Ok((Some(ResultsFile { file, path, encoder, campaign }), records))
    }

    /// Adds a run. Nothing is buffered, so an interruption loses at most this line.
    pub(crate) fn append(&mut self, record: &Record) -> Result<()> {
        let line = self.encoder.record(record, &self.campaign)?;
        self.file.write_all(&line).with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// What is in the file, if that is to be resumed.
fn earlier_contents(path: &Path, if_exists: IfExists) -> Result<Vec<u8>> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    match if_exists {
        IfExists::Refuse => {
            bail!("{} exists; give `--resume` to go on with it, or `--overwrite`", path.display())
        }
        IfExists::Overwrite => Ok(Vec::new()),
        IfExists::Resume => Ok(std::fs::read(path)?),
    }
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
    model: &Model,
    campaign: &Campaign,
) -> Result<Vec<Record>> {
    let refusal = format!("{} is from another model, command, seed or shard", path.display());
    let lookup = Lookup::new(model);
    let text = String::from_utf8_lossy(contents);
    let mut table = Table::parse(&text, path, &lookup).with_context(|| refusal.clone())?;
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

/// Opens the file for appending, and drops all but its first `length` bytes.
fn open_at(path: &Path, length: usize) -> Result<File> {
    let file = File::options().append(true).create(true).open(path);
    let file = file.with_context(|| format!("cannot write {}", path.display()))?;
    // Windows does not let a handle that appends shorten its file.
    File::options().write(true).open(path)?.set_len(length as u64)?;
    Ok(file)
}
