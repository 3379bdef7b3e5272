//! From a constraint's tokens to a [`Condition`].
//!
//! An arithmetic expression becomes the list of the values that it can have, each with the
//! condition under which it has it. Equal values merge, so a long sum stays small.

use ct_core::{Condition, FactorId};
use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::parse::ParseStream;
use syn::{BinOp, Expr, Pat, RangeLimits, Result, Token, UnOp};

use crate::constant::{Constant, DIVISION_BY_ZERO, bare};
use crate::factors::Factors;
use crate::source::{self, error};
use crate::values::Value;

/// The most pairs of values that one operator may combine.
const MAX_PAIRS: usize = 250_000;

/// The values that an expression can have, and when. The conditions exclude each other.
type Cases = Vec<(Constant, Condition)>;

/// Translates constraints over some factors.
pub(crate) struct Translator<'f> {
    factors: &'f Factors,
    /// The conditions under which the part being translated is evaluated at all.
    guards: Vec<Condition>,
    /// Conditions under which a constraint would divide by zero, with the division.
    pub(crate) hazards: Vec<(Condition, TokenStream)>,
}

impl<'f> Translator<'f> {
    pub(crate) fn new(factors: &'f Factors) -> Self {
        Translator { factors, guards: Vec::new(), hazards: Vec::new() }
    }

    pub(crate) fn translate(&mut self, tokens: &TokenStream) -> Result<Condition> {
        self.condition(&syn::parse2(without_arrows(tokens.clone()))?)
    }

    fn condition(&mut self, expression: &Expr) -> Result<Condition> {
        match bare(expression) {
            Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => {
                Ok(!self.condition(&unary.expr)?)
            }
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                let (left, is_and) =
                    (self.condition(&binary.left)?, matches!(binary.op, BinOp::And(_)));
                self.guards.push(if is_and { left.clone() } else { !left.clone() });
                let right = self.condition(&binary.right)?;
                self.guards.pop();
                Ok(if is_and { left & right } else { left | right })
            }
            Expr::Binary(binary) if matches!(binary.op, BinOp::Eq(_) | BinOp::Ne(_)) => {
                match self
                    .label_test(&binary.left, &binary.right)
                    .or_else(|| self.label_test(&binary.right, &binary.left))
                {
                    Some(test) if matches!(binary.op, BinOp::Eq(_)) => test,
                    Some(test) => Ok(!test?),
                    None => truth(self.binary(binary)?, expression),
                }
            }
            Expr::Macro(call) if call.mac.path.is_ident("matches") => {
                let (subject, pattern) = call.mac.parse_body_with(parse_matches)?;
                self.matches(&subject, &pattern)
            }
            Expr::MethodCall(call) if call.method == "is_some" || call.method == "is_none" => {
                let pattern = if call.method == "is_some" {
                    quote_spanned!(call.method.span()=> Some(_))
                } else {
                    quote_spanned!(call.method.span()=> None)
                };
                self.matches(
                    &call.receiver,
                    &syn::parse::Parser::parse2(Pat::parse_single, pattern)?,
                )
            }
            Expr::MethodCall(call) if call.method == "is_empty" => {
                let receiver = &call.receiver;
                self.condition(
                    &syn::parse_quote_spanned!(call.method.span()=> #receiver.len() == 0),
                )
            }
            Expr::MethodCall(call) if call.method == "contains" => {
                match (bare(&call.receiver), call.args.first()) {
                    (Expr::Range(range), Some(Expr::Reference(subject))) => {
                        self.matches(&subject.expr, &Pat::Range(range.clone()))
                    }
                    _ => truth(self.cases(expression)?, expression),
                }
            }
            _ => truth(self.cases(expression)?, expression),
        }
    }

    /// `subject == label`, if `subject` is a factor and `label` mentions none.
    fn label_test(&self, subject: &Expr, label: &Expr) -> Option<Result<Condition>> {
        let id = self.factors.find(bare(subject))?;
        let factor = &self.factors.0[id];
        let is_label = factor.find(bare(label)).is_some();
        match self.factors.find(bare(label)) {
            Some(_) if is_label => Some(error(
                label,
                format!(
                    "this is both a factor and a value of `{}`; give the value another label",
                    factor.name
                ),
            )),
            Some(_) => None,
            None if !is_label
                && matches!(
                    bare(label),
                    Expr::Binary(_) | Expr::Cast(_) | Expr::Unary(_) | Expr::MethodCall(_)
                )
                && Constant::of(label).is_none() =>
            {
                None
            }
            None => Some(self.is(id, bare(label))),
        }
    }

    fn is(&self, id: FactorId, label: &dyn ToTokens) -> Result<Condition> {
        let factor = &self.factors.0[id];
        let named = factor.value(label)?;
        let is_same = |value: &Value| {
            value.label == named.label
                || (named.constant.is_some() && value.constant == named.constant)
        };
        Ok(Condition::one_of(id, factor.ids(is_same)))
    }

