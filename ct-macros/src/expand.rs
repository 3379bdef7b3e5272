//! The inside of a test's module: one static that describes it, and one short test for each case.

use ct_core::{FactorId, Level, Schema, ValueId};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericParam, Result};

use crate::args::Args;
use crate::factors::Role;
use crate::function::{Function, last_segment};
use crate::invocation;
use crate::plan::{Case, Plan};
use crate::source::{self, error, moved_inward};

/// The most instances of a generic test. Narrowing may need any, so all are compiled.
const MAX_INSTANCES: usize = 512;

/// How much of a case's name may go to its values.
const SLUG_LENGTH: usize = 60;

pub(crate) fn tests(plan: &Plan, args: &Args, function: &Function) -> Result<TokenStream> {
    let runtime = invocation::runtime();
    let private = quote!(#runtime::__private);
    if let (Some(option), Some(lock)) = (
        &args.running.isolate,
        function.wrappers.iter().find(|each| last_segment(each) == "file_serial"),
    ) {
        return error(
            lock,
            format!(
                "with `{option}`, a case would wait for a lock that its own parent holds; use the option `serial`"
            ),
        );
    }
    let names: Vec<String> =
        plan.cases.iter().enumerate().map(|(at, case)| case_name(plan, at, case)).collect();
    let suite = suite(plan, args, function, &names, &private)?;

    let test =
        function.test.as_ref().map_or_else(|| quote!(#[::core::prelude::v1::test]), moved_inward);
    let (wrappers, ignore) =
        (function.wrappers.iter().map(moved_inward).collect::<TokenStream>(), &function.ignore);
    let cases = names.iter().enumerate().map(|(at, name)| {
        let case = case_function(&format_ident!("{name}"), at, function);
        quote!(#test #ignore #wrappers #case)
    });
    let (items, allowed) =
        (plan.factors.0.iter().map(|factor| moved_inward(&factor.items)), &function.allowed);
    Ok(quote! {
        #(#items)*
        // Naming these makes cargo rebuild the test when they change.
        const _: [::core::option::Option<&str>; 2] = [::core::option_env!("CT_T"), ::core::option_env!("CT_SEED")];
        #[allow(dead_code, unused_variables, unused_braces, unreachable_code, clippy::all, clippy::pedantic, clippy::nursery)]
        #(#allowed)*
        static __CT_SUITE: #private::Suite = #suite;
        #private::submit!(#private::Registration(&__CT_SUITE));
        #(#cases)*
    })
}

fn case_name(plan: &Plan, at: usize, case: &Case) -> String {
    let (number, slug) =
        (format!("case_{:03}", at + 1), ct_text::slug(&plan.model, &case.row, SLUG_LENGTH));
    let parts = [&*number, if case.known.is_some() { "known" } else { "" }, &slug];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_")
}

fn case_function(name: &syn::Ident, at: usize, function: &Function) -> TokenStream {
    let at = Literal::usize_unsuffixed(at);
    if function.is_async() {
        quote!(async fn #name() { __CT_SUITE.case_async(#at).await; })
    } else {
        quote!(fn #name() { __CT_SUITE.case(#at); })
    }
}

fn suite(
    plan: &Plan,
    args: &Args,
    function: &Function,
    names: &[String],
    private: &TokenStream,
) -> Result<TokenStream> {
    let cases = plan.cases.iter().zip(names).map(|(case, name)| {
        let (row, known) = (
            case.row.iter().map(|&value| Literal::u16_unsuffixed(value)),
            optional(case.known.as_ref()),
        );
        quote!(#private::Case { name: #name, row: &[#(#row),*], known: #known })
    });
    let call = call(plan, function, private)?;
    let body = if function.is_async() {
        quote!(#private::Body::Async(|__ct_row| ::std::boxed::Box::pin(async move { #call })))
    } else {
        quote!(#private::Body::Sync(|__ct_row| #call))
    };
    let (model, seed, running) = (ct_text::encode_model(&plan.model), plan.seed, &args.running);
    let (isolate, serial, flaky, ignored) =
        (running.isolate.is_some(), running.serial, running.flaky, function.ignore.is_some());
    let timeout =
        optional(running.timeout.map(|limit| u64::try_from(limit.as_millis()).unwrap_or(u64::MAX)));
    let level = format_ident!("{}", format!("{:?}", running.narrow.unwrap_or(Level::Thorough)));
    let (reruns, should_panic) =
        (optional(running.reruns), optional(function.should_panic.as_ref()));
    let (first_line, last_line) = function.lines;
    let caveat = optional(plan.caveat.as_ref());
    let (entry, origin) = (entry(function, private), invocation::origin(private));
    Ok(quote!(#private::Suite {
        module: ::core::module_path!(),
        model: #model,
        cases: &[#(#cases),*],
        caveat: #caveat,
        body: #body,
        entry: #entry,
        origin: #origin,
        source: (::core::file!(), #first_line, #last_line),
        settings: #private::Settings {
            isolate: #isolate,
            timeout_ms: #timeout,
            serial: #serial,
            flaky: #flaky,
            level: #private::Level::#level,
            reruns: #reruns,
            seed: #seed,
            ignored: #ignored,
            should_panic: #should_panic,
        },
    }))
}

/// How the runner starts a case, since no `#[test]` function exists there.
fn entry(function: &Function, private: &TokenStream) -> TokenStream {
    let runtime = match &function.test {
        None => None,
        Some(test) if source::key(test.path()).trim_start_matches("::") == "tokio::test" => {
            let settings =
                test.meta.require_list().map(|list| list.tokens.clone()).unwrap_or_default();
            let flavor = (!source::mentions(&settings, &|name| name == "flavor"))
                .then(|| quote!(flavor = "current_thread",));
            Some(quote!(#[::tokio::main(#flavor #settings)]))
        }
        Some(test) => {
            let attribute = source::text(test);
            return quote!(#private::Entry::Unsupported(#attribute));
        }
    };
    let (wrappers, case) = (
        function.wrappers.iter().map(moved_inward),
        case_function(&format_ident!("entry"), 0, function),
    );
    quote!(#private::Entry::Supported({ #runtime #(#wrappers)* #case entry }))
}

/// An expression that calls the test with the values of `__ct_row`.
fn call(plan: &Plan, function: &Function, private: &TokenStream) -> Result<TokenStream> {
    let generics = &function.signature.generics;
    let is_listed = |position| {
        plan.factors
            .0
            .iter()
            .any(|factor| matches!(factor.role, Role::Generic(at) if at == position))
    };
    let inferred: Vec<&syn::Ident> = generics
        .params
        .iter()
        .enumerate()
        .filter(|(at, _)| !is_listed(*at))
        .filter_map(|(_, p)| generic_name(p))
        .collect();
    // Values of different types cannot share a `match`, so each gets its own call.
    let has_own_types = |position: usize| {
        source::mentions(&function.parameters[position].ty, &|name| {
            name == "impl" || inferred.contains(&name)
        })
    };
    let is_static = |role: &Role| {
        matches!(role, Role::Generic(_)) || matches!(role, &Role::Argument(at) if has_own_types(at))
    };
    let statics: Vec<FactorId> =
        (0..plan.factors.0.len()).filter(|&id| is_static(&plan.factors.0[id].role)).collect();
    if statics.is_empty() {
        return Ok(instance(plan, function, &Schema::default(), private));
    }
    let mut space = plan.model.space().or_else(|why| error(&function.signature.ident, why))?;
    let mut instances = vec![Schema::default()];
    for &factor in &statics {
        let choices =
            plan.factors.0[factor].present().map(|(value, _)| ct_core::Choice { factor, value });
        instances = choices
            .flat_map(|choice| instances.iter().map(move |schema| schema.with(choice)))
            .filter(|s| space.is_possible(s))
            .collect();
        if instances.len() > MAX_INSTANCES {
            let message = format!(
                "the generic factors have more than {MAX_INSTANCES} combinations, and each has to be compiled; list fewer"
            );
            return error(&plan.factors.0[factor].place, message);
        }
    }
    instances
        .extend(plan.cases.iter().map(|case| Schema::of_row(&case.row, statics.iter().copied())));
    instances.sort();
    instances.dedup();
    let arms = instances.iter().map(|fixed| {
        let (values, call) = (
            fixed.choices().iter().map(|choice| choice.value),
            instance(plan, function, fixed, private),
        );
        quote!((#(#values,)*) => #call,)
    });
    Ok(quote!(match (#(__ct_row[#statics],)*) { #(#arms)* _ => ::core::unreachable!() }))
}

/// A block that calls the test with the `fixed` values, and the others from `__ct_row`.
fn instance(
    plan: &Plan,
    function: &Function,
    fixed: &Schema,
    private: &TokenStream,
) -> TokenStream {
    let factors = &plan.factors.0;
    let tokens = |id: FactorId, value: ValueId| {
        factors[id].present().nth(value.into()).map(|(_, value)| moved_inward(&value.tokens))
    };
    let fixed_tokens = |id: FactorId| tokens(id, fixed.value(id)?);
    let (mut aliases, mut generics) = (Vec::new(), Vec::new());
    for (position, generic) in function.signature.generics.params.iter().enumerate() {
        let value = factors
            .iter()
            .position(|factor| matches!(factor.role, Role::Generic(at) if at == position))
            .and_then(fixed_tokens);
        match (generic, &value) {
            (GenericParam::Lifetime(_), _) => continue,
            (GenericParam::Type(syn::TypeParam { ident, .. }), Some(value)) => {
                aliases.push(quote!(type #ident = #value;))
            }
            (GenericParam::Const(syn::ConstParam { ident, ty, .. }), Some(value)) => {
                aliases.push(quote!(const #ident: #ty = #value;))
            }
            _ => {}
        }
        generics.push(value.map_or_else(|| quote!(_), |_| generic_name(generic).to_token_stream()));
    }
    let argument = |(position, parameter): (usize, &crate::function::Parameter)| {
        let (name, ty) =
            (format_ident!("__ct_{position}"), without_lifetimes(&parameter.ty, function));
        let Some(id) = factors
            .iter()
            .position(|factor| matches!(factor.role, Role::Argument(at) if at == position))
        else {
            let flags = factors.iter().enumerate().filter_map(|(id, factor)| match &factor.role {
                Role::Flag(at, item) if *at == position && item.is_present => {
                    Some((id, moved_inward(&item.tokens)))
                }
                _ => None,
            });
            let (ids, items): (Vec<_>, Vec<_>) = flags.unzip();
            let collect = quote_spanned!(parameter.ty.span()=> #private::collect_flags);
            return (
                quote!(let #name: #ty = #collect([#(if __ct_row[#ids] == 1 { ::core::option::Option::Some(#items) } else { ::core::option::Option::None }),*]);),
                name.into_token_stream(),
            );
        };
        // A closure takes its parameter types from the bound only where it is passed directly.
        if let Some(value) = fixed_tokens(id) {
            return (quote!(), value);
        }
        let (ids, values): (Vec<_>, Vec<_>) =
            factors[id].present().map(|(at, value)| (at, moved_inward(&value.tokens))).unzip();
        (
            quote!(let #name: #ty = match __ct_row[#id] { #(#ids => #values,)* _ => ::core::unreachable!() };),
            name.into_token_stream(),
        )
    };
    let (bindings, arguments): (Vec<_>, Vec<_>) =
        function.parameters.iter().enumerate().map(argument).unzip();
    let (name, wait) = (&function.signature.ident, function.is_async().then(|| quote!(.await)));
    let result = match &function.signature.output {
        syn::ReturnType::Type(_, ty) => syn::Ident::new("__ct_result", ty.span()),
        syn::ReturnType::Default => format_ident!("__ct_result"),
    };
    quote!({
        #(#aliases)*
        #(#bindings)*
        let #result = super::#name::<#(#generics),*>(#(#arguments),*) #wait;
        #private::Verdict::into_verdict(#result)
    })
}

fn generic_name(generic: &GenericParam) -> Option<&syn::Ident> {
    match generic {
        GenericParam::Type(generic) => Some(&generic.ident),
        GenericParam::Const(generic) => Some(&generic.ident),
        GenericParam::Lifetime(_) => None,
    }
}

/// `ty` as a `let` outside the function may have it.
fn without_lifetimes(ty: &syn::Type, function: &Function) -> TokenStream {
    source::replace_idents(moved_inward(ty), &|name, before| {
        let is_declared = function
            .signature
            .generics
            .lifetimes()
            .any(|declared| declared.lifetime.ident == *name);
        (before.ends_with('\'') && is_declared)
            .then(|| syn::Ident::new("_", name.span()).into_token_stream())
    })
}

fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(
        || quote!(::core::option::Option::None),
        |value| quote!(::core::option::Option::Some(#value)),
    )
}
