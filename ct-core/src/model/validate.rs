//! The limits of a model, and the check that it is well formed.

use super::Model;
use super::condition::{Condition, Node};
use super::factor::Factor;
use super::permutation::MAX_STEPS;
use super::schema::ValueId;
use crate::Error;
use crate::lean::CollectVec;

/// The highest strength that a model may ask for, unless that is every combination.
pub const MAX_STRENGTH: usize = 6;

/// The most values that one factor may have.
pub const MAX_VALUES: usize = 10_000;

/// The most factors that a model may have.
pub const MAX_FACTORS: usize = 10_000;

impl Model {
    /// Checks that every size is within its limit, and that every position names something.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        let count = self.factors.len();
        if count > MAX_FACTORS {
            return malformed(format!("there are {count} factors, and the limit is {MAX_FACTORS}"));
        }
        for factor in &self.factors {
            validate_factor(factor)?;
        }
        let mut free = 0;
        for permutation in &self.permutations {
            let factors =
                self.factors.get(permutation.factors()).filter(|_| permutation.start >= free);
            let is_pair = |factor: &Factor| factor.values.len() == 2 && factor.only_if.is_none();
            if !(2..=MAX_STEPS).contains(&permutation.steps.len())
                || !factors.is_some_and(|factors| factors.iter().all(is_pair))
            {
                let name = &permutation.name;
                return malformed(format!(
                    "`{name}` must have from 2 to {MAX_STEPS} steps, and its own factors"
                ));
            }
            free = permutation.factors().end;
        }
        for group in &self.groups {
            validate_strength(group.strength, group.factors.len())?;
        }
        validate_strength(self.strength, count)?;
        if !self.has_all_it_names() {
            let why = "a constraint, group or included row names something outside the model";
            return malformed(why.into());
        }
        Ok(())
    }

    fn has_all_it_names(&self) -> bool {
        let mut on_rows = self.included.iter().map(Condition::contains).collect_vec();
        on_rows.extend(self.factors.iter().filter_map(|factor| factor.only_if.clone()));
        let mut members = self.groups.iter().flat_map(|group| &group.factors);
        self.has_all_named_by(self.constraints.clone(), self.helpers)
            && self.has_all_named_by(on_rows, 0)
            && members.all(|&factor| factor < self.factors.len())
    }

    fn has_all_named_by(&self, conditions: Vec<Condition>, helpers: usize) -> bool {
        let mut levels = self.levels();
        levels.resize(levels.len() + helpers, 2);
        Condition::all(conditions).nodes().into_iter().all(|node| {
            let Node::OneOf(factor, values) = node else { return true };
            let is_value = |&value: &ValueId| usize::from(value) < levels[factor];
            factor < levels.len() && values.iter().all(is_value)
        })
    }
}

fn validate_factor(factor: &Factor) -> Result<(), Error> {
    let name = &factor.name;
    match factor.values.len() {
        0 => malformed(format!("`{name}` has no values")),
        1..=MAX_VALUES => Ok(()),
        count => malformed(format!("`{name}` has {count} values, and the limit is {MAX_VALUES}")),
    }
}

fn validate_strength(strength: usize, factor_count: usize) -> Result<(), Error> {
    let is_exhaustive = strength >= factor_count;
    if strength == 0 || (strength > MAX_STRENGTH && !is_exhaustive) {
        let why = format!("the strength is {strength}, and must be from 1 to {MAX_STRENGTH}");
        return malformed(why);
    }
    Ok(())
}

fn malformed(why: String) -> Result<(), Error> {
    Err(Error::Malformed(why))
}
