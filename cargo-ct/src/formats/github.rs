//! The matrix of a job in GitHub Actions.

use serde_json::{Value, json};

use crate::message::warn;

/// GitHub's limit on one matrix.
const MAX_JOBS: usize = 256;

/// A matrix with one job for each of `jobs`.
pub(crate) fn matrix(jobs: Vec<Value>) -> Value {
    let count = jobs.len();
    if count > MAX_JOBS {
        warn(format!(
            "GitHub runs at most {MAX_JOBS} jobs in a matrix, and this one has {count}; \
             see `--shard`"
        ));
    }
    json!({"include": jobs})
}
