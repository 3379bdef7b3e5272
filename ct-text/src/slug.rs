//! A row as a part of a test's or a file's name.

use ct_core::{Model, ValueId};

use crate::describe::shown_cells;

/// How much of a case's name may go to its values, so that libtest's line for it stays readable.
pub const CASE_SLUG_LENGTH: usize = 60;

/// The most bytes that one name or label takes, so that a long one leaves room for the others.
const MAX_PART: usize = 20;

/// As much of `row` as fits `length` bytes, in lower-case ASCII words joined by `_`.
///
/// Different rows may get the same text. Users name their snapshots by it, so it must not change.
pub fn slug(model: &Model, row: &[ValueId], length: usize) -> String {
    let mut slug = String::new();
    for (name, label) in shown_cells(model, row) {
        if matches!(&*label, "false" | "off") {
            continue;
        }
        let part = part(name, &label);
        if slug.len() + part.len() >= length {
            break;
        }
        if !slug.is_empty() && !part.is_empty() {
            slug.push('_');
        }
        slug += &part;
    }
    slug
}

/// The words for one cell: `tls` for `tls = true`, `linux` for `os = Os::Linux`, `size_4` for `size = 4`.
fn part(name: &str, label: &str) -> String {
    let name = words(name);
    if matches!(label, "true" | "on") {
        return name;
    }
    let value = words(label);
    let speaks_for_itself =
        value.len() > 2 && value.starts_with(char::is_alphabetic) && !value.starts_with("neg_");
    if speaks_for_itself { value } else { words(&format!("{name} {value}")) }
}

/// The first few ASCII words of `text`, without the qualifiers of paths.
fn words(text: &str) -> String {
    let signed = match text.strip_prefix('-') {
        Some(number) => format!("neg {number}"),
        None => text.to_owned(),
    };
    // A qualifier becomes a word that ends in a colon.
    let marked = signed.replace("::", ": ");
    let mut words = Vec::new();
    for word in marked.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != ':') {
        if !word.ends_with(':') {
            words.extend(word.split(':').filter(|part| !part.is_empty()));
        }
    }
    let mut joined = words.join("_").to_ascii_lowercase();
    joined.truncate(MAX_PART);
    joined.trim_end_matches('_').to_owned()
}
