//! A line such as `Size: 1, 10 (5), many|lots, ~-1, <Other>`.

use std::collections::{HashMap, HashSet};

use ct_core::{FactorId, MAX_FACTORS, MAX_VALUES};

use crate::formats::model::parsed::{ParsedFactor, ParsedValue};
use crate::formats::model::source::{Located, Parsed, Warnings};
use crate::formats::model::syntax::Syntax;
use crate::formats::number::number;
use crate::message::hint;

/// The most values in a model, since `<Name>` can repeat thousands in a few letters.
const MAX_ALL_VALUES: usize = 1_000_000;

/// The most names that an unknown one is compared with, which keeps a huge model quick to read.
const MAX_HINT_NAMES: usize = 1_000;

/// The parameters so far.
pub(super) struct Parameters<'t> {
    pub(super) factors: Vec<ParsedFactor<'t>>,
    /// The highest strength that any asks for with `Name @ 3`, or 0.
    pub(super) highest_order: usize,
    pub(super) syntax: Syntax,
    /// By the key of each name.
    ids: HashMap<String, FactorId>,
    value_count: usize,
}

impl<'t> Parameters<'t> {
    /// Starts with none.
    pub(super) fn new(syntax: Syntax) -> Self {
        let ids = HashMap::new();
        Parameters { factors: Vec::new(), highest_order: 0, syntax, ids, value_count: 0 }
    }

    /// The parameter of this name.
    pub(super) fn find(&self, name: &str) -> Option<FactorId> {
        self.ids.get(&self.syntax.key(name)).copied()
    }

    /// Says that there is no parameter of this name.
    pub(super) fn describe_unknown(&self, name: &str) -> String {
        let known = self.factors.iter().take(MAX_HINT_NAMES).map(|factor| factor.name.as_str());
        format!("there is no parameter `{name}`{}", hint(name, known))
    }

    /// Reads the line of one more parameter.
    pub(super) fn add(&mut self, line: &'t str, warnings: &mut Warnings<'t>) -> Parsed<'t, ()> {
        if self.factors.len() == MAX_FACTORS {
            let message = format!("a model may have at most {MAX_FACTORS} parameters");
            return Err(Located::new(line, message));
        }
        // PICT also takes `Size, 1, 10, 100`.
        let parts = line.split_once(':').or_else(|| line.split_once(self.syntax.separator));
        let Some((head, list)) = parts else {
            let message = "expected a parameter with its values, such as `Size: 1, 10, 100`";
            return Err(Located::new(line, message));
        };
        let (name, order) = split_order(head).unwrap_or((head, 0));
        let name = name.trim();
        if let Some(earlier) = self.find(name) {
            let message = format!("there already is a parameter `{}`", self.factors[earlier].name);
            return Err(Located::new(line, message));
        }
        let values = self.read_values(list, warnings)?;
        if values.iter().all(|value| value.is_invalid) {
            return Err(Located::new(line, format!("every value of `{name}` is invalid")));
        }

        self.highest_order = self.highest_order.max(order);
        self.ids.insert(self.syntax.key(name), self.factors.len());
        self.factors.push(ParsedFactor { place: line, name: name.into(), values });
        Ok(())
    }

    /// Reads what stands after the colon.
    fn read_values(
        &mut self,
        list: &'t str,
        warnings: &mut Warnings<'t>,
    ) -> Parsed<'t, Vec<ParsedValue>> {
        let mut values = Vec::new();
        let mut seen = HashSet::new();
        for item in list.split(self.syntax.separator).map(str::trim) {
            for value in self.read_item(item) {
                self.value_count += 1;
                if values.len() == MAX_VALUES || self.value_count > MAX_ALL_VALUES {
                    let message = format!(
                        "a parameter may have {MAX_VALUES} values, and a model {MAX_ALL_VALUES}"
                    );
                    return Err(Located::new(item, message));
                }
                let is_new = seen.insert((value.names.clone(), value.is_invalid));
                if is_new {
                    values.push(value);
                } else {
                    let label = value.label();
                    warnings.add(item, format!("`{label}` is listed twice, and counts once"));
                }
            }
            if item.is_empty() {
                warnings.add(item, "this value is the empty text");
            }
        }
        Ok(values)
    }

    /// One value, or for `<Other>` all those of an earlier parameter.
    fn read_item(&self, item: &str) -> Vec<ParsedValue> {
        let enclosed = item.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
        match enclosed.and_then(|name| self.find(name)) {
            Some(other) => self.factors[other].values.clone(),
            None => vec![self.read_value(item)],
        }
    }

    /// Reads `~name|alias (weight)`, of which only the name is needed.
    fn read_value(&self, item: &str) -> ParsedValue {
        let (marked, weight) = split_weight(item).unwrap_or((item, 1));
        let unmarked = marked.strip_prefix(self.syntax.invalid_prefix);
        let aliases = unmarked.unwrap_or(marked).split(self.syntax.alias_separator);
        let names = aliases.map(|name| name.trim().to_owned()).collect();
        ParsedValue { names, weight, is_invalid: unmarked.is_some() }
    }
}

/// Splits `Name @ 3`. Before anything but a number, `@` is a part of the name.
fn split_order(head: &str) -> Option<(&str, usize)> {
    let (name, order) = head.split_once('@')?;
    let order = number(order.trim())?;
    Some((name, order as usize))
}

/// Splits `value (5)`. Around anything but a number from 1 up, parentheses are a part of the value.
fn split_weight(item: &str) -> Option<(&str, u32)> {
    let (value, weight) = item.strip_suffix(')')?.rsplit_once('(')?;
    let weight = number(weight.trim())?;
    (weight >= 1.0).then_some((value, weight as u32))
}
