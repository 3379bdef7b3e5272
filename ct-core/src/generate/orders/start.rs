//! Enough rows to cover all that is wanted: a construction, and then one row at a time.
//!
//! The construction is Tarui's. Each step gets a set of numbers, none of which holds another. Each
//! number gives two rows: the steps that have it and then the rest, both parts ascending in one row and
//! descending in the other. For any `a b c`, some number is `a`'s and not `c`'s. Whichever part `b` is
//! in, one of its two rows has the three in order.

use super::table::{Demand, Line, Table};
use crate::lean::CollectVec;
use crate::rng::Rng;
use crate::solve::Solver;
use crate::{Choice, Row, StepId};

/// Adds rows to `table` until it has every demand that a valid row can have.
pub(super) fn complete(table: &mut Table, solver: &mut Solver, rng: &mut Rng) {
    let mut hosts = table.entries.iter().filter(|entry| entry.covers_steps).collect_vec();
    if hosts.is_empty() {
        hosts.extend(&table.entries);
    }
    let hosts: Vec<Row> = hosts.into_iter().map(|entry| entry.line.row.clone()).collect_vec();
    if table.strength == 3 {
        for (order, host) in construction(table.steps).iter().zip(hosts.iter().cycle()) {
            let mut row = host.clone();
            table.permutation.set_order(&mut row, order);
            let row = solver.nearest(&row, &[]).unwrap_or_else(|| host.clone());
            table.push(Line { row, locked: Vec::new() });
        }
    }

    let mut pairs = PossiblePairs::default();
    for number in 0..table.counts.rows.len() {
        if table.counts.rows[number] == 0
            && let Some(demand) = table.demand(number)
            && pairs.allow(&table.permutation.choices(&demand.steps), solver)
        {
            let host = &hosts[rng.below(hosts.len())];
            add_row_for(&demand, host, table, solver, rng);
        }
    }
}

/// Orders in which any three of so many `steps` occur in every way.
fn construction(steps: usize) -> Vec<Vec<StepId>> {
    let halves = |size: u32| (0..1u32 << size).filter(move |set| set.count_ones() == size / 2);
    let size =
        (1..).find(|&size| halves(size).count() >= steps).expect("the sets grow without end");
    let sets: Vec<u32> = halves(size).collect_vec();
    let mut orders = Vec::new();
    for number in 0..size {
        let has_it = |step: &StepId| sets[*step] >> number & 1 == 1;
        let (mut first, mut second): (Vec<StepId>, Vec<StepId>) = (0..steps).partition(has_it);
        orders.push([&first[..], &second].concat());
        first.reverse();
        second.reverse();
        orders.push([first, second].concat());
    }
    orders
}

/// Which pairs some valid row has. Nearly all impossible demands have one that none has.
#[derive(Default)]
struct PossiblePairs(Vec<[Option<bool>; 2]>);

impl PossiblePairs {
    fn allow(&mut self, choices: &[Choice], solver: &mut Solver) -> bool {
        self.0.resize(solver.levels().len(), [None; 2]);
        choices.iter().all(|&choice| {
            let known = &mut self.0[choice.factor][usize::from(choice.value)];
            *known.get_or_insert_with(|| solver.is_possible(&[choice]))
        })
    }
}

/// Adds a row like `host` that has `demand` and many others, if a valid row can have it.
fn add_row_for(demand: &Demand, host: &Row, table: &mut Table, solver: &mut Solver, rng: &mut Rng) {
    let locked = table.permutation.choices(&demand.steps);
    let context = demand.context.map_or(&[][..], |context| &table.contexts.all[context]);
    let mut row = host.clone();
    table.permutation.set_order(&mut row, &rng.permutation(table.steps));
    let Some(row) = table.contexts.row_with(context, &locked, &row, solver) else { return };
    table.push(Line { row, locked });

    let at = table.entries.len() - 1;
    loop {
        let cost_before = table.counts.cost;
        for step in 0..table.steps {
            put_in_best_place(table, at, step);
        }
        if table.counts.cost == cost_before {
            break;
        }
    }
    table.entries[at].line.locked.clear();
}

fn put_in_best_place(table: &mut Table, at: usize, step: StepId) {
    let order = &table.entries[at].order;
    let start = order.iter().position(|&other| other == step).expect("an order has every step");
    let mut best_place = start;
    let mut least_cost = table.counts.cost;
    table.shift(at, start, 0);
    for place in 0..table.steps {
        table.shift(at, place.saturating_sub(1), place);
        if table.counts.cost < least_cost && table.is_valid(at) {
            best_place = place;
            least_cost = table.counts.cost;
        }
    }
    table.shift(at, table.steps - 1, best_place);
}
