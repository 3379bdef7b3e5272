//! The engine, checked against brute force on small seeded random models.

mod boxes;
mod certainty;
#[cfg(feature = "classics")]
mod classics;
mod conditional;
mod constrained_conditional;
mod exploring;
mod generation;
mod hard_cases;
mod heavy;
mod history;
mod narrowing;
mod orders;
mod random;
mod solver;
