//! A DIMACS file, and a check of its arrays that shares nothing with the engine.

use std::collections::BTreeSet;
use std::path::Path;

use ct_core::{Condition, Model, Row, ValueId};

/// Clauses of literals: a variable's position plus one, negative for `off`.
pub(crate) struct Cnf {
    clauses: Vec<Vec<isize>>,
    /// The named variables come first.
    named: usize,
    variables: usize,
}

impl Cnf {
    pub(crate) fn read(path: &Path) -> Self {
        let mut named = BTreeSet::new();
        let mut variables = 0;
        let mut clauses: Vec<Vec<isize>> = Vec::new();
        for line in std::fs::read_to_string(path).unwrap().lines() {
            match &Vec::from_iter(line.split_whitespace())[..] {
                ["c", number, ..] => drop(named.insert(number.parse::<usize>().unwrap())),
                ["p", _, count, _] => variables = count.parse().unwrap(),
                [literals @ .., _] => {
                    clauses.push(literals.iter().map(|own| own.parse().unwrap()).collect())
                }
                [] => {}
            }
        }
        let helpers = (1..=variables).filter(|number| !named.contains(number));
        let mut renamed = vec![0; variables + 1];
        for (new, old) in (1..).zip(named.iter().copied().chain(helpers)) {
            renamed[old] = new;
        }
        for literal in clauses.iter_mut().flatten() {
            *literal = renamed[literal.unsigned_abs()] * literal.signum();
        }
        Cnf { clauses, named: named.len(), variables }
    }

    pub(crate) fn model(&self) -> Model {
        let mut model = Model::with_levels(&vec![2; self.named]);
        model.helpers = self.variables - self.named;
        let test = |&literal: &isize| {
            Condition::is(literal.unsigned_abs() - 1, ValueId::from(literal > 0))
        };
        model.constraints =
            self.clauses.iter().map(|clause| Condition::any(clause.iter().map(test))).collect();
        model
    }

    /// Whether some values of the helpers make `row` satisfy every clause.
    pub(crate) fn allows(&self, row: &Row) -> bool {
        let mut truths = Vec::from_iter(row.iter().map(|&value| Some(value == 1)));
        truths.resize(self.variables, None);
        is_satisfiable(self.clauses.iter().collect(), truths)
    }
}

fn is_satisfiable(mut clauses: Vec<&Vec<isize>>, mut truths: Vec<Option<bool>>) -> bool {
    let mut has_news = true;
    while has_news {
        has_news = false;
        let mut left = Vec::new();
        for clause in clauses {
            let truth =
                |literal: isize| truths[literal.unsigned_abs() - 1].map(|own| own == (literal > 0));
            if clause.iter().any(|&literal| truth(literal) == Some(true)) {
                continue;
            }
            match Vec::from_iter(clause.iter().filter(|&&literal| truth(literal).is_none()))[..] {
                [] => return false,
                [&only] => {
                    truths[only.unsigned_abs() - 1] = Some(only > 0);
                    has_news = true;
                }
                _ => left.push(clause),
            }
        }
        clauses = left;
    }
    let mut open = clauses.iter().copied().flatten().map(|literal| literal.unsigned_abs() - 1);
    let Some(variable) = open.find(|&variable| truths[variable].is_none()) else { return true };
    [false, true].into_iter().any(|truth| {
        truths[variable] = Some(truth);
        is_satisfiable(clauses.clone(), truths.clone())
    })
}

/// How many distinct pairs of values `rows` have.
pub(crate) fn count_pairs(rows: &[Row]) -> usize {
    let mut holders = vec![vec![0u64; rows.len().div_ceil(64)]; 2 * rows[0].len()];
    for (at, row) in rows.iter().enumerate() {
        for (factor, &value) in row.iter().enumerate() {
            holders[2 * factor + usize::from(value)][at / 64] |= 1 << (at % 64);
        }
    }
    let mut pairs = 0;
    for (at, own) in holders.iter().enumerate() {
        let meets = |other: &&Vec<u64>| own.iter().zip(*other).any(|(a, b)| a & b != 0);
        pairs += holders[..at].iter().filter(meets).count();
    }
    pairs
}
