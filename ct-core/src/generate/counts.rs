//! How often each tuple is covered, and what each cell alone covers, kept up to date under edits.

use crate::bits::Bits;
use crate::combinatorics::choose;
use crate::lean::CollectVec;
use crate::tuples::{Layer, Scratch};
use crate::{Choice, FactorId, Row, ValueId};

// One word for each tuple: how many rows cover it, its weight, and the sum of those rows' numbers,
// which names a sole coverer. An uncovered tuple has its place in `Counts::uncovered` there instead.
const COUNT: u64 = (1 << WEIGHT_SHIFT) - 1;
const WEIGHT_SHIFT: u32 = 22;
const MAX_WEIGHT: u64 = (1 << (ROW_SHIFT - WEIGHT_SHIFT)) - 1;
const ROW_SHIFT: u32 = 38;
const COUNT_AND_WEIGHT: u64 = (1 << ROW_SHIFT) - 1;
/// Added to the count of a tuple that is waived or impossible, so that it never matters.
const UNWANTED: u64 = 1 << (WEIGHT_SHIFT - 1);

/// The coverage of a set of rows that covered everything when it was given.
pub(super) struct Counts<'a> {
    layers: &'a [Layer],
    /// For each layer, a word for each tuple.
    entries: Box<[Box<[u64]>]>,
    /// For each layer, the other positions in each tuple that [`Layer::through`] lists.
    companions: Box<[Box<[u16]>]>,
    /// For each factor, the layers that have it and its position there.
    places: Box<[Vec<(usize, usize)>]>,
    /// For each row and factor, the weight of the tuples that only this cell covers.
    losses: Box<[i64]>,
    width: usize,
    pub(super) uncovered: Uncovered,
    scratch: Scratch,
    /// Room for the positions of the tuples through a cell that at most one other row has.
    rare: Box<[u32]>,
    /// Tuples touched so far, as a measure of cost.
    pub(super) work: u64,
}

/// The wanted tuples that no row has.
pub(super) struct Uncovered {
    pub(super) tuples: Vec<Open>,
    /// The choices of each tuple, `stride` apart.
    pub(super) choices: Vec<Choice>,
    pub(super) stride: usize,
}

/// An uncovered tuple.
#[derive(Clone, Copy)]
pub(super) struct Open {
    layer: usize,
    number: usize,
    pub(super) strength: usize,
    pub(super) weight: i64,
}

impl<'a> Counts<'a> {
    /// A tuple that `rows` lack is taken to be impossible.
    pub(super) fn new(layers: &'a [Layer], waived: &[Bits], rows: &[Row], width: usize) -> Self {
        let stride = layers.iter().map(|layer| layer.strength).max().unwrap_or(1);
        let mut counts = Counts {
            layers,
            entries: layers
                .iter()
                .map(|layer| vec![1 << WEIGHT_SHIFT; layer.size].into())
                .collect(),
            companions: layers
                .iter()
                .map(|layer| subsets(layer.factors.len() - 1, layer.strength - 1))
                .collect(),
            places: places_of_factors(layers, width),
            losses: vec![0; rows.len() * width].into(),
            width,
            uncovered: Uncovered { tuples: Vec::new(), choices: Vec::new(), stride },
            scratch: Scratch::default(),
            rare: vec![0; layers.iter().map(Layer::tuples_per_cell).max().unwrap_or(0)].into(),
            work: 0,
        };
        for ((layer, entries), waived) in layers.iter().zip(&mut counts.entries).zip(waived) {
            for (id, row) in rows.iter().enumerate() {
                let stamp = stamp(id);
                let mut numbers = layer.tuples(row, &mut counts.scratch);
                while let [number, rest @ ..] = numbers {
                    entries[*number as usize] = entries[*number as usize].wrapping_add(stamp);
                    numbers = rest;
                }
            }
            for number in waived.iter() {
                entries[number] += UNWANTED;
            }
            let tuple = &mut vec![Choice { factor: 0, value: 0 }; layer.strength];
            let mut number = 0;
            while number < layer.size {
                if entries[number] & COUNT == 0 {
                    entries[number] += UNWANTED;
                } else if entries[number] & COUNT == 1 {
                    layer.decode(number, tuple);
                    charge(&mut counts.losses, width, entries[number], tuple);
                }
                number += 1;
            }
        }
        counts
    }

