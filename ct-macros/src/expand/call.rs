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

use ct_core::lean::{CollectVec, SortOnce};
use ct_core::{Choice, FactorId, Schema};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::spanned::Spanned;
use syn::{ConstParam, GenericParam, Ident, Result, ReturnType, TypeParam};

use super::Test;
use super::arguments::{Declarations, variable, without_lifetimes};
use super::checks::{self, Subject};
use super::values::Builder;
use crate::error;
use crate::parse::function::Function;
use crate::plan::Plan;
use crate::plan::assumption::{Assumption, Claim};
use crate::resolve::argument::Argument;
use crate::resolve::factor::Binding;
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

/// An expression for whether `result` is a pass, and if not, what to show.
pub(super) fn verdict(private: &TokenStream, result: &TokenStream) -> TokenStream {
    quote!(#private::Returned::new(#result).verdict())
}

/// An expression that calls the test with the values of `__ct_row`, and finishes its result.
pub(super) fn with_row(test: &Test, finish: Finish) -> Result<TokenStream> {
    let Test { plan, function, private, .. } = *test;
    let call = |fixed: &Schema| {
        let builder =
            Builder { factors: &plan.factors, fixed, assumptions: &plan.assumptions, private };
        Instance { builder, function, arguments: &plan.arguments }.call(finish)
    };
    let statics = static_factors(plan);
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
fn static_factors(plan: &Plan) -> Vec<FactorId> {
    let is_inferred = |position| {
        plan.arguments.iter().any(|argument| argument.position == position && argument.is_inferred)
    };
    plan.factors.ids(&|factor| match factor.binding {
        Binding::Generic(_) => true,
        Binding::Argument(position) => is_inferred(position),
        Binding::Flag(_) | Binding::Part | Binding::Pair => false,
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
    instances.order();
    instances.dedup();
    Ok(instances)
}

/// The test with a value for each of its static factors.
struct Instance<'a> {
    builder: Builder<'a>,
    function: &'a Function,
    arguments: &'a [Argument],
}

impl Instance<'_> {
    /// A block that calls the test with the fixed values, and the others from `__ct_row`.
    fn call(&self, finish: Finish) -> TokenStream {
        let Builder { factors, private, .. } = self.builder;
        let mut declarations = Declarations::new(&self.builder, self.function, self.arguments);
        if factors.iter().any(|factor| factor.binding == Binding::Part) {
            // A closure with a hole takes a copy of the row.
            let length = factors.len();
            declarations.statements =
                quote!(let __ct_row: [u16; #length] = #private::copy_row(__ct_row););
        }
        let generics = self.generic_arguments(&mut declarations.statements);
        let arguments: Vec<TokenStream> = (0..self.function.parameters.len())
            .map(|position| declarations.pass(position))
            .collect_vec();
        let checks = self.checks(&declarations);
        let name = declarations.past_copies(&self.function.signature.ident);
        let wait = self.function.is_async().then(|| quote!(.await));
        // With this span, a result that is no verdict is blamed on the return type.
        let result = match &self.function.signature.output {
            ReturnType::Type(_, ty) => Ident::new("__ct_result", ty.span()),
            ReturnType::Default => format_ident!("__ct_result"),
        };
        let statements = declarations.statements;
        let finished = finish(result.to_token_stream());
        quote!({
            #statements
            #checks
            let #result = #name::<#(#generics),*>(#(#arguments),*) #wait;
            #finished
        })
    }

    /// The checks of the assumptions, but for those that a hole makes as it is filled.
    fn checks(&self, declarations: &Declarations) -> TokenStream {
        let Builder { factors, assumptions, private, .. } = self.builder;
        let mut statements = TokenStream::new();
        for assumption in assumptions {
            let factor = &factors[assumption.factor];
            statements.extend(checks::on_list(assumption, factor, private));
            let subject = self.subject(assumption);
            let Some(check) =
                subject.and_then(|subject| checks::on_value(assumption, &subject, private))
            else {
                continue;
            };
            let copies = match factor.binding {
                Binding::Argument(position) | Binding::Flag(position) => {
                    declarations.copies(position)
                }
                _ => TokenStream::new(),
            };
            let check = declarations.with_calls_kept(check);
            statements.extend(quote!({ #copies #check }));
        }
        statements
    }

    /// The argument that `assumption` can be checked on, if Rust could evaluate the constraint.
    fn subject(&self, assumption: &Assumption) -> Option<Subject<'_>> {
        let factor = &self.builder.factors[assumption.factor];
        let position = match factor.binding {
            Binding::Generic(position) => {
                let GenericParam::Const(generic) =
                    &self.function.signature.generics.params[position]
                else {
                    return None;
                };
                return Some(Subject { factor, variable: generic.ident.to_token_stream() });
            }
            // Values of different types have no `==` between them.
            Binding::Argument(_) if self.builder.fixed.value(assumption.factor).is_some() => {
                return None;
            }
            Binding::Argument(position) | Binding::Flag(position) => position,
            Binding::Part | Binding::Pair => return None,
        };
        let parameter = &self.function.parameters[position];
        let is_meaningless = match assumption.claim {
            // The compiler may give two functions one address.
            Claim::EqualsOnly { .. } => source::mentions(&parameter.ty, &|word| word == "fn"),
            // A collection wants its item borrowed. Only sets of bits can overlap.
            Claim::ContainsIfOn { .. } => source::text(&parameter.ty).contains('<'),
            _ => false,
        };
        let variable = variable(position, parameter).into_token_stream();
        (!is_meaningless).then_some(Subject { factor, variable })
    }

    /// Each listed generic is also declared in `statements`, so that other values can use it.
    fn generic_arguments(&self, statements: &mut TokenStream) -> Vec<TokenStream> {
        let mut arguments = Vec::new();
        for (position, generic) in self.function.signature.generics.params.iter().enumerate() {
            let listed = self.builder.factors.bound_to(Binding::Generic(position));
            match (generic, listed.map(|id| self.builder.in_row(id, &mut |value| value))) {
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
}
