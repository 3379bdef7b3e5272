//! Computing an expression of Rust for all rows at once, as [`ct_core::arithmetic`] explains.

use std::cmp::Ordering;

use ct_core::Condition;
use ct_core::arithmetic::{self, Branch};
use syn::{Expr, ExprBinary, Result};

use crate::error;
use crate::parse::constant::Constant;
use crate::parse::operators::{self, Computed, Undefined};
use crate::source::Spelling;

/// The most pairs of values that one operator may combine. Each takes time at every build.
const MAX_PAIRS: usize = 250_000;

/// The values that an expression can have, and where. The conditions exclude each other.
#[derive(Default)]
pub(super) struct Outcomes(Vec<Outcome>);

type Outcome = Branch<Constant>;

/// The result of a binary operator.
pub(super) struct Combined {
    pub(super) outcomes: Outcomes,
    /// Where it divides by zero: the conditions of the left and the right operand.
    pub(super) divisions_by_zero: Vec<[Condition; 2]>,
}

impl Outcomes {
    pub(super) fn always(value: Constant) -> Self {
        Outcomes(vec![Outcome { value, when: Condition::constant(true) }])
    }

    pub(super) fn of_condition(condition: Condition) -> Self {
        let mut outcomes = Outcomes::default();
        outcomes.push(Constant::Bool(false), !condition.clone());
        outcomes.push(Constant::Bool(true), condition);
        outcomes
    }

    pub(super) fn push(&mut self, value: Constant, when: Condition) {
        self.0.push(Outcome { value, when });
    }

    /// Adds the `others`, for where `condition` holds.
    pub(super) fn extend_where(&mut self, others: Outcomes, condition: &Condition) {
        for Outcome { value, when } in others.0 {
            self.push(value, condition.clone() & when);
        }
    }

    /// The enum that these are variants of, if they are.
    pub(super) fn enum_type(&self) -> Option<&Spelling> {
        match &self.0.first()?.value {
            Constant::Variant(ordinal) => Some(&ordinal.ty),
            _ => None,
        }
    }

    /// The outcomes of `expression`, which applies `operator` to these.
    pub(super) fn map(
        mut self,
        operator: &dyn Fn(&Constant) -> Computed,
        expression: &Expr,
    ) -> Result<Self> {
        for outcome in &mut self.0 {
            outcome.value = operator(&outcome.value).map_err(|why| error::at(expression, why))?;
        }
        Ok(self)
    }

    /// Where `expression`, which has these outcomes, is true.
    pub(super) fn into_condition(self, expression: &Expr) -> Result<Condition> {
        let mut where_true = Vec::new();
        for Outcome { value, when } in self.0 {
            match value {
                Constant::Bool(true) => where_true.push(when),
                Constant::Bool(false) => {}
                _ => {
                    let kind = value.kind();
                    let message =
                        format!("expected a condition, and this is {kind}; compare it with `==`");
                    return Err(error::at(expression, message));
                }
            }
        }
        Ok(Condition::any(where_true))
    }

    /// These as a term of a sum, if they are integers.
    pub(super) fn into_amounts(self, is_subtracted: bool) -> Option<Vec<Branch<i128>>> {
        let mut amounts = Vec::new();
        for Outcome { value, when } in arithmetic::merge(self.0, &total_order) {
            let Constant::Integer(number) = value else { return None };
            let value = if is_subtracted { number.checked_neg()? } else { number };
            amounts.push(Branch { value, when });
        }
        Some(amounts)
    }
}

fn total_order(a: &Constant, b: &Constant) -> Ordering {
    match (a, b) {
        (Constant::Float(a), Constant::Float(b)) => a.identity().cmp(&b.identity()),
        _ => a.partial_cmp(b).unwrap_or(Ordering::Equal),
    }
}

/// Applies the operator of `binary` to each pair of its operands' outcomes.
pub(super) fn combine(
    lefts: &Outcomes,
    rights: &Outcomes,
    binary: &ExprBinary,
) -> Result<Combined> {
    let pairs = lefts.0.len() * rights.0.len();
    if pairs > MAX_PAIRS {
        let message =
            format!("this combines {pairs} pairs of values, and the limit is {MAX_PAIRS}");
        return Err(error::at(binary, message));
    }
    let mut divisions_by_zero = Vec::new();
    let mut mistake = None;
    let outcomes = arithmetic::combine(&lefts.0, &rights.0, &total_order, &mut |left, right| {
        match operators::binary(&left.value, &binary.op, &right.value) {
            Ok(value) => return Some(value),
            Err(Undefined::DivisionByZero) => {
                divisions_by_zero.push([left.when.clone(), right.when.clone()]);
            }
            Err(Undefined::Mistake(why)) => {
                mistake.get_or_insert(why);
            }
        }
        None
    });
    match mistake {
        Some(why) => Err(error::at(binary, why)),
        None => Ok(Combined { outcomes: Outcomes(outcomes), divisions_by_zero }),
    }
}
