//! Taking rows away, and moving steps in the others until all is covered again.
//!
//! Each move covers one lost demand, by moving one of its steps in one row, where that costs least.
//! If that gains nothing, all lost demands weigh more, which gets the search out of its local optima.

use super::table::{Demand, Entry, Table};
use crate::rng::Rng;

/// For how many moves a step that has been moved stays where it is.
const TENURE: u64 = 2;

/// For up to so many steps alone, the fewest rows that a long search finds for every three.
const FEWEST_ROWS: [(usize, usize); 5] = [(4, 6), (5, 7), (8, 8), (10, 9), (12, 10)];

/// The budget is so many times as large if that goal is known. Little of it is then spent in vain.
const PATIENCE: u64 = 5;

/// One step of one row, from one place to another.
#[derive(Clone, Copy)]
struct Move {
    at: usize,
    from: usize,
    to: usize,
}

/// Removes rows but the first `needed`, for as long as the `budget` lasts.
pub(super) fn shrink(table: &mut Table, needed: usize, budget: u64, rng: &mut Rng) {
    let goal = goal(table);
    let limit = table.counts.work + budget * if goal.is_some() { PATIENCE } else { 1 };
    // Without constraints, each order of any steps takes a row of its own.
    let orders =
        if table.model.constraints.is_empty() { (1..=table.strength).product() } else { 1 };
    let least = goal.unwrap_or(orders).max(needed);
    let mut best = table.entries.clone();
    // What the start has covered only for a moment is not asked for.
    forget_lost(table);
    while table.entries.len() > least && table.counts.work < limit {
        let own_demands = |&at: &usize| {
            let demands = table.demands_in(&table.entries[at]);
            demands.into_iter().filter(|&demand| table.counts.rows[demand] == 1).count()
        };
        let least_needed = (needed..table.entries.len()).min_by_key(own_demands);
        table.remove(least_needed.expect("there is such a row"));
        if !repair(table, limit, rng) {
            break;
        }
        best.clone_from(&table.entries);
    }
    table.entries = best;
}

fn forget_lost(table: &mut Table) {
    table.counts.lost.clear();
    table.counts.is_in_lost.fill(false);
}

fn goal(table: &Table) -> Option<usize> {
    let model = table.model;
    let is_alone =
        model.constraints.is_empty() && model.factors.len() == table.permutation.factors().len();
    let (_, rows) = FEWEST_ROWS.into_iter().find(|&(steps, _)| table.steps <= steps)?;
    (is_alone && table.strength == 3).then_some(rows)
}

/// Returns whether it covered every lost demand before the work reached `limit`.
fn repair(table: &mut Table, limit: u64, rng: &mut Rng) -> bool {
    let mut moved_at = vec![0; table.entries.len() * table.steps];
    let mut time = TENURE;
    while let Some(number) = lost_demand(table, rng) {
        if table.counts.work >= limit {
            return false;
        }
        time += 1;
        let demand = table.demand(number).expect("a row has had it");
        let cost_before = table.counts.cost;
        let mut best = None;
        let mut least_cost = i64::MAX;
        let mut ties = 0;
        for candidate in moves_for(&demand, table) {
            let Move { at, from, to } = candidate;
            if moved_at[at * table.steps + table.entries[at].order[from]] + TENURE >= time {
                continue;
            }
            table.shift(at, from, to);
            let cost = table.counts.cost;
            if cost <= least_cost && table.is_valid(at) {
                ties = if cost < least_cost { 1 } else { ties + 1 };
                least_cost = cost;
                if rng.below(ties) == 0 {
                    best = Some(candidate);
                }
            }
            table.shift(at, to, from);
        }
        if let Some(Move { at, from, to }) = best {
            moved_at[at * table.steps + table.entries[at].order[from]] = time;
            table.shift(at, from, to);
        }
        if least_cost >= cost_before {
            weigh_lost(table);
        }
        table.counts.work += table.entries.len() as u64 * table.steps as u64;
    }
    true
}

fn weigh_lost(table: &mut Table) {
    let counts = &mut table.counts;
    counts.work += counts.lost.len() as u64;
    let mut lost = &counts.lost[..];
    while let [demand, rest @ ..] = lost {
        counts.weights[*demand] += (counts.rows[*demand] == 0) as u32;
        lost = rest;
    }
}

/// A random demand that no row covers.
fn lost_demand(table: &mut Table, rng: &mut Rng) -> Option<usize> {
    let counts = &mut table.counts;
    while !counts.lost.is_empty() {
        let at = rng.below(counts.lost.len());
        let demand = counts.lost[at];
        if counts.rows[demand] == 0 {
            return Some(demand);
        }
        counts.is_in_lost[demand] = false;
        counts.lost.swap_remove(at);
    }
    None
}

/// The shortest moves of one step that give some row `demand`.
fn moves_for(demand: &Demand, table: &Table) -> Vec<Move> {
    let mut moves = Vec::new();
    let steps = &demand.steps[..];
    let places = &mut vec![0; steps.len()][..];
    for (at, Entry { order, contexts, covers_steps, .. }) in table.entries.iter().enumerate() {
        if !demand.context.map_or(*covers_steps, |context| contexts.contains(&context)) {
            continue;
        }
        let mut member = 0;
        while member < steps.len() {
            places[member] = 0;
            while order[places[member]] != steps[member] {
                places[member] += 1;
            }
            member += 1;
        }
        while member > 0 {
            member -= 1;
            if !is_ascending_without(places, member) {
                continue;
            }
            let from = places[member];
            let is_early = member > 0 && from < places[member - 1];
            moves.push(Move {
                at,
                from,
                to: if is_early { places[member - 1] } else { places[member + 1] },
            });
        }
    }
    moves
}

fn is_ascending_without(places: &[usize], left_out: usize) -> bool {
    let mut least = 0;
    let mut at = 0;
    while at < places.len() {
        if at != left_out {
            if places[at] < least {
                return false;
            }
            least = places[at];
        }
        at += 1;
    }
    true
}
