//! What Rust's operators make of constants. Integer arithmetic is exact, and never wraps.

use std::cmp::Ordering;

use syn::{BinOp, Expr, Type, UnOp};

use super::constant::{Constant, bare, integer_range};
use super::float::{Float, Width};
use crate::source::Spelling;

/// How wide `usize` is in a cast. What fits this many bits fits on every platform with tests.
const LEAST_POINTER_BITS: u32 = 32;

const UNKNOWN_WIDTH: &str =
    "the answer differs for `f32` and `f64`; say which is meant with a suffix, as in `0.1f32`";

/// A constant, or the message that says why there is none.
pub(crate) type Computed = Result<Constant, String>;

/// Why a binary operator has no result.
pub(crate) enum Undefined {
    DivisionByZero,
    Mistake(String),
}

/// The value of an expression that has only literals and operators, such as `4 * 1024`.
pub(crate) fn fold(expression: &Expr) -> Option<Constant> {
    match bare(expression) {
        Expr::Binary(both) => binary(&fold(&both.left)?, &both.op, &fold(&both.right)?).ok(),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => fold(&unary.expr)?.negated(),
        Expr::Cast(conversion) => cast(&fold(&conversion.expr)?, &conversion.ty).ok(),
        other => Constant::of(other),
    }
}

/// `-value`.
pub(crate) fn negate(value: &Constant) -> Computed {
    value.negated().ok_or_else(|| format!("{} cannot be negated", value.kind()))
}

/// `value.len()`.
pub(crate) fn length(value: &Constant) -> Computed {
    match value {
        Constant::Text(text) => Ok(Constant::Integer(text.len() as i128)),
        _ => Err(format!("{} has no length", value.kind())),
    }
}

/// `value as target`, where that keeps the value.
pub(crate) fn cast(value: &Constant, target: &Type) -> Computed {
    let target = Spelling::of(target).to_string();
    let width = Width::named(&target);
    let number = match *value {
        Constant::Float(number) if width.is_some() => {
            let converted = width.and_then(|width| number.cast(width));
            return converted.map(Constant::Float).ok_or_else(|| UNKNOWN_WIDTH.into());
        }
        Constant::Bool(truth) => truth.into(),
        Constant::Char(character) => u32::from(character).into(),
        Constant::Integer(number) => number,
        _ => return Err(format!("{} cannot be cast in a constraint", value.kind())),
    };
    if let Some(width) = width {
        return Ok(Constant::Float(Float::of_integer(number, width)));
    }
    let fits = match target.as_str() {
        "i128" => true,
        "u128" => number >= 0,
        name => {
            integer_range(name, LEAST_POINTER_BITS).is_some_and(|range| range.contains(&number))
        }
    };
    if fits {
        Ok(Constant::Integer(number))
    } else {
        Err(format!("{number} may not fit `{target}`"))
    }
}

/// `left operator right`, for a comparison or arithmetic.
pub(crate) fn binary(
    left: &Constant,
    operator: &BinOp,
    right: &Constant,
) -> Result<Constant, Undefined> {
    if !left.is_like(right) {
        let why = format!("this has {} on one side and {} on the other", left.kind(), right.kind());
        return Err(Undefined::Mistake(why));
    }
    if let Some(accepts) = comparison(operator) {
        if let (Constant::Float(a), Constant::Float(b)) = (left, right)
            && a.is_order_unknown(*b)
        {
            return Err(Undefined::Mistake(UNKNOWN_WIDTH.into()));
        }
        // NaN has no order, and is unequal to everything.
        let is_unequal = matches!(operator, BinOp::Ne(_));
        return Ok(Constant::Bool(left.partial_cmp(right).map_or(is_unequal, accepts)));
    }
    let result = match (left, right) {
        (&Constant::Integer(a), &Constant::Integer(b)) => {
            Some(Constant::Integer(on_integers(a, operator, b)?))
        }
        (&Constant::Float(a), &Constant::Float(b)) => {
            on_floats(a, operator, b).map(Constant::Float)
        }
        (&Constant::Bool(a), &Constant::Bool(b)) => on_bools(a, operator, b).map(Constant::Bool),
        _ => None,
    };
    result.ok_or_else(|| {
        Undefined::Mistake(format!("this operator does not apply to {}", left.kind()))
    })
}

/// The orders that `operator` accepts, if it compares.
pub(crate) fn comparison(operator: &BinOp) -> Option<fn(Ordering) -> bool> {
    match operator {
        BinOp::Eq(_) => Some(Ordering::is_eq),
        BinOp::Ne(_) => Some(Ordering::is_ne),
        BinOp::Lt(_) => Some(Ordering::is_lt),
        BinOp::Le(_) => Some(Ordering::is_le),
        BinOp::Gt(_) => Some(Ordering::is_gt),
        BinOp::Ge(_) => Some(Ordering::is_ge),
        _ => None,
    }
}

fn on_bools(left: bool, operator: &BinOp, right: bool) -> Option<bool> {
    match operator {
        BinOp::BitAnd(_) => Some(left & right),
        BinOp::BitOr(_) => Some(left | right),
        BinOp::BitXor(_) => Some(left ^ right),
        _ => None,
    }
}

fn on_floats(left: Float, operator: &BinOp, right: Float) -> Option<Float> {
    match operator {
        BinOp::Add(_) => Some(left.apply(right, |a, b| a + b, |a, b| a + b)),
        BinOp::Sub(_) => Some(left.apply(right, |a, b| a - b, |a, b| a - b)),
        BinOp::Mul(_) => Some(left.apply(right, |a, b| a * b, |a, b| a * b)),
        BinOp::Div(_) => Some(left.apply(right, |a, b| a / b, |a, b| a / b)),
        BinOp::Rem(_) => Some(left.apply(right, |a, b| a % b, |a, b| a % b)),
        _ => None,
    }
}

fn on_integers(left: i128, operator: &BinOp, right: i128) -> Result<i128, Undefined> {
    // A longer shift would reach the sign bit.
    let shift = u32::try_from(right).ok().filter(|&bits| bits < i128::BITS - 1);
    let result = match operator {
        BinOp::Div(_) | BinOp::Rem(_) if right == 0 => return Err(Undefined::DivisionByZero),
        BinOp::Add(_) => left.checked_add(right),
        BinOp::Sub(_) => left.checked_sub(right),
        BinOp::Mul(_) => left.checked_mul(right),
        BinOp::Div(_) => left.checked_div(right),
        BinOp::Rem(_) => left.checked_rem(right),
        BinOp::BitAnd(_) => Some(left & right),
        BinOp::BitOr(_) => Some(left | right),
        BinOp::BitXor(_) => Some(left ^ right),
        BinOp::Shl(_) => shift.and_then(|bits| left.checked_mul(1 << bits)),
        BinOp::Shr(_) => shift.map(|bits| left >> bits),
        _ => return Err(Undefined::Mistake("this operator cannot be used in a constraint".into())),
    };
    result.ok_or_else(|| Undefined::Mistake("this overflows".into()))
}
