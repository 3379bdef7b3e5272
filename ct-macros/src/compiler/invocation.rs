//! What the compiler's command line says about the crate that is being built.
//!
//! Cargo tells a macro neither the name under which it was imported, nor the target, features and
//! profile that a replay needs. All of them are in the arguments of the process that runs it.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

static ARGUMENTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let expand = |argument: String| match argument.strip_prefix('@').map(std::fs::read_to_string) {
        Some(Ok(file)) => file.lines().map(str::to_owned).collect(),
        _ => vec![argument],
    };
    std::env::args_os()
        .map(|argument| argument.to_string_lossy().into_owned())
        .flat_map(expand)
        .collect()
});

/// The value after each `flag`.
fn values(flag: &str) -> impl Iterator<Item = &'static str> {
    ARGUMENTS.windows(2).filter(move |pair| pair[0] == flag).map(|pair| pair[1].as_str())
}

/// The path of the module of `ct-runtime` that expansions use. The manifest may rename the crate.
pub(crate) fn private() -> TokenStream {
    let is_runtime = |file: &str| {
        Path::new(file)
            .file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with("libct_runtime"))
    };
    let renamed = values("--extern")
        .filter_map(|pair| pair.split_once('='))
        .find(|(_, file)| is_runtime(file));
    let name = format_ident!("{}", renamed.map_or("ct_runtime", |(name, _)| name));
    quote!(::#name::__private)
}

/// Whether this is a test target with `harness = false`.
pub(super) fn lacks_harness() -> bool {
    values("--cfg").any(|cfg| cfg == "test") && !has_harness()
}

fn has_harness() -> bool {
    ARGUMENTS.iter().any(|argument| argument == "--test")
}

/// The crate's first source file.
pub(super) fn root_file() -> Option<PathBuf> {
    ARGUMENTS
        .iter()
        .map(PathBuf::from)
        .find(|path| path.extension().is_some_and(|extension| extension == "rs"))
}

/// An `Origin`: how cargo builds and runs this target again.
pub(crate) fn origin() -> TokenStream {
    let private = private();
    let variable = |name| std::env::var(name).unwrap_or_default();
    let package = variable("CARGO_PKG_NAME");
    let manifest = variable("CARGO_MANIFEST_DIR");
    let workspace = std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned();
    let subcommand = if has_harness() || lacks_harness() { "test" } else { "run" };
    let arguments =
        [vec![subcommand.into(), "-p".into(), package.clone()], target(), features(), profile()]
            .concat();
    quote!(#private::Origin {
        package: #package,
        package_dir: #manifest,
        workspace_dir: #workspace,
        cargo: &[#(#arguments),*]
    })
}

fn target() -> Vec<String> {
    let root = root_file().unwrap_or_default();
    let is_in =
        |path: &Path, folder: &str| path.iter().rev().skip(1).take(2).any(|part| part == folder);
    if let Ok(name) = std::env::var("CARGO_BIN_NAME") {
        let is_example = values("--out-dir").any(|folder| folder.ends_with("examples"));
        return vec![if is_example { "--example" } else { "--bin" }.into(), name];
    }
    if std::env::var_os("CARGO_TARGET_TMPDIR").is_none() {
        return vec!["--lib".into()];
    }
    // The crate's name has `_` where the target's may have `-`. The file nearly always tells which.
    let name = values("--crate-name").next().unwrap_or_default();
    let bare = root.with_extension("");
    let spelled = bare
        .iter()
        .rev()
        .take(2)
        .filter_map(|part| part.to_str())
        .find(|part| part.replace('-', "_") == name);
    let kind = if is_in(&root, "benches") { "--bench" } else { "--test" };
    vec![kind.into(), spelled.map_or_else(|| name.replace('_', "[-_]"), str::to_owned)]
}

fn features() -> Vec<String> {
    let enabled: Vec<&str> = values("--cfg")
        .filter_map(|cfg| cfg.strip_prefix("feature=\"")?.strip_suffix('"'))
        .collect();
    let has_defaults = values("--check-cfg")
        .any(|cfg| cfg.starts_with("cfg(feature") && cfg.contains("\"default\""));
    let mut arguments = Vec::new();
    if has_defaults && !enabled.contains(&"default") {
        arguments.push("--no-default-features".into());
    }
    let named: Vec<&str> = enabled.into_iter().filter(|&feature| feature != "default").collect();
    if !named.is_empty() {
        arguments.extend(["--features".into(), named.join(",")]);
    }
    arguments
}

fn profile() -> Vec<String> {
    let folder = values("--out-dir")
        .next()
        .map(Path::new)
        .filter(|folder| folder.ends_with("deps") || folder.ends_with("examples"));
    let mut arguments = match folder.and_then(|folder| folder.parent()?.file_name()?.to_str()) {
        None | Some("debug") => Vec::new(),
        Some("release") => vec!["--release".into()],
        Some(profile) => vec!["--profile".into(), profile.into()],
    };
    arguments.extend(values("--target").flat_map(|target| ["--target".into(), target.into()]));
    arguments
}
