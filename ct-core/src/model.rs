//! What is tested: factors, their values, and which combinations matter.

use crate::solve::Solver;
use crate::tuples::tuple_count;
use crate::{Choice, Condition, Error, FactorId, Row, Schema, SortOnce, ValueId};

/// The highest strength that a model may ask for, unless that is every combination.
pub const MAX_STRENGTH: usize = 6;

/// The most values that one factor may have.
pub const MAX_VALUES: usize = 10_000;

/// The most factors that a model may have.
pub const MAX_FACTORS: usize = 10_000;

/// One of the things that a factor can be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    /// What reports call it.
    pub label: String,
    /// How strongly it is preferred where coverage leaves a choice. 1 is neutral.
    pub weight: u32,
    /// Whether it is an error input. A row holds at most one, and then covers only tuples with it.
    pub invalid: bool,
}

impl Value {
    /// A valid value of neutral weight.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), weight: 1, invalid: false }
    }
}

/// A parameter of the system under test.
#[derive(Clone, Debug)]
pub struct Factor {
    /// What reports call it.
    pub name: String,
    /// What it can be.
    pub values: Vec<Value>,
    /// Where this is false, the factor takes its first value, covers nothing and is in no cause.
    pub only_if: Option<Condition>,
}

impl Factor {
    /// A factor that always counts, with one valid value for each label.
    pub fn new<L: Into<String>>(
        name: impl Into<String>,
        labels: impl IntoIterator<Item = L>,
    ) -> Self {
        Self {
            name: name.into(),
            values: labels.into_iter().map(Value::new).collect(),
            only_if: None,
        }
    }

    /// The values that `keep` accepts.
    pub fn values_where(&self, keep: impl Fn(&Value) -> bool) -> Vec<ValueId> {
        (0..).zip(&self.values).filter(|(_, value)| keep(value)).map(|(id, _)| id).collect()
    }
}

/// Factors that are covered among themselves at a strength of their own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// Above the model's strength it adds tuples. Below, it waives those that lie within the group.
    pub strength: usize,
    /// The members. Groups may overlap.
    pub factors: Vec<FactorId>,
}

/// Factors, the rules that rows obey, and the coverage that is asked for.
#[derive(Clone, Debug)]
pub struct Model {
    /// The parameters.
    pub factors: Vec<Factor>,
    /// What every row must satisfy.
    pub constraints: Vec<Condition>,
    /// Every valid combination of this many factors' values is covered.
    pub strength: usize,
    /// Exceptions to `strength`.
    pub groups: Vec<Group>,
    /// Whole or partial rows that an array must contain.
    pub included: Vec<Schema>,
}

impl Model {
    /// A model of strength 2 with no constraints.
    pub fn new(factors: Vec<Factor>) -> Self {
        Self { factors, constraints: vec![], strength: 2, groups: vec![], included: vec![] }
    }

    /// A model of factors `P0`, `P1`, … with so many values each, labelled `0`, `1`, ….
    pub fn with_levels(levels: &[usize]) -> Self {
        let factor = |(id, &count): (usize, &usize)| {
            Factor::new(format!("P{id}"), (0..count).map(|value| value.to_string()))
        };
        Self::new(levels.iter().enumerate().map(factor).collect())
    }

    /// Rules out the rows that contain `schema`.
    pub fn forbid(&mut self, schema: &Schema) {
        self.constraints.push(!Condition::contains(schema));
    }

    /// How many values each factor has.
    pub fn levels(&self) -> Vec<usize> {
        self.factors.iter().map(|factor| factor.values.len()).collect()
    }

    /// How many rows there are, valid or not.
    pub fn combinations(&self) -> f64 {
        self.factors.iter().map(|factor| factor.values.len() as f64).product()
    }

    /// How many rows the largest factors alone would need if nothing were ruled out. It takes no
    /// search, so a caller can refuse a model by it at once.
    pub fn rows_without_constraints(&self) -> u128 {
        let largest = |mut levels: Vec<usize>, strength: usize| {
            levels.order();
            levels
                .iter()
                .rev()
                .take(strength)
                .fold(1u128, |rows, &count| rows.saturating_mul(count as u128))
        };
        let levels = self.levels();
        let of_group = |group: &Group| {
            largest(group.factors.iter().map(|&id| levels[id]).collect(), group.strength)
        };
        self.groups.iter().map(of_group).fold(largest(levels.clone(), self.strength), u128::max)
    }

    /// How many tuples of the model's and its groups' strengths there are, valid or not.
    pub fn tuples(&self) -> u128 {
        let levels = self.levels();
        let count = |levels: Vec<usize>, strength: usize| {
            tuple_count(levels.iter().copied(), strength.min(levels.len()))
        };
        let of_group = |group: &Group| {
            count(group.factors.iter().map(|&id| levels[id]).collect(), group.strength)
        };
        self.groups
            .iter()
            .map(of_group)
            .fold(count(levels.clone(), self.strength), u128::saturating_add)
    }

    /// The value that `choice` names.
    pub fn value(&self, choice: Choice) -> &Value {
        &self.factors[choice.factor].values[usize::from(choice.value)]
    }

