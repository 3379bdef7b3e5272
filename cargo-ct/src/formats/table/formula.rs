//! Keeping a spreadsheet from taking a cell for a formula, with a `'` in front of it.

use crate::formats::number::number;

/// What spreadsheets take to mean "this is text".
pub(super) const TEXT_MARK: char = '\'';

/// `cell`, marked as text if a spreadsheet would take it for a formula.
pub(super) fn escape(cell: &str) -> String {
    if is_formula(cell) { format!("{TEXT_MARK}{cell}") } else { cell.to_owned() }
}

/// As [`escape`], for a table that programs read too. A flag such as `-O2` can call nothing, so it
/// is left as it is.
pub(super) fn escape_unless_flag(cell: &str) -> String {
    let is_flag = cell.starts_with(['-', '+']) && !cell.contains(['(', '|', '!']);
    if is_flag { cell.to_owned() } else { escape(cell) }
}

/// Undoes [`escape`].
pub(super) fn unescape(cell: &str) -> &str {
    match cell.strip_prefix(TEXT_MARK) {
        Some(text) if is_formula(text) => text,
        _ => cell,
    }
}

fn is_formula(cell: &str) -> bool {
    cell.starts_with(['=', '+', '-', '@']) && cell.len() > 1 && number(cell).is_none()
}
