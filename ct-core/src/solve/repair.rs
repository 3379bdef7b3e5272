//! Repairing a row by following the clauses that a change broke, without a search.
//!
//! Say that the clauses are `a ≠ 1 or b = 1` and `b ≠ 1 or c ≠ 0`, and that `a = 1` is put into the
//! valid row `0 0 0`. That breaks the first clause. `a` is locked, so `b = 1` is the only way out.
//! That breaks the second, and any other value of `c` will do: the row ends as `1 1 1` or `1 1 2`.
//!
//! Each cell changes at most once, and no step is taken back. So a repair looks only at the cells
//! that it touches, where a search has to assign every connected factor. It settles nearly every
//! case, and says so when it cannot.

use super::rule::{RuleSet, Test};
use crate::{Choice, ValueId};

/// 2^64 over the golden ratio. Multiplying by it spreads consecutive numbers evenly.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// How an attempt ended.
pub(super) enum Repaired {
    Yes,
    /// Every step was forced, so no search would do better.
    Impossible,
    /// It met a rule that is no clause, or a dead end after a guess.
    Unsure,
}

/// The state of the latest attempt. It is kept so that the next one allocates nothing.
#[derive(Clone)]
pub(super) struct Repairer {
    /// The cells that it changed, as they were.
    changed: Vec<Choice>,
    /// Rules that it has broken, some perhaps repaired since.
    broken: Vec<usize>,
    /// How many attempts there have been.
    attempt: u64,
    /// For each factor, the latest attempt that fixed its value. A new attempt thus unlocks all.
    locked_in: Box<[u64]>,
}

/// What to do about the broken rules.
enum Next {
    /// None is left.
    Done,
    /// This is the only way to satisfy one of them.
    Forced(Choice),
    /// This is one of several ways, and nothing is forced.
    Guess(Choice),
    /// One of them has only locked cells.
    DeadEnd,
    /// One of them is not a clause.
    TooComplex,
}

impl Repairer {
    pub(super) fn new(factor_count: usize) -> Self {
        let locked_in = vec![0; factor_count].into();
        Repairer { changed: Vec::new(), broken: Vec::new(), attempt: 0, locked_in }
    }

    /// Puts `choices` into the valid `row`, and changes other cells until it is valid again, but
    /// none that `kept` flags (it may be empty). If that fails, `row` stays as it was.
    pub(super) fn repair(
        &mut self,
        rules: &mut RuleSet,
        row: &mut [ValueId],
        mut choices: &[Choice],
        kept: &[bool],
    ) -> Repaired {
        self.changed.clear();
        self.broken.clear();
        self.attempt += 1;
        while let [choice, rest @ ..] = choices {
            self.set(row, *choice);
            choices = rest;
        }
        let mut examined = 0;
        let mut has_guessed = false;
        let failure = loop {
            while examined < self.changed.len() {
                rules.add_broken(row, self.changed[examined].factor, &mut self.broken);
                examined += 1;
            }
            match self.next(rules, row, kept) {
                Next::Done => return Repaired::Yes,
                Next::Forced(choice) => self.set(row, choice),
                Next::Guess(choice) => {
                    has_guessed = true;
                    self.set(row, choice);
                }
                Next::DeadEnd if !has_guessed => break Repaired::Impossible,
                Next::DeadEnd | Next::TooComplex => break Repaired::Unsure,
            }
        };
        for before in &self.changed {
            row[before.factor] = before.value;
        }
        failure
    }

    /// What is forced comes first, so that a dead end is reached before any guess.
    fn next(&mut self, rules: &mut RuleSet, row: &[ValueId], kept: &[bool]) -> Next {
        let mut next = Next::Done;
        let mut at = self.broken.len();
        while at > 0 {
            at -= 1;
            let rule = self.broken[at];
            let holds = rules.holds(rule, row);
            let Some(clause) = rules.rules[rule].as_clause() else { return Next::TooComplex };
            if holds {
                self.broken.swap_remove(at);
                continue;
            }
            next = self.way_to_satisfy(clause, kept);
            if !matches!(next, Next::Guess(_)) {
                break;
            }
        }
        next
    }

    /// A change to an unlocked cell that would satisfy `clause`.
    fn way_to_satisfy(&self, clause: &[Test], kept: &[bool]) -> Next {
        let mut picked = Choice { factor: 0, value: 0 };
        let mut ways = 0;
        for Test { factor, passes } in clause {
            let is_kept = !kept.is_empty() && kept[*factor];
            if is_kept || self.locked_in[*factor] == self.attempt {
                continue;
            }
            let mut value = passes.len();
            while value > 0 {
                value -= 1;
                if !passes[value] {
                    continue;
                }
                // The nth way replaces the pick with a chance of 1/n. Any is then as likely as
                // another, so that many attempts meet them all. A product's high bits are its best.
                ways += 1;
                let random = self.attempt.wrapping_mul(GOLDEN).wrapping_mul(ways) >> 40;
                if random.is_multiple_of(ways) {
                    picked = Choice { factor: *factor, value: value as ValueId };
                }
            }
        }
        match ways {
            0 => Next::DeadEnd,
            1 => Next::Forced(picked),
            _ => Next::Guess(picked),
        }
    }

    /// Puts `choice` into `row` for the rest of this attempt.
    fn set(&mut self, row: &mut [ValueId], choice: Choice) {
        self.locked_in[choice.factor] = self.attempt;
        if row[choice.factor] != choice.value {
            self.changed.push(Choice { factor: choice.factor, value: row[choice.factor] });
            row[choice.factor] = choice.value;
        }
    }
}
