//! Which combinations of features are built, and why.
//!
//! A dense array hides the bugs that read "X is on, and nothing that supplies what it needs". So the
//! plan starts from [`sparse`] rows, goes on to the [`gaps`] between the source's conditions, and
//! only then completes a covering array, for what the source does not show.

mod gaps;
mod order;
mod sparse;
mod terms;

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail};
use ct_core::{Generator, Model, Row, Schema};

use super::factors::{OFF, ON};
use super::subject::Subject;
use crate::cli::FeaturesArgs;
use gaps::Gate;
pub(super) use sparse::Sparse;
pub(super) use terms::Expander;

/// The most conditions whose gaps are filled. Their number grows with the square of this.
const MAX_GATES: usize = 500;

/// The most steps that the generator may take to learn what the sparse rows cover. Past that, it
/// covers everything by itself.
const MAX_SEEDING_WORK: u128 = 1_000_000_000;

/// The most sets that `--depth` may ask for, which is days of builds.
const MAX_EXACT_SETS: usize = 100_000;

/// One planned build.
#[derive(Clone)]
pub(super) struct Build {
    pub(super) row: Row,
    pub(super) why: String,
    /// Whether it is there as it is, and not as a row of the array.
    pub(super) is_sparse: bool,
}

impl Build {
    fn sparse(row: Row, why: &str) -> Build {
        Build { row, why: why.into(), is_sparse: true }
    }
}

