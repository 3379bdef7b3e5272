//! The parameters of a model as a reader comes to them, with the rules that hold in every format.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use ct_core::{FactorId, Group, MAX_FACTORS, MAX_STRENGTH, MAX_VALUES};

use super::parsed::{ParsedFactor, ParsedValue, Type};
use super::source::{Located, Parsed, Warnings};
use super::syntax::Syntax;
use crate::message::hint;

/// The most values in a model, since PICT's `<Name>` can repeat thousands in a few letters.
const MAX_ALL_VALUES: usize = 1_000_000;

/// The parameters so far.
pub(super) struct Parameters<'t> {
    pub(super) factors: Vec<ParsedFactor<'t>>,
    pub(super) syntax: Syntax,
    /// By the key of each name.
    ids: HashMap<String, FactorId>,
    /// The keys of the names that a comment declares.
    commented_out: HashSet<String>,
    value_count: usize,
}

/// The values of one parameter so far.
#[derive(Default)]
pub(super) struct Values {
    list: Vec<ParsedValue>,
    /// The position of the value that has each name, apart for the valid and the invalid ones.
    positions: HashMap<(String, bool), usize>,
}

impl<'t> Parameters<'t> {
    /// Starts with none.
    pub(super) fn new(syntax: Syntax) -> Self {
        Parameters {
            factors: Vec::new(),
            syntax,
            ids: HashMap::new(),
            commented_out: HashSet::new(),
            value_count: 0,
        }
    }

    /// The parameter of this name.
    pub(super) fn find(&self, name: &str) -> Option<FactorId> {
        self.ids.get(&self.syntax.key(name)).copied()
    }

    /// The parameter that a constraint or some other `user` names at `place`. If it is commented
    /// out, there is none, and the user is to be skipped.
    pub(super) fn resolve<'u>(
        &self,
        place: &'u str,
        name: &str,
        user: &str,
        warnings: &mut Warnings<'u>,
    ) -> Parsed<'u, Option<FactorId>> {
        let name = name.trim();
        if let Some(factor) = self.find(name) {
            return Ok(Some(factor));
        }
        if self.commented_out.contains(&self.syntax.key(name)) {
            warnings
                .add(place, format!("this {user} is skipped, because `{name}` is commented out"));
            return Ok(None);
        }
        let known = self.factors.iter().map(|factor| factor.name.as_str());
        Err(Located::new(place, format!("there is no parameter `{name}`{}", hint(name, known))))
    }

    /// The group of these `members`, each a place and a name, unless one is commented out. It
    /// stands at `place`, and the file's format calls it a `noun`.
    pub(super) fn group<'u, 'n>(
        &self,
        place: &'u str,
        members: impl Iterator<Item = (&'u str, &'n str)>,
        strength: usize,
        noun: &str,
        warnings: &mut Warnings<'u>,
    ) -> Parsed<'u, Option<Group>> {
        let mut factors = Vec::new();
        for (place, name) in members {
            let Some(factor) = self.resolve(place, name, noun, warnings)? else { return Ok(None) };
            factors.push(factor);
        }
        factors.sort_unstable();
        factors.dedup();
        // A strength that takes in all the members asks for their product, which has no such limit.
        if strength > MAX_STRENGTH && strength < factors.len() {
            return Err(Located::new(
                place,
                format!("the strength must be at most {MAX_STRENGTH}"),
            ));
        }
        Ok(Some(Group { strength, factors }))
    }

    /// Notes that a comment declares a parameter of this name.
    pub(super) fn comment_out(&mut self, name: &str) {
        self.commented_out.insert(self.syntax.key(name.trim()));
    }

    /// Adds the parameter that is declared at `place`.
    pub(super) fn add(
        &mut self,
        place: &'t str,
        name: &str,
        declared: Type,
        values: Values,
    ) -> Parsed<'t, ()> {
        let name = name.trim();
        let values = values.list;
        self.value_count += values.iter().map(|value| value.names.len()).sum::<usize>();
        let message = if self.factors.len() == MAX_FACTORS {
            format!("a model may have at most {MAX_FACTORS} parameters")
        } else if self.value_count > MAX_ALL_VALUES {
            format!("a model may have at most {MAX_ALL_VALUES} values")
        } else if let Some(earlier) = self.find(name) {
            format!("there already is a parameter `{}`", self.factors[earlier].name)
        } else if name.contains(|letter: char| letter.is_control() && letter != '\t') {
            format!("the name {name:?} has a control character in it")
        } else if values.is_empty() {
            format!("`{name}` has no values")
        } else if values.iter().all(|value| value.is_invalid) {
            format!("every value of `{name}` is invalid")
        } else {
            self.ids.insert(self.syntax.key(name), self.factors.len());
            self.factors.push(ParsedFactor { place, name: name.into(), declared, values });
            return Ok(());
        };
        Err(Located::new(place, message))
    }
}

impl Values {
    /// Adds the value at `place`. A name that was listed before stays with the value that had it.
    pub(super) fn add<'t>(
        &mut self,
        place: &'t str,
        mut value: ParsedValue,
        warnings: &mut Warnings<'t>,
    ) -> Parsed<'t, ()> {
        let names = std::mem::take(&mut value.names);
        let is_invalid = value.is_invalid;
        let earlier = self.positions.get(&(names[0].clone(), is_invalid)).copied();
        let position = earlier.unwrap_or(self.list.len());
        if earlier.is_none() {
            self.list.push(value);
        }
        for name in names {
            if let Entry::Vacant(entry) = self.positions.entry((name.clone(), is_invalid)) {
                entry.insert(position);
                self.list[position].names.push(name);
            } else {
                warnings.add(place, format!("`{name}` is listed twice, and counts once"));
            }
        }
        if self.positions.len() > MAX_VALUES {
            let message = format!("a parameter may have at most {MAX_VALUES} values and aliases");
            return Err(Located::new(place, message));
        }
        Ok(())
    }
}
