//! The terms of constraints, each turned into the values for which it holds.
//!
//! ```text
//! term = name relation (literal | name)
//!      | name [NOT] IN "{" literal {"," literal} "}"
//!      | name [NOT] LIKE literal
//!      | (IsNegative | IsPositive) "(" [text] ")"
//! ```
//!
//! With `Size: 1, 10, 100`, the term `[Size] > 5` becomes "`Size` has its second or third value".

use ct_core::{Condition, FactorId, ValueId};
use wildmatch::WildMatch;

use super::operand::{Literal, Operand, Relation};
use super::parameter::Parameters;
use super::scanner::Scanner;
use crate::formats::model::source::{Located, Parsed, Warnings};

/// The most values that all terms together may look at, so that a short file cannot take minutes.
const MAX_WORK: usize = 50_000_000;

/// What a pair of values counts for in `[A] < [B]`, where it takes memory as well as time.
const PAIR_WORK: usize = 10;

/// Reads terms, and finds the parameters that they name.
pub(super) struct TermReader<'t, 'p> {
    parameters: &'p Parameters<'p>,
    /// The values of each parameter.
    operands: &'p [Vec<Operand>],
    warnings: &'p mut Warnings<'t>,
    work: usize,
    /// Set by a name that is no parameter's. Such a term is read to its end, but means nothing.
    pub(super) has_unknown_name: bool,
}

/// A parameter as a term names it. An unknown one has no values.
#[derive(Clone, Copy)]
struct Named<'t, 'p> {
    place: &'t str,
    factor: Option<FactorId>,
    values: &'p [Operand],
}

impl<'t, 'p> TermReader<'t, 'p> {
    /// `operands` has the values of each of the `parameters`.
    pub(super) fn new(
        parameters: &'p Parameters<'p>,
        operands: &'p [Vec<Operand>],
        warnings: &'p mut Warnings<'t>,
    ) -> Self {
        TermReader { parameters, operands, warnings, work: 0, has_unknown_name: false }
    }