    /// The weight that changing this cell would uncover.
    #[inline(always)]
    pub(super) fn loss(&self, row: usize, factor: FactorId) -> i64 {
        self.losses[row * self.width + factor]
    }

    /// The losses of all cells of `row`, added up.
    pub(super) fn row_loss(&self, row: usize) -> i64 {
        let mut sum = 0;
        let mut losses = &self.losses[row * self.width..][..self.width];
        while let [loss, rest @ ..] = losses {
            sum += *loss;
            losses = rest;
        }
        sum
    }

    /// Makes the uncovered tuple at `position` count for more.
    pub(super) fn add_weight(&mut self, position: usize) {
        let open = &mut self.uncovered.tuples[position];
        if (open.weight as u64) < MAX_WEIGHT {
            open.weight += 1;
            self.entries[open.layer][open.number] += 1 << WEIGHT_SHIFT;
        }
    }

    /// Takes away what the row with this number and these cells covers.
    pub(super) fn remove_row(&mut self, id: usize, row: &[ValueId]) {
        for (at, layer) in self.layers.iter().enumerate() {
            let tuple = &mut vec![Choice { factor: 0, value: 0 }; layer.strength];
            let entries = &mut *self.entries[at];
            let stamp = stamp(id);
            let mut numbers = layer.tuples(row, &mut self.scratch);
            self.work += numbers.len() as u64;
            while let [number, rest @ ..] = numbers {
                let entry = &mut entries[*number as usize];
                *entry = entry.wrapping_sub(stamp);
                if *entry & COUNT == 0 {
                    self.uncovered.insert(at, layer, *number as usize, entry);
                } else if *entry & COUNT == 1 {
                    layer.decode(*number as usize, tuple);
                    charge(&mut self.losses, self.width, *entry, tuple);
                }
                numbers = rest;
            }
        }
    }

    /// Changes one cell of the row with this number.
    pub(super) fn change(&mut self, id: usize, row: &mut [ValueId], choice: Choice) {
        self.shift(id, row, choice.factor, false);
        row[choice.factor] = choice.value;
        self.shift(id, row, choice.factor, true);
    }

    /// Adds or takes away the tuples of one cell.
    fn shift(&mut self, id: usize, row: &[ValueId], factor: FactorId, adding: bool) {
        let stamp = stamp(id);
        let sign = if adding { 1 } else { -1 };
        let mut places = self.places[factor].as_slice();
        while let [(at, position), other_places @ ..] = places {
            let at = *at;
            let position = *position;
            let layer = &self.layers[at];
            let numbers = layer.through(row, position, &mut self.scratch);
            let companions = &*self.companions[at];
            let size = layer.strength - 1;
            let count = numbers.len();
            self.work += count as u64;
            // The table is far larger than the caches. A first pass without branches lets its reads overlap.
            let entries = &mut *self.entries[at];
            let rare = &mut *self.rare;
            let change = if adding { stamp } else { stamp.wrapping_neg() };
            let own_count = if adding { 0 } else { 1 };
            let mut next = 0;
            let mut found = 0;
            while next < count {
                let entry = &mut entries[numbers[next] as usize];
                // Always written, but kept only if at most one other row has the tuple.
                rare[found] = next as u32;
                found += ((*entry & COUNT) - own_count < 2) as usize;
                *entry = entry.wrapping_add(change);
                next += 1;
            }
            while found > 0 {
                found -= 1;
                let next = self.rare[found] as usize;
                let number = numbers[next] as usize;
                let entry = &mut self.entries[at][number];
                // The entry as it is without this row.
                let without = if adding { entry.wrapping_sub(stamp) } else { *entry };
                let weight = (without >> WEIGHT_SHIFT & MAX_WEIGHT) as i64;
                let owner;
                let loss_change;
                if without & COUNT == 1 {
                    // One other row has the tuple, and stops or starts being alone with it.
                    owner = (without >> ROW_SHIFT) as usize;
                    loss_change = -sign * weight;
                } else {
                    // No other row has it, so this row covers or uncovers it.
                    owner = id;
                    loss_change = sign * weight;
                    if adding {
                        *entry = (without & COUNT_AND_WEIGHT) + stamp;
                        self.uncovered.remove((without >> ROW_SHIFT) as usize, &mut self.entries);
                    } else {
                        self.uncovered.insert(at, layer, number, entry);
                    }
                }
                let cells = owner * self.width;
                let mut member = next * size;
                self.losses[cells + factor] += loss_change;
                while member < (next + 1) * size {
                    // Companions are numbered as if this cell's position were not there.
                    let companion = companions[member] as usize;
                    let other = companion + (companion >= position) as usize;
                    self.losses[cells + layer.factors[other]] += loss_change;
                    member += 1;
                }
            }
            places = other_places;
        }
    }
}

