//! Covering the failing rows of one bug afresh, with the cubes that take the fewest words.
//!
//! Cubes that grow one failure at a time end as a patchwork, and each wrong patch costs reruns. Real
//! bugs are simple, so the shortest description that fits the rows is the likeliest.
//!
//! Each cube starts as one failing row. Its sides are widened in a random order: first to all the
//! values that have ever failed, the *envelope*, which finds what the cubes share, as `level ≠ 0`; then
//! to a threshold, as `bits ≤ 9`; and last by single values. The best of several such covers wins.

use super::knowledge::Knowledge;
use super::table::{Draft, Table};
use super::trial::Trial;
use crate::bits::Bits;
use crate::lean::CollectVec;
use crate::model::{Cube, Side};
use crate::rng::Rng;
use crate::{Choice, FactorId, Schema};

/// How many covers are drawn, and how many drafts for each cube of one.
const COVERS: usize = 6;
const DRAFTS: usize = 4;

/// Fewer covers are drawn if the rows times the cubes would exceed this. So many rows leave less doubt.
const MAX_WORK: usize = 20_000;

/// What it takes to say that there is one more cube, and that it has a side which was described before.
const BITS_PER_CUBE: f64 = 4.0;
const BITS_PER_SIDE: f64 = 1.0;

/// The rows of one bug.
pub(super) struct Bug<'k> {
    known: &'k Knowledge,
    failing: &'k [&'k Trial],
    /// The factors that are known to matter. Others have only their side of the envelope.
    factors: &'k [FactorId],
    envelope: Cube,
    table: Table<'k>,
}

/// Cubes with no passing row in them.
pub(super) struct Cover {
    pub(super) cubes: Vec<Cube>,
    /// How many of the failing rows they leave out, because a passing row is too like them.
    pub(super) left_out: usize,
}

impl<'k> Bug<'k> {
    /// The bug with these `failing` rows, none of which has an invalid value.
    pub(super) fn new(
        known: &'k Knowledge,
        failing: &'k [&Trial],
        factors: &'k [FactorId],
    ) -> Self {
        let mut envelope = Cube::default();
        for (factor, declared) in known.model.factors.iter().enumerate() {
            let mut side =
                Side::single(Choice { factor, value: failing[0].row[factor] }, &known.levels);
            for trial in failing {
                side.insert(trial.row[factor]);
            }
            // A few rows lack some value of nearly every factor, and that means nothing.
            let share = side.len() as f64 / (side.len() + known.values_outside(&side).len()) as f64;
            let chance = share.powf(failing.len() as f64);
            let may_matter =
                declared.only_if.is_none() && chance * (known.levels.len() as f64) < 1.0;
            if may_matter || factors.contains(&factor) {
                envelope = envelope.with(side);
            }
        }
        let passing = known.evidence.trials_where(&|t| t.is_passing() && t.invalid.is_none());
        let table = Table::new(known, &envelope.factors(), failing, &passing);
        Bug { known, failing, factors, envelope, table }
    }

    /// The shortest of some covers. `cubes` is about how many it will have.
    pub(super) fn shortest_cover(&self, cubes: usize, rng: &mut Rng) -> Cover {
        let mut best = self.cover(rng);
        for _ in 1..affordable_covers(self.known, cubes).min(COVERS) {
            let other = self.cover(rng);
            if length(self.known, &other.cubes) < length(self.known, &best.cubes) {
                best = other;
            }
        }
        best
    }

    fn cover(&self, rng: &mut Rng) -> Cover {
        let mut open = self.table.first_rows(self.failing.len());
        let mut drafts = Vec::new();
        let mut left_out = 0;
        for seed in rng.permutation(self.failing.len()) {
            if !open.has(seed) {
                continue;
            }
            let gain = |draft: &Draft| {
                let mut rows = draft.rows();
                rows.keep_only(&open);
                rows.count()
            };
            let tries = (0..DRAFTS).map_while(|_| self.draft(self.failing[seed], &open, rng));
            match tries.max_by_key(gain) {
                Some(draft) => {
                    open.remove_all(&draft.rows());
                    drafts.push(draft);
                }
                None => left_out += 1,
            }
        }
        let cubes = without_needless(drafts).into_iter().map(|draft| self.finished(draft));
        Cover { cubes: cubes.collect_vec(), left_out }
    }

