//! The user's function, as an ordinary one for the cases to call, and where it is written.

use ct_core::lean::CollectVec;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{FnArg, ItemFn};

use crate::compiler::{arguments, imports};
use crate::parse::attributes::{Attributes, stays_on_body, without_expect};
use crate::parse::function::is_for_us;
use crate::source;

/// The last names of attributes that are known to add nothing for a body to use.
const ONLY_WRAP: [&str; 7] = [
    "file_parallel",
    "file_serial",
    "gtest",
    "test",
    "test_context",
    "timeout",
    "wasm_bindgen_test",
];

/// Where the function is written.
#[derive(PartialEq)]
pub(crate) enum Placement {
    /// Once, where it stood.
    Shared,
    /// Inside each case's attributes, which takes longer to compile. There it sees what they
    /// define, such as the `logs_contain` of `#[traced_test]`.
    InEachCase,
}

impl Placement {
    pub(crate) fn of(item: &ItemFn) -> Placement {
        let wrappers = Attributes::parse(&item.attrs).unwrap_or_default().wrappers;
        let mut names =
            wrappers.iter().map(|wrapper| source::last_name(wrapper.path()).to_string());
        let may_define_names = names.any(|name| !ONLY_WRAP.contains(&name.as_str()));
        // The cases share a static in the body, and copies of it would not.
        let has_static = has_static(item.block.to_token_stream());
        let needs_its_names =
            wrappers.iter().any(|wrapper| source::last_name(wrapper.path()) == "traced_test");
        if may_define_names && !item.block.stmts.is_empty() && (needs_its_names || !has_static) {
            Placement::InEachCase
        } else {
            Placement::Shared
        }
    }
}

/// Whether `tokens` declare a static at any depth, or have a macro do so.
fn has_static(tokens: TokenStream) -> bool {
    let mut is_lifetime = false;
    for token in tokens {
        match &token {
            TokenTree::Ident(word) if word == "static" && !is_lifetime => return true,
            TokenTree::Group(group) if has_static(group.stream()) => return true,
            _ => {}
        }
        is_lifetime = matches!(&token, TokenTree::Punct(mark) if mark.as_char() == '\'');
    }
    false
}

/// Takes off a `#[test]` that was written out of habit, where it would remove the function.
///
/// With a harness it is treated like any other attribute, since it may be an imported one.
pub(crate) fn drop_builtin_test(item: &mut ItemFn) {
    let has_test = item.attrs.iter().any(|attribute| attribute.path().is_ident("test"));
    if has_test
        && !arguments::has_harness()
        && item.sig.asyncness.is_none()
        && !imports::has_own_test_attribute()
    {
        item.attrs.retain(|attribute| !attribute.path().is_ident("test"));
    }
}

/// `item` without the attributes that the expansion has taken over.
pub(crate) fn function(item: &ItemFn) -> TokenStream {
    let mut item = item.clone();
    item.attrs =
        item.attrs.iter().filter(|each| stays_on_body(each)).map(without_expect).collect_vec();
    for input in &mut item.sig.inputs {
        if let FnArg::Typed(input) = input {
            input.attrs.retain(|attribute| !is_for_us(attribute));
        }
    }
    // These lints are about signatures that people call, and this one is a list of factors.
    quote! {
        #[allow(
            clippy::too_many_arguments, clippy::fn_params_excessive_bools,
            clippy::needless_pass_by_value, clippy::unnecessary_wraps, clippy::unused_async,
            clippy::extra_unused_type_parameters, clippy::boxed_local, clippy::type_complexity,
            clippy::ptr_arg
        )]
        #item
    }
}
