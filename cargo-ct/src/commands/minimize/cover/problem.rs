//! The sets and their elements, indexed both ways.

use std::collections::HashMap;

/// A set cover problem whose elements are numbered from 0, the rarest first.
pub(super) struct Problem<'c> {
    /// For each set, its elements.
    elements: Vec<Vec<u32>>,
    /// For each element, the sets that have it.
    sets: Vec<Vec<u32>>,
    /// For each set, its cost.
    pub(super) costs: &'c [u64],
}

impl<'c> Problem<'c> {
    /// The elements of `given_sets` may be any numbers.
    pub(super) fn new(given_sets: &[Vec<u32>], costs: &'c [u64]) -> Self {
        let mut sets_by_element: HashMap<u32, Vec<u32>> = HashMap::new();
        for (set, elements) in (0..).zip(given_sets) {
            for &element in elements {
                sets_by_element.entry(element).or_default().push(set);
            }
        }
        let mut sets: Vec<Vec<u32>> = sets_by_element.into_values().collect();
        sets.sort_by(|a, b| a.len().cmp(&b.len()).then_with(|| a.cmp(b)));
        // Elements that are in the same sets are covered together, so one can stand for them all.
        sets.dedup();

        let mut elements = vec![Vec::new(); given_sets.len()];
        for (element, own_sets) in (0..).zip(&sets) {
            for &set in own_sets {
                elements[set as usize].push(element);
            }
        }
        Problem { elements, sets, costs }
    }

    /// How many sets there are.
    pub(super) fn set_count(&self) -> usize {
        self.elements.len()
    }

    /// How many elements there are.
    pub(super) fn element_count(&self) -> usize {
        self.sets.len()
    }

    /// The elements that `set` has.
    pub(super) fn elements_of(&self, set: usize) -> impl ExactSizeIterator<Item = usize> {
        self.elements[set].iter().map(|&element| element as usize)
    }

    /// The sets that have `element`. There is at least one.
    pub(super) fn sets_with(&self, element: usize) -> impl ExactSizeIterator<Item = usize> {
        self.sets[element].iter().map(|&set| set as usize)
    }
}
