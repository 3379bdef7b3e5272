//! The questions that generation and narrowing ask about valid rows.
//!
//! Conditions may name [helpers](crate::Model::helpers), which no row has a cell for. The solver then
//! keeps one *whole* row, with those cells, and moves it to each row that it is asked about. Most
//! questions are about the row before or one like it, so that takes little.

use super::budget::Budget;
use super::engine::Engine;
use crate::model::Cube;
use crate::{Choice, Condition, Row, ValueId};

/// Answers questions about a satisfiable set of conditions.
#[derive(Clone)]
pub(crate) struct Solver {
    engine: Engine,
    /// How many cells a row has.
    width: usize,
    has_helpers: bool,
    /// A valid row with its helpers.
    whole: Row,
    /// For each cell of that, whether it has to stay.
    kept: Vec<bool>,
    pub(crate) budget: Budget,
}

impl Solver {
    /// The solver for these conditions, or `None` if no row satisfies them or `budget` is spent.
    pub(crate) fn new(levels: &[usize], conditions: &[Condition], budget: &Budget) -> Option<Self> {
        let engine = Engine::new(levels, conditions, budget)?;
        let whole = engine.witness().clone();
        Some(Solver {
            engine,
            width: levels.len(),
            has_helpers: whole.len() > levels.len(),
            kept: vec![false; whole.len()],
            whole,
            budget: budget.clone(),
        })
    }

    /// How many values each factor has.
    #[inline(always)]
    pub(crate) fn levels(&self) -> &[usize] {
        self.engine.levels().split_at(self.width).0
    }

    /// Some valid row.
    pub(crate) fn witness(&self) -> Row {
        self.engine.witness()[..self.width].to_vec()
    }

    /// The cost of all answers so far.
    pub(crate) fn work(&self) -> u64 {
        self.engine.work()
    }

    /// How many terms the rules have.
    pub(crate) fn size(&self) -> usize {
        self.engine.size()
    }

    /// The same rules, for building rows value by value.
    #[cfg(feature = "large")]
    pub(crate) fn stepwise(&self) -> super::Stepwise {
        self.engine.stepwise(&self.budget)
    }

    /// Whether `choice` can ever make a valid row invalid.
    #[inline(always)]
    pub(crate) fn constrains(&self, choice: Choice) -> bool {
        self.engine.constrains(choice)
    }

    /// Whether `row` is valid.
    pub(crate) fn allows(&mut self, row: &[ValueId]) -> bool {
        if self.has_helpers { self.move_to(row) } else { self.engine.allows(row) }
    }

    /// Whether the valid `row` would stay valid with `choice`. It is left as it was.
    #[inline(always)]
    pub(crate) fn allows_change(&mut self, row: &mut [ValueId], choice: Choice) -> bool {
        if !self.has_helpers {
            return self.engine.allows_change(row, choice);
        }
        let before = std::mem::replace(&mut row[choice.factor], choice.value);
        let is_valid = self.move_to(row);
        row[choice.factor] = before;
        is_valid
    }

    /// Puts `choices` into the valid `row`, and changes other cells as validity demands, but none
    /// that `kept` flags (it may be empty). Returns whether it could. If not, `row` stays as it was.
    #[inline(always)]
    pub(crate) fn impose(
        &mut self,
        row: &mut [ValueId],
        choices: &[Choice],
        kept: &[bool],
    ) -> bool {
        if self.has_helpers {
            self.impose_on_whole(row, choices, kept)
        } else {
            self.engine.impose(row, choices, kept)
        }
    }

    fn impose_on_whole(&mut self, row: &mut [ValueId], choices: &[Choice], kept: &[bool]) -> bool {
        self.move_to(row);
        self.kept.fill(false);
        self.kept[..kept.len()].copy_from_slice(kept);
        let is_done = self.engine.impose(&mut self.whole, choices, &self.kept);
        if is_done {
            row.copy_from_slice(&self.whole[..self.width]);
        }
        is_done
    }

    /// Makes the whole row start with `row`, if that is valid. Returns whether it is.
    fn move_to(&mut self, row: &[ValueId]) -> bool {
        const STRETCH: usize = 64;
        let mut changes = Vec::new();
        // Whole stretches compare much faster than their cells.
        for (number, stretch) in row.chunks(STRETCH).enumerate() {
            let start = number * STRETCH;
            if *stretch != self.whole[start..start + stretch.len()] {
                let cells = (start..).zip(stretch).filter(|&(at, &value)| self.whole[at] != value);
                changes.extend(cells.map(|(factor, &value)| Choice { factor, value }));
            }
        }
        self.kept[..self.width].fill(true);
        self.engine.impose(&mut self.whole, &changes, &self.kept)
    }

    /// Whether some valid row has all of `choices`.
    #[inline(always)]
    pub(crate) fn is_possible(&mut self, choices: &[Choice]) -> bool {
        self.engine.is_possible(choices)
    }

    /// The possible `choices`, followed by others that every valid row with them has.
    pub(crate) fn closure(&mut self, choices: &[Choice]) -> Vec<Choice> {
        let mut closure = self.engine.closure(choices);
        if self.has_helpers {
            closure.retain(|choice| choice.factor < self.width);
        }
        closure
    }

    /// A valid row with all of `choices` that differs little from `preferred`, valid or not.
    pub(crate) fn nearest(&mut self, preferred: &[ValueId], choices: &[Choice]) -> Option<Row> {
        let mut row = self.engine.nearest(&self.with_helpers(preferred), choices)?;
        row.truncate(self.width);
        Some(row)
    }

    /// A valid row in `cube` that differs little from `preferred`, valid or not.
    pub(crate) fn nearest_within(&mut self, preferred: &[ValueId], cube: &Cube) -> Option<Row> {
        let mut row = self.engine.nearest_within(&self.with_helpers(preferred), cube)?;
        row.truncate(self.width);
        Some(row)
    }

    fn with_helpers(&self, row: &[ValueId]) -> Row {
        [row, &self.whole[self.width..]].concat()
    }
}
