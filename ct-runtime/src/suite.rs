//! A combinatorial test function, as its expansion describes it.

use std::pin::Pin;
use std::time::Duration;

use ct_core::{Level, Model, Row, ValueId};
use ct_driver::TimeLimits;

/// A test function with its cases.
pub struct Suite {
    /// The path of its module, which is named after it, from the crate's name on.
    pub module: &'static str,
    /// Its model, encoded.
    pub model: &'static str,
    /// The rows of the array, then those of known bugs.
    pub cases: &'static [Case],
    /// What the user should know of the array, such as what `locating` cannot tell apart.
    pub caveat: Option<&'static str>,
    /// The function.
    pub body: Body,
    /// How the runner starts it.
    pub entry: Entry,
    /// How to build it again.
    pub origin: Origin,
    /// Its file, and its first and last line.
    pub source: (&'static str, usize, usize),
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

/// Calls the function with the values of a row. An error is the `Debug` text of what it returned.
pub enum Body {
    /// A plain function.
    Sync(fn(&[ValueId]) -> Result<(), String>),
    /// An `async fn`.
    Async(fn(Row) -> Running),
}

type Running = Pin<Box<dyn Future<Output = Result<(), String>>>>;

/// How to start a case where its `#[test]` function does not exist or cannot be called.
pub enum Entry {
    /// The first case, with the function's other attributes.
    Supported(fn()),
    /// Only libtest can honour this attribute.
    Unsupported(&'static str),
}

/// How cargo built the test.
pub struct Origin {
    /// The package's name.
    pub package: &'static str,
    /// The folder of its manifest.
    pub package_dir: &'static str,
    /// The folder of its workspace.
    pub workspace_dir: &'static str,
    /// Cargo's subcommand, and the arguments that select the package, target, features and profile.
    pub cargo: &'static [&'static str],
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

/// A suite's entry in the inventory.
pub struct Registration(pub &'static Suite);

inventory::collect!(Registration);

impl Suite {
    /// The function's path within its crate, as test names have it.
    pub(crate) fn name(&self) -> &'static str {
        self.module.split_once("::").map_or(self.module, |(_, path)| path)
    }

    pub(crate) fn test_name(&self, case: &Case) -> String {
        format!("{}::{}", self.name(), case.name)
    }

    /// The test in whose place `row` runs: its own case, or else the first.
    pub(crate) fn test_name_for(&self, row: &[ValueId]) -> String {
        self.test_name(self.cases.iter().find(|case| case.row == row).unwrap_or(&self.cases[0]))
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
