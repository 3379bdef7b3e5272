//! What many runs say about failures, even if some outcomes are wrong.

pub(crate) mod ranking;
pub(crate) mod sample;
pub(crate) mod tree;
