//! Which of a factor's values an operand or a pattern picks out. To pick none is always a mistake.

use ct_core::ValueId;
use quote::ToTokens;
use syn::{Pat, Result};

use super::matching::{self, Match};
use crate::error;
use crate::parse::pattern::{self, Pattern};
use crate::parse::structure::{Operand, Path, Structure};
use crate::parse::value::Value;
use crate::resolve::factor::Factor;

/// The value that `operand` names, and those that are plainly the same, as `16` and `0x10` are.
pub(super) fn equal(factor: &Factor, operand: &Operand) -> Result<Vec<ValueId>> {
    let named = factor.value(operand)?;
    let constant = named.structure.constant();
    // With `[a: b, b: c]`, the operand `b` is the label alone.
    let is_written_out = named.structure.is_written_as(&operand.structure);
    let is_same = |value: &Value| {
        value.label == named.label
            || (constant.is_some() && value.structure.constant() == constant)
            || (is_written_out && value.structure.is_written_as(&operand.structure))
    };
    Ok(factor.ids(&is_same))
}

/// The values that match `written`. It is an error if that is unknown for one.
pub(super) fn matching(factor: &Factor, written: &Pat) -> Result<Vec<ValueId>> {
    if pattern::is_one_value(written) {
        return equal(factor, &Operand::parse(written));
    }
    let pattern = Pattern::of(written);
    let test = |value: &Value| matching::test(&pattern, &value.structure);
    let place: &dyn ToTokens = match written {
        Pat::TupleStruct(variant) => &variant.path,
        _ => written,
    };
    if let Some(value) = factor.values.iter().find(|value| test(value) == Match::Unknown) {
        return Err(matching::undecided(&value.label, place));
    }
    if let Pattern::TupleVariant(path, _) = &pattern
        && !has_variant(factor, path)
    {
        let message = format!("no value of `{}` is written `{path}(..)`", factor.label);
        return Err(error::at(place, message));
    }
    let is_match = |value: &Value| test(value) == Match::Yes;
    if !factor.values.iter().any(is_match) {
        return Err(error::at(written, format!("no value of `{}` matches this", factor.label)));
    }
    Ok(factor.ids(&is_match))
}

fn has_variant(factor: &Factor, path: &Path) -> bool {
    factor.values.iter().any(|value| match &value.structure {
        Structure::Variant(variant) => matching::is_variant(path, variant) == Match::Yes,
        _ => false,
    })
}
