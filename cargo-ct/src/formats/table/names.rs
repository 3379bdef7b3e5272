//! Finding things by names that a spreadsheet may have changed.

use std::collections::HashMap;

use super::formula::TEXT_MARK;
use crate::formats::number::number;

/// What a format does to a text to make it a cell.
pub(super) type Escape = fn(&str) -> String;

/// Things by their exact names, and by looser ones.
#[derive(Default)]
pub(super) struct Names<T> {
    exact: HashMap<String, T>,
    /// `None` for a loose name that two things have, which finds neither.
    loose: HashMap<String, Option<T>>,
}

impl<T: Copy + PartialEq> Names<T> {
    /// Adds a name for `thing`. Of two things with one exact name, the first keeps it.
    pub(super) fn add(&mut self, name: &str, thing: T) {
        self.exact.entry(name.to_owned()).or_insert(thing);
        let known = self.loose.entry(loosen(name)).or_insert(Some(thing));
        if *known != Some(thing) {
            *known = None;
        }
    }

    /// The thing that `name` fits most closely.
    pub(super) fn get(&self, name: &str) -> Option<T> {
        for spelling in [name, unmarked(name)] {
            if let Some(&thing) = self.exact.get(spelling) {
                return Some(thing);
            }
        }
        self.loose.get(&loosen(name)).copied().flatten()
    }

    /// `name` as `escape` writes it in a cell, if that finds `thing` again.
    pub(super) fn cell(&self, thing: T, name: &str, escape: Escape) -> Option<String> {
        let mut cell = escape(name);
        // The mark may have made it the very name of something else.
        while cell != name && cell.starts_with(TEXT_MARK) && self.exact.contains_key(&cell) {
            cell.insert(0, TEXT_MARK);
        }
        (self.get(&cell) == Some(thing)).then_some(cell)
    }
}

fn unmarked(name: &str) -> &str {
    name.trim().trim_start_matches(TEXT_MARK)
}

/// `name` without what a spreadsheet changes: quotes, case, spacing, and the spelling of a number.
fn loosen(name: &str) -> String {
    let name = unmarked(name).trim_matches('"').to_uppercase();
    match local_number(&name) {
        Some(number) => number.to_string(),
        None => name.split_whitespace().collect::<Vec<_>>().join(" "),
    }
}

/// `text` as a number with a decimal point or a decimal comma.
fn local_number(text: &str) -> Option<f64> {
    match text.split_once(',') {
        None => number(text),
        // `1,234` is over a thousand in some places and about one in others.
        Some((_, decimals)) if decimals.len() == 3 => None,
        Some((whole, decimals)) => number(&format!("{whole}.{decimals}")),
    }
}
