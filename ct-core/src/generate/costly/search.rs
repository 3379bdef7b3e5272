//! A weighted local search for settings that meet a list of demands.
//!
//! A step picks a demand that no setting meets, and changes the setting where that costs least. A
//! demand that stays unmet gains weight. Only if that leads nowhere is a setting added.

use std::collections::BTreeMap;

use crate::rng::Rng;
use crate::tuples::Part;
use crate::{Choice, FactorId, Row, Schema, SortOnce};

/// How many steps may go by without fewer demands being unmet, before a setting is added.
const PATIENCE: usize = 300;

/// How many demands may be looked at in all, for each unit of effort. That takes about a second.
const WORK: usize = 20_000_000;

/// A tuple that some row must have. A setting *meets* it if a valid row of its part has both.
pub(super) struct Demand {
    pub(super) part: usize,
    pub(super) tuple: Schema,
}

/// The settings so far, and how well they do.
pub(super) struct Search<'c> {
    costly: &'c [FactorId],
    settings: Vec<Schema>,
    demands: Vec<Demand>,
    /// For each demand, how many of the settings meet it.
    counts: Vec<usize>,
    weights: Vec<usize>,
    /// What is known of each setting that has been tried.
    known: BTreeMap<Schema, Met>,
    work_left: usize,
}

/// Which of the first demands a setting meets.
#[derive(Default)]
struct Met {
    checked: usize,
    demands: Vec<usize>,
}

/// A setting for the place of another.
struct Change {
    at: usize,
    setting: Schema,
    /// The weight that would be met, less the weight that would no longer be.
    gain: isize,
}

impl<'c> Search<'c> {
    /// Starts with the settings of `rows`.
    pub(super) fn new(costly: &'c [FactorId], rows: &[Row], effort: u32) -> Self {
        let mut settings: Vec<Schema> =
            rows.iter().map(|row| Schema::of_row(row, costly.iter().copied())).collect();
        settings.order();
        settings.dedup();
        Search {
            costly,
            settings,
            demands: Vec::new(),
            counts: Vec::new(),
            weights: Vec::new(),
            known: BTreeMap::new(),
            work_left: WORK.saturating_mul(effort as usize),
        }
    }

    pub(super) fn settings(&self) -> &[Schema] {
        &self.settings
    }

    /// Changes the settings until they meet these possible `demands`, and all earlier ones.
    pub(super) fn meet(&mut self, demands: Vec<Demand>, parts: &mut [Part], rng: &mut Rng) {
        self.demands.extend(demands);
        self.weights = vec![1; self.demands.len()];
        self.counts = vec![0; self.demands.len()];
        for setting in self.settings.clone() {
            for demand in self.met_by(&setting, parts) {
                self.counts[demand] += 1;
            }
        }
        let mut fewest_unmet = usize::MAX;
        let mut idle_steps = 0;
        let mut last_changed = None;
        loop {
            let unmet = Vec::from_iter((0..self.counts.len()).filter(|&at| self.counts[at] == 0));
            if unmet.is_empty() {
                return;
            }
            idle_steps = if unmet.len() < fewest_unmet { 0 } else { idle_steps + 1 };
            fewest_unmet = fewest_unmet.min(unmet.len());
            let demand = unmet[rng.below(unmet.len())];
            self.weights[demand] += 1;
            if idle_steps < PATIENCE && self.work_left > 0 {
                last_changed = self.change_one(demand, last_changed, parts, rng);
            } else if self.add_one(demand, &unmet, parts) {
                idle_steps = 0;
            } else {
                // Only a solver that has given up finds no row, and the caller hears of that.
                return;
            }
        }
    }

    /// Makes some setting but that at `spared` meet `demand`, and returns its position.
    fn change_one(
        &mut self,
        demand: usize,
        spared: Option<usize>,
        parts: &mut [Part],
        rng: &mut Rng,
    ) -> Option<usize> {
        self.spend(self.counts.len());
        let mut best: Option<Change> = None;
        for at in rng.permutation(self.settings.len()) {
            if Some(at) == spared {
                continue;
            }
            let old = self.settings[at].clone();
            let setting = self.nearest_meeting(&old, demand, parts)?;
            let gain = self.gain(&old, &setting, parts);
            if best.as_ref().is_none_or(|best| gain > best.gain) {
                best = Some(Change { at, setting, gain });
            }
        }
        let Change { at, setting, .. } = best?;
        for demand in self.met_by(&setting, parts) {
            self.counts[demand] += 1;
        }
        let old = std::mem::replace(&mut self.settings[at], setting);
        for demand in self.met_by(&old, parts) {
            self.counts[demand] -= 1;
        }
        Some(at)
    }

    fn gain(&mut self, old: &Schema, new: &Schema, parts: &mut [Part]) -> isize {
        let kept = self.met_by(new, parts);
        let mut gain = 0;
        for &demand in kept.iter().filter(|&&demand| self.counts[demand] == 0) {
            gain += self.weights[demand].cast_signed();
        }
        for demand in self.met_by(old, parts) {
            if self.counts[demand] == 1 && kept.binary_search(&demand).is_err() {
                gain -= self.weights[demand].cast_signed();
            }
        }
        gain
    }

    /// Adds a setting that meets `demand`, and as many others of `unmet` as one row can have.
    fn add_one(&mut self, demand: usize, unmet: &[usize], parts: &mut [Part]) -> bool {
        let Demand { part, tuple } = &self.demands[demand];
        let solver = &mut parts[*part].solver;
        let mut joined = tuple.clone();
        for other in unmet.iter().map(|&other| &self.demands[other]) {
            if let Some(both) = joined.union(other.tuple.choices())
                && solver.is_possible(both.choices())
            {
                joined = both;
            }
        }
        let Some(row) = solver.nearest(&solver.witness(), joined.choices()) else {
            return false;
        };
        let setting = Schema::of_row(&row, self.costly.iter().copied());
        for demand in self.met_by(&setting, parts) {
            self.counts[demand] += 1;
        }
        self.settings.push(setting);
        self.counts[demand] > 0
    }

    /// A setting that meets `demand`, and otherwise differs little from `setting`.
    fn nearest_meeting(
        &self,
        setting: &Schema,
        demand: usize,
        parts: &mut [Part],
    ) -> Option<Schema> {
        let Demand { part, tuple } = &self.demands[demand];
        let solver = &mut parts[*part].solver;
        let mut choices: Vec<Choice> = tuple.choices().to_vec();
        for &choice in setting.choices().iter().filter(|own| tuple.value(own.factor).is_none()) {
            choices.push(choice);
            if !solver.is_possible(&choices) {
                choices.pop();
            }
        }
        let row = solver.nearest(&solver.witness(), &choices)?;
        Some(Schema::of_row(&row, self.costly.iter().copied()))
    }

    /// The positions of the demands that `setting` meets, ascending.
    fn met_by(&mut self, setting: &Schema, parts: &mut [Part]) -> Vec<usize> {
        let met = self.known.entry(setting.clone()).or_default();
        let unchecked = self.demands.iter().enumerate().skip(met.checked);
        let work = unchecked.len() + met.demands.len();
        for (at, Demand { part, tuple }) in unchecked {
            let solver = &mut parts[*part].solver;
            if setting.union(tuple.choices()).is_some_and(|both| solver.is_possible(both.choices()))
            {
                met.demands.push(at);
            }
        }
        met.checked = self.demands.len();
        let demands = met.demands.clone();
        self.spend(work);
        demands
    }

    fn spend(&mut self, work: usize) {
        self.work_left = self.work_left.saturating_sub(work);
    }
}
