//! Pairwise arrays under heavy constraints, and models with helpers, against brute force.

use std::cell::RefCell;
use std::collections::BTreeSet;

use ct_core::{Choice, Condition, Coverage, Generator, Kind, Model, Narrowing, Options, Outcome};
use ct_core::{Progress, Row, Run, Schema};

use crate::random::{Random, subsets, valid_rows};

/// A model with many constraints and perhaps helpers, and its valid rows.
fn heavy_model(random: &mut Random) -> (Model, Vec<Row>) {
    let width = random.within(2, 7);
    let mut levels: Vec<usize> = (0..width).map(|_| *random.pick(&[1, 2, 2, 2, 3, 4])).collect();
    let helpers = *random.pick(&[0, 0, 1, 3]);
    levels.resize(width + helpers, 2);
    let mut whole = Model::with_levels(&levels);
    for _ in 0..random.within(1, 9) {
        let size = random.within(2, 4);
        let is_clause = random.chance(0.8);
        let rule = if is_clause {
            !Condition::contains(&random.schema(&levels, size))
        } else {
            random.condition(&levels, 2)
        };
        whole.constraints.push(rule);
    }
    let rows = BTreeSet::from_iter(valid_rows(&whole).iter().map(|row| row[..width].to_vec()));

    // Said often enough, any constraints are heavy, and they still leave rows to enumerate.
    let constraints = whole.constraints.iter().cycle().take(100).cloned().collect();
    let model = Model { helpers, constraints, ..Model::with_levels(&levels[..width]) };
    (model, rows.into_iter().collect())
}

fn tuples(rows: &[Row], strength: usize) -> BTreeSet<Schema> {
    let mut tuples = BTreeSet::new();
    for factors in subsets(&Vec::from_iter(0..rows[0].len()), strength) {
        tuples.extend(rows.iter().map(|row| Schema::of_row(row, factors.iter().copied())));
    }
    tuples
}

/// Whether so many of the `valid` rows can have all of `tuples`.
fn can_cover(tuples: &[&Schema], valid: &[Row], count: usize) -> bool {
    let hosts = |tuple: &Schema| Vec::from_iter(valid.iter().filter(|row| tuple.is_in(row)));
    let Some(hardest) = tuples.iter().map(|tuple| hosts(tuple)).min_by_key(Vec::len) else {
        return true;
    };
    count > 0
        && hardest.into_iter().any(|row| {
            let rest = Vec::from_iter(tuples.iter().copied().filter(|tuple| !tuple.is_in(row)));
            can_cover(&rest, valid, count - 1)
        })
}

#[test]
fn the_rows_are_valid_and_have_every_possible_tuple_and_the_bound_holds() {
    let mut bounds_checked = 0;
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let (mut model, valid) = heavy_model(random);
        model.strength = *random.pick(&[2, 2, 2, 3]);
        let generator =
            Generator { seed, effort: u32::from(random.chance(0.3)), ..Generator::default() };
        if valid.is_empty() {
            assert!(generator.generate(&model).is_err(), "seed {seed}");
            continue;
        }
        while random.chance(0.2) {
            let row = random.pick(&valid);
            model.included.push(Schema::of_row(row, (0..row.len()).filter(|_| random.chance(0.7))));
        }
        let array = generator.generate(&model).unwrap();
        let wanted = tuples(&valid, model.strength);
        assert!(array.rows.iter().all(|row| valid.contains(row)), "seed {seed}");
        assert_eq!(tuples(&array.rows, model.strength), wanted, "seed {seed}");
        assert!(
            model.included.iter().all(|own| array.rows.iter().any(|row| own.is_in(row))),
            "seed {seed}"
        );
        assert!(array.lower_bound <= array.rows.len(), "seed {seed}");
        if model.included.is_empty() && valid.len() <= 24 {
            assert!(
                !can_cover(&Vec::from_iter(&wanted), &valid, array.lower_bound - 1),
                "seed {seed}"
            );
            bounds_checked += 1;
        }

        let coverage = Coverage::measure(&model, &valid[..valid.len().div_ceil(2)], 0).unwrap();
        assert_eq!(
            coverage.covered,
            tuples(&valid[..valid.len().div_ceil(2)], model.strength).len()
        );
        assert_eq!(coverage.covered + coverage.missing, wanted.len(), "seed {seed}");
    }
    assert!(bounds_checked > 50, "{bounds_checked}");
}

