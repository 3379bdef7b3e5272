//! From a constraint's tokens to a [`Condition`].
//!
//! Each part of a constraint is decided in one of two ways. `os == Os::Mac` and
//! `matches!(limit, Some(_))` pick out some of one factor's values by their structure: see `select`.
//! `a + b <= 8` is computed for every value of its factors, which must be constants: see `outcomes`.
//! A long sum has too many outcomes for that: see `sum`. Values with holes are matched in `parts`.
//! What a decision has to take on trust is left for the cases to check: see `assumed`.

mod assumed;
mod matching;
mod outcomes;
mod parts;
mod select;
mod sum;
mod syntax;

use ct_core::{Condition, FactorId};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::Parser;
use syn::{BinOp, Expr, ExprBinary, ExprMethodCall, ExprRange, Pat, RangeLimits, Result, UnOp};

use self::outcomes::Outcomes;
pub(super) use self::parts::choices_of_value;
use super::assumption::{Assumption, Claim};
use super::orders;
use crate::error;
use crate::parse::constant::{Constant, bare};
use crate::parse::operators;
use crate::parse::structure::{Operand, Structure, Variant};
use crate::parse::value::Value;
use crate::resolve::factor::Factors;
use crate::source;

/// The most terms of a comparison whose sums are computed like any other expression.
const MAX_LISTED_TERMS: usize = 4;

/// What a constraint means.
pub(super) struct Translation {
    pub(super) condition: Condition,
    pub(super) hazards: Vec<Hazard>,
    pub(super) assumptions: Vec<Assumption>,
}

/// A division by zero. It is an error only if a valid row can reach it.
pub(super) struct Hazard {
    /// The rows that reach it.
    pub(super) reached: Condition,
    pub(super) division: TokenStream,
}

pub(super) fn translate(factors: &Factors, constraint: &TokenStream) -> Result<Translation> {
    let mut translator =
        Translator { factors, guards: Vec::new(), hazards: Vec::new(), assumptions: Vec::new() };
    let condition = translator.condition(&syntax::parse_constraint(constraint)?)?;
    Ok(Translation { condition, hazards: translator.hazards, assumptions: translator.assumptions })
}

struct Translator<'f> {
    factors: &'f Factors,
    /// The conditions under which the part being translated is evaluated at all.
    guards: Vec<Condition>,
    hazards: Vec<Hazard>,
    assumptions: Vec<Assumption>,
}

impl Translator<'_> {
    /// `condition`, where the factor `id` exists. Elsewhere no comparison on it holds.
    fn where_it_exists(&self, id: FactorId, condition: Condition) -> Condition {
        match self.factors.existence(id) {
            Some(exists) => exists & condition,
            None => condition,
        }
    }

    fn assume(&mut self, factor: FactorId, claim: Option<Claim>, written: &dyn ToTokens) {
        if let Some(claim) = claim {
            self.assumptions.push(Assumption { factor, claim, written: source::text(written) });
        }
    }
}

