//! What a model asks to be covered, reduced to plain covering problems.
//!
//! Two reductions keep `only_if` and invalid values out of every algorithm.
//!
//! - A factor with `only_if` gets one more value, *inactive*, which no wanted tuple has. If `level`
//!   is 1 or 9 and counts only if `codec = zip`, the model's row `raw, 1` is *encoded* as
//!   `raw, inactive`. It then covers nothing of `level = 1`. If constraints can make it idle at
//!   other values too, each has an inactive value of its own.
//! - Rows without and with an invalid value form two *parts*, each with its own constraints. The
//!   second part wants only the tuples that have an invalid value.

use std::cmp::Reverse;
use std::ops::{ControlFlow, Range};

use super::layer::Layer;
use super::list::TupleList;
use crate::bits::Bits;
use crate::combinatorics::tuple_count;
use crate::lean::CollectVec;
use crate::solve::{Budget, Solver, Space};
use crate::{Choice, Condition, Error, FactorId, Group, Model, Row, Schema, SortOnce, ValueId};

/// The most tuples that a model may ask for. The search keeps eight bytes for each.
pub const MAX_TUPLES: usize = 50_000_000;

/// As many pairs as 20,000 on/off factors have, which is more than any array is made for.
const MAX_MEASURED_PAIRS: usize = 800_000_000;

/// The covering problems that a model comes to.
#[derive(Clone)]
pub(crate) struct Requirements {
    pub(crate) parts: Vec<Part>,
    conditionals: Vec<Conditional>,
    /// That of all the solvers.
    budget: Budget,
}

/// A plain covering problem: cover each tuple that is possible and not waived.
#[derive(Clone)]
pub(crate) struct Part {
    rules: Vec<Condition>,
    pub(crate) solver: Solver,
    /// The factors, most values first. Every layer keeps this order.
    pub(crate) order: Vec<FactorId>,
    pub(crate) layers: Vec<Layer>,
    /// For each layer, the tuples that nobody asked for.
    pub(crate) waived: Vec<Bits>,
}

/// A factor with `only_if`.
#[derive(Clone)]
struct Conditional {
    factor: FactorId,
    /// The values that it can have where it does not count.
    idle: Vec<ValueId>,
    /// The inactive value that stands for the first of those. The others' follow it.
    first_inactive: ValueId,
    only_if: Condition,
}

impl Conditional {
    fn inactive_values(&self) -> Range<ValueId> {
        self.first_inactive..self.first_inactive + self.idle.len() as ValueId
    }
}

/// The values that `factor` has in some valid row where it does not count, and its first in any case.
fn idle_values(
    model: &Model,
    factor: FactorId,
    only_if: &Condition,
    budget: &Budget,
) -> Vec<ValueId> {
    let (_, mut values) = model.idle_candidates(factor);
    if values.len() > 1 {
        let mut rules = model.rules();
        rules.push(!only_if.clone());
        let Some(mut solver) = Solver::new(&model.levels(), &rules, budget) else { return vec![0] };
        values.retain(|&value| value == 0 || solver.is_possible(&[Choice { factor, value }]));
    }
    values
}

/// Which rows a part has.
#[derive(Clone, Copy, PartialEq)]
enum PartKind {
    WithoutInvalid,
    WithInvalid,
}

impl Requirements {
    /// The requirements of `model`, whose valid rows are `space`. They share its budget.
    pub(crate) fn new(model: &Model, space: &Space) -> Result<Self, Error> {
        Self::with_limit(model, space, MAX_TUPLES)
    }

    /// The same, for a caller that keeps only a bit for each tuple.
    pub(crate) fn to_measure(model: &Model, space: &Space) -> Result<Self, Error> {
        let has_only_pairs = model.strength <= 2 && model.groups.is_empty();
        Self::with_limit(model, space, if has_only_pairs { MAX_MEASURED_PAIRS } else { MAX_TUPLES })
    }

    fn with_limit(model: &Model, space: &Space, limit: usize) -> Result<Self, Error> {
        let budget = &space.solver.budget;
        let mut levels = model.levels();
        let mut conditionals = Vec::new();
        for (factor, declared) in model.factors.iter().enumerate() {
            if let Some(only_if) = declared.only_if.clone() {
                let idle = idle_values(model, factor, &only_if, budget);
                let first_inactive = levels[factor] as ValueId;
                levels[factor] += idle.len();
                conditionals.push(Conditional { factor, idle, first_inactive, only_if });
            }
        }
        let mut order: Vec<FactorId> = (0..levels.len()).collect_vec();
        order.order_by_key(|&factor| Reverse(levels[factor]));
        let layers = layers(model, &order, &levels, limit)?;
        let mut requirements =
            Requirements { parts: Vec::new(), conditionals, budget: budget.clone() };

        let shared_rules = requirements.encoded_rules(model);
        let invalid_tests = model.invalid_tests();
        let has_invalid = requirements.encode_condition(&Condition::any(invalid_tests.clone()));
        let mut kinds = vec![(PartKind::WithoutInvalid, !has_invalid.clone())];
        if !invalid_tests.is_empty() {
            kinds.push((PartKind::WithInvalid, has_invalid));
        }
        for (kind, own_rule) in kinds {
            let mut rules = shared_rules.clone();
            rules.push(own_rule);
            let Some(solver) = Solver::new(&levels, &rules, budget) else { continue };
            let mut waived = Vec::new();
            for (at, layer) in layers.iter().enumerate() {
                waived.push(waived_tuples(model, layer, &layers[..at], kind));
            }
            let part = Part { rules, solver, order: order.clone(), layers: layers.clone(), waived };
            requirements.parts.push(part);
        }
        budget.check()?;
        Ok(requirements)
    }

