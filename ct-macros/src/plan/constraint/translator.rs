//! What is kept while one constraint is translated.

use ct_core::{Condition, FactorId};
use proc_macro2::TokenStream;
use quote::ToTokens;

use crate::plan::assumption::{Assumption, Claim};
use crate::resolve::factors::Factors;
use crate::source;

/// A division by zero. It is an error only if a valid row can reach it.
pub(in crate::plan) struct Hazard {
    /// The rows that reach it.
    pub(in crate::plan) reached: Condition,
    pub(in crate::plan) division: TokenStream,
}

pub(super) struct Translator<'f> {
    pub(super) factors: &'f Factors,
    /// The conditions under which the part being translated is evaluated at all.
    pub(super) guards: Vec<Condition>,
    pub(super) hazards: Vec<Hazard>,
    pub(super) assumptions: Vec<Assumption>,
}

impl Translator<'_> {
    /// `condition`, where the factor `id` exists. Elsewhere no comparison on it holds.
    pub(super) fn where_it_exists(&self, id: FactorId, condition: Condition) -> Condition {
        match self.factors.existence(id) {
            Some(exists) => exists & condition,
            None => condition,
        }
    }

    pub(super) fn assume(
        &mut self,
        factor: FactorId,
        claim: Option<Claim>,
        written: &dyn ToTokens,
    ) {
        if let Some(claim) = claim {
            self.assumptions.push(Assumption { factor, claim, written: source::text(written) });
        }
    }
}
