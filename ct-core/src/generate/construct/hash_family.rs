//! Covering perfect hash families (Sherwood, Martirosyan and Colbourn).
//!
//! In each of n *blocks*, every factor has a vector of GF(q)^t. A block has a row for each vector x,
//! whose cell for a factor is the product of x with the factor's vector. Any t factors with independent
//! vectors have all their tuples in these rows. So n blocks cover everything if each t factors are
//! independent in one of them. A weighted local search finds such vectors, and has far less to
//! search than one over the cells would.

use super::Uniform;
use super::algebra::words;
use super::field::{Field, order_from};
use crate::bits::Bits;
use crate::combinatorics::choose;
use crate::rng::Rng;
use crate::{Row, ValueId};

/// The most sets of t factors, which are all listed.
const MAX_SETS: usize = 1_000_000;

/// The most vectors that differ by more than a factor. Each has a bit for each other.
const MAX_POINTS: usize = 4_000;

/// A set has a bit for each block.
const MAX_BLOCKS: usize = u16::BITS as usize;

/// The search is not tried where random vectors leave more sets uncovered than this many for each bit
/// that it has to choose.
const HOPELESS: f64 = 2.0;

/// The vectors of GF(q)^t whose first coordinate other than 0 is 1. Those that start with 1 come first.
struct Geometry {
    field: Field,
    points: Vec<Vec<usize>>,
    /// For each point, the points to which it is orthogonal. Some points are dependent just if one is
    /// orthogonal to them all.
    orthogonal: Vec<Bits>,
}

/// The sets of t factors.
struct Sets {
    strength: usize,
    members: Vec<u16>,
    of_factor: Vec<Vec<u32>>,
}

/// The smallest array of this kind with fewer than `rows` rows, if searches of `budget` find one.
pub(super) fn construct(wanted: Uniform, rows: usize, budget: u64) -> Option<Vec<Row>> {
    let Uniform { factors, values, strength } = wanted;
    let order = order_from(values);
    let block_rows = order.checked_pow(strength as u32)? - 1;
    let point_count = block_rows / (order - 1);
    // The constant rows may come once for all blocks.
    let most_blocks = MAX_BLOCKS.min((rows - 1).saturating_sub(order) / (block_rows + 1 - order));
    let sets = choose(factors, strength);
    let is_hopeful = |&blocks: &usize| {
        let uncovered =
            (0..blocks).fold(sets as f64, |sets, _| sets * dependent_share(order, strength));
        uncovered < HOPELESS * (blocks * factors * point_count.ilog2() as usize) as f64
    };
    let fewest_blocks = (2..=most_blocks).find(is_hopeful)?;
    if point_count > MAX_POINTS || sets > MAX_SETS || budget == 0 {
        return None;
    }

    let geometry = &Geometry::new(order, strength);
    let sets = &Sets::new(factors, strength);
    let rng = &mut Rng::new(0);
    let mut best = None;
    for blocks in (fewest_blocks..=most_blocks).rev() {
        let Some(found) = Family::new(geometry, sets, blocks, point_count, rng).search(budget, rng)
        else {
            break;
        };
        best = Some(found);
    }
    // If every vector starts with 1, all blocks have the same constant rows.
    let starting_with_one = (block_rows + 1) / order;
    let blocks = best.as_ref()?.len();
    let smaller =
        Family::new(geometry, sets, blocks, starting_with_one, rng).search(budget / 2, rng);
    Some(geometry.rows(&smaller.or(best)?)).filter(|array| array.len() < rows)
}

/// The chance that so many random points are dependent.
fn dependent_share(order: usize, strength: usize) -> f64 {
    let vectors = order.pow(strength as u32);
    let outside_span = |chosen| (vectors - order.pow(chosen)) as f64 / (vectors - 1) as f64;
    1.0 - (0..strength as u32).map(outside_span).product::<f64>()
}

impl Geometry {
    fn new(order: usize, strength: usize) -> Self {
        let leads_with_one = |vector: &Vec<usize>| vector.iter().find(|&&own| own != 0) == Some(&1);
        let (mut points, others): (Vec<_>, Vec<_>) =
            words(order, strength).filter(leads_with_one).partition(|point| point[0] == 1);
        points.extend(others);
        let field = Field::new(order);
        let mut orthogonal = vec![Bits::new(points.len()); points.len()];
        for (first, point) in points.iter().enumerate() {
            for second in (0..=first).filter(|&other| field.dot(point, &points[other]) == 0) {
                orthogonal[first].insert(second);
                orthogonal[second].insert(first);
            }
        }
        Geometry { field, points, orthogonal }
    }

    /// A point that is orthogonal to all `points` of `block` for these factors, if there is one.
    fn normal(
        &self,
        block: &[usize],
        factors: impl Iterator<Item = usize> + Clone,
    ) -> Option<usize> {
        (0..self.orthogonal[0].words.len()).find_map(|at| {
            let words = factors.clone().map(|factor| self.orthogonal[block[factor]].words[at]);
            let common = words.fold(u64::MAX, |common, word| common & word);
            (common != 0).then(|| at * 64 + common.trailing_zeros() as usize)
        })
    }

    /// The rows of all `blocks`, each once.
    fn rows(&self, blocks: &[Vec<usize>]) -> Vec<Row> {
        let mut rows = Vec::new();
        for block in blocks {
            for vector in words(self.field.order, self.points[0].len()) {
                let cell = |&point: &usize| self.field.dot(&vector, &self.points[point]) as ValueId;
                rows.push(block.iter().map(cell).collect());
            }
        }
        rows.sort_unstable();
        rows.dedup();
        rows
    }
}

