//! The kinds of failure that only a package has.

use ct_core::Kind;

/// It did not compile.
pub(crate) const BUILD: Kind = Kind::Other("build");

/// Its tests failed.
pub(crate) const TEST: Kind = Kind::Other("test");

/// It refused its features with its own `compile_error!`.
pub(crate) const GUARD: Kind = Kind::Other("guard");

/// It needs a nightly compiler.
pub(crate) const NIGHTLY: Kind = Kind::Other("nightly");

/// The kind that has this name, be it one of these or one of the engine's.
pub(crate) fn named(name: &str) -> Option<Kind> {
    let own = [BUILD, TEST, GUARD, NIGHTLY].into_iter().find(|kind| kind.name() == name);
    own.or_else(|| Kind::named(name))
}

/// Whether a failure of this kind is one that the package means, and so no bug.
pub(crate) fn is_deliberate(kind: Kind) -> bool {
    matches!(kind, GUARD | NIGHTLY)
}
