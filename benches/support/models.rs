//! Models for benchmarks: from JSON files, and seeded random ones.

use std::path::{Path, PathBuf};

use ct_core::{Choice, Model, Schema, ValueId};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use serde_json::Value;

/// The files in `folder` with this extension, each with its name, in order.
pub(crate) fn files(folder: &Path, extension: &str) -> Vec<(String, PathBuf)> {
    let entries =
        std::fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let paths = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|e| e == extension));
    let mut files: Vec<_> = paths
        .map(|path| (path.file_stem().unwrap().to_string_lossy().into_owned(), path))
        .collect();
    files.sort();
    files
}

/// A file of the form `{"levels": [2, 3, …], "forbidden": [[[factor, value], …], …]}`, as a model
/// and as it is.
pub(crate) fn read(path: &Path) -> (Model, Value) {
    let json: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let mut model =
        Model::with_levels(&serde_json::from_value::<Vec<usize>>(json["levels"].clone()).unwrap());
    for tuple in json["forbidden"].as_array().unwrap() {
        model.forbid(&schema(tuple));
    }
    (model, json)
}

pub(crate) fn schema(pairs: &Value) -> Schema {
    Schema::new(serde_json::from_value::<Vec<(usize, ValueId)>>(pairs.clone()).unwrap())
}

pub(crate) fn random_schema(
    rng: &mut Xoshiro256PlusPlus,
    levels: &[usize],
    degree: usize,
) -> Schema {
    let mut schema = Schema::default();
    while schema.degree() < degree {
        let factor = rng.random_range(0..levels.len());
        schema =
            schema.with(Choice { factor, value: rng.random_range(0..levels[factor]) as ValueId });
    }
    schema
}
