//! The model of a test and its cases, with every mistake blamed on a token.

use std::sync::{Mutex, PoisonError};

use ct_core::{
    Array, Choice, Condition, Error, Generator, Group, MAX_STRENGTH, Model, Purpose, Row, Schema,
    Space,
};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{LitStr, Result};

use crate::args::{Args, Assignment, Rule, RuleKind};
use crate::constant::DIVISION_BY_ZERO;
use crate::constraint::Translator;
use crate::factors::Factors;
use crate::function::Function;
use crate::source::{self, error};

/// The most cases that the largest factors alone may need. The compiler takes about a millisecond
/// for each.
const MAX_CASES: u128 = 20_000;

/// The most tuples to cover. The generator runs unoptimised here, and takes seconds for this many.
const MAX_TUPLES: u128 = 5_000_000;

/// One test to write.
pub(crate) struct Case {
    pub(crate) row: Row,
    /// For a known bug, the text that its failure must have, which may be empty.
    pub(crate) known: Option<String>,
}

/// Everything that the expansion is made from.
pub(crate) struct Plan {
    pub(crate) factors: Factors,
    pub(crate) model: Model,
    pub(crate) cases: Vec<Case>,
    pub(crate) seed: u64,
    /// What `locating` cannot deliver, for the running test to say.
    pub(crate) caveat: Option<String>,
}

impl Plan {
    pub(crate) fn new(args: &Args, factors: Factors, function: &Function) -> Result<Self> {
        let name = &function.signature.ident;
        check_reachable(args, &factors, name)?;
        let mut model = build(args, &factors)?;
        let seed = args.seed.wrapping_add(variable("CT_SEED", name)?.unwrap_or(0));
        model.strength = model.strength.max(variable("CT_T", name)?.unwrap_or(1));
        check_size(&model, args.strength.as_ref().map_or(name as &dyn ToTokens, |t| t))?;
        let mut space = space(&model, &args.rules, name)?;
        for (written, values) in &args.included {
            // What `#[cfg]` removed cannot be included here, and is no mistake.
            let choices: Option<Vec<Choice>> =
                values.iter().map(|value| choice(&factors, value)).collect::<Result<_>>()?;
            let Some(choices) = choices else { continue };
            let schema: Schema = choices.iter().copied().collect();
            if schema.degree() < choices.len() {
                return error(written, "this gives one factor two values");
            } else if !space.is_possible(&schema) {
                return error(written, "the constraints allow no row with these values");
            }
            model.included.push(schema);
        }
        let purpose = if args.locating { Purpose::Locating } else { Purpose::Covering };
        let generator = Generator { seed, effort: args.effort.unwrap_or(1), frugal: true, purpose };
        let Array { rows, inseparable, .. } =
            remembered(&model, &generator).or_else(|why| error(name, why))?;
        let mut cases: Vec<Case> = rows.into_iter().map(|row| Case { row, known: None }).collect();
        for (at, rule) in args.rules.iter().enumerate() {
            if let RuleKind::Known(expected) = &rule.kind {
                let known = Some(expected.as_ref().map(LitStr::value).unwrap_or_default());
                cases.extend(known_row(&model, &args.rules, at).map(|row| Case { row, known }));
            }
        }
        let caveat = ct_text::describe_inseparable(&model, &inseparable);
        Ok(Plan { factors, model, cases, seed, caveat })
    }
}

/// The model without its included rows. It has one constraint for each rule, in their order.
fn build(args: &Args, factors: &Factors) -> Result<Model> {
    let factor = |factor: &crate::factors::Factor| ct_core::Factor {
        name: factor.name.clone(),
        values: factor
            .present()
            .map(|(_, value)| ct_core::Value {
                invalid: value.is_invalid,
                ..ct_core::Value::new(&value.label)
            })
            .collect(),
        only_if: None,
    };
    let mut model = Model::new(factors.0.iter().map(factor).collect());
    let strength = |literal: &syn::LitInt, size: usize| match literal.base10_parse()? {
        strength if strength > MAX_STRENGTH && strength < size => error(
            literal,
            format!(
                "the strength must be from 1 to {MAX_STRENGTH}, or at least {size} for every combination"
            ),
        ),
        strength => Ok(strength),
    };
    model.strength =
        args.strength.as_ref().map_or(Ok(2), |literal| strength(literal, factors.0.len()))?;
    let named = |names: &[TokenStream]| -> Result<Vec<_>> {
        let mut ids =
            names.iter().map(|name| factors.get_all(name)).collect::<Result<Vec<_>>>()?.concat();
        ids.sort();
        ids.dedup();
        Ok(ids)
    };
    for (literal, names) in &args.groups {
        let factors = named(names)?;
        model.groups.push(Group { strength: strength(literal, factors.len())?, factors });
    }
    for (value, weight) in &args.weights {
        if let Some(Choice { factor, value }) = choice(factors, value)? {
            model.factors[factor].values[usize::from(value)].weight = *weight;
        }
    }
    let mut translator = Translator::new(factors);
    for rule in &args.rules {
        let condition = translator.translate(&rule.expression)?;
        model.constraints.push(if matches!(rule.kind, RuleKind::Require) {
            condition
        } else {
            !condition
        });
    }
    for (condition, names) in &args.only_if {
        let condition = translator.translate(condition)?;
        for id in named(names)? {
            let earlier = model.factors[id].only_if.take();
            model.factors[id].only_if =
                Some(Condition::all(earlier.into_iter().chain([condition.clone()])));
        }
    }
    for (reached, division) in translator.hazards {
        // Another constraint may be what rules the zero out.
        let others =
            args.rules.iter().zip(&model.constraints).filter(|(rule, _)| {
                !source::key(&rule.expression).contains(&source::key(&division))
            });
        let constraints = others.map(|(_, condition)| condition.clone()).chain([reached]).collect();
        if (Model { constraints, ..model.clone() }).space().is_ok() {
            return error(division, DIVISION_BY_ZERO);
        }
    }
    Ok(model)
}