#[test]
fn a_row_is_valid_if_some_values_of_the_helpers_make_it_so() {
    for seed in 0..200 {
        let random = &mut Random::new(seed);
        let (model, valid) = heavy_model(random);
        let Ok(mut space) = model.space() else { continue };
        for row in valid_rows(&Model::with_levels(&model.levels())).iter().step_by(3) {
            assert_eq!(space.allows(row), valid.contains(row), "seed {seed}");
        }
    }
}

#[test]
fn narrowing_finds_a_fault_in_a_model_with_helpers() {
    for seed in 0..150 {
        let random = &mut Random::new(seed);
        let (model, valid) = heavy_model(random);
        if valid.is_empty() || model.helpers == 0 {
            continue;
        }
        let failing: &Row = random.pick(&valid);
        let fault = Schema::of_row(failing, [0, 1]);
        let test = |row: &Row| {
            if fault.is_in(row) { Outcome::fail(Kind::Error, "bug", "") } else { Outcome::Pass }
        };
        let options = Options { level: ct_core::Level::Thorough, ..Options::default() };
        let mut narrowing = Narrowing::new(&model, options).unwrap();
        for row in (Generator { effort: 0, ..Generator::default() }).generate(&model).unwrap().rows
        {
            narrowing.tell(&row, test(&row), Run::Case);
        }
        while let Some(row) = narrowing.ask() {
            assert!(valid.contains(&row), "seed {seed}");
            narrowing.tell(&row, test(&row), Run::Rerun);
        }
        let causes = narrowing.diagnosis().causes;
        for row in &valid {
            assert_eq!(
                causes.iter().any(|cause| cause.is_in(row)),
                fault.is_in(row),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn pairs_that_exclude_each_other_prove_an_array_optimal() {
    // Of each six options at most one is on, so the 36 pairs across need a row each.
    let mut model = Model::with_levels(&[2; 40]);
    let on = |factor| Choice { factor, value: 1 };
    for factors in subsets(&Vec::from_iter(0..6), 2) {
        for group in [0, 6, 12, 18] {
            model.forbid(&factors.iter().map(|factor| on(group + factor)).collect());
        }
    }
    let reports = RefCell::new(Vec::new());
    let observer = |progress| reports.borrow_mut().push(progress);
    let array = Generator::default().generate_with_progress(&model, &observer).unwrap();
    assert_eq!(array.lower_bound, 36);
    assert!(array.rows.len() <= 40, "{}", array.rows.len());
    let last = reports.into_inner().pop();
    assert!(matches!(last, Some(Progress::Shrinking { rows, .. }) if rows == array.rows.len()));
}

#[test]
fn constructions_come_near_the_published_sizes_under_a_constraint() {
    // One takes cyclotomy, and the other a hash family.
    for (values, factors, strength, record) in [(2, 12, 4, 24), (3, 10, 4, 159)] {
        let mut model = Model { strength, ..Model::with_levels(&vec![values; factors]) };
        model.factors.push(ct_core::Factor::new("fixed", ["only"]));
        let forbidden = Schema::new([0, 1, 2, 3, 4, 5].map(|factor| (factor, 0)));
        model.forbid(&forbidden);
        let rows = Generator::default().generate(&model).unwrap().rows;
        assert!(rows.len() <= record + record / 8, "{values}^{factors}: {}", rows.len());
        assert!(!rows.iter().any(|row| forbidden.is_in(row)));
        assert_eq!(Coverage::measure(&model, &rows, 0).unwrap().missing, 0);
    }
}
