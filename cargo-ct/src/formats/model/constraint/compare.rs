//! The terms of constraints, each turned into the values for which it holds.
//!
//! With `Size: 1, 10, 100`, the term `[Size] > 5` becomes "`Size` has its second or third value".

use std::cmp::Ordering;
use std::rc::Rc;

use ct_core::{Condition, FactorId, ValueId};
use wildmatch::WildMatch;

use super::expression::{Expression, Form, Relation};
use super::operand::Operand;
use super::translator::{Translated, Translation};
use crate::formats::model::source::Located;

/// What a pair of values counts for in `[A] < [B]`, where it takes memory as well as time.
const PAIR_WORK: usize = 10;

const EQUALS: Relation = Relation(Ordering::is_eq);

impl<'t> Translation<'t, '_, '_> {
    pub(super) fn comparison(
        &mut self,
        left: &Expression<'t>,
        relation: Relation,
        right: &Expression<'t>,
    ) -> Translated<'t, Condition> {
        if is_logical(left) || is_logical(right) {
            return self.compare_conditions(left, relation, right);
        }
        let lefts = self.operand(left)?;
        let rights = match lefts.as_deref().and_then(|lefts| self.unquoted_value(lefts, right)) {
            Some(value) => Some(value),
            None => self.operand(right)?,
        };
        let (Some(lefts), Some(rights)) = (lefts, rights) else {
            return self.compare_computed(left, relation, right);
        };
        let holds = self.compare_values(&lefts, relation, &rights, right.place)?;
        match (lefts.factor, rights.factor) {
            (None, None) => Ok(Condition::constant(holds[0])),
            (Some(factor), None) | (None, Some(factor)) => {
                Ok(self.term(left.place, factor, &holds))
            }
            (Some(first), Some(second)) if first == second => {
                Err(Located::new(right.place, "a parameter cannot be compared with itself").into())
            }
            (Some(first), Some(second)) => {
                let mut cases = Vec::new();
                for (value, holds) in (0..).zip(holds.chunks(rights.count)) {
                    cases.push(Condition::is(first, value) & one_of(second, holds));
                }
                Ok(Condition::any(cases))
            }
        }
    }

    /// `right` as a literal, if it names no parameter but one of the values of `lefts`.
    fn unquoted_value(&self, lefts: &Operand, right: &Expression) -> Option<Rc<Operand>> {
        let Form::Word(word) = right.bare().form else { return None };
        let syntax = &self.parameters.syntax;
        let is_value = lefts.texts.as_ref()?.contains(&syntax.key(word));
        let is_parameter = self.parameters.find(word).is_some();
        (is_value && !is_parameter).then(|| Operand::of_text(word, syntax).into())
    }

    /// What [`Operand::compare`] says. `place` is that of `rights`.
    fn compare_values(
        &mut self,
        lefts: &Operand,
        relation: Relation,
        rights: &Operand,
        place: &'t str,
    ) -> Translated<'t, Vec<bool>> {
        let weight = if lefts.count > 1 && rights.count > 1 { PAIR_WORK } else { 1 };
        self.count_work(place, weight * lefts.count * rights.count)?;
        Ok(lefts.compare(relation, rights).map_err(|why| Located::new(place, why))?)
    }

    /// Such as `(a > 1) = b`.
    fn compare_conditions(
        &mut self,
        left: &Expression<'t>,
        relation: Relation,
        right: &Expression<'t>,
    ) -> Translated<'t, Condition> {
        if !relation.is_equality() {
            return Err(Located::new(left.place, "conditions have no order").into());
        }
        let left = self.condition(left)?;
        let right = self.condition(right)?;
        let are_equal = left.clone().implies(right.clone()) & right.implies(left);
        Ok(if relation.0(Ordering::Equal) { are_equal } else { !are_equal })
    }

    /// `[A] IN {1, 2}`.
    pub(super) fn membership(
        &mut self,
        left: &Expression<'t>,
        set: &[Expression<'t>],
        is_negated: bool,
    ) -> Translated<'t, Condition> {
        let lefts = self.operand(left)?;
        let Some((factor, lefts)) = lefts.and_then(|lefts| Some((lefts.factor?, lefts))) else {
            let mut equalities = Vec::new();
            for member in set {
                equalities.push(self.comparison(left, EQUALS, member)?);
            }
            let is_member = Condition::any(equalities);
            return Ok(if is_negated { !is_member } else { is_member });
        };
        let mut holds = vec![is_negated; lefts.count];
        for member in set {
            let literal = self.operand(member)?.filter(|operand| operand.factor.is_none());
            let literal = literal.ok_or(Located::new(member.place, "a set lists only values"))?;
            let are_equal = self.compare_values(&lefts, EQUALS, &literal, member.place)?;
            if !are_equal.contains(&true) {
                self.warnings.add(member.place, self.matches_nothing(factor));
            }
            for value in ids_where(&are_equal) {
                holds[usize::from(value)] = !is_negated;
            }
        }
        Ok(one_of(factor, &holds))
    }

    /// `[A] LIKE "a*b?"`.
    pub(super) fn likeness(
        &mut self,
        left: &Expression<'t>,
        pattern: &Expression<'t>,
        is_negated: bool,
    ) -> Translated<'t, Condition> {
        let lefts = self.operand(left)?;
        let (Some(Operand { factor: Some(factor), texts: Some(texts), .. }), Form::Text(text)) =
            (lefts.as_deref(), &pattern.form)
        else {
            return Err(Located::new(pattern.place, "`LIKE` compares text, and no numbers").into());
        };
        self.count_work(left.place, texts.len())?;
        let pattern = WildMatch::new(&self.parameters.syntax.key(text));
        let holds: Vec<bool> =
            texts.iter().map(|text| pattern.matches(text) != is_negated).collect();
        Ok(self.term(left.place, *factor, &holds))
    }

    /// That the parameter of this name, or any, has an invalid value.
    pub(super) fn invalidity(
        &mut self,
        place: &'t str,
        name: Option<&str>,
    ) -> Translated<'t, Condition> {
        let factors = match name {
            Some(name) => vec![self.factor(place, name)?],
            None => Vec::from_iter(0..self.parameters.factors.len()),
        };
        let mut tests = Vec::new();
        for factor in factors {
            let values = &self.parameters.factors[factor].values;
            self.count_work(place, values.len())?;
            let are_invalid: Vec<bool> = values.iter().map(|value| value.is_invalid).collect();
            tests.push(one_of(factor, &are_invalid));
        }
        Ok(Condition::any(tests))
    }

    /// Where `expression` is true, if it is a Boolean parameter or literal.
    pub(super) fn truth(&mut self, expression: &Expression<'t>) -> Translated<'t, Condition> {
        let operand = self.operand(expression)?;
        let is_word = matches!(expression.form, Form::Word(_));
        match operand.as_deref() {
            Some(Operand { factor, truths: Some(truths), .. }) if is_word => Ok(match factor {
                Some(factor) => one_of(*factor, truths),
                None => Condition::constant(truths[0]),
            }),
            _ => {
                let message = "this is no condition; compare it with something, as by `=`";
                Err(Located::new(expression.place, message).into())
            }
        }
    }

    /// That `factor` has a value for which the term at `place` holds.
    fn term(&mut self, place: &'t str, factor: FactorId, holds: &[bool]) -> Condition {
        // A term that tells no values apart is most likely misspelled.
        if holds.len() > 1 && !holds.contains(&true) {
            self.warnings.add(place, self.matches_nothing(factor));
        } else if holds.len() > 1 && !holds.contains(&false) {
            self.warnings.add(place, "this is true of every value");
        }
        one_of(factor, holds)
    }

    fn matches_nothing(&self, factor: FactorId) -> &'static str {
        if self.parameters.factors[factor].values.iter().any(|value| value.names.len() > 1) {
            "this is true of no value; a constraint goes by a value's first name"
        } else {
            "this is true of no value"
        }
    }
}

/// Whether `expression` is a condition by its form.
fn is_logical(expression: &Expression) -> bool {
    !matches!(
        expression.bare().form,
        Form::Parameter(_)
            | Form::Word(_)
            | Form::Numeral(_)
            | Form::Text(_)
            | Form::Arithmetic(..)
            | Form::Negative(_)
    )
}

/// That `factor` has one of the values that `holds` flags.
fn one_of(factor: FactorId, holds: &[bool]) -> Condition {
    Condition::one_of(factor, ids_where(holds))
}

fn ids_where(holds: &[bool]) -> impl Iterator<Item = ValueId> {
    (0..).zip(holds).filter(|(_, holds)| **holds).map(|(id, _)| id)
}
