//! Arithmetic in constraints, for all rows at once, as [`ct_core::arithmetic`] explains.

use ct_core::Condition;
use ct_core::arithmetic::{Branch, MAX_LISTED_TERMS, combine, compare_sum, merge};
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use super::expression::{Expression, Form, Operator, Relation};
use super::scale::Scale;
use super::translator::{Translated, Translation};
use crate::formats::model::parsed::Division;
use crate::formats::model::source::Located;

/// What a pair of operands counts for, since each is computed exactly and makes a condition.
const PAIR_WORK: usize = 50;

/// The most bits of a result. Repeated products could otherwise fill the memory.
const MAX_BITS: u64 = 4_096;

/// The numbers that an expression can come to.
struct Quantity {
    branches: Vec<Branch<BigRational>>,
    /// Whether it is made of integers alone, so that a division drops the remainder.
    is_integer: bool,
}

/// A term of a sum, as it is written.
struct Summand<'e, 't> {
    expression: &'e Expression<'t>,
    is_subtracted: bool,
}

impl<'t> Translation<'t, '_, '_> {
    /// A comparison with arithmetic on either side.
    pub(super) fn compare_computed(
        &mut self,
        left: &Expression<'t>,
        relation: Relation,
        right: &Expression<'t>,
    ) -> Translated<'t, Condition> {
        let mut summands = Vec::new();
        add_summands(left, false, &mut summands);
        add_summands(right, true, &mut summands);
        // A diagram is the quicker to search, but an equality takes two of them.
        if (!relation.is_equality() || summands.len() > MAX_LISTED_TERMS)
            && let Some(holds) = self.compare_by_diagram(&summands, relation)?
        {
            return Ok(holds);
        }
        let lefts = self.quantity(left)?.branches;
        let rights = self.quantity(right)?.branches;
        self.count_work(left.place, PAIR_WORK * lefts.len() * rights.len())?;
        let where_true = combine(&lefts, &rights, &<()>::cmp, &mut |left, right| {
            relation.0(left.value.cmp(&right.value)).then_some(())
        });
        Ok(Condition::any(where_true.into_iter().map(|branch| branch.when)))
    }

    /// Where the sum of `summands` has this `relation` to zero, if a diagram can say that.
    fn compare_by_diagram(
        &mut self,
        summands: &[Summand<'_, 't>],
        relation: Relation,
    ) -> Translated<'t, Option<Condition>> {
        let mut terms = Vec::new();
        for summand in summands {
            let term = self.quantity(summand.expression)?;
            terms.push(if summand.is_subtracted { term.negated() } else { term }.branches);
        }
        Ok(as_integers(terms).and_then(|terms| compare_sum(terms, relation.0)))
    }

    fn quantity(&mut self, expression: &Expression<'t>) -> Translated<'t, Quantity> {
        match &expression.bare().form {
            Form::Negative(inner) => Ok(self.quantity(inner)?.negated()),
            Form::Arithmetic(first, rest) => {
                let mut result = self.quantity(first)?;
                for (operator, operand) in rest {
                    let right = self.quantity(operand)?;
                    result = self.apply(&result, *operator, &right, operand.place)?;
                }
                Ok(result)
            }
            _ => self.given_quantity(expression),
        }
    }

    /// That of a parameter or a literal.
    fn given_quantity(&mut self, expression: &Expression<'t>) -> Translated<'t, Quantity> {
        let no_number = |what| Located::new(expression.place, format!("{what}, and no number"));
        let operand = self.operand(expression)?.ok_or_else(|| no_number("this is a condition"))?;
        let numbers = match (&operand.numbers, operand.scale) {
            (_, Scale::Versions) => return Err(no_number("this is a version").into()),
            (None, _) => return Err(no_number("this is text").into()),
            (Some(numbers), _) => numbers,
        };
        self.count_work(expression.place, numbers.len())?;
        let mut branches = Vec::new();
        for (id, value) in (0..).zip(numbers) {
            let when = match operand.factor {
                Some(factor) => Condition::is(factor, id),
                None => Condition::constant(true),
            };
            branches.push(Branch { value: value.clone(), when });
        }
        Ok(Quantity { branches: merge(branches, &Ord::cmp), is_integer: operand.are_integers })
    }

    /// `left operator right`, where `right` stands at `place`.
    fn apply(
        &mut self,
        left: &Quantity,
        operator: Operator,
        right: &Quantity,
        place: &'t str,
    ) -> Translated<'t, Quantity> {
        self.count_work(place, PAIR_WORK * left.branches.len() * right.branches.len())?;
        let divides = matches!(operator, Operator::Divide | Operator::Remainder);
        if divides && let Some(zero) = right.branches.iter().find(|branch| branch.value.is_zero()) {
            let by_zero = Condition::all(self.guards.iter().chain([&zero.when]).cloned());
            self.divisions.push(Division { place, by_zero });
        }
        let is_integer = left.is_integer && right.is_integer;
        let branches = combine(&left.branches, &right.branches, &Ord::cmp, &mut |left, right| {
            let left = &left.value;
            let right = &right.value;
            match operator {
                Operator::Add => Some(left + right),
                Operator::Subtract => Some(left - right),
                Operator::Multiply => Some(left * right),
                _ if right.is_zero() => None,
                Operator::Divide if is_integer => Some((left / right).trunc()),
                Operator::Divide => Some(left / right),
                Operator::Remainder => Some(left % right),
            }
        });
        let bits = |value: &BigRational| value.numer().bits() + value.denom().bits();
        if branches.iter().any(|branch| bits(&branch.value) > MAX_BITS) {
            return Err(Located::new(place, format!("this takes more than {MAX_BITS} bits")).into());
        }
        Ok(Quantity { branches, is_integer })
    }
}

impl Quantity {
    fn negated(mut self) -> Self {
        for branch in &mut self.branches {
            branch.value = -&branch.value;
        }
        self
    }
}

fn add_summands<'e, 't>(
    expression: &'e Expression<'t>,
    is_subtracted: bool,
    summands: &mut Vec<Summand<'e, 't>>,
) {
    match &expression.bare().form {
        Form::Arithmetic(first, rest)
            if matches!(rest[0].0, Operator::Add | Operator::Subtract) =>
        {
            add_summands(first, is_subtracted, summands);
            for (operator, operand) in rest {
                add_summands(operand, is_subtracted ^ (*operator == Operator::Subtract), summands);
            }
        }
        _ => summands.push(Summand { expression, is_subtracted }),
    }
}

/// `terms` in a unit that makes all their values integers, if those are not too large.
fn as_integers(terms: Vec<Vec<Branch<BigRational>>>) -> Option<Vec<Vec<Branch<i128>>>> {
    let mut scale = BigRational::one();
    for branch in terms.iter().flatten() {
        scale *= (&branch.value * &scale).denom();
        scale.to_i128()?;
    }
    let mut scaled_terms = Vec::new();
    for term in terms {
        let mut scaled = Vec::new();
        for Branch { value, when } in term {
            scaled.push(Branch { value: (value * &scale).to_i128()?, when });
        }
        scaled_terms.push(scaled);
    }
    Some(scaled_terms)
}
