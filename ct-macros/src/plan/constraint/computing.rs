//! The parts of a constraint that are computed, for every value of their factors.

use ct_core::arithmetic::{MAX_LISTED_TERMS, compare_sum};
use ct_core::{Condition, FactorId};
use quote::ToTokens;
use syn::{BinOp, Expr, ExprBinary, Result, UnOp};

use super::outcomes::{self, Outcomes};
use super::translator::{Hazard, Translator};
use super::{assumed, sum};
use crate::parse::constant::{Constant, bare};
use crate::parse::operators;
use crate::parse::structure::Operand;
use crate::parse::value::Value;
use crate::{error, source};

impl Translator<'_> {
    pub(super) fn outcomes(&mut self, expression: &Expr) -> Result<Outcomes> {
        let expression = bare(expression);
        if let Some(id) = self.factors.find(expression) {
            return self.factor_outcomes(id, expression);
        }
        if let Some(constant) = Constant::of(expression) {
            return Ok(Outcomes::always(constant));
        }
        if is_logical(expression) {
            return Ok(Outcomes::of_condition(self.condition(expression)?));
        }
        match expression {
            Expr::Binary(binary) => self.binary(binary),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
                self.outcomes(&unary.expr)?.map(&operators::negate, expression)
            }
            Expr::Cast(cast) => {
                let convert = |value: &Constant| operators::cast(value, &cast.ty);
                self.outcomes(&cast.expr)?.map(&convert, expression)
            }
            Expr::MethodCall(call) if call.method == "len" => {
                self.outcomes(&call.receiver)?.map(&operators::length, expression)
            }
            Expr::Path(_) => self.declared_variant(expression).map(Outcomes::always),
            Expr::Field(_) => Err(self.factors.unknown(expression)),
            Expr::Assign(assignment) => Err(error::at(&assignment.eq_token, "use `==` to compare")),
            _ => {
                let message = "this cannot be evaluated at expansion; a constraint has factors, \
                               literals, operators, `=>` and `matches!`, \
                               and `assume!` in the body takes anything else";
                Err(error::at(expression, message))
            }
        }
    }

    fn factor_outcomes(&mut self, id: FactorId, mention: &Expr) -> Result<Outcomes> {
        let factor = &self.factors[id];
        let mut outcomes = Outcomes::default();
        for (value_id, value) in factor.present() {
            let is_chosen = self.where_it_exists(id, Condition::is(id, value_id));
            let Some(constant) = value.structure.constant() else {
                if let Some(computed) = self.dependent_outcomes(id, value, &is_chosen) {
                    outcomes.extend_where(computed, &is_chosen);
                    continue;
                }
                let message = format!(
                    "this cannot be decided at expansion, because `{}` has the value `{}`, which \
                     is no literal; compare it with its own values by `==`, `!=` or `matches!`",
                    factor.label, value.label
                );
                return Err(error::at(mention, message));
            };
            outcomes.push(constant, is_chosen);
            self.assume(id, assumed::of_number(factor, value), mention);
        }
        self.assume(id, assumed::of_flag(factor, mention), mention);
        Ok(outcomes)
    }

    /// Those of a `value` of the factor `id` that is computed from earlier parameters, if they can be.
    fn dependent_outcomes(
        &mut self,
        id: FactorId,
        value: &Value,
        is_chosen: &Condition,
    ) -> Option<Outcomes> {
        let factors = self.factors;
        if factors[id].uses.is_empty() || !factors.names_only_used(id, &value.tokens) {
            return None;
        }
        let expression = syn::parse2(value.tokens.clone()).ok()?;
        self.guards.push(is_chosen.clone());
        let outcomes = self.outcomes(&expression);
        self.guards.pop();
        outcomes.ok()
    }

    /// The variant that `path` names, of the first factor whose enum has one.
    fn declared_variant(&self, path: &Expr) -> Result<Constant> {
        let operand = Operand::of(path);
        for factor in self.factors.iter() {
            if let Some(value) = factor.find(&operand)
                && let Some(variant @ Constant::Variant(_)) = value.structure.constant()
            {
                return Ok(variant);
            }
        }
        Err(self.factors.unknown(path))
    }

    /// `comparison`, if it is between sums of integers that are too long to list their outcomes.
    fn long_sum(&mut self, comparison: &ExprBinary) -> Result<Option<Condition>> {
        let Some(accepts) = operators::comparison(&comparison.op) else { return Ok(None) };
        let written = sum::terms_of(comparison);
        if written.len() <= MAX_LISTED_TERMS {
            return Ok(None);
        }
        let has_hosts = self.factors.iter().any(|factor| factor.host.is_some());
        let mut terms = Vec::new();
        let mut exist = Vec::new();
        for term in written {
            let amounts = self.outcomes(term.expression)?.into_amounts(term.is_subtracted);
            let Some(amounts) = amounts else { return Ok(None) };
            if has_hosts {
                exist.push(Condition::any(amounts.iter().map(|amount| amount.when.clone())));
            }
            terms.push(amounts);
        }
        let holds = compare_sum(terms, accepts);
        Ok(holds.map(|holds| exist.into_iter().fold(holds, |holds, exists| holds & exists)))
    }

    pub(super) fn binary(&mut self, binary: &ExprBinary) -> Result<Outcomes> {
        if let Some(condition) = self.long_sum(binary)? {
            return Ok(Outcomes::of_condition(condition));
        }
        let left = self.outcomes(&binary.left)?;
        let right = self.outcomes(&binary.right)?;
        let combined = outcomes::combine(&left, &right, binary)?;
        if let Some(ty) = left.enum_type() {
            for (id, factor) in self.factors.iter().enumerate() {
                self.assume(id, assumed::of_comparison(factor, ty, &binary.op), binary);
            }
        }
        for operands in combined.divisions_by_zero {
            let reached = Condition::all([&self.guards[..], &operands].concat());
            self.hazards.push(Hazard { reached, division: binary.to_token_stream() });
        }
        Ok(combined.outcomes)
    }
}

/// Whether `expression` is a condition that need not be made of constants.
pub(super) fn is_logical(expression: &Expr) -> bool {
    match expression {
        Expr::Binary(binary) => {
            matches!(binary.op, BinOp::And(_) | BinOp::Or(_) | BinOp::Eq(_) | BinOp::Ne(_))
        }
        Expr::Unary(unary) => matches!(unary.op, UnOp::Not(_)),
        Expr::Macro(call) => call.mac.path.is_ident("matches"),
        Expr::MethodCall(call) => {
            ["is_some", "is_none", "before"].iter().any(|name| call.method == name)
        }
        Expr::Call(call) => source::text(&call.func) == "before",
        _ => false,
    }
}
