//! The rows as bit sets, and growing a cube over them, as Espresso expands one.
//!
//! Take the cube `a = 2, b = 1`, and these rows:
//!
//! ```text
//!          b = 0   b = 1   b = 2
//! a = 0            pass
//! a = 1    pass    fail    fail
//! a = 2    fail    FAIL
//! ```
//!
//! `a = 1` and `b = 0` would each take in a failing row and no passing one, so either may be added.
//! After `a = 1`, the pass at `1, 0` rules out `b = 0`, and `1, 2` speaks for `b = 2`. The cube ends as
//! `a ≥ 1, b ≥ 1`. Nobody has run `2, 2`: it is for the checks to find out whether that was too bold.

use super::knowledge::Knowledge;
use super::trial::Trial;
use crate::bits::Bits;
use crate::lean::CollectVec;
use crate::model::{Cube, Side};
use crate::{FactorId, ValueId};

/// The rows are likely to have met each value of a factor with fewer than this.
const MANY_VALUES: usize = 12;

/// Some failing rows, numbered from 0, and after them the rows that no cube may have.
pub(super) struct Table<'k> {
    known: &'k Knowledge,
    /// For each of some factors and each value, the rows that have it.
    columns: Vec<Vec<Bits>>,
    failing: Bits,
    passing: Bits,
    row_count: usize,
}

/// A cube with a side for each factor of a [`Table`].
pub(super) struct Draft<'t> {
    table: &'t Table<'t>,
    pub(super) cube: Cube,
    /// For each side, the rows that meet it.
    meeting: Vec<Bits>,
}

impl<'k> Table<'k> {
    /// `factors` are ascending.
    pub(super) fn new(
        known: &'k Knowledge,
        factors: &[FactorId],
        failing: &[&Trial],
        passing: &[&Trial],
    ) -> Self {
        let rows = &[failing, passing].concat()[..];
        let mut columns = Vec::new();
        for &factor in factors {
            let mut column = vec![Bits::new(rows.len()); known.levels[factor]];
            let by_value = &mut column[..];
            let mut at = 0;
            while at < rows.len() {
                by_value[rows[at].row.as_slice()[factor] as usize].insert(at);
                at += 1;
            }
            columns.push(column);
        }
        let failing = Bits::below(failing.len(), rows.len());
        let mut passing = Bits::below(rows.len(), rows.len());
        passing.remove_all(&failing);
        Table { known, columns, failing, passing, row_count: rows.len() }
    }

    /// The first `count` rows.
    pub(super) fn first_rows(&self, count: usize) -> Bits {
        Bits::below(count, self.row_count)
    }

    /// The rows that meet `side`, which is for the factor at position `at`.
    fn rows_meeting(&self, at: usize, side: &Side) -> Bits {
        let mut rows = Bits::new(self.row_count);
        for value in side.values() {
            rows.add_all(&self.columns[at][usize::from(value)]);
        }
        rows
    }
}

impl<'t> Draft<'t> {
    pub(super) fn new(table: &'t Table, cube: Cube) -> Self {
        let sides = cube.sides().iter().enumerate();
        let meeting = sides.map(|(at, side)| table.rows_meeting(at, side)).collect_vec();
        Draft { table, cube, meeting }
    }

    /// The rows in the cube.
    pub(super) fn rows(&self) -> Bits {
        self.rows_but_for(usize::MAX)
    }

    /// The rows that meet every side but that at position `left_out`.
    fn rows_but_for(&self, left_out: usize) -> Bits {
        let mut rows = self.table.first_rows(self.table.row_count);
        let meeting = &self.meeting[..];
        let mut at = 0;
        while at < meeting.len() {
            if at != left_out {
                rows.keep_only(&meeting[at]);
            }
            at += 1;
        }
        rows
    }

    pub(super) fn has_passing_row(&self) -> bool {
        self.rows().meets(&self.table.passing)
    }

    /// Puts `side` at position `at`, unless that takes in a passing row. Returns whether it did.
    pub(super) fn widen(&mut self, at: usize, side: Side) -> bool {
        let meeting = self.table.rows_meeting(at, &side);
        let mut passing = self.rows_but_for(at);
        passing.keep_only(&self.table.passing);
        if passing.meets(&meeting) {
            return false;
        }
        self.cube.sides_mut()[at] = side;
        self.meeting[at] = meeting;
        true
    }

    /// Adds every value that takes in a failing row and no passing one. The side that takes in the
    /// most of the `open` rows goes first.
    pub(super) fn grow(&mut self, open: &Bits) {
        loop {
            let additions = (0..self.meeting.len()).filter_map(|at| self.addition(at, open));
            let Some(addition) = additions.max_by_key(|addition| addition.open_rows) else {
                return;
            };
            for value in addition.values {
                self.cube.sides_mut()[addition.side].insert(value);
                let rows = &self.table.columns[addition.side][usize::from(value)];
                self.meeting[addition.side].add_all(rows);
            }
        }
    }

    /// What the side at position `at` could take in, if anything.
    fn addition(&self, at: usize, open: &Bits) -> Option<Addition> {
        let mut beside = self.rows_but_for(at);
        beside.remove_all(&self.meeting[at]);
        let mut failing = beside.clone();
        failing.keep_only(&self.table.failing);
        if failing.is_empty() {
            return None;
        }
        beside.remove_all(&failing);
        let mut addition = Addition { side: at, values: Vec::new(), open_rows: 0 };
        for value in self.table.known.values_outside(&self.cube.sides()[at]) {
            let rows = &self.table.columns[at][usize::from(value)];
            if rows.meets(&failing) && !rows.meets(&beside) {
                let mut gained = failing.clone();
                gained.keep_only(rows);
                gained.keep_only(open);
                addition.open_rows += gained.count();
                addition.values.push(value);
            }
        }
        if addition.values.is_empty() {
            return None;
        }
        self.close_gaps(&mut addition, &beside);
        Some(addition)
    }

    /// Makes a range of a side of many values, if none in between has one of the `passing` rows. The
    /// rows cannot have met every value, and a ragged set would only say which they did.
    fn close_gaps(&self, addition: &mut Addition, passing: &Bits) {
        let known = self.table.known;
        let mut side = self.cube.sides()[addition.side].clone();
        if known.levels[side.factor] < MANY_VALUES {
            return;
        }
        for &value in &addition.values {
            side.insert(value);
        }
        let has_passed =
            |value| self.table.columns[addition.side][usize::from(value)].meets(passing);
        let has_invalid = known.has_invalid(&side);
        let is_barred =
            |value| has_passed(value) || known.is_invalid(side.factor, value) != has_invalid;
        let order = known.order(side.factor);
        // What lies before the first value of the side, or after its last, is no gap.
        let mut gaps: Vec<&[ValueId]> = order.split(|&value| side.has(value)).collect_vec();
        gaps.pop();
        let gaps = gaps[1..].concat();
        if !gaps.iter().any(|&value| is_barred(value)) {
            addition.values.extend(gaps);
        }
    }
}

/// More values for one side.
struct Addition {
    side: usize,
    values: Vec<ValueId>,
    /// How many open rows they take in.
    open_rows: usize,
}
