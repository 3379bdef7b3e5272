//! Which rows are valid, in models that are too large to enumerate.

use ct_core::{Choice, Condition, Error, Generator, Model, Node, Row, Schema, Space, ValueId};

use crate::random::{Random, valid_rows};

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

/// Asks whether `schema` is possible, in both ways that there are. Checks that the two agree, and
/// that a row which is given in answer is a valid one with the schema.
fn ask(space: &mut Space, schema: &Schema, is_valid: impl Fn(&Row) -> bool) -> bool {
    let is_possible = space.is_possible(schema);
    let row = space.complete(schema);
    assert_eq!(row.is_some(), is_possible, "{schema:?}");
    if let Some(row) = row {
        assert!(schema.is_in(&row), "{row:?} lacks {schema:?}");
        assert!(is_valid(&row), "{row:?} is not valid");
    }
    is_possible
}

/// A small model within a large one.
struct Block {
    first_factor: usize,
    levels: Vec<usize>,
    valid: Vec<Row>,
}

impl Block {
    fn cells<'r>(&self, row: &'r Row) -> &'r [ValueId] {
        &row[self.first_factor..][..self.levels.len()]
    }
}

/// Adds the factors of a random small model to `model`, and allows only their valid rows.
fn add_block(model: &mut Model, random: &mut Random) -> Block {
    let mut small = random.model();
    while valid_rows(&small).is_empty() {
        small = random.model();
    }
    let first_factor = model.factors.len();
    for constraint in &small.constraints {
        model.constraints.push(shifted(constraint, first_factor));
    }
    model.factors.extend(small.factors.clone());
    Block { first_factor, levels: small.levels(), valid: valid_rows(&small) }
}

/// `condition`, about the factors that are `offset` further on.
fn shifted(condition: &Condition, offset: usize) -> Condition {
    let mut built: Vec<Condition> = Vec::new();
    for node in condition.nodes() {
        let next = match node {
            Node::OneOf(factor, values) => Condition::one_of(factor + offset, values),
            Node::Not(part) => !built[part].clone(),
            Node::All(parts) => Condition::all(parts.iter().map(|&part| built[part].clone())),
            Node::Any(parts) => Condition::any(parts.iter().map(|&part| built[part].clone())),
        };
        built.push(next);
    }
    built.pop().unwrap()
}

#[test]
fn many_small_models_side_by_side_get_the_answers_of_brute_force() {
    let mut answers = Vec::new();
    for seed in 0..5 {
        let random = &mut Random::new(seed);
        let mut model = Model::new(Vec::new());
        let blocks: Vec<Block> = (0..40).map(|_| add_block(&mut model, random)).collect();
        let is_valid = |row: &Row| {
            blocks.iter().all(|block| block.valid.iter().any(|valid| valid == block.cells(row)))
        };
        let mut space = model.space().unwrap();
        for _ in 0..100 {
            let mut choices = Vec::new();
            let mut expected = true;
            for block in &blocks {
                if !random.chance(0.1) {
                    continue;
                }
                let local = random.schema(&block.levels, 2);
                expected &= block.valid.iter().any(|row| local.is_in(row));
                for choice in local.choices() {
                    choices.push(Choice { factor: block.first_factor + choice.factor, ..*choice });
                }
            }
            let schema: Schema = choices.into_iter().collect();
            assert_eq!(ask(&mut space, &schema, is_valid), expected, "seed {seed}: {schema:?}");
            answers.push(expected);
        }
    }
    assert!(answers.contains(&true) && answers.contains(&false));
}

/// That no two of `pigeons` have the same one of `holes`.
fn pigeonholes(pigeons: std::ops::Range<usize>, holes: usize) -> Condition {
    let mut rules = Vec::new();
    for hole in 0..holes as ValueId {
        let inside: Vec<Condition> = pigeons.clone().map(|id| Condition::is(id, hole)).collect();
        rules.push(Condition::at_most_one(&inside));
    }
    Condition::all(rules)
}

#[test]
fn a_contradiction_behind_many_free_decisions_is_found_by_learning() {
    // The switches come first, and each may go either way. Without learning, a search would find
    // out that seven pigeons do not fit six holes once for each of their 2^60 settings.
    let switches = 60;
    let holes = 6;
    let mut levels = vec![2; switches];
    levels.extend(vec![holes + 1; holes + 1]);
    let pigeons = switches..levels.len();
    let spare_hole = holes as ValueId;
    let is_closed = Choice { factor: 0, value: 1 };

    let mut model = Model::with_levels(&levels);
    model.constraints.push(pigeonholes(pigeons.clone(), holes + 1));
    for pigeon in pigeons {
        model.forbid(&Schema::new([(pigeon, spare_hole)]).with(is_closed));
    }
    // This joins the switches to the pigeons, and rules out next to nothing.
    model.forbid(&Schema::new((0..switches).map(|switch| (switch, 1))));

    let whole = Condition::all(model.constraints.clone());
    let mut space = model.space().unwrap();
    assert!(!ask(&mut space, &Schema::default().with(is_closed), |row| whole.holds(row)));
    assert!(ask(&mut space, &Schema::new([(1, 1), (switches, 3)]), |row| whole.holds(row)));

    model.constraints = vec![whole & Condition::is(is_closed.factor, is_closed.value)];
    assert_eq!(model.space().err(), Some(Error::Unsatisfiable { constraints: vec![0] }));
}

#[test]
fn a_search_that_would_never_end_is_refused() {
    // Eleven factors of ten values, which must all differ if the last is on.
    let mut model = Model::with_levels(&[&[10; 11][..], &[2]].concat());
    for first in 0..11 {
        for second in 0..first {
            for value in 0..10 {
                model.forbid(&Schema::new([(first, value), (second, value), (11, 1)]));
            }
        }
    }
    let mut always_on = model.clone();
    always_on.forbid(&Schema::new([(11, 0)]));
    assert_eq!(always_on.space().err(), Some(Error::TooHard));
    assert_eq!(Generator::default().generate(&model).err(), Some(Error::TooHard));
}
