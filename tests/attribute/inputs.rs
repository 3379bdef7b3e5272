//! `draw(..)`, `sequence[..]` and `permutation[..]`: the values that the body gets.

#![deny(warnings)]

use std::collections::{BTreeSet, VecDeque};

use ct_runtime::{Values, assume, combinatorial};
use proptest::prelude::*;

use crate::rows::{rows, suite};

#[derive(Values, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Op {
    Clear,
    Push(#[values(1, 2)] u8),
    Put { key: bool, last: bool },
}

#[derive(Values, Clone, Copy, PartialEq)]
enum Stage {
    Open,
    Bind,
    Listen,
}

fn draw(number: u8) -> u8 {
    number
}

#[combinatorial(
    cap = [1, 64],
    len = draw(0..cap),
    text = draw("[a-c]{1,4}"),
    bytes = draw(prop::collection::vec(any::<u8>(), len..=len)),
    twice = [len * 2],
    listed = [draw(7)],
    draws(8),
)]
fn drawn(cap: usize, len: usize, text: &str, bytes: Vec<u8>, twice: usize, listed: u8) {
    assume!(text != "a");
    assert!(len < cap && text.len() <= 4 && listed == 7);
    assert_eq!((bytes.len(), twice), (len, len * 2));
}

#[combinatorial(T = [u8, i64], value = draw(any::<T>()))]
#[tokio::test]
async fn generic<T: Arbitrary + PartialEq + Copy>(value: T) {
    let copy = value;
    tokio::task::yield_now().await;
    assert_eq!(copy, value);
}

#[combinatorial(
    ops = sequence(Op),
    few = sequence[push: Op::Push(each![1, 2]), Op::Clear, len = 2..=3],
    letters = sequence(['a', 'b'], len = 5),
    boxed = sequence[Box::new(1), Box::new("two")],
)]
fn sequences(ops: Vec<Op>, few: &[Op], letters: String, boxed: Vec<Box<dyn std::fmt::Debug>>) {
    assert!(ops.len() <= 8 && (2..=3).contains(&few.len()) && letters.len() == 5);
    assert!(boxed.iter().all(|step| ["1", "\"two\""].contains(&&*format!("{step:?}"))));
}

#[test]
fn a_step_with_fields_is_one_for_each_way_to_fill_them() {
    let steps =
        |at: usize| suite("sequences").inputs[at].sequence.as_ref().unwrap().steps.join(" ");
    let puts =
        "Op::Put(false, false) Op::Put(false, true) Op::Put(true, false) Op::Put(true, true)";
    assert_eq!(steps(0), format!("Op::Clear Op::Push(1) Op::Push(2) {puts}"));
    assert_eq!(steps(1), "push(1) push(2) Op::Clear");
}

fn open(log: &mut String) {
    log.push('o');
}

fn bind(log: &mut String) {
    log.push('b');
}

fn listen(log: &mut String) {
    log.push('l');
}

fn drop_root(log: &mut String) {
    log.push('d');
}

#[combinatorial(
    steps = permutation[open, bind, listen, drop_root],
    require(before(open, bind)),
    require(privileged => steps.before(bind, drop_root)),
    include(steps = [listen, open, drop_root, bind]),
)]
fn starts(steps: Vec<fn(&mut String)>, privileged: bool) {
    let mut log = String::new();
    for step in steps {
        step(&mut log);
    }
    assert_eq!(log.chars().collect::<BTreeSet<_>>().len(), 4);
    assert!(log.find('o') < log.find('b') && (!privileged || log.find('b') < log.find('d')));
}

#[combinatorial(stages = permutation(Stage), known(before(Stage::Listen, Stage::Open)))]
fn known_order(stages: VecDeque<Stage>) {
    let place = |wanted| stages.iter().position(|&stage| stage == wanted);
    assert!(place(Stage::Open) < place(Stage::Listen));
}

#[combinatorial(numbers = permutation[1, 2, 3, 4], strength(4, numbers))]
fn stronger(numbers: impl IntoIterator<Item = u8>) {
    assert_eq!(numbers.into_iter().sum::<u8>(), 10);
}

#[test]
fn the_cases_are_orders() {
    assert!(rows("starts").contains(&"[listen, open, drop_root, bind] false".into()));
    assert_eq!(rows("known_order").len(), 3 + 1);
    assert_eq!(rows("stronger").len(), 24);
}
