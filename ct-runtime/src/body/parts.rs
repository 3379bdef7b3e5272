//! Values that are built from several cells of a row, or from its input.

use ct_core::ValueId;

use super::checks::Relation;
use super::running;
use crate::input::Pick;

/// A struct, or an enum with fields, that has `#[derive(Values)]`. The names clash with none of its own.
#[diagnostic::on_unimplemented(message = "`{Self}` needs `#[derive(Values)]`")]
pub trait Parts {
    /// The value that `row` gives it. Its factors are the first there.
    fn __ct_build(row: &[ValueId]) -> Self;

    /// How these two values of its factor at `position` compare.
    fn __ct_relation(position: usize, values: [ValueId; 2]) -> Relation;
}

/// The first cells of `row`.
pub fn copy_row<const N: usize>(row: &[ValueId]) -> [ValueId; N] {
    *row.first_chunk().expect("a row has a cell for each factor")
}

/// The steps that the running row's input has for the sequence at `position` there.
pub fn steps(position: usize) -> Vec<usize> {
    match &running::current().expect("only a running row has steps").picks[position] {
        Pick::Steps(steps) => steps.clone(),
        Pick::Draw(_) => unreachable!("it is a sequence"),
    }
}

/// The value of a parameter that takes `steps`.
pub fn collect<Steps: FromIterator<Step>, Step>(steps: Vec<Step>) -> Steps {
    steps.into_iter().collect()
}

/// The value of a `flags[..]` parameter.
pub fn collect_flags<Flags: FromIterator<Flag>, Flag, const N: usize>(
    flags: [Option<Flag>; N],
) -> Flags {
    flags.into_iter().flatten().collect()
}
