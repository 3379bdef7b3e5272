//! The call of the user's function with the values of a row.
//!
//! Most values are picked at run time. But a type cannot be, and values of different types cannot
//! share a `match`. Such factors are *static*: each combination of them is an *instance*, with a
//! call of its own. For `T = [u8, u64], n = [1, 4]`:
//!
//! ```text
//! match (__ct_row[0],) {
//!     (0,) => {
//!         type T = u8;
//!         let __ct_0: usize = match __ct_row[1] { 0 => 1, 1 => 4, _ => unreachable!() };
//!         test::<T>(__ct_0)
//!     }
//!     (1,) => { type T = u64; … }
//!     _ => unreachable!(),
//! }
//! ```

use ct_core::{Choice, FactorId, Schema};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{ConstParam, GenericParam, Ident, Pat, Result, ReturnType, Type, TypeParam};

use super::Test;
use super::checks::{self, Subject};
use crate::error;
use crate::parse::function::{Function, Parameter};
use crate::plan::Plan;
use crate::plan::assumption::{Assumption, Claim};
use crate::resolve::factor::{Binding, Factors};
use crate::source;

/// The most instances of a generic test. Narrowing may need any, so all are compiled.
const MAX_INSTANCES: usize = 512;

/// What is made of the expression for a result.
pub(super) type Finish<'a> = &'a dyn Fn(TokenStream) -> TokenStream;

/// A parameter that another attribute supplies.
pub(super) struct Supplied {
    pub(super) name: Ident,
    /// `name: Type`.
    pub(super) declaration: TokenStream,
}

