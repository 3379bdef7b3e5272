//! Exact numbers, so that `0.1 + 0.2 = 0.3` holds and no two large integers are taken for one.

use num_rational::BigRational;
use num_traits::{FromPrimitive, Pow};

use crate::formats::number::number;

/// The most digits of a number, and its largest exponent. The largest `f64` has 309.
pub(super) const MAX_DIGITS: usize = 400;

/// A number as it is written.
pub(super) struct Decimal {
    pub(super) value: BigRational,
    /// Whether it has no point and no exponent.
    pub(super) is_integer: bool,
}

/// Reads `-12`, `2.5`, `1e-3` or `0x1F`.
pub(super) fn parse(text: &str) -> Option<Decimal> {
    if let Some(value) = hexadecimal(text) {
        return Some(Decimal { value: BigRational::from_i128(value)?, is_integer: true });
    }
    number(text).filter(|_| text.len() <= MAX_DIGITS)?;
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent: i32 = exponent.parse().ok()?;
    if exponent.unsigned_abs() as usize > MAX_DIGITS {
        return None;
    }
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mut value: BigRational = format!("{whole}{fraction}").parse().ok()?;
    let is_integer = whole == text;
    if !is_integer {
        value *= BigRational::from_u8(10)?.pow(exponent - fraction.len() as i32);
    }
    Some(Decimal { value, is_integer })
}

/// Reads `0x1F`, with any sign.
pub(super) fn hexadecimal(text: &str) -> Option<i128> {
    let (sign, digits) = text.split_once(['x', 'X'])?;
    let sign = sign.strip_suffix('0').filter(|sign| ["", "+", "-"].contains(sign))?;
    if !digits.starts_with(|letter: char| letter.is_ascii_hexdigit()) {
        return None;
    }
    i128::from_str_radix(&format!("{sign}{digits}"), 16).ok()
}