impl Sets {
    fn new(factors: usize, strength: usize) -> Self {
        let mut sets = Sets { strength, members: Vec::new(), of_factor: vec![Vec::new(); factors] };
        sets.add_all(&mut Vec::new(), factors);
        sets
    }

    /// Adds those that have `chosen`, and otherwise factors below `bound`.
    fn add_all(&mut self, chosen: &mut Vec<u16>, bound: usize) {
        if chosen.len() == self.strength {
            let set = self.count() as u32;
            for &factor in chosen.iter() {
                self.of_factor[usize::from(factor)].push(set);
            }
            self.members.extend_from_slice(chosen);
            return;
        }
        for factor in 0..bound {
            chosen.push(factor as u16);
            self.add_all(chosen, factor);
            chosen.pop();
        }
    }

    fn count(&self) -> usize {
        self.members.len() / self.strength
    }

    fn members(&self, set: u32) -> impl Iterator<Item = usize> + Clone {
        self.members[set as usize * self.strength..][..self.strength]
            .iter()
            .map(|&own| usize::from(own))
    }
}

/// A point for each block and factor, while it is being searched for.
struct Family<'a> {
    geometry: &'a Geometry,
    sets: &'a Sets,
    /// Only so many of the first points are used.
    usable: usize,
    blocks: Vec<Vec<usize>>,
    /// For each set, the blocks in which it is independent, as bits.
    covers: Vec<u16>,
    weights: Vec<u32>,
    /// The sets that are independent in no block, and some that were so.
    uncovered: Vec<u32>,
    /// Words and sets looked at so far.
    work: u64,
}

impl<'a> Family<'a> {
    fn new(
        geometry: &'a Geometry,
        sets: &'a Sets,
        blocks: usize,
        usable: usize,
        rng: &mut Rng,
    ) -> Self {
        let mut random_block = |_| sets.of_factor.iter().map(|_| rng.below(usable)).collect();
        let mut family = Family {
            geometry,
            sets,
            usable,
            blocks: (0..blocks).map(&mut random_block).collect(),
            covers: vec![0; sets.count()],
            weights: vec![1; sets.count()],
            uncovered: Vec::from_iter(0..sets.count() as u32),
            work: 0,
        };
        for block in 0..blocks {
            for set in 0..sets.count() as u32 {
                family.covers[set as usize] |=
                    u16::from(family.is_independent(set, block)) << block;
            }
        }
        family
    }

    fn is_independent(&self, set: u32, block: usize) -> bool {
        self.geometry.normal(&self.blocks[block], self.sets.members(set)).is_none()
    }

    /// The blocks, if all sets are covered before `budget` is spent.
    fn search(mut self, budget: u64, rng: &mut Rng) -> Option<Vec<Vec<usize>>> {
        loop {
            self.uncovered.retain(|&set| self.covers[set as usize] == 0);
            if self.uncovered.is_empty() {
                return Some(self.blocks);
            } else if self.work > budget {
                return None;
            }
            let set = self.uncovered[rng.below(self.uncovered.len())];
            let factor = self.sets.members(set).nth(rng.below(self.sets.strength))?;
            match self.best_change(factor, set, rng) {
                Some((block, point)) => self.change(block, factor, point),
                None => self.weights[set as usize] += 1,
            }
        }
    }

    /// The block and the new point for `factor` that cover the set `picked`, and leave least weight
    /// uncovered. `None` if all leave more than now.
    fn best_change(&mut self, factor: usize, picked: u32, rng: &mut Rng) -> Option<(usize, usize)> {
        let Geometry { orthogonal, .. } = self.geometry;
        let own_sets = &self.sets.of_factor[factor];
        // For each block and point, the weight of the sets that only this block can cover, and that
        // would be dependent with that point.
        let mut costs = vec![vec![0u32; orthogonal.len()]; self.blocks.len()];
        for &set in own_sets {
            let covers = self.covers[set as usize];
            if covers & covers.wrapping_sub(1) != 0 {
                continue;
            }
            let others = self.sets.members(set).filter(|&other| other != factor);
            for (block, costs) in costs.iter_mut().enumerate() {
                if covers & !(1 << block) != 0 {
                    continue;
                }
                let normal = self.geometry.normal(&self.blocks[block], others.clone())?;
                for point in orthogonal[normal].iter() {
                    costs[point] += self.weights[set as usize];
                }
                self.work += 10 + (orthogonal.len() / self.geometry.field.order) as u64;
            }
        }
        self.work += (own_sets.len() + self.blocks.len() * self.usable) as u64;

        let mut best = None;
        let mut best_rank = (0, 0);
        for (block, costs) in costs.iter().enumerate() {
            let present = self.blocks[block][factor];
            let others = self.sets.members(picked).filter(|&other| other != factor);
            let in_span = &orthogonal[self.geometry.normal(&self.blocks[block], others)?];
            for point in in_span.absent(self.usable).filter(|&point| costs[point] <= costs[present])
            {
                let rank = (costs[present] - costs[point], rng.word());
                if rank >= best_rank {
                    best = Some((block, point));
                    best_rank = rank;
                }
            }
        }
        best
    }

    fn change(&mut self, block: usize, factor: usize, point: usize) {
        self.blocks[block][factor] = point;
        for &set in &self.sets.of_factor[factor] {
            let before = self.covers[set as usize];
            let after =
                before & !(1 << block) | u16::from(self.is_independent(set, block)) << block;
            self.covers[set as usize] = after;
            if before != 0 && after == 0 {
                self.uncovered.push(set);
            }
        }
        let words = self.geometry.orthogonal[0].words.len();
        self.work += (self.sets.of_factor[factor].len() * self.sets.strength * words) as u64;
    }
}