    /// The factor's name and the value's label for each cell of `row`.
    pub fn labels<'a>(&'a self, row: &'a [ValueId]) -> impl Iterator<Item = (&'a str, &'a str)> {
        let cell = |(factor, &value): (&'a Factor, &ValueId)| {
            (factor.name.as_str(), factor.values[usize::from(value)].label.as_str())
        };
        self.factors.iter().zip(row).map(cell)
    }

    /// Whether `factor` counts in `row`, given its [`only_if`](Factor::only_if).
    pub fn is_active(&self, factor: FactorId, row: &[ValueId]) -> bool {
        self.factors[factor].only_if.as_ref().is_none_or(|condition| condition.holds(row))
    }

    /// The valid rows, to ask questions of.
    ///
    /// # Errors
    /// When the model is malformed or has no valid row.
    pub fn space(&self) -> Result<Space, Error> {
        self.check()?;
        let levels = self.levels();
        match Solver::new(&levels, &self.rules()) {
            Some(solver) => Ok(Space(solver)),
            None => Err(Error::Unsatisfiable { constraints: self.contradiction() }),
        }
    }

    /// Everything that makes a row valid: the constraints, and what `only_if` and `invalid` imply.
    pub(crate) fn rules(&self) -> Vec<Condition> {
        let mut rules = self.constraints.clone();
        for (id, factor) in self.factors.iter().enumerate() {
            rules.extend(factor.only_if.clone().map(|active| active | Condition::is(id, 0)));
        }
        rules.push(Condition::at_most_one(&self.invalid_tests()));
        rules
    }

    /// For each factor with invalid values, the condition that it has one.
    pub(crate) fn invalid_tests(&self) -> Vec<Condition> {
        let invalid = self.factors.iter().map(|factor| factor.values_where(|value| value.invalid));
        let invalid = invalid.enumerate().filter(|(_, values)| !values.is_empty());
        invalid.map(|(factor, values)| Condition::one_of(factor, values)).collect()
    }

    /// Constraints that contradict each other, none of which can be left out.
    fn contradiction(&self) -> Vec<usize> {
        let (levels, mut rules) = (self.levels(), self.rules());
        let mut needed = Vec::new();
        // Dropping whole ranges first keeps this quick when a few of a thousand are to blame.
        let mut ranges = vec![(0, self.constraints.len())];
        while let Some((start, end)) = ranges.pop() {
            let mut fewer = rules.clone();
            fewer[start..end].fill(Condition::constant(true));
            if Solver::new(&levels, &fewer).is_none() {
                rules = fewer;
            } else if end - start == 1 {
                needed.push(start);
            } else {
                ranges.extend([(start.midpoint(end), end), (start, start.midpoint(end))]);
            }
        }
        needed
    }

    fn check(&self) -> Result<(), Error> {
        let malformed = |why: String| Err(Error::Malformed(why));
        let (count, levels) = (self.factors.len(), self.levels());
        if count > MAX_FACTORS {
            return malformed(format!("there are {count} factors, and the limit is {MAX_FACTORS}"));
        }
        for Factor { name, values, .. } in &self.factors {
            match values.len() {
                0 => return malformed(format!("`{name}` has no values")),
                1..=MAX_VALUES => {}
                n => {
                    return malformed(format!(
                        "`{name}` has {n} values, and the limit is {MAX_VALUES}"
                    ));
                }
            }
        }
        let groups = self.groups.iter().map(|group| (group.strength, group.factors.len()));
        for (strength, size) in groups.chain([(self.strength, count)]) {
            if strength == 0 || (strength > MAX_STRENGTH && strength < size) {
                return malformed(format!(
                    "the strength is {strength}, and must be from 1 to {MAX_STRENGTH}"
                ));
            }
        }
        let exists = |factor: FactorId, value: ValueId| {
            levels.get(factor).is_some_and(|&n| usize::from(value) < n)
        };
        let conditions = (self.constraints.iter().cloned())
            .chain(self.factors.iter().filter_map(|factor| factor.only_if.clone()))
            .chain(self.included.iter().map(Condition::contains));
        let tests_exist = Condition::all(conditions).nodes().iter().all(|node| match node {
            crate::condition::Node::OneOf(factor, values) => {
                *factor < count && values.iter().all(|&value| exists(*factor, value))
            }
            _ => true,
        });
        if !tests_exist
            || self.groups.iter().flat_map(|group| &group.factors).any(|&id| id >= count)
        {
            return malformed(
                "a constraint, group or included row names something outside the model".into(),
            );
        }
        Ok(())
    }
}

/// The valid rows of a [`Model`].
#[derive(Clone)]
pub struct Space(pub(crate) Solver);

impl Space {
    /// Whether `row` is valid.
    pub fn allows(&mut self, row: &[ValueId]) -> bool {
        self.0.allows(row)
    }

    /// A valid row that contains `schema`, if there is one. It prefers each factor's first value.
    pub fn complete(&mut self, schema: &Schema) -> Option<Row> {
        self.nearest(&vec![0; self.0.levels().len()], schema)
    }

    /// A valid row that contains `schema`, if there is one, and otherwise differs little from `row`.
    pub fn nearest(&mut self, row: &[ValueId], schema: &Schema) -> Option<Row> {
        self.0.nearest(row, schema.choices())
    }

    /// Whether some valid row contains `schema`.
    pub fn is_possible(&mut self, schema: &Schema) -> bool {
        self.0.is_possible(schema.choices())
    }
}
