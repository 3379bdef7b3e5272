//! The published strategies, against their published guarantees.

use ct_core::{Diagnosis, Group, Model, Narrowing, Options, Outcome, Row, Run, Schema, Strategy};

use crate::narrowing::{narrow, outcome, schemas};
use crate::random::{Random, valid_rows};

/// Narrows the row of ones, given that the row of zeros passes.
fn from_two_rows(model: &Model, strategy: Strategy, test: impl Fn(&Row) -> Outcome) -> Diagnosis {
    let mut narrowing = Narrowing::new(model, Options { strategy, ..Options::default() }).unwrap();
    for value in [0, 1] {
        let row = vec![value; model.factors.len()];
        narrowing.tell(&row, test(&row), Run::Case);
    }
    while let Some(row) = narrowing.ask() {
        narrowing.tell(&row, test(&row), Run::Rerun);
    }
    narrowing.diagnosis()
}

fn ones(random: &mut Random, factors: usize, degree: usize) -> Schema {
    Schema::new(
        random.schema(&vec![1; factors], degree).choices().iter().map(|choice| (choice.factor, 1)),
    )
}

#[test]
fn each_finds_a_lone_fault_within_its_bound() {
    for seed in 0..100 {
        let random = &mut Random::new(seed);
        let factors = random.within(4, 70);
        let degree = random.within(1, 4);
        let faults = vec![(ones(random, factors, degree), 0)];
        let log = factors.next_power_of_two().ilog2() as usize;
        let bounds = [
            (Strategy::Ofot, factors),
            (Strategy::Fic, factors),
            (Strategy::FicBs, degree * (log + 1) + 1),
            (Strategy::Ddmin, factors * factors + 3 * factors),
            (Strategy::DdPlus, 2 * degree * log),
        ];
        for (strategy, bound) in bounds {
            let diagnosis =
                from_two_rows(&Model::with_levels(&vec![3; factors]), strategy, |row| {
                    outcome(&faults, row)
                });
            assert_eq!(schemas(&diagnosis), [faults[0].0.clone()], "{strategy:?}, seed {seed}");
            assert!(
                diagnosis.reruns <= bound,
                "{strategy:?}, seed {seed}: {} reruns",
                diagnosis.reruns
            );
        }
    }
}

#[test]
fn ela_finds_every_faulty_pair_of_a_row() {
    for seed in 0..50 {
        let random = &mut Random::new(seed);
        let mut faults: Vec<_> =
            (0..random.within(1, 4)).map(|_| (ones(random, 12, 2), 0)).collect();
        faults.sort();
        faults.dedup();
        let diagnosis = from_two_rows(&Model::with_levels(&[2; 12]), Strategy::Ela, |row| {
            outcome(&faults, row)
        });
        assert_eq!(
            schemas(&diagnosis),
            faults.into_iter().map(|(fault, _)| fault).collect::<Vec<_>>(),
            "seed {seed}"
        );
    }
}

#[test]
fn ben_ranks_a_faulty_pair_first() {
    let model = Model::with_levels(&[3; 8]);
    let faults = vec![(Schema::new([(2, 1), (5, 2)]), 0)];
    let (diagnosis, _) =
        narrow(&model, Options { strategy: Strategy::Ben, ..Options::default() }, 1, |row| {
            outcome(&faults, row)
        });
    assert_eq!(schemas(&diagnosis), [faults[0].0.clone()]);
}

#[test]
fn dd_plus_avoids_unresolved_runs_by_keeping_groups_together() {
    // Changes that are four apart build only together.
    let test = |row: &Row| match (0..12).all(|id| row[id] == row[id % 4]) {
        true => outcome(&vec![(Schema::new([(6, 1)]), 0)], row),
        false => Outcome::Unresolved,
    };
    let plain = Model::with_levels(&[2; 12]);
    let groups = (0..4)
        .map(|first| Group { strength: 2, factors: (first..12).step_by(4).collect() })
        .collect();
    let [plain, grouped] = [plain.clone(), Model { groups, ..plain }]
        .map(|model| from_two_rows(&model, Strategy::DdPlus, test));
    assert_eq!(schemas(&grouped), [Schema::new([(2, 1), (6, 1), (10, 1)])]);
    assert!(grouped.reruns < plain.reruns);
}

#[test]
fn none_runs_an_invalid_row_or_reports_what_passed() {
    for (seed, (_, strategy)) in (0..210).zip(Strategy::NAMED[1..].iter().cycle()) {
        let random = &mut Random::new(seed);
        let model = random.model();
        let valid = valid_rows(&model);
        let faults =
            (1..=2).map(|degree| (random.schema(&model.levels(), degree), degree)).collect();
        if !valid.is_empty() {
            let (diagnosis, log) =
                narrow(&model, Options { strategy: *strategy, ..Options::default() }, 2, |row| {
                    outcome(&faults, row)
                });
            for (row, outcome) in log {
                let has_cause = diagnosis.causes.iter().any(|cause| cause.is_in(&row));
                assert!(
                    valid.contains(&row) && !(has_cause && outcome == Outcome::Pass),
                    "{strategy:?}, seed {seed}"
                );
            }
        }
    }
}
