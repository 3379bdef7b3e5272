//! The `ct_campaign` column, by which `--resume` knows a table as its own.
//!
//! What is hashed here, and in which order, is a part of the table's format (`docs/commands.md`).
//! A change would make every table that users have kept impossible to resume.

use ct_core::{Model, Row};

use crate::stable_hash::StableHash;

/// A hash of all that decides which rows run and how they end.
pub(crate) struct Campaign(String);

impl Campaign {
    /// That of `cargo ct run`. The `rows` are this shard's, before history reorders them.
    pub(crate) fn of_run<'r>(
        model: &Model,
        command: &[String],
        rows: impl ExactSizeIterator<Item = &'r Row>,
        seed: u64,
        skip_statuses: &[i32],
    ) -> Self {
        let mut hash = StableHash::new();
        hash.text(&ct_text::encode_model(model));
        hash.texts(command);
        hash.length(rows.len());
        for row in rows {
            hash.length(row.len());
            for &value in row {
                hash.bytes(&u16::to_le_bytes(value));
            }
        }
        hash.bytes(&seed.to_le_bytes());
        hash.length(skip_statuses.len());
        for status in skip_statuses {
            hash.bytes(&status.to_le_bytes());
        }
        Campaign::of_hash(hash)
    }

    /// That of `cargo ct features`. It has no rows, since the plan changes as guards are found.
    pub(crate) fn of_features(model: &Model, cargo_arguments: &[String], seed: u64) -> Self {
        let mut hash = StableHash::new();
        hash.text(&ct_text::encode_model(model));
        hash.texts(cargo_arguments);
        hash.bytes(&seed.to_le_bytes());
        Campaign::of_hash(hash)
    }

    fn of_hash(hash: StableHash) -> Self {
        // The letters keep a spreadsheet from taking the digits for a number.
        Campaign(format!("ct{}", hash.finish()))
    }

    /// The text in the column.
    pub(super) fn id(&self) -> &str {
        &self.0
    }
}
