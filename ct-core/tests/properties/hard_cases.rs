//! The situations in which narrowing is most tempted to claim too much.

use ct_core::{
    Certainty, Condition, Kind, Model, Narrowing, Options, Outcome, Pattern, Row, Run, Schema,
    Status,
};

use crate::narrowing::{Faults, narrow, outcome, schemas, thorough};
use crate::random::Random;

fn faults(list: &[(&[(usize, u16)], usize)]) -> Faults {
    list.iter().map(|(pairs, signature)| (Schema::new(pairs.iter().copied()), *signature)).collect()
}

/// Asserts that exactly `faults` are reported, on several arrays.
#[track_caller]
fn assert_found(model: &Model, options: fn(u64) -> Options, faults: &Faults) {
    let mut expected: Vec<Schema> = faults.iter().map(|(fault, _)| fault.clone()).collect();
    expected.sort();
    for seed in 0..8 {
        let (diagnosis, _) = narrow(model, options(seed), 1, |row| outcome(faults, row));
        assert_eq!(
            (schemas(&diagnosis), diagnosis.status),
            (expected.clone(), Status::Explained),
            "seed {seed}"
        );
    }
}

fn normal(seed: u64) -> Options {
    Options { seed, ..Options::default() }
}

#[test]
fn a_masked_fault_is_found_by_covering_again() {
    assert_found(
        &Model::with_levels(&[2, 4, 4, 3, 2]),
        normal,
        &faults(&[(&[(0, 1)], 0), (&[(1, 2), (2, 3)], 1), (&[(1, 0), (2, 0)], 0)]),
    );
}

#[test]
fn overlapping_causes_are_told_apart() {
    let either = faults(&[(&[(0, 2), (1, 0)], 0), (&[(0, 2), (2, 1)], 0), (&[(0, 2), (3, 0)], 0)]);
    assert_found(&Model::with_levels(&[3, 2, 2, 2, 2, 2]), thorough, &either);
}

#[test]
fn the_mere_overlap_of_two_causes_is_left_out() {
    // Every row with factors 1 and 2 on fails, for one cause or the other.
    assert_found(
        &Model::with_levels(&[2; 5]),
        thorough,
        &faults(&[(&[(0, 0), (1, 1)], 0), (&[(0, 1), (2, 1)], 1)]),
    );
}

#[test]
fn siblings_merge_unless_they_fail_differently() {
    let faults = faults(&[(&[(0, 0), (1, 1)], 0), (&[(0, 1), (1, 1)], 0), (&[(0, 2), (1, 1)], 1)]);
    let (diagnosis, _) =
        narrow(&Model::with_levels(&[4, 2, 3]), normal(0), 1, |row| outcome(&faults, row));
    let mut values: Vec<_> =
        diagnosis.causes.iter().map(|cause| cause.when[0].failing.clone()).collect();
    values.sort();
    assert_eq!(values, [vec![0, 1], vec![2]]);
}

#[test]
fn one_cause_with_many_signatures_is_reported_once() {
    let test = |row: &Row| {
        if row[..2] == [1, 1] {
            Outcome::fail(Kind::Error, format!("{row:?}"), "")
        } else {
            Outcome::Pass
        }
    };
    let (diagnosis, _) = narrow(&Model::with_levels(&[2, 2, 4, 4, 3, 3]), normal(0), 1, test);
    assert_eq!(
        (schemas(&diagnosis), diagnosis.status),
        (vec![Schema::new([(0, 1), (1, 1)])], Status::Explained)
    );
}

#[test]
fn causes_that_constraints_tie_together_are_alternatives() {
    let mut model = Model::with_levels(&[3, 2, 3, 2]);
    let a = Condition::is(0, 2);
    let b = Condition::is(1, 1);
    model.constraints.extend([a.clone().implies(b.clone()), b.implies(a)]);
    let (diagnosis, _) =
        narrow(&model, thorough(0), 1, |row| outcome(&faults(&[(&[(0, 2), (2, 1)], 0)]), row));
    let mut named = [schemas(&diagnosis), diagnosis.causes[0].alternatives.clone()].concat();
    named.sort();
    assert_eq!(named, [Schema::new([(0, 2), (2, 1)]), Schema::new([(1, 1), (2, 1)])]);
}

#[test]
fn a_factor_that_does_not_count_is_in_no_cause() {
    let mut model = Model::with_levels(&[2, 3, 3]);
    model.factors[1].only_if = Some(Condition::is(0, 1));
    assert_found(&model, thorough, &faults(&[(&[(0, 0), (2, 1)], 0)]));
    assert_found(&model, thorough, &faults(&[(&[(0, 1), (1, 0)], 0)]));
}

#[test]
fn when_every_case_fails_a_passing_row_is_looked_for() {
    let model = Model::with_levels(&[3; 5]);
    let (diagnosis, _) = narrow(&model, normal(0), 1, |_| Outcome::fail(Kind::Panic, "", ""));
    assert_eq!(schemas(&diagnosis), [Schema::default()]);
    let unless_all_first =
        |row: &Row| if row == &[0; 5] { Outcome::Pass } else { Outcome::fail(Kind::Panic, "", "") };
    let (diagnosis, _) = narrow(&model, normal(0), 1, unless_all_first);
    assert_eq!((diagnosis.causes.len(), schemas(&diagnosis).len()), (5, 10));
}