impl Uncovered {
    /// The choices of the tuple at `position`.
    pub(super) fn tuple(&self, position: usize) -> &[Choice] {
        &self.choices[position * self.stride..][..self.tuples[position].strength]
    }

    fn insert(&mut self, at: usize, layer: &Layer, number: usize, entry: &mut u64) {
        let position = self.tuples.len();
        *entry |= (position as u64) << ROW_SHIFT;
        let weight = (*entry >> WEIGHT_SHIFT & MAX_WEIGHT) as i64;
        self.tuples.push(Open { layer: at, number, strength: layer.strength, weight });
        if self.choices.len() == position * self.stride {
            self.choices.resize((position + 1) * self.stride, Choice { factor: 0, value: 0 });
        }
        layer.decode(number, &mut self.choices[position * self.stride..]);
    }

    fn remove(&mut self, position: usize, entries: &mut [Box<[u64]>]) {
        let Some(moved) = self.tuples.pop() else { return };
        let last = self.tuples.len();
        if position < last {
            self.tuples[position] = moved;
            self.choices
                .copy_within(last * self.stride..(last + 1) * self.stride, position * self.stride);
            let entry = &mut entries[moved.layer][moved.number];
            *entry = entry.wrapping_sub(((last - position) as u64) << ROW_SHIFT);
        }
    }
}

/// For each factor, the layers that have it and its position there.
fn places_of_factors(layers: &[Layer], width: usize) -> Box<[Vec<(usize, usize)>]> {
    let mut places = vec![Vec::new(); width];
    for (id, layer) in layers.iter().enumerate() {
        for (position, &factor) in layer.factors.iter().enumerate() {
            places[factor].push((id, position));
        }
    }
    places.into()
}

/// What the row with this number adds to the entry of each of its tuples.
fn stamp(row: usize) -> u64 {
    1 | (row as u64) << ROW_SHIFT
}

/// Adds the weight of a tuple that has one coverer to the losses of that row's cells.
fn charge(losses: &mut [i64], width: usize, entry: u64, mut tuple: &[Choice]) {
    while let [choice, rest @ ..] = tuple {
        losses[(entry >> ROW_SHIFT) as usize * width + choice.factor] +=
            (entry >> WEIGHT_SHIFT & MAX_WEIGHT) as i64;
        tuple = rest;
    }
}

/// The subsets of `0..count` that have `size` members, end to end, in colexicographic order.
fn subsets(count: usize, size: usize) -> Box<[u16]> {
    let mut subset: Vec<u16> = (0..size as u16).collect_vec();
    let mut all = Vec::new();
    for _ in 0..choose(count, size) * size.min(1) {
        all.extend_from_slice(&subset);
        let mut place = 0;
        while place + 1 < size && subset[place] + 1 == subset[place + 1] {
            subset[place] = place as u16;
            place += 1;
        }
        subset[place] += 1;
    }
    all.into()
}
