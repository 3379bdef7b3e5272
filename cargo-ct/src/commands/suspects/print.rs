//! A report with the suspects of each cause, as text and as JSON.

use std::path::Path;

use anyhow::Result;
use ct_driver::{Report, Style};
use serde_json::{Value, json};

use super::lines::SuspectLine;
use super::locate::Ranking;
use crate::message::{printable, warn};
use crate::stream;

/// How many lines the text has for a cause. Few people read further down a ranking.
const LINES_SHOWN: usize = 5;

/// `rankings` has one entry for each cause of `report`.
pub(super) fn text(report: &mut Report, rankings: &[Ranking], workspace: &Path) -> Result<()> {
    for ranking in rankings {
        report.suspects.push(match &ranking.lines {
            Ok(lines) => lines_text(lines, workspace),
            Err(why) => format!("none: {why}"),
        });
    }
    stream::print_text(&report.text(Style::for_stdout()))
}

fn lines_text(lines: &[SuspectLine], workspace: &Path) -> String {
    let mut shown = Vec::new();
    for line in lines.iter().take(LINES_SHOWN) {
        let place = format!("{}:{}", path(line, workspace), line.number);
        shown.push(format!("{:.2}  {place}  {}", line.score, printable(&line.source)));
    }
    shown.join("\n")
}

/// `rankings` has one entry for each cause of `report`.
pub(super) fn json(report: &Report, rankings: &[Ranking], workspace: &Path) -> Result<()> {
    let mut json: Value = serde_json::from_str(&report.json())?;
    for (position, ranking) in rankings.iter().enumerate() {
        if let Err(why) = ranking.lines {
            warn(format!("{}: {why}", report.name));
        }
        let lines = ranking.lines.as_deref().unwrap_or_default();
        let cause = &mut json["causes"][position];
        cause["suspects"] = lines.iter().map(|line| line_json(line, workspace)).collect();
        cause["traced"] = ranking.traced.into();
    }
    stream::print_json(&json.to_string())
}

fn line_json(line: &SuspectLine, workspace: &Path) -> Value {
    json!({
        "file": path(line, workspace),
        "line": line.number,
        "score": line.score,
        "source": line.source,
    })
}

/// The line's file, from the workspace's folder if it is inside that.
fn path(line: &SuspectLine, workspace: &Path) -> String {
    line.file.strip_prefix(workspace).unwrap_or(&line.file).display().to_string()
}
