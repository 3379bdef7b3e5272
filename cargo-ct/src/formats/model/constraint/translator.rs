//! From an expression to a condition: its logic, and the names in it.

use std::collections::HashMap;
use std::rc::Rc;

use ct_core::{Condition, FactorId};

use super::expression::{Expression, Form};
use super::operand::Operand;
use crate::formats::model::parameters::Parameters;
use crate::formats::model::parsed::{Division, ParsedConstraint};
use crate::formats::model::source::{Located, Parsed, Warnings};

/// The most values that all terms together may look at, so that a short file cannot take minutes.
const MAX_WORK: usize = 50_000_000;

/// Translates the constraints of one model.
pub(crate) struct Translator<'p> {
    parameters: &'p Parameters<'p>,
    /// The values of the parameters that have been named so far.
    operands: HashMap<FactorId, Rc<Operand>>,
    work: usize,
}

/// The translation of one constraint, whose text lives for `'t`.
pub(super) struct Translation<'t, 'a, 'p> {
    pub(super) parameters: &'p Parameters<'p>,
    translator: &'a mut Translator<'p>,
    pub(super) warnings: &'a mut Warnings<'t>,
    /// What must hold for the part at hand to be evaluated at all.
    pub(super) guards: Vec<Condition>,
    pub(super) divisions: Vec<Division<'t>>,
}

/// Why a constraint has no condition.
pub(super) enum Stop<'t> {
    Error(Located<'t>),
    /// It names a parameter that is commented out.
    Skipped,
}

pub(super) type Translated<'t, T> = Result<T, Stop<'t>>;

impl<'t> From<Located<'t>> for Stop<'t> {
    fn from(error: Located<'t>) -> Self {
        Stop::Error(error)
    }
}

impl<'p> Translator<'p> {
    pub(crate) fn new(parameters: &'p Parameters<'p>) -> Self {
        Translator { parameters, operands: HashMap::new(), work: 0 }
    }

    /// The constraint that `expression` is. `None` if it names a parameter that is commented out.
    pub(crate) fn translate<'t>(
        &mut self,
        expression: &Expression<'t>,
        warnings: &mut Warnings<'t>,
    ) -> Parsed<'t, Option<ParsedConstraint<'t>>> {
        let mut translation = Translation {
            parameters: self.parameters,
            translator: self,
            warnings,
            guards: Vec::new(),
            divisions: Vec::new(),
        };
        match translation.condition(expression) {
            Ok(condition) => {
                let divisions = translation.divisions;
                Ok(Some(ParsedConstraint { place: expression.place, condition, divisions }))
            }
            Err(Stop::Skipped) => Ok(None),
            Err(Stop::Error(error)) => Err(error),
        }
    }
}

impl<'t> Translation<'t, '_, '_> {
    /// Where `expression` is true.
    pub(super) fn condition(&mut self, expression: &Expression<'t>) -> Translated<'t, Condition> {
        let place = expression.place;
        match &expression.form {
            Form::Not(inner) => Ok(!self.condition(inner)?),
            Form::All(parts) => Ok(Condition::all(self.in_turn(parts, |part| part)?)),
            Form::Any(parts) => Ok(Condition::any(self.in_turn(parts, |part| !part)?)),
            Form::If { premise, consequence, alternative } => {
                self.conditional(premise, consequence, alternative.as_deref())
            }
            Form::Comparison(left, relation, right) => self.comparison(left, *relation, right),
            Form::In { left, set, is_negated } => self.membership(left, set, *is_negated),
            Form::Like { left, pattern, is_negated } => self.likeness(left, pattern, *is_negated),
            Form::IsInvalid(name) => self.invalidity(place, name.as_deref()),
            _ => self.truth(expression),
        }
    }

    /// The conditions of `parts`. Each is evaluated only where `goes_on` holds of those before it.
    fn in_turn(
        &mut self,
        parts: &[Expression<'t>],
        goes_on: fn(Condition) -> Condition,
    ) -> Translated<'t, Vec<Condition>> {
        let outer_guards = self.guards.len();
        let mut conditions = Vec::new();
        for part in parts {
            let condition = self.condition(part)?;
            self.guards.push(goes_on(condition.clone()));
            conditions.push(condition);
        }
        self.guards.truncate(outer_guards);
        Ok(conditions)
    }

    fn conditional(
        &mut self,
        premise: &Expression<'t>,
        consequence: &Expression<'t>,
        alternative: Option<&Expression<'t>>,
    ) -> Translated<'t, Condition> {
        let premise = self.condition(premise)?;
        let consequence = self.guarded(premise.clone(), consequence)?;
        let implication = premise.clone().implies(consequence);
        let Some(alternative) = alternative else { return Ok(implication) };
        let alternative = self.guarded(!premise.clone(), alternative)?;
        Ok(implication & (premise | alternative))
    }

    fn guarded(&mut self, guard: Condition, part: &Expression<'t>) -> Translated<'t, Condition> {
        self.guards.push(guard);
        let condition = self.condition(part);
        self.guards.pop();
        condition
    }

    /// The parameter of this name.
    pub(super) fn factor(&mut self, place: &'t str, name: &str) -> Translated<'t, FactorId> {
        self.parameters.resolve(place, name, "constraint", self.warnings)?.ok_or(Stop::Skipped)
    }

    /// The values of `expression`, if it is a parameter or a literal.
    pub(super) fn operand(
        &mut self,
        expression: &Expression<'t>,
    ) -> Translated<'t, Option<Rc<Operand>>> {
        let syntax = &self.parameters.syntax;
        let id = match &expression.bare().form {
            Form::Numeral(text) => return Ok(Some(Operand::of_numeral(text, syntax).into())),
            Form::Text(text) => return Ok(Some(Operand::of_text(text, syntax).into())),
            Form::Word(word) if word.to_lowercase().parse::<bool>().is_ok() => {
                return Ok(Some(Operand::of_text(word, syntax).into()));
            }
            Form::Word(name) => self.factor(expression.place, name)?,
            Form::Parameter(name) => self.factor(expression.place, name)?,
            _ => return Ok(None),
        };
        let factor = &self.parameters.factors[id];
        let known = self.translator.operands.entry(id);
        Ok(Some(known.or_insert_with(|| Operand::of_factor(id, factor, syntax).into()).clone()))
    }

    pub(super) fn count_work(&mut self, place: &'t str, work: usize) -> Parsed<'t, ()> {
        self.translator.work += work;
        if self.translator.work > MAX_WORK {
            let message = format!("the constraints compare more than {MAX_WORK} values");
            return Err(Located::new(place, message));
        }
        Ok(())
    }
}
