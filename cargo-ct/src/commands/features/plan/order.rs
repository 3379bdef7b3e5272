//! An order of builds that leaves cargo little to rebuild.

use super::Build;
use crate::commands::features::factors::Factors;

/// Leaves the first `fixed_count` builds in place. After that, each next one is that whose
/// dependencies are most like those of the one before.
pub(super) fn by_dependencies(factors: &Factors, builds: &mut [Build], fixed_count: usize) {
    let first = fixed_count.saturating_sub(1);
    let builds = &mut builds[first..];
    let settings_of =
        |build: &Build| factors.graph.dependency_settings(&factors.enabled(&build.row));
    let mut settings: Vec<_> = builds.iter().map(settings_of).collect();
    for at in 1..builds.len() {
        let previous = &settings[at - 1];
        let distance = |&other: &usize| settings[other].symmetric_difference(previous).count();
        let next = (at..builds.len()).min_by_key(distance).unwrap_or(at);
        builds[at..=next].rotate_right(1);
        settings[at..=next].rotate_right(1);
    }
}
