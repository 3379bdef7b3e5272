//! A report with the suspects of each cause, as text and as JSON.

use std::path::Path;

use anyhow::Result;
use ct_driver::count;
use ct_driver::test_binary::Handover;
use serde_json::{Value, json};

use super::Ranking;
use super::blocks::{BLOCKS_SHOWN, Block};
use crate::message::{printable, warn};
use crate::stream;

/// For how many causes the text has suspects.
const CAUSES_SHOWN: usize = 3;

/// A block with less of the weight than this is not worth reading, unless it is the first.
const LEAST_SCORE: f64 = 0.02;

/// `rankings` has one entry for each cause of `report`.
pub(super) fn text(report: &Handover, rankings: &[Ranking], workspace: &Path) -> Result<()> {
    let mut sections = vec![report.text.clone()];
    let mut printed: Vec<&Block> = Vec::new();
    let mut reasons = Vec::new();
    for (cause, ranking) in report.causes.iter().zip(rankings) {
        let heading = format!("  suspects for {}", cause.title);
        match &ranking.blocks {
            _ if sections.len() > CAUSES_SHOWN => break,
            // One bug often has several causes, which then lead to one place.
            Ok(blocks) if printed.iter().any(|earlier| overlap(earlier, &blocks[0])) => {}
            Ok(blocks) => {
                let worthwhile = blocks[1..].iter().take_while(|block| block.score >= LEAST_SCORE);
                let shown = &blocks[..BLOCKS_SHOWN.min(1 + worthwhile.count())];
                sections.push(format!("{heading}\n{}", blocks_text(shown, workspace)));
                printed.extend(shown);
            }
            Err(why) if reasons.contains(why) => {}
            Err(why) => {
                sections.push(format!("{heading}\n    none: {why}\n"));
                reasons.push(why);
            }
        }
    }
    stream::print_text(&sections.join("\n"))
}

fn overlap(first: &Block, second: &Block) -> bool {
    first.file == second.file
        && first.lines.start() <= second.lines.end()
        && second.lines.start() <= first.lines.end()
}

fn blocks_text(blocks: &[Block], workspace: &Path) -> String {
    let mut text = String::new();
    for block in blocks {
        let place = printable(&path(block, workspace));
        text += &format!("\n    {place}:{}  ({:.0}%)\n", block.lines.start(), 100.0 * block.score);
        for (number, line) in block.lines.clone().zip(&block.source) {
            let mark = if block.likeliest.contains(&number) { '>' } else { ' ' };
            text += format!("    {mark}{number:>4} | {}", printable(line)).trim_end();
            text += "\n";
        }
    }
    if let Some(last) = blocks.last().filter(|last| last.tied_lines > 0) {
        let lines = count(last.tied_lines, "more line");
        text += &format!(
            "\n    tied with the last block, and cut: {lines}; `--json` has further blocks\n"
        );
    }
    text
}

/// `rankings` has one entry for each cause of `report`.
pub(super) fn json(report: &Handover, rankings: &[Ranking], workspace: &Path) -> Result<()> {
    let mut json: Value = serde_json::from_str(&report.json)?;
    for (position, ranking) in rankings.iter().enumerate() {
        if let Err(why) = ranking.blocks {
            warn(format!("{}: {why}", report.name));
        }
        let blocks = ranking.blocks.as_deref().unwrap_or_default();
        let cause = &mut json["causes"][position];
        cause["suspects"] = blocks.iter().map(|block| block_json(block, workspace)).collect();
        cause["traced"] = ranking.traced.into();
    }
    stream::print_json(&json.to_string())
}

fn block_json(block: &Block, workspace: &Path) -> Value {
    json!({
        "file": path(block, workspace),
        "line": block.lines.start(),
        "end_line": block.lines.end(),
        "score": block.score,
        "source": block.source.join("\n"),
        "likeliest_lines": block.likeliest,
        "tied_lines": block.tied_lines,
    })
}

/// The block's file, from the workspace's folder if it is inside that.
fn path(block: &Block, workspace: &Path) -> String {
    block.file.strip_prefix(workspace).unwrap_or(&block.file).display().to_string()
}
