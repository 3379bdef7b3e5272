//! The user's function, as an ordinary one for the cases to call.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{FnArg, ItemFn};

use crate::parse::function::{lists_values, stays_on_body};

/// `item` without the attributes that the expansion has taken over.
pub(crate) fn function(mut item: ItemFn) -> TokenStream {
    item.attrs.retain(stays_on_body);
    for input in &mut item.sig.inputs {
        if let FnArg::Typed(input) = input {
            input.attrs.retain(|attribute| !lists_values(attribute));
        }
    }
    // These lints are about signatures that people call, and this one is a list of factors.
    quote! {
        #[allow(
            dead_code, clippy::too_many_arguments, clippy::fn_params_excessive_bools,
            clippy::needless_pass_by_value, clippy::unnecessary_wraps, clippy::unused_async,
            clippy::extra_unused_type_parameters, clippy::boxed_local, clippy::type_complexity,
            clippy::ptr_arg
        )]
        #item
    }
}
