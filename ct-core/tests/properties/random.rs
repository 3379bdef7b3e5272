//! Random models, and their valid rows by enumeration.

use ct_core::{Choice, Condition, Group, Model, Row, Schema, ValueId};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub(crate) fn within(&mut self, low: usize, high: usize) -> usize {
        self.0.random_range(low as u32..=high as u32) as usize
    }

    pub(crate) fn chance(&mut self, probability: f64) -> bool {
        self.0.random_bool(probability)
    }

    pub(crate) fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.within(0, items.len() - 1)]
    }

    pub(crate) fn schema(&mut self, levels: &[usize], degree: usize) -> Schema {
        let mut schema = Schema::default();
        while schema.degree() < degree.min(levels.len()) {
            let factor = self.within(0, levels.len() - 1);
            schema = schema
                .with(Choice { factor, value: self.within(0, levels[factor] - 1) as ValueId });
        }
        schema
    }

    pub(crate) fn condition(&mut self, levels: &[usize], depth: usize) -> Condition {
        if depth == 0 {
            let factor = self.within(0, levels.len() - 1);
            return Condition::one_of(
                factor,
                (0..levels[factor] as ValueId).filter(|_| self.chance(0.6)),
            );
        }
        let a = self.condition(levels, depth - 1);
        let b = self.condition(levels, depth - 1);
        match self.within(0, 4) {
            0 => a.implies(b),
            1 => !(a & b),
            2 => (a.clone() & b.clone()) | (!a & !b),
            3 => Condition::at_most_one(&[a, b, self.condition(levels, 0)]),
            _ => a | b,
        }
    }

    /// Up to seven factors of up to four values, with forbidden tuples and nested conditions.
    pub(crate) fn model(&mut self) -> Model {
        let levels: Vec<usize> =
            (0..self.within(1, 7)).map(|_| *self.pick(&[1, 2, 2, 2, 2, 3, 3, 4])).collect();
        let mut model = Model::with_levels(&levels);
        for _ in 0..self.within(0, 4) {
            let size = self.within(2, 3);
            let rule = if self.chance(0.6) {
                !Condition::contains(&self.schema(&levels, size))
            } else {
                self.condition(&levels, size - 1)
            };
            model.constraints.push(rule);
        }
        model
    }

    /// A model that may use every feature.
    pub(crate) fn rich_model(&mut self) -> Model {
        let mut model = self.model();
        let levels = model.levels();
        model.strength = self.within(1, 4);
        for (id, factor) in model.factors.iter_mut().enumerate() {
            if id > 0 && self.chance(0.1) {
                factor.only_if = Some(self.condition(&levels[..id], 0));
            }
            for value in &mut factor.values[1..] {
                value.invalid = self.chance(0.07);
                value.weight = if self.chance(0.1) { 5 } else { 1 };
            }
        }
        while self.chance(0.3) {
            let factors = (0..levels.len()).filter(|_| self.chance(0.6)).collect();
            model.groups.push(Group { strength: self.within(1, 4), factors });
        }
        let rows = valid_rows(&model);
        while !rows.is_empty() && self.chance(0.3) {
            let row = self.pick(&rows);
            model
                .included
                .push(Schema::of_row(row, (0..levels.len()).filter(|_| self.chance(0.7))));
        }
        model
    }
}

pub(crate) fn invalid_factors(model: &Model, row: &[ValueId]) -> Vec<usize> {
    (0..row.len())
        .filter(|&factor| model.value(Choice { factor, value: row[factor] }).invalid)
        .collect()
}

pub(crate) fn valid_rows(model: &Model) -> Vec<Row> {
    let mut rows: Vec<Row> = vec![Vec::new()];
    for count in model.levels() {
        rows = rows
            .iter()
            .flat_map(|row| (0..count as ValueId).map(move |value| [&row[..], &[value]].concat()))
            .collect();
    }
    let is_allowed = |row: &Row| model.constraints.iter().all(|rule| rule.holds(row));
    // A factor that does not count has the first value that the constraints allow, and no invalid one.
    let is_idle = |row: &Row, factor: usize| {
        let mut values = model.factors[factor].values_where(|value| !value.invalid).into_iter();
        values.find(|&value| is_allowed(&[&row[..factor], &[value], &row[factor + 1..]].concat()))
            == Some(row[factor])
    };
    rows.retain(|row| {
        is_allowed(row)
            && (0..row.len()).all(|factor| model.is_active(factor, row) || is_idle(row, factor))
            && invalid_factors(model, row).len() <= 1
    });
    rows
}

/// The subsets of `factors` with `size` members, or all of `factors` if they are fewer.
pub(crate) fn subsets(factors: &[usize], size: usize) -> Vec<Vec<usize>> {
    let masks = (0..1u32 << factors.len())
        .filter(|mask| mask.count_ones() as usize == size.min(factors.len()));
    masks
        .map(|mask| {
            (0..factors.len()).filter(|at| mask >> at & 1 == 1).map(|at| factors[at]).collect()
        })
        .collect()
}
