//! What a model asks to be covered, reduced to plain covering problems.
//!
//! Two reductions keep `only_if` and invalid values out of every algorithm. A factor with `only_if`
//! gets one more value, *idle*, which no wanted tuple has. Rows without and with an invalid value
//! form two separate parts, each with its own constraints and wanted tuples.

use super::{Layer, Scratch, TupleList, tuple_count};
use crate::bits::Bits;
use crate::solve::Solver;
use crate::{Choice, Condition, Error, FactorId, Model, Row, Schema, SortOnce, ValueId};

/// The most tuples that a model may ask for. The search keeps eight bytes for each.
pub const MAX_TUPLES: usize = 50_000_000;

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

/// The parts of a model.
#[derive(Clone)]
pub(crate) struct Demand {
    pub(crate) parts: Vec<Part>,
    /// The factors with an idle value, that value, and the condition under which they count.
    idling: Vec<(Choice, Condition)>,
}

impl Demand {
    /// `model` must have a valid row.
    pub(crate) fn new(model: &Model) -> Result<Self, Error> {
        let mut levels = model.levels();
        let mut idling = Vec::new();
        for (factor, declared) in model.factors.iter().enumerate() {
            if let Some(active) = &declared.only_if {
                idling.push((Choice { factor, value: levels[factor] as ValueId }, active.clone()));
                levels[factor] += 1;
            }
        }
        let mut order: Vec<FactorId> = (0..levels.len()).collect();
        order.order_by_key(|&factor| std::cmp::Reverse(levels[factor]));
        let layers = layers(model, &order, &levels, !idling.is_empty())?;
        let mut demand = Demand { parts: Vec::new(), idling };

        let mut rules: Vec<Condition> =
            model.rules().iter().map(|rule| demand.widen(rule)).collect();
        for (idle, active) in &demand.idling {
            let (idle, active) = (Condition::is(idle.factor, idle.value), demand.widen(active));
            rules.extend([idle.clone() | active.clone(), !(idle & active)]);
        }
        let invalid = model.invalid_tests();
        let some_invalid = demand.widen(&Condition::any(invalid.iter().cloned()));
        for with_invalid in [false, true] {
            rules.push(if with_invalid { some_invalid.clone() } else { !some_invalid.clone() });
            if (!with_invalid || !invalid.is_empty())
                && let Some(solver) = Solver::new(&levels, &rules)
            {
                let waived = (0..layers.len())
                    .map(|at| waived(model, &layers[..=at], with_invalid))
                    .collect();
                demand.parts.push(Part {
                    rules: rules.clone(),
                    solver,
                    order: order.clone(),
                    layers: layers.clone(),
                    waived,
                });
            }
            rules.pop();
        }
        Ok(demand)
    }

    /// `condition` with an idle factor read as having its first value.
    fn widen(&self, condition: &Condition) -> Condition {
        if self.idling.is_empty() {
            return condition.clone();
        }
        condition.rewrite(|factor, mut values| {
            if values.contains(&0) {
                values.extend(self.idle(factor));
            }
            Condition::one_of(factor, values)
        })
    }

    fn idle(&self, factor: FactorId) -> Option<ValueId> {
        self.idling.iter().find(|(idle, _)| idle.factor == factor).map(|(idle, _)| idle.value)
    }

    /// A row of the model as the parts see it.
    pub(crate) fn inner(&self, row: &[ValueId]) -> Row {
        let mut inner = row.to_vec();
        for (idle, active) in &self.idling {
            if !active.holds(row) {
                inner[idle.factor] = idle.value;
            }
        }
        inner
    }

    /// A row of a part as the model sees it.
    pub(crate) fn outer(&self, mut row: Row) -> Row {
        for (idle, _) in &self.idling {
            if row[idle.factor] == idle.value {
                row[idle.factor] = 0;
            }
        }
        row
    }

    /// The part that `schema` belongs in, and the schema as that part sees it.
    pub(crate) fn place(&mut self, schema: &Schema, valid_row: &[ValueId]) -> (usize, Schema) {
        let as_given =
            self.parts.iter_mut().position(|part| part.solver.is_possible(schema.choices()));
        if let Some(part) = as_given {
            return (part, schema.clone());
        }
        let inner = self.inner(valid_row);
        let part = self.parts.iter_mut().position(|part| part.solver.allows(&inner));
        let factors = schema.choices().iter().map(|choice| choice.factor);
        (part.expect("every valid row is in a part"), Schema::of_row(&inner, factors))
    }

