//! Mending a row by following the clauses that a change broke, without a search.
//!
//! It looks only at the cells that it touches, where a search has to assign every connected
//! factor. It settles nearly every case, and says so when it cannot.

use super::Solver;
use super::rule::Test;
use crate::{Choice, ValueId};

/// Spreads consecutive numbers evenly when they are multiplied by it.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// How an attempt ended.
#[derive(PartialEq)]
pub(super) enum Mended {
    Yes,
    /// Every step was forced, so no search would do better.
    Impossible,
    Unsure,
}

impl Solver {
    /// Puts `choices` into the valid `row` and mends it, noting each old value in `undo`.
    pub(super) fn mend(
        &mut self,
        row: &mut [ValueId],
        choices: &[Choice],
        kept: &[bool],
    ) -> Mended {
        self.undo.clear();
        self.broken.clear();
        self.attempt += 1;
        let mut rest = choices;
        while let [choice, tail @ ..] = rest {
            self.put(row, *choice);
            rest = tail;
        }
        let (mut examined, mut has_guessed) = (0, false);
        loop {
            while examined < self.undo.len() {
                let factor = self.undo[examined].factor;
                examined += 1;
                let mut rules = self.endangered[factor][row[factor] as usize].as_slice();
                while let [rule, tail @ ..] = rules {
                    self.work += self.rules[*rule].0.len() as u64;
                    if !self.rules[*rule].holds(row, &mut self.truths) {
                        self.broken.push(*rule);
                    }
                    rules = tail;
                }
            }
            // What is forced comes first, so that a dead end is reached before any guess.
            let (mut at, mut next, mut ways) = (self.broken.len(), None, 0);
            while at > 0 && ways != 1 {
                at -= 1;
                let rule = &self.rules[self.broken[at]];
                let Some(tests) = rule.clause() else { return Mended::Unsure };
                if rule.holds(row, &mut self.truths) {
                    self.broken.swap_remove(at);
                    continue;
                }
                ways = 0;
                for Test { factor, passes } in tests {
                    let is_locked = self.locked_in[*factor] == self.attempt
                        || (!kept.is_empty() && kept[*factor]);
                    let mut value = if is_locked { 0 } else { passes.len() };
                    while value > 0 {
                        value -= 1;
                        ways += passes[value] as u64;
                        // Any way is as likely as another, so that a search meets them all in time.
                        if passes[value]
                            && (self.attempt.wrapping_mul(GOLDEN).wrapping_mul(ways) >> 40)
                                .is_multiple_of(ways)
                        {
                            next = Some(Choice { factor: *factor, value: value as ValueId });
                        }
                    }
                }
                if ways == 0 {
                    return if has_guessed { Mended::Unsure } else { Mended::Impossible };
                }
            }
            let Some(choice) = next else { return Mended::Yes };
            has_guessed |= ways > 1;
            self.put(row, choice);
        }
    }

    fn put(&mut self, row: &mut [ValueId], choice: Choice) {
        self.locked_in[choice.factor] = self.attempt;
        if row[choice.factor] != choice.value {
            self.undo.push(Choice { factor: choice.factor, value: row[choice.factor] });
            row[choice.factor] = choice.value;
        }
    }
}