/// The choice that `name = value` makes, or `None` if `#[cfg]` removed that value.
fn choice(factors: &Factors, Assignment { name, value }: &Assignment) -> Result<Option<Choice>> {
    let factor = factors.get(name)?;
    let label = &factors.0[factor].value(value)?.label;
    Ok(factors.0[factor]
        .ids(|value| value.label == *label)
        .first()
        .map(|&value| Choice { factor, value }))
}

/// The valid rows of a model whose constraints come from `rules`.
fn space(model: &Model, rules: &[Rule], name: &syn::Ident) -> Result<Space> {
    match model.space() {
        Ok(space) => Ok(space),
        Err(Error::Unsatisfiable { constraints }) if !constraints.is_empty() => {
            let (earlier, last) =
                (&constraints[..constraints.len() - 1], constraints[constraints.len() - 1]);
            let others: Vec<String> = earlier
                .iter()
                .map(|&at| format!("`{}`", source::text(&rules[at].written)))
                .collect();
            let together = if others.is_empty() {
                String::new()
            } else {
                format!(" together with {}", others.join(" and "))
            };
            error(
                &rules[last].written,
                format!("no combination of values satisfies this{together}"),
            )
        }
        Err(why) => error(name, why),
    }
}

/// Refuses a value or a known bug that no row can have, as if `#[cfg]` and `known` removed nothing.
fn check_reachable(args: &Args, factors: &Factors, name: &syn::Ident) -> Result<()> {
    if args.rules.is_empty() && args.only_if.is_empty() {
        return Ok(());
    }
    let mut restored = factors.clone();
    restored
        .0
        .iter_mut()
        .flat_map(|factor| &mut factor.values)
        .for_each(|value| value.is_present = true);
    let full = build(args, &restored)?;
    let mut model = full.clone();
    let known = || {
        args.rules.iter().enumerate().filter(|(_, rule)| matches!(rule.kind, RuleKind::Known(_)))
    };
    known().for_each(|(at, _)| model.constraints[at] = Condition::constant(true));
    let mut space = space(&model, &args.rules, name)?;
    for (id, factor) in factors.0.iter().enumerate() {
        for (value_id, value) in (0..).zip(&factor.values).filter(|(_, value)| value.is_present) {
            if !space.is_possible(&Schema::new([(id, value_id)])) {
                let message = format!(
                    "the constraints allow no row with `{} = {}`, so it would never be tested",
                    factor.name, value.label
                );
                return error(&value.tokens, message);
            }
        }
    }
    match known().find(|&(at, _)| known_row(&full, &args.rules, at).is_none()) {
        Some((_, rule)) => error(&rule.written, "the constraints allow no row with this bug"),
        None => Ok(()),
    }
}

/// A row with the known bug of the rule at position `at`, and if it can be, with no other.
fn known_row(model: &Model, rules: &[Rule], at: usize) -> Option<Row> {
    let mut model = model.clone();
    model.constraints[at] = !model.constraints[at].clone();
    let row = |model: &Model| model.space().ok()?.complete(&Schema::default());
    row(&model).or_else(|| {
        let others = (0..rules.len())
            .filter(|&other| other != at && matches!(rules[other].kind, RuleKind::Known(_)));
        others.for_each(|other| model.constraints[other] = Condition::constant(true));
        row(&model)
    })
}

fn check_size(model: &Model, place: &dyn ToTokens) -> Result<()> {
    let sizes = [
        (model.rows_without_constraints(), "cases", MAX_CASES),
        (model.tuples(), "tuples covered", MAX_TUPLES),
    ];
    match sizes.into_iter().find(|(count, _, limit)| count > limit) {
        Some((count, what, limit)) => error(
            place,
            format!(
                "at t = {}, {}",
                model.strength,
                Error::TooLarge { count, what, limit: limit as usize }
            ),
        ),
        None => Ok(()),
    }
}

/// A whole number from the compiler's environment.
fn variable<N: std::str::FromStr>(variable: &str, place: &syn::Ident) -> Result<Option<N>> {
    let text = std::env::var(variable).unwrap_or_default();
    let number = (!text.trim().is_empty()).then(|| text.trim().parse());
    number
        .transpose()
        .or_else(|_| error(place, format!("{variable} must be a whole number, and is `{text}`")))
}

/// The array for `model`. An editor expands the same test after every keystroke, in one process.
fn remembered(model: &Model, generator: &Generator) -> std::result::Result<Array, Error> {
    const CAPACITY: usize = 256;
    static ARRAYS: Mutex<Vec<(String, Generator, Array)>> = Mutex::new(Vec::new());
    let (mut arrays, key) =
        (ARRAYS.lock().unwrap_or_else(PoisonError::into_inner), ct_text::encode_model(model));
    if let Some((.., array)) =
        arrays.iter().find(|(known, settings, _)| *known == key && settings == generator)
    {
        return Ok(array.clone());
    }
    let array = generator.generate(model)?;
    arrays.truncate(CAPACITY);
    arrays.insert(0, (key, generator.clone(), array.clone()));
    Ok(array)
}
