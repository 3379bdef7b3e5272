//! The rows beyond an array, against enumeration.

use ct_core::{
    Cause, Certainty, Coverage, Failure, FurtherRows, Generator, Kind, Level, Model, Narrowing,
    Options, Outcome, Row, Run, Schema,
};

use crate::random::{Random, valid_rows};

fn failure() -> Failure {
    Failure::new(Kind::Panic, "bug", "")
}

#[test]
fn every_valid_row_outside_the_causes_comes_once() {
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let model = random.rich_model();
        let mut expected = valid_rows(&model);
        let Ok(mut further) = FurtherRows::new(&model, seed) else {
            assert!(expected.is_empty(), "seed {seed}");
            continue;
        };
        let case = random.pick(&expected).clone();
        further.leave_out(&case);
        let early: Vec<Row> = further.by_ref().take(3).collect();
        let blamed = random.schema(&model.levels(), 2);
        further.avoid(&[Cause::new(&blamed, Certainty::Likely, case.clone(), failure())]);

        let mut found: Vec<Row> = further.by_ref().chain(early.clone()).collect();
        found.sort();
        expected.retain(|row| *row != case && (early.contains(row) || !blamed.is_in(row)));
        assert_eq!(found, expected, "seed {seed}");
        assert!(further.is_exhausted());
    }
}

#[test]
fn the_seed_fixes_the_order_and_early_rows_meet_all_triples() {
    let mut model = Model::with_levels(&[3; 20]);
    let first_rows = |seed| Vec::from_iter(FurtherRows::new(&model, seed).unwrap().take(500));
    let rows = first_rows(1);
    assert_eq!(rows, first_rows(1));
    assert_ne!(rows, first_rows(2));
    model.strength = 3;
    assert_eq!(Coverage::measure(&model, &rows, 0).unwrap().missing, 0);
}

#[test]
fn the_first_rows_make_up_for_a_skipped_case() {
    let model = Model::with_levels(&[20; 5]);
    let mut rows = Generator::default().generate(&model).unwrap().rows;
    rows.remove(0);
    let lost = Coverage::measure(&model, &rows, 0).unwrap().missing;
    assert_ne!(lost, 0);

    let mut further = FurtherRows::new(&model, 0).unwrap();
    further.make_up_for(&model, rows.iter().collect());
    rows.extend(further.take(lost));
    assert_eq!(Coverage::measure(&model, &rows, 0).unwrap().missing, 0);
}

/// The causes that narrowing finds, if the rows that are `said_to_pass` did so in a shared process.
fn causes_beside(fails: &dyn Fn(&Row) -> bool, said_to_pass: &[Row]) -> Vec<Cause> {
    let model = Model::with_levels(&[3; 8]);
    let outcome = |row: &Row| if fails(row) { Outcome::Fail(failure()) } else { Outcome::Pass };
    let options = Options { level: Level::Normal, ..Options::default() };
    let mut narrowing = Narrowing::new(&model, options).unwrap();
    for row in Generator::default().generate(&model).unwrap().rows {
        narrowing.tell(&row, outcome(&row), Run::Case);
    }
    for row in said_to_pass {
        narrowing.tell(row, Outcome::Pass, Run::SharedExplored);
    }
    while let Some(row) = narrowing.ask() {
        narrowing.tell(&row, outcome(&row), Run::Rerun);
    }
    narrowing.diagnosis().causes
}

#[test]
fn a_pass_in_a_shared_process_refutes_a_cause_only_if_it_is_true() {
    let pair = Schema::new([(0, 1), (1, 2)]);
    let exception = vec![1, 2, 0, 1, 2, 2, 1, 0];
    let all_but_one = |row: &Row| pair.is_in(row) && *row != exception;
    assert!(causes_beside(&all_but_one, &[])[0].is_in(&exception));
    let causes = causes_beside(&all_but_one, std::slice::from_ref(&exception));
    assert!(causes.iter().all(|cause| !cause.is_in(&exception)));

    let polluted =
        Vec::from_iter(FurtherRows::new(&Model::with_levels(&[3; 8]), 0).unwrap().take(500));
    let causes = causes_beside(&|row| pair.is_in(row), &polluted);
    assert_eq!(causes.iter().flat_map(Cause::schemas).collect::<Vec<_>>(), [pair]);
}
