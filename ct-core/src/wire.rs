//! A model as one string, which is how a macro expansion hands it to the running test.
//!
//! The string is numbers and counted texts, each followed by a space. It is never stored, so only
//! the version of this crate that wrote it has to read it.

use std::fmt::Write;

use crate::condition::Node;
use crate::{Condition, Factor, Group, Model, Schema, Value};

impl Model {
    /// This model as text for [`Model::decode`].
    pub fn encode(&self) -> String {
        let mut out = Writer(String::new());
        out.list(&self.factors, |out, factor| {
            out.text(&factor.name);
            out.list(&factor.values, |out, value| {
                out.text(&value.label);
                out.number(value.weight as usize);
                out.number(value.invalid.into());
            });
            out.list(factor.only_if.as_slice(), Writer::condition);
        });
        out.list(&self.constraints, Writer::condition);
        out.number(self.strength);
        out.list(&self.groups, |out, group| {
            out.number(group.strength);
            out.list(&group.factors, |out, &factor| out.number(factor));
        });
        out.list(&self.included, |out, schema| {
            out.list(schema.choices(), |out, choice| {
                out.number(choice.factor);
                out.number(choice.value.into());
            });
        });
        out.0
    }

    /// The model that [`Model::encode`] wrote as `text`, or `None` if it did not.
    pub fn decode(text: &str) -> Option<Model> {
        let input = &mut Reader(text);
        let value = |input: &mut Reader| {
            Some(Value {
                label: input.text()?,
                weight: input.number()?,
                invalid: input.number::<u8>()? == 1,
            })
        };
        Some(Model {
            factors: input.list(|input| {
                let (name, values) = (input.text()?, input.list(value)?);
                Some(Factor { name, values, only_if: input.list(Reader::condition)?.pop() })
            })?,
            constraints: input.list(Reader::condition)?,
            strength: input.number()?,
            groups: input.list(|input| {
                Some(Group { strength: input.number()?, factors: input.list(Reader::number)? })
            })?,
            included: input.list(|input| {
                input.list(|input| Some((input.number()?, input.number()?))).map(Schema::new)
            })?,
        })
    }
}

pub(crate) struct Writer(pub(crate) String);

impl Writer {
    pub(crate) fn number(&mut self, number: usize) {
        let _ = write!(self.0, "{number} ");
    }

    pub(crate) fn text(&mut self, text: &str) {
        let _ = write!(self.0, "{} {text} ", text.len());
    }

    pub(crate) fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.number(items.len());
        items.iter().for_each(|item| write(self, item));
    }

    fn condition(&mut self, condition: &Condition) {
        self.list(&condition.nodes(), |out, node| {
            let (tag, numbers) = match node {
                Node::Not(part) => (0, vec![*part]),
                Node::All(parts) => (1, parts.clone()),
                Node::Any(parts) => (2, parts.clone()),
                Node::OneOf(factor, values) => {
                    (3 + factor, values.iter().map(|&v| v.into()).collect())
                }
            };
            out.number(tag);
            out.list(&numbers, |out, &number| out.number(number));
        });
    }
}

pub(crate) struct Reader<'a>(pub(crate) &'a str);

impl Reader<'_> {
    pub(crate) fn number<N: std::str::FromStr>(&mut self) -> Option<N> {
        let (number, rest) = self.0.split_once(' ')?;
        self.0 = rest;
        number.parse().ok()
    }

    pub(crate) fn text(&mut self) -> Option<String> {
        let length = self.number()?;
        let (text, rest) = self.0.split_at_checked(length)?;
        self.0 = rest.strip_prefix(' ')?;
        Some(text.to_owned())
    }

    pub(crate) fn list<T>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        (0..self.number::<usize>()?).map(|_| read(self)).collect()
    }

    fn condition(&mut self) -> Option<Condition> {
        let mut built: Vec<Condition> = Vec::new();
        for _ in 0..self.number::<usize>()? {
            let part = |input: &mut Self| built.get(input.number::<usize>()?).cloned();
            built.push(match self.number()? {
                0 => !self.list(part)?.pop()?,
                1 => Condition::all(self.list(part)?),
                2 => Condition::any(self.list(part)?),
                tag => Condition::one_of(tag - 3, self.list(Self::number)?),
            });
        }
        built.pop()
    }
}
