//! The expressions that build values from `__ct_row`, for a test or for a derived type.

use ct_core::{FactorId, Schema};
use proc_macro2::TokenStream;
use quote::quote;

use super::checks::{self, Subject};
use crate::plan::assumption::Assumption;
use crate::resolve::factor::Binding;
use crate::resolve::factors::Factors;
use crate::resolve::parts::marked_factor;
use crate::source;

/// What is made of the expression of each value of a list.
pub(super) type Rewrite<'a> = &'a mut dyn FnMut(TokenStream) -> TokenStream;

pub(super) struct Builder<'a> {
    pub(super) factors: &'a Factors,
    /// The values that are known at compile time.
    pub(super) fixed: &'a Schema,
    pub(super) assumptions: &'a [Assumption],
    pub(super) private: &'a TokenStream,
}

impl Builder<'_> {
    /// The expression that follows `recipe`.
    pub(super) fn build(&self, recipe: &TokenStream) -> TokenStream {
        source::replace_idents(recipe.clone(), &|name, _| {
            let id = marked_factor(name)?;
            Some(self.checked(id, self.in_row(id, &mut |value| value)))
        })
    }

    /// The value that the factor `id` has in the row.
    pub(super) fn in_row(&self, id: FactorId, rewrite: Rewrite) -> TokenStream {
        let mut arms = Vec::new();
        for (value_id, value) in self.factors[id].present() {
            if self.fixed.value(id).is_some_and(|fixed| fixed != value_id) {
                continue;
            }
            let expression = match &value.recipe {
                Some(recipe) => rewrite(self.build(recipe)),
                None => rewrite(value.tokens.clone()),
            };
            if self.fixed.value(id).is_some() {
                return expression;
            }
            arms.push(quote!(#value_id => #expression,));
        }
        quote!(match __ct_row[#id] { #(#arms)* _ => ::core::unreachable!() })
    }

    /// `value`, after the checks of what the constraints assumed of it, if it fills a hole. Only
    /// there is its type known.
    fn checked(&self, id: FactorId, value: TokenStream) -> TokenStream {
        let factor = &self.factors[id];
        let subject = Subject { factor, variable: quote!((*__ct_value)) };
        let mut checks = TokenStream::new();
        for assumption in self.assumptions {
            if assumption.factor == id && factor.binding == Binding::Part {
                checks.extend(checks::on_value(assumption, &subject, self.private));
            }
        }
        if checks.is_empty() {
            return value;
        }
        let private = self.private;
        quote!(#private::checked(#value, |__ct_value| { #checks }))
    }
}
