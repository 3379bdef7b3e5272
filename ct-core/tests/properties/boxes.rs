//! Bugs that take sets of values to describe, against brute force.

use ct_core::{
    Certainty, Condition, Diagnosis, Factor, Kind, Model, Narrowing, Options, Outcome, Row, Run,
    Schema, Status,
};

use crate::narrowing::{narrow, thorough};
use crate::random::valid_rows;

pub(crate) fn fails_if(condition: bool) -> Outcome {
    if condition { Outcome::fail(Kind::Panic, "bug", "") } else { Outcome::Pass }
}

const LEVELS: [u32; 5] = [6, 0, 1, 2, 9];
const DISTANCES: [u32; 6] = [200, 600, 3_000, 5_000, 10_000, 20_000];

fn window_model() -> Model {
    let mut model = Model::with_levels(&[5, 5, 8, 6, 3]);
    model.factors[0] = Factor::new("level", LEVELS.map(|level| level.to_string()));
    model.factors[3] = Factor::new("distance", DISTANCES.map(|distance| distance.to_string()));
    model
}

/// A match may not be farther back than the window, whose size is 2 to the 8 to 15.
fn is_past_the_window(row: &Row) -> bool {
    LEVELS[usize::from(row[0])] != 0
        && row[1] != 2
        && DISTANCES[usize::from(row[3])] > 256 << row[2]
}

#[track_caller]
fn assert_exact(model: &Model, diagnosis: &Diagnosis, fails: fn(&Row) -> bool, boxes: usize) {
    for row in valid_rows(model) {
        let is_blamed = diagnosis.causes.iter().any(|cause| cause.is_in(&row));
        assert_eq!(is_blamed, fails(&row), "{row:?} under {:?}", diagnosis.causes);
    }
    assert_eq!((diagnosis.status, diagnosis.causes.len()), (Status::Explained, boxes));
}

#[test]
fn the_window_bug_is_five_boxes() {
    let model = window_model();
    for seed in 0..4 {
        let normal = Options { seed, ..Options::default() };
        for (options, most_reruns) in [(normal, 150), (thorough(seed), 400)] {
            let (diagnosis, _) =
                narrow(&model, options, 1, |row| fails_if(is_past_the_window(row)));
            assert_exact(&model, &diagnosis, is_past_the_window, 5);
            assert!(diagnosis.reruns <= most_reruns, "seed {seed}: {}", diagnosis.reruns);
        }
    }
}

#[test]
fn where_every_outcome_is_known_a_few_repeats_prove_the_boxes() {
    let model = window_model();
    for run in [Run::Case, Run::SharedCase] {
        let mut narrowing = Narrowing::new(&model, thorough(0)).unwrap();
        for row in valid_rows(&model) {
            narrowing.tell(&row, fails_if(is_past_the_window(&row)), run);
        }
        while let Some(row) = narrowing.ask() {
            narrowing.tell(&row, fails_if(is_past_the_window(&row)), Run::Rerun);
        }
        let diagnosis = narrowing.diagnosis();
        assert_exact(&model, &diagnosis, is_past_the_window, 5);
        assert!(diagnosis.causes.iter().all(|cause| cause.certainty == Certainty::Proven));
        assert!(diagnosis.reruns <= 12, "{run:?}: {}", diagnosis.reruns);
    }
}

#[test]
fn sums_sets_and_equalities_take_the_fewest_boxes() {
    let assert_found = |levels: &[usize], fails: fn(&Row) -> bool, boxes| {
        let mut model = Model::with_levels(levels);
        // An array that is built by arithmetic can miss a whole diagonal.
        let failing = valid_rows(&model).into_iter().find(fails).unwrap();
        model.included.push(Schema::of_row(&failing, 0..failing.len()));
        for seed in 0..3 {
            let jobs = 1 + seed as usize;
            let (diagnosis, _) = narrow(&model, thorough(seed), jobs, |row| fails_if(fails(row)));
            assert_exact(&model, &diagnosis, fails, boxes);
        }
    };
    assert_found(&[6, 6, 4, 3], |row| row[0] + row[1] >= 7 && row[2] != 0, 4);
    assert_found(&[5, 5, 5, 2], |row| row[0] + row[1] + row[2] >= 10, 6);
    assert_found(&[5, 5, 3, 3], |row| row[0] == row[1] && row[2] != 1, 5);
    assert_found(&[6, 6, 3, 3], |row| row[0] > row[1] + 1 && row[2] != 1, 4);
    assert_found(
        &[6, 5, 4, 4],
        |row| (row[0] % 2 == 1 && row[1] < 2) || (row[2] > 1 && row[3] % 3 == 0),
        2,
    );
}

#[test]
fn a_relation_is_exact_on_the_rows_that_constraints_leave() {
    let mut model = Model::with_levels(&[6, 6, 3, 3]);
    model.constraints.push(Condition::is(2, 0).implies(Condition::one_of(0, 0..3)));
    model.constraints.push(!(Condition::is(1, 5) & Condition::is(3, 1)));
    let fails: fn(&Row) -> bool = |row| row[0] + row[1] >= 8;
    for seed in 0..4 {
        let (diagnosis, _) = narrow(&model, thorough(seed), 1, |row| fails_if(fails(row)));
        assert_exact(&model, &diagnosis, fails, 3);
    }
}

#[test]
fn half_of_a_thousand_values_are_one_box() {
    let model = Model::with_levels(&[1_000, 2, 2]);
    let (diagnosis, _) = narrow(&model, thorough(0), 1, |row| fails_if(row[0] >= 500));
    assert_exact(&model, &diagnosis, |row| row[0] >= 500, 1);
    assert!(diagnosis.reruns < 30, "{}", diagnosis.reruns);
}

#[test]
fn a_box_leaves_out_the_values_that_fail_without_it() {
    let model = Model::with_levels(&[4, 3, 3, 3]);
    let fails: fn(&Row) -> bool = |row| row[0] == 1 || (row[0] == 2 && row[1] == 1);
    for seed in 0..8 {
        let (diagnosis, _) = narrow(&model, thorough(seed), 1, |row| fails_if(fails(row)));
        assert_exact(&model, &diagnosis, fails, 2);
        assert!(diagnosis.causes.iter().all(|cause| cause.schemas().len() == 1), "seed {seed}");
    }
}

#[test]
fn a_wide_box_gets_all_its_values_before_the_reruns_run_out() {
    let model = Model::with_levels(&[40, 40, 3]);
    let fails = |row: &Row| row[0] >= 20 && row[1] < 20 && row[2] == 1;
    let mut narrowing =
        Narrowing::new(&model, Options { reruns: 80, ..Options::default() }).unwrap();
    for first in 0..40 {
        for second in 0..40 {
            // No case shows that the bug has this value.
            let third = if second == 1 { 0 } else { (first + second) % 3 };
            let row = vec![first, second, third];
            narrowing.tell(&row, fails_if(fails(&row)), Run::Case);
        }
    }
    while let Some(row) = narrowing.ask() {
        narrowing.tell(&row, fails_if(fails(&row)), Run::Rerun);
    }
    let causes = narrowing.diagnosis().causes;
    for row in valid_rows(&model) {
        assert_eq!(causes.iter().any(|cause| cause.is_in(&row)), fails(&row), "{row:?}");
    }
}