    /// A large cube around `seed`, unless a passing row has its values for the factors that matter.
    fn draft(&self, seed: &Trial, open: &Bits, rng: &mut Rng) -> Option<Draft<'_>> {
        let own = self.known.cube_of(&Schema::of_row(&seed.row, self.factors.iter().copied()));
        let mut draft = Draft::new(&self.table, self.envelope.intersection(&own));
        if draft.has_passing_row() {
            return None;
        }
        let sides = self.envelope.sides();
        let mut narrow = Vec::new();
        for at in rng.permutation(sides.len()) {
            if own.side(sides[at].factor).is_none() {
                continue;
            }
            let has_widened = draft.widen(at, sides[at].clone());
            if !has_widened {
                narrow.push(at);
            }
        }
        for at in narrow {
            let mut thresholds = self.thresholds(&sides[at], seed);
            thresholds.swap(0, rng.below(2));
            for threshold in thresholds {
                if threshold.len() > 1 && draft.widen(at, threshold) {
                    break;
                }
            }
        }
        draft.grow(open);
        Some(draft)
    }

    /// The values of `side` up to that of `seed`, and those from it on.
    fn thresholds(&self, side: &Side, seed: &Trial) -> [Side; 2] {
        let mut up_to = side.clone();
        let mut from = side.clone();
        let mut is_past = false;
        for &value in self.known.order(side.factor) {
            if value == seed.row[side.factor] {
                is_past = true;
            } else if is_past {
                up_to.remove(value);
            } else {
                from.remove(value);
            }
        }
        [up_to, from]
    }

    /// The cube of `draft`, without the sides that no passing row shows to be needed.
    fn finished(&self, mut draft: Draft) -> Cube {
        let factors = self.envelope.factors();
        let mut needless = Vec::new();
        // Of two sides that keep out the same rows, the one that is known to matter stays.
        for is_known in [false, true] {
            for (at, &factor) in factors.iter().enumerate() {
                if self.factors.contains(&factor) == is_known
                    && draft.widen(at, Side::full(factor, &self.known.levels))
                {
                    needless.push(factor);
                }
            }
        }
        needless.into_iter().fold(draft.cube, |cube, factor| cube.without(factor))
    }
}

/// Whether a cover of so many `cubes` can be drawn whenever they change.
pub(super) fn is_cheap(known: &Knowledge, cubes: usize) -> bool {
    affordable_covers(known, cubes) > 0
}

fn affordable_covers(known: &Knowledge, cubes: usize) -> usize {
    MAX_WORK / (known.evidence.trials.len() * cubes).max(1)
}

/// `drafts` without those whose rows the others all have.
fn without_needless(mut drafts: Vec<Draft>) -> Vec<Draft> {
    let mut rows: Vec<Bits> = drafts.iter().map(Draft::rows).collect_vec();
    for at in (0..drafts.len()).rev() {
        let own = rows.remove(at);
        let mut sole = own.clone();
        for others in &rows {
            sole.remove_all(others);
        }
        if sole.is_empty() {
            drafts.remove(at);
        } else {
            rows.push(own);
        }
    }
    drafts
}

/// About how many bits it takes to write `cubes` down. A side that several share is described once.
pub(super) fn length(known: &Knowledge, cubes: &[Cube]) -> f64 {
    let mut described: Vec<&Side> = Vec::new();
    let mut bits = BITS_PER_CUBE * cubes.len() as f64;
    for side in cubes.iter().flat_map(Cube::sides) {
        bits += BITS_PER_SIDE;
        if !described.contains(&side) {
            described.push(side);
            let level = known.levels[side.factor] as f64;
            let bits_of_values = (known.boundaries(side) as f64 * level.log2()).min(level);
            bits += (known.levels.len() as f64).log2() + bits_of_values;
        }
    }
    bits
}