    /// Reads one term.
    pub(super) fn read(&mut self, scanner: &mut Scanner<'t>) -> Parsed<'t, Condition> {
        if scanner.take("IsNegative") {
            self.read_is_negative(scanner)
        } else if scanner.take("IsPositive") {
            let is_negative = self.read_is_negative(scanner)?;
            Ok(!is_negative)
        } else {
            self.read_comparison(scanner)
        }
    }

    /// Reads `(Name)`, or `()` for any parameter. PICT calls an invalid value negative.
    fn read_is_negative(&mut self, scanner: &mut Scanner<'t>) -> Parsed<'t, Condition> {
        scanner.expect("(")?;
        let place = scanner.skip_blanks();
        let name = scanner.take_until(')')?;
        let factors = if name.is_empty() {
            Vec::from_iter(0..self.parameters.factors.len())
        } else {
            Vec::from_iter(self.resolve(place, &name))
        };
        let mut tests = Vec::new();
        for factor in factors {
            let values = &self.parameters.factors[factor].values;
            self.count_work(place, values.len())?;
            tests.push(Condition::one_of(factor, ids_where(values, |value| value.is_invalid)));
        }
        Ok(Condition::any(tests))
    }

    /// Reads a term that starts with a name.
    fn read_comparison(&mut self, scanner: &mut Scanner<'t>) -> Parsed<'t, Condition> {
        let left = self.read_name(scanner)?;
        self.count_work(left.place, left.values.len())?;
        let is_negated = scanner.take("NOT");
        let matches = if scanner.take("IN") {
            self.read_set(scanner, left)?
        } else if scanner.take("LIKE") {
            self.read_pattern(scanner, left)?
        } else if !is_negated && let Some(relation) = Relation::take(scanner) {
            if scanner.skip_blanks().starts_with('[') {
                let right = self.read_name(scanner)?;
                return self.compare_parameters(left, relation, right);
            }
            let right = Literal::read(scanner, &self.parameters.syntax)?;
            right.operand.check_alike(right.place, left.values)?;
            left.values.iter().map(|value| relation.holds(value, &right.operand)).collect()
        } else {
            let message =
                "expected `=`, `<>`, `<`, `<=`, `>`, `>=`, `IN`, `LIKE`, `NOT IN` or `NOT LIKE`";
            return Err(Located::new(scanner.skip_blanks(), message));
        };

        let Some(factor) = left.factor else { return Ok(Condition::constant(true)) };
        let allowed = ids_where(&matches, |&is_match| is_match != is_negated);
        // A term that tells no values apart is most likely misspelled.
        if left.values.len() > 1 {
            if allowed.is_empty() {
                self.warnings.add(left.place, "this is true of no value");
            } else if allowed.len() == left.values.len() {
                self.warnings.add(left.place, "this is true of every value");
            }
        }
        Ok(Condition::one_of(factor, allowed))
    }

    /// Reads `{1, 2}`, and says of each value of `left` whether it is in there.
    fn read_set(
        &mut self,
        scanner: &mut Scanner<'t>,
        left: Named<'t, 'p>,
    ) -> Parsed<'t, Vec<bool>> {
        scanner.expect("{")?;
        let mut set = vec![Literal::read(scanner, &self.parameters.syntax)?];
        while scanner.take_separator(",") {
            set.push(Literal::read(scanner, &self.parameters.syntax)?);
        }
        scanner.expect("}")?;
        self.count_work(left.place, left.values.len() * set.len())?;
        for member in &set {
            member.operand.check_alike(member.place, left.values)?;
        }
        let is_member = |value: &Operand| set.iter().any(|member| member.operand == *value);
        Ok(left.values.iter().map(is_member).collect())
    }

    /// Reads `"a*b?"`, and says of each value of `left` whether it matches.
    fn read_pattern(&self, scanner: &mut Scanner<'t>, left: Named) -> Parsed<'t, Vec<bool>> {
        let literal = Literal::read(scanner, &self.parameters.syntax)?;
        let not_text = || Located::new(literal.place, "`LIKE` compares text, and no numbers");
        let Operand::Text(pattern) = &literal.operand else { return Err(not_text()) };
        let pattern = WildMatch::new(pattern);
        let mut matches = Vec::new();
        for value in left.values {
            let Operand::Text(text) = value else { return Err(not_text()) };
            matches.push(pattern.matches(text));
        }
        Ok(matches)
    }

    /// `[A] < [B]`, as one case for each value of `A`.
    fn compare_parameters(
        &mut self,
        left: Named<'t, 'p>,
        relation: Relation,
        right: Named<'t, 'p>,
    ) -> Parsed<'t, Condition> {
        let (Some(left_factor), Some(right_factor)) = (left.factor, right.factor) else {
            return Ok(Condition::constant(true));
        };
        if left_factor == right_factor {
            return Err(Located::new(right.place, "a parameter cannot be compared with itself"));
        }
        right.values[0].check_alike(right.place, left.values)?;
        self.count_work(right.place, PAIR_WORK * left.values.len() * right.values.len())?;

        let mut cases = Vec::new();
        for (id, value) in (0..).zip(left.values) {
            let fitting = ids_where(right.values, |other| relation.holds(value, other));
            cases.push(Condition::is(left_factor, id) & Condition::one_of(right_factor, fitting));
        }
        Ok(Condition::any(cases))
    }

    /// Reads `[Name]`.
    fn read_name(&mut self, scanner: &mut Scanner<'t>) -> Parsed<'t, Named<'t, 'p>> {
        let place = scanner.skip_blanks();
        if !scanner.take("[") {
            let message = "expected a parameter's name in brackets, such as `[Size]`; \
                           all parameters come before the constraints";
            return Err(Located::new(place, message));
        }
        let name = scanner.take_until(']')?;
        let factor = self.resolve(place, &name);
        let values = match factor {
            Some(factor) => self.operands[factor].as_slice(),
            None => &[],
        };
        Ok(Named { place, factor, values })
    }

    /// The parameter of this name. The first unknown name in a constraint gets a warning.
    fn resolve(&mut self, place: &'t str, name: &str) -> Option<FactorId> {
        let factor = self.parameters.find(name.trim());
        if factor.is_none() {
            if !self.has_unknown_name && !self.warnings.is_full() {
                let reason = self.parameters.describe_unknown(name);
                self.warnings.add(place, format!("this constraint is skipped, because {reason}"));
            }
            self.has_unknown_name = true;
        }
        factor
    }

    fn count_work(&mut self, place: &'t str, work: usize) -> Parsed<'t, ()> {
        self.work += work;
        if self.work > MAX_WORK {
            let message = format!("the constraints compare more than {MAX_WORK} values");
            return Err(Located::new(place, message));
        }
        Ok(())
    }
}

/// The positions of those of a parameter's `values` that pass `test`.
fn ids_where<T>(values: &[T], test: impl Fn(&T) -> bool) -> Vec<ValueId> {
    let mut ids = Vec::new();
    for (id, value) in (0..).zip(values) {
        if test(value) {
            ids.push(id);
        }
    }
    ids
}
