//! Locating and detecting arrays (Colbourn and McClary): more rows, until outcomes tell tuples apart.
//!
//! Both come down to rows that have one tuple and lack one choice of another, and each way to lack
//! it is a longer tuple, which the density algorithm can cover.

use super::{Inseparable, Purpose, dense_row};
use crate::bits::Bits;
use crate::lean::CollectVec;
use crate::model::agrees;
use crate::rng::Rng;
use crate::solve::Solver;
use crate::tuples::{Layer, Part, Scratch, TupleList};
use crate::{Choice, Row, Schema, SortOnce, ValueId};

/// About how many tuples are listed for one row to choose from.
const MAX_WANTED: usize = 30_000;

/// Adds rows to an array that covers `part`, and returns what no row can tell apart.
pub(super) fn separate(
    part: &mut Part,
    rows: &mut Vec<Row>,
    purpose: Purpose,
    rng: &mut Rng,
) -> Vec<Inseparable> {
    let Some(layer) = part.layers.first() else { return Vec::new() };
    let mut covered = Bits::new(layer.size);
    let scratch = &mut Scratch::default();
    for row in rows.iter() {
        covered.insert_all(layer.tuples(row, scratch));
    }
    let open = covered.iter().filter(|&number| !part.waived[0].has(number)).collect_vec();
    let mut separator = Separator {
        layer,
        solver: &mut part.solver,
        open,
        wanted: TupleList::default(),
        inseparable: Vec::new(),
    };
    // For each tuple, a sum of random words for its rows. Equal sums mean equal rows.
    let mut fingerprints = vec![0u64; if purpose == Purpose::Locating { layer.size } else { 0 }];
    let mut counted = 0;
    loop {
        separator.wanted = TupleList::default();
        if purpose == Purpose::Locating {
            for row in &rows[counted..] {
                let word = rng.word();
                for &number in layer.tuples(row, scratch) {
                    fingerprints[number as usize] ^= word;
                }
            }
            counted = rows.len();
            separator.list_twins(&fingerprints);
        } else {
            separator.list_shadows(rows);
        }
        if separator.wanted.is_empty() || separator.solver.budget.is_spent() {
            separator.inseparable.order();
            separator.inseparable.dedup();
            return separator.inseparable;
        }
        let like = rows[rng.below(rows.len())].clone();
        rows.push(dense_row(&separator.wanted, separator.solver, &like, rng));
    }
}

struct Separator<'a> {
    layer: &'a Layer,
    solver: &'a mut Solver,
    /// The numbers of the tuples that may not yet stand apart.
    open: Vec<usize>,
    wanted: TupleList,
    inseparable: Vec<Inseparable>,
}

impl Separator<'_> {
    fn tuple(&self, number: usize) -> Vec<Choice> {
        let mut tuple = vec![Choice { factor: 0, value: 0 }; self.layer.strength];
        self.layer.decode(number, &mut tuple);
        tuple
    }

    /// Lists the ways to have `tuple` without `choice`, and returns whether there is one.
    fn want_without(&mut self, tuple: &[Choice], choice: Choice) -> bool {
        let before = self.wanted.len();
        let mut longer = [tuple, &[choice]].concat();
        let levels = self.solver.levels()[choice.factor] as ValueId;
        for value in (0..levels).filter(|&value| value != choice.value) {
            longer[tuple.len()].value = value;
            if self.solver.is_possible(&longer) {
                self.wanted.push(&longer);
            }
        }
        self.wanted.len() > before
    }

    /// Lists the ways to have `tuple` without all of `other`, and returns whether there is one.
    fn want_apart(&mut self, tuple: &[Choice], other: &[Choice]) -> bool {
        let before = self.wanted.len();
        for &choice in other {
            if !tuple.contains(&choice) {
                self.want_without(tuple, choice);
            }
        }
        self.wanted.len() > before
    }

    /// Wants rows that part tuples which are in the same rows.
    fn list_twins(&mut self, fingerprints: &[u64]) {
        let mut open = std::mem::take(&mut self.open);
        open.order_by_key(|&number| fingerprints[number]);
        for twins in open
            .chunk_by(|&a, &b| fingerprints[a] == fingerprints[b])
            .filter(|twins| twins.len() > 1)
        {
            self.open.push(twins[0]);
            for &number in &twins[1..] {
                let first = self.tuple(self.open[self.open.len() - 1]);
                let second = self.tuple(number);
                if self.wanted.len() >= MAX_WANTED {
                    // The list is full, so this tuple waits for a later row.
                    self.open.push(number);
                    continue;
                }
                let first_can_be_alone = self.want_apart(&first, &second);
                let second_can_be_alone = self.want_apart(&second, &first);
                if first_can_be_alone || second_can_be_alone {
                    self.open.push(number);
                } else {
                    self.inseparable.push(Inseparable {
                        tuple: first.into_iter().collect(),
                        implied: second.into_iter().collect(),
                    });
                }
            }
        }
    }

    /// Wants rows that part a tuple from each other choice that all its rows have.
    fn list_shadows(&mut self, rows: &[Row]) {
        let mut still_open = Vec::new();
        while self.wanted.len() < MAX_WANTED
            && let Some(number) = self.open.pop()
        {
            let tuple = self.tuple(number);
            let shadows = self.shadows(&tuple, rows);
            let mut implied = Vec::new();
            for &choice in &shadows {
                let is_avoidable = self.want_without(&tuple, choice);
                if !is_avoidable {
                    implied.push(choice);
                }
            }
            let implied: Schema = implied.into_iter().collect();
            if implied.degree() < shadows.len() {
                still_open.push(number);
            } else if implied.degree() > 0 {
                self.inseparable.push(Inseparable { tuple: tuple.into_iter().collect(), implied });
            }
        }
        // To the far end, so that the next row is chosen for other tuples.
        self.open.splice(0..0, still_open);
    }

    /// The choices of other factors that every row with `tuple` has.
    fn shadows(&self, tuple: &[Choice], rows: &[Row]) -> Vec<Choice> {
        let mut own = rows.iter().filter(|row| agrees(tuple, row));
        let first = own.next().expect("an open tuple is covered");
        let others = self
            .layer
            .factors
            .iter()
            .filter(|&&factor| tuple.iter().all(|choice| choice.factor != factor));
        let mut shadows: Vec<Choice> =
            others.map(|&factor| Choice { factor, value: first[factor] }).collect_vec();
        while !shadows.is_empty()
            && let Some(row) = own.next()
        {
            shadows.retain(|choice| row[choice.factor] == choice.value);
        }
        shadows
    }
}
