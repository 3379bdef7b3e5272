//! Making a failing input smaller, with the row held.
//!
//! Every try is made in a child, so a crash or a hang is a failure like any other. Only one that is like
//! the first counts.

use std::time::{Duration, Instant};

use ct_core::lean::CollectVec;
use ct_core::{Failure, Row, ddmin};
use ct_driver::test_binary::{Call, Request};

use crate::body::{NOT_DRAWN, Refusal};
use crate::child;
use crate::input::{self, Draw, Pick};
use crate::suite::Suite;

/// How many tries of a drawn value share a child. All but the first count on those before passing.
const TRIES_AT_ONCE: usize = 8;

/// Why shrinking ends before it is done. What it has by then still fails.
pub(super) struct GaveUp;

/// What a try showed.
#[derive(PartialEq)]
enum Try {
    FailsAlike,
    /// It passed, was skipped, or failed otherwise.
    Differs,
    /// The value has no such form.
    Impossible,
}

pub(super) struct Shrinker<'a> {
    pub(super) suite: &'static Suite,
    pub(super) row: &'a Row,
    pub(super) failure: &'a Failure,
    /// How long one try may take.
    pub(super) limit: Duration,
    pub(super) deadline: Instant,
    /// The most tries of one drawn value.
    pub(super) most_moves: usize,
    pub(super) runs: &'a mut usize,
}

impl Shrinker<'_> {
    /// The codes of the least input that it finds, or `None` if the failure's own does not fail so here.
    pub(super) fn shrink(&mut self) -> Option<Vec<String>> {
        // A strategy may use a parameter that is about to change.
        let mut picks = input::unchecked(self.suite, &self.failure.input);
        if !self.fails(&picks).ok()? {
            return None;
        }
        let _ = self.shrink_all(&mut picks);
        Some(input::encode(self.suite, &picks))
    }

    fn shrink_all(&mut self, picks: &mut [Pick]) -> Result<(), GaveUp> {
        for position in 0..picks.len() {
            self.shrink_steps(picks, position)?;
            self.shrink_draw(picks, position)?;
        }
        // With the others smaller, a sequence may do without more steps.
        let mut is_settled = picks.len() == 1;
        while !is_settled {
            is_settled = true;
            for position in 0..picks.len() {
                is_settled &= !self.shrink_steps(picks, position)?;
            }
        }
        Ok(())
    }

    /// Drops steps from the pick at `position`, if it has any. Returns whether it did.
    fn shrink_steps(&mut self, picks: &mut [Pick], position: usize) -> Result<bool, GaveUp> {
        let (Pick::Steps(steps), Some(sequence)) =
            (picks[position].clone(), &self.suite.inputs[position].sequence)
        else {
            return Ok(false);
        };
        let count = steps.len();
        let mut harmless: Vec<Vec<usize>> = Vec::new();
        let mut fails = |fewer: &[usize]| {
            if fewer.len() < *sequence.lengths.start()
                || harmless.iter().any(|tried| tried == fewer)
            {
                return Ok(false);
            }
            let mut tried = picks.to_vec();
            tried[position] = Pick::Steps(fewer.to_vec());
            let fails = self.fails(&tried)?;
            if fails {
                picks.clone_from_slice(&tried);
            } else {
                harmless.push(fewer.to_vec());
            }
            Ok(fails)
        };
        if count == 0 || fails(&[])? {
            return Ok(count > 0);
        }
        Ok(ddmin(steps, &mut fails)?.len() < count)
    }

    /// Walks the strategy's own way for the pick at `position`, if it is drawn: on after a failure, and
    /// some way back after a pass.
    fn shrink_draw(&mut self, picks: &mut [Pick], position: usize) -> Result<(), GaveUp> {
        let Pick::Draw(mut draw) = picks[position].clone() else { return Ok(()) };
        if self.failure.input[position].text == NOT_DRAWN {
            return Ok(());
        }
        let at_once = if self.suite.settings.isolate { 1 } else { TRIES_AT_ONCE };
        draw.moves.push(true);
        while draw.moves.len() <= self.most_moves {
            let mut inputs = Vec::new();
            for passes in 0..at_once {
                let moves = [&draw.moves[..], &vec![false; passes]].concat();
                inputs.push(picks.to_vec());
                inputs[passes][position] = Pick::Draw(Draw { moves, ..draw });
            }
            let (passes, last) = self.try_in_order(&inputs)?;
            if last == Try::Impossible {
                break;
            }
            if last == Try::FailsAlike {
                picks.clone_from_slice(&inputs[passes]);
            }
            draw.moves.resize(draw.moves.len() + passes, false);
            draw.moves.push(last == Try::FailsAlike);
        }
        Ok(())
    }

    fn fails(&mut self, picks: &[Pick]) -> Result<bool, GaveUp> {
        let (_, only) = self.try_in_order(&[picks.to_vec()])?;
        Ok(only == Try::FailsAlike)
    }

    /// Tries some of `inputs` in one child. Returns how many did not fail, and what the one after showed.
    fn try_in_order(&mut self, inputs: &[Vec<Pick>]) -> Result<(usize, Try), GaveUp> {
        if Instant::now() >= self.deadline {
            return Err(GaveUp);
        }
        let call = |picks: &Vec<Pick>| Call {
            row: self.row.clone(),
            input: input::encode(self.suite, picks),
        };
        let time = self.limit / TRIES_AT_ONCE as u32;
        let request =
            Request { calls: inputs.iter().map(call).collect_vec(), batch_time: Some(time) };
        let answer = child::batch(self.suite, &request, self.limit + time).map_err(|_| GaveUp)?;
        *self.runs += answer.outcomes.len();
        // A leak checker's verdict on several tries says nothing of the last.
        if answer.exit_failure.is_some() && answer.outcomes.len() > 1 {
            return self.try_in_order(&inputs[..1]);
        }
        let last = match answer.last_outcome().failure() {
            Some(failure) if failure.is_like(self.failure) => Try::FailsAlike,
            Some(failure) if Refusal::of(failure) == Some(Refusal::ShrunkTooFar) => Try::Impossible,
            _ => Try::Differs,
        };
        Ok((answer.outcomes.len() - 1, last))
    }
}
