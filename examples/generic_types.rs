//! Types and constants as factors, with a known bug that is kept under watch.
//!
//! Run it with `cargo run --example generic_types`. Every case passes.

use ct_runtime::{Values, combinatorial};

#[derive(Values, Clone, Copy)]
enum Order {
    Rising,
    Falling,
}

/// The mean of `values`, which overflows a small type.
fn mean<T: Copy + From<u8> + std::iter::Sum + std::ops::Div<Output = T>>(values: &[T]) -> T {
    values.iter().copied().sum::<T>() / T::from(values.len() as u8)
}

#[combinatorial(T = [u8, i16, u64], N = [1, 3, 5], middle = [5, 100], known(T == u8 && N > 1 && middle == 100))]
fn mean_of_a_run_is_its_middle<T, const N: usize>(middle: u8, order: Order)
where
    T: Copy + From<u8> + std::iter::Sum + std::ops::Div<Output = T> + PartialEq + std::fmt::Debug,
{
    let mut values: [T; N] = std::array::from_fn(|at| T::from(middle + at as u8 - N as u8 / 2));
    if let Order::Falling = order {
        values.reverse();
    }
    assert_eq!(mean(&values), T::from(middle));
}

ct_runtime::main!();
