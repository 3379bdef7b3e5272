//! From the factors and the attribute's options to the engine's [`Model`].

use ct_core::lean::CollectVec;
use ct_core::{Choice, Condition, Group, MAX_STRENGTH, Model, Schema, Space};
use syn::{LitInt, Result};

use super::assumption::Assumption;
use super::constraint::{self, Hazard};
use super::orders;
use crate::parse::args::{Args, Assignment, RuleKind};
use crate::parse::structure::Operand;
use crate::resolve::factor::Factor;
use crate::resolve::factors::Factors;
use crate::source::Spelling;
use crate::{error, source};

/// Pairwise.
const DEFAULT_STRENGTH: usize = 2;

/// A model without its included rows, and what its constraints assume.
pub(super) struct Built {
    /// It has one constraint for each rule, in their order.
    pub(super) model: Model,
    pub(super) assumptions: Vec<Assumption>,
}

pub(super) fn build(args: &Args, factors: &Factors) -> Result<Built> {
    let mut model = Model::new(factors.iter().map(model_factor).collect_vec());
    for (id, factor) in model.factors.iter_mut().enumerate() {
        factor.only_if = factors.existence(id);
    }
    model.strength = match &args.strength {
        Some(literal) => strength(literal, factors.len())?,
        None => DEFAULT_STRENGTH,
    };
    model.permutations = factors.orders.iter().map(|order| order.permutation.clone()).collect_vec();
    for group in &args.groups {
        if let [name] = &group.factors[..]
            && let Some(position) = factors.order_named(&source::text(name))
        {
            model.permutations[position].strength = strength(&group.strength, 0)?;
            continue;
        }
        let members = factors.get_all(&group.factors)?;
        let strength = strength(&group.strength, members.len())?;
        model.groups.push(Group { strength, factors: members });
    }
    for weight in &args.weights {
        if let Some(Choice { factor, value }) = choice(factors, &weight.choice)? {
            model.factors[factor].values[usize::from(value)].weight = weight.weight;
        }
    }
    let assumptions = add_constraints(&mut model, args, factors)?;
    Ok(Built { model, assumptions })
}

fn model_factor(factor: &Factor) -> ct_core::Factor {
    let mut values = Vec::new();
    for (_, value) in factor.present() {
        let mut model_value = ct_core::Value::new(&value.label);
        model_value.invalid = value.is_invalid;
        values.push(model_value);
    }
    ct_core::Factor { name: factor.label.clone(), values, only_if: None }
}

fn strength(literal: &LitInt, factor_count: usize) -> Result<usize> {
    let strength = literal.base10_parse()?;
    if strength > MAX_STRENGTH && strength < factor_count {
        let message = format!(
            "the strength must be from 1 to {MAX_STRENGTH}, \
             or at least {factor_count} for every combination"
        );
        return Err(error::at(literal, message));
    }
    Ok(strength)
}

/// Adds the rules, and the conditions of `only_if`.
fn add_constraints(model: &mut Model, args: &Args, factors: &Factors) -> Result<Vec<Assumption>> {
    let mut assumptions = Vec::new();
    // One list for each rule, and then one for each `only_if`.
    let mut hazards = Vec::new();
    for rule in &args.rules {
        let translation = constraint::translate(factors, &rule.expression)?;
        model.constraints.push(match rule.kind {
            RuleKind::Require => translation.condition,
            RuleKind::Forbid | RuleKind::Known(_) => !translation.condition,
        });
        hazards.push(translation.hazards);
        assumptions.extend(translation.assumptions);
    }
    for only_if in &args.only_if {
        let translation = constraint::translate(factors, &only_if.condition)?;
        for id in factors.get_all(&only_if.factors)? {
            let factor = &mut model.factors[id];
            let condition = translation.condition.clone();
            factor.only_if = Some(match factor.only_if.take() {
                Some(earlier) => earlier & condition,
                None => Condition::all([condition]),
            });
        }
        hazards.push(translation.hazards);
        assumptions.extend(translation.assumptions);
    }
    for hazard in hazards.iter().flatten() {
        check_unreachable(hazard, model, &hazards)?;
    }
    Ok(assumptions)
}

/// Refuses a division by zero, unless the rules that do not have that division rule it out.
fn check_unreachable(hazard: &Hazard, model: &Model, by_rule: &[Vec<Hazard>]) -> Result<()> {
    let division = Spelling::of(&hazard.division);
    let mut reaching = model.clone();
    reaching.constraints.clear();
    for (constraint, hazards) in model.constraints.iter().zip(by_rule) {
        if !hazards.iter().any(|other| Spelling::of(&other.division) == division) {
            reaching.constraints.push(constraint.clone());
        }
    }
    reaching.constraints.push(hazard.reached.clone());
    if reaching.space().is_err() {
        return Ok(());
    }
    let message = "this can divide by zero; rule that out before it, as in `b != 0 && a % b == 0`";
    Err(error::at(&hazard.division, message))
}

/// The rows of the `include`s, each of which must be in `space`.
pub(super) fn included_rows(
    args: &Args,
    factors: &Factors,
    space: &mut Space,
) -> Result<Vec<Schema>> {
    let mut rows = Vec::new();
    for include in &args.included {
        // What `#[cfg]` removed cannot be included here, and is no mistake.
        let Some(choices) = choices(factors, &include.choices)? else { continue };
        let row: Schema = choices.iter().copied().collect();
        if row.degree() < choices.len() {
            return Err(error::at(&include.written, "this gives one factor two values"));
        }
        if !space.is_possible(&row) {
            let message = "the constraints allow no row with these values";
            return Err(error::at(&include.written, message));
        }
        rows.push(row);
    }
    Ok(rows)
}

/// The choices that `assignments` make and imply, or `None` if `#[cfg]` removed one of their values.
fn choices(factors: &Factors, assignments: &[Assignment]) -> Result<Option<Vec<Choice>>> {
    let mut choices = Vec::new();
    for assignment in assignments {
        if let Some(position) = factors.order_named(&source::text(&assignment.name)) {
            choices.append(&mut orders::listed(&factors.orders[position], &assignment.value)?);
            continue;
        }
        let id = factors.get(&assignment.name)?;
        let made = if factors[id].has_parts()
            && factors[id].find(&Operand::parse(&assignment.value)).is_none()
        {
            constraint::choices_of_value(factors, id, &assignment.value)?
        } else {
            choice(factors, assignment)?.map(|choice| vec![choice])
        };
        let (Some(made), Some(hosts)) = (made, factors.hosts(id)) else { return Ok(None) };
        for choice in made.into_iter().chain(hosts) {
            if !choices.contains(&choice) {
                choices.push(choice);
            }
        }
    }
    Ok(Some(choices))
}

/// The choice that `name = value` makes, or `None` if `#[cfg]` removed that value.
fn choice(factors: &Factors, assignment: &Assignment) -> Result<Option<Choice>> {
    let id = factors.get(&assignment.name)?;
    let factor = &factors[id];
    let named = factor.value(&Operand::parse(&assignment.value))?;
    // Values under opposite `#[cfg]`s may share a label.
    let present = factor.present().find(|(_, value)| value.label == named.label);
    Ok(present.map(|(value, _)| Choice { factor: id, value }))
}
