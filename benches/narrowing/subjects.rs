//! Systems whose causes are known: from files, from truth tables, and seeded synthetic ones.

use std::collections::BTreeMap;
use std::path::Path;

use ct_core::{Choice, Factor, Kind, Model, Outcome, Row, Schema, Space, ValueId};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::models;

/// A system under test.
#[derive(Clone)]
pub(crate) struct Subject {
    pub(crate) name: String,
    pub(crate) model: Model,
    /// With their signatures. A row fails with the first that it contains.
    pub(crate) faults: Vec<(Schema, String)>,
    /// Every row's outcome, which takes the place of `faults` in deciding one.
    table: BTreeMap<Row, Outcome>,
    /// The valid rows that have none of `faults`.
    passing: Option<Space>,
}

impl Subject {
    fn new(name: String, model: Model, faults: Vec<(Schema, String)>) -> Self {
        let mut sound = model.clone();
        for (fault, _) in &faults {
            sound.forbid(fault);
        }
        Subject { name, model, faults, table: BTreeMap::new(), passing: sound.space().ok() }
    }

    /// This subject, which has no constraints, with each factor's values rotated at random. That
    /// takes away whatever their order tells.
    pub(crate) fn shuffled(&self, seed: u64) -> Subject {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let levels = self.model.levels();
        let turns: Vec<usize> = levels.iter().map(|&count| rng.random_range(0..count)).collect();
        let turn = |&Choice { factor, value }: &Choice| {
            (factor, ((usize::from(value) + turns[factor]) % levels[factor]) as ValueId)
        };
        let faults = self.faults.iter().map(|(fault, signature)| {
            (Schema::new(fault.choices().iter().map(turn)), signature.clone())
        });
        Subject::new(self.name.clone(), self.model.clone(), faults.collect())
    }

    pub(crate) fn outcome(&self, row: &Row) -> Outcome {
        let fault = self.faults.iter().find(|(fault, _)| fault.is_in(row));
        let by_faults = || {
            fault.map_or(Outcome::Pass, |(_, signature)| {
                Outcome::fail(Kind::Panic, signature, signature)
            })
        };
        self.table.get(row).cloned().unwrap_or_else(by_faults)
    }

    pub(crate) fn always_fails(&mut self, schema: &Schema) -> bool {
        match &mut self.passing {
            _ if !self.table.is_empty() => !self
                .table
                .iter()
                .any(|(row, outcome)| *outcome == Outcome::Pass && schema.is_in(row)),
            passing => !passing.as_mut().is_some_and(|passing| passing.is_possible(schema)),
        }
    }

    /// Whether every valid row with `schema` fails, and that holds for no part of it.
    pub(crate) fn is_cause(&mut self, schema: &Schema) -> bool {
        self.always_fails(schema)
            && !schema
                .choices()
                .iter()
                .any(|choice| self.always_fails(&schema.without(choice.factor)))
    }

    /// The models in `folder`, each with `"faults": [{"schema": [[factor, value], …], "message": …}, …]`.
    pub(crate) fn published(folder: &Path) -> Vec<Subject> {
        let read = |(name, path): (String, std::path::PathBuf)| {
            let (model, json) = models::read(&path);
            let fault = |fault: &serde_json::Value| {
                (models::schema(&fault["schema"]), fault["message"].to_string())
            };
            Subject::new(
                name,
                model,
                json["faults"].as_array().unwrap().iter().map(fault).collect(),
            )
        };
        models::files(folder, "json").into_iter().map(read).collect()
    }

