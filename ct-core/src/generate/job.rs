//! One call of the generator: what its steps go by, and what they hand on.

use super::Generator;
use crate::Row;

/// How far a generator has got.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    /// A first array is being made.
    Growing {
        /// How many rows it has so far.
        rows: usize,
    },
    /// There is an array, and a search for a smaller one.
    Shrinking {
        /// How many rows the smallest so far has.
        rows: usize,
        /// How much of its budget the search has used, from 0 to 1. It may well end before that.
        share: f64,
    },
}

/// A generator, and how it has been called.
pub(super) struct Job<'a> {
    pub(super) generator: &'a Generator,
    /// Whether it keeps to the methods that every build of this crate has.
    pub(super) is_basic: bool,
    pub(super) observer: &'a dyn Fn(Progress),
}

impl<'a> Job<'a> {
    pub(super) fn new(generator: &'a Generator, observer: &'a dyn Fn(Progress)) -> Self {
        Job { generator, is_basic: generator.frugal || cfg!(not(feature = "large")), observer }
    }

    pub(super) fn report(&self, progress: Progress) {
        (self.observer)(progress);
    }
}

/// Rows that cover a model, or a part of one, in no order yet.
#[derive(Default)]
pub(super) struct Covering {
    /// One for each included schema.
    pub(super) given: Vec<Row>,
    pub(super) rows: Vec<Row>,
    /// No covering has fewer rows in all.
    pub(super) lower_bound: usize,
}
