//! A model as one string, which is how an expansion hands it to the running test.
//!
//! Results tables identify their model by a hash of this string. So a model that could be written
//! before must keep its string, whatever is added here.

use ct_core::{Condition, Factor, Group, Model, Node, Permutation, Schema, Value};

use crate::wire::{Reader, Writer};

// The tags of a condition's nodes. A test of a factor has the last one plus the factor's number.
const NOT: usize = 0;
const ALL: usize = 1;
const ANY: usize = 2;
const ONE_OF: usize = 3;

/// `model` as text for [`decode_model`].
pub fn encode_model(model: &Model) -> String {
    let mut out = Writer::default();
    out.list(&model.factors, write_factor);
    out.list(&model.constraints, write_condition);
    out.word(model.strength);
    out.list(&model.groups, |out, group| {
        out.word(group.strength);
        out.words(&group.factors);
    });
    out.list(&model.included, |out, schema| {
        out.list(schema.choices(), |out, choice| {
            out.word(choice.factor);
            out.word(choice.value);
        });
    });
    if !model.permutations.is_empty() {
        out.list(&model.permutations, |out, permutation| {
            out.text(&permutation.name);
            out.list(&permutation.steps, |out, step| out.text(step));
            out.word(permutation.start);
            out.word(permutation.strength);
        });
    }
    out.finish()
}

/// The model that [`encode_model`] wrote as `text`, or `None` if it did not.
pub fn decode_model(text: &str) -> Option<Model> {
    let input = &mut Reader::new(text);
    let mut model = Model::new(input.list(read_factor)?);
    model.constraints = input.list(read_condition)?;
    model.strength = input.word()?;
    model.groups =
        input.list(|input| Some(Group { strength: input.word()?, factors: input.words()? }))?;
    model.included = input.list(|input| {
        let pairs = input.list(|input| Some((input.word()?, input.word()?)))?;
        Some(Schema::new(pairs))
    })?;
    if !input.rest().is_empty() {
        model.permutations = input.list(|input| {
            let mut permutation =
                Permutation::new(input.text()?, input.list(Reader::text)?, input.word()?);
            permutation.strength = input.word()?;
            Some(permutation)
        })?;
    }
    Some(model)
}

fn write_factor(out: &mut Writer, factor: &Factor) {
    out.text(&factor.name);
    out.list(&factor.values, |out, value| {
        out.text(&value.label);
        out.word(value.weight);
        out.word(u8::from(value.invalid));
    });
    out.list(factor.only_if.as_slice(), write_condition);
}

fn read_factor(input: &mut Reader) -> Option<Factor> {
    let name = input.text()?;
    let values = input.list(|input| {
        Some(Value {
            label: input.text()?,
            weight: input.word()?,
            invalid: input.word::<u8>()? == 1,
        })
    })?;
    let only_if = input.list(read_condition)?.pop();
    Some(Factor { name, values, only_if })
}

fn write_condition(out: &mut Writer, condition: &Condition) {
    out.list(&condition.nodes(), |out, node| match node {
        Node::Not(part) => {
            out.word(NOT);
            out.words(&[*part]);
        }
        Node::All(parts) => {
            out.word(ALL);
            out.words(parts);
        }
        Node::Any(parts) => {
            out.word(ANY);
            out.words(parts);
        }
        Node::OneOf(factor, values) => {
            out.word(ONE_OF + factor);
            out.words(values);
        }
    });
}

fn read_condition(input: &mut Reader) -> Option<Condition> {
    let mut built: Vec<Condition> = Vec::new();
    for _ in 0..input.word::<usize>()? {
        let earlier = |input: &mut Reader| built.get(input.word::<usize>()?).cloned();
        let node = match input.word()? {
            NOT => !input.list(earlier)?.pop()?,
            ALL => Condition::all(input.list(earlier)?),
            ANY => Condition::any(input.list(earlier)?),
            tag => Condition::one_of(tag - ONE_OF, input.words()?),
        };
        built.push(node);
    }
    built.pop()
}
