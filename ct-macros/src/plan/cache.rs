//! The arrays that this process has generated. An editor expands the same test after every
//! keystroke, in one process.

use std::sync::{Mutex, PoisonError};

use ct_core::{Array, Error, Generator, Model};

/// How many arrays are kept: enough for the tests of a large crate, without growing all day.
const CAPACITY: usize = 256;

/// The newest first.
static ENTRIES: Mutex<Vec<Entry>> = Mutex::new(Vec::new());

struct Entry {
    encoded_model: String,
    generator: Generator,
    array: Array,
}

/// The array for `model`.
pub(super) fn generate(model: &Model, generator: &Generator) -> Result<Array, Error> {
    let encoded_model = ct_text::encode_model(model);
    let mut entries = ENTRIES.lock().unwrap_or_else(PoisonError::into_inner);
    for entry in entries.iter() {
        if entry.encoded_model == encoded_model && entry.generator == *generator {
            return Ok(entry.array.clone());
        }
    }
    let array = generator.generate(model)?;
    entries.insert(0, Entry { encoded_model, generator: generator.clone(), array: array.clone() });
    entries.truncate(CAPACITY);
    Ok(array)
}
