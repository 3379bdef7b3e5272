//! A value from one of proptest's strategies.

use std::any::type_name;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestCaseError, TestRng, TestRunner};

use super::leave::{Refusal, assume};
use super::running;
use crate::input::{Draw, Pick, Random};

/// The value that `strategy` has in the running row's input, for the parameter at `position` there.
pub fn draw<S: Strategy>(position: usize, strategy: S) -> S::Value {
    let running = running::current().expect("only a running row draws");
    let Pick::Draw(draw) = &running.picks[position] else { unreachable!("it is drawn") };
    let name = running.suite.inputs[position].name;
    let mut tree = match strategy.new_tree(&mut runner(draw.seed)) {
        Ok(tree) => tree,
        Err(why) => {
            Refusal::NoValue.raise(&format!("the strategy of `{name}` gave no value: {why}"))
        }
    };
    for &is_simpler in &draw.moves {
        let has_moved = if is_simpler { tree.simplify() } else { tree.complicate() };
        if !has_moved && draw.check.is_some() {
            refuse_another_value(name);
        } else if !has_moved {
            Refusal::ShrunkTooFar.raise(&format!("`{name}` cannot be shrunk so"));
        }
    }
    let value = tree.current();
    let text = format!("{value:?}");
    let check = checksum(&text);
    if draw.check.is_some_and(|held| held != check) {
        refuse_another_value(name);
    }
    running.show(position, text, &Pick::Draw(Draw { check: Some(check), ..draw.clone() }));
    value
}

/// A strategy that uses the row's values, or has been edited, may not give the value that is held.
fn refuse_another_value(name: &str) -> ! {
    let why = format!("the strategy of `{name}` no longer gives its input, so nothing was tested");
    Refusal::AnotherValue.raise(&why)
}

/// Skips the input if `error` is what `prop_assume!` returns.
pub(super) fn skip_if_rejected<E>(error: &str) {
    // `E` may borrow, and so has no `TypeId`.
    assume(type_name::<E>() != type_name::<TestCaseError>() || !error.starts_with("Reject("));
}

fn runner(seed: u32) -> TestRunner {
    let random = &mut Random::new(seed.into());
    let bytes = [random.word().to_le_bytes(), random.word().to_le_bytes()].concat();
    TestRunner::new_with_rng(Config::default(), TestRng::from_seed(RngAlgorithm::XorShift, &bytes))
}

/// The order of the words does not count, since a hash map prints in another in each process.
fn checksum(text: &str) -> u16 {
    let mut sum = 0u16;
    for word in text.split([' ', ',', '{', '}']) {
        let mut hash = Random::new(0);
        for byte in word.bytes() {
            hash.stir(byte.into());
        }
        sum = sum.wrapping_add(hash.word() as u16);
    }
    sum
}
