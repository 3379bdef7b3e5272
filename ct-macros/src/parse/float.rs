//! Floating-point constants, whose type the tokens do not always show.
//!
//! `0.1 + 0.2 > 0.3` is true of `f64` and false of `f32`. So each number is carried as both, until a
//! comparison needs one.

use std::cmp::Ordering;

/// A number as each of the two types would have it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Float {
    single: f32,
    double: f64,
    pub(crate) width: Width,
}

/// What is known of a float's type. In an operation, the later of its operands' decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Width {
    /// A literal without a suffix, which is `f64` unless it meets another type.
    Inferred,
    /// An alias or a generic parameter.
    Unknown,
    F32,
    F64,
}

impl Width {
    /// That of the type or suffix with this name.
    pub(crate) fn named(name: &str) -> Option<Width> {
        match name {
            "f32" => Some(Width::F32),
            "f64" => Some(Width::F64),
            _ => None,
        }
    }
}

impl Float {
    /// Each type rounds the digits by itself.
    pub(crate) fn parse(digits: &str, width: Width) -> Option<Float> {
        Some(Float { single: digits.parse().ok()?, double: digits.parse().ok()?, width })
    }

    pub(crate) fn of_integer(number: i128, width: Width) -> Float {
        Float { single: number as f32, double: number as f64, width }
    }

    /// `self as` the type of this width, unless that depends on a type that is not known.
    pub(crate) fn cast(self, width: Width) -> Option<Float> {
        let exact = match self.width {
            Width::F32 => f64::from(self.single),
            Width::F64 => self.double,
            Width::Inferred | Width::Unknown if f64::from(self.single) == self.double => {
                self.double
            }
            Width::Inferred | Width::Unknown => return None,
        };
        Some(Float { single: exact as f32, double: exact, width })
    }

    pub(crate) fn negated(self) -> Float {
        Float { single: -self.single, double: -self.double, ..self }
    }

    /// Applies one operator, which is given for each type.
    pub(crate) fn apply(
        self,
        other: Float,
        single: fn(f32, f32) -> f32,
        double: fn(f64, f64) -> f64,
    ) -> Float {
        Float {
            single: single(self.single, other.single),
            double: double(self.double, other.double),
            width: self.width.max(other.width),
        }
    }

    /// Whether the order of the two depends on a type that is not known.
    pub(crate) fn is_order_unknown(self, other: Float) -> bool {
        self.width.max(other.width) == Width::Unknown
            && self.single.partial_cmp(&other.single) != self.double.partial_cmp(&other.double)
    }

    /// What is equal only for numbers that no operation tells apart. `0.0` is not `-0.0` by it.
    pub(crate) fn identity(self) -> (u64, u32, Width) {
        (self.double.to_bits(), self.single.to_bits(), self.width)
    }
}

impl PartialOrd for Float {
    fn partial_cmp(&self, other: &Float) -> Option<Ordering> {
        if self.width.max(other.width) == Width::F32 {
            self.single.partial_cmp(&other.single)
        } else {
            self.double.partial_cmp(&other.double)
        }
    }
}

impl PartialEq for Float {
    fn eq(&self, other: &Float) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}
