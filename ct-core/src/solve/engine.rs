//! The answers of a [`Solver`](super::Solver), for rows that have a cell for every helper too.

use super::budget::Budget;
use super::cnf::Cnf;
use super::compile::{HELPER_LEVELS, compile};
use super::repair::{Repaired, Repairer};
use super::rule::{Rule, RuleSet};
use super::sat::Sat;
use crate::model::Cube;
use crate::{Choice, Condition, FactorId, Row, SortOnce, ValueId};

/// Answers questions about a satisfiable set of conditions.
#[derive(Clone)]
pub(super) struct Engine {
    levels: Box<[usize]>,
    rules: RuleSet,
    repairer: Repairer,
    /// One search for each set of factors that rules connect.
    searches: Box<[Sat]>,
    /// For each rule, the position of the search that has it.
    search_of: Box<[usize]>,
    /// Some valid row.
    witness: Row,
}

impl Engine {
    /// The solver for these conditions, or `None` if no row satisfies them or `budget` is spent.
    pub(super) fn new(levels: &[usize], conditions: &[Condition], budget: &Budget) -> Option<Self> {
        let mut rules = Vec::new();
        for condition in conditions {
            rules.append(&mut compile(condition, levels));
        }
        let mut levels = levels.to_vec();
        for test in rules.iter().flat_map(Rule::tests) {
            levels.resize(levels.len().max(test.factor + 1), HELPER_LEVELS);
        }
        let levels = &levels[..];
        let mut searches = Vec::new();
        let mut search_of = vec![0; rules.len()];
        let mut witness = vec![0; levels.len()];
        for component in components(levels.len(), &rules) {
            let mut cnf = Cnf::new(&component.factors, levels);
            for rule in component.rules {
                cnf.add_rule(&rules[rule]);
                search_of[rule] = searches.len();
            }
            let mut search = Sat::new(cnf, budget.clone());
            let is_satisfiable = search.solve(&mut witness, &[], &[]);
            if !is_satisfiable {
                return None;
            }
            searches.push(search);
        }
        Some(Engine {
            levels: levels.into(),
            rules: RuleSet::new(rules, levels),
            repairer: Repairer::new(levels.len()),
            searches: searches.into(),
            search_of: search_of.into(),
            witness,
        })
    }

    /// How many values each factor has.
    #[inline(always)]
    pub(super) fn levels(&self) -> &[usize] {
        &self.levels
    }

    /// How many parts the gates of the rules have.
    pub(super) fn size(&self) -> usize {
        let gates = self.rules.rules.iter().flat_map(|rule| &rule.gates);
        gates.map(|gate| gate.tests.len() + gate.gates.len()).sum()
    }

    /// The same rules, for building rows value by value.
    #[cfg(feature = "large")]
    pub(super) fn stepwise(&self, budget: &Budget) -> super::Stepwise {
        super::Stepwise::new(&self.levels, &self.rules.rules, budget)
    }

    /// Some valid row.
    pub(super) fn witness(&self) -> &Row {
        &self.witness
    }

    /// The cost of all answers so far.
    pub(super) fn work(&self) -> u64 {
        self.rules.work + self.searches.iter().map(|search| search.work).sum::<u64>()
    }

    /// Whether `choice` can ever make a valid row invalid.
    pub(super) fn constrains(&self, choice: Choice) -> bool {
        !self.rules.at_risk(choice).is_empty()
    }

    /// Whether `row` is valid.
    pub(super) fn allows(&mut self, row: &[ValueId]) -> bool {
        self.rules.all_hold(row)
    }

    /// Whether the valid `row` would stay valid with `choice`. It is left as it was.
    pub(super) fn allows_change(&mut self, row: &mut [ValueId], choice: Choice) -> bool {
        let before = row[choice.factor];
        row[choice.factor] = choice.value;
        let broken = self.rules.first_broken(row, choice.factor);
        row[choice.factor] = before;
        broken.is_none()
    }

    /// Puts `choices` into the valid `row`, and changes other cells as validity demands, but none
    /// that `kept` flags (it may be empty). Returns whether it could. If not, `row` stays as it was.
    pub(super) fn impose(
        &mut self,
        row: &mut [ValueId],
        choices: &[Choice],
        kept: &[bool],
    ) -> bool {
        match self.repairer.repair(&mut self.rules, row, choices, kept) {
            Repaired::Yes => true,
            Repaired::Impossible => false,
            Repaired::Unsure => {
                let Some(found) = self.search(row, choices, kept) else { return false };
                row.copy_from_slice(&found);
                true
            }
        }
    }

