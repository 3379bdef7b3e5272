//! The first reruns for a failure, which the place of its error suggests.
//!
//! An error in the package's own code needs that code's condition, and one in a dependency needs the
//! features that set the dependency up. Rows with just those are quick to build, and if one fails,
//! narrowing has little left to search. Rows that also supply what was missing show which features
//! have to be off. A guess is only evidence, so a wrong one does no harm.

use std::collections::BTreeSet;

use anyhow::{Error, Result};
use ct_core::{FactorId, Model, Row, Run, Schema};
use ct_driver::{Driver, RunLog};

use super::build_result::{Place, Site};
use super::builder::Builder;
use super::factors::ON;
use super::forwarding::Forwarding;
use super::plan::{Expander, Sparse};
use super::subject::Subject;

/// Among up to so many features of one dependency, each pair is tried. Most clashes there are of two.
const MAX_PAIRED: usize = 6;

/// The most ways to supply what some code lacks that are tried.
const MAX_SUPPLIERS: usize = 6;

/// Builds the guesses for each of the `failing` rows, as far as `most_reruns` allows.
pub(super) fn try_for(
    failing: &[Row],
    builder: &Builder,
    model: &Model,
    most_reruns: usize,
    driver: &mut Driver<Error>,
) -> Result<()> {
    let mut sparse = Sparse::new(model)?;
    for row in failing {
        let site = builder.observations().sites.get(row).cloned();
        let guesses = match site {
            Some(Site::Own { place, missing }) => {
                of_own_code(&place, missing.as_ref(), row, builder.subject)
            }
            Some(Site::Dependency(name)) => of_dependency(&name, row, builder.subject),
            None => Vec::new(),
        };
        for guess in guesses.iter().filter_map(|guess| sparse.least_row(guess)) {
            let log = driver.log();
            let reruns = log.records().iter().filter(|record| record.run == Run::Rerun).count();
            if reruns < most_reruns && !is_built(&guess, log) {
                driver.run_one(guess, Run::Rerun)?;
            }
        }
    }
    Ok(())
}

fn is_built(row: &Row, log: &RunLog) -> bool {
    log.records().iter().any(|record| record.row == *row)
}

/// The least of `row` that has the code at `place`, and that with each thing that may supply it.
fn of_own_code(
    place: &Place,
    missing: Option<&Place>,
    row: &Row,
    subject: &Subject,
) -> Vec<Schema> {
    let terms_at = |place: &Place| match subject.source.at(&place.file, place.position) {
        Some(reading) => Expander::new(&subject.factors).terms(&reading.condition, true),
        None => Vec::new(),
    };
    let Some(least) = terms_at(place).into_iter().find(|term| term.is_in(row)) else {
        return Vec::new();
    };
    let suppliers = missing.map_or_else(|| dependency_suppliers(&least, subject), terms_at);
    let mut guesses = vec![least.clone()];
    if suppliers.len() <= MAX_SUPPLIERS {
        guesses.extend(suppliers.iter().filter_map(|supplier| least.union(supplier.choices())));
    }
    guesses
}

/// The ways to turn on an optional dependency that `term` asks something of, and leaves off.
fn dependency_suppliers(term: &Schema, subject: &Subject) -> Vec<Schema> {
    let Subject { package, factors, .. } = subject;
    let is_in_term = |feature: &&str| {
        factors.factor_of(feature).is_some_and(|factor| term.value(factor) == Some(ON))
    };
    let mut suppliers = Vec::new();
    for dependency in package.dependencies.iter().filter(|dependency| dependency.optional) {
        let forwarding = Forwarding { package, factors, dependency };
        if forwarding.features().iter().any(is_in_term) {
            let ways = Expander::new(factors).terms(&forwarding.is_built(), true);
            if !ways.iter().any(|way| way.is_part_of(term)) {
                suppliers.extend(ways);
            }
        }
    }
    suppliers
}

/// The features of `row` that ask something of the crate `name`: alone and in pairs, or else all.
fn of_dependency(name: &str, row: &Row, subject: &Subject) -> Vec<Schema> {
    let factors = &subject.factors;
    let Some(forwarding) = Forwarding::to(name, subject.package, factors) else {
        return Vec::new();
    };
    let mut suspects: Vec<FactorId> =
        forwarding.features().iter().filter_map(|feature| factors.factor_of(feature)).collect();
    suspects.retain(|&factor| row[factor] == ON);
    if suspects.len() > MAX_PAIRED {
        return vec![factors.with_implied(suspects)];
    }
    let mut guesses = BTreeSet::new();
    for &first in &suspects {
        for &second in &suspects {
            guesses.insert(factors.with_implied([first, second]));
        }
    }
    let mut guesses = Vec::from_iter(guesses);
    guesses.sort_by_key(Schema::degree);
    guesses
}
