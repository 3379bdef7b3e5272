//! A constraint as it is written, before any name in it is looked up.

use std::cmp::Ordering;

/// A constraint, or a part of one.
pub(crate) struct Expression<'t> {
    /// The text from its start on.
    pub(super) place: &'t str,
    pub(super) form: Form<'t>,
}

/// What an expression is made of.
pub(crate) enum Form<'t> {
    /// A parameter, by name.
    Parameter(String),
    /// A parameter if there is one of this name, and otherwise a value without quotes.
    Word(&'t str),
    /// A number or a version.
    Numeral(&'t str),
    Text(String),
    /// Operators of one precedence, applied from the left.
    Arithmetic(Part<'t>, Vec<(Operator, Expression<'t>)>),
    Negative(Part<'t>),
    Comparison(Part<'t>, Relation, Part<'t>),
    In {
        left: Part<'t>,
        set: Vec<Expression<'t>>,
        is_negated: bool,
    },
    Like {
        left: Part<'t>,
        pattern: Part<'t>,
        is_negated: bool,
    },
    /// That the parameter of this name, or with none any parameter, has an invalid value.
    IsInvalid(Option<String>),
    Not(Part<'t>),
    All(Vec<Expression<'t>>),
    Any(Vec<Expression<'t>>),
    If {
        premise: Part<'t>,
        consequence: Part<'t>,
        alternative: Option<Part<'t>>,
    },
}

type Part<'t> = Box<Expression<'t>>;

impl<'t> Form<'t> {
    /// The expression of this form that starts at `place`.
    pub(crate) fn at(self, place: &'t str) -> Expression<'t> {
        Expression { place, form: self }
    }
}

impl Expression<'_> {
    /// What is left without the lists of one item that parentheses make.
    pub(super) fn bare(&self) -> &Self {
        match &self.form {
            Form::All(parts) | Form::Any(parts) if parts.len() == 1 => parts[0].bare(),
            _ => self,
        }
    }
}

/// An operator of arithmetic.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// A sign such as `<=`, as the orderings for which it holds.
#[derive(Clone, Copy)]
pub(crate) struct Relation(pub(crate) fn(Ordering) -> bool);

impl Relation {
    /// Whether it is `=` or its opposite, and so needs no order.
    pub(super) fn is_equality(self) -> bool {
        self.0(Ordering::Less) == self.0(Ordering::Greater)
    }
}
