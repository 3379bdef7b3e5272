//! Checking, before the body runs, what an expansion had to assume about values.
//!
//! A constraint needs no trait. So [`Value`] has methods for the types that have one, and for other
//! types the compiler goes on to those of [`AnyValue`], which find nothing to object to.

use std::cmp::Ordering;

use ct_core::ValueId;

use super::leave::Refusal;

/// An argument of the test, or a part of one.
pub struct Value<'a, T>(pub &'a T);

impl<T: PartialEq> Value<'_, T> {
    /// Whether its type has `==`. If not, no operand need be built.
    pub fn has_equality(&self) -> bool {
        true
    }

    /// `==`. By value, the operand is coerced as the argument was.
    pub fn equals(&self, operand: T) -> bool {
        *self.0 == operand
    }

    /// For a [`Relation`].
    pub fn equality(&self, other: &T) -> Option<bool> {
        Some(self.0 == other)
    }
}

impl<T: PartialOrd> Value<'_, T> {
    /// For a [`Relation`].
    pub fn order(&self, other: &T) -> Option<Option<Ordering>> {
        Some(self.0.partial_cmp(other))
    }
}

impl<T: Clone> Value<'_, T> {
    /// What a later value gets by this parameter's name: a clone, or else a reference.
    pub fn copied(&self) -> T {
        self.0.clone()
    }
}

/// The methods of [`Value`] for a type without the trait.
pub trait AnyValue<'a, T> {
    /// False: its type has no `==`.
    fn has_equality(&self) -> bool {
        false
    }

    /// False, since there is no `==` to ask.
    fn equals(&self, _operand: T) -> bool {
        false
    }

    /// `None`: whether the two are equal is unknown.
    fn equality(&self, _other: &T) -> Option<bool> {
        None
    }

    /// `None`: how the two are ordered is unknown.
    fn order(&self, _other: &T) -> Option<Option<Ordering>> {
        None
    }

    /// A reference, since its type has no `Clone`.
    fn copied(&self) -> &'a T;
}

impl<'a, T> AnyValue<'a, T> for Value<'a, T> {
    fn copied(&self) -> &'a T {
        self.0
    }
}

/// How two values of one factor compare. Each field is `None` if their type lacks the trait.
pub struct Relation {
    /// By `PartialEq`.
    pub equality: Option<bool>,
    /// By `PartialOrd`.
    pub order: Option<Option<Ordering>>,
}

impl Relation {
    /// That of values which cannot be compared, or need not be.
    pub const UNKNOWN: Relation = Relation { equality: None, order: None };

    /// Whether `==` is known to hold.
    pub fn is_equal(&self) -> bool {
        self.equality == Some(true)
    }
}

/// Tells the [`Relation`] of the values that have these numbers.
type Relate<'a> = &'a dyn Fn([ValueId; 2]) -> Relation;

/// Whether `==` holds between two values just where their `ranks` are equal.
pub fn is_equal_by_rank(ranks: &[usize], relate: Relate) -> bool {
    agrees(ranks, relate, |relation, order| {
        relation.equality.is_none_or(|is_equal| is_equal == order.is_eq())
    })
}

/// Whether the values compare as their `ranks` do.
pub fn is_ordered_by_rank(ranks: &[usize], relate: Relate) -> bool {
    agrees(ranks, relate, |relation, order| relation.order.is_none_or(|own| own == Some(order)))
}

fn agrees(ranks: &[usize], relate: Relate, is_as: fn(Relation, Ordering) -> bool) -> bool {
    (0..).zip(ranks).all(|(first, rank)| {
        (0..).zip(ranks).all(|(second, other)| is_as(relate([first, second]), rank.cmp(other)))
    })
}

/// `value`, once `check` has seen it. The hole that it fills still decides its type.
pub fn checked<T>(value: T, check: impl FnOnce(&T)) -> T {
    check(&value);
    value
}

/// Fails the row, because a constraint means something else than its tokens suggested.
pub fn misread(why: &str) -> ! {
    Refusal::Misread.raise(why)
}
