//! Combinatorial testing: run a few dozen cases instead of thousands, and be told which values
//! cause a failure.
//!
//! [`#[combinatorial]`](combinatorial) expands a test into the rows of a covering array, so that
//! every pair of values (or every `t` of them) meets in some case. When a case fails, reruns narrow
//! it to its minimal cause, and `cargo test` prints that after its own last line.
//!
//! ```
//! use ct_runtime::{Values, combinatorial};
//!
//! #[derive(Values, Debug, Clone, Copy)]
//! enum Os { Linux, Mac, Windows }
//!
//! #[combinatorial(threads = [1, 4, 16], level = 0..=3, require(os == Os::Windows => threads != 16))]
//! fn connects(os: Os, tls: bool, threads: usize, level: u8) {
//!     assert!(threads > 0, "{os:?} {tls} {level}");
//! }
//! # fn main() {}
//! ```
//!
//! That needs no set-up. For a process for each case, real skips and failures first, put the tests in
//! a file under `tests/` with `harness = false` and call `ct_runtime::main!()` there.

mod body;
mod case;
mod child;
mod conclusion;
mod explore;
mod folder;
mod harness;
mod input;
mod launch;
mod libtest;
mod lineage;
mod nextest;
mod output;
mod replay;
mod replay_command;
mod results;
#[cfg(feature = "runner")]
mod runner;
mod session;
mod suite;

pub use body::row_name;
/// ```
/// use ct_runtime::{Values, combinatorial};
///
/// #[derive(Values)]
/// struct Options { trim: bool, codec: Codec, #[values(1, 4, 16)] threads: usize }
///
/// #[derive(Values)]
/// enum Codec { Raw, Zip { #[values(1..=9)] level: u8, dict: bool } }
///
/// // Each field is a factor. Those of a variant exist only where it is chosen.
/// #[combinatorial(forbid(options.trim && options.codec.level == 9))]
/// fn opens(options: Options) {}
/// # fn main() {}
/// ```
pub use ct_macros::Values;
/// # Values
///
/// | Written | Meaning |
/// |---|---|
/// | `n = [1, 4]`, or `#[values(1, 4)]` on the parameter | Any expressions, labelled by their source text |
/// | `doc = [readme: include_str!("a.md"), empty: ""]` | Labels of your own |
/// | `n = 0..=3` | A range with literal bounds |
/// | `T = [u8, u64]`, `N = [1, 8]` | Type and const generics |
/// | `options = flags[Options::TABLES, Options::MATH]` | An on/off factor for each; the parameter collects those that are on |
/// | `config = Config { trim: each![bool], depth: each![1, 8] }` | A value with [holes](each), each of which is a factor |
/// | `cap = [1, 64], len = [cap - 1, cap]` | Values that use earlier parameters |
/// | `text = draw("[a-z]*")` | Inputs from a proptest strategy, with the feature `proptest` |
/// | `ops = sequence[Op::Push, Op::Pop]` | Sequences of steps that may repeat |
/// | `steps = permutation[open, bind, listen]` | Orders of steps, which constraints call `before(open, bind)` |
/// | nothing | For `bool`, a type with [`Values`], and an `Option`, a tuple or a reference of those |
///
/// # Options
///
/// | Written | Meaning |
/// |---|---|
/// | `t = 3` | Cover every combination of so many factors. The default is 2 |
/// | `require(a => b != 1)`, `forbid(a && b == 1)` | Constraints |
/// | `only_if(compress, level, dict)` | These factors count only where the condition holds |
/// | `strength(3, a, b, c, d)` | Another strength for some factors |
/// | `include(a = true, b = 4)` | A whole or partial row that must be a case |
/// | `invalid(level = [200])` | Error inputs, at most one in a row |
/// | `weight(b = 4, 5)` | Prefer a value, and run it earlier |
/// | `known(a && b == 4, expected = "text")` | A known bug: avoided, but for one case that must fail |
/// | `locating` | A larger array whose outcomes alone single out one faulty interaction |
/// | `isolate`, `timeout("5s")` | A process for each case |
/// | `serial` | The cases never overlap, even across processes |
/// | `flaky` | Repeat runs before believing them |
/// | `narrow(off)`, `narrow(normal)`, `reruns(400)` | Less narrowing |
/// | `explore("5s")`, `explore(off)` | More time for rows beyond the cases; none of them |
/// | `draws(100)` | How many drawn inputs each case tries. The default is 32 |
/// | `seed(7)`, `effort(10)` | Another array; more search for a smaller one |
///
/// Other attributes, such as `#[tokio::test]` and `#[should_panic]`, go below this one.
pub use ct_macros::combinatorial;
/// ```
/// # use ct_runtime::combinatorial;
/// use std::net::Shutdown;
///
/// ct_runtime::values!(Shutdown { Read, Write, Both });
/// // With `..`, the enum may have other variants.
/// ct_runtime::values!(std::io::ErrorKind { NotFound, TimedOut, .. });
///
/// #[combinatorial]
/// fn shuts_down(how: Shutdown, twice: bool) {}
/// # fn main() {}
/// ```
pub use ct_macros::values;
#[cfg(feature = "runner")]
pub use runner::{Conclusion, run};

