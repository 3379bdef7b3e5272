//! A number for each few steps in one order, which has the steps as its digits.

use crate::StepId;

/// Adds the number of each choice of `size` steps from `order`, after the `digits` so far.
pub(crate) fn add_numbers(
    mut order: &[StepId],
    size: usize,
    base: usize,
    digits: usize,
    numbers: &mut Vec<usize>,
) {
    while let [step, rest @ ..] = order {
        order = rest;
        if size == 1 {
            numbers.push(digits * base + *step);
        } else {
            add_numbers(rest, size - 1, base, digits * base + *step, numbers);
        }
    }
}

/// The steps that the last `size` digits of `number` are, unless one of them comes twice.
pub(crate) fn steps_of(mut number: usize, size: usize, base: usize) -> Option<Vec<StepId>> {
    let mut steps = vec![0; size];
    for at in (0..size).rev() {
        steps[at] = number % base;
        number /= base;
        if steps[at + 1..].contains(&steps[at]) {
            return None;
        }
    }
    Some(steps)
}
