//! The inputs that rows are run with: a sequence of steps or a drawn value, for each such parameter.
//!
//! An input is never sent as a value, which could be anything. It is a [`Pick`] for each parameter, from
//! which any process can make it again.

mod pick;
mod random;

use ct_core::lean::CollectVec;
use ct_core::{Given, Outcome, ValueId};

use crate::suite::{Input, Suite};
pub(crate) use pick::{Draw, Pick};
pub(crate) use random::Random;

/// A known bug may need an input as rare as those that exploring finds. Its case ends at the first.
const INPUTS_FOR_A_KNOWN_BUG: usize = 1_000;

/// How many inputs a case is run with.
pub(crate) fn count(suite: &Suite) -> usize {
    let of_parameter = |input: &Input| match &input.sequence {
        Some(sequence) => sequence.covering.len(),
        None => suite.settings.draws,
    };
    suite.inputs.iter().map(of_parameter).max().unwrap_or(1)
}

/// How many `row` is run with.
fn count_for(suite: &Suite, row: &[ValueId]) -> usize {
    let is_known = suite.cases.iter().any(|case| case.known.is_some() && case.row == row);
    if is_known { count(suite).max(INPUTS_FOR_A_KNOWN_BUG) } else { count(suite) }
}

/// Those of `row`, which the seed and the row fix. They have every covering sequence.
pub(crate) fn of_row(suite: &Suite, row: &[ValueId]) -> Vec<Vec<Pick>> {
    let random = &mut Random::new(suite.settings.seed);
    for &value in row {
        random.stir(value.into());
    }
    let mut inputs = vec![Vec::new(); count_for(suite, row)];
    for (position, input) in suite.inputs.iter().enumerate() {
        // Offset each later sequence, so that rows pair them differently.
        let offset = if position == 0 { 0 } else { random.below(inputs.len()) };
        for (number, picks) in inputs.iter_mut().enumerate() {
            picks.push(match &input.sequence {
                Some(sequence) if number < sequence.covering.len() => {
                    let steps = sequence.covering[(number + offset) % sequence.covering.len()];
                    Pick::Steps(steps.iter().map(|&step| step.into()).collect_vec())
                }
                _ => Pick::random(input, random),
            });
        }
    }
    inputs
}

/// A new one.
pub(crate) fn fresh(suite: &Suite, random: &mut Random) -> Vec<Pick> {
    suite.inputs.iter().map(|input| Pick::random(input, random)).collect_vec()
}

/// The outcome of a row that `run` gives each of `inputs`: its first failure, or a pass if any passes.
pub(crate) fn run_each<E>(
    inputs: Vec<Vec<Pick>>,
    run: &mut dyn FnMut(Vec<Pick>) -> Result<Outcome, E>,
) -> Result<Outcome, E> {
    let mut outcome = Outcome::Unresolved;
    for picks in inputs {
        match run(picks)? {
            Outcome::Pass => outcome = Outcome::Pass,
            Outcome::Unresolved => {}
            failure => return Ok(failure),
        }
    }
    Ok(outcome)
}

pub(crate) fn encode(suite: &Suite, picks: &[Pick]) -> Vec<String> {
    suite.inputs.iter().zip(picks).map(|(input, pick)| pick.code(input)).collect_vec()
}

/// The reverse, for codes that this binary wrote.
pub(crate) fn decode(suite: &Suite, codes: &[String]) -> Vec<Pick> {
    let pick = |(input, code): (&Input, &String)| {
        Pick::take(input, &mut code.as_str()).expect("it is our code")
    };
    suite.inputs.iter().zip(codes).map(pick).collect_vec()
}

pub(crate) fn codes(input: &[Given]) -> Vec<String> {
    input.iter().map(|given| given.code.clone()).collect_vec()
}

/// The picks of `input`, where a draw takes whatever value its seed and its moves give.
pub(crate) fn unchecked(suite: &Suite, input: &[Given]) -> Vec<Pick> {
    let mut picks = decode(suite, &codes(input));
    for pick in &mut picks {
        if let Pick::Draw(draw) = pick {
            draw.check = None;
        }
    }
    picks
}

/// What can be said of `picks` before any value is made: their codes.
pub(crate) fn describe(suite: &Suite, picks: &[Pick]) -> Vec<Given> {
    let given = |(input, code): (&Input, String)| Given {
        name: input.name.into(),
        text: code.clone(),
        code,
    };
    suite.inputs.iter().zip(encode(suite, picks)).map(given).collect_vec()
}