    /// The model's rules, and that a factor is inactive exactly where its `only_if` is false.
    fn encoded_rules(&self, model: &Model) -> Vec<Condition> {
        let mut rules: Vec<Condition> =
            model.rules().iter().map(|rule| self.encode_condition(rule)).collect_vec();
        for conditional in &self.conditionals {
            let is_inactive = Condition::one_of(conditional.factor, conditional.inactive_values());
            let only_if = self.encode_condition(&conditional.only_if);
            rules.push(is_inactive.clone() | only_if.clone());
            rules.push(!(is_inactive & only_if));
        }
        rules
    }

    /// `condition` with an inactive factor read as having its idle value.
    fn encode_condition(&self, condition: &Condition) -> Condition {
        if self.conditionals.is_empty() {
            return condition.clone();
        }
        condition.rewrite(|factor, mut values| {
            if let Some(conditional) = self.conditionals.iter().find(|c| c.factor == factor) {
                for (idle, inactive) in conditional.idle.iter().zip(conditional.inactive_values()) {
                    if values.contains(idle) {
                        values.push(inactive);
                    }
                }
            }
            Condition::one_of(factor, values)
        })
    }

    /// A row of the model as the parts see it.
    pub(crate) fn encode(&self, row: &[ValueId]) -> Row {
        let mut encoded = row.to_vec();
        for conditional in &self.conditionals {
            if !conditional.only_if.holds(row) {
                let position =
                    conditional.idle.iter().position(|&idle| idle == row[conditional.factor]);
                encoded[conditional.factor] =
                    conditional.first_inactive + position.unwrap_or(0) as ValueId;
            }
        }
        encoded
    }

    /// A row of a part as the model sees it.
    pub(crate) fn decode(&self, mut row: Row) -> Row {
        for conditional in &self.conditionals {
            if let Some(position) = row[conditional.factor].checked_sub(conditional.first_inactive)
            {
                row[conditional.factor] = conditional.idle[usize::from(position)];
            }
        }
        row
    }

    /// The part that an encoded row is in, if it is valid.
    fn part_of(&mut self, encoded: &[ValueId]) -> Option<usize> {
        self.parts.iter_mut().position(|part| part.solver.allows(encoded))
    }

    /// The part that `schema` belongs in, and the schema as that part sees it. `valid_row` is some
    /// row of the model that contains it.
    pub(crate) fn place(&mut self, schema: &Schema, valid_row: &[ValueId]) -> (usize, Schema) {
        for (at, part) in self.parts.iter_mut().enumerate() {
            if part.solver.is_possible(schema.choices()) {
                return (at, schema.clone());
            }
        }
        // It gives the idle value of a factor that cannot count beside the rest.
        let encoded = self.encode(valid_row);
        let part = self.part_of(&encoded).expect("every valid row is in a part");
        let factors = schema.choices().iter().map(|choice| choice.factor);
        (part, Schema::of_row(&encoded, factors))
    }

    /// For each part, those of the model's `rows` that lie in it, encoded.
    pub(crate) fn partition<'r>(
        &mut self,
        rows: impl IntoIterator<Item = &'r Row>,
    ) -> Vec<Vec<Row>> {
        let mut by_part = vec![Vec::new(); self.parts.len()];
        for row in rows {
            let encoded = self.encode(row);
            if let Some(part) = self.part_of(&encoded) {
                by_part[part].push(encoded);
            }
        }
        by_part
    }

    /// A solver for the rows of a part that also satisfy `conditions`, if there are any such rows.
    pub(crate) fn restricted(&self, part: usize, conditions: &[Condition]) -> Option<Solver> {
        let part = &self.parts[part];
        let mut rules: Vec<Condition> =
            conditions.iter().map(|condition| self.encode_condition(condition)).collect_vec();
        rules.extend_from_slice(&part.rules);
        Solver::new(part.solver.levels(), &rules, &self.budget)
    }
}

impl Part {
    /// For each layer, the tuples that are waived or in one of `rows`.
    pub(crate) fn settled(&self, rows: &[Row]) -> Vec<Bits> {
        let mut settled = self.waived.clone();
        for (layer, settled) in self.layers.iter().zip(&mut settled) {
            settled.add_all(&layer.tuples_in(rows));
        }
        settled
    }

