use std::collections::BTreeSet;

use ct_core::{Condition, Coverage, Error, Generator, Model, Purpose, Row, Schema};

use crate::random::{Random, invalid_factors, subsets, valid_rows};

/// The tuples that `rows` cover, straight from the definitions.
fn covered(model: &Model, rows: &[Row]) -> BTreeSet<Schema> {
    let all: Vec<usize> = (0..model.factors.len()).collect();
    let mut sets = subsets(&all, model.strength);
    let is_relaxed = |set: &Vec<usize>| {
        model
            .groups
            .iter()
            .any(|g| g.strength < set.len() && set.iter().all(|id| g.factors.contains(id)))
    };
    sets.retain(|set| !is_relaxed(set));
    for group in model
        .groups
        .iter()
        .filter(|group| group.strength != model.strength && !group.factors.is_empty())
    {
        sets.extend(subsets(&group.factors, group.strength));
    }
    let mut tuples = BTreeSet::new();
    for row in rows {
        let invalid = invalid_factors(model, row);
        let counts = |set: &&Vec<usize>| {
            set.iter().all(|&id| model.is_active(id, row))
                && invalid.iter().all(|id| set.contains(id))
        };
        tuples
            .extend(sets.iter().filter(counts).map(|set| Schema::of_row(row, set.iter().copied())));
    }
    tuples
}

#[test]
fn arrays_are_valid_and_cover_every_possible_tuple() {
    let mut generated = 0;
    for seed in 0..600 {
        let model = Random::new(seed).rich_model();
        let valid = valid_rows(&model);
        let array =
            match (Generator { seed, frugal: true, ..Generator::default() }).generate(&model) {
                Err(Error::Unsatisfiable { .. }) if valid.is_empty() => continue,
                result => result.unwrap_or_else(|error| panic!("seed {seed}: {error}")),
            };
        generated += 1;
        assert!(array.rows.iter().all(|row| valid.contains(row)), "seed {seed}");
        assert_eq!(covered(&model, &array.rows), covered(&model, &valid), "seed {seed}");
        assert!(
            model.included.iter().all(|schema| array.rows.iter().any(|row| schema.is_in(row))),
            "seed {seed}"
        );
        assert_eq!(
            array.rows.iter().collect::<BTreeSet<_>>().len(),
            array.rows.len(),
            "seed {seed}"
        );
        assert!(array.lower_bound <= array.rows.len(), "seed {seed}");
        assert_eq!(Coverage::measure(&model, &array.rows, 0).unwrap().missing, 0, "seed {seed}");
    }
    assert!(generated > 400);
}

#[test]
fn coverage_of_any_rows_matches_a_count() {
    for seed in 0..200 {
        let random = &mut Random::new(seed);
        let model = Model { strength: random.within(1, 6), ..random.model() };
        let valid = valid_rows(&model);
        if !valid.is_empty() {
            let rows: Vec<Row> =
                (0..random.within(0, 6)).map(|_| random.pick(&valid).clone()).collect();
            let all = covered(&model, &valid);
            let have = covered(&model, &rows);
            let coverage = Coverage::measure(&model, &rows, usize::MAX).unwrap();
            assert_eq!(
                (coverage.covered, coverage.missing),
                (have.len(), all.len() - have.len()),
                "seed {seed}"
            );
            assert_eq!(BTreeSet::from_iter(coverage.examples), &all - &have, "seed {seed}");
        }
    }
}

#[test]
fn the_solver_agrees_with_enumeration_on_tight_constraints() {
    let mut satisfiable = 0;
    let mut unsatisfiable = 0;
    for seed in 0..60 {
        let random = &mut Random::new(seed);
        let levels = [2, 2, 2, 2, 2, 2, 2, 3, 3];
        let mut model = Model::with_levels(&levels);
        for _ in 0..random.within(40, 80) {
            model.forbid(&random.schema(&levels, 3));
        }
        let valid = valid_rows(&model);
        match model.space() {
            Ok(mut space) => {
                satisfiable += 1;
                for schema in (0..40).map(|at| random.schema(&levels, 1 + at % 3)) {
                    let row = space.complete(&schema);
                    assert_eq!(
                        row.is_some(),
                        valid.iter().any(|row| schema.is_in(row)),
                        "seed {seed}"
                    );
                    assert!(
                        row.is_none_or(|row| valid.contains(&row) && schema.is_in(&row)),
                        "seed {seed}"
                    );
                }
            }
            Err(Error::Unsatisfiable { constraints }) => {
                unsatisfiable += 1;
                model.constraints =
                    constraints.iter().map(|&at| model.constraints[at].clone()).collect();
                assert!(valid.is_empty() && valid_rows(&model).is_empty(), "seed {seed}");
                model.constraints.pop();
                assert!(model.space().is_ok(), "seed {seed}: a named constraint was not needed");
            }
            Err(error) => panic!("seed {seed}: {error}"),
        }
    }
    assert!(satisfiable > 10 && unsatisfiable > 5, "{satisfiable} and {unsatisfiable}");
}