    /// What [`Engine::impose`] is to make of the `valid` row, by a complete search.
    fn search(&mut self, valid: &[ValueId], choices: &[Choice], kept: &[bool]) -> Option<Row> {
        let mut row = with_choices(valid, choices);
        for choice in choices {
            let Some(rule) = self.rules.first_broken(&row, choice.factor) else { continue };
            let is_solved = self.searches[self.search_of[rule]].solve(&mut row, choices, kept);
            if !is_solved {
                return None;
            }
        }
        Some(row)
    }

    /// Whether some valid row has all of `choices`.
    pub(super) fn is_possible(&mut self, choices: &[Choice]) -> bool {
        let mut witness = std::mem::take(&mut self.witness);
        let is_possible = self.impose(&mut witness, choices, &[]);
        self.witness = witness;
        is_possible
    }

    /// The possible `choices`, followed by others that every valid row with them has.
    pub(super) fn closure(&mut self, choices: &[Choice]) -> Vec<Choice> {
        let mut closure = choices.to_vec();
        let mut asked = Vec::new();
        for &choice in choices {
            let Some(&rule) = self.rules.at_risk(choice).first() else { continue };
            let search = self.search_of[rule];
            if !asked.contains(&search) {
                asked.push(search);
                self.searches[search].add_consequences(&mut closure);
            }
        }
        closure
    }

    /// A valid row with all of `choices` that differs little from `preferred`, valid or not.
    pub(super) fn nearest(&mut self, preferred: &[ValueId], choices: &[Choice]) -> Option<Row> {
        let row = with_choices(preferred, choices);
        self.make_valid(row, &|search, row| search.solve(row, choices, &[]))
    }

    /// A valid row in `cube` that differs little from `preferred`, valid or not.
    pub(super) fn nearest_within(&mut self, preferred: &[ValueId], cube: &Cube) -> Option<Row> {
        let mut row = preferred.to_vec();
        for side in cube.sides() {
            if !side.has(row[side.factor]) {
                let values = side.values();
                row[side.factor] = values[usize::from(row[side.factor]) % values.len()];
            }
        }
        self.make_valid(row, &|search, row| search.solve_within(row, cube))
    }

    /// `row`, after `solve` has been applied wherever it breaks a rule.
    fn make_valid(
        &mut self,
        mut row: Row,
        solve: &dyn Fn(&mut Sat, &mut Row) -> bool,
    ) -> Option<Row> {
        for (rule, &search) in self.search_of.iter().enumerate() {
            if self.rules.holds(rule, &row) {
                continue;
            }
            let is_solved = solve(&mut self.searches[search], &mut row);
            if !is_solved {
                return None;
            }
        }
        Some(row)
    }
}

fn with_choices(row: &[ValueId], choices: &[Choice]) -> Row {
    let mut row = row.to_vec();
    for choice in choices {
        row[choice.factor] = choice.value;
    }
    row
}

/// Factors that rules connect, and those rules. No other rule has any of the factors.
#[derive(Default)]
struct Component {
    /// Ascending.
    factors: Vec<FactorId>,
    rules: Vec<usize>,
}

fn components(factor_count: usize, rules: &[Rule]) -> Vec<Component> {
    // A factor's list is emptied when the factor is placed.
    let mut rules_on = vec![Vec::new(); factor_count];
    for (id, rule) in rules.iter().enumerate() {
        for test in rule.tests() {
            rules_on[test.factor].push(id);
        }
    }
    let mut is_placed = vec![false; rules.len()];
    let mut components = Vec::new();
    for start in 0..rules.len() {
        if is_placed[start] {
            continue;
        }
        let mut component = Component::default();
        let mut reached = vec![start];
        while let Some(id) = reached.pop() {
            if is_placed[id] {
                continue;
            }
            is_placed[id] = true;
            component.rules.push(id);
            for test in rules[id].tests() {
                if !rules_on[test.factor].is_empty() {
                    component.factors.push(test.factor);
                    reached.append(&mut rules_on[test.factor]);
                }
            }
        }
        component.factors.order();
        components.push(component);
    }
    components
}
