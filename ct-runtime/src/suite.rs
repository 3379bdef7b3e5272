//! A combinatorial test function, as its expansion describes it.

use std::ops::RangeInclusive;
use std::time::Duration;

use ct_core::{Level, Model, ValueId};
use ct_driver::TimeLimits;

/// A test function with its cases.
pub struct Suite {
    /// The path of its module, which is named after it, from the crate's name on.
    pub module: &'static str,
    /// Its model, encoded.
    pub model: &'static str,
    /// The rows of the array, then those of known bugs.
    pub cases: &'static [Case],
    /// The parameters that are no factors, and whose values make up an input.
    pub inputs: &'static [Input],
    /// What the user should know of the array, such as what `locating` cannot tell apart.
    pub caveat: Option<&'static str>,
    /// The function.
    pub body: Body,
    /// How to build it again.
    pub origin: Origin,
    /// The file that it is in.
    pub file: &'static str,
    /// Its lines there.
    pub lines: RangeInclusive<usize>,
    /// Its options.
    pub settings: Settings,
}

/// One test of a [`Suite`].
pub struct Case {
    /// Its name within the module.
    pub name: &'static str,
    /// Its values.
    pub row: &'static [ValueId],
    /// For a known bug, the text that its failure must have, which may be empty.
    pub known: Option<&'static str>,
}

/// A parameter that has another value in each run of a row.
pub struct Input {
    /// What reports call it.
    pub name: &'static str,
    /// `None` if it is drawn.
    pub sequence: Option<Sequence>,
}

/// `sequence[..]`.
pub struct Sequence {
    /// The label of each step.
    pub steps: &'static [&'static str],
    /// How many steps it may have.
    pub lengths: RangeInclusive<usize>,
    /// Those that each case is run with.
    pub covering: &'static [&'static [ValueId]],
}

/// How the function is called. An error is the `Debug` text of what it returned.
pub enum Body {
    /// With the values of a row.
    Plain(fn(&[ValueId]) -> Result<(), String>),
    /// Inside its other attributes. Each case has its own, since they may keep state by a test's name.
    Wrapped(&'static [Wrapper]),
}

/// One case's function, as its attributes have left it.
pub struct Wrapper {
    /// Calls it. It asks for its row through [`Inside`](crate::__private::Inside).
    pub call: fn() -> Result<(), String>,
    /// Whether an attribute has added `#[ignore]`.
    pub is_ignored: bool,
    /// The text of a `#[should_panic]` that an attribute has added.
    pub should_panic: Option<&'static str>,
}

/// How cargo built the test, as far as the compiler's arguments tell.
pub struct Origin {
    /// The package's name.
    pub package: &'static str,
    /// The folder that its manifest was in.
    pub package_dir: &'static str,
    /// `test`, or `run` for a program with a runner of its own.
    pub subcommand: &'static str,
    /// Cargo's arguments that select the target.
    pub target: &'static [&'static str],
    /// Those that select the features, the profile and the platform.
    pub build: &'static [&'static str],
}

/// The attribute's options that matter at run time.
pub struct Settings {
    /// `isolate`, which `timeout` implies.
    pub isolate: bool,
    /// `timeout(..)`.
    pub timeout_ms: Option<u64>,
    /// `serial`.
    pub serial: bool,
    /// `flaky`.
    pub flaky: bool,
    /// `explore(..)`.
    pub explore: Explore,
    /// `draws(..)`.
    pub draws: usize,
    /// `narrow(..)`.
    pub level: Level,
    /// `reruns(..)`.
    pub reruns: Option<usize>,
    /// `seed(..)`, plus `CT_SEED`.
    pub seed: u64,
    /// `#[ignore]`.
    pub ignored: bool,
    /// The text that `#[should_panic]` expects, which may be empty.
    pub should_panic: Option<&'static str>,
}

/// How much is run beyond the cases.
#[derive(Clone, Copy, PartialEq)]
pub enum Explore {
    /// Nothing.
    Off,
    /// What nobody will notice. This is the default.
    Briefly,
    /// All that fits in this time.
    For(Duration),
}

/// A suite's entry in the inventory.
pub struct Registration(pub &'static Suite);

inventory::collect!(Registration);

/// Every combinatorial function of this binary, in no certain order.
pub(crate) fn all() -> impl Iterator<Item = &'static Suite> {
    inventory::iter::<Registration>().map(|entry| entry.0)
}

impl Suite {
    /// What stands for a test after a compile error, so that there is no second one.
    pub const MISTAKEN: Suite = Suite {
        module: "",
        model: "",
        cases: &[],
        inputs: &[],
        caveat: None,
        body: Body::Wrapped(&[]),
        origin: Origin { package: "", package_dir: "", subcommand: "", target: &[], build: &[] },
        file: "",
        lines: 0..=0,
        settings: Settings {
            isolate: false,
            timeout_ms: None,
            serial: false,
            flaky: false,
            explore: Explore::Off,
            draws: 0,
            level: Level::Off,
            reruns: None,
            seed: 0,
            ignored: false,
            should_panic: None,
        },
    };

    /// The function's path within its crate, as test names have it.
    pub(crate) fn name(&self) -> &'static str {
        self.module.split_once("::").map_or(self.module, |(_, path)| path)
    }

    pub(crate) fn test_name(&self, case: &Case) -> String {
        format!("{}::{}", self.name(), case.name)
    }

    /// The position of the case in whose place `row` runs: its own, or else the first.
    pub(crate) fn position_for(&self, row: &[ValueId]) -> usize {
        self.cases.iter().position(|case| case.row == row).unwrap_or(0)
    }

    pub(crate) fn test_name_for(&self, row: &[ValueId]) -> String {
        self.test_name(&self.cases[self.position_for(row)])
    }

    /// The function of the first case, if there are attributes. They do the same to each.
    pub(crate) fn wrapper(&self) -> Option<&'static Wrapper> {
        match self.body {
            Body::Plain(_) => None,
            Body::Wrapped(wrappers) => wrappers.first(),
        }
    }

    pub(crate) fn is_ignored(&self) -> bool {
        self.settings.ignored || self.wrapper().is_some_and(|wrapper| wrapper.is_ignored)
    }

    /// A name for its files that no other function in the workspace has.
    pub(crate) fn file_stem(&self) -> String {
        format!("{}.{}", self.origin.package, self.module.replace("::", ".").replace("r#", ""))
    }

    pub(crate) fn model(&self) -> Model {
        ct_text::decode_model(self.model).expect("the macros and the runtime are of one version")
    }

    pub(crate) fn timeout(&self) -> Option<Duration> {
        self.settings.timeout_ms.map(Duration::from_millis)
    }

    pub(crate) fn time_limits(&self) -> TimeLimits {
        TimeLimits::for_test(self.timeout()).with_budget()
    }

    /// The cases that are rows of the array, and not of known bugs.
    pub(crate) fn array(&self) -> &'static [Case] {
        &self.cases[..self.cases.partition_point(|case| case.known.is_none())]
    }
}
