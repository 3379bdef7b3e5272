//! Seeded random choices that come out the same on every platform.

use crate::lean::CollectVec;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, SeedableRng};

/// A random number generator. Nothing in it depends on the width of `usize`.
#[derive(Clone)]
pub(crate) struct Rng(Xoshiro256PlusPlus);

impl Rng {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// 64 random bits.
    pub(crate) fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number in `0..bound`, which is at most 2^32.
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        // Scales 32 random bits to the range, which needs no division.
        let bits = self.word() >> 32;
        ((bits * bound as u64) >> 32) as usize
    }

    /// A number in `0.0..1.0`.
    pub(crate) fn fraction(&mut self) -> f64 {
        const PRECISION: u32 = f64::MANTISSA_DIGITS;
        let bits = self.word() >> (u64::BITS - PRECISION);
        bits as f64 / (1u64 << PRECISION) as f64
    }

    /// `0..count` in a random order.
    pub(crate) fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..count).collect_vec();
        for last in 1..count {
            order.swap(last, self.below(last + 1));
        }
        order
    }
}
