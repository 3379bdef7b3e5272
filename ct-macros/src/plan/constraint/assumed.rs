//! Which answers that were read from tokens could be wrong, and so have to be checked.

use ct_core::ValueId;
use proc_macro2::Literal;
use quote::ToTokens;
use syn::{BinOp, Expr, Pat};

use crate::parse::constant::Constant;
use crate::parse::pattern;
use crate::parse::structure::{Operand, Structure};
use crate::parse::value::Value;
use crate::plan::assumption::Claim;
use crate::resolve::factor::Factor;
use crate::source::Spelling;

/// For `factor == operand`, which was taken to be true of `values`.
pub(super) fn of_equality(factor: &Factor, operand: &Operand, values: &[ValueId]) -> Option<Claim> {
    let named = written_out(factor, operand)?;
    // The list's own tokens are sure to compile, which a bare `Mac` for `Os::Mac` is not.
    let operand = if named.is_present { &named.tokens } else { &operand.tokens };
    let can_be_built = named.is_present || matches!(named.structure, Structure::Literal(_));
    can_be_built.then(|| Claim::EqualsOnly { operand: operand.clone(), values: values.to_vec() })
}

/// For `matches!(factor, written)`, which was taken to be true of `values`.
pub(super) fn of_pattern(factor: &Factor, written: &Pat, values: &[ValueId]) -> Option<Claim> {
    if factor.values.iter().all(|value| value.structure.is_declared()) {
        return None;
    }
    if pattern::is_one_value(written) {
        let operand = Operand::parse(written);
        if !written_out(factor, &operand)?.structure.is_pattern() {
            return of_equality(factor, &operand, values);
        }
    }
    // If `#[cfg]` has removed all that it matches, it may name a variant that does not exist.
    let pattern = written.to_token_stream();
    (!values.is_empty()).then(|| Claim::Matches { pattern, values: values.to_vec() })
}

/// The value that `operand` names, unless the tokens leave no doubt or it is only a label.
fn written_out<'f>(factor: &'f Factor, operand: &Operand) -> Option<&'f Value> {
    let named = factor.find(operand)?;
    let is_certain = factor.values.iter().all(is_plain_literal);
    (!is_certain && named.structure.is_written_as(&operand.structure)).then_some(named)
}

fn is_plain_literal(value: &Value) -> bool {
    match value.structure {
        Structure::Literal(Constant::Float(_)) => false,
        Structure::Literal(_) => !has_shift(value),
        _ => false,
    }
}

/// Of Rust's operators, only `<<` drops bits without a word.
fn has_shift(value: &Value) -> bool {
    let is_integer = matches!(value.structure, Structure::Literal(Constant::Integer(_)));
    is_integer && Spelling::of(&value.tokens).to_string().contains("<<")
}

/// For computing with `value`, which is one of `factor`'s.
pub(super) fn of_number(factor: &Factor, value: &Value) -> Option<Claim> {
    let Structure::Literal(Constant::Integer(number)) = value.structure else { return None };
    has_shift(value).then(|| Claim::Matches {
        pattern: Literal::i128_unsuffixed(number).into_token_stream(),
        values: factor.ids(&|other| other.structure.is_written_as(&value.structure)),
    })
}

/// For a flag that `mention` names. Only `flags.contains(item)` is Rust, and so could mean otherwise.
pub(super) fn of_flag(factor: &Factor, mention: &Expr) -> Option<Claim> {
    let Expr::MethodCall(call) = mention else { return None };
    let item = factor.flag_item().filter(|item| item.is_present)?;
    let argument = Operand::of(call.args.first()?);
    let is_written_out = item.structure.is_written_as(&argument.structure);
    is_written_out.then_some(Claim::ContainsIfOn { item: argument.tokens })
}

/// For a comparison of two variants of `ty`, if `factor` has that type.
pub(super) fn of_comparison(factor: &Factor, ty: &Spelling, operator: &BinOp) -> Option<Claim> {
    match (factor.values.first()?.structure.constant()?, operator) {
        (Constant::Variant(ordinal), _) if ordinal.ty != *ty => None,
        (Constant::Variant(_), BinOp::Eq(_) | BinOp::Ne(_)) => Some(Claim::EqualByRank),
        (Constant::Variant(_), _) => Some(Claim::OrderedByRank),
        _ => None,
    }
}
