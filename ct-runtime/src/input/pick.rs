//! What it takes to make one parameter's value again, and its code in a replay.
//!
//! A sequence's code is its steps, as in `[Op::Push, Op::Pop]`. A draw's is `draw(seed.check.moves)`.

use std::iter::repeat_n;

use super::random::Random;
use crate::suite::{Input, Sequence};
use ct_core::lean::CollectVec;

/// How many moves go into one digit of a code, and the base that this makes.
const MOVES_PER_DIGIT: usize = 5;
const BASE: u32 = 1 << MOVES_PER_DIGIT;

/// A digit that comes at least so often in a row is written once, as in `v_40_`.
const FOLDED_RUN: usize = 5;

#[derive(Clone)]
pub(crate) enum Pick {
    Steps(Vec<usize>),
    Draw(Draw),
}

/// A value of a strategy.
#[derive(Clone)]
pub(crate) struct Draw {
    pub(crate) seed: u32,
    /// How it was shrunk: true to simplify it, and false to take some of that back.
    pub(crate) moves: Vec<bool>,
    /// A hash of what the value was, if it has to be that again.
    pub(crate) check: Option<u16>,
}

impl Pick {
    pub(super) fn random(input: &Input, random: &mut Random) -> Pick {
        match &input.sequence {
            Some(sequence) => Pick::Steps(random_steps(sequence, random)),
            None => Pick::Draw(Draw { seed: random.word() as u32, moves: Vec::new(), check: None }),
        }
    }

    pub(crate) fn code(&self, input: &Input) -> String {
        match (self, &input.sequence) {
            (Pick::Steps(steps), Some(sequence)) => ct_text::write_steps(sequence.steps, steps),
            (Pick::Draw(draw), _) => draw.code(),
            (Pick::Steps(_), None) => unreachable!("only a sequence has steps"),
        }
    }

    /// Reads a code from the start of `text`.
    pub(crate) fn take(input: &Input, text: &mut &str) -> Result<Pick, String> {
        match &input.sequence {
            Some(sequence) => ct_text::take_steps(sequence.steps, text).map(Pick::Steps),
            None => Draw::take(text).map(Pick::Draw).ok_or_else(|| {
                format!("`{}` is drawn, so it needs the `draw(..)` that a report gave", input.name)
            }),
        }
    }
}

/// Every other sequence has only some kinds of step. A bug that needs one of them many times, or
/// never, is otherwise rare.
fn random_steps(sequence: &Sequence, random: &mut Random) -> Vec<usize> {
    let mut kinds = (0..sequence.steps.len()).collect_vec();
    if random.below(2) == 0 {
        let kept = random.below(kinds.len());
        kinds.retain(|&kind| kind == kept || random.below(2) == 0);
    }
    // Long ones have most of what short ones do.
    let spread = sequence.lengths.end() - sequence.lengths.start() + 1;
    let length = sequence.lengths.start() + random.below(spread).max(random.below(spread));
    (0..length).map(|_| kinds[random.below(kinds.len())]).collect_vec()
}

impl Draw {
    fn code(&self) -> String {
        let check = self.check.map(|check| format!("{check:x}")).unwrap_or_default();
        let mut digits = String::new();
        // One more move marks their end.
        for moves in [&self.moves[..], &[true]].concat().chunks(MOVES_PER_DIGIT) {
            let digit = moves.iter().rev().fold(0, |digit, &bit| digit * 2 + u32::from(bit));
            digits.extend(char::from_digit(digit, BASE));
        }
        format!("draw({:x}.{check}.{})", self.seed, fold_runs(&digits))
    }

    fn take(text: &mut &str) -> Option<Draw> {
        let (inside, rest) = text.strip_prefix("draw(")?.split_once(')')?;
        let (seed, inside) = inside.split_once('.')?;
        let (check, digits) = inside.split_once('.')?;
        let mut moves = Vec::new();
        for digit in unfold_runs(digits)?.chars() {
            let digit = digit.to_digit(BASE)?;
            moves.extend((0..MOVES_PER_DIGIT).map(|bit| digit >> bit & 1 == 1));
        }
        moves.truncate(moves.iter().rposition(|&bit| bit)?);
        let check =
            if check.is_empty() { None } else { Some(u16::from_str_radix(check, 16).ok()?) };
        *text = rest;
        Some(Draw { seed: u32::from_str_radix(seed, 16).ok()?, moves, check })
    }
}

fn fold_runs(digits: &str) -> String {
    let mut folded = String::new();
    for run in digits.as_bytes().chunk_by(u8::eq).flat_map(|run| run.chunks(u16::MAX.into())) {
        let digit = char::from(run[0]);
        if run.len() >= FOLDED_RUN {
            folded += &format!("{digit}_{}_", run.len());
        } else {
            folded.extend(repeat_n(digit, run.len()));
        }
    }
    folded
}

fn unfold_runs(folded: &str) -> Option<String> {
    let mut digits = String::new();
    let mut parts = folded.split('_');
    while let Some(plain) = parts.next() {
        digits += plain;
        if let Some(length) = parts.next() {
            let digit = digits.pop()?;
            digits.extend(repeat_n(digit, length.parse::<u16>().ok()?.into()));
        }
    }
    Some(digits)
}