    fn matches(&mut self, subject: &Expr, pattern: &Pat) -> Result<Condition> {
        match (bare(subject), pattern) {
            (_, Pat::Wild(_)) => Ok(Condition::constant(true)),
            (_, Pat::Paren(inner)) => self.matches(subject, &inner.pat),
            (_, Pat::Or(choices)) => Ok(Condition::any(
                choices
                    .cases
                    .iter()
                    .map(|case| self.matches(subject, case))
                    .collect::<Result<Vec<_>>>()?,
            )),
            (Expr::Tuple(subjects), Pat::Tuple(patterns))
                if subjects.elems.len() == patterns.elems.len() =>
            {
                let parts = subjects
                    .elems
                    .iter()
                    .zip(&patterns.elems)
                    .map(|(subject, pattern)| self.matches(subject, pattern));
                Ok(Condition::all(parts.collect::<Result<Vec<_>>>()?))
            }
            (_, Pat::Range(range)) => {
                let upper = if matches!(range.limits, RangeLimits::Closed(_)) {
                    quote::quote!(<=)
                } else {
                    quote::quote!(<)
                };
                let lower = range.start.iter().map(|start| syn::parse_quote!((#subject) >= #start));
                let bounds: Vec<Expr> = lower
                    .chain(range.end.iter().map(|end| syn::parse_quote!((#subject) #upper #end)))
                    .collect();
                Ok(Condition::all(
                    bounds.iter().map(|bound| self.condition(bound)).collect::<Result<Vec<_>>>()?,
                ))
            }
            (subject, Pat::TupleStruct(call))
                if call.elems.iter().all(|field| matches!(field, Pat::Wild(_) | Pat::Rest(_))) =>
            {
                self.is_built_by(self.factors.get(subject)?, &call.path)
            }
            (subject, Pat::TupleStruct(call)) if call.elems.len() == 1 => {
                let (id, path) = (self.factors.get(subject)?, &call.path);
                let cases = if let Pat::Or(choices) = &call.elems[0] {
                    choices.cases.iter()
                } else {
                    call.elems.iter()
                };
                Ok(Condition::any(
                    cases
                        .map(|case| self.is(id, &quote::quote!(#path(#case))))
                        .collect::<Result<Vec<_>>>()?,
                ))
            }
            (subject, _) => self.is(self.factors.get(subject)?, pattern),
        }
    }

    /// That a factor's value is written `constructor(..)`.
    fn is_built_by(&self, id: FactorId, constructor: &syn::Path) -> Result<Condition> {
        let (factor, prefix) = (&self.factors.0[id], format!("{}(", source::key(constructor)));
        let is_built = |value: &Value| value.keys.iter().any(|key| key.starts_with(&prefix));
        // A constant or a function call could be anything.
        let is_plain = |value: &&Value| {
            value.keys.iter().any(|key| {
                let name = key
                    .split('(')
                    .next()
                    .and_then(|path| path.rsplit("::").next())
                    .unwrap_or_default();
                name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
            })
        };
        if let Some(opaque) = factor.values.iter().find(|value| !is_plain(value)) {
            return error(
                constructor,
                format!("whether `{}` matches this cannot be decided at expansion", opaque.label),
            );
        } else if !factor.values.iter().any(is_built) {
            return error(
                constructor,
                format!("no value of `{}` is written `{prefix}..)`", factor.name),
            );
        }
        Ok(Condition::one_of(id, factor.ids(is_built)))
    }

    fn cases(&mut self, expression: &Expr) -> Result<Cases> {
        let expression = bare(expression);
        if let Some(id) = self.factors.find(expression) {
            let factor = &self.factors.0[id];
            let case = |(value_id, value): (_, &Value)| match &value.constant {
                Some(constant) => Ok((constant.clone(), Condition::is(id, value_id))),
                None => error(
                    expression,
                    format!(
                        "this cannot be decided at expansion, because `{}` has the value `{}`, which is no literal; \
                     compare it with its own values by `==`, `!=` or `matches!`",
                        factor.name, value.label
                    ),
                ),
            };
            return factor.present().map(case).collect();
        } else if let Some(constant) = Constant::of(expression) {
            return Ok(vec![(constant, Condition::constant(true))]);
        }
        let mapped = |cases: Cases,
                      map: &dyn Fn(&Constant) -> std::result::Result<Constant, String>|
         -> Result<Cases> {
            cases
                .into_iter()
                .map(|(value, when)| Ok((map(&value).or_else(|why| error(expression, why))?, when)))
                .collect()
        };
        match expression {
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
                mapped(self.cases(&unary.expr)?, &Constant::negated)
            }
            Expr::Cast(cast) => {
                mapped(self.cases(&cast.expr)?, &|value| value.cast(&source::key(&cast.ty)))
            }
            Expr::Binary(binary)
                if !matches!(
                    binary.op,
                    BinOp::And(_) | BinOp::Or(_) | BinOp::Eq(_) | BinOp::Ne(_)
                ) =>
            {
                self.binary(binary)
            }
            Expr::Binary(_) => self.truth_cases(expression),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => self.truth_cases(expression),
            Expr::Macro(call) if call.mac.path.is_ident("matches") => self.truth_cases(expression),
            Expr::MethodCall(call) if call.method == "is_some" || call.method == "is_none" => {
                self.truth_cases(expression)
            }
            Expr::MethodCall(call) if call.method == "len" => {
                mapped(self.cases(&call.receiver)?, &Constant::length)
            }
            Expr::Assign(assignment) => error(assignment.eq_token, "use `==` to compare"),
            Expr::Path(_) => {
                let variants = self
                    .factors
                    .0
                    .iter()
                    .filter_map(|factor| factor.find(expression)?.constant.clone());
                match variants
                    .into_iter()
                    .find(|constant| matches!(constant, Constant::Variant(..)))
                {
                    Some(variant) => Ok(vec![(variant, Condition::constant(true))]),
                    None => self.factors.get(expression).map(|_| Vec::new()),
                }
            }
            _ => error(
                expression,
                "this cannot be evaluated at expansion; a constraint has factors, literals, operators, `=>` and `matches!`, and `assume!` in the body takes anything else",
            ),
        }
    }

    fn truth_cases(&mut self, expression: &Expr) -> Result<Cases> {
        let condition = self.condition(expression)?;
        Ok(vec![(Constant::Bool(false), !condition.clone()), (Constant::Bool(true), condition)])
    }

    fn binary(&mut self, binary: &syn::ExprBinary) -> Result<Cases> {
        let (left, right) = (self.cases(&binary.left)?, self.cases(&binary.right)?);
        if left.len() * right.len() > MAX_PAIRS {
            return error(
                binary,
                format!(
                    "this combines {} pairs of values, and the limit is {MAX_PAIRS}",
                    left.len() * right.len()
                ),
            );
        }
        let mut results = Vec::new();
        for (left, left_when) in &left {
            let mut row = Vec::new();
            for (right, right_when) in &right {
                match left.apply(&binary.op, right) {
                    Ok(result) => row.push((result, right_when.clone())),
                    Err(why) if why == DIVISION_BY_ZERO => {
                        let reached = self.guards.iter().chain([left_when, right_when]).cloned();
                        self.hazards.push((Condition::all(reached), binary.to_token_stream()));
                    }
                    Err(why) => return error(binary, why),
                }
            }
            results.extend(
                merge(row).into_iter().map(|(result, when)| (result, left_when.clone() & when)),
            );
        }
        Ok(merge(results))
    }
}

/// `cases` with one entry for each value.
fn merge(mut cases: Cases) -> Cases {
    let order = |a: &Constant, b: &Constant| match (a, b) {
        (Constant::Float(a), Constant::Float(b)) => a.total_cmp(b),
        _ => a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal),
    };
    cases.sort_by(|a, b| order(&a.0, &b.0));
    let merged = |same: &[(Constant, Condition)]| {
        (same[0].0.clone(), Condition::any(same.iter().map(|(_, when)| when.clone())))
    };
    cases.chunk_by(|a, b| a.0 == b.0).map(merged).collect()
}

fn truth(cases: Cases, expression: &Expr) -> Result<Condition> {
    if let Some((value, _)) = cases.iter().find(|(value, _)| !matches!(value, Constant::Bool(_))) {
        return error(
            expression,
            format!("expected a condition, and this is {}; compare it with `==`", value.kind()),
        );
    }
    Ok(Condition::any(
        cases.into_iter().filter(|(value, _)| *value == Constant::Bool(true)).map(|(_, when)| when),
    ))
}

fn parse_matches(input: ParseStream) -> Result<(Expr, Pat)> {
    let subject = input.parse()?;
    input.parse::<Token![,]>()?;
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    input.parse::<Option<Token![,]>>()?;
    Ok((subject, pattern))
}

/// `tokens` as a Rust expression: each `a => b` is written `!(a) || (b)`.
fn without_arrows(tokens: TokenStream) -> TokenStream {
    let inner = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis => {
            let mut rewritten = Group::new(Delimiter::Parenthesis, without_arrows(group.stream()));
            rewritten.set_span(group.span());
            rewritten.into()
        }
        token => token,
    };
    let tokens: Vec<TokenTree> = tokens.into_iter().map(inner).collect();
    let is_arrow = |pair: &[TokenTree]| matches!(pair, [TokenTree::Punct(a), TokenTree::Punct(b)] if (a.as_char(), a.spacing(), b.as_char()) == ('=', Spacing::Joint, '>'));
    let Some(at) = tokens.windows(2).position(is_arrow) else {
        return tokens.into_iter().collect();
    };
    let (premise, consequence) =
        (&tokens[..at], without_arrows(tokens[at + 2..].iter().cloned().collect()));
    quote_spanned!(tokens[at].span()=> !(#(#premise)*) || (#consequence))
}
