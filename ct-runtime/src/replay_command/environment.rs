//! What a replay needs besides cargo's arguments: the toolchain, and a few variables.

use std::sync::LazyLock;

use ct_driver::toolchain;

use crate::launch::LAUNCH;
use crate::lineage::LINEAGE;

/// The variables to set, with their values.
pub(super) fn variables() -> Vec<(String, String)> {
    let mut variables = Vec::new();
    for (name, value) in &LAUNCH.variables {
        let name = name.to_string_lossy();
        let is_cargos_runner = name.starts_with("CARGO_TARGET_") && name.ends_with("_RUNNER");
        if is_cargos_runner || name == "CT_RUNNER" || toolchain::BUILD_VARIABLES.contains(&&*name) {
            variables.push((name.into_owned(), value.to_string_lossy().into_owned()));
        }
    }
    // `cargo test` knows nothing of nextest's wrapper scripts.
    let has_wrapper = LAUNCH.nextest_run().is_some() && !LINEAGE.host.is_empty();
    if has_wrapper && LAUNCH.variable_or_empty("CT_RUNNER").is_none() {
        variables.push(("CT_RUNNER".into(), LINEAGE.host.join(" ")));
    }
    variables
}

/// `+name`, if rustup ran another toolchain than it would have chosen by itself.
pub(super) fn toolchain() -> Option<&'static str> {
    static OVERRIDE: LazyLock<Option<String>> =
        LazyLock::new(|| toolchain::chosen(&LAUNCH.folder, &LAUNCH.variables));
    OVERRIDE.as_deref()
}
