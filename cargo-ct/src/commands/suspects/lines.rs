//! From the scores of regions to a ranking of lines, with their source.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::score::{INHERITED, Scores};

/// A line of source with its score.
pub(super) struct SuspectLine {
    pub(super) file: PathBuf,
    /// From 1.
    pub(super) number: usize,
    pub(super) score: f64,
    pub(super) source: String,
}

/// The best `count` lines that do something, each with the best score of the regions on it.
pub(super) fn rank(scores: &Scores, count: usize) -> Vec<SuspectLine> {
    let mut ranking = Vec::from_iter(line_scores(scores));
    ranking.sort_by(|(_, first), (_, second)| second.total_cmp(first));
    let mut suspects = Vec::new();
    for ((file, number), score) in ranking {
        if suspects.len() == count {
            break;
        }
        if let Some(source) = read_line(file, number)
            && does_something(&source)
        {
            suspects.push(SuspectLine { file: file.to_owned(), number, score, source });
        }
    }
    suspects
}

/// The scores above 0, by file and line.
fn line_scores(scores: &Scores) -> BTreeMap<(&Path, usize), f64> {
    let mut lines = BTreeMap::new();
    for (region, &score) in scores {
        if score <= 0.0 {
            continue;
        }
        for line in region.start.line..=region.end.line {
            // A block starts on the line of the condition that leads into it.
            let is_condition = line == region.start.line && line < region.end.line;
            let score = if is_condition { INHERITED * score } else { score };
            let best: &mut f64 = lines.entry((&*region.file, line)).or_default();
            *best = best.max(score);
        }
    }
    lines
}

fn read_line(file: &Path, number: usize) -> Option<String> {
    let source = std::fs::read_to_string(file).ok()?;
    let line = source.lines().nth(number - 1)?;
    Some(line.trim().to_owned())
}

/// Whether `line` is more than punctuation, a comment or the start of a function.
fn does_something(line: &str) -> bool {
    let has_words = line.replace("else", "").contains(char::is_alphanumeric);
    let is_comment = line.starts_with("//");
    // Up to two words come before `fn`, as in `pub async fn`.
    let has_fn = line.split_whitespace().take(3).any(|word| word == "fn");
    let is_signature = has_fn && line.ends_with(['{', '(']);
    has_words && !is_comment && !is_signature
}
