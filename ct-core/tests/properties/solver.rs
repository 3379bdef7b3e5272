//! Which rows are valid, in models that are too large to enumerate.

use ct_core::{Choice, Condition, Error, Model, Row, Schema, ValueId};

use crate::random::Random;

/// Whether some row that has `given` holds none of `forbidden`, by plain backtracking.
fn has_row(levels: &[usize], forbidden: &[Schema], given: &Schema) -> bool {
    // The rule with the fewest open choices, among those that could still be broken.
    let mut tightest: Option<Vec<Choice>> = None;
    for rule in forbidden {
        let is_avoided =
            |choice: &Choice| given.value(choice.factor).is_some_and(|v| v != choice.value);
        if rule.choices().iter().any(is_avoided) {
            continue;
        }
        let mut open = rule.choices().to_vec();
        open.retain(|choice| given.value(choice.factor).is_none());
        if tightest.as_ref().is_none_or(|other| open.len() < other.len()) {
            tightest = Some(open);
        }
    }
    let Some(open) = tightest else { return true };
    let Some(&Choice { factor, .. }) = open.first() else { return false };
    (0..levels[factor] as ValueId)
        .any(|value| has_row(levels, forbidden, &given.with(Choice { factor, value })))
}

fn model_without(levels: &[usize], forbidden: &[Schema]) -> Model {
    let mut model = Model::with_levels(levels);
    for rule in forbidden {
        model.forbid(rule);
    }
    model
}

#[test]
fn hard_random_models_agree_with_backtracking() {
    let mut with_rows = 0;
    for seed in 0..30 {
        let random = &mut Random::new(seed);
        let mut levels = vec![2; 30];
        levels[..3].fill(3);
        // At this many rules for each factor, about half of such models have no row.
        let forbidden: Vec<Schema> = (0..155).map(|_| random.schema(&levels, 3)).collect();
        let is_satisfiable = has_row(&levels, &forbidden, &Schema::default());
        let space = model_without(&levels, &forbidden).space();
        assert_eq!(space.is_ok(), is_satisfiable, "seed {seed}");
        let Ok(mut space) = space else { continue };
        with_rows += 1;
        for _ in 0..10 {
            let given = random.schema(&levels, 2);
            let row = space.complete(&given);
            assert_eq!(row.is_some(), has_row(&levels, &forbidden, &given), "seed {seed}");
            if let Some(row) = row {
                assert!(given.is_in(&row) && !forbidden.iter().any(|rule| rule.is_in(&row)));
            }
        }
    }
    assert!((5..25).contains(&with_rows), "{with_rows} of 30 have rows");
}

#[test]
fn every_part_of_a_planted_row_is_possible_among_hundreds_of_factors() {
    for seed in 0..5 {
        let random = &mut Random::new(seed);
        let levels: Vec<usize> = (0..300).map(|_| random.within(2, 4)).collect();
        let planted: Row =
            levels.iter().map(|&count| random.within(0, count - 1) as ValueId).collect();
        let mut model = Model::with_levels(&levels);
        while model.constraints.len() < 600 {
            let rule = random.condition(&levels, 2);
            if rule.holds(&planted) {
                model.constraints.push(rule);
            }
        }
        let mut space = model.space().unwrap();
        for share in [0.01, 0.1, 0.5] {
            let part = Schema::of_row(&planted, (0..levels.len()).filter(|_| random.chance(share)));
            let row = space.complete(&part).unwrap();
            assert!(part.is_in(&row), "seed {seed}");
            assert!(model.constraints.iter().all(|rule| rule.holds(&row)), "seed {seed}");
        }
    }
}

#[test]
fn six_pigeons_do_not_fit_five_holes() {
    let pigeons = |count: usize| {
        let mut model = Model::with_levels(&vec![5; count]);
        for hole in 0..5 {
            let is_there: Vec<Condition> =
                (0..count).map(|pigeon| Condition::is(pigeon, hole)).collect();
            model.constraints.push(Condition::at_most_one(&is_there));
        }
        model
    };
    assert!(pigeons(5).space().is_ok());
    assert_eq!(
        pigeons(6).space().err(),
        Some(Error::Unsatisfiable { constraints: vec![0, 1, 2, 3, 4] })
    );
}
