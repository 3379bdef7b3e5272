//! What names mean where the attribute stands.

use std::path::Path;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::arguments;

/// The path of the module of `ct-runtime` that expansions use. An editor may give no way to tell.
pub(crate) fn private() -> Option<TokenStream> {
    private_or(attribute_path)
}

/// The same, for the derive. Where that was re-exported, the attribute is taken to be beside it.
pub(crate) fn private_for_derive() -> Option<TokenStream> {
    private_or(|| {
        let mut path = attribute_path()?;
        path.segments.last_mut()?.ident = format_ident!("combinatorial");
        Some(path)
    })
}

fn private_or(attribute_path: fn() -> Option<syn::Path>) -> Option<TokenStream> {
    if arguments::is_in_editor() {
        return has_plain_dependency().then(|| quote!(::ct_runtime::__private));
    }
    if let Some(name) = runtime_name() {
        let name = format_ident!("{name}");
        return Some(quote!(::#name::__private));
    }
    // The attribute was re-exported, and with it the module of the same name.
    let path = attribute_path().map(ToTokens::into_token_stream);
    path.or_else(|| Some(quote!(::ct_runtime::__private)))
}

/// Whether the manifest has `ct-runtime` under that very name.
fn has_plain_dependency() -> bool {
    let folder = std::env::var("CARGO_MANIFEST_DIR").unwrap_or_default();
    let manifest = std::fs::read_to_string(Path::new(&folder).join("Cargo.toml"));
    let is_its_key =
        |line: &str| line.trim().starts_with("ct-runtime") || line.contains(".ct-runtime]");
    manifest.is_ok_and(|manifest| manifest.lines().any(is_its_key))
}

/// The name under which this crate depends on `ct-runtime`, if it does. The manifest may rename it.
fn runtime_name() -> Option<&'static str> {
    for dependency in arguments::values("--extern") {
        if let Some((options_and_name, file)) = dependency.split_once('=')
            && let Some(file_name) = Path::new(file).file_name()
            && file_name.to_string_lossy().split(['-', '.']).next() == Some("libct_runtime")
        {
            // There may be options before the name, as in `priv:ct_runtime`.
            return options_and_name.rsplit(':').next();
        }
    }
    None
}

/// The path that the attribute is written with, as in `#[helpers::combinatorial(..)]`.
fn attribute_path() -> Option<syn::Path> {
    let written = Span::call_site().source_text()?;
    let path = written.trim_start_matches(['#', '[']).split(['(', ']']).next()?;
    syn::parse_str(path).ok()
}

/// Whether the attribute's file imports some `test` of its own, in the place of the built-in one.
pub(crate) fn has_own_test_attribute() -> bool {
    let file = proc_macro::Span::call_site().local_file();
    let source = file.and_then(|file| std::fs::read_to_string(file).ok()).unwrap_or_default();
    for after_use in source.split("use ").skip(1) {
        let tree = after_use.split(';').next().unwrap_or_default();
        for path in tree.split([',', '{', '}']) {
            if path.trim_end().rsplit([':', ' ', '\n', '\t']).next() == Some("test") {
                return true;
            }
        }
    }
    false
}
