//! The rows that go first: those with a recent cause, or with one of its siblings.
//!
//! A *sibling* is a cause with one value changed. If `os = mac, tls = true` failed last time, that is
//! the best guess for this time. If it passes now, the fault may have moved to `os = linux, tls = true`
//! or to `os = mac, tls = false`. A second row with the cause itself would show nothing new.

use crate::{Choice, Row, Schema, ValueId};

/// What all siblings weigh together. Each cause weighs 1, so no siblings put off a cause.
const ALL_SIBLINGS: f64 = 0.5;

/// Past so many rows for siblings, a new fault is the better guess. Each pick looks at every row.
const MAX_SIBLING_ROWS: usize = 16;

/// A schema that may fail in this run.
struct Guess {
    schema: Schema,
    weight: f64,
}

/// Moves to the front a few rows that have all of `causes` between them, and then rows with their
/// siblings. Returns how many it has moved.
pub(super) fn move_to_front(rows: &mut [Row], causes: &[Schema], levels: &[usize]) -> usize {
    let mut guesses = Vec::new();
    for cause in causes {
        guesses.push(Guess { schema: cause.clone(), weight: 1.0 });
        guesses.append(&mut siblings(cause, levels, ALL_SIBLINGS / causes.len() as f64));
    }
    let mut leading = 0;
    while leading < causes.len() + MAX_SIBLING_ROWS
        && let Some(best) = likeliest(&rows[leading..], &guesses)
    {
        rows[leading..=leading + best].rotate_right(1);
        guesses.retain(|guess| !guess.schema.is_in(&rows[leading]));
        leading += 1;
    }
    leading
}

/// The siblings of `cause`, which share the weight `total`, each factor alike.
fn siblings(cause: &Schema, levels: &[usize], total: f64) -> Vec<Guess> {
    let mut siblings = Vec::new();
    for own in cause.choices() {
        let others = levels[own.factor] - 1;
        let weight = total / (cause.degree() * others) as f64;
        for value in 0..levels[own.factor] {
            let changed = Choice { factor: own.factor, value: value as ValueId };
            if changed != *own {
                siblings.push(Guess { schema: cause.with(changed), weight });
            }
        }
    }
    siblings
}

/// The position of the first row with the greatest weight of guesses, unless none has any.
fn likeliest(rows: &[Row], guesses: &[Guess]) -> Option<usize> {
    let mut best = None;
    let mut greatest = 0.0;
    for (position, row) in rows.iter().enumerate() {
        let own = guesses.iter().filter(|guess| guess.schema.is_in(row));
        let weight: f64 = own.map(|guess| guess.weight).sum();
        if weight > greatest {
            best = Some(position);
            greatest = weight;
        }
    }
    best
}
