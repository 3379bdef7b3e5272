//! Refusing a model that is too large, or whose constraints leave something untested.

use ct_core::{Error, Model, Schema, Space};
use quote::ToTokens;
use syn::{Ident, Result};

use super::{known, model};
use crate::parse::args::{Args, Rule};
use crate::resolve::factor::Binding;
use crate::resolve::factors::Factors;
use crate::{error, source};

/// The most cases that the largest factors alone may need. The compiler takes about a millisecond
/// for each.
const MAX_CASES: usize = 20_000;

/// The most tuples to cover. The generator runs unoptimised here, and takes seconds for this many.
const MAX_TUPLES: usize = 5_000_000;

/// Refuses a model that would take too long to compile.
pub(super) fn size(model: &Model, place: &dyn ToTokens) -> Result<()> {
    let check = |count: u128, what: &'static str, limit: usize| {
        if count <= limit as u128 {
            return Ok(());
        }
        let why = Error::TooLarge { count, what, limit };
        Err(error::at(place, format!("at t = {}, {why}", model.strength)))
    };
    check(model.rows_without_constraints(), "cases", MAX_CASES)?;
    check(model.tuples(), "tuples covered", MAX_TUPLES)
}

/// The valid rows of a model whose constraints come from `rules`. If there are none, the last of
/// the rules that contradict each other is to blame.
pub(super) fn satisfiable(model: &Model, rules: &[Rule], function: &Ident) -> Result<Space> {
    let why = match model.space() {
        Ok(space) => return Ok(space),
        Err(why) => why,
    };
    let Error::Unsatisfiable { constraints } = &why else {
        return Err(error::at(function, why));
    };
    let Some((&last, earlier)) = constraints.split_last() else {
        return Err(error::at(function, why));
    };
    let mut message = String::from("no combination of values satisfies this");
    for (count, &position) in earlier.iter().enumerate() {
        let joint = if count == 0 { "together with" } else { "and" };
        message += &format!(" {joint} `{}`", source::text(&rules[position].written));
    }
    Err(error::at(&rules[last].written, message))
}

/// Refuses a value or a known bug that no row can have. What `#[cfg]` or `known` takes away is no
/// mistake, so this looks at the model as it would be without them.
pub(super) fn all_is_reachable(args: &Args, factors: &Factors, function: &Ident) -> Result<()> {
    if args.rules.is_empty() && args.only_if.is_empty() {
        return Ok(());
    }
    let model = model::build(args, &with_removed_values(factors))?.model;
    let with_bugs = known::with_bugs_allowed(&model, &args.rules);
    let mut space = satisfiable(&with_bugs, &args.rules, function)?;
    values_are_reachable(factors, &mut space)?;
    for (position, rule) in args.rules.iter().enumerate() {
        if rule.is_known_bug() && known::row(&model, &args.rules, position).is_none() {
            return Err(error::at(&rule.written, "the constraints allow no row with this bug"));
        }
    }
    Ok(())
}

fn with_removed_values(factors: &Factors) -> Factors {
    let mut restored = factors.clone();
    for factor in restored.iter_mut() {
        for value in &mut factor.values {
            value.is_present = true;
        }
    }
    restored
}

/// `space` is that of all values, so it numbers the removed ones too.
fn values_are_reachable(factors: &Factors, space: &mut Space) -> Result<()> {
    for (factor_id, factor) in factors.iter().enumerate() {
        // To rule out one order of two steps is just what `before(..)` is for.
        if factor.binding == Binding::Pair {
            continue;
        }
        for (value_id, value) in (0..).zip(&factor.values) {
            if value.is_present && !space.is_possible(&Schema::new([(factor_id, value_id)])) {
                let message = format!(
                    "the constraints allow no row with `{} = {}`, so it would never be tested",
                    factor.label, value.label
                );
                // The values of a derived type are written elsewhere.
                let place = if factor.owner.is_some() { &factor.place } else { &value.tokens };
                return Err(error::at(place, message));
            }
        }
    }
    Ok(())
}
