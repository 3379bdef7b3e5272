//! How often a cause is called confirmed or proven when it is not so.

use std::collections::HashSet;

use ct_core::{Certainty, Diagnosis, Level, Model, Options, Status};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::flags::is_selected;
use crate::play::{all_rows, array, outcome, play};

const TABLES: u64 = 10_000;
const TOSSES: u64 = 1_000;
const MAX_ROWS: f64 = 100.0;

pub(crate) fn run(first_seed: u64) {
    for level in [Level::Normal, Level::Thorough] {
        if is_selected("random tables") {
            random_tables(level, first_seed);
        }
        if is_selected("coin tosses") {
            for rate in [0.1, 0.25, 0.5, 0.75] {
                coin_tosses(level, rate, first_seed);
            }
        }
    }
}

/// Two to six factors of two to five values, with at most `most_rows` rows.
fn random_model(rng: &mut Xoshiro256PlusPlus, most_rows: f64) -> Model {
    loop {
        let levels: Vec<usize> =
            (0..rng.random_range(2..=6)).map(|_| rng.random_range(2..=5)).collect();
        let model = Model::with_levels(&levels);
        if model.combinations() <= most_rows {
            return model;
        }
    }
}

fn claims(diagnosis: &Diagnosis) -> impl Iterator<Item = &ct_core::Cause> {
    diagnosis.causes.iter().filter(|cause| cause.certainty >= Certainty::Confirmed)
}

/// Each row fails with a probability that is drawn for the table.
fn random_tables(level: Level, first_seed: u64) {
    let mut claimed = 0;
    let mut refuted = 0;
    let mut explained = 0;
    let mut narrowed = 0;
    for seed in first_seed..first_seed + TABLES {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let model = random_model(rng, MAX_ROWS);
        let rate = rng.random_range(0.02..0.98);
        let rows = all_rows(&model.levels()).into_iter();
        let passing: HashSet<_> = rows.filter(|_| !rng.random_bool(rate)).collect();
        let options = Options { level, seed, ..Options::default() };
        let test = &mut |row: &_| outcome(!passing.contains(row));
        let Some(played) = play(&model, &array(&model, seed), options, test) else { continue };
        narrowed += 1;
        explained += usize::from(played.diagnosis.status == Status::Explained);
        for cause in claims(&played.diagnosis) {
            claimed += 1;
            refuted += usize::from(passing.iter().any(|row| cause.is_in(row)));
        }
    }
    println!(
        "random tables, {level:?}: {narrowed} of {TABLES} had a failing case, {explained} were \
         explained; {refuted} of {claimed} confirmed or proven causes are refuted"
    );
}

/// Each run fails at this `rate`, and the test does not say that it is flaky.
fn coin_tosses(level: Level, rate: f64, first_seed: u64) {
    let mut with_claim = 0;
    let mut flaky = 0;
    let mut narrowed = 0;
    let mut reruns = 0;
    for seed in first_seed..first_seed + TOSSES {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let model = random_model(rng, if seed % 2 == 0 { MAX_ROWS } else { f64::MAX });
        let options = Options { level, seed, ..Options::default() };
        let test = &mut |_: &_| outcome(rng.random_bool(rate));
        let Some(played) = play(&model, &array(&model, seed), options, test) else { continue };
        narrowed += 1;
        reruns += played.diagnosis.reruns;
        flaky += usize::from(played.diagnosis.status == Status::Flaky);
        with_claim += usize::from(claims(&played.diagnosis).next().is_some());
    }
    println!(
        "coin tosses at {rate}, {level:?}: of {narrowed} runs with a failing case, {flaky} were called \
         flaky and {with_claim} had a confirmed or proven cause; {} reruns each",
        reruns / narrowed
    );
}
