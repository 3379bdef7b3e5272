//! `cargo ct features`: combinations of a package's Cargo features.
//!
//! 1. The manifest's [`graph`] and [`config`] give the [`factors`], and those a [`model`].
//! 2. [`plan`] picks its rows, and a [`builder`] runs cargo for each and reads the [`build_result`].
//! 3. A [`survey`] goes through the plan. Its [`learner`] reads each [`guard`] that a build meets,
//!    so that the rest is planned around it.
//! 4. The report gets its [`notes`], and [`allow_guards`] has a say in the exit status.

mod allow_guards;
mod build_result;
mod builder;
mod config;
mod declaration;
mod factors;
mod graph;
mod guard;
mod invocation;
mod learner;
mod model;
mod notes;
mod plan;
mod survey;

use std::io::Write;

use anyhow::{Context, Result, bail};
use cargo_metadata::Metadata;
use ct_core::Row;
use ct_driver::{System, Wording};
use serde_json::json;

use crate::cargo;
use crate::cli::FeaturesArgs;
use crate::exit::Exit;
use crate::formats::github;
use crate::output::publish::Publisher;
use builder::Builder;
use plan::Planner;
use survey::Survey;

/// "`alloc` is on and `std` is off".
const WORDING: Wording = Wording {
    term: |name, labels| format!("`{name}` is {labels}"),
    and: " and ",
    all_off: Some("no features"),
};

/// One planned build.
struct Build<'a> {
    builder: &'a Builder<'a>,
    row: Row,
}

pub(crate) fn run(args: &FeaturesArgs) -> Result<Exit> {
    let metadata = cargo::metadata(args.packages.manifest_path.as_deref())?;
    let builders = builders(&metadata, args)?;
    let builds = planned_builds(&builders, args)?;
    if args.format.is_some() {
        print_matrix(&builds)?;
        return Ok(Exit::NothingFailed);
    }
    if args.list {
        print_commands(&builds)?;
        return Ok(Exit::NothingFailed);
    }
    if args.results.results.is_some() && builders.len() > 1 {
        bail!(
            "each package has other columns, so `--results` needs one package; pick it with `-p`"
        );
    }
    if builds.is_empty() {
        bail!("this shard has no builds; use fewer shards");
    }

    let mut publisher = Publisher::new(&args.report, WORDING);
    let mut exit = Exit::NothingFailed;
    for of_package in builds.chunk_by(|a, b| a.builder.package.id == b.builder.package.id) {
        exit = exit.max(test_package(of_package, &metadata, args, &mut publisher)?);
        if args.narrow.fail_fast && exit != Exit::NothingFailed {
            break;
        }
    }
    publisher.finish()?;
    Ok(exit)
}

/// One builder for each selected package.
fn builders<'m>(metadata: &'m Metadata, args: &FeaturesArgs) -> Result<Vec<Builder<'m>>> {
    let packages = cargo::selected(metadata, &args.packages)?;
    for name in &args.skip {
        config::check_feature(name, &packages).context("--skip")?;
    }
    for name in &args.only {
        config::check_feature(name, &packages).context("--only")?;
    }
    packages.iter().map(|package| Builder::new(metadata, package, args)).collect()
}

/// This shard's builds, package by package.
fn planned_builds<'a>(builders: &'a [Builder], args: &FeaturesArgs) -> Result<Vec<Build<'a>>> {
    let planner = Planner::new(args);
    let mut builds = Vec::new();
    for builder in builders {
        let rows = planner
            .rows(&builder.factors, &builder.model, &[])
            .with_context(|| format!("cannot plan {}", builder.package.name))?;
        builds.extend(rows.into_iter().map(|row| Build { builder, row }));
    }
    Ok(args.array.share(builds))
}

fn print_commands(builds: &[Build]) -> Result<()> {
    let mut out = std::io::stdout().lock();
    for Build { builder, row } in builds {
        writeln!(out, "{}", builder.replay(row))?;
    }
    Ok(())
}

fn print_matrix(builds: &[Build]) -> Result<()> {
    let mut jobs = Vec::new();
    for Build { builder, row } in builds {
        jobs.push(json!({
            "package": builder.package.name,
            "features": builder.factors.requested(row).join(","),
            "command": builder.replay(row),
        }));
    }
    writeln!(std::io::stdout(), "{}", github::matrix(jobs))?;
    Ok(())
}

/// Runs `builds`, which are all of one package, and publishes its report.
fn test_package(
    builds: &[Build],
    metadata: &Metadata,
    args: &FeaturesArgs,
    publisher: &mut Publisher,
) -> Result<Exit> {
    let builder = builds[0].builder;
    let rows = builds.iter().map(|build| build.row.clone()).collect();
    let mut survey = Survey::new(builder, args, metadata);
    let (mut report, log) = survey.run(rows)?;
    report.notes.extend(notes::all(&report, builder, metadata));

    let mut exit = Exit::from(report.status());
    if args.allow_guards && allow_guards::has_only_guards(&report) {
        match allow_guards::objection(&report, &log, &builder.factors) {
            Some(why) => {
                report.notes.push(format!("`--allow-guards` does not apply, because {why}"));
            }
            None => exit = Exit::NothingFailed,
        }
    }
    publisher.publish(&report, &log)?;
    Ok(exit)
}
