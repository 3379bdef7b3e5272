//! The factors of a test, and looking up a factor or a value by what the user wrote.

use std::ops::{Deref, DerefMut, RangeInclusive};

use ct_core::{Choice, Condition, FactorId, Permutation, ValueId};
use proc_macro2::TokenStream;
use syn::{Expr, Result, Type};

use super::name::{self, Name, Reference};
use crate::error;
use crate::parse::definition::StandIn;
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
    /// What fills a hole.
    Part,
    /// Which of two steps of a permutation comes first.
    Pair,
}

/// A parameter that is no factor, and has another value in each run of a row.
#[derive(Clone)]
pub(crate) struct Input {
    pub(crate) name: String,
    /// `None` if it is drawn.
    pub(crate) sequence: Option<Sequence>,
}

#[derive(Clone)]
pub(crate) struct Sequence {
    /// The label of each kind of step.
    pub(crate) steps: Vec<String>,
    pub(crate) lengths: RangeInclusive<usize>,
}

/// A `permutation[..]`.
#[derive(Clone)]
pub(crate) struct Order {
    pub(crate) permutation: Permutation,
    pub(crate) steps: Vec<Value>,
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

/// All factors of a test, in the order of its generic parameters and then its parameters. A
/// [`FactorId`] is a position among them.
#[derive(Clone, Default)]
pub(crate) struct Factors {
    list: Vec<Factor>,
    /// The permutations that some of them make up.
    pub(crate) orders: Vec<Order>,
    /// What the test has beside them.
    pub(crate) inputs: Vec<Input>,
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
            Name::Path(_) | Name::Pair { .. } => None,
        }
    }
}

impl Factors {
    pub(super) fn push(&mut self, factor: Factor) {
        self.list.push(factor);
    }

    /// Gives a label to each factor that is no flag.
    pub(super) fn label_all(&mut self) {
        let mut ids = Vec::new();
        let mut paths = Vec::new();
        for (id, factor) in self.iter().enumerate() {
            if let Name::Path(path) = &factor.name {
                ids.push(id);
                paths.push(path);
            }
        }
        for (id, label) in ids.into_iter().zip(name::labels(&paths)) {
            self[id].label = label;
        }
    }

    /// The choices without which `id` does not exist, or `None` if `#[cfg]` removed one.
    pub(crate) fn hosts(&self, mut id: FactorId) -> Option<Vec<Choice>> {
        let mut choices = Vec::new();
        while let Some(host) = &self[id].host {
            id = host.factor;
            let (value, _) = self[id].present().find(|(_, value)| value.label == host.label)?;
            choices.push(Choice { factor: id, value });
        }
        Some(choices)
    }

    /// Where `id` exists, unless that is everywhere.
    pub(crate) fn existence(&self, id: FactorId) -> Option<Condition> {
        self[id].host.as_ref()?;
        Some(match self.hosts(id) {
            Some(hosts) => Condition::contains(&hosts.into_iter().collect()),
            None => Condition::constant(false),
        })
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
        if self.inputs.iter().any(|input| input.name == typed) {
            let message = format!(
                "`{typed}` is an input, which only the running test knows; use `assume!` in the body"
            );
            return error::at(expression, message);
        }
        if self.order_named(&typed).is_some() {
            return error::at(
                expression,
                format!("`{typed}` is a permutation; name two of its steps, as in `before(a, b)`"),
            );
        }
        let within = self.ids(&|factor| factor.name.is_within(&Spelling::of(expression).to_name()));
        if let [first, second, ..] = within[..] {
            let [first, second] = [first, second].map(|id| &self[id].label);
            let message =
                format!("`{typed}` is several factors; name one, such as `{first}` or `{second}`");
            return error::at(expression, message);
        }
        let named = self.iter().filter(|factor| factor.binding != Binding::Pair);
        let labels: Vec<&str> = named.map(|factor| factor.label.as_str()).collect();
        let help = error::suggestion(&typed, &labels, "factors");
        error::at(expression, format!("`{typed}` is not a factor; {help}"))
    }

    /// The factors that `names` name, in order. What has flags or parts stands for all of them.
    pub(crate) fn get_all(&self, names: &[TokenStream]) -> Result<Vec<FactorId>> {
        let mut named = Vec::new();
        for name in names {
            let typed = Spelling::of(name).to_name();
            let within = self.ids(&|factor| factor.name.is_within(&typed));
            match self.get(name) {
                Ok(id) => named.push(id),
                Err(_) if !within.is_empty() => named.extend(within),
                Err(why) => return Err(why),
            }
        }
        let mut all = Vec::new();
        for (id, factor) in self.iter().enumerate() {
            if named.contains(&id)
                || factor.host.as_ref().is_some_and(|host| all.contains(&host.factor))
            {
                all.push(id);
            }
        }
        Ok(all)
    }

    /// Whether each factor that `tokens` name is a plain parameter which the values of `id` use.
    pub(crate) fn names_only_used(&self, id: FactorId, tokens: &TokenStream) -> bool {
        self.iter().all(|factor| {
            let is_used =
                matches!(factor.binding, Binding::Argument(at) if self[id].uses.contains(&at));
            is_used || !source::mentions(tokens, &|word| word == factor.name.parameter())
        })
    }

    /// The position of the permutation that has this name.
    pub(crate) fn order_named(&self, name: &str) -> Option<usize> {
        self.orders.iter().position(|order| order.permutation.name == name)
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
        &self.list
    }
}

impl DerefMut for Factors {
    fn deref_mut(&mut self) -> &mut [Factor] {
        &mut self.list
    }
}
