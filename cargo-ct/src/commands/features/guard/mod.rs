//! Reading a guard's condition from the `#[cfg]`s around it.
//!
//! A guard is a `compile_error!` with which a package refuses some features. One guard can stand
//! for dozens of combinations, and narrowing each would take hundreds of builds.

mod enclosing;
mod modules;
mod predicate;
mod schemas;

use std::path::Path;

use cargo_metadata::Package;
use ct_core::Condition;

use super::build_result::Refusal;
use super::factors::Factors;
pub(super) use schemas::minimal_schemas;

/// When the compiler meets `refusal`. `None` if more than features decide, or the source does not tell.
pub(super) fn condition(
    refusal: &Refusal,
    workspace: &Path,
    package: &Package,
    factors: &Factors,
) -> Option<Condition> {
    let path = workspace.join(&refusal.file).canonicalize().ok()?;
    let mut roots = package.targets.iter().map(|target| target.src_path.as_std_path());
    let inherited = roots.find_map(|root| modules::attributes_above(&path, root))?;
    let file = modules::parse(&path)?;
    let predicates = enclosing::predicates(&inherited, &file, refusal.position)?;
    if predicates.is_empty() {
        return None;
    }
    let conditions = predicate::translate_each(&predicates, factors)?;
    Some(Condition::all(conditions))
}
