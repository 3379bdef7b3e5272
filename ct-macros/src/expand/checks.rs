//! The statements that check, before the body runs, what the constraints assumed about the values.

use ct_core::{FactorId, ValueId};
use proc_macro2::TokenStream;
use quote::quote;

use crate::parse::constant::Constant;
use crate::plan::assumption::{Assumption, Claim};
use crate::resolve::factor::{Factor, Owner};

/// The value that an assumption is about.
pub(super) struct Subject<'a> {
    pub(super) factor: &'a Factor,
    /// The variable or constant that holds it.
    pub(super) variable: TokenStream,
}

/// The check of `assumption`, if it takes the row's value.
pub(super) fn on_value(
    assumption: &Assumption,
    subject: &Subject,
    private: &TokenStream,
) -> Option<TokenStream> {
    let Subject { factor, variable } = subject;
    let id = assumption.factor;
    let value = quote!(#private::Value(&#variable));
    let is_wrong = match &assumption.claim {
        Claim::EqualsOnly { operand, values } => {
            let is_among = is_among(id, values);
            quote!(!#is_among && #value.has_equality() && #value.equals(#operand))
        }
        Claim::Matches { pattern, values } => {
            let is_among = is_among(id, values);
            quote!(#is_among != ::core::matches!(#variable, #pattern))
        }
        Claim::ContainsIfOn { item } => quote!((__ct_row[#id] == 1) != #variable.contains(#item)),
        Claim::EqualByRank | Claim::OrderedByRank => return None,
    };
    Some(objection(&is_wrong, assumption, factor, private))
}

/// The check of `assumption`, if it takes values that are built for it alone.
pub(super) fn on_list(
    assumption: &Assumption,
    factor: &Factor,
    private: &TokenStream,
) -> Option<TokenStream> {
    let id = assumption.factor;
    let relate = quote!(|__ct_ids: [u16; 2]|);
    let relation = relation(id, factor, private)?;
    let ranks = ranks(factor);
    let is_wrong = match &assumption.claim {
        Claim::EqualByRank => quote!(!#private::is_equal_by_rank(#ranks, &#relate #relation)),
        Claim::OrderedByRank => quote!(!#private::is_ordered_by_rank(#ranks, &#relate #relation)),
        Claim::EqualsOnly { values, .. } if factor.owner.is_some() => {
            let is_among = is_among(id, values);
            let named = values.first()?;
            quote!(!#is_among && { let __ct_ids = [__ct_row[#id], #named]; #relation.is_equal() })
        }
        _ => return None,
    };
    Some(objection(&is_wrong, assumption, factor, private))
}

/// The `Relation` between the two values of `factor` that have the numbers `__ct_ids`. `None` if they
/// cannot be built apart from the row.
pub(super) fn relation(
    id: FactorId,
    factor: &Factor,
    private: &TokenStream,
) -> Option<TokenStream> {
    if let Some(Owner { ty, start }) = &factor.owner {
        let part = id - start;
        return Some(quote!(#ty::__ct_relation(#part, __ct_ids)));
    }
    let is_declared = factor.values.iter().all(|value| value.structure.is_declared());
    if factor.has_parts() || (factor.ty.is_none() && !is_declared) {
        return None;
    }
    // `None` alone does not show its type.
    let ty = factor.ty.as_ref().map_or(quote!(_), |ty| quote!(#ty));
    let mut arms = Vec::new();
    for (value_id, value) in factor.present() {
        let value = &value.tokens;
        arms.push(quote!(#value_id => #value,));
    }
    Some(quote!({
        let __ct_first: #ty = match __ct_ids[0] { #(#arms)* _ => ::core::unreachable!() };
        let __ct_second: #ty = match __ct_ids[1] { #(#arms)* _ => ::core::unreachable!() };
        #private::Relation {
            equality: #private::Value(&__ct_first).equality(&__ct_second),
            order: #private::Value(&__ct_first).order(&__ct_second),
        }
    }))
}

fn is_among(id: FactorId, values: &[ValueId]) -> TokenStream {
    quote!(<[u16]>::contains(&[#(#values),*], &__ct_row[#id]))
}

fn objection(
    is_wrong: &TokenStream,
    assumption: &Assumption,
    factor: &Factor,
    private: &TokenStream,
) -> TokenStream {
    let message = assumption.message(&factor.label);
    quote!(if #is_wrong { #private::misread(#message); })
}

/// The rank of each value of an enum.
fn ranks(factor: &Factor) -> TokenStream {
    let mut ranks = Vec::new();
    for (_, value) in factor.present() {
        if let Some(Constant::Variant(ordinal)) = value.structure.constant() {
            ranks.push(ordinal.rank);
        }
    }
    quote!(&[#(#ranks),*])
}
