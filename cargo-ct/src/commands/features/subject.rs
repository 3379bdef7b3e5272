//! All that is known of one package before its first build.

use std::path::Path;

use anyhow::{Context, Result, bail};
use cargo_metadata::{Metadata, Package};
use ct_core::Model;

use super::command::Commands;
use super::config::Config;
use super::factors::Factors;
use super::graph::Graph;
use super::invocation::Invocation;
use super::model;
use super::platform::Platform;
use super::source::Source;
use crate::cli::FeaturesArgs;

/// A bug often takes two features and the lack of a third.
const DEFAULT_STRENGTH: u16 = 3;

/// The most tuples that the default strength may have to cover, which takes seconds.
const MAX_TUPLES: u128 = 10_000_000;

/// What all packages of one command share.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub(super) args: &'a FeaturesArgs,
    pub(super) metadata: &'a Metadata,
    pub(super) invocation: &'a Invocation,
    pub(super) platform: &'a Platform,
}

/// The package under test.
pub(super) struct Subject<'a> {
    pub(super) package: &'a Package,
    pub(super) workspace: &'a Path,
    pub(super) invocation: &'a Invocation,
    pub(super) platform: &'a Platform,
    pub(super) commands: Commands<'a>,
    pub(super) factors: Factors<'a>,
    /// The valid rows, as far as the manifest tells.
    pub(super) model: Model,
    pub(super) source: Source,
    /// Why the model's strength is less than the default, if it has too many features.
    pub(super) weakened: Option<String>,
}

impl<'a> Subject<'a> {
    pub(super) fn new(package: &'a Package, config: &Config, setting: Setting<'a>) -> Result<Self> {
        let Setting { args, metadata, invocation, platform } = setting;
        let commands = Commands::new(metadata, package, invocation, config.foreign.clone());
        let graph = Graph::new(package, Some(platform).filter(|_| !commands.has_resolver_1));
        let factors =
            Factors::new(graph, config).with_context(|| format!("in {}", package.name))?;
        let mut model = model::build(&factors, config);
        if let Err(ct_core::Error::Unsatisfiable { .. }) = model.space() {
            bail!(
                "no combination of the features of {} that may vary satisfies its `metadata.ct`",
                package.name
            );
        }
        let default =
            config.greatest_strength.unwrap_or(DEFAULT_STRENGTH).clamp(1, DEFAULT_STRENGTH);
        model.strength = args.array.strength.unwrap_or(default).into();
        let weakened = if args.array.strength.is_none() { weaken_to_fit(&mut model) } else { None };
        let source = Source::read(package, &factors, platform, invocation);
        let workspace = metadata.workspace_root.as_std_path();
        Ok(Subject {
            package,
            workspace,
            invocation,
            platform,
            commands,
            factors,
            model,
            source,
            weakened,
        })
    }
}

/// Lowers the strength until the array can be planned in seconds, and says so.
fn weaken_to_fit(model: &mut Model) -> Option<String> {
    let wanted = model.strength;
    while model.strength > 1 && model.tuples() > MAX_TUPLES {
        model.strength -= 1;
    }
    (model.strength < wanted).then(|| {
        format!(
            "{} features are too many to cover every combination of {wanted}, so the plan has `-t {}`",
            model.factors.len(),
            model.strength
        )
    })
}