    /// Calls `visit` with each possible tuple that is not `settled`, until it breaks.
    pub(crate) fn visit_missing(
        &mut self,
        settled: &[Bits],
        mut visit: impl FnMut(&[Choice]) -> ControlFlow<()>,
    ) {
        for (layer, settled) in self.layers.iter().zip(settled) {
            let flow = layer.visit_absent(settled, |tuple| {
                if self.solver.is_possible(tuple) {
                    visit(tuple)
                } else {
                    ControlFlow::Continue(())
                }
            });
            if flow.is_break() {
                return;
            }
        }
    }

    /// The wanted tuples that none of `rows` has, unless there are more than `limit`.
    pub(crate) fn missing(&mut self, rows: &[Row], limit: usize) -> Option<TupleList> {
        let settled = self.settled(rows);
        let mut missing = TupleList::default();
        self.visit_missing(&settled, |tuple| {
            missing.push(tuple);
            if missing.len() > limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        (missing.len() <= limit).then_some(missing)
    }
}

/// The model's own layers, then those of each group whose strength differs from it.
fn layers(
    model: &Model,
    order: &[FactorId],
    levels: &[usize],
    limit: usize,
) -> Result<Vec<Layer>, Error> {
    let mut groups = vec![Group { strength: model.strength, factors: order.to_vec() }];
    for group in &model.groups {
        if group.strength != model.strength {
            let factors =
                order.iter().copied().filter(|id| group.factors.contains(id)).collect_vec();
            groups.push(Group { strength: group.strength, factors });
        }
    }
    groups.retain(|group| !group.factors.is_empty());

    let mut layers = Vec::new();
    let mut count = 0u128;
    for Group { strength, factors } in groups {
        let strongest = strength.min(factors.len());
        // A short tuple may have no wanted extension where the other factors are inactive.
        let weakest = if has_conditionals(model) { 1 } else { strongest };
        for strength in (weakest..=strongest).rev() {
            let size = tuple_count(factors.iter().map(|&id| levels[id]), strength);
            count = count.saturating_add(size);
            // Past the limit, go on counting for the error's sake.
            if count <= limit as u128 {
                layers.push(Layer::new(factors.clone(), strength, levels));
            }
        }
    }
    if count > limit as u128 {
        return Err(Error::TooLarge { count, what: "tuples covered", limit });
    }
    Ok(layers)
}

fn has_conditionals(model: &Model) -> bool {
    model.factors.iter().any(|factor| factor.only_if.is_some())
}

/// The tuples of `layer` that a part of this `kind` does not want.
fn waived_tuples(model: &Model, layer: &Layer, earlier: &[Layer], kind: PartKind) -> Bits {
    let exempt = exempt_sets(model, layer, earlier);
    let mut waived = Bits::new(layer.size);
    let is_plain = exempt.is_empty() && model.permutations.is_empty();
    if is_plain && kind == PartKind::WithoutInvalid && !has_conditionals(model) {
        return waived;
    }
    let is_inactive =
        |choice: &Choice| choice.value as usize >= model.factors[choice.factor].values.len();
    let is_invalid = |choice: &Choice| model.value(*choice).invalid;
    // Several steps in order are covered by the permutation's own rule.
    let has_two_pairs = |tuple: &[Choice]| {
        model.permutations.iter().any(|permutation| {
            let factors = permutation.factors();
            tuple.iter().filter(|choice| factors.contains(&choice.factor)).count() > 1
        })
    };
    let needs_invalid = kind == PartKind::WithInvalid;

    let mut tuple = vec![Choice { factor: 0, value: 0 }; layer.strength];
    for number in 0..layer.size {
        layer.decode(number, &mut tuple);
        if has_two_pairs(&tuple)
            || tuple.iter().any(is_inactive)
            || (needs_invalid && !tuple.iter().any(is_invalid))
            || exempt.iter().any(|set| tuple.iter().all(|choice| set.contains(&choice.factor)))
        {
            waived.insert(number);
        }
    }
    waived
}

/// The sets of factors within which `layer` wants no tuple, because an earlier layer has those
/// tuples already, or because a weaker group relaxes them.
fn exempt_sets<'a>(model: &'a Model, layer: &Layer, earlier: &'a [Layer]) -> Vec<&'a [FactorId]> {
    let mut sets: Vec<&[FactorId]> = Vec::new();
    for other in earlier {
        if other.strength == layer.strength {
            sets.push(&other.factors);
        }
    }
    let is_models_own =
        layer.factors.len() == model.factors.len() && layer.strength <= model.strength;
    for group in &model.groups {
        if is_models_own && group.strength < layer.strength {
            sets.push(&group.factors);
        }
    }
    // A set that shares too few factors with the layer holds none of its tuples.
    sets.retain(|set| set.iter().filter(|id| layer.factors.contains(id)).count() >= layer.strength);
    sets
}
