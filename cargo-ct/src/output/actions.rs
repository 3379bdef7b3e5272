//! What GitHub Actions shows beside the log: annotations, and the job's summary.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use ct_driver::{Report, Style};

use crate::exit::Exit;
use crate::message::warn;
use crate::stream;

/// GitHub drops a step's whole summary past 1 MiB, and a step may have several reports.
const MAX_SUMMARY_CHARACTERS: usize = 50_000;

/// Annotates each entry of `report`, and adds it to the summary. Its files are named from `folder`.
pub(super) fn publish(report: &Report, style: Style, exit: Exit, folder: &Path) {
    let level = if exit == Exit::NothingFailed { "notice" } else { "error" };
    let mut commands = String::new();
    for entry in report.entries(style) {
        let mut properties =
            vec![format!("title={}", as_property(&format!("{}: {}", report.name, entry.title)))];
        if let Some((file, line)) = place_in(&entry.text, folder) {
            properties.push(format!("file={},line={line}", as_property(&file.to_string_lossy())));
        }
        commands +=
            &format!("::{level} {}::{}\n", properties.join(","), as_message(entry.text.trim_end()));
    }
    if commands.is_empty() && exit != Exit::NothingFailed {
        commands = format!("::error::{}\n", as_message(&report.headline()));
    }
    // The runner reads both streams, and the other may be for JSON.
    stream::say_commands(&commands);

    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY") else { return };
    let summary = File::options().append(true).create(true).open(&path);
    let block = code_block(&report.text(style));
    if let Err(error) = summary.and_then(|mut summary| summary.write_all(block.as_bytes())) {
        warn(format!("cannot write {}: {error}", path.display()));
    }
}

/// The first `file:line` in `text` that is in the repository, with its path from there.
fn place_in(text: &str, folder: &Path) -> Option<(PathBuf, usize)> {
    let repository = std::env::var_os("GITHUB_WORKSPACE").unwrap_or(".".into());
    let repository = Path::new(&repository).canonicalize().ok()?;
    text.split_whitespace().find_map(|word| {
        let mut parts = word.split(':');
        let file = parts.next()?;
        let line = parts.next()?.parse().ok()?;
        let file = folder.join(file).canonicalize().ok().filter(|file| file.is_file())?;
        Some((file.strip_prefix(&repository).ok()?.to_owned(), line))
    })
}

fn as_message(text: &str) -> String {
    stream::defused(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn as_property(text: &str) -> String {
    as_message(text).replace(':', "%3A").replace(',', "%2C")
}

/// `text` in Markdown, with a fence that nothing in it can close.
fn code_block(text: &str) -> String {
    let text: String = text.chars().take(MAX_SUMMARY_CHARACTERS).collect();
    let longest_run = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{}\n{fence}\n", text.trim_end())
}
