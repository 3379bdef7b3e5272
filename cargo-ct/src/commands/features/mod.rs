//! `cargo ct features`: combinations of a package's Cargo features.

mod builder;
mod config;
mod graph;
mod guard;
mod invocation;
mod modules;
mod plan;
mod survey;
mod verdict;

use std::io::Write;

use anyhow::{Context, Result, bail};
use cargo_metadata::{DependencyKind, Metadata, Package};
use ct_core::{Cause, Failure, Level, Outcome, Row, Status};
use ct_runtime::__shared::Report;
use serde_json::json;

use crate::cargo;
use crate::cli::FeaturesArgs;
use crate::executor::{Record, System, remember};
use crate::exit::Exit;
use crate::formats::github;
use crate::output::publish;
use builder::Builder;
use config::Config;
use graph::{Graph, ON};
use invocation::Invocation;
use survey::{Survey, is_deliberate};

const DEFAULT_STRENGTH: u16 = 3;

pub(crate) fn run(args: &FeaturesArgs) -> Result<Exit> {
    let metadata = cargo::metadata(args.packages.manifest_path.as_deref())?;
    let packages = cargo::selected(&metadata, &args.packages)?;
    config::check_features(&args.skip, &packages).context("--skip")?;
    config::check_features(&args.only, &packages).context("--only")?;
    let builders: Vec<Builder> =
        packages.iter().map(|package| builder(&metadata, package, args)).collect::<Result<_>>()?;

    let mut builds: Vec<(&Builder, Row)> = Vec::new();
    for builder in &builders {
        let rows = plan::rows(
            &builder.graph,
            &builder.graph.model,
            !args.no_singles,
            &args.array.generator(),
            &[],
        );
        builds.extend(
            rows.with_context(|| format!("cannot plan {}", builder.package.name))?
                .into_iter()
                .map(|row| (builder, row)),
        );
    }
    let builds = args.array.share(builds);
    if args.list || args.format.is_some() {
        return print_plan(&builds, args).map(|()| Exit::NothingFailed);
    }

    if args.results.results.is_some() && builders.len() > 1 {
        bail!(
            "each package has other columns, so `--results` needs one package; pick it with `-p`"
        );
    } else if builds.is_empty() {
        bail!("this shard has no builds; use fewer shards");
    }
    let (mut exit, mut sections) = (Exit::NothingFailed, String::new());
    for own in builds.chunk_by(|a, b| a.0.package.id == b.0.package.id) {
        let builder = own[0].0;
        let mut survey = Survey::new(builder, args, metadata.workspace_root.as_std_path())?;
        let memory =
            cargo::memory(Some(&metadata), builder.package.manifest_path.as_ref(), &args.cargo);
        let diagnosis =
            survey.run(own.iter().map(|(_, row)| row.clone()).collect(), &memory.history)?;
        let Survey { executor, model, is_whole, .. } = survey;
        let mut report = executor.report(&builder.package.name, &model, diagnosis, is_whole);
        report.is_narrowed = args.narrow.narrow != Level::Off;
        let records = executor.finish();
        // A guard will fail again, but nobody is waiting for that.
        let is_bug =
            |failure: Option<&Failure>| failure.is_none_or(|failure| !is_deliberate(failure.kind));
        let runs: Vec<Record> =
            records.iter().filter(|record| is_bug(record.outcome.failure())).cloned().collect();
        let bugs: Vec<Cause> = report
            .diagnosis
            .causes
            .iter()
            .filter(|cause| is_bug(Some(&cause.failure)))
            .cloned()
            .collect();
        remember(memory, &model, &runs, &bugs);
        let has_built = records.iter().any(|record| record.outcome == Outcome::Pass);
        report.notes.extend(build_notes(builder, &metadata));
        exit = exit.max(
            judge_guards(&mut report, builder, args, has_built).unwrap_or(publish::exit(&report)),
        );
        publish::print(&report, &args.report, true)?;
        sections += &publish::section(&args.report, &report, &records, true);
        if args.narrow.fail_fast && exit != Exit::NothingFailed {
            break;
        }
    }
    publish::write_page(&args.report, &sections).map(|()| exit)
}

