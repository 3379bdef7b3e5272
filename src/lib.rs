//! This package only owns the workspace's tests, examples and benchmarks, and compiles the examples in the docs.

#[cfg(doctest)]
#[doc = include_str!("../docs/attribute.md")]
struct Attribute;

#[cfg(doctest)]
#[doc = include_str!("../docs/running.md")]
struct Running;

#[cfg(doctest)]
#[doc = include_str!("../docs/values.md")]
struct Values;

#[cfg(doctest)]
#[doc = include_str!("../docs/inputs.md")]
struct Inputs;

#[cfg(doctest)]
#[doc = include_str!("../docs/sequences.md")]
struct Sequences;

#[cfg(doctest)]
#[doc = include_str!("../docs/permutations.md")]
struct Permutations;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
