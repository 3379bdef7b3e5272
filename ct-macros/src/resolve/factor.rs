//! One factor of a test, and looking up its values by what the user wrote.

use ct_core::lean::CollectVec;
use ct_core::{FactorId, ValueId};
use proc_macro2::TokenStream;
use syn::{Result, Type};

use super::name::Name;
use crate::parse::definition::StandIn;
use crate::parse::structure::Operand;
use crate::parse::value::Value;
use crate::{error, source};

/// What a factor's value becomes in the call.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Binding {
    /// The argument at this position.
    Argument(usize),
    /// One flag of the argument at this position.
    Flag(usize),
    /// The generic argument at this position among the generic parameters.
    Generic(usize),
    /// What fills a hole.
    Part,
    /// Which of two steps of a permutation comes first.
    Pair,
}

/// The value that a hole is in.
#[derive(Clone)]
pub(crate) struct Host {
    pub(crate) factor: FactorId,
    /// Its number may yet change.
    pub(crate) label: String,
}

/// The type that builds a part, since only its own module can name the part's values.
#[derive(Clone)]
pub(crate) struct Owner {
    pub(crate) ty: syn::Path,
    /// Its first factor.
    pub(crate) start: FactorId,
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
    /// The type of its values, if that is written somewhere.
    pub(crate) ty: Option<Type>,
    /// It exists only where this is chosen.
    pub(crate) host: Option<Host>,
    pub(crate) owner: Option<Owner>,
    /// The earlier parameters that its values use, by their positions.
    pub(crate) uses: Vec<usize>,
}

impl Factor {
    /// It gets its label when all factors are known.
    pub(super) fn new(
        name: Name,
        place: TokenStream,
        binding: Binding,
        values: Vec<Value>,
    ) -> Self {
        Factor {
            label: String::new(),
            name,
            place,
            binding,
            values,
            stand_in: None,
            ty: None,
            host: None,
            owner: None,
            uses: Vec::new(),
        }
    }

    /// Whether some value has holes.
    pub(crate) fn has_parts(&self) -> bool {
        self.values.iter().any(|value| value.template.is_some())
    }

    /// The value that `operand` names. An operand that is not one is an error, never "unequal".
    pub(crate) fn value(&self, operand: &Operand) -> Result<&Value> {
        if let Some(value) = self.find(operand) {
            return Ok(value);
        }
        let typed = source::text(&operand.tokens);
        let labels: Vec<&str> = self.values.iter().map(|value| value.label.as_str()).collect_vec();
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
        self.present().filter(|(_, value)| test(value)).map(|(id, _)| id).collect_vec()
    }

    /// The item that this factor turns on and off, if it is a flag.
    pub(crate) fn flag_item(&self) -> Option<&Value> {
        match &self.name {
            Name::Flag { item, .. } => Some(item),
            Name::Path(_) | Name::Pair { .. } => None,
        }
    }
}
