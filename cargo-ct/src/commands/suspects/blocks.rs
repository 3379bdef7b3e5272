//! From the weights of lines to a few blocks that hold most of it.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use super::score::Weights;
use super::sources::Sources;

/// How many blocks are kept for a cause. The JSON has them all.
const MAX_BLOCKS: usize = 10;

/// How many of them the text has, and how many lines those have in all. Few people read further.
pub(super) const BLOCKS_SHOWN: usize = 3;
const LINES_SHOWN: usize = 40;

/// A block has at most so many lines, and leaves at least so many for each later one that is shown.
const LONGEST: usize = 24;
const LEFT_FOR_EACH: usize = 6;

/// What it costs to read a line, beside the weight of the heaviest that is left.
const COST_OF_A_LINE: f64 = 0.05;

/// The likeliest lines of a block have at least this share of the weight of its heaviest.
const LIKELIEST: f64 = 0.5;

/// Lines that differ in weight by less than this share are tied.
const TIE: f64 = 0.01;

/// Lines of one function that may hold the fault.
pub(super) struct Block {
    pub(super) file: Arc<Path>,
    /// From 1.
    pub(super) lines: RangeInclusive<usize>,
    /// Its share of the weight of all lines.
    pub(super) score: f64,
    /// The numbers of the lines in it that weigh most.
    pub(super) likeliest: Vec<usize>,
    /// Its lines, less the indentation that they share.
    pub(super) source: Vec<String>,
    /// How many lines that are in no block so far weigh as much as its heaviest.
    pub(super) tied_lines: usize,
}

/// Neighbouring lines, with their weight less the cost of reading them.
struct Window {
    file: Arc<Path>,
    lines: RangeInclusive<usize>,
    gain: f64,
}

/// The blocks, best first.
pub(super) fn cut(mut weights: Weights, sources: &mut Sources) -> Vec<Block> {
    let total: f64 = weights.values().sum();
    let mut blocks: Vec<Block> = Vec::new();
    while blocks.len() < MAX_BLOCKS
        && let Some(Window { file, lines, .. }) = best_window(&weights, &blocks, sources)
    {
        let own = Vec::from_iter(
            lines.clone().map(|number| weights.remove(&(file.clone(), number)).unwrap_or(0.0)),
        );
        let heaviest = own.iter().copied().fold(0.0, f64::max);
        let likeliest =
            lines.clone().zip(&own).filter(|&(_, &weight)| weight >= LIKELIEST * heaviest);
        blocks.push(Block {
            score: own.iter().sum::<f64>() / total,
            likeliest: likeliest.map(|(number, _)| number).collect(),
            source: source(&file, &lines, sources),
            tied_lines: weights
                .values()
                .filter(|&&weight| weight >= heaviest * (1.0 - TIE))
                .count(),
            file,
            lines,
        });
    }
    blocks
}

/// The window that gains most. It lies within one function, and apart from the `earlier` blocks.
fn best_window(weights: &Weights, earlier: &[Block], sources: &mut Sources) -> Option<Window> {
    let cost = COST_OF_A_LINE * weights.values().copied().fold(0.0, f64::max);
    let room = room_after(earlier);
    let mut best: Option<Window> = None;
    for (file, first) in weights.keys() {
        let outline = sources.outline(file);
        let Some(body) = &outline.lines[*first].body else { continue };
        let is_free = |number: &usize| {
            !earlier.iter().any(|block| block.file == *file && block.lines.contains(number))
        };
        let mut gain = 0.0;
        for last in (*first..=*body.lines.end()).take(room).take_while(is_free) {
            gain += weights.get(&(file.clone(), last)).unwrap_or(&0.0) - cost;
            if gain > best.as_ref().map_or(0.0, |best| best.gain) {
                best = Some(Window { file: file.clone(), lines: *first..=last, gain });
            }
        }
    }
    best
}

/// How many lines the block may have that follows `earlier` ones.
fn room_after(earlier: &[Block]) -> usize {
    let Some(later) = BLOCKS_SHOWN.checked_sub(earlier.len() + 1) else { return LONGEST };
    let used: usize = earlier.iter().map(|block| block.source.len()).sum();
    LONGEST.min(LINES_SHOWN - used - later * LEFT_FOR_EACH)
}

fn source(file: &Path, numbers: &RangeInclusive<usize>, sources: &mut Sources) -> Vec<String> {
    let outline = sources.outline(file);
    let lines = &outline.lines[numbers.clone()];
    let texts = Vec::from_iter(lines.iter().map(|line| line.text.trim_end().replace('\t', "    ")));
    let indentation = |text: &String| text.find(|letter| letter != ' ');
    let shared = texts.iter().filter_map(indentation).min().unwrap_or(0);
    texts.iter().map(|text| text.get(shared..).unwrap_or_default().to_owned()).collect()
}