    /// For each part, those of the model's `rows` that lie in it, as it sees them.
    pub(crate) fn sort<'r>(&mut self, rows: impl IntoIterator<Item = &'r Row>) -> Vec<Vec<Row>> {
        let mut sorted = vec![Vec::new(); self.parts.len()];
        for row in rows {
            let inner = self.inner(row);
            if let Some(part) = self.parts.iter_mut().position(|part| part.solver.allows(&inner)) {
                sorted[part].push(inner);
            }
        }
        sorted
    }

    /// A solver for the rows of a part that also satisfy `conditions`, if there are any such rows.
    pub(crate) fn restricted(&self, part: usize, conditions: &[Condition]) -> Option<Solver> {
        let part = &self.parts[part];
        let rules: Vec<Condition> =
            conditions.iter().map(|each| self.widen(each)).chain(part.rules.clone()).collect();
        Solver::new(part.solver.levels(), &rules)
    }
}

impl Part {
    /// For each layer, the tuples that are waived or in one of `rows`.
    pub(crate) fn settled(&self, rows: &[Row]) -> Vec<Bits> {
        let mut settled = self.waived.clone();
        let scratch = &mut Scratch::default();
        for (layer, settled) in self.layers.iter().zip(&mut settled) {
            rows.iter().for_each(|row| settled.insert_all(layer.tuples(row, scratch)));
        }
        settled
    }

    /// Calls `visit` with each possible tuple that is not `settled`, until it returns false.
    pub(crate) fn each_open(&mut self, settled: &[Bits], mut visit: impl FnMut(&[Choice]) -> bool) {
        let mut visit = |tuple: &[Choice]| !self.solver.is_possible(tuple) || visit(tuple);
        self.layers
            .iter()
            .zip(settled)
            .all(|(layer, settled)| layer.each_absent(settled, &mut visit));
    }

    /// The wanted tuples that none of `rows` has, unless there are more than `limit`.
    pub(crate) fn missing(&mut self, rows: &[Row], limit: usize) -> Option<TupleList> {
        let mut missing = TupleList::default();
        self.each_open(&self.settled(rows), |tuple| {
            missing.push(tuple);
            missing.len() <= limit
        });
        (missing.len() <= limit).then_some(missing)
    }
}

/// The model's own layer, then one for each group that differs from it.
fn layers(
    model: &Model,
    order: &[FactorId],
    levels: &[usize],
    idling: bool,
) -> Result<Vec<Layer>, Error> {
    let mut sets = vec![(order.to_vec(), model.strength)];
    for group in model.groups.iter().filter(|group| group.strength != model.strength) {
        sets.push((
            order.iter().copied().filter(|id| group.factors.contains(id)).collect(),
            group.strength,
        ));
    }
    let mut shapes = Vec::new();
    for (factors, strength) in sets.into_iter().filter(|(factors, _)| !factors.is_empty()) {
        let strength = strength.min(factors.len());
        // A short tuple may have no wanted extension where the other factors are idle.
        let weakest = if idling { 1 } else { strength };
        shapes.extend((weakest..=strength).rev().map(|strength| (factors.clone(), strength)));
    }
    let size = |(factors, strength): &(Vec<FactorId>, usize)| {
        tuple_count(factors.iter().map(|&id| levels[id]), *strength)
    };
    let count = shapes.iter().map(size).fold(0, u128::saturating_add);
    if count > MAX_TUPLES as u128 {
        return Err(Error::TooLarge { count, what: "tuples covered", limit: MAX_TUPLES });
    }
    Ok(shapes
        .into_iter()
        .map(|(factors, strength)| Layer::new(factors, strength, levels))
        .collect())
}

/// The tuples of the last of `layers` that a part does not want.
fn waived(model: &Model, layers: &[Layer], with_invalid: bool) -> Bits {
    let (layer, earlier) = layers.split_last().expect("a layer is given");
    let is_whole = layer.factors.len() == model.factors.len() && layer.strength <= model.strength;
    // Tuples within these sets are an earlier layer's to cover, or are relaxed by a weaker group.
    let twins = earlier
        .iter()
        .filter(|other| other.strength == layer.strength)
        .map(|other| &*other.factors);
    let weaker = (model.groups.iter())
        .filter(|group| is_whole && group.strength < layer.strength)
        .map(|group| &*group.factors);
    let overlaps = |set: &&[FactorId]| {
        set.iter().filter(|id| layer.factors.contains(id)).count() >= layer.strength
    };
    let sets: Vec<&[FactorId]> = twins.chain(weaker).filter(overlaps).collect();

    let mut waived = Bits::new(layer.size);
    if sets.is_empty()
        && !with_invalid
        && model.factors.iter().all(|factor| factor.only_if.is_none())
    {
        return waived;
    }
    let mut tuple = vec![Choice { factor: 0, value: 0 }; layer.strength];
    for number in 0..layer.size {
        layer.decode(number, &mut tuple);
        let is_idle =
            |choice: &Choice| choice.value as usize == model.factors[choice.factor].values.len();
        if tuple.iter().any(is_idle)
            || (with_invalid && !tuple.iter().any(|&choice| model.value(choice).invalid))
            || sets.iter().any(|set| tuple.iter().all(|choice| set.contains(&choice.factor)))
        {
            waived.insert(number);
        }
    }
    waived
}