#[test]
fn a_strength_above_the_factors_means_every_combination() {
    let mut model = Model { strength: 9, ..Model::with_levels(&[2, 3, 2, 2, 2, 2, 2, 3]) };
    model.constraints.push(Condition::is(0, 1).implies(Condition::is(1, 0)));
    let rows = Generator::default().generate(&model).unwrap().rows;
    assert_eq!(BTreeSet::from_iter(rows), BTreeSet::from_iter(valid_rows(&model)));
}

#[test]
fn a_model_survives_its_encoding() {
    for seed in 0..100 {
        let mut model = Random::new(seed).rich_model();
        model.factors[0].name = "3 é \n".into();
        let decoded = ct_text::decode_model(&ct_text::encode_model(&model)).unwrap();
        assert_eq!(format!("{decoded:?}"), format!("{model:?}"), "seed {seed}");
    }
}

#[test]
fn locating_and_detecting_arrays_separate_all_that_the_constraints_let_them() {
    let mut inseparable = 0;
    for (seed, purpose) in (0..80).zip([Purpose::Locating, Purpose::Detecting].into_iter().cycle())
    {
        let random = &mut Random::new(seed);
        let model = Model { strength: random.within(1, 2), ..random.model() };
        let Ok(array) = (Generator { seed, purpose, effort: 0, frugal: true }).generate(&model)
        else {
            continue;
        };
        let valid = valid_rows(&model);
        assert!(array.rows.iter().all(|row| valid.contains(row)), "seed {seed}");
        let within = |rows: &[Row], a: &Schema, b: &Schema| {
            rows.iter().all(|row| !a.is_in(row) || b.is_in(row))
        };
        let confuses = |rows: &[Row], a, b| {
            within(rows, a, b) && (purpose == Purpose::Detecting || within(rows, b, a))
        };
        let tuples = covered(&model, &valid);
        for (a, b) in
            tuples.iter().flat_map(|a| tuples.iter().map(move |b| (a, b))).filter(|(a, b)| a != b)
        {
            if confuses(&array.rows, a, b) {
                assert!(confuses(&valid, a, b), "seed {seed}: {a:?} and {b:?}");
                assert!(
                    array.inseparable.iter().any(|pair| pair.tuple == *a || pair.implied == *a),
                    "seed {seed}"
                );
            }
        }
        assert!(
            array.inseparable.iter().all(|pair| within(&valid, &pair.tuple, &pair.implied)),
            "seed {seed}"
        );
        inseparable += array.inseparable.len();
    }
    assert!(inseparable > 0);
}

fn size(levels: &[usize], strength: usize) -> usize {
    let model = Model { strength, ..Model::with_levels(levels) };
    let array = Generator { frugal: true, ..Generator::default() }.generate(&model).unwrap();
    assert_eq!(Coverage::measure(&model, &array.rows, 0).unwrap().missing, 0);
    array.rows.len()
}

