//! The static that describes a test to `ct-runtime`.

use std::time::Duration;

use ct_core::{Level, covering_sequences};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::Result;

use super::{Test, call, derive, wrappers};
use crate::compiler::origin::Origin;
use crate::parse::args::{Explore, Settings};
use crate::parse::function::Function;
use crate::plan::Plan;
use crate::resolve::factors::{Input, Sequence};

/// Enough to meet a bug that one input in ten shows, in most cases that could. Exploring draws more.
const DEFAULT_DRAWS: usize = 32;

/// The static and its registration. `names` are those of the plan's cases.
pub(super) fn items(test: &Test, names: &[String]) -> Result<TokenStream> {
    let Test { plan, function, private, .. } = *test;
    let name = test.name().to_string();
    let model = ct_text::encode_model(&plan.model);
    let cases = case_list(plan, names, private);
    let inputs = input_list(plan, private);
    let caveat = optional(plan.caveat.as_ref());
    let body = body(test, names)?;
    let origin = origin(private);
    let settings = runtime_settings(test.settings, plan.seed, function, private);
    let Function { first_line, last_line, .. } = function;
    let checks = derive::checks_of_stand_ins(&plan.factors);
    Ok(quote! {
        use #private as __ct;
        use #private::{AnyResult as _, AnyValue as _, Parts as _};
        static __CT_SUITE: #private::Suite = #private::Suite {
            module: ::core::concat!(::core::module_path!(), "::", #name),
            model: #model,
            cases: #cases,
            inputs: #inputs,
            caveat: #caveat,
            body: #body,
            origin: #origin,
            file: ::core::file!(),
            // A function that a macro has put together may end above its start, and clippy
            // denies such a `..=`.
            lines: ::core::ops::RangeInclusive::new(#first_line, #last_line),
            settings: #settings,
        };
        #private::submit!(#private::Registration(&__CT_SUITE));
        #checks
        // Naming these makes cargo rebuild the test when they change.
        const _: [::core::option::Option<&str>; 2] =
            [::core::option_env!("CT_T"), ::core::option_env!("CT_SEED")];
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

fn input_list(plan: &Plan, private: &TokenStream) -> TokenStream {
    let mut inputs = Vec::new();
    for Input { name, sequence } in &plan.factors.inputs {
        let sequence = optional(sequence.as_ref().map(|Sequence { steps, lengths }| {
            let mut covering = Vec::new();
            for sequence in covering_sequences(steps.len(), lengths.clone(), plan.seed) {
                let steps = sequence.into_iter().map(Literal::u16_unsuffixed);
                covering.push(quote!(&[#(#steps),*]));
            }
            let least = lengths.start();
            let most = lengths.end();
            quote!(#private::Sequence { steps: &[#(#steps),*], lengths: #least..=#most, covering: &[#(#covering),*] })
        }));
        inputs.push(quote!(#private::Input { name: #name, sequence: #sequence }));
    }
    quote!(&[#(#inputs),*])
}

fn body(test: &Test, names: &[String]) -> Result<TokenStream> {
    if !test.function.attributes.wrappers.is_empty() {
        return wrappers::body(test, names);
    }
    let private = test.private;
    let call = call::with_row(test, &|result| call::verdict(private, &result))?;
    Ok(quote!(#private::Body::Plain(|__ct_row| #call)))
}

fn origin(private: &TokenStream) -> TokenStream {
    let Origin { package, package_dir, subcommand, target, build } = Origin::of_this_crate();
    quote!(#private::Origin {
        package: #package,
        package_dir: #package_dir,
        subcommand: #subcommand,
        target: &[#(#target),*],
        build: &[#(#build),*],
    })
}

fn runtime_settings(
    settings: &Settings,
    seed: u64,
    function: &Function,
    private: &TokenStream,
) -> TokenStream {
    let Settings { serial, flaky, .. } = settings;
    let isolate = settings.isolate;
    let timeout_ms = optional(settings.timeout.map(millis));
    let explore = match settings.explore {
        Explore::Off => quote!(Off),
        Explore::Briefly => quote!(Briefly),
        Explore::For(time) => {
            let millis = millis(time);
            quote!(For(::core::time::Duration::from_millis(#millis)))
        }
    };
    let level = settings.narrow.unwrap_or(Level::Thorough);
    let level = format_ident!("{}", format!("{level:?}"));
    let draws = settings.draws.unwrap_or(DEFAULT_DRAWS);
    let reruns = optional(settings.reruns);
    let ignored = function.attributes.ignore.is_some();
    let should_panic =
        optional(function.attributes.should_panic.as_ref().map(|panic| &panic.expected));
    quote!(#private::Settings {
        isolate: #isolate,
        timeout_ms: #timeout_ms,
        serial: #serial,
        flaky: #flaky,
        explore: #private::Explore::#explore,
        draws: #draws,
        level: #private::Level::#level,
        reruns: #reruns,
        seed: #seed,
        ignored: #ignored,
        should_panic: #should_panic,
    })
}

fn millis(time: Duration) -> u64 {
    u64::try_from(time.as_millis()).unwrap_or(u64::MAX)
}

/// `value` as an expression of type `Option`.
fn optional(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}
