//! The engine, checked against brute force on small seeded random models.

mod generation;
mod narrowing;
mod random;
