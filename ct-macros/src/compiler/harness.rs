//! With `harness = false`, the compiler drops every `#[test]` without a word. This makes it an error.
//!
//! No import can catch a qualified attribute such as `#[tokio::test]`, or one in a module that does
//! not see the import, so the crate's source is read instead.

use std::path::Path;
use std::sync::Once;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use super::invocation;
use crate::source::{Spelling, is_punct};

/// The last names of attributes that make a function a test.
const TEST_ATTRIBUTES: [&str; 6] =
    ["test", "rstest", "test_case", "test_matrix", "quickcheck", "proptest"];

/// An attribute of the item being read.
struct Attribute {
    path: String,
    /// What follows the path: `(..)`, `=".."` or nothing.
    arguments: String,
}

/// An error for each test that would vanish. Only the first call in a crate looks.
pub(crate) fn refuse_lost_tests() -> TokenStream {
    static LOOKED: Once = Once::new();
    let mut lost = Vec::new();
    LOOKED.call_once(|| {
        if let Some(root) = invocation::root_file().filter(|_| invocation::lacks_harness()) {
            scan_file(&root, root.parent().unwrap_or(&root), &mut lost);
        }
    });
    quote!(#(::core::compile_error!(#lost);)*)
}

/// Scans `file`, whose modules are in `folder`.
fn scan_file(file: &Path, folder: &Path, lost: &mut Vec<String>) {
    if let Some(tokens) = std::fs::read_to_string(file).ok().and_then(|text| text.parse().ok()) {
        scan(tokens, file, folder, lost);
    }
}

fn scan(tokens: TokenStream, file: &Path, folder: &Path, lost: &mut Vec<String>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut attributes = Vec::new();
    for (position, token) in tokens.iter().enumerate() {
        let before = &tokens[..position];
        match token {
            TokenTree::Group(group)
                if group.delimiter() == Delimiter::Bracket
                    && before.last().is_some_and(|last| is_punct(last, '#')) =>
            {
                attributes.push(Attribute::parse(&group.stream()));
            }
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                let folder = module_name(before).map_or(folder.into(), |name| folder.join(name));
                scan(group.stream(), file, &folder, lost);
                attributes.clear();
            }
            TokenTree::Ident(keyword) if keyword == "fn" => {
                if let Some(test) = lost_test_attribute(&attributes)
                    && let Some(name) = tokens.get(position + 1)
                {
                    lost.push(format!(
                        "`#[{}] fn {name}` in {} would never run, because this target has \
                         `harness = false`; move it to another file under `tests/`, \
                         or make it `#[combinatorial]`",
                        test.path,
                        file.display()
                    ));
                }
                attributes.clear();
            }
            _ if is_punct(token, ';') => {
                if let Some(name) = module_name(before) {
                    scan_module(&name, &attributes, file, folder, lost);
                }
                attributes.clear();
            }
            _ => {}
        }
    }
}

/// Scans the file of `mod name;`, which is declared in `file`.
fn scan_module(
    name: &str,
    attributes: &[Attribute],
    file: &Path,
    folder: &Path,
    lost: &mut Vec<String>,
) {
    if let Some(attribute) = find(attributes, "path") {
        let path = file.with_file_name(attribute.arguments.trim_matches(['=', '"']));
        if path != file {
            scan_file(&path, path.parent().unwrap_or(folder), lost);
        }
    } else {
        let inner = folder.join(name);
        scan_file(&inner.with_extension("rs"), &inner, lost);
        scan_file(&inner.join("mod.rs"), &inner, lost);
    }
}

/// The name of the module, if `tokens` end in `mod name`.
fn module_name(tokens: &[TokenTree]) -> Option<String> {
    match tokens {
        [.., TokenTree::Ident(keyword), name] if keyword == "mod" => Some(name.to_string()),
        _ => None,
    }
}

/// The attribute that makes a function a test which the runner does not know of.
fn lost_test_attribute(attributes: &[Attribute]) -> Option<&Attribute> {
    if find(attributes, "combinatorial").is_some() {
        return None;
    }
    TEST_ATTRIBUTES.iter().find_map(|name| find(attributes, name))
}

/// The attribute whose path ends in `name`.
fn find<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|attribute| attribute.path.rsplit("::").next() == Some(name))
}

impl Attribute {
    fn parse(tokens: &TokenStream) -> Self {
        let mut path = Spelling::of(tokens).to_string();
        let arguments = path.split_off(path.find(['(', '=']).unwrap_or(path.len()));
        Attribute { path, arguments }
    }
}
