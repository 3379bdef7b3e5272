//! The `ct_campaign` column, by which `--resume` knows a table as its own.
//!
//! What is hashed here, and in which order, is a part of the table's format (`docs/commands.md`).
//! A change would make every table that users have kept impossible to resume.

use std::time::SystemTime;

use ct_core::{Model, Row};

use crate::stable_hash::StableHash;

/// Stands between the two parts of a cell.
const SEPARATOR: char = '-';

/// All that decides which rows run and how they end.
pub(crate) struct Campaign {
    /// A hash of the model and the command. A table with another is refused.
    plan: String,
    /// What the runs are made from, if that is known. Runs of anything else are made again.
    pub(crate) inputs: Option<Inputs>,
}

/// The files and settings that runs are made from.
pub(crate) struct Inputs {
    pub(crate) hash: String,
    /// When the last of them changed.
    pub(crate) modified: SystemTime,
}

/// The two parts of a cell: the plan, and the hash of the inputs if it has one.
pub(super) fn parts(cell: &str) -> (&str, Option<&str>) {
    cell.split_once(SEPARATOR).map_or((cell, None), |(plan, inputs)| (plan, Some(inputs)))
}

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
        Campaign { plan: format!("ct{}", hash.finish()), inputs: None }
    }

    /// The text in the column.
    pub(super) fn id(&self) -> String {
        match &self.inputs {
            Some(inputs) => format!("{}{SEPARATOR}{}", self.plan, inputs.hash),
            None => self.plan.clone(),
        }
    }

    /// That of the lines of a table which still count, or `None` if it is another campaign's.
    pub(super) fn current_id(&self, cells: &[&str], written: SystemTime) -> Option<String> {
        if cells.iter().any(|cell| parts(cell).0 != self.plan) {
            return None;
        }
        // A table that does not say what it was made from is believed if nothing has changed since.
        let is_silent = cells.iter().all(|cell| *cell == self.plan);
        let is_fresh = self.inputs.as_ref().is_none_or(|inputs| inputs.modified <= written);
        Some(if is_silent && is_fresh { self.plan.clone() } else { self.id() })
    }
}