pub(super) fn supplied_parameters(function: &Function) -> Vec<Supplied> {
    let mut supplied = Vec::new();
    for (position, parameter) in function.parameters.iter().enumerate() {
        if parameter.ignore.is_some() {
            let name = variable(position, parameter);
            let ty = without_lifetimes(&parameter.ty, function);
            supplied.push(Supplied { declaration: quote!(#name: #ty), name });
        }
    }
    supplied
}

/// The variable for an argument. An attribute that supplies one may go by its name.
fn variable(position: usize, parameter: &Parameter) -> Ident {
    match &parameter.pattern {
        Pat::Ident(binding) if parameter.ignore.is_some() => binding.ident.clone(),
        _ => format_ident!("__ct_{position}"),
    }
}

/// An expression for whether `result` is a pass, and if not, what to show.
pub(super) fn verdict(private: &TokenStream, result: &TokenStream) -> TokenStream {
    quote!(#private::Returned::new(#result).verdict())
}

/// An expression that calls the test with the values of `__ct_row`, and finishes its result.
pub(super) fn with_row(test: &Test, finish: Finish) -> Result<TokenStream> {
    let Test { plan, function, private, .. } = *test;
    let call = |fixed: &Schema| {
        let assumptions = &plan.assumptions;
        Instance { factors: &plan.factors, assumptions, function, fixed, private }.call(finish)
    };
    let statics = static_factors(&plan.factors, function);
    if statics.is_empty() {
        return Ok(call(&Schema::default()));
    }
    let mut arms = Vec::new();
    for fixed in instances(plan, &statics, function)? {
        let values = fixed.choices().iter().map(|choice| choice.value);
        let call = call(&fixed);
        arms.push(quote!((#(#values,)*) => #call,));
    }
    Ok(quote!(match (#(__ct_row[#statics],)*) { #(#arms)* _ => ::core::unreachable!() }))
}

/// The generic parameters, and the parameters whose values may each have a type of their own.
fn static_factors(factors: &Factors, function: &Function) -> Vec<FactorId> {
    let mut inferred = Vec::new();
    for (position, generic) in function.signature.generics.params.iter().enumerate() {
        let is_listed = factors.bound_to(Binding::Generic(position)).is_some();
        match generic {
            GenericParam::Type(generic) if !is_listed => inferred.push(&generic.ident),
            GenericParam::Const(generic) if !is_listed => inferred.push(&generic.ident),
            _ => {}
        }
    }
    let is_inferred = |name: &Ident| name == "impl" || inferred.contains(&name);
    factors.ids(&|factor| match factor.binding {
        Binding::Generic(_) => true,
        Binding::Argument(position) => {
            source::mentions(&function.parameters[position].ty, &is_inferred)
        }
        Binding::Flag(_) => false,
    })
}

/// Each combination of the `statics` that a case or a rerun can have.
fn instances(plan: &Plan, statics: &[FactorId], function: &Function) -> Result<Vec<Schema>> {
    let mut space = plan.model.space().map_err(|why| error::at(&function.signature.ident, why))?;
    let mut instances = vec![Schema::default()];
    for &factor in statics {
        let mut extended = Vec::new();
        for (value, _) in plan.factors[factor].present() {
            for partial in &instances {
                let instance = partial.with(Choice { factor, value });
                if space.is_possible(&instance) {
                    extended.push(instance);
                }
            }
        }
        if extended.len() > MAX_INSTANCES {
            let message = format!(
                "the generic factors have more than {MAX_INSTANCES} combinations, \
                 and each has to be compiled; list fewer"
            );
            return Err(error::at(&plan.factors[factor].place, message));
        }
        instances = extended;
    }
    // The case of a known bug is outside the space.
    for case in &plan.cases {
        instances.push(Schema::of_row(&case.row, statics.iter().copied()));
    }
    instances.sort();
    instances.dedup();
    Ok(instances)
}

/// The test with a value for each of its static factors.
struct Instance<'a> {
    factors: &'a Factors,
    assumptions: &'a [Assumption],
    function: &'a Function,
    fixed: &'a Schema,
    private: &'a TokenStream,
}

impl Instance<'_> {
    /// A block that calls the test with the fixed values, and the others from `__ct_row`.
    fn call(&self, finish: Finish) -> TokenStream {
        let mut statements = TokenStream::new();
        let generics = self.generic_arguments(&mut statements);
        let arguments = self.arguments(&mut statements);
        let name = &self.function.signature.ident;
        let wait = self.function.is_async().then(|| quote!(.await));
        // With this span, a result that is no verdict is blamed on the return type.
        let result = match &self.function.signature.output {
            ReturnType::Type(_, ty) => Ident::new("__ct_result", ty.span()),
            ReturnType::Default => format_ident!("__ct_result"),
        };
        for assumption in self.assumptions {
            if let Some(subject) = self.subject(assumption) {
                statements.extend(checks::check(assumption, &subject, self.private));
            }
        }
        let finished = finish(result.to_token_stream());
        quote!({
            #statements
            let #result = #name::<#(#generics),*>(#(#arguments),*) #wait;
            #finished
        })
    }

    /// The argument that `assumption` can be checked on, if Rust could evaluate the constraint.
    fn subject(&self, assumption: &Assumption) -> Option<Subject<'_>> {
        let factor = &self.factors[assumption.factor];
        let position = match factor.binding {
            Binding::Generic(position) => {
                let GenericParam::Const(generic) =
                    &self.function.signature.generics.params[position]
                else {
                    return None;
                };
                let variable = generic.ident.to_token_stream();
                return Some(Subject { factor, variable, ty: generic.ty.to_token_stream() });
            }
            // Values of different types have no `==` between them.
            Binding::Argument(_) if self.fixed.value(assumption.factor).is_some() => return None,
            Binding::Argument(position) | Binding::Flag(position) => position,
        };
        let parameter = &self.function.parameters[position];
        let ty = without_lifetimes(&parameter.ty, self.function);
        let is_meaningless = match assumption.claim {
            // The compiler may give two functions one address.
            Claim::EqualsOnly { .. } => source::mentions(&ty, &|word| word == "fn"),
            // A collection wants its item borrowed. Only sets of bits can overlap.
            Claim::ContainsIfOn { .. } => ty.to_string().contains('<'),
            _ => false,
        };
        let variable = variable(position, parameter).into_token_stream();
        (!is_meaningless).then_some(Subject { factor, variable, ty })
    }

    /// Each listed generic is also declared in `statements`, so that other values can use it.
    fn generic_arguments(&self, statements: &mut TokenStream) -> Vec<TokenStream> {
        let mut arguments = Vec::new();
        for (position, generic) in self.function.signature.generics.params.iter().enumerate() {
            match (generic, self.fixed_value(Binding::Generic(position))) {
                (GenericParam::Lifetime(_), _) => {}
                (_, None) => arguments.push(quote!(_)),
                (GenericParam::Type(TypeParam { ident, .. }), Some(value)) => {
                    statements.extend(quote!(type #ident = #value;));
                    arguments.push(ident.to_token_stream());
                }
                (GenericParam::Const(ConstParam { ident, ty, .. }), Some(value)) => {
                    statements.extend(quote!(const #ident: #ty = #value;));
                    arguments.push(ident.to_token_stream());
                }
            }
        }
        arguments
    }

    /// Each argument that depends on the row is a variable, which is declared in `statements`.
    fn arguments(&self, statements: &mut TokenStream) -> Vec<TokenStream> {
        let mut arguments = Vec::new();
        for (position, parameter) in self.function.parameters.iter().enumerate() {
            // A closure takes its parameter types from the bound only where it is passed directly.
            if let Some(value) = self.fixed_value(Binding::Argument(position)) {
                arguments.push(value);
                continue;
            }
            let variable = variable(position, parameter);
            if parameter.ignore.is_some() {
                arguments.push(variable.into_token_stream());
                continue;
            }
            let ty = without_lifetimes(&parameter.ty, self.function);
            let value = match self.factors.bound_to(Binding::Argument(position)) {
                Some(id) => self.value_in_row(id),
                None => self.flags_in_row(position),
            };
            statements.extend(quote!(let #variable: #ty = #value;));
            arguments.push(variable.into_token_stream());
        }
        arguments
    }

    /// The value that this instance has for `binding`, if a static factor is bound to that.
    fn fixed_value(&self, binding: Binding) -> Option<TokenStream> {
        let id = self.factors.bound_to(binding)?;
        let value_id = self.fixed.value(id)?;
        let (_, value) = self.factors[id].present().nth(value_id.into())?;
        Some(value.tokens.clone())
    }

    fn value_in_row(&self, id: FactorId) -> TokenStream {
        let mut arms = Vec::new();
        for (value_id, value) in self.factors[id].present() {
            let value = &value.tokens;
            arms.push(quote!(#value_id => #value,));
        }
        quote!(match __ct_row[#id] { #(#arms)* _ => ::core::unreachable!() })
    }

    /// The argument at `position`, collected from those of its flags that are on.
    fn flags_in_row(&self, position: usize) -> TokenStream {
        let mut items = Vec::new();
        for (id, factor) in self.factors.iter().enumerate() {
            if factor.binding == Binding::Flag(position)
                && let Some(item) = factor.flag_item()
                && item.is_present
            {
                let item = &item.tokens;
                items.push(quote! {
                    if __ct_row[#id] == 1 {
                        ::core::option::Option::Some(#item)
                    } else {
                        ::core::option::Option::None
                    }
                });
            }
        }
        let private = self.private;
        let span = self.function.parameters[position].ty.span();
        let collect = quote_spanned!(span=> #private::collect_flags);
        quote!(#collect([#(#items),*]))
    }
}

/// `ty` as code outside the function may have it.
fn without_lifetimes(ty: &Type, function: &Function) -> TokenStream {
    let generics = &function.signature.generics;
    source::replace_idents(ty.to_token_stream(), &|name, punctuation| {
        let is_declared = punctuation.ends_with('\'')
            && generics.lifetimes().any(|declared| declared.lifetime.ident == *name);
        is_declared.then(|| Ident::new("_", name.span()).into_token_stream())
    })
}
