//! Checking, before the body runs, what an expansion had to assume about values.
//!
//! A constraint needs no trait. So [`Value`] has methods for the types that have one, and for other
//! types the compiler goes on to those of [`AnyValue`], which find nothing to object to.

use super::running;

/// An argument of the test.
pub struct Value<'a, T>(pub &'a T);

impl<T: PartialEq> Value<'_, T> {
    /// Whether its type has `==`. If not, no operand need be built.
    pub fn has_equality(&self) -> bool {
        true
    }

    /// `==`.
    pub fn equals(&self, operand: &T) -> bool {
        self.0 == operand
    }

    /// Whether `==` holds between two of these values just where their ranks are equal.
    pub fn is_equal_by_rank(&self, ranked: &[(T, usize)]) -> bool {
        ranked.iter().all(|(value, rank)| {
            ranked.iter().all(|(other, other_rank)| (value == other) == (rank == other_rank))
        })
    }
}

impl<T: PartialOrd> Value<'_, T> {
    /// Whether these values compare as their ranks do.
    pub fn is_ordered_by_rank(&self, ranked: &[(T, usize)]) -> bool {
        ranked.iter().all(|(value, rank)| {
            ranked
                .iter()
                .all(|(other, other_rank)| value.partial_cmp(other) == rank.partial_cmp(other_rank))
        })
    }
}

/// The methods of [`Value`] for a type without the trait.
#[expect(missing_docs, reason = "each is described on `Value`")]
pub trait AnyValue<T> {
    fn has_equality(&self) -> bool {
        false
    }

    fn equals(&self, _operand: &T) -> bool {
        false
    }

    fn is_equal_by_rank(&self, _ranked: &[(T, usize)]) -> bool {
        true
    }

    fn is_ordered_by_rank(&self, _ranked: &[(T, usize)]) -> bool {
        true
    }
}

impl<T> AnyValue<T> for Value<'_, T> {}

/// Fails the row without running its body. Not even `#[should_panic]` makes that a pass.
pub fn misread(why: &str) -> ! {
    if let Some(running) = running::current() {
        running.misreading.get_or_init(|| why.to_owned());
    }
    std::panic::resume_unwind(Box::new(why.to_owned()))
}