    /// The tab-separated tables in `folder`: a column for each factor, then `outcome` and `message`.
    /// Their faults are all their causes.
    pub(crate) fn tables(folder: &Path) -> Vec<Subject> {
        let read = |(name, path): (String, std::path::PathBuf)| {
            let text = std::fs::read_to_string(path).unwrap();
            let lines: Vec<Vec<&str>> =
                text.lines().map(|line| line.split('\t').collect()).collect();
            let width = lines[0].len() - 2;
            let labels = |column: usize| {
                lines[1..]
                    .iter()
                    .map(|line| line[column])
                    .collect::<std::collections::BTreeSet<_>>()
            };
            let model = Model::new(
                (0..width).map(|column| Factor::new(lines[0][column], labels(column))).collect(),
            );
            let entry = |line: &Vec<&str>| {
                let value =
                    |id: usize| model.factors[id].values_where(|value| value.label == line[id])[0];
                // As for a test: the place of a panic, or else the first word.
                let signature = line[width + 1]
                    .split(if line[width + 1].starts_with("panic") { ": " } else { " " })
                    .next()
                    .unwrap();
                (
                    (0..width).map(value).collect(),
                    if line[width] == "pass" {
                        Outcome::Pass
                    } else {
                        Outcome::fail(Kind::Panic, signature, "")
                    },
                )
            };
            let table = lines[1..].iter().map(entry).collect();
            let mut subject = Subject { table, ..Subject::new(name, model, Vec::new()) };
            let mut schemas = vec![Schema::default()];
            for (factor, &count) in subject.model.levels().iter().enumerate() {
                let choices = (0..count as ValueId).map(|value| Choice { factor, value });
                let longer: Vec<Schema> = choices
                    .flat_map(|c| schemas.iter().filter(|s| s.degree() < 4).map(move |s| s.with(c)))
                    .collect();
                schemas.extend(longer);
            }
            subject.faults = schemas
                .into_iter()
                .filter(|schema| subject.is_cause(schema))
                .map(|schema| (schema, String::new()))
                .collect();
            subject
        };
        models::files(folder, "tsv").into_iter().map(read).collect()
    }
}

/// A family of synthetic subjects, with 2 to 5 values for each factor.
#[derive(Clone, Copy, Default)]
pub(crate) struct Family {
    pub(crate) factors: &'static [usize],
    pub(crate) faults: (usize, usize),
    /// Whether later faults share a value with the first.
    pub(crate) overlap: bool,
    /// Whether faults come with a sibling that differs in one value.
    pub(crate) value_sets: bool,
    pub(crate) constraints: bool,
}

impl Family {
    /// A member whose faults, of degree 1 to 4, are all causes. Half of them share a signature.
    pub(crate) fn member(self, seed: u64) -> Subject {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        loop {
            let levels: Vec<usize> = (0..self.factors[seed as usize % self.factors.len()])
                .map(|_| rng.random_range(2..=5))
                .collect();
            let mut model = Model::with_levels(&levels);
            if self.constraints {
                for _ in 0..levels.len() / 3 {
                    model.forbid(&models::random_schema(rng, &levels, 2));
                }
            }
            let mut faults: Vec<(Schema, String)> = Vec::new();
            for number in 0..rng.random_range(self.faults.0..=self.faults.1) {
                let degree = [1, 2, 2, 2, 3, 3, 4][rng.random_range(0..7)];
                let mut fault = models::random_schema(rng, &levels, degree);
                if let Some((first, _)) = faults.first().filter(|_| self.overlap) {
                    fault = fault.without(fault.choices()[0].factor).with(first.choices()[0]);
                }
                let signature =
                    if rng.random_bool(0.5) { "shared".into() } else { number.to_string() };
                let own = fault.choices()[0];
                if self.value_sets && levels[own.factor] > 2 {
                    faults.push((
                        fault.with(Choice {
                            value: (own.value + 1) % levels[own.factor] as ValueId,
                            ..own
                        }),
                        signature.clone(),
                    ));
                }
                faults.push((fault, signature));
            }
            let Ok(mut valid) = model.space() else { continue };
            let mut subject = Subject::new(format!("seed {seed}"), model, faults.clone());
            let is_unique =
                |fault: &Schema| faults.iter().filter(|(other, _)| other == fault).count() == 1;
            if faults.iter().all(|(fault, _)| {
                is_unique(fault) && valid.is_possible(fault) && subject.is_cause(fault)
            }) {
                return subject;
            }
        }
    }
}
