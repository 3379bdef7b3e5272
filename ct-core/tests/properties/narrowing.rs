use std::collections::BTreeSet;

use ct_core::{
    Cause, Certainty, Diagnosis, Generator, Kind, Level, Model, Narrowing, Options, Outcome, Row,
    Run, Schema, Status, ValueId,
};

use crate::random::{Random, subsets, valid_rows};

/// Faults with their signatures. A row fails with the first that it contains.
pub(crate) type Faults = Vec<(Schema, usize)>;

pub(crate) fn outcome(faults: &Faults, row: &[ValueId]) -> Outcome {
    let first = faults.iter().find(|(schema, _)| schema.is_in(row));
    first.map_or(Outcome::Pass, |(_, signature)| {
        Outcome::fail(Kind::Panic, signature.to_string(), format!("e{signature}"))
    })
}

/// Runs an array and then `jobs` reruns at a time. Returns the diagnosis and every run.
pub(crate) fn narrow(
    model: &Model,
    options: Options,
    jobs: usize,
    mut test: impl FnMut(&Row) -> Outcome,
) -> (Diagnosis, Vec<(Row, Outcome)>) {
    let array = Generator { seed: options.seed, effort: 0, ..Generator::default() }
        .generate(model)
        .unwrap();
    let mut narrowing = Narrowing::new(model, options).unwrap();
    let mut log = Vec::new();
    let mut rows = array.rows;
    let mut run = Run::Case;
    while !rows.is_empty() {
        for row in rows {
            let outcome = test(&row);
            narrowing.tell(&row, outcome.clone(), run);
            log.push((row, outcome));
        }
        (rows, run) = (std::iter::from_fn(|| narrowing.ask()).take(jobs).collect(), Run::Rerun);
    }
    (narrowing.diagnosis(), log)
}

pub(crate) fn thorough(seed: u64) -> Options {
    Options { level: Level::Thorough, seed, ..Options::default() }
}

pub(crate) fn schemas(diagnosis: &Diagnosis) -> Vec<Schema> {
    let mut schemas: Vec<Schema> =
        diagnosis.causes.iter().flat_map(|cause| cause.schemas()).collect();
    schemas.sort();
    schemas
}

fn subject(seed: u64) -> Option<(Model, Vec<Row>, Faults)> {
    let random = &mut Random::new(seed);
    let model = random.model();
    let fault = |random: &mut Random| {
        let degree = random.within(1, 3);
        (random.schema(&model.levels(), degree), random.within(0, 2))
    };
    let faults = (0..random.within(1, 4)).map(|_| fault(random)).collect();
    let valid = valid_rows(&model);
    (!valid.is_empty()).then_some((model, valid, faults))
}

#[test]
fn no_reported_cause_contradicts_a_run() {
    for (seed, (model, valid, faults)) in (0..500).filter_map(|seed| Some((seed, subject(seed)?))) {
        let random = &mut Random::new(!seed);
        let level = *random.pick(&[Level::Check, Level::Normal, Level::Thorough]);
        let options = Options {
            level,
            reruns: *random.pick(&[0, 3, 10, 1_000, 1_000]),
            seed,
            ..Options::default()
        };
        let skipped = random.chance(0.3).then(|| random.schema(&model.levels(), 2));
        let test = |row: &Row| {
            if skipped.iter().any(|s| s.is_in(row)) {
                Outcome::Unresolved
            } else {
                outcome(&faults, row)
            }
        };
        let (diagnosis, log) = narrow(&model, options.clone(), random.within(1, 3), test);

        assert!(log.iter().all(|(row, _)| valid.contains(row)), "seed {seed}");
        assert_eq!(diagnosis.cases + diagnosis.reruns, log.len(), "seed {seed}");
        assert!(diagnosis.reruns <= options.reruns.min(400), "seed {seed}");
        let passes = |cause: &Cause| {
            log.iter().any(|(row, outcome)| *outcome == Outcome::Pass && cause.is_in(row))
        };
        for cause in &diagnosis.causes {
            assert!(!passes(cause), "seed {seed}: {cause:?} passed");
            for at in 0..cause.when.len() {
                let mut shorter = cause.clone();
                shorter.when.remove(at);
                assert!(passes(&shorter), "seed {seed}: {cause:?} is not minimal");
            }
        }
        for (row, _) in log.iter().filter(|(_, outcome)| outcome.failure().is_some()) {
            let has_cause = diagnosis.causes.iter().any(|cause| cause.is_in(row));
            assert!(
                has_cause != diagnosis.unexplained.iter().any(|open| open.row == *row),
                "seed {seed}"
            );
            assert!(has_cause || diagnosis.status == Status::Incomplete, "seed {seed}");
            assert!(options.reruns < 1_000 || diagnosis.status == Status::Explained, "seed {seed}");
        }
    }
}

#[test]
fn a_certainty_is_backed_by_the_runs_it_names() {
    let mut met = BTreeSet::new();
    for (seed, (model, valid, faults)) in (0..400).filter_map(|seed| Some((seed, subject(seed)?))) {
        let options = Options { reruns: 3 + seed as usize % 60, ..thorough(seed) };
        let (diagnosis, log) = narrow(&model, options, 1, |row| outcome(&faults, row));
        let factors: Vec<usize> = (0..model.factors.len()).collect();
        for cause in &diagnosis.causes {
            met.insert(cause.certainty);
            let strength = match cause.certainty {
                Certainty::Suspected => continue,
                Certainty::Likely => 1,
                Certainty::Confirmed => 2,
                _ => factors.len(),
            };
            for set in subsets(&factors, strength) {
                let tuple_of = |row: &Row| Schema::of_row(row, set.iter().copied());
                let runs = log.iter().filter(|(row, _)| cause.is_in(row));
                let tried: BTreeSet<Schema> = runs.map(|(row, _)| tuple_of(row)).collect();
                let mut rows = valid.iter().filter(|row| cause.is_in(row));
                assert!(rows.all(|row| tried.contains(&tuple_of(row))), "seed {seed}");
            }
        }
    }
    assert_eq!(met.len(), 4, "{met:?}");
}

#[test]
fn thorough_causes_are_true_ones() {
    let mut reported = 0;
    for (seed, (model, valid, faults)) in (0..500).filter_map(|seed| Some((seed, subject(seed)?))) {
        let (diagnosis, _) = narrow(&model, thorough(seed), 1, |row| outcome(&faults, row));
        for cause in &diagnosis.causes {
            reported += 1;
            let mut rows = valid.iter().filter(|row| cause.is_in(row));
            assert!(rows.all(|row| outcome(&faults, row) != Outcome::Pass), "seed {seed}");
            // Where nothing but cases has passed, a missing snapshot would look the same.
            assert!(cause.certainty >= Certainty::Likely, "seed {seed}");
        }
    }
    assert!(reported > 500);
}

#[test]
fn a_single_fault_is_named_exactly() {
    for seed in 0..100 {
        let random = &mut Random::new(seed);
        let levels: Vec<usize> = (0..random.within(3, 14)).map(|_| random.within(2, 4)).collect();
        let fault = random.schema(&levels, 1 + seed as usize % 2);
        let faults = vec![(fault.clone(), 0)];
        let (diagnosis, _) = narrow(
            &Model::with_levels(&levels),
            Options { seed, ..Options::default() },
            1,
            |row| outcome(&faults, row),
        );
        assert_eq!(
            (schemas(&diagnosis), diagnosis.status),
            (vec![fault], Status::Explained),
            "seed {seed}"
        );
    }
}
