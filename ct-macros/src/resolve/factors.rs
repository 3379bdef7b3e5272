//! All that varies in a test, and looking up a factor by what the user wrote.

use std::ops::{Deref, DerefMut, RangeInclusive};

use ct_core::lean::CollectVec;
use ct_core::{Choice, Condition, FactorId, Permutation};
use proc_macro2::TokenStream;
use syn::{Expr, Result};

use super::factor::{Binding, Factor};
use super::name::{self, Name, Reference};
use crate::error;
use crate::parse::value::Value;
use crate::source::{self, Spelling};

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
        let labels: Vec<&str> = named.map(|factor| factor.label.as_str()).collect_vec();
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
        (0..self.len()).filter(|&id| test(&self[id])).collect_vec()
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
