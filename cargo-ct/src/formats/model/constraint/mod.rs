//! Constraints, whatever their syntax.
//!
//! A format's grammar makes an [`Expression`] of each, with the [`Scanner`] and the shared rules in
//! [`grammar`]. The [`Translator`] then turns that into the engine's `Condition`.

mod compare;
mod compute;
mod decimal;
mod expression;
pub(super) mod grammar;
mod operand;
mod scale;
mod scanner;
mod translator;

pub(super) use expression::{Expression, Form, Relation};
pub(super) use scanner::Scanner;
pub(super) use translator::Translator;
