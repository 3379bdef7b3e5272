//! From a constraint's tokens to a [`Condition`].
//!
//! Each part of a constraint is decided in one of two ways. `os == Os::Mac` and
//! `matches!(limit, Some(_))` pick out some of one factor's values by their structure: see `select`.
//! `a + b <= 8` is computed for every value of its factors, which must be constants: see `computing`.
//! A long sum has too many outcomes for that: see `sum`. Values with holes are matched in `parts`.
//! What a decision has to take on trust is left for the cases to check: see `assumed`.

mod assumed;
mod computing;
mod matching;
mod outcomes;
mod parts;
mod select;
mod sum;
mod syntax;
mod translator;

use ct_core::{Condition, FactorId};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::Parser;
use syn::{BinOp, Expr, ExprBinary, ExprMethodCall, ExprRange, Pat, RangeLimits, Result, UnOp};

use self::computing::is_logical;
pub(super) use self::parts::choices_of_value;
pub(super) use self::translator::Hazard;
use self::translator::Translator;
use super::assumption::Assumption;
use super::orders;
use crate::parse::constant::{Constant, bare};
use crate::parse::structure::{Operand, Structure, Variant};
use crate::resolve::factors::Factors;

/// What a constraint means.
pub(super) struct Translation {
    pub(super) condition: Condition,
    pub(super) hazards: Vec<Hazard>,
    pub(super) assumptions: Vec<Assumption>,
}

pub(super) fn translate(factors: &Factors, constraint: &TokenStream) -> Result<Translation> {
    let mut translator =
        Translator { factors, guards: Vec::new(), hazards: Vec::new(), assumptions: Vec::new() };
    let condition = translator.condition(&syntax::parse_constraint(constraint)?)?;
    Ok(Translation { condition, hazards: translator.hazards, assumptions: translator.assumptions })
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

/// Whether `expression` applies an operator or a method, so that it need not be a listed value.
fn is_computed(expression: &Expr) -> bool {
    let is_operation = matches!(
        bare(expression),
        Expr::Binary(_) | Expr::Cast(_) | Expr::Unary(_) | Expr::MethodCall(_)
    );
    (is_operation || is_logical(bare(expression))) && Constant::of(expression).is_none()
}
