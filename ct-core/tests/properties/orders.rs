//! Permutations and sequences, against enumeration.

use std::collections::BTreeSet;

use ct_core::{
    Choice, Condition, Coverage, FurtherRows, Generator, Kind, Model, Narrowing, Options, Outcome,
    Permutation, Row, Run, Schema, covering_sequences, ddmin,
};

use crate::random::{Random, invalid_factors, subsets, valid_rows};

fn numbered(model: &mut Model, steps: usize) -> Permutation {
    model.add_permutation("steps", (0..steps).map(|step| step.to_string()))
}

fn frugal(model: &Model, seed: u64) -> Vec<Row> {
    Generator { seed, frugal: true, ..Generator::default() }.generate(model).unwrap().rows
}

/// Whether the pairs of `row` have no circle.
fn is_order(permutation: &Permutation, row: &Row) -> bool {
    let count = permutation.steps.len();
    let is_before = |first, second| {
        first != second && Schema::from_iter([permutation.before(first, second)]).is_in(row)
    };
    let places: BTreeSet<usize> =
        (0..count).map(|step| (0..count).filter(|&other| is_before(other, step)).count()).collect();
    places.len() == count
}

/// All that `rows` cover: tuples with at most one pair, and steps in order.
fn covered(model: &Model, permutation: &Permutation, rows: &[Row]) -> BTreeSet<Schema> {
    let mut schemas = BTreeSet::new();
    for row in rows {
        let invalid = invalid_factors(model, row);
        let others =
            Vec::from_iter((0..permutation.start).filter(|&factor| model.is_active(factor, row)));
        let mut sets = subsets(&others, model.strength);
        for set in subsets(&others, model.strength - 1) {
            sets.extend(permutation.factors().map(|pair| [&set[..], &[pair]].concat()));
        }
        sets.retain(|set| invalid.iter().all(|factor| set.contains(factor)));
        schemas.extend(sets.into_iter().map(|set| Schema::of_row(row, set)));
        if invalid.is_empty() {
            let order = permutation.order(row);
            let places = Vec::from_iter(0..order.len());
            for places in subsets(&places, model.strength.max(3)) {
                let steps = Vec::from_iter(places.iter().map(|&place| order[place]));
                schemas.insert(permutation.choices(&steps).into_iter().collect());
            }
        }
    }
    schemas
}

#[test]
fn an_array_has_every_valid_order_of_three_steps_and_each_pair_with_the_other_values() {
    let mut checked = 0;
    for seed in 0..120 {
        let random = &mut Random::new(seed);
        let levels = Vec::from_iter((0..random.within(0, 3)).map(|_| random.within(2, 3)));
        let mut model = Model::with_levels(&levels);
        model.strength = random.within(1, 4);
        if levels.len() > 1 && random.chance(0.3) {
            model.factors[1].only_if = Some(Condition::is(0, 1));
        }
        if !levels.is_empty() && random.chance(0.2) {
            model.factors[levels.len() - 1].values[1].invalid = true;
        }
        let permutation = numbered(&mut model, random.within(2, 4));
        for _ in 0..random.within(0, 2) {
            let degree = random.within(1, 2);
            model.forbid(&random.schema(&model.levels(), degree));
        }
        let mut valid = valid_rows(&model);
        valid.retain(|row| is_order(&permutation, row));
        if valid.is_empty() {
            continue;
        }
        let wanted = Schema::of_row(
            random.pick::<Row>(&valid),
            (0..model.factors.len()).filter(|_| random.chance(0.3)),
        );
        model.included.push(wanted.clone());

        let rows = Generator {
            seed,
            effort: (seed % 8 == 0).into(),
            frugal: true,
            ..Generator::default()
        }
        .generate(&model)
        .unwrap()
        .rows;
        assert!(rows.iter().all(|row| valid.contains(row)), "seed {seed}");
        assert!(rows.iter().any(|row| wanted.is_in(row)), "seed {seed}");
        assert_eq!(
            covered(&model, &permutation, &rows),
            covered(&model, &permutation, &valid),
            "seed {seed}"
        );

        let further: BTreeSet<Row> = FurtherRows::new(&model, seed).unwrap().collect();
        assert_eq!(further, BTreeSet::from_iter(valid), "seed {seed}");
        checked += 1;
    }
    assert!(checked > 90);
}

