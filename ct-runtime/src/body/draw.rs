//! A value from one of proptest's strategies.

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::leave::{SHRUNK, assume, refuse};
use super::running;
use crate::input::{Draw, Pick, Random};

/// The value that `strategy` has in the running row's input, for the parameter at `position` there.
pub fn draw<S: Strategy>(position: usize, strategy: S) -> S::Value {
    let running = running::current().expect("only a running row draws");
    let Pick::Draw(draw) = &running.picks[position] else { unreachable!("it is drawn") };
    let name = running.suite.inputs[position].name;
    let mut tree = match strategy.new_tree(&mut runner(draw.seed)) {
        Ok(tree) => tree,
        Err(why) => refuse("strategy", &format!("the strategy of `{name}` gave no value: {why}")),
    };
    for &is_simpler in &draw.moves {
        let has_moved = if is_simpler { tree.simplify() } else { tree.complicate() };
        if !has_moved {
            assume(draw.check.is_none());
            refuse(SHRUNK, &format!("`{name}` cannot be shrunk so"));
        }
    }
    let value = tree.current();
    let text = format!("{value:?}");
    let check = checksum(&text);
    // A strategy that uses the row's values, or has been edited, may give another value.
    assume(draw.check.is_none_or(|held| held == check));
    running.show(position, text, &Pick::Draw(Draw { check: Some(check), ..draw.clone() }));
    value
}

fn runner(seed: u32) -> TestRunner {
    let random = &mut Random::new(seed.into());
    let bytes = [random.word().to_le_bytes(), random.word().to_le_bytes()].concat();
    TestRunner::new_with_rng(Config::default(), TestRng::from_seed(RngAlgorithm::XorShift, &bytes))
}

/// The order of the bytes does not count, since a hash map prints in another in each process.
fn checksum(text: &str) -> u16 {
    let mut sum = 0u16;
    for byte in text.bytes() {
        sum = sum.wrapping_add(Random::new(byte.into()).word() as u16);
    }
    sum
}
