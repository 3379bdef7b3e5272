//! Which rows are valid, and the nearest valid row to one that is not.
//!
//! Most changes to a valid row break nothing, which the few rules on the changed cell show. Most of
//! the rest are mended on the spot. Only then does a complete search run, and only on the factors
//! connected to the broken rule.

mod mend;
mod rule;
mod sat;

use crate::{Choice, Condition, FactorId, Row, SortOnce, ValueId};
use mend::Mended;
use rule::Rule;
use sat::Sat;

/// Answers questions about a satisfiable set of conditions.
#[derive(Clone)]
pub(crate) struct Solver {
    levels: Box<[usize]>,
    rules: Box<[Rule]>,
    /// For each factor and value, the rules that changing to it may break.
    endangered: Box<[Box<[Vec<usize>]>]>,
    /// For each rule, the search over the factors connected to it.
    search_of: Box<[usize]>,
    searches: Box<[Sat]>,
    /// Some valid row.
    witness: Row,
    truths: Box<[bool]>,
    /// The cells that the latest mending changed, as they were.
    undo: Vec<Choice>,
    /// Rules that it has broken, some perhaps mended since.
    broken: Vec<usize>,
    /// How many mendings there have been, and for each factor, the latest that fixed its value.
    attempt: u64,
    locked_in: Box<[u64]>,
    /// Gates evaluated so far, as a measure of cost.
    work: u64,
}

impl Solver {
    /// The solver for these conditions, or `None` if no row satisfies them.
    pub(crate) fn new(levels: &[usize], conditions: &[Condition]) -> Option<Self> {
        let rules: Vec<Rule> =
            conditions.iter().flat_map(|each| Rule::compile(each, levels)).collect();
        let mut endangered: Box<[Box<[Vec<usize>]>]> =
            levels.iter().map(|&n| vec![vec![]; n].into()).collect();
        for (id, rule) in rules.iter().enumerate() {
            for test in rule.tests() {
                for (list, &passes) in endangered[test.factor].iter_mut().zip(&test.passes) {
                    if !passes && list.last() != Some(&id) {
                        list.push(id);
                    }
                }
            }
        }
        let mut search_of = vec![0; rules.len()];
        let mut searches = Vec::new();
        for (factors, members) in components(levels.len(), &rules) {
            members.iter().for_each(|&rule| search_of[rule] = searches.len());
            let members: Vec<&Rule> = members.iter().map(|&rule| &rules[rule]).collect();
            searches.push(Sat::new(&factors, levels, &members));
        }
        let mut witness = vec![0; levels.len()];
        let satisfiable = searches.iter_mut().all(|search| search.solve(&mut witness, &[], &[]));
        satisfiable.then(|| Solver {
            levels: levels.into(),
            truths: vec![false; rules.iter().map(|rule| rule.0.len()).max().unwrap_or(0)].into(),
            rules: rules.into(),
            endangered,
            search_of: search_of.into(),
            searches: searches.into(),
            witness,
            undo: Vec::new(),
            broken: Vec::new(),
            attempt: 0,
            locked_in: vec![0; levels.len()].into(),
            work: 0,
        })
    }

    pub(crate) fn levels(&self) -> &[usize] {
        &self.levels
    }

    /// Some valid row.
    pub(crate) fn witness(&self) -> &Row {
        &self.witness
    }

    /// The cost of all answers so far.
    pub(crate) fn work(&self) -> u64 {
        self.work + self.searches.iter().map(|search| search.work).sum::<u64>()
    }

    /// Whether `choice` can ever make a valid row invalid.
    pub(crate) fn constrains(&self, choice: Choice) -> bool {
        !self.endangered[choice.factor][choice.value as usize].is_empty()
    }

    pub(crate) fn allows(&mut self, row: &[ValueId]) -> bool {
        self.rules.iter().all(|rule| rule.holds(row, &mut self.truths))
    }

    /// Whether the valid `row` would stay valid with `choice`.
    pub(crate) fn allows_change(&mut self, row: &mut [ValueId], choice: Choice) -> bool {
        let before = row[choice.factor];
        row[choice.factor] = choice.value;
        let allowed = self.broken_by(row, choice).is_none();
        row[choice.factor] = before;
        allowed
    }

