//! Narrowing on models whose constraints bear on their conditional factors and invalid values.

use ct_core::{
    Certainty, Choice, Condition, Diagnosis, Kind, Level, Model, Options, Outcome, Row, Schema,
    Status,
};

use crate::narrowing::{narrow, schemas, thorough};
use crate::random::{Random, invalid_factors, valid_rows};

const SEEDS: u64 = 600;

/// A system with faults, which heeds `only_if` and rejects invalid values as a real one would.
struct Subject {
    model: Model,
    valid: Vec<Row>,
    faults: Vec<Schema>,
}

impl Subject {
    fn new(seed: u64, most_faults: usize) -> Option<Self> {
        let random = &mut Random::new(seed);
        let mut model = random.model();
        let levels = model.levels();
        for (id, factor) in model.factors.iter_mut().enumerate() {
            if id > 0 && random.chance(0.3) {
                factor.only_if = Some(random.condition(&levels[..id], 0));
            }
            for value in &mut factor.values[1..] {
                value.invalid = random.chance(0.15);
            }
        }
        let mut faults = Vec::new();
        for _ in 0..random.within(1, most_faults) {
            let degree = random.within(1, 2);
            faults.push(random.schema(&levels, degree));
        }
        let valid = valid_rows(&model);
        (!valid.is_empty()).then_some(Subject { model, valid, faults })
    }

    /// Whether `row` gets as far as the values of `schema`. An invalid value is rejected before
    /// anything else is looked at.
    fn reaches(&self, schema: &Schema, row: &Row) -> bool {
        let invalid = invalid_factors(&self.model, row);
        schema.is_in(row) && invalid.iter().all(|&factor| schema.value(factor).is_some())
    }

    fn counts(&self, schema: &Schema, row: &Row) -> bool {
        schema.choices().iter().all(|choice| self.model.is_active(choice.factor, row))
    }

    fn outcome(&self, row: &Row) -> Outcome {
        for (id, fault) in self.faults.iter().enumerate() {
            if self.reaches(fault, row) && self.counts(fault, row) {
                return Outcome::fail(Kind::Panic, id.to_string(), "");
            }
        }
        Outcome::Pass
    }

    fn narrow(&self, options: Options, jobs: usize) -> (Diagnosis, Vec<(Row, Outcome)>) {
        narrow(&self.model, options, jobs, |row| self.outcome(row))
    }

    fn is_invalid(&self, choice: &Choice) -> bool {
        self.model.value(*choice).invalid
    }
}

#[test]
fn reruns_are_valid_and_every_failure_gets_a_cause_that_no_run_contradicts() {
    let mut with_invalid = 0;
    let mut with_conditional = 0;
    for seed in 0..SEEDS {
        let Some(subject) = Subject::new(seed, 3) else { continue };
        let random = &mut Random::new(!seed);
        let level = *random.pick(&[Level::Check, Level::Normal, Level::Thorough]);
        let options = Options { level, seed, ..Options::default() };
        let (diagnosis, log) = subject.narrow(options, random.within(1, 3));

        let causes = schemas(&diagnosis);
        for (row, outcome) in &log {
            assert!(subject.valid.contains(row), "seed {seed}: {row:?} is not valid");
            if *outcome == Outcome::Pass {
                let is_refuted = causes.iter().any(|cause| subject.reaches(cause, row));
                assert!(!is_refuted, "seed {seed}: {row:?} passed");
            } else {
                let has_cause = causes.iter().any(|cause| cause.is_in(row));
                assert!(has_cause, "seed {seed}: {row:?} has no cause");
                assert_eq!(diagnosis.status, Status::Explained, "seed {seed}");
            }
        }
        for choice in causes.iter().flat_map(Schema::choices) {
            if subject.is_invalid(choice) {
                with_invalid += 1;
            }
            if subject.model.factors[choice.factor].only_if.is_some() {
                with_conditional += 1;
            }
        }
    }
    assert!(with_invalid >= 30 && with_conditional >= 30, "too few causes have either");
}

#[test]
fn no_cause_names_a_factor_that_does_not_count() {
    for seed in 0..SEEDS {
        let Some(subject) = Subject::new(seed, 3) else { continue };
        let (diagnosis, _) = subject.narrow(thorough(seed), 1);
        for cause in schemas(&diagnosis) {
            let can_count =
                subject.valid.iter().any(|row| cause.is_in(row) && subject.counts(&cause, row));
            assert!(can_count, "seed {seed}: {cause:?}");
        }
    }
}

#[test]
fn thorough_causes_of_a_single_fault_describe_exactly_the_failing_rows() {
    for seed in 0..SEEDS {
        let Some(subject) = Subject::new(seed, 1) else { continue };
        let (diagnosis, _) = subject.narrow(thorough(seed), 1);
        for cause in &diagnosis.causes {
            assert!(cause.certainty >= Certainty::Likely, "seed {seed}");
        }
        let causes = schemas(&diagnosis);
        for row in &subject.valid {
            let is_blamed = causes.iter().any(|cause| subject.reaches(cause, row));
            let fails = subject.outcome(row) != Outcome::Pass;
            assert_eq!(is_blamed, fails, "seed {seed}: {row:?} under {causes:?}");
        }
    }
}

#[test]
fn a_cause_that_the_constraints_tie_to_an_invalid_value_names_it() {
    let mut model = Model::with_levels(&[3, 2, 2]);
    model.factors[1].values[1].invalid = true;
    model.constraints.push(Condition::is(0, 2).implies(Condition::is(1, 1)));
    let fault = Schema::new([(0, 2), (1, 1)]);
    let subject = Subject { valid: valid_rows(&model), model, faults: vec![fault.clone()] };
    for seed in 0..10 {
        let (diagnosis, _) = subject.narrow(thorough(seed), 1);
        assert_eq!(diagnosis.status, Status::Explained, "seed {seed}");
        assert_eq!(schemas(&diagnosis), std::slice::from_ref(&fault), "seed {seed}");
    }
}
