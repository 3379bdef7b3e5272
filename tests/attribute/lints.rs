//! Lint attributes work as on any function, and an expansion needs none of its own.

#![forbid(unused_imports, dead_code, unfulfilled_lint_expectations)]
#![deny(warnings)]

use ct_runtime::{Values, combinatorial};

#[derive(Values, Clone, Copy)]
enum Speed {
    Slow,
    Fast,
}

#[deprecated]
const OLD_SIZE: u8 = 1;

#[combinatorial(size = [OLD_SIZE, 2])]
#[expect(deprecated)]
fn expects_a_lint_for_a_value(size: u8, speed: Speed) {
    assert!(size + speed as u8 <= 3);
}

#[combinatorial]
fn allows_a_lint_in_its_body(flag: bool) {
    #![allow(unused_mut)]
    let mut count = u8::from(flag);
    assert!(count < 2);
}

#[combinatorial]
#[tokio::test]
#[expect(unused_variables)]
async fn expects_a_lint_in_its_body(speed: Speed, unused: bool) {
    assert!((speed as u8) < 2);
}
