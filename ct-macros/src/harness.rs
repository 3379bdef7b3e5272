//! With `harness = false`, the compiler drops every `#[test]` without a word. This makes it an error.
//!
//! No import can catch a qualified attribute such as `#[tokio::test]`, or one in a module that does
//! not see the import, so the crate's source is read instead.

use std::path::Path;
use std::sync::Once;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use crate::{invocation, source};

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
    // The attributes of the item being read, each as its path and the rest.
    let mut attributes: Vec<(String, String)> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let word =
            |back: usize| at.checked_sub(back).map(|at| tokens[at].to_string()).unwrap_or_default();
        let named =
            |name: &str| attributes.iter().find(|(path, _)| path.rsplit("::").next() == Some(name));
        match token {
            TokenTree::Group(group)
                if group.delimiter() == Delimiter::Bracket && word(1) == "#" =>
            {
                let key = source::key(group.stream());
                let (path, rest) = key.split_at(key.find(['(', '=']).unwrap_or(key.len()));
                attributes.push((path.into(), rest.into()));
            }
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                let is_module = at >= 2
                    && matches!(&tokens[at - 2], TokenTree::Ident(keyword) if keyword == "mod");
                scan(
                    group.stream(),
                    file,
                    &if is_module { folder.join(word(1)) } else { folder.into() },
                    lost,
                );
                attributes.clear();
            }
            TokenTree::Ident(keyword) if keyword == "fn" => {
                let test = ["test", "rstest", "test_case", "test_matrix", "quickcheck", "proptest"]
                    .into_iter()
                    .find_map(named);
                if let (Some((test, _)), None, Some(name)) =
                    (test, named("combinatorial"), tokens.get(at + 1))
                {
                    lost.push(format!(
                        "`#[{test}] fn {name}` in {} would never run, because this target has `harness = false`; \
                         move it to another file under `tests/`, or make it `#[combinatorial]`",
                        file.display()
                    ));
                }
                attributes.clear();
            }
            TokenTree::Punct(end) if end.as_char() == ';' => {
                if at >= 2
                    && matches!(&tokens[at - 2], TokenTree::Ident(keyword) if keyword == "mod")
                {
                    let inner = folder.join(word(1));
                    match named("path")
                        .map(|(_, rest)| file.with_file_name(rest.trim_matches(['=', '"'])))
                    {
                        Some(path) if path != file => {
                            scan_file(&path, path.parent().unwrap_or(folder), lost)
                        }
                        Some(_) => {}
                        None => [inner.with_extension("rs"), inner.join("mod.rs")]
                            .iter()
                            .for_each(|path| scan_file(path, &inner, lost)),
                    }
                }
                attributes.clear();
            }
            _ => {}
        }
    }
}
