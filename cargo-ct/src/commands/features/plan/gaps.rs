//! The rows that tell each two conditions apart.
//!
//! A *gap* is two conditions of which the first can hold without the second. A bug under a `not(..)`
//! hides there, where no least set need go. A double definition hides where two hold together. Each
//! gap that the rows so far lack is put into a partial row, which the covering array completes.

use std::cmp::Reverse;

use ct_core::{Row, Schema, Space};

/// A condition of the source, written out.
pub(super) struct Gate {
    /// Some code that has it.
    pub(super) place: String,
    pub(super) holds: Vec<Schema>,
    pub(super) fails: Vec<Schema>,
}

/// That one gate holds, and that another does or does not.
struct Gap<'g> {
    first: &'g Gate,
    second: &'g Gate,
    second_holds: bool,
}

impl Gap<'_> {
    /// The possible schema with the fewest values that has `start` and this gap.
    fn added_to(&self, start: &Schema, space: &mut Space) -> Option<Schema> {
        let second_terms = if self.second_holds { &self.second.holds } else { &self.second.fails };
        let mut ways = Vec::new();
        for with_first in self.first.holds.iter().filter_map(|term| start.union(term.choices())) {
            ways.extend(second_terms.iter().filter_map(|term| with_first.union(term.choices())));
        }
        ways.sort_by_key(Schema::degree);
        ways.into_iter().find(|way| space.is_possible(way))
    }

    fn describe(&self) -> String {
        let relation = if self.second_holds { "with" } else { "without" };
        format!("{} {relation} {}", self.first.place, self.second.place)
    }
}

/// Partial rows that have every gap which `rows` lack, each with the first gap that it is for.
pub(super) fn fill(gates: &[Gate], rows: &[Row], space: &mut Space) -> Vec<(Schema, String)> {
    let mut open = Vec::new();
    for gap in missing(gates, rows) {
        if let Some(alone) = gap.added_to(&Schema::default(), space) {
            open.push((gap, alone));
        }
    }
    // Those that fix the most are the hardest to place.
    open.sort_by_key(|(_, alone)| Reverse(alone.degree()));

    let mut partial_rows: Vec<(Schema, String)> = Vec::new();
    for (gap, alone) in open {
        let fits = partial_rows.iter_mut().filter_map(|(schema, _)| {
            let longer = gap.added_to(schema, space)?;
            Some((schema, longer))
        });
        match fits.min_by_key(|(schema, longer)| longer.degree() - schema.degree()) {
            Some((schema, longer)) => *schema = longer,
            None => partial_rows.push((alone, gap.describe())),
        }
    }
    partial_rows
}

/// How many possible gaps none of `rows` has. Those of two conditions that hold together do not count.
pub(super) fn count_missing(gates: &[Gate], rows: &[Row], space: &mut Space) -> usize {
    let mut gaps = missing(gates, rows);
    gaps.retain(|gap| !gap.second_holds && gap.added_to(&Schema::default(), space).is_some());
    gaps.len()
}

/// The gaps that none of `rows` has, be they possible or not.
fn missing<'g>(gates: &'g [Gate], rows: &[Row]) -> Vec<Gap<'g>> {
    let truths_of = |gate: &Gate| -> Vec<bool> {
        rows.iter().map(|row| gate.holds.iter().any(|term| term.is_in(row))).collect()
    };
    let truths: Vec<Vec<bool>> = gates.iter().map(truths_of).collect();
    let mut gaps = Vec::new();
    for (at, first) in gates.iter().enumerate() {
        for (other, second) in gates.iter().enumerate() {
            for second_holds in [false, true] {
                let is_repeated = other == at || (second_holds && other < at);
                let mut pairs = truths[at].iter().zip(&truths[other]);
                if !is_repeated && !pairs.any(|pair| pair == (&true, &second_holds)) {
                    gaps.push(Gap { first, second, second_holds });
                }
            }
        }
    }
    gaps
}
