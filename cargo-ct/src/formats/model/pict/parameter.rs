//! A line such as `Size: 1, 10 (5), many|lots, ~-1, <Other>`.

use std::collections::{HashMap, HashSet};

use ct_core::{FactorId, MAX_VALUES};

use super::source::Located;
use crate::formats::model::Syntax;
use crate::formats::number::number;

/// The most values in a model, since `<Name>` can repeat thousands in a few letters.
const MAX_ALL_VALUES: usize = 1_000_000;

pub(super) struct Parameter {
    pub(super) name: String,
    /// The strength in `Name @ 3`.
    pub(super) order: Option<usize>,
    pub(super) values: Vec<Value>,
    /// Each value as a number, if all of them are.
    pub(super) numbers: Option<Vec<f64>>,
}

#[derive(Clone)]
pub(super) struct Value {
    /// Its aliases. Constraints know only the first.
    pub(super) names: Vec<String>,
    pub(super) weight: u32,
    pub(super) is_invalid: bool,
}

/// The parameters so far.
pub(super) struct Parameters<'t, 's> {
    pub(super) all: Vec<Parameter>,
    /// The line of each.
    pub(super) lines: Vec<&'t str>,
    pub(super) syntax: &'s Syntax,
    ids: HashMap<String, FactorId>,
    value_count: usize,
}

impl<'t, 's> Parameters<'t, 's> {
    pub(super) fn new(syntax: &'s Syntax) -> Self {
        Parameters {
            all: Vec::new(),
            lines: Vec::new(),
            syntax,
            ids: HashMap::new(),
            value_count: 0,
        }
    }

    pub(super) fn find(&self, name: &str) -> Option<FactorId> {
        self.ids.get(&self.syntax.key(name)).copied()
    }

    pub(super) fn add(
        &mut self,
        line: &'t str,
        warnings: &mut Vec<Located<'t>>,
    ) -> Result<(), Located<'t>> {
        let Some((head, list)) =
            line.split_once(':').or_else(|| line.split_once(self.syntax.separator))
        else {
            return Err(Located::new(
                line,
                "expected a parameter with its values, such as `Size: 1, 10, 100`",
            ));
        };
        let ordered =
            head.split_once('@').and_then(|(name, order)| Some((name, number(order.trim())?)));
        let (name, order) = ordered.map_or((head.trim(), None), |(name, order)| {
            (name.trim(), (order >= 1.0).then_some(order as usize))
        });
        if let Some(earlier) = self.find(name) {
            return Err(Located::new(
                line,
                format!("there already is a parameter `{}`", self.all[earlier].name),
            ));
        }
        let (mut values, mut seen) = (Vec::new(), HashSet::new());
        for text in list.split(self.syntax.separator).map(str::trim) {
            let reused = text.strip_prefix('<').and_then(|text| self.find(text.strip_suffix('>')?));
            for value in reused
                .map_or_else(|| vec![self.value(text)], |other| self.all[other].values.clone())
            {
                self.value_count += 1;
                if values.len() == MAX_VALUES || self.value_count > MAX_ALL_VALUES {
                    return Err(Located::new(
                        text,
                        format!(
                            "a parameter may have {MAX_VALUES} values, and a model {MAX_ALL_VALUES}"
                        ),
                    ));
                } else if seen.insert((value.names.clone(), value.is_invalid)) {
                    values.push(value);
                } else {
                    warnings.push(Located::new(
                        text,
                        format!("`{}` is listed twice, and counts once", value.names[0]),
                    ));
                }
            }
            if text.is_empty() {
                warnings.push(Located::new(text, "this value is the empty text"));
            }
        }
        if values.iter().all(|value| value.is_invalid) {
            return Err(Located::new(line, format!("every value of `{name}` is invalid")));
        }
        self.ids.insert(self.syntax.key(name), self.all.len());
        self.lines.push(line);
        self.all.push(Parameter {
            name: name.into(),
            order,
            numbers: values.iter().map(|value| number(&value.names[0])).collect(),
            values,
        });
        Ok(())
    }

    fn value(&self, text: &str) -> Value {
        let weighed = text.strip_suffix(')').and_then(|text| text.rsplit_once('('));
        let weighed = weighed.and_then(|(text, weight)| {
            Some((text, number(weight.trim()).filter(|&weight| weight >= 1.0)? as u32))
        });
        let (text, weight) = weighed.unwrap_or((text, 1));
        let invalid = text.strip_prefix(self.syntax.invalid_prefix);
        let names = invalid
            .unwrap_or(text)
            .split(self.syntax.alias_separator)
            .map(|name| name.trim().to_owned())
            .collect();
        Value { names, weight, is_invalid: invalid.is_some() }
    }
}
