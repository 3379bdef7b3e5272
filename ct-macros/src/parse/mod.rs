//! The first step: from tokens to what the user wrote. Nothing here knows which name means what.

pub(crate) mod args;
pub(crate) mod attributes;
pub(crate) mod constant;
pub(crate) mod definition;
pub(crate) mod float;
pub(crate) mod function;
pub(crate) mod list;
pub(crate) mod operators;
pub(crate) mod pattern;
pub(crate) mod place;
pub(crate) mod steps;
pub(crate) mod structure;
pub(crate) mod template;
pub(crate) mod value;
