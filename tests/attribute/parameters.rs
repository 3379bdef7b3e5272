//! Parameters that are no factors.

use ct_runtime::combinatorial;

use crate::rows::rows;

#[combinatorial(size = [1, 2], absent = [missing()], weight(absent = missing(), 2))]
fn some_removed(#[cfg(true)] size: u8, #[cfg(false)] absent: Missing, #[cfg(false)] flag: bool) {
    assert!(size < 3);
}

#[test]
fn a_parameter_that_is_configured_out_is_no_factor() {
    assert_eq!(rows("some_removed"), ["1", "2"]);
}
