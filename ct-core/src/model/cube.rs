//! Boxes of rows. The code calls them cubes, as logic minimisers do, since Rust has a `Box`.

use super::condition::Condition;
use super::schema::{Choice, FactorId, Schema, ValueId};
use crate::lean::CollectVec;

/// A set of values for each of some factors, such as `level ≠ 0 and bits ≤ 9`.
///
/// It *contains* the rows that have one of those values for each. A [`Schema`] is a cube whose sets
/// have one value each.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Cube {
    /// In the order of their factors.
    sides: Vec<Side>,
}

/// The values that a [`Cube`] has of one factor.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Side {
    pub(crate) factor: FactorId,
    /// For each value of the factor, whether it is in the set.
    members: Box<[bool]>,
}

impl Side {
    /// Only the value of `choice`. `levels` has the number of values of each factor.
    pub(crate) fn single(choice: Choice, levels: &[usize]) -> Self {
        let members = vec![false; levels[choice.factor]].into();
        let mut side = Side { factor: choice.factor, members };
        side.insert(choice.value);
        side
    }

    /// Every value of `factor`.
    pub(crate) fn full(factor: FactorId, levels: &[usize]) -> Self {
        Side { factor, members: vec![true; levels[factor]].into() }
    }

    /// No value of the same factor.
    pub(crate) fn emptied(&self) -> Self {
        Side { factor: self.factor, members: vec![false; self.members.len()].into() }
    }

    /// Whether it has `value`. It never has one of the inactive values that follow the declared ones.
    #[inline(always)]
    pub(crate) fn has(&self, value: ValueId) -> bool {
        (value as usize) < self.members.len() && self.members[value as usize]
    }

    pub(crate) fn insert(&mut self, value: ValueId) {
        self.members[usize::from(value)] = true;
    }

    pub(crate) fn remove(&mut self, value: ValueId) {
        self.members[usize::from(value)] = false;
    }

    /// The values in the set, ascending.
    pub(crate) fn values(&self) -> Vec<ValueId> {
        let mut values = Vec::new();
        let mut value = 0;
        while value < self.members.len() {
            if self.members[value] {
                values.push(value as ValueId);
            }
            value += 1;
        }
        values
    }

    pub(crate) fn len(&self) -> usize {
        self.count_where(self, true)
    }

    /// Whether `other` has all of its values.
    pub(crate) fn is_within(&self, other: &Side) -> bool {
        self.count_where(other, false) == 0
    }

    /// How many of its values `other` has, or else lacks.
    fn count_where(&self, other: &Side, has: bool) -> usize {
        let mut count = 0;
        let mut value = 0;
        while value < self.members.len() {
            count += (self.members[value] && other.members[value] == has) as usize;
            value += 1;
        }
        count
    }
}

/// Where a row lies in relation to a [`Cube`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Place {
    Inside,
    /// It misses only the side at this position.
    Beside(usize),
    Far,
}

impl Cube {
    /// The rows that contain `schema`.
    pub(crate) fn of_schema(schema: &Schema, levels: &[usize]) -> Self {
        let mut sides = Vec::new();
        for &choice in schema.choices() {
            sides.push(Side::single(choice, levels));
        }
        Cube { sides }
    }

    pub(crate) fn sides(&self) -> &[Side] {
        &self.sides
    }

    pub(crate) fn sides_mut(&mut self) -> &mut [Side] {
        &mut self.sides
    }

    pub(crate) fn side(&self, factor: FactorId) -> Option<&Side> {
        let mut sides = &self.sides[..];
        while let [side, rest @ ..] = sides {
            if side.factor == factor {
                return Some(side);
            }
            sides = rest;
        }
        None
    }

    /// The factors that it names, ascending.
    pub(crate) fn factors(&self) -> Vec<FactorId> {
        self.sides.iter().map(|side| side.factor).collect_vec()
    }

    /// Whether it names every factor that `other` does.
    pub(crate) fn names_all_of(&self, other: &Cube) -> bool {
        other.sides.iter().all(|side| self.side(side.factor).is_some())
    }

    /// The sides that have several values.
    pub(crate) fn wide_sides(&self) -> Vec<&Side> {
        self.sides.iter().filter(|side| side.len() > 1).collect_vec()
    }

    /// The schema that it is, if each side has one value.
    pub(crate) fn as_schema(&self) -> Option<Schema> {
        let mut choices = Vec::new();
        for side in &self.sides {
            let [value] = side.values()[..] else { return None };
            choices.push(Choice { factor: side.factor, value });
        }
        Some(Schema::from_iter(choices))
    }

    pub(crate) fn contains(&self, row: &[ValueId]) -> bool {
        let mut sides = &self.sides[..];
        while let [side, rest @ ..] = sides {
            if !side.has(row[side.factor]) {
                return false;
            }
            sides = rest;
        }
        true
    }

    pub(crate) fn place_of(&self, row: &[ValueId]) -> Place {
        let sides = &self.sides[..];
        let mut place = Place::Inside;
        let mut at = 0;
        while at < sides.len() {
            if !sides[at].has(row[sides[at].factor]) {
                let Place::Inside = place else { return Place::Far };
                place = Place::Beside(at);
            }
            at += 1;
        }
        place
    }

    /// This cube with `side` in the place of whatever it had for that factor.
    pub(crate) fn with(&self, side: Side) -> Self {
        let mut cube = self.without(side.factor);
        let at = cube.sides.partition_point(|other| other.factor < side.factor);
        cube.sides.insert(at, side);
        cube
    }

    /// This cube with any value of `factor`.
    pub(crate) fn without(&self, factor: FactorId) -> Self {
        let mut cube = self.clone();
        cube.sides.retain(|side| side.factor != factor);
        cube
    }

    /// Whether some row, valid or not, is in both.
    pub(crate) fn meets(&self, other: &Cube) -> bool {
        self.sides.iter().all(|own| match other.side(own.factor) {
            Some(theirs) => own.count_where(theirs, true) > 0,
            None => true,
        })
    }

    /// The rows that are in both, which must [meet](Cube::meets).
    pub(crate) fn intersection(&self, other: &Cube) -> Cube {
        let mut cube = self.clone();
        for theirs in &other.sides {
            let mut side = theirs.clone();
            if let Some(own) = self.side(side.factor) {
                for value in theirs.values() {
                    side.members[usize::from(value)] = own.has(value);
                }
            }
            cube = cube.with(side);
        }
        cube
    }

    /// Leaves out the rows of `other`, if this sticks out of it on exactly one of its own sides. What
    /// is left is then a cube.
    pub(crate) fn subtract(&mut self, other: &Cube) {
        if !self.names_all_of(other) {
            return;
        }
        let mut sticking_out = Vec::new();
        for side in &mut self.sides {
            if let Some(outer) = other.side(side.factor)
                && !side.is_within(outer)
            {
                sticking_out.push((side, outer));
            }
        }
        if let [(side, outer)] = &mut sticking_out[..] {
            for value in outer.values() {
                side.remove(value);
            }
        }
    }

    /// That a row is in this cube.
    pub(crate) fn condition(&self) -> Condition {
        Condition::all(self.sides.iter().map(|side| Condition::one_of(side.factor, side.values())))
    }
}
