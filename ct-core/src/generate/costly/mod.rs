//! Few settings of the factors that are costly to change.
//!
//! A *setting* is a value for each costly factor. With `os` and `cpu` costly, every pair of those two
//! needs a setting that has it, so the settings start as a covering array of their own. That is all,
//! unless constraints tie them to the other factors: if `simd = neon` takes `os = mac, cpu = arm`,
//! that very setting is needed too. Such tuples are found as they go missing, and [`search`] changes
//! the settings to make room for them.

mod search;

use std::ops::ControlFlow;

use super::job::Job;
use super::{Generator, cover, ipog};
use crate::bits::Bits;
use crate::rng::Rng;
use crate::tuples::{Layer, Requirements};
use crate::{Condition, Error, FactorId, Model, Row, Schema};
use search::{Demand, Search};

/// The most missing tuples that are taken on at once. Most of the others have the same reasons.
const MAX_NEW_DEMANDS: usize = 500;

impl Generator {
    /// Few settings of the `costly` factors, with which an array can still cover all that `model`
    /// asks for. To get that array, add [`Condition::contains_any`] of them as a constraint.
    ///
    /// # Errors
    /// As for [`Generator::generate`], and when a costly factor has an `only_if` or is no factor.
    pub fn fewest_settings(
        &self,
        model: &Model,
        costly: &[FactorId],
    ) -> Result<Vec<Schema>, Error> {
        let is_plain = |&id: &FactorId| model.factors.get(id).is_some_and(|f| f.only_if.is_none());
        if costly.is_empty() || !costly.iter().all(is_plain) || !model.permutations.is_empty() {
            let why = "there must be costly factors, with no `only_if`, and no permutation";
            return Err(Error::Malformed(why.into()));
        }
        let mut space = model.space()?;
        let mut requirements = Requirements::new(model, &space)?;
        super::check_size(model)?;
        let rng = &mut Rng::new(self.seed);

        let (rows, mut demands) = self.cover_costly(model, costly, &requirements, rng);
        for (at, schema) in model.included.iter().enumerate() {
            let row = space.complete(schema).ok_or(Error::ImpossibleInclude(at))?;
            let (part, tuple) = requirements.place(schema, &row);
            demands.push(Demand { part, tuple });
        }
        let mut search = Search::new(costly, &rows, self.effort);
        loop {
            search.meet(demands, &mut requirements.parts, rng);
            demands = missing(&mut requirements, search.settings(), rng);
            space.solver.budget.check()?;
            if demands.is_empty() {
                return Ok(search.settings().to_vec());
            }
        }
    }

    /// Rows that cover the tuples of the costly factors alone, and those tuples.
    fn cover_costly(
        &self,
        model: &Model,
        costly: &[FactorId],
        requirements: &Requirements,
        rng: &mut Rng,
    ) -> (Vec<Row>, Vec<Demand>) {
        let mut part = requirements.parts[0].clone();
        let mut factors = part.order.clone();
        factors.retain(|factor| costly.contains(factor));
        let strength = strength_among(model, &factors).min(factors.len());
        let layer = Layer::new(factors, strength, part.solver.levels());
        part.waived = vec![Bits::new(layer.size)];
        part.layers = vec![layer];

        let job = Job::new(self, &|_| {});
        let (rows, _) = cover::cover(&mut part, &[], &job, rng);
        let tuples = part.missing(&[], usize::MAX).unwrap_or_default();
        let demand = |tuple: &[_]| Demand { part: 0, tuple: tuple.iter().copied().collect() };
        (rows, tuples.iter().map(demand).collect())
    }
}

/// The strength at which `model` needs the `costly` factors covered among themselves.
fn strength_among(model: &Model, costly: &[FactorId]) -> usize {
    let has_all = |members: &[FactorId]| costly.iter().all(|factor| members.contains(factor));
    let groups = model.groups.iter().filter(|group| has_all(&group.factors));
    match groups.map(|group| group.strength).max() {
        // A weaker group waives no tuple that has a factor from outside it.
        Some(own) if costly.len() < model.factors.len() => own.max(model.strength - 1),
        Some(own) => own,
        None => model.strength,
    }
}

/// Some of the tuples that no row with one of `settings` has, if there are any.
fn missing(requirements: &mut Requirements, settings: &[Schema], rng: &mut Rng) -> Vec<Demand> {
    let mut demands = Vec::new();
    for at in 0..requirements.parts.len() {
        let solver = requirements.restricted(at, &[Condition::contains_any(settings)]);
        let part = &mut requirements.parts[at];
        let mut rows = Vec::new();
        if let Some(solver) = solver {
            let mut restricted = part.clone();
            restricted.solver = solver;
            rows = ipog::grow(&mut restricted, &[], rng);
        }
        part.visit_missing(&part.settled(&rows), |tuple| {
            demands.push(Demand { part: at, tuple: tuple.iter().copied().collect() });
            let has_room = demands.len() < MAX_NEW_DEMANDS;
            if has_room { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }
    demands
}
