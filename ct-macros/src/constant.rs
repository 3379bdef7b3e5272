//! Values that are known at expansion, and arithmetic on them.

use std::cmp::Ordering;

use syn::{BinOp, Expr, Lit, UnOp};

/// A literal, or a variant of an enum whose variants are all known.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub(crate) enum Constant {
    Bool(bool),
    Integer(i128),
    Float(f64),
    Char(char),
    Text(String),
    /// The type, and the position among its values.
    Variant(String, usize),
}

/// `expression` without the parentheses and invisible groups around it.
pub(crate) fn bare(expression: &Expr) -> &Expr {
    match expression {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        _ => expression,
    }
}

impl Constant {
    /// The value of a literal, which may be negated.
    pub(crate) fn of(expression: &Expr) -> Option<Self> {
        match bare(expression) {
            Expr::Lit(literal) => match &literal.lit {
                Lit::Bool(truth) => Some(Self::Bool(truth.value)),
                Lit::Int(number) => number.base10_parse().ok().map(Self::Integer),
                Lit::Byte(byte) => Some(Self::Integer(byte.value().into())),
                Lit::Float(number) => number.base10_parse().ok().map(Self::Float),
                Lit::Char(letter) => Some(Self::Char(letter.value())),
                Lit::Str(text) => Some(Self::Text(text.value())),
                _ => None,
            },
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
                Self::of(&unary.expr)?.negated().ok()
            }
            Expr::Path(path) => {
                let (ty, end) = crate::source::key(path)
                    .split_once("::")
                    .map(|(ty, end)| (ty.to_owned(), end.to_owned()))?;
                // `usize` counts as 64 bits wide everywhere, so that every platform gets the same rows.
                integer_range(&ty, 64)
                    .and_then(|range| {
                        [("MIN", *range.start()), ("MAX", *range.end())]
                            .into_iter()
                            .find(|(name, _)| *name == end)
                    })
                    .map(|(_, end)| Self::Integer(end))
            }
            _ => None,
        }
    }

    /// `self.len()`.
    pub(crate) fn length(&self) -> Result<Self, String> {
        match self {
            Self::Text(text) => Ok(Self::Integer(text.len() as i128)),
            _ => Err(format!("{} has no length", self.kind())),
        }
    }

    pub(crate) fn negated(&self) -> Result<Self, String> {
        match self {
            Self::Integer(number) => Ok(Self::Integer(-number)),
            Self::Float(number) => Ok(Self::Float(-number)),
            _ => Err(format!("{} cannot be negated", self.kind())),
        }
    }

    /// `self as target`, where that keeps the value.
    pub(crate) fn cast(&self, target: &str) -> Result<Self, String> {
        let number = match *self {
            Self::Bool(truth) => truth.into(),
            Self::Integer(number) => number,
            _ => return Err(format!("{} cannot be cast in a constraint", self.kind())),
        };
        match integer_range(target, 32) {
            Some(range) if range.contains(&number) => Ok(Self::Integer(number)),
            None if target == "i128" || (target == "u128" && number >= 0) => {
                Ok(Self::Integer(number))
            }
            None if target == "f64" => Ok(Self::Float(number as f64)),
            _ => Err(format!("{number} may not fit `{target}`")),
        }
    }

    /// `self operator other`, for a comparison or arithmetic.
    pub(crate) fn apply(&self, operator: &BinOp, other: &Self) -> Result<Self, String> {
        let is_alike = match (self, other) {
            (Self::Variant(left, _), Self::Variant(right, _)) => left == right,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        };
        if !is_alike {
            return Err(format!(
                "this has {} on one side and {} on the other",
                self.kind(),
                other.kind()
            ));
        }
        let compare =
            |test: fn(Ordering) -> bool| Ok(Self::Bool(self.partial_cmp(other).is_some_and(test)));
        match (operator, self, other) {
            (BinOp::Eq(_), ..) => compare(Ordering::is_eq),
            (BinOp::Ne(_) | BinOp::BitXor(_), Self::Bool(_), _) | (BinOp::Ne(_), ..) => {
                compare(Ordering::is_ne)
            }
            (BinOp::BitOr(_), &Self::Bool(left), &Self::Bool(right)) => {
                Ok(Self::Bool(left | right))
            }
            (BinOp::BitAnd(_), &Self::Bool(left), &Self::Bool(right)) => {
                Ok(Self::Bool(left & right))
            }
            (BinOp::Lt(_), ..) => compare(Ordering::is_lt),
            (BinOp::Le(_), ..) => compare(Ordering::is_le),
            (BinOp::Gt(_), ..) => compare(Ordering::is_gt),
            (BinOp::Ge(_), ..) => compare(Ordering::is_ge),
            (_, &Self::Integer(left), &Self::Integer(right)) => {
                integer(operator, left, right).map(Self::Integer)
            }
            (BinOp::Add(_), Self::Float(left), Self::Float(right)) => Ok(Self::Float(left + right)),
            (BinOp::Sub(_), Self::Float(left), Self::Float(right)) => Ok(Self::Float(left - right)),
            (BinOp::Mul(_), Self::Float(left), Self::Float(right)) => Ok(Self::Float(left * right)),
            (BinOp::Div(_), Self::Float(left), Self::Float(right)) => Ok(Self::Float(left / right)),
            _ => Err(format!("this operator does not apply to {}", self.kind())),
        }
    }

    pub(crate) fn kind(&self) -> String {
        match self {
            Self::Bool(_) => "a `bool`".into(),
            Self::Integer(_) => "an integer".into(),
            Self::Float(_) => "a float".into(),
            Self::Char(_) => "a `char`".into(),
            Self::Text(_) => "a string".into(),
            Self::Variant(ty, _) => format!("a value of `{ty}`"),
        }
    }
}

/// The values of an integer type of up to 64 bits.
fn integer_range(ty: &str, pointer_bits: u32) -> Option<std::ops::RangeInclusive<i128>> {
    let (sign, width) = ty.split_at_checked(1)?;
    let count = 1i128
        << if width == "size" {
            pointer_bits
        } else {
            width.parse().ok().filter(|bits| [8, 16, 32, 64].contains(bits))?
        };
    match sign {
        "u" => Some(0..=count - 1),
        "i" => Some(-count / 2..=count / 2 - 1),
        _ => None,
    }
}

/// Why a division has no value. It is an error only if a row can reach it.
pub(crate) const DIVISION_BY_ZERO: &str =
    "this can divide by zero; rule that out before it, as in `b != 0 && a % b == 0`";

fn integer(operator: &BinOp, left: i128, right: i128) -> Result<i128, String> {
    let shift = u32::try_from(right).ok().filter(|&bits| bits < 127);
    let result = match operator {
        BinOp::Div(_) | BinOp::Rem(_) if right == 0 => return Err(DIVISION_BY_ZERO.into()),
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
        _ => return Err("this operator cannot be used in a constraint".into()),
    };
    result.ok_or_else(|| "this overflows".into())
}
