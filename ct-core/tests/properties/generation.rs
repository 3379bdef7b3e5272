use std::collections::BTreeSet;

use ct_core::{Condition, Coverage, Error, Generator, Model, Row, Schema};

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
            let (all, have) = (covered(&model, &valid), covered(&model, &rows));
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
    let (mut satisfiable, mut unsatisfiable) = (0, 0);
    for seed in 0..60 {
        let (random, levels) = (&mut Random::new(seed), [2, 2, 2, 2, 2, 2, 2, 3, 3]);
        let mut model = Model::with_levels(&levels);
        (0..random.within(40, 80)).for_each(|_| model.forbid(&random.schema(&levels, 3)));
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
        let decoded = Model::decode(&model.encode()).unwrap();
        assert_eq!(format!("{decoded:?}"), format!("{model:?}"), "seed {seed}");
    }
}
