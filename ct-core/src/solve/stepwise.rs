//! The rules of a model, for algorithms that build a row value by value.
//!
//! The values of all factors are numbered in one run, factor by factor. Helpers count as factors here.

use std::ops::Range;

use super::budget::Budget;
use super::cnf::{Cnf, is_positive, variable_of};
use super::rule::{Rule, RuleSet};
use super::sat::Sat;
use crate::lean::CollectVec;
use crate::{Choice, FactorId, Row, ValueId};

/// The number of one value of one factor.
pub(crate) type Symbol = usize;

/// The numbering of the values.
#[derive(Clone)]
pub(crate) struct Symbols {
    /// For each factor its first symbol, and then the number of all.
    starts: Vec<Symbol>,
    choices: Vec<Choice>,
}

impl Symbols {
    fn new(levels: &[usize]) -> Self {
        let mut symbols = Symbols { starts: vec![0], choices: Vec::new() };
        for (factor, &count) in levels.iter().enumerate() {
            symbols.choices.extend((0..count as ValueId).map(|value| Choice { factor, value }));
            symbols.starts.push(symbols.choices.len());
        }
        symbols
    }

    pub(crate) fn count(&self) -> usize {
        self.choices.len()
    }

    pub(crate) fn factor_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn of(&self, factor: FactorId, value: ValueId) -> Symbol {
        self.starts[factor] + usize::from(value)
    }

    pub(crate) fn of_factor(&self, factor: FactorId) -> Range<Symbol> {
        self.starts[factor]..self.starts[factor + 1]
    }

    /// Those of the same factor, with `symbol` itself.
    pub(crate) fn siblings(&self, symbol: Symbol) -> Range<Symbol> {
        self.of_factor(self.choices[symbol].factor)
    }

    pub(crate) fn choice(&self, symbol: Symbol) -> Choice {
        self.choices[symbol]
    }

    pub(crate) fn in_row(&self, row: &[ValueId]) -> impl Iterator<Item = Symbol> {
        row.iter().zip(&self.starts).map(|(&value, start)| start + usize::from(value))
    }
}

/// What a decision has settled of one symbol.
#[derive(Clone, Copy)]
pub(crate) struct Settled {
    pub(crate) symbol: Symbol,
    pub(crate) is_taken: bool,
}

/// A row that is being built, and the rules that it has to satisfy.
pub(crate) struct Stepwise {
    pub(crate) symbols: Symbols,
    sat: Sat,
    /// The rules that are more than a list of pairs that exclude each other.
    long_rules: RuleSet,
    pub(crate) budget: Budget,
}

impl Stepwise {
    pub(super) fn new(levels: &[usize], rules: &[Rule], budget: &Budget) -> Self {
        let mut cnf = Cnf::new(&(0..levels.len()).collect_vec(), levels);
        for rule in rules {
            cnf.add_rule(rule);
        }
        let mut sat = Sat::new(cnf, budget.clone());
        sat.retreat(0);
        let is_long = |rule: &&Rule| rule.as_clause().is_none_or(|tests| tests.len() > 2);
        let long_rules = RuleSet::new(rules.iter().filter(is_long).cloned().collect_vec(), levels);
        Stepwise { symbols: Symbols::new(levels), sat, long_rules, budget: budget.clone() }
    }

    /// Puts `symbol` into the row, unless the rules plainly forbid that. Returns whether it is there.
    pub(crate) fn try_take(&mut self, symbol: Symbol) -> bool {
        self.sat.try_decide(symbol)
    }

    /// How many symbols have been taken that did not follow from earlier ones.
    pub(crate) fn depth(&self) -> usize {
        self.sat.depth()
    }

    /// Goes back to an earlier [`depth`](Stepwise::depth).
    pub(crate) fn retreat(&mut self, depth: usize) {
        self.sat.retreat(depth);
    }

    /// A mark from which [`settled_since`](Stepwise::settled_since) can list. Zero is before all.
    pub(crate) fn mark(&self) -> usize {
        self.sat.trail().len()
    }

    /// What has been taken or ruled out since `mark`.
    pub(crate) fn settled_since(&self, mark: usize) -> impl Iterator<Item = Settled> {
        let all = self.sat.trail()[mark..].iter();
        let all = all.map(|&literal| Settled {
            symbol: variable_of(literal),
            is_taken: is_positive(literal),
        });
        // The solver has further variables of its own.
        all.filter(|settled| settled.symbol < self.symbols.count())
    }

    /// A valid row with the `needed` symbols, with as many of those taken as can stay, and otherwise
    /// like `preferred`. The next row then starts empty.
    pub(crate) fn finish(&mut self, needed: &[Symbol], mut preferred: Row) -> Option<Row> {
        self.sat.complete(&mut preferred, needed).then_some(preferred)
    }

    /// Appends the long rules that `row` breaks, of those that its cell for `factor` puts at risk.
    pub(crate) fn add_broken(
        &mut self,
        row: &[ValueId],
        factor: FactorId,
        broken: &mut Vec<usize>,
    ) {
        self.long_rules.add_broken(row, factor, broken);
    }

    pub(crate) fn holds(&mut self, long_rule: usize, row: &[ValueId]) -> bool {
        self.long_rules.holds(long_rule, row)
    }

    /// The symbols of which any one satisfies a long rule, if it is as simple as that.
    pub(crate) fn ways_to_satisfy(&self, long_rule: usize) -> Option<impl Iterator<Item = Symbol>> {
        let tests = self.long_rules.rules[long_rule].as_clause()?;
        Some(tests.iter().flat_map(|test| {
            let symbols = self.symbols.of_factor(test.factor).zip(&test.passes);
            symbols.filter(|(_, passes)| **passes).map(|(symbol, _)| symbol)
        }))
    }

    /// The cost of all answers so far.
    pub(crate) fn work(&self) -> u64 {
        self.sat.work + self.long_rules.work
    }
}
