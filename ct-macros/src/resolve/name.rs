//! What a factor is a part of, and the ways in which constraints and options refer to it.

use syn::{Expr, ExprMethodCall};

use crate::parse::structure::Operand;
use crate::parse::value::Value;
use crate::source::Spelling;

/// Which part of the test's input a factor is.
#[derive(Clone)]
pub(super) enum Name {
    /// A whole parameter or generic parameter.
    Parameter(String),
    /// Whether a parameter with `flags[..]` collects this item.
    Flag { parameter: String, item: Box<Value> },
}

/// Tokens that may refer to a factor.
pub(super) enum Reference {
    /// `level`, or a flag on its own: `Options::MATH`.
    Bare(Spelling),
    /// `options.contains(Options::MATH)`.
    Contains {
        parameter: String,
        /// The argument, and if that is `&item`, also the item.
        readings: Vec<Operand>,
    },
}

impl Name {
    /// Whether `reference` could mean this. It may fit other names too.
    pub(super) fn fits(&self, reference: &Reference) -> bool {
        match (self, reference) {
            (Name::Parameter(name), Reference::Bare(spelling)) => {
                let typed = spelling.to_name();
                typed == *name
                    || typed == name.trim_start_matches('_')
                    || typed.strip_prefix('_') == Some(name)
            }
            // Only as it is written: beside `flags[0x1]`, the `1` of `n == 1` is still a number.
            (Name::Flag { item, .. }, Reference::Bare(spelling)) => {
                spelling.is(&item.label) || *spelling == Spelling::of(&item.tokens)
            }
            (Name::Flag { item, .. }, Reference::Contains { parameter, readings }) => {
                self.is_flag_of(parameter)
                    && readings.iter().any(|reading| item.is_named_by(reading))
            }
            (Name::Parameter(_), Reference::Contains { .. }) => false,
        }
    }

    pub(super) fn is_flag_of(&self, name: &str) -> bool {
        matches!(self, Name::Flag { parameter, .. } if parameter == name)
    }
}

impl Reference {
    pub(super) fn of(expression: &Expr) -> Self {
        match expression {
            Expr::Group(inner) => Self::of(&inner.expr),
            Expr::MethodCall(call) if call.method == "contains" && call.args.len() == 1 => {
                Self::of_contains(call)
            }
            _ => Reference::Bare(Spelling::of(expression)),
        }
    }

    fn of_contains(call: &ExprMethodCall) -> Self {
        let argument = &call.args[0];
        let mut readings = vec![Operand::of(argument)];
        if let Expr::Reference(borrowed) = argument {
            readings.push(Operand::of(&borrowed.expr));
        }
        Reference::Contains { parameter: Spelling::of(&call.receiver).to_name(), readings }
    }
}
