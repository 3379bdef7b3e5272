//! What a driver may choose about narrowing.

use crate::FactorId;

/// How far narrowing goes. Each level first does all that the one before does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// No reruns, and no causes.
    Off,
    /// Find a cause for each failure, and check it against every value of the other factors.
    Check,
    /// Also try the values just outside each cause, and cover again what failures masked.
    Normal,
    /// Also check against every pair of values, repeat rows, and run small causes whole.
    Thorough,
}

impl std::str::FromStr for Level {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "off" => Ok(Level::Off),
            "normal" => Ok(Level::Normal),
            "thorough" => Ok(Level::Thorough),
            _ => Err(format!("expected `off`, `normal` or `thorough`, found `{name}`")),
        }
    }
}

/// How to narrow.
#[derive(Clone, Debug)]
pub struct Options {
    /// How far to go.
    pub level: Level,
    /// Repeat runs before believing them.
    pub flaky: bool,
    /// Take it that rows beyond the cases can pass. Otherwise, if they all fail, that is put down to
    /// something that only the cases have, such as snapshots. Set it if you run rows of your own
    /// choosing that are meant to fail.
    pub trusts_new_rows: bool,
    /// Factors that are costly to change. Reruns keep their values where that tells as much, and
    /// otherwise prefer a setting of them that has been run.
    pub costly: Vec<FactorId>,
    /// The most reruns to ask for.
    pub reruns: usize,
    /// Seeds the choice of reruns.
    pub seed: u64,
    /// How reruns are chosen.
    pub strategy: Strategy,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            level: Level::Normal,
            flaky: false,
            trusts_new_rows: false,
            costly: Vec::new(),
            reruns: 1_000,
            seed: 0,
            strategy: Strategy::Posterior,
        }
    }
}

/// How reruns are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// By what is most probable, given every row that was run. Only this one heeds the [`Level`].
    #[default]
    Posterior,
    /// Change one factor at a time.
    #[cfg(feature = "classics")]
    Ofot,
    /// The same, but keep the harmless changes.
    #[cfg(feature = "classics")]
    Fic,
    /// [`Strategy::Fic`] by bisection.
    #[cfg(feature = "classics")]
    FicBs,
    /// Minimise the difference from a passing row.
    #[cfg(feature = "classics")]
    Ddmin,
    /// Bisect that difference, allowing for interference and unresolved runs.
    #[cfg(feature = "classics")]
    DdPlus,
    /// Rank and test the t-way tuples that only failing rows have.
    #[cfg(feature = "classics")]
    Ben,
    /// Find faulty pairs by group testing, against a passing row.
    #[cfg(feature = "classics")]
    Ela,
}

#[cfg(feature = "classics")]
impl Strategy {
    /// Every strategy, by the name that users give it.
    pub const NAMED: [(&'static str, Strategy); 8] = [
        ("default", Strategy::Posterior),
        ("ofot", Strategy::Ofot),
        ("fic", Strategy::Fic),
        ("fic-bs", Strategy::FicBs),
        ("ddmin", Strategy::Ddmin),
        ("dd-plus", Strategy::DdPlus),
        ("ben", Strategy::Ben),
        ("ela", Strategy::Ela),
    ];
}
