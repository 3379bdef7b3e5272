//! `cargo ct features`: combinations of a package's Cargo features.
//!
//! 1. The manifest's [`graph`] and [`config`] give the [`factors`], and those a [`model`]. With the
//!    conditions in its [`source`], that is the [`subject`].
//! 2. [`plan`] picks its rows. For each, a [`builder`] runs the [`command`] that the user's
//!    [`invocation`] comes to, in one of its [`lanes`], and reads the [`build_result`].
//! 3. A [`survey`] goes through the plan. Its [`learner`] reads each guard that a build meets, and
//!    other failures are narrowed from a first [`guess`]. The rest is planned around both.
//! 4. The report gets its [`notes`], and [`allow_guards`] has a say in the exit status.

mod allow_guards;
mod build_result;
mod builder;
mod command;
mod config;
mod declaration;
mod factors;
mod fingerprint;
mod forwarding;
mod graph;
mod guard_schemas;
mod guess;
mod invocation;
mod lanes;
mod learner;
mod listing;
mod model;
mod notes;
mod plan;
mod platform;
mod scratch;
mod source;
mod subject;
mod survey;

use anyhow::{Context, Result, bail};
use cargo_metadata::Package;
use ct_driver::Wording;

use crate::cargo;
use crate::cli::FeaturesArgs;
use crate::exit::Exit;
use crate::message::warn;
use crate::output::publish::Publisher;
use crate::stream;
use builder::Builder;
use config::Config;
use invocation::Invocation;
use plan::{Build, Planner};
use platform::Platform;
use subject::{Setting, Subject};
use survey::Survey;

/// "`alloc` is on and `std` is off".
const WORDING: Wording = Wording {
    term: |name, labels| format!("`{name}` is {labels}"),
    and: " and ",
    all_off: Some("no features"),
};

pub(crate) fn run(args: &FeaturesArgs) -> Result<Exit> {
    let invocation = &Invocation::new(&args.cargo)?;
    let metadata = &cargo::metadata(args.packages.manifest_path.as_deref())?;
    let setting = Setting { args, metadata, invocation, platform: &Platform::of(invocation)? };
    let subjects = subjects(setting)?;
    let planners: Vec<Planner> =
        subjects.iter().map(|subject| Planner::new(subject, args)).collect();
    let all_builds = planned_builds(&planners)?;
    let other_shards = args.array.left_to_others(&all_builds);
    let builds = args.array.share(all_builds);
    if args.format.is_some() || args.list || args.why {
        print_plan(&planners, &builds, args)?;
        return Ok(Exit::NothingFailed);
    }
    if args.results.results.is_some() && subjects.len() > 1 {
        bail!(
            "each package has other columns, so `--results` needs one package; pick it with `-p`"
        );
    }
    if builds.is_empty() {
        bail!("this shard has no builds; use fewer shards");
    }

    let mut publisher = Publisher::new(&args.report, WORDING);
    publisher.set_source_folder(metadata.workspace_root.as_ref());
    let mut exit = Exit::NothingFailed;
    for of_package in builds.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
        exit = exit.max(test_package(of_package, &other_shards, setting, &mut publisher)?);
        if args.narrow.fail_fast && exit != Exit::NothingFailed {
            break;
        }
    }
    publisher.finish()?;
    Ok(exit)
}

/// The selected packages.
fn subjects(setting: Setting) -> Result<Vec<Subject>> {
    let packages = cargo::selected(setting.metadata, &setting.args.packages)?;
    config::check_options(setting.args, &packages)?;
    let has_work = |package: &&Package| {
        package.targets.iter().any(|target| setting.invocation.may_build(target))
    };
    let any_has_work = packages.iter().any(has_work);
    let mut subjects = Vec::new();
    for package in packages {
        // Workspaces have members with nothing but benchmarks or examples.
        if any_has_work && !has_work(&package) {
            warn(format!(
                "{} is left out, since this command builds none of its targets",
                package.name
            ));
            continue;
        }
        let config = Config::read(setting.metadata, package, setting.args)?;
        if !config.is_left_out {
            subjects.push(Subject::new(package, &config, setting)?);
        }
    }
    if subjects.is_empty() {
        bail!("every selected package has `skip_package = true`");
    }
    Ok(subjects)
}

/// Every build, package by package.
fn planned_builds<'a>(planners: &'a [Planner]) -> Result<Vec<(&'a Planner<'a>, Build)>> {
    let mut all = Vec::new();
    for planner in planners {
        let Subject { model, package, .. } = planner.subject;
        let builds =
            planner.builds(model, &[]).with_context(|| format!("cannot plan {}", package.name))?;
        all.extend(builds.into_iter().map(|build| (planner, build)));
    }
    Ok(all)
}

fn print_plan(
    planners: &[Planner],
    builds: &[(&Planner, Build)],
    args: &FeaturesArgs,
) -> Result<()> {
    for planner in planners {
        let name = &planner.subject.package.name;
        for loss in &planner.given_up {
            warn(format!("{name}: {loss}"));
        }
        if args.why && !args.no_singles {
            let own = builds.iter().filter(|(owner, _)| std::ptr::eq(*owner, planner));
            let rows: Vec<_> = own.map(|(_, build)| build.row.clone()).collect();
            stream::say(&format!(
                "{name}: builds {}, {}",
                rows.len(),
                planner.describe_gaps(&rows)?
            ));
        }
    }
    let builds: Vec<_> = builds.iter().map(|(planner, build)| (planner.subject, build)).collect();
    if args.format.is_some() {
        listing::print_matrix(&builds)
    } else {
        listing::print_commands(&builds, args.why)
    }
}

/// Makes `builds`, which are all of one package, and publishes its report.
fn test_package(
    builds: &[(&Planner, Build)],
    other_shards: &[(&Planner, Build)],
    setting: Setting,
    publisher: &mut Publisher,
) -> Result<Exit> {
    let (planner, _) = builds[0];
    let builder = Builder::new(planner.subject)?;
    let mut survey = Survey::new(&builder, planner, setting);
    let elsewhere = other_shards.iter().filter(|(owner, _)| std::ptr::eq(*owner, planner));
    let elsewhere = elsewhere.map(|(_, build)| build.row.clone()).collect();
    let exploration = setting.args.explore.exploration(&setting.args.array, elsewhere);
    let own = builds.iter().map(|(_, build)| build.clone()).collect();
    let (mut report, log) = survey.run(own, exploration)?;
    report.notes.extend(notes::all(&report, &builder));
    report.notes.extend(planner.given_up.iter().cloned());

    let mut exit = Exit::from(report.status());
    if setting.args.allow_guards && allow_guards::has_only_guards(&report) {
        match allow_guards::objection(&report, &log, &planner.subject.factors) {
            Some(why) => {
                report.notes.push(format!("`--allow-guards` does not apply, because {why}"));
            }
            None => exit = Exit::NothingFailed,
        }
    }
    publisher.publish(&report, &log, exit)?;
    Ok(exit)
}