#[test]
fn a_cause_of_high_degree_is_found_among_a_hundred_factors_with_nothing_pending() {
    let fault = Schema::new((0..9).map(|at| (at * 11, 1)));
    let model = Model { included: vec![fault.clone()], ..Model::with_levels(&[2; 100]) };
    let (diagnosis, _) =
        narrow(&model, thorough(0), 1, |row| outcome(&vec![(fault.clone(), 0)], row));
    assert_eq!(
        (schemas(&diagnosis), diagnosis.stopped, diagnosis.causes[0].certainty),
        (vec![fault], false, Certainty::Confirmed)
    );
}

#[test]
fn a_spent_budget_leaves_the_normal_answer_or_says_what_is_open() {
    let model = Model::with_levels(&[4; 12]);
    let faults = faults(&[(&[(3, 1), (7, 2)], 0)]);
    let with = |options: Options| narrow(&model, options, 1, |row| outcome(&faults, row));
    let (normal, _) = with(normal(0));
    let (cut, _) = with(Options { reruns: normal.reruns + 2, ..thorough(0) });
    assert_eq!(
        (schemas(&cut), cut.status, cut.causes[0].certainty, cut.stopped),
        (schemas(&normal), Status::Explained, Certainty::Likely, true)
    );

    let (open, log) = with(Options { reruns: 0, ..thorough(0) });
    assert_eq!((open.status, open.pending.is_empty()), (Status::Incomplete, false));
    let passes = |schema: &Schema| {
        log.iter().any(|(row, outcome)| *outcome == Outcome::Pass && schema.is_in(row))
    };
    for (pending, smallest) in open
        .pending
        .iter()
        .flat_map(|pending| pending.smallest.iter().map(move |each| (pending, each)))
    {
        assert!(smallest.is_part_of(&pending.largest) && !passes(smallest));
        assert!(smallest.choices().iter().all(|choice| passes(&smallest.without(choice.factor))));
    }
}

#[test]
fn spurious_failures_invent_no_cause() {
    let model = Model::with_levels(&[3; 8]);
    let faults = faults(&[(&[(1, 1), (4, 2)], 0)]);
    for (seed, flaky) in (0..20).zip([true, false].into_iter().cycle()) {
        let random = &mut Random::new(seed);
        let test = |row: &Row| {
            if random.chance(0.1) {
                Outcome::fail(Kind::Panic, "0", "")
            } else {
                outcome(&faults, row)
            }
        };
        let (diagnosis, _) = narrow(&model, Options { flaky, ..thorough(seed) }, 1, test);
        assert_eq!(schemas(&diagnosis), [faults[0].0.clone()], "seed {seed}");
        if !flaky && !diagnosis.unsteady.is_empty() {
            assert!(
                diagnosis.status == Status::Flaky
                    && diagnosis.causes[0].certainty < Certainty::Confirmed,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_coin_toss_is_called_flaky() {
    for seed in 0..20 {
        let random = &mut Random::new(seed);
        let test = |_: &Row| {
            if random.chance(0.4) { Outcome::fail(Kind::Panic, "", "") } else { Outcome::Pass }
        };
        let (diagnosis, _) = narrow(&Model::with_levels(&[3; 6]), thorough(seed), 1, test);
        assert_eq!((diagnosis.status, schemas(&diagnosis)), (Status::Flaky, vec![]), "seed {seed}");
    }
}

#[test]
fn a_pass_in_a_polluted_process_does_not_lengthen_a_cause() {
    let model = Model::with_levels(&[2; 3]);
    let faults = faults(&[(&[(0, 1)], 0)]);
    let mut narrowing = Narrowing::new(&model, normal(0)).unwrap();
    for row in [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]] {
        narrowing.tell(
            &row,
            if row == [1, 1, 0] { Outcome::Pass } else { outcome(&faults, &row) },
            Run::SharedCase,
        );
    }
    while let Some(row) = narrowing.ask() {
        narrowing.tell(&row, outcome(&faults, &row), Run::Rerun);
    }
    let diagnosis = narrowing.diagnosis();
    assert_eq!(
        (schemas(&diagnosis), diagnosis.unsteady[0].pattern),
        (vec![faults[0].0.clone()], Pattern::FailsAlone)
    );
}

#[test]
fn several_reruns_are_handed_out_at_once() {
    let model = Model::with_levels(&[4; 10]);
    let faults = faults(&[(&[(3, 1), (7, 2)], 0), (&[(0, 0)], 1)]);
    let mut narrowing = Narrowing::new(&model, normal(0)).unwrap();
    let cases = ct_core::Generator::default().generate(&model).unwrap().rows;
    for row in &cases {
        narrowing.tell(row, outcome(&faults, row), Run::Case);
    }
    let mut rounds = 0;
    while let batch @ [_, ..] =
        &std::iter::from_fn(|| narrowing.ask()).take(4).collect::<Vec<Row>>()[..]
    {
        for row in batch {
            narrowing.tell(row, outcome(&faults, row), Run::Rerun);
        }
        rounds += 1;
    }
    let diagnosis = narrowing.diagnosis();
    assert!(
        diagnosis.causes.len() == 2 && diagnosis.reruns >= 2 * rounds,
        "{} in {rounds}",
        diagnosis.reruns
    );
}
