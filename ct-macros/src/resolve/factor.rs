//! The factors of a test, and looking up a factor or a value by what the user wrote.

use std::ops::{Deref, DerefMut};

use ct_core::{FactorId, ValueId};
use proc_macro2::TokenStream;
use syn::{Expr, Result};

use super::name::{Name, Reference};
use crate::error;
use crate::parse::enums::StandIn;
use crate::parse::structure::Operand;
use crate::parse::value::Value;
use crate::source::{self, Spelling};

/// What a factor's value becomes in the call.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Binding {
    /// The argument at this position.
    Argument(usize),
    /// One flag of the argument at this position.
    Flag(usize),
    /// The generic argument at this position among the generic parameters.
    Generic(usize),
}

/// A factor, with the tokens of its values.
#[derive(Clone)]
pub(crate) struct Factor {
    /// What reports call it.
    pub(crate) label: String,
    pub(super) name: Name,
    /// What messages about it point at.
    pub(crate) place: TokenStream,
    pub(crate) binding: Binding,
    /// All its values, with those that `#[cfg]` removed.
    pub(crate) values: Vec<Value>,
    /// The `values!(..)` that gave the values. The compiler has to check that it is complete.
    pub(crate) stand_in: Option<StandIn>,
}

/// All factors of a test, in the order of its generic parameters and then its parameters. A
/// [`FactorId`] is a position among them.
#[derive(Clone, Default)]
pub(crate) struct Factors(Vec<Factor>);

impl Factor {
    /// The value that `operand` names. An operand that is not one is an error, never "unequal".
    pub(crate) fn value(&self, operand: &Operand) -> Result<&Value> {
        if let Some(value) = self.find(operand) {
            return Ok(value);
        }
        let typed = source::text(&operand.tokens);
        let labels: Vec<&str> = self.values.iter().map(|value| value.label.as_str()).collect();
        let help = error::suggestion(&typed, &labels, "values");
        let message = format!("`{typed}` is not a value of `{}`; {help}", self.label);
        Err(error::at(&operand.tokens, message))
    }

    /// The value that `operand` names, if there is one.
    pub(crate) fn find(&self, operand: &Operand) -> Option<&Value> {
        Some(&self.values[self.position(operand)?])
    }

    /// Where in `values` that value is. If several fit, a label decides, and then being present.
    pub(super) fn position(&self, operand: &Operand) -> Option<usize> {
        let fitting =
            self.values.iter().enumerate().filter(|(_, value)| value.is_named_by(operand));
        let best =
            fitting.min_by_key(|(_, value)| (!value.is_labelled(operand), !value.is_present));
        best.map(|(position, _)| position)
    }

    /// The values that `#[cfg]` has left, with their numbers in the model.
    pub(crate) fn present(&self) -> impl Iterator<Item = (ValueId, &Value)> {
        (0..).zip(self.values.iter().filter(|value| value.is_present))
    }

    /// The numbers of the present values that `test` accepts.
    pub(crate) fn ids(&self, test: &dyn Fn(&Value) -> bool) -> Vec<ValueId> {
        self.present().filter(|(_, value)| test(value)).map(|(id, _)| id).collect()
    }

    /// The item that this factor turns on and off, if it is a flag.
    pub(crate) fn flag_item(&self) -> Option<&Value> {
        match &self.name {
            Name::Flag { item, .. } => Some(item),
            Name::Parameter(_) => None,
        }
    }
}

impl Factors {
    pub(super) fn push(&mut self, factor: Factor) {
        self.0.push(factor);
    }

    /// The factor that `expression` names: by its label, or else as the only one that it fits.
    pub(crate) fn find(&self, expression: &Expr) -> Option<FactorId> {
        let reference = Reference::of(expression);
        if let Reference::Bare(spelling) = &reference {
            let typed = spelling.to_name();
            if let Some(id) = self.iter().position(|factor| factor.label == typed) {
                return Some(id);
            }
        }
        match self.ids(&|factor| factor.name.fits(&reference))[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// The factor that `tokens` name. Anything else is an error.
    pub(crate) fn get(&self, tokens: &TokenStream) -> Result<FactorId> {
        let expression: Expr =
            syn::parse2(tokens.clone()).unwrap_or_else(|_| Expr::Verbatim(tokens.clone()));
        self.find(&expression).ok_or_else(|| self.unknown(&expression))
    }

    /// The error for an expression that names no factor.
    pub(crate) fn unknown(&self, expression: &Expr) -> syn::Error {
        let typed = source::text(expression);
        let labels: Vec<&str> = self.iter().map(|factor| factor.label.as_str()).collect();
        let help = error::suggestion(&typed, &labels, "factors");
        error::at(expression, format!("`{typed}` is not a factor; {help}"))
    }

    /// The factors that `names` name, in order. A parameter with flags stands for all of them.
    pub(crate) fn get_all(&self, names: &[TokenStream]) -> Result<Vec<FactorId>> {
        let mut named = Vec::new();
        for name in names {
            let parameter = Spelling::of(name).to_name();
            let mut flags = self.ids(&|factor| factor.name.is_flag_of(&parameter));
            if flags.is_empty() {
                named.push(self.get(name)?);
            } else {
                named.append(&mut flags);
            }
        }
        Ok((0..self.len()).filter(|id| named.contains(id)).collect())
    }

    /// The first factor that has this place in the call.
    pub(crate) fn bound_to(&self, binding: Binding) -> Option<FactorId> {
        self.iter().position(|factor| factor.binding == binding)
    }

    /// The factors that `test` accepts.
    pub(crate) fn ids(&self, test: &dyn Fn(&Factor) -> bool) -> Vec<FactorId> {
        (0..self.len()).filter(|&id| test(&self[id])).collect()
    }
}

impl Deref for Factors {
    type Target = [Factor];

    fn deref(&self) -> &[Factor] {
        &self.0
    }
}

impl DerefMut for Factors {
    fn deref_mut(&mut self) -> &mut [Factor] {
        &mut self.0
    }
}
