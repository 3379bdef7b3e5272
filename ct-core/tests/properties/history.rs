//! The order that history gives to rows.

use ct_core::{Cause, Certainty, Failure, Generator, History, Kind, Row, Schema};

use crate::random::Random;

/// In how many of its values `row` differs from `schema`.
fn distance(schema: &Schema, row: &Row) -> usize {
    schema.choices().iter().filter(|choice| row[choice.factor] != choice.value).count()
}

#[test]
fn a_recent_cause_goes_first_and_a_sibling_next() {
    let mut siblings_seen = 0;
    for seed in 0..200 {
        let random = &mut Random::new(seed);
        let model = random.model();
        let Ok(array) = Generator::default().generate_basic(&model) else { continue };
        let failing = random.pick(&array.rows);
        let schema = Schema::new(failing.iter().copied().enumerate().take(2));
        let failure = Failure::new(Kind::Error, "", "");
        let cause = Cause::new(&schema, Certainty::Likely, failing.clone(), failure);
        let mut history = History::default();
        history.learn(&model, &[], &[failing], &[cause]);

        let mut arranged = history.arrange(&model, array.rows.clone());
        assert_eq!(distance(&schema, &arranged[0]), 0, "seed {seed}");
        if array.rows.iter().any(|row| distance(&schema, row) == 1) {
            assert_eq!(distance(&schema, &arranged[1]), 1, "seed {seed}");
            siblings_seen += 1;
        }
        let mut rows = array.rows.clone();
        rows.sort();
        arranged.sort();
        assert_eq!(arranged, rows, "seed {seed}");
    }
    assert!(siblings_seen > 100, "{siblings_seen}");
}