fn builder<'p>(
    metadata: &Metadata,
    package: &'p Package,
    args: &FeaturesArgs,
) -> Result<Builder<'p>> {
    let mut graph = Graph::new(package, &Config::read(metadata, package)?, &args.skip, &args.only)?;
    graph.model.strength = args.array.strength.unwrap_or(DEFAULT_STRENGTH).into();
    Ok(Builder {
        package,
        graph,
        invocation: Invocation::new(&args.cargo, metadata, package)?,
        findings: Default::default(),
    })
}

fn print_plan(builds: &[(&Builder, Row)], args: &FeaturesArgs) -> Result<()> {
    let mut out = std::io::stdout().lock();
    if args.format.is_none() {
        return Ok(builds
            .iter()
            .try_for_each(|(builder, row)| writeln!(out, "{}", builder.replay(row)))?);
    }
    let job = |(builder, row): &(&Builder, Row)| json!({"package": builder.package.name, "features": builder.graph.requested(row).join(","), "command": builder.replay(row)});
    Ok(writeln!(out, "{}", github::matrix(builds.iter().map(job).collect()))?)
}

/// Notes how to declare the guards in `report`, and gives the exit status if they are to be let pass.
fn judge_guards(
    report: &mut Report,
    builder: &Builder,
    args: &FeaturesArgs,
    has_built: bool,
) -> Option<Exit> {
    let (graph, diagnosis) = (&builder.graph, &report.diagnosis);
    let guards: Vec<&Cause> = diagnosis
        .causes
        .iter()
        .filter(|cause| is_deliberate(cause.failure.kind) && !cause.when.is_empty())
        .collect();
    let features = |cause: &Cause, value| {
        cause
            .when
            .iter()
            .filter(|term| term.failing == [value])
            .map(|term| graph.feature_of(term.factor).into())
            .collect()
    };
    let lines = config::declaration(
        &guards.iter().map(|guard| (features(guard, ON), features(guard, 0))).collect::<Vec<_>>(),
    );
    if guards.is_empty() {
        return None;
    }
    report.notes.push(format!(
        "to declare the guards and nightly-only features, add to [package.metadata.ct]:\n{}",
        lines.join("\n")
    ));
    if !args.allow_guards
        || diagnosis.status != Status::Explained
        || guards.len() < diagnosis.causes.len()
    {
        return None;
    }
    let defaults = graph.row_of(&graph.defaults());
    let is_as_planned = graph
        .defaults()
        .iter()
        .all(|feature| *feature == "default" || graph.enabled(&defaults).contains(feature));
    let objection = match has_built {
        false => "no combination builds",
        true if is_as_planned && guards.iter().any(|guard| guard.is_in(&defaults)) => {
            "the default features run into one"
        }
        true => return Some(Exit::NothingFailed),
    };
    report.notes.push(format!("`--allow-guards` does not apply, because {objection}"));
    None
}

/// The ways in which cargo may have built something else than was asked for.
fn build_notes(builder: &Builder, metadata: &Metadata) -> Vec<String> {
    let listed = |names: Vec<&String>| {
        names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
    };
    let mut notes = Vec::new();
    let forced = &builder.findings().forced;
    if !forced.is_empty() {
        notes.push(format!(
            "cargo built {} although that was not asked for, so those builds did not test the package without it; \
             look for a dev-dependency that depends on this package",
            listed(forced.iter().collect())
        ));
    }
    let dependencies = &builder.package.dependencies;
    let widens = |dev: &&cargo_metadata::Dependency| {
        let mut normal = dependencies
            .iter()
            .filter(|other| other.kind == DependencyKind::Normal && other.name == dev.name);
        let adds = |other: &cargo_metadata::Dependency| {
            (dev.uses_default_features && !other.uses_default_features)
                || dev.features.iter().any(|f| !other.features.contains(f))
        };
        dev.kind == DependencyKind::Development && normal.any(adds)
    };
    let widened: Vec<&String> = dependencies.iter().filter(widens).map(|dev| &dev.name).collect();
    let remedy = if cargo::has_resolver_1(metadata) {
        Some("set `resolver = \"2\"`")
    } else {
        builder.invocation.builds_tests().then_some("run plain `check` too")
    };
    if let Some(remedy) = remedy.filter(|_| !widened.is_empty()) {
        notes.push(format!("the dev-dependencies turn on more features of {}, which can hide a broken library; {remedy}", listed(widened)));
    }
    notes
}
