//! A cause is confirmed only by rows that ran, and never by chance.

use ct_core::{
    Certainty, Diagnosis, Generator, Kind, Model, Narrowing, Options, Outcome, Row, Run, Schema,
    Status,
};

use crate::boxes::fails_if;
use crate::narrowing::{narrow, schemas, thorough};
use crate::random::{Random, valid_rows};

fn claims(diagnosis: &Diagnosis) -> usize {
    diagnosis.causes.iter().filter(|cause| cause.certainty >= Certainty::Confirmed).count()
}

fn small_model(random: &mut Random) -> Model {
    loop {
        let levels: Vec<usize> = (0..random.within(2, 5)).map(|_| random.within(2, 5)).collect();
        if levels.iter().product::<usize>() <= 100 {
            return Model::with_levels(&levels);
        }
    }
}

#[test]
fn two_causes_do_not_excuse_a_row_for_each_other() {
    let failing = [[0, 0, 0], [1, 1, 1], [1, 0, 1]];
    let model = Model::with_levels(&[2, 3, 2]);
    for seed in 0..30 {
        let test = |row: &Row| fails_if(failing.iter().any(|other| row == other));
        let (diagnosis, _) = narrow(&model, thorough(seed), 1, test);
        for row in valid_rows(&model) {
            let is_blamed = diagnosis.causes.iter().any(|cause| cause.is_in(&row));
            assert!(!is_blamed || test(&row) != Outcome::Pass, "seed {seed}: {row:?}");
        }
    }
}

#[test]
fn no_confirmed_cause_of_a_random_table_is_refuted() {
    let mut claimed = 0;
    for seed in 0..120 {
        let random = &mut Random::new(seed);
        let model = small_model(random);
        let rate = random.within(5, 95) as f64 / 100.0;
        let mut passing = valid_rows(&model);
        passing.retain(|_| !random.chance(rate));
        let options = Options { reruns: *random.pick(&[20, 60, 1_000]), ..thorough(seed) };
        let (diagnosis, _) = narrow(&model, options, 1, |row| fails_if(!passing.contains(row)));
        claimed += claims(&diagnosis);
        for cause in diagnosis.causes.iter().filter(|cause| cause.certainty >= Certainty::Confirmed)
        {
            assert!(!passing.iter().any(|row| cause.is_in(row)), "seed {seed}: {cause:?}");
        }
    }
    assert!(claimed > 120, "{claimed}");
}

#[test]
fn a_coin_toss_that_is_not_declared_has_no_confirmed_cause() {
    let mut with_claims = 0;
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let model = small_model(random);
        let rate = *random.pick(&[0.1, 0.25, 0.5, 0.75]);
        let (diagnosis, _) = narrow(&model, thorough(seed), 1, |_| fails_if(random.chance(rate)));
        with_claims += usize::from(claims(&diagnosis) > 0);
    }
    assert!(with_claims <= 3, "{with_claims}");
}

#[test]
fn reruns_that_fail_for_want_of_a_snapshot_are_no_evidence() {
    for seed in 0..20 {
        let model = Model::with_levels([&[3, 3, 3, 2][..], &[4; 6], &[3, 3, 2]][seed as usize % 3]);
        let generator = Generator { seed, effort: 0, ..Generator::default() };
        let cases = generator.generate(&model).unwrap().rows;
        let test = |row: &Row| fails_if(row[0] == 1 || !cases.contains(row));
        let (diagnosis, _) = narrow(&model, thorough(seed), 1, test);
        assert!(diagnosis.only_cases_pass && diagnosis.reruns <= 30, "seed {seed}: {diagnosis:?}");
        assert_eq!(claims(&diagnosis), 0, "seed {seed}");
        assert!(schemas(&diagnosis).iter().all(|schema| *schema == Schema::new([(0, 1)])));
        assert!(diagnosis.unexplained.iter().all(|open| cases.contains(&open.row)), "seed {seed}");
    }
}

#[test]
fn a_case_s_own_failure_comes_before_that_of_its_reruns() {
    let model = Model::with_levels(&[3, 3, 2]);
    let failure = |name: &str| Outcome::fail(Kind::Panic, name, name);
    let mut narrowing = Narrowing::new(&model, thorough(0)).unwrap();
    for row in Generator::default().generate(&model).unwrap().rows {
        let outcome = if row[0] == 1 { failure("too big") } else { Outcome::Pass };
        narrowing.tell(&row, outcome, Run::SharedCase);
    }
    while let Some(row) = narrowing.ask() {
        let outcome = if row[0] == 1 { failure("file exists") } else { Outcome::Pass };
        narrowing.tell(&row, outcome, Run::Rerun);
    }
    let diagnosis = narrowing.diagnosis();
    let [cause] = &diagnosis.causes[..] else { panic!("{diagnosis:?}") };
    assert_eq!((diagnosis.status, &*cause.failure.message), (Status::Explained, "too big"));
    assert_eq!(cause.other_failures[0].message, "file exists");
}

#[test]
fn rows_that_only_look_like_skipped_ones_excuse_no_small_cause() {
    let mut claimed = 0;
    for seed in 0..150 {
        let random = &mut Random::new(seed);
        let model = small_model(random);
        let fault = random.schema(&model.levels(), 1);
        let skipped = random.schema(&model.levels(), 2);
        let mut passing = valid_rows(&model);
        passing
            .retain(|row| if skipped.is_in(row) { random.chance(0.2) } else { !fault.is_in(row) });
        let test = |row: &Row| match row {
            _ if passing.contains(row) => Outcome::Pass,
            _ if skipped.is_in(row) => Outcome::Unresolved,
            _ => fails_if(true),
        };
        let (diagnosis, _) = narrow(&model, thorough(seed), 1, test);
        claimed += claims(&diagnosis);
        for cause in diagnosis.causes.iter().filter(|cause| cause.certainty >= Certainty::Confirmed)
        {
            assert!(!passing.iter().any(|row| cause.is_in(row)), "seed {seed}: {cause:?}");
        }
    }
    assert!(claimed > 100, "{claimed}");
}

#[test]
fn a_cause_with_a_stray_pass_is_not_proven() {
    let model = Model::with_levels(&[3, 2, 2]);
    let mut failures = 0;
    let test = |row: &Row| {
        failures += usize::from(row[0] == 0);
        fails_if(row[0] == 0 && failures != 4)
    };
    let (diagnosis, _) = narrow(&model, Options { flaky: true, ..thorough(0) }, 1, test);
    assert_eq!((schemas(&diagnosis), claims(&diagnosis)), (vec![Schema::new([(0, 0)])], 0));
}

#[test]
fn rows_that_a_caller_chose_to_fail_are_evidence_if_it_says_so() {
    let model = Model::with_levels(&[4; 5]);
    let fails = |row: &Row| row[0] == 1 && row[1] != 0 && row[2] != 0 || row[3] == 2 && row[4] == 2;
    for trusts_new_rows in [false, true] {
        let mut narrowing =
            Narrowing::new(&model, Options { trusts_new_rows, ..thorough(0) }).unwrap();
        for row in Generator::default().generate(&model).unwrap().rows {
            narrowing.tell(&row, fails_if(fails(&row)), Run::Case);
        }
        for row in valid_rows(&model).iter().filter(|row| fails(row)).take(20) {
            narrowing.tell(row, fails_if(true), Run::Rerun);
        }
        assert_eq!(narrowing.diagnosis().only_cases_pass, !trusts_new_rows);
    }
}
