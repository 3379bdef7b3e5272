//! Narrowing in models with conditional factors and invalid values.

use ct_core::{Kind, Model, Outcome, Row, Schema, Status, ValueId};

use crate::narrowing::{narrow, schemas, thorough};
use crate::random::{Random, invalid_factors, valid_rows};

struct Subject {
    model: Model,
    valid: Vec<Row>,
    fault: Schema,
}

impl Subject {
    /// A pairwise model with both kinds of factor, and a fault that its array is sure to meet.
    fn random(seed: u64) -> Subject {
        let random = &mut Random::new(seed);
        let levels: Vec<usize> = (0..random.within(4, 6)).map(|_| random.within(2, 4)).collect();
        let mut model = Model::with_levels(&levels);
        let conditional = random.within(1, levels.len() - 1);
        let switch = random.schema(&levels[..conditional], 1);
        model.factors[conditional].only_if = Some(ct_core::Condition::contains(&switch));
        for (factor, &count) in model.factors.iter_mut().zip(&levels) {
            factor.values[count - 1].invalid = count > 2 && random.chance(0.5);
        }
        let valid = valid_rows(&model);
        let row = random.pick(&valid).clone();
        let mut factors: Vec<usize> = (0..2).map(|_| random.within(0, levels.len() - 1)).collect();
        factors.retain(|&factor| model.is_active(factor, &row));
        factors.push(*factors.first().unwrap_or(&0));
        Subject { fault: Schema::of_row(&row, factors), model, valid }
    }

    /// As real code does, it ignores a factor that does not count, and rejects an invalid value
    /// before it can reach any other fault.
    fn fails(&self, row: &[ValueId]) -> bool {
        let is_rejected =
            invalid_factors(&self.model, row).iter().any(|&id| self.fault.value(id).is_none());
        self.has(&self.fault, row) && !is_rejected
    }

    fn has(&self, schema: &Schema, row: &[ValueId]) -> bool {
        schema.is_in(row)
            && schema.choices().iter().all(|choice| self.model.is_active(choice.factor, row))
    }

    fn outcome(&self, row: &[ValueId]) -> Outcome {
        if self.fails(row) { Outcome::fail(Kind::Panic, "fault", "") } else { Outcome::Pass }
    }
}

#[test]
fn the_causes_are_exactly_the_failing_rows() {
    let mut with_invalid_cause = 0;
    let mut with_conditional_cause = 0;
    for seed in 0..400 {
        let subject = Subject::random(seed);
        let model = &subject.model;
        let (diagnosis, log) = narrow(model, thorough(seed), 1, |row| subject.outcome(row));
        assert!(log.iter().all(|(row, _)| subject.valid.contains(row)), "seed {seed}");
        if !subject.valid.iter().any(|row| subject.fails(row)) {
            // The fault lies behind a switch whose value is rejected.
            assert_eq!(diagnosis.status, Status::Passed, "seed {seed}");
            continue;
        }
        assert_eq!(diagnosis.status, Status::Explained, "seed {seed}");

        let causes = schemas(&diagnosis);
        for row in &subject.valid {
            // A cause says nothing of a row that has an invalid value outside it.
            let invalid = invalid_factors(model, row);
            let applies = |cause: &Schema| {
                cause.is_in(row) && invalid.iter().all(|&factor| cause.value(factor).is_some())
            };
            assert_eq!(causes.iter().any(applies), subject.fails(row), "seed {seed}: {row:?}");
        }
        for choice in subject.fault.choices() {
            with_invalid_cause += usize::from(model.value(*choice).invalid);
            with_conditional_cause += usize::from(model.factors[choice.factor].only_if.is_some());
        }
    }
    assert!(with_invalid_cause > 30 && with_conditional_cause > 30);
}