/// Leaves the row unresolved unless `condition` holds: it neither passes nor fails.
///
/// Use it for what only the running test can know. What the values alone decide is better written
/// as a constraint, which costs no coverage.
///
/// ```
/// # use ct_runtime::{assume, combinatorial};
/// #[combinatorial(threads = [1, 4, 64])]
/// fn scales(threads: usize, pinned: bool) {
///     assume!(!pinned || threads <= std::thread::available_parallelism().unwrap().get());
/// }
/// # fn main() {}
/// ```
#[macro_export]
macro_rules! assume {
    ($condition:expr $(,)?) => {
        $crate::__private::assume($condition)
    };
}

/// A hole in a value of [`#[combinatorial]`](combinatorial), and a factor of its own.
///
/// It holds a list, a range, or a type that has values. It needs no import.
///
/// ```
/// # use ct_runtime::combinatorial;
/// use std::fs::OpenOptions;
///
/// // The factors are `options.append`, `options.truncate`, `limit` and `limit.0`.
/// #[combinatorial(
///     options = OpenOptions::new().append(each![bool]).truncate(each![bool]),
///     limit = [None, Some(each![1..=3])],
///     forbid(options.append && options.truncate),
/// )]
/// fn opens(options: &mut OpenOptions, limit: Option<u8>) {}
/// # fn main() {}
/// ```
#[macro_export]
macro_rules! each {
    ($($values:tt)*) => {
        ::core::compile_error!(
            "`each![..]` goes in a value of `#[combinatorial(..)]` or `#[values(..)]`"
        )
    };
}

/// Defines `main` as the runner, in a file under `tests/` that has `harness = false`.
///
/// A `#[test]` in such a file would never run, so it is a compile error.
#[cfg(feature = "runner")]
#[macro_export]
macro_rules! main {
    () => {
        $crate::__private::refuse_lost_tests!();

        fn main() -> ::std::process::ExitCode {
            $crate::run().exit_code()
        }
    };
}

/// What expansions need. Not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use std::vec::Vec;

    pub use ct_core::{Level, order_of};
    pub use ct_macros::{
        __inspect as inspect, __refuse_lost_tests as refuse_lost_tests, __resume as resume,
        __resume_derive as resume_derive,
    };
    pub use inventory::submit;

    #[cfg(feature = "proptest")]
    pub use crate::body::draw;
    pub use crate::body::{
        AnyResult, AnyValue, Inside, Message, Parts, Relation, Returned, Value, as_result, assume,
        checked, collect, collect_flags, copy_row, is_equal_by_rank, is_ordered_by_rank, misread,
        steps,
    };
    pub use crate::suite::{
        Body, Case, Explore, Input, Origin, Registration, Sequence, Settings, Suite, Wrapper,
    };
}

/// A crate that re-exports the attribute re-exports this with it, since they have one name. So an
/// expansion finds it by the path that the attribute was written with.
#[doc(hidden)]
pub mod combinatorial {
    pub use crate::__private::*;
}