#[test]
fn many_steps_take_few_rows() {
    for (steps, most) in [(5, 7), (10, 9), (20, 12), (30, 14)] {
        let mut model = Model::new(Vec::new());
        let permutation = numbered(&mut model, steps);
        let mut triples = BTreeSet::new();
        let rows = frugal(&model, 0);
        for order in rows.iter().map(|row| permutation.order(row)) {
            for last in 0..steps {
                for middle in 0..last {
                    triples.extend(
                        (0..middle).map(|first| [order[first], order[middle], order[last]]),
                    );
                }
            }
        }
        assert_eq!(triples.len(), steps * (steps - 1) * (steps - 2));
        if steps == 5 {
            assert_eq!(Coverage::measure(&model, &rows, 0).unwrap().missing, 0);
            assert_eq!(Coverage::measure(&model, &rows[..1], 0).unwrap().missing, 60 - 10);
        }
        assert!(rows.len() <= most, "{steps} steps take {} rows", rows.len());
    }
}

#[test]
fn two_permutations_meet_pair_by_pair() {
    let mut model = Model::new(Vec::new());
    let first = numbered(&mut model, 4);
    let second = model.add_permutation("others", ["a", "b", "c", "d"]);
    let rows = frugal(&model, 0);
    for one in first.factors() {
        for other in second.factors() {
            assert_eq!(BTreeSet::from_iter(rows.iter().map(|row| [row[one], row[other]])).len(), 4);
        }
    }
}

#[test]
fn a_cause_names_only_the_pairs_that_matter() {
    let mut model = Model::with_levels(&[2]);
    let steps = numbered(&mut model, 8);
    let rows = frugal(&model, 0);
    let faults: [&[Choice]; 3] = [
        &[steps.before(6, 1)],
        &[steps.before(5, 2), steps.before(2, 7)],
        &[steps.before(0, 3), Choice { factor: 0, value: 1 }],
    ];
    for fault in faults {
        let fault = Schema::from_iter(fault.iter().copied());
        let outcome = |row: &Row| {
            if fault.is_in(row) { Outcome::fail(Kind::Panic, "", "") } else { Outcome::Pass }
        };
        let mut narrowing = Narrowing::new(&model, Options::default()).unwrap();
        for row in &rows {
            narrowing.tell(row, outcome(row), Run::Case);
        }
        while let Some(row) = narrowing.ask() {
            assert!(is_order(&steps, &row));
            narrowing.tell(&row, outcome(&row), Run::Rerun);
        }
        let causes = narrowing.diagnosis().causes;
        assert_eq!(Vec::from_iter(causes.iter().flat_map(|cause| cause.schemas())), [fault]);
    }
}

#[test]
fn sequences_have_any_three_steps_in_order_and_any_two_side_by_side() {
    for seed in 0..100 {
        let random = &mut Random::new(seed);
        let steps = random.within(1, 7);
        let least = random.within(0, 4);
        let most = least + random.within(0, 8);
        let sequences = covering_sequences(steps, least..=most, seed);
        assert!(sequences.iter().all(|sequence| (least..=most).contains(&sequence.len())));
        assert!(
            [least, most]
                .iter()
                .all(|&length| sequences.iter().any(|sequence| sequence.len() == length))
        );

        let neighbours: BTreeSet<_> =
            sequences.iter().flat_map(|sequence| sequence.windows(2)).collect();
        assert_eq!(neighbours.len(), if most < 2 { 0 } else { steps * steps });
        let size = most.min(3);
        let mut in_order = BTreeSet::new();
        for sequence in sequences.iter().filter(|sequence| sequence.len() >= size) {
            for places in subsets(&Vec::from_iter(0..sequence.len()), size) {
                in_order.insert(Vec::from_iter(places.iter().map(|&place| sequence[place])));
            }
        }
        assert_eq!(in_order.len(), steps.pow(size as u32), "seed {seed}");
    }
}

#[test]
fn no_item_can_be_dropped_from_what_delta_debugging_leaves() {
    for seed in 0..200 {
        let random = &mut Random::new(seed);
        let items = Vec::from_iter((0..random.within(2, 20)).map(|_| random.within(0, 4)));
        let modulus = random.within(2, 7);
        let fails = |tried: &[usize]| {
            tried.len() > 1
                && tried.iter().sum::<usize>() % modulus == items.iter().sum::<usize>() % modulus
        };
        let Ok(least) =
            ddmin::<std::convert::Infallible>(items.clone(), &mut |tried| Ok(fails(tried)));
        assert!(fails(&least));
        assert!((0..least.len()).all(|at| !fails(&[&least[..at], &least[at + 1..]].concat())));
    }
}