    /// Puts `choices` into the valid `row`, and changes other cells as validity demands, but none
    /// that `kept` flags (it may be empty). If that is impossible, `row` stays as it was.
    pub(crate) fn impose(
        &mut self,
        row: &mut [ValueId],
        choices: &[Choice],
        kept: &[bool],
    ) -> bool {
        let mended = self.mend(row, choices, kept);
        if mended == Mended::Yes {
            return true;
        }
        self.undo.iter().for_each(|before| row[before.factor] = before.value);
        let found = (mended == Mended::Unsure).then(|| self.search(row, choices, kept)).flatten();
        found.map(|found| row.copy_from_slice(&found)).is_some()
    }

    fn search(&mut self, valid: &[ValueId], choices: &[Choice], kept: &[bool]) -> Option<Row> {
        let mut row = valid.to_vec();
        choices.iter().for_each(|choice| row[choice.factor] = choice.value);
        for &choice in choices {
            if let Some(rule) = self.broken_by(&row, choice) {
                self.searches[self.search_of[rule]].solve(&mut row, choices, kept).then_some(())?;
            }
        }
        Some(row)
    }

    /// Whether some valid row has all of `choices`.
    pub(crate) fn is_possible(&mut self, choices: &[Choice]) -> bool {
        let mut witness = std::mem::take(&mut self.witness);
        let possible = self.impose(&mut witness, choices, &[]);
        self.witness = witness;
        possible
    }

    /// The possible `choices`, followed by others that every valid row with them has.
    pub(crate) fn closure(&mut self, choices: &[Choice]) -> Vec<Choice> {
        let (mut closure, mut asked) = (choices.to_vec(), Vec::new());
        for choice in choices {
            let Some(&rule) = self.endangered[choice.factor][choice.value as usize].first() else {
                continue;
            };
            if !asked.contains(&self.search_of[rule]) {
                asked.push(self.search_of[rule]);
                self.searches[self.search_of[rule]].add_consequences(&mut closure);
            }
        }
        closure
    }

    /// A valid row with all of `choices` that differs little from `preferred`, valid or not.
    pub(crate) fn nearest(&mut self, preferred: &[ValueId], choices: &[Choice]) -> Option<Row> {
        let mut row = preferred.to_vec();
        choices.iter().for_each(|choice| row[choice.factor] = choice.value);
        for (rule, &search) in self.rules.iter().zip(&self.search_of) {
            if !rule.holds(&row, &mut self.truths)
                && !self.searches[search].solve(&mut row, choices, &[])
            {
                return None;
            }
        }
        Some(row)
    }

    fn broken_by(&mut self, row: &[ValueId], choice: Choice) -> Option<usize> {
        let mut rules = self.endangered[choice.factor][choice.value as usize].as_slice();
        while let [rule, rest @ ..] = rules {
            self.work += self.rules[*rule].0.len() as u64;
            if !self.rules[*rule].holds(row, &mut self.truths) {
                return Some(*rule);
            }
            rules = rest;
        }
        None
    }
}

/// The sets of factors that rules connect, each with its rules.
fn components(factor_count: usize, rules: &[Rule]) -> Vec<(Vec<FactorId>, Vec<usize>)> {
    let mut rules_on = vec![Vec::new(); factor_count];
    for (id, rule) in rules.iter().enumerate() {
        rule.tests().for_each(|test| rules_on[test.factor].push(id));
    }
    let mut placed = vec![false; rules.len()];
    let mut components = Vec::new();
    for start in 0..rules.len() {
        let (mut factors, mut members, mut pending) = (Vec::new(), Vec::new(), vec![start]);
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut placed[id], true) {
                continue;
            }
            members.push(id);
            for test in rules[id].tests() {
                if !rules_on[test.factor].is_empty() {
                    factors.push(test.factor);
                    pending.append(&mut rules_on[test.factor]);
                }
            }
        }
        if !members.is_empty() {
            factors.order();
            components.push((factors, members));
        }
    }
    components
}
