//! The static that describes a test to `ct-runtime`.

use ct_core::Level;
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::Result;

use super::{call, cases};
use crate::compiler::invocation;
use crate::parse::args::Settings;
use crate::parse::function::Function;
use crate::plan::Plan;

/// `__CT_SUITE` and its registration. `names` are those of the plan's cases.
pub(super) fn item(
    plan: &Plan,
    settings: &Settings,
    function: &Function,
    names: &[String],
) -> Result<TokenStream> {
    let private = invocation::private();
    let model = ct_text::encode_model(&plan.model);
    let cases = case_list(plan, names, &private);
    let caveat = optional(plan.caveat.as_ref());
    let body = body(plan, function, &private)?;
    let entry = cases::entry(function);
    let origin = invocation::origin();
    let settings = runtime_settings(settings, plan.seed, function, &private);
    let Function { allowed, first_line, last_line, .. } = function;
    Ok(quote! {
        #[allow(
            dead_code, unused_variables, unused_braces, unreachable_code,
            clippy::all, clippy::pedantic, clippy::nursery
        )]
        #(#allowed)*
        static __CT_SUITE: #private::Suite = #private::Suite {
            module: ::core::module_path!(),
            model: #model,
            cases: #cases,
            caveat: #caveat,
            body: #body,
            entry: #entry,
            origin: #origin,
            source: (::core::file!(), #first_line, #last_line),
            settings: #settings,
        };
        #private::submit!(#private::Registration(&__CT_SUITE));
    })
}

fn case_list(plan: &Plan, names: &[String], private: &TokenStream) -> TokenStream {
    let mut cases = Vec::new();
    for (case, name) in plan.cases.iter().zip(names) {
        let row = case.row.iter().map(|&value| Literal::u16_unsuffixed(value));
        let known = optional(case.known.as_ref());
        cases.push(quote!(#private::Case { name: #name, row: &[#(#row),*], known: #known }));
    }
    quote!(&[#(#cases),*])
}

fn body(plan: &Plan, function: &Function, private: &TokenStream) -> Result<TokenStream> {
    let call = call::with_row(plan, function)?;
    Ok(if function.is_async() {
        quote!(#private::Body::Async(|__ct_row| ::std::boxed::Box::pin(async move { #call })))
    } else {
        quote!(#private::Body::Sync(|__ct_row| #call))
    })
}

fn runtime_settings(
    settings: &Settings,
    seed: u64,
    function: &Function,
    private: &TokenStream,
) -> TokenStream {
    let Settings { serial, flaky, .. } = settings;
    let isolate = settings.isolate.is_some();
    let millis = settings.timeout.map(|limit| u64::try_from(limit.as_millis()).unwrap_or(u64::MAX));
    let timeout_ms = optional(millis);
    let level = settings.narrow.unwrap_or(Level::Thorough);
    let level = format_ident!("{}", format!("{level:?}"));
    let reruns = optional(settings.reruns);
    let ignored = function.ignore.is_some();
    let should_panic = optional(function.should_panic.as_ref());
    quote!(#private::Settings {
        isolate: #isolate,
        timeout_ms: #timeout_ms,
        serial: #serial,
        flaky: #flaky,
        level: #private::Level::#level,
        reruns: #reruns,
        seed: #seed,
        ignored: #ignored,
        should_panic: #should_panic,
    })
}

/// `value` as an expression of type `Option`.
fn optional(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}
