//! The matrix of a job in GitHub Actions.

use anyhow::{Result, bail};
use serde_json::{Value, json};

use crate::message::warn;

/// GitHub's limit on one matrix.
const MAX_JOBS: usize = 256;

/// A matrix with one job for each of `jobs`.
pub(crate) fn matrix(jobs: Vec<Value>) -> Result<Value> {
    let count = jobs.len();
    if count == 0 {
        bail!("this shard is empty, and GitHub refuses a matrix with no jobs; use fewer shards");
    }
    if count > MAX_JOBS {
        warn(format!(
            "GitHub runs at most {MAX_JOBS} jobs in a matrix, and this one has {count}; \
             see `--shard`"
        ));
    }
    Ok(json!({"include": jobs}))
}