/// The expressions that are true or false.
impl Translator<'_> {
    fn condition(&mut self, expression: &Expr) -> Result<Condition> {
        if let Some(choice) = orders::before(self.factors, bare(expression))? {
            return Ok(Condition::is(choice.factor, choice.value));
        }
        match bare(expression) {
            Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => {
                Ok(!self.condition(&unary.expr)?)
            }
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_)) => {
                let left = self.condition(&binary.left)?;
                let right = self.guarded(left.clone(), &binary.right)?;
                Ok(left & right)
            }
            Expr::Binary(binary) if matches!(binary.op, BinOp::Or(_)) => {
                let left = self.condition(&binary.left)?;
                let right = self.guarded(!left.clone(), &binary.right)?;
                Ok(left | right)
            }
            Expr::Binary(binary) if matches!(binary.op, BinOp::Eq(_) | BinOp::Ne(_)) => {
                self.equality(binary, expression)
            }
            Expr::Macro(call) if call.mac.path.is_ident("matches") => {
                let arguments = call.mac.parse_body_with(syntax::parse_matches)?;
                self.matches(&arguments.subject, &arguments.pattern)
            }
            Expr::MethodCall(call) => self.method_call(call, expression),
            _ => self.outcomes(expression)?.into_condition(expression),
        }
    }

    /// The right side of `&&` or `||`, which is evaluated only where `guard` holds.
    fn guarded(&mut self, guard: Condition, expression: &Expr) -> Result<Condition> {
        self.guards.push(guard);
        let condition = self.condition(expression);
        self.guards.pop();
        condition
    }

    /// `==` or `!=`.
    fn equality(&mut self, binary: &ExprBinary, whole: &Expr) -> Result<Condition> {
        for (subject, operand) in [(&binary.left, &binary.right), (&binary.right, &binary.left)] {
            let Some(id) = self.factors.find(bare(subject)) else { continue };
            // Only computing tells which of `[0, cap - 1]` are 0.
            let is_dependent = !self.factors[id].uses.is_empty();
            if is_dependent && let Ok(outcomes) = self.binary(binary) {
                return outcomes.into_condition(whole);
            }
            if let Some(is_equal) = self.has_value(id, operand, whole)? {
                let holds = if matches!(binary.op, BinOp::Eq(_)) { is_equal } else { !is_equal };
                return Ok(self.where_it_exists(id, holds));
            }
        }
        self.binary(binary)?.into_condition(whole)
    }

    /// That the factor `id` equals `other`, if that is meant as one of its values. Otherwise both
    /// sides have to be computed.
    fn has_value(&mut self, id: FactorId, other: &Expr, whole: &Expr) -> Result<Option<Condition>> {
        let factor = &self.factors[id];
        let operand = Operand::of(bare(other));
        let named = factor.find(&operand);
        // A name is a factor before it is a label, unless the value is that very parameter.
        let is_copy = !factor.uses.is_empty()
            && named.is_some_and(|value| value.structure.is_written_as(&operand.structure));
        let is_factor = self.factors.find(bare(other)).is_some() && !is_copy;
        if is_factor || (named.is_none() && is_computed(other)) {
            return Ok(None);
        }
        if named.is_none()
            && factor.has_parts()
            && let Structure::Variant(Variant { fields, .. }) = &operand.structure
            && !fields.is_empty()
        {
            return self.matches_parts(id, &Pat::parse_single.parse2(operand.tokens)?).map(Some);
        }
        let values = select::equal(factor, &operand)?;
        self.assume(id, assumed::of_equality(factor, &operand, &values), whole);
        Ok(Some(Condition::one_of(id, values)))
    }

    /// The methods that are other ways to write a pattern or a comparison.
    fn method_call(&mut self, call: &ExprMethodCall, whole: &Expr) -> Result<Condition> {
        let receiver = &call.receiver;
        let span = call.method.span();
        match (call.method.to_string().as_str(), bare(receiver), call.args.first()) {
            ("is_some", ..) => self.matches_tokens(receiver, quote_spanned!(span=> Some(_))),
            ("is_none", ..) => self.matches_tokens(receiver, quote_spanned!(span=> None)),
            ("is_empty", ..) => {
                self.condition(&syn::parse2(quote_spanned!(span=> #receiver.len() == 0))?)
            }
            ("contains", Expr::Range(range), Some(Expr::Reference(subject))) => {
                self.in_range(&subject.expr, range)
            }
            _ => self.outcomes(whole)?.into_condition(whole),
        }
    }

    fn matches_tokens(&mut self, subject: &Expr, pattern: TokenStream) -> Result<Condition> {
        self.matches(subject, &Pat::parse_single.parse2(pattern)?)
    }

    /// `matches!(subject, pattern)`, where the subject may be a tuple of factors.
    fn matches(&mut self, subject: &Expr, pattern: &Pat) -> Result<Condition> {
        let mut parts = Vec::new();
        match (bare(subject), pattern) {
            (_, Pat::Wild(_)) => Ok(Condition::constant(true)),
            (_, Pat::Paren(inner)) => self.matches(subject, &inner.pat),
            (_, Pat::Range(range)) => self.in_range(subject, range),
            (_, Pat::Or(choices)) => {
                for choice in &choices.cases {
                    parts.push(self.matches(subject, choice)?);
                }
                Ok(Condition::any(parts))
            }
            (Expr::Tuple(subjects), Pat::Tuple(patterns))
                if subjects.elems.len() == patterns.elems.len() =>
            {
                for (subject, pattern) in subjects.elems.iter().zip(&patterns.elems) {
                    parts.push(self.matches(subject, pattern)?);
                }
                Ok(Condition::all(parts))
            }
            (subject, _) => self.factor_matches(subject, pattern),
        }
    }

    /// `matches!(subject, pattern)`, where the subject is one factor.
    fn factor_matches(&mut self, subject: &Expr, pattern: &Pat) -> Result<Condition> {
        let id = self.factors.find(subject).ok_or_else(|| self.factors.unknown(subject))?;
        let factor = &self.factors[id];
        if !factor.uses.is_empty() && matches!(pattern, Pat::Lit(_)) {
            return self.condition(&syn::parse2(quote!(#subject == #pattern))?);
        }
        if factor.has_parts() && factor.find(&Operand::parse(pattern)).is_none() {
            return Ok(self.where_it_exists(id, self.matches_parts(id, pattern)?));
        }
        // Each choice of `Some(1 | 2)` must be a value, so that a misspelt one is an error.
        let choices = syntax::variant_choices(pattern).unwrap_or_else(|| vec![pattern.clone()]);
        let mut parts = Vec::new();
        for choice in &choices {
            let values = select::matching(factor, choice)?;
            let written = quote!(matches!(#subject, #choice));
            self.assume(id, assumed::of_pattern(factor, choice, &values), &written);
            parts.push(Condition::one_of(id, values));
        }
        Ok(self.where_it_exists(id, Condition::any(parts)))
    }

    fn matches_parts(&self, id: FactorId, pattern: &Pat) -> Result<Condition> {
        let ways = parts::ways(self.factors, id, pattern)?;
        Ok(Condition::any(
            ways.into_iter().map(|way| Condition::contains(&way.into_iter().collect())),
        ))
    }

    fn in_range(&mut self, subject: &Expr, range: &ExprRange) -> Result<Condition> {
        let mut bounds = Vec::new();
        if let Some(start) = &range.start {
            bounds.push(self.condition(&syn::parse2(quote!((#subject) >= #start))?)?);
        }
        if let Some(end) = &range.end {
            let comparison = match range.limits {
                RangeLimits::Closed(_) => quote!((#subject) <= #end),
                RangeLimits::HalfOpen(_) => quote!((#subject) < #end),
            };
            bounds.push(self.condition(&syn::parse2(comparison)?)?);
        }
        Ok(Condition::all(bounds))
    }
}

/// The expressions that are computed.
impl Translator<'_> {
    fn outcomes(&mut self, expression: &Expr) -> Result<Outcomes> {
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
        let written = sum::terms_of(comparison);
        if written.len() <= MAX_LISTED_TERMS || !operators::is_comparison(&comparison.op) {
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
        let holds = sum::compare(terms, &comparison.op);
        Ok(holds.map(|holds| exist.into_iter().fold(holds, |holds, exists| holds & exists)))
    }

    fn binary(&mut self, binary: &ExprBinary) -> Result<Outcomes> {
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

/// Whether `expression` applies an operator or a method, so that it need not be a listed value.
fn is_computed(expression: &Expr) -> bool {
    let is_operation = matches!(
        bare(expression),
        Expr::Binary(_) | Expr::Cast(_) | Expr::Unary(_) | Expr::MethodCall(_)
    );
    (is_operation || is_logical(bare(expression))) && Constant::of(expression).is_none()
}

/// Whether `expression` is a condition that need not be made of constants.
fn is_logical(expression: &Expr) -> bool {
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