/// Plans the builds of one package.
pub(super) struct Planner<'a> {
    pub(super) subject: &'a Subject<'a>,
    generator: Generator,
    /// Whether each feature is also built alone.
    has_singles: bool,
    depth: usize,
    /// The distinct conditions that depend on features.
    gates: Vec<Gate>,
    /// What the plan leaves out because of its size.
    pub(super) given_up: Vec<String>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(subject: &'a Subject, args: &FeaturesArgs) -> Self {
        let mut planner = Planner {
            subject,
            generator: args.array.generator(),
            has_singles: !args.no_singles,
            depth: args.depth.unwrap_or(0),
            gates: Vec::new(),
            given_up: Vec::from_iter(subject.weakened.clone()),
        };
        if planner.has_singles {
            planner.add_gates();
        }
        planner
    }

    fn add_gates(&mut self) {
        let mut expander = Expander::new(&self.subject.factors);
        let mut seen = BTreeSet::new();
        for (condition, place) in self.subject.source.conditions() {
            let holds = expander.terms(condition, true);
            if !holds.is_empty() && seen.insert(holds.clone()) {
                let fails = expander.terms(condition, false);
                self.gates.push(Gate { place: place.to_owned(), holds, fails });
            }
        }
        if expander.has_dropped_terms {
            self.given_up.push("some `cfg` can be met in too many ways to build them all".into());
        }
        if self.gates.len() > MAX_GATES {
            self.given_up.push(format!(
                "the source has {} conditions, and gaps are looked for only among the first {MAX_GATES}",
                self.gates.len()
            ));
        }
    }

    /// The builds that `model` still needs, given the valid rows that are `done`.
    pub(super) fn builds(&self, model: &Model, done: &[Row]) -> Result<Vec<Build>> {
        let mut sparse = Sparse::new(model)?;
        let mut builds = self.usual_builds(&mut sparse);
        builds.extend(self.sparse_builds(&mut sparse)?);
        let mut seen: HashSet<Row> = done.iter().cloned().collect();
        builds.retain(|build| seen.insert(build.row.clone()));
        let fixed_count = builds.len();

        let mut fixed = done.to_vec();
        fixed.extend(builds.iter().map(|build| build.row.clone()));
        let gaps = gaps::fill(self.paired_gates(), &fixed, &mut sparse.space);
        for row in self.complete(model, &fixed, &gaps)? {
            let why = match gaps.iter().find(|(schema, _)| schema.is_in(&row)) {
                Some((_, gap)) => gap.clone(),
                None => format!("combinations of {}", model.strength),
            };
            if seen.insert(row.clone()) {
                builds.push(Build { row, why, is_sparse: false });
            }
        }
        order::by_dependencies(&self.subject.factors, &mut builds, fixed_count);
        Ok(builds)
    }

    /// How well `rows` tell the conditions apart, in a few words.
    pub(super) fn describe_gaps(&self, rows: &[Row]) -> Result<String> {
        let mut space = self.subject.model.space()?;
        let gates = self.paired_gates();
        let all = gaps::count_missing(gates, &[], &mut space);
        let missed = gaps::count_missing(gates, rows, &mut space);
        Ok(format!("conditions {}, gaps {all}, gaps missed {missed}", gates.len()))
    }

    fn paired_gates(&self) -> &[Gate] {
        &self.gates[..self.gates.len().min(MAX_GATES)]
    }

    /// No features, the defaults and all features, or the nearest to each that is valid.
    fn usual_builds(&self, sparse: &mut Sparse) -> Vec<Build> {
        let width = self.subject.factors.members.len();
        let wishes = [
            (vec![OFF; width], "no features"),
            (self.subject.factors.default_row(), "the defaults"),
            (vec![ON; width], "all features"),
        ];
        let mut builds = Vec::new();
        for (wish, why) in wishes {
            builds.extend(sparse.most_like(wish).map(|row| Build::sparse(row, why)));
        }
        builds
    }

    /// Each feature alone, the least sets, and the sets that `--depth` asks for.
    fn sparse_builds(&self, sparse: &mut Sparse) -> Result<Vec<Build>> {
        let mut builds = Vec::new();
        if self.has_singles {
            for factor in 0..self.subject.factors.members.len() {
                let row = sparse.least_row(&self.subject.factors.with_implied([factor]));
                builds.extend(row.map(|row| Build::sparse(row, "one feature")));
            }
        }
        for gate in &self.gates {
            for row in sparse.least_sets(&gate.holds) {
                builds.push(Build::sparse(row, &format!("a least set of {}", gate.place)));
            }
        }
        for set in self.exact_sets()? {
            let row = sparse.exact(&self.subject.factors.with_implied(set));
            builds.extend(row.map(|row| Build::sparse(row, "--depth")));
        }
        // A feature comes after those that it implies, so that the first to fail is the one to blame.
        builds.sort_by_cached_key(|build| build.row.iter().filter(|&&value| value == ON).count());
        Ok(builds)
    }

    /// Every set of up to `depth` factors.
    fn exact_sets(&self) -> Result<Vec<Vec<usize>>> {
        let mut sets = vec![Vec::new()];
        let mut next = 0;
        while let Some(set) = sets.get(next).filter(|set| set.len() < self.depth).cloned() {
            next += 1;
            let first = set.last().map_or(0, |last| last + 1);
            for factor in first..self.subject.factors.members.len() {
                sets.push([&set[..], &[factor]].concat());
            }
            if sets.len() > MAX_EXACT_SETS {
                bail!("`--depth {}` asks for more than {MAX_EXACT_SETS} builds", self.depth);
            }
        }
        Ok(sets)
    }

    /// A covering array that has `gaps`. It has the `fixed` rows too, or else makes no use of them.
    fn complete(
        &self,
        model: &Model,
        fixed: &[Row],
        gaps: &[(Schema, String)],
    ) -> Result<Vec<Row>> {
        let mut seeded = model.clone();
        if model.tuples().saturating_mul(fixed.len() as u128) <= MAX_SEEDING_WORK {
            seeded.included.extend(fixed.iter().map(|row| Schema::of_row(row, 0..row.len())));
        }
        seeded.included.extend(gaps.iter().map(|(schema, _)| schema.clone()));
        Ok(self.generator.generate_basic(&seeded)?.rows)
    }
}
