//! The target that cargo builds for, and the `cfg`s that the compiler sets there.

use std::process::Command;

use anyhow::{Context, Result, bail};
use cargo_metadata::Dependency;
use cargo_metadata::cargo_platform::Cfg;

use super::invocation::Invocation;

/// A target, with the flags that the user's configuration adds.
pub(super) struct Platform {
    triple: String,
    cfgs: Vec<Cfg>,
    /// The compiler's version and flags, and the target.
    pub(super) description: String,
    /// Whether the user has said how much cargo may do at once.
    pub(super) limits_jobs: bool,
}

impl Platform {
    /// That of the first `--target`, or else of cargo's configuration.
    pub(super) fn of(invocation: &Invocation) -> Result<Self> {
        let config = cargo_config2::Config::load()?;
        let targets = config.build_target_for_config(invocation.values_of("--target"))?;
        let target = targets.first().context("cargo has no target")?;

        let mut rustc = Command::from(config.rustc());
        rustc.args(["--print", "cfg", "--target"]);
        match target.spec_path() {
            Some(path) => rustc.arg(path).arg("-Zunstable-options"),
            None => rustc.arg(target.triple()),
        };
        if invocation.has_flag(&["--release", "-r"]) {
            rustc.arg("-O");
        }
        // This fails for an unknown target, of which rustc has more to say.
        let flags = config.rustflags(target).ok().flatten().unwrap_or_default().flags;
        rustc.args(&flags);
        let output = rustc.output().context("cannot start rustc")?;
        if !output.status.success() {
            let why = String::from_utf8_lossy(&output.stderr);
            bail!("rustc failed, and not because of the features:\n{}", why.trim_end());
        }
        let lines = String::from_utf8_lossy(&output.stdout);
        let mut cfgs: Vec<Cfg> = lines.lines().filter_map(|line| line.parse().ok()).collect();
        cfgs.extend(invocation.own_cfg().and_then(|name| name.parse().ok()));
        let triple = target.triple().to_owned();
        let version = config.rustc_version()?;
        let release = format!("{}.{}.{}", version.major, version.minor, version.patch.unwrap_or(0));
        let description = format!("{release} {} {triple} {}", version.nightly, flags.join(" "));
        let is_jobs = |word: &String| word.starts_with("-j") || word.starts_with("--jobs");
        let limits_jobs = config.build.jobs.is_some() || invocation.arguments.iter().any(is_jobs);
        Ok(Platform { triple, cfgs, description, limits_jobs })
    }

    /// Whether `name`, or `name = "value"`, is set.
    pub(super) fn has(&self, name: &str, value: Option<&str>) -> bool {
        self.cfgs.iter().any(|cfg| match cfg {
            Cfg::Name(own) => own.as_str() == name && value.is_none(),
            Cfg::KeyPair(own, own_value) => own.as_str() == name && value == Some(own_value),
        })
    }

    /// Whether `dependency` is one on this target.
    pub(super) fn uses(&self, dependency: &Dependency) -> bool {
        dependency.target.as_ref().is_none_or(|only| only.matches(&self.triple, &self.cfgs))
    }
}
