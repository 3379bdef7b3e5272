//! The rows, with how often they cover each thing that one permutation is to cover.
//!
//! A *demand* is some steps in one order, or two steps in one order within a context. Its number has
//! the steps as its digits. The only change to a row is to swap two neighbours, which concerns few demands.

use super::contexts::Contexts;
use super::counts::{Around, Counts};
use crate::lean::CollectVec;
use crate::model::agrees;
use crate::solve::Solver;
use crate::tuples::{add_numbers, steps_of};
use crate::{Choice, Error, Model, Permutation, Row, StepId};

/// The most numbers that demands may have. Each takes nine bytes.
const MAX_DEMANDS: usize = 30_000_000;

/// About how many changes of a count take as long as the rest of a swap, or as checking a rule.
const SWAP_WORK: u64 = 6;

/// A row of the array.
#[derive(Clone)]
pub(super) struct Line {
    pub(super) row: Row,
    /// The pairs that must keep their order.
    pub(super) locked: Vec<Choice>,
}

/// A line, as the table keeps it.
#[derive(Clone)]
pub(super) struct Entry {
    pub(super) line: Line,
    pub(super) order: Box<[StepId]>,
    pub(super) contexts: Box<[usize]>,
    /// False with an invalid value, which may be rejected before any step is taken.
    pub(super) covers_steps: bool,
}

/// What a number stands for.
pub(super) struct Demand {
    pub(super) steps: Vec<StepId>,
    pub(super) context: Option<usize>,
}

pub(super) struct Table<'m> {
    pub(super) model: &'m Model,
    pub(super) permutation: &'m Permutation,
    pub(super) contexts: Contexts<'m>,
    pub(super) entries: Vec<Entry>,
    /// How many steps there are, and how many a demand without a context has.
    pub(super) steps: usize,
    pub(super) strength: usize,
    /// The number of the first demand with a context.
    first_in_context: usize,
    pub(super) counts: Counts,
    /// For the rules beyond transitivity, which no move can break.
    rules: Solver,
}

impl<'m> Table<'m> {
    /// For the permutation at `position`. Between them, `lines` have every context.
    pub(super) fn new(
        model: &'m Model,
        position: usize,
        lines: Vec<Line>,
        solver: &Solver,
    ) -> Result<Self, Error> {
        let permutation = &model.permutations[position];
        let steps = permutation.steps.len();
        let strength = model.strength_of(permutation);
        let mut contexts = Contexts::new(model, position);
        for line in &lines {
            contexts.add(&line.row);
        }
        let without_context = (steps as u128).saturating_pow(strength as u32);
        let count = without_context.saturating_add((contexts.all.len() * steps * steps) as u128);
        if count > MAX_DEMANDS as u128 {
            return Err(Error::TooLarge {
                count,
                what: "orders of steps covered",
                limit: MAX_DEMANDS,
            });
        }
        let count = count as usize;
        let rules = Solver::new(&model.levels(), &model.rules_given_orders(), &solver.budget);
        let mut table = Table {
            model,
            permutation,
            contexts,
            entries: Vec::new(),
            steps,
            strength,
            first_in_context: without_context as usize,
            counts: Counts::new(count),
            rules: rules.ok_or(Error::TooHard)?,
        };
        for line in lines {
            table.push(line);
        }
        Ok(table)
    }

    pub(super) fn finish(self) -> Vec<Line> {
        self.entries.into_iter().map(|entry| entry.line).collect_vec()
    }

    pub(super) fn push(&mut self, line: Line) {
        let entry = Entry {
            order: self.permutation.order(&line.row).into(),
            contexts: self.contexts.of(&line.row).into(),
            covers_steps: self.model.invalid_choice(&line.row).is_none(),
            line,
        };
        for demand in self.demands_in(&entry) {
            self.counts.gain(demand);
        }
        self.entries.push(entry);
    }

    pub(super) fn remove(&mut self, at: usize) {
        let entry = self.entries.remove(at);
        for demand in self.demands_in(&entry) {
            self.counts.lose(demand);
        }
    }

    /// The numbers of those that `entry` covers.
    pub(super) fn demands_in(&self, entry: &Entry) -> Vec<usize> {
        let mut demands = Vec::new();
        if entry.covers_steps {
            add_numbers(&entry.order, self.strength, self.steps, 0, &mut demands);
        }
        for &context in &entry.contexts {
            let start = demands.len();
            add_numbers(&entry.order, 2, self.steps, context, &mut demands);
            for demand in &mut demands[start..] {
                *demand += self.first_in_context;
            }
        }
        demands
    }

    /// `None` if `number` has a step twice.
    pub(super) fn demand(&self, number: usize) -> Option<Demand> {
        let in_context = number.checked_sub(self.first_in_context);
        let size = if in_context.is_some() { 2 } else { self.strength };
        let steps = steps_of(in_context.unwrap_or(number), size, self.steps)?;
        Some(Demand { steps, context: in_context.map(|number| number / self.steps / self.steps) })
    }

    /// Moves the step at the place `from` in the row `at` to the place `to`.
    pub(super) fn shift(&mut self, at: usize, mut from: usize, to: usize) {
        let Entry { line, order, contexts, covers_steps } = &mut self.entries.as_mut_slice()[at];
        let base = self.steps;
        while from != to {
            let left = if from < to { from } else { from - 1 };
            from = if from < to { from + 1 } else { from - 1 };
            let [first, second] = [order[left], order[left + 1]];
            if *covers_steps && self.strength == 2 {
                self.counts.lose(first * base + second);
                self.counts.gain(second * base + first);
            } else if *covers_steps {
                let (before, rest) = order.split_at(left);
                let [_, _, after @ ..] = rest else { unreachable!("the pair is there") };
                let around = Around { before, pair: Some([first, second]), after };
                self.counts.exchange(base, [0, 0], self.strength - 2, around);
            }
            let mut contexts: &[usize] = contexts;
            self.counts.work += contexts.len() as u64 + SWAP_WORK;
            while let [context, rest @ ..] = contexts {
                contexts = rest;
                let start = self.first_in_context + *context * base * base;
                self.counts.lose(start + first * base + second);
                self.counts.gain(start + second * base + first);
            }
            order[left] = second;
            order[left + 1] = first;
            line.row.as_mut_slice()[self.permutation.before(first, second).factor] ^= 1;
        }
    }

    /// Whether the row `at` may stay as it is.
    pub(super) fn is_valid(&mut self, at: usize) -> bool {
        let Line { row, locked } = &self.entries[at].line;
        self.counts.work += self.model.constraints.len() as u64 * SWAP_WORK;
        agrees(locked, row) && self.rules.allows(row)
    }
}