#[test]
fn constructions_reach_their_formulas() {
    for q in [2, 3, 4, 5, 7, 8, 9] {
        assert_eq!(size(&vec![q; q + 1], 2), q * q, "orthogonal array over GF({q})");
    }
    assert_eq!([size(&[4; 6], 3), size(&[5; 6], 4), size(&[6; 4], 3)], [64, 625, 216]);
    assert_eq!(
        [15, 16, 126].map(|factors| size(&vec![2; factors], 2)),
        [7, 8, 10],
        "Kleitman and Spencer"
    );
    assert!(size(&[3; 13], 3) <= 53 && size(&[4; 21], 3) <= 127, "shift register");
    assert!(size(&[5; 30], 2) <= 45 && size(&[3; 36], 2) <= 21, "product");
    assert!(size(&[6; 10], 2) <= 51 && size(&[3; 15], 2) <= 15, "cyclic");
    assert_eq!(size(&[2, 7, 7, 3, 7, 7, 6, 7, 7, 2, 2], 2), 49, "fitted to a mixed model");
}

#[test]
fn an_array_at_its_lower_bound_is_called_optimal() {
    let optimal = |levels: &[usize]| {
        Generator::default().generate(&Model::with_levels(levels)).unwrap().is_optimal()
    };
    assert!(optimal(&[5, 4, 3, 2]) && optimal(&[2; 30]) && !optimal(&[3; 5]));
}

/// The same rows must come out on every platform and in every profile.
#[test]
fn rows_depend_only_on_the_model_and_the_settings() {
    let mut model = Model::with_levels(&[4, 3, 3, 3, 3, 2, 2]);
    model.forbid(&Schema::new([(0, 1), (1, 2)]));
    let digits = |row: &Row| row.iter().map(ToString::to_string).collect::<String>();
    let rows: Vec<String> =
        Generator::default().generate(&model).unwrap().rows.iter().map(digits).collect();
    assert_eq!(
        rows.join(" "),
        "0122001 0011210 2220211 2002000 3121100 1110010 0200101 1022111 3212200 1101201 3000011 2211001 2112100"
    );
}

#[test]
fn given_rows_are_kept_and_completed() {
    let mut model = Model::with_levels(&[3, 3, 3, 3, 2, 2]);
    let mut given = Generator::default().generate(&model).unwrap().rows;
    let size = given.len();
    given.truncate(size - 2);
    model.included = given.iter().map(|row| Schema::of_row(row, 0..6)).collect();
    let rows = Generator { seed: 9, ..Generator::default() }.generate(&model).unwrap().rows;
    assert_eq!((&rows[..size - 2], rows.len()), (&given[..], size));
}

#[test]
fn one_constraint_over_many_factors_is_not_tabulated() {
    let mut model = Model::with_levels(&[2; 120]);
    let on: Vec<Condition> = (0..120).map(|factor| Condition::is(factor, 1)).collect();
    model.constraints.push(Condition::at_most_one(&on[..12]));
    model
        .constraints
        .push(Condition::any(on[12..].chunks(3).map(|three| Condition::all(three.to_vec()))));
    let array = Generator { effort: 0, ..Generator::default() }.generate(&model).unwrap();
    assert!(array.rows.iter().all(|row| model.constraints.iter().all(|rule| rule.holds(row))));
    assert_eq!(
        Coverage::measure(&model, &array.rows, 0).unwrap().covered,
        120 * 119 / 2 * 4 - 12 * 11 / 2
    );
}

#[test]
fn too_many_tuples_are_refused_with_their_count() {
    let model = Model { strength: 6, ..Model::with_levels(&[2; 100]) };
    let error = Generator::default().generate(&model).unwrap_err();
    assert_eq!(
        error,
        Error::TooLarge {
            count: 1_192_052_400 * 64,
            what: "tuples covered",
            limit: ct_core::MAX_TUPLES
        }
    );
}

#[test]
fn each_row_is_the_one_that_adds_most() {
    for seed in 0..60 {
        let model = Random::new(seed).model();
        let Ok(array) = Generator { seed, effort: 0, ..Generator::default() }.generate(&model)
        else {
            continue;
        };
        let size = |first: usize, next: &Row| {
            covered(&model, &[&array.rows[..first], std::slice::from_ref(next)].concat()).len()
        };
        for (at, row) in array.rows.iter().enumerate() {
            assert_eq!(
                Some(size(at, row)),
                array.rows[at..].iter().map(|other| size(at, other)).max(),
                "seed {seed}"
            );
        }
    }
    let mut model = Model::with_levels(&[4, 3, 3]);
    model.factors[0].values[2].weight = 9;
    assert!(Generator::default().generate(&model).unwrap().rows[..3].iter().all(|row| row[0] == 2));
}
