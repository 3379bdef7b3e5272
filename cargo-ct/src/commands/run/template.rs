//! A command's arguments, with `{Name}` where a factor's value goes.

use anyhow::{Result, bail};
use ct_core::FactorId;

use crate::formats::model::ModelFile;
use crate::message::hint;

enum Piece {
    Letter(char),
    Value(FactorId),
}

/// One argument.
pub(super) struct Template(Vec<Piece>);

impl Template {
    /// `{{` is a brace, and so is the `}}` that closes it. Any other `}}` stays as it is, as in JSON.
    pub(super) fn parse(argument: &str, file: &ModelFile) -> Result<Self> {
        let mut pieces = Vec::new();
        let mut open_escapes = 0;
        let mut rest = argument;
        while let Some(letter) = rest.chars().next() {
            let mut piece = Piece::Letter(letter);
            let mut length = letter.len_utf8();
            if rest.starts_with("{{") {
                open_escapes += 1;
                length = 2;
            } else if rest.starts_with("}}") && open_escapes > 0 {
                open_escapes -= 1;
                length = 2;
            } else if let Some(name) = braced(rest) {
                if let Some(factor) = factor_named(name, file) {
                    piece = Piece::Value(factor);
                    length = name.len() + 2;
                } else if is_misspelled_factor(name, pieces.last()) {
                    let hint = hint(name, factor_names(file));
                    bail!("`{{{name}}}` names no factor{hint} (a brace is written `{{{{`)");
                }
            }
            pieces.push(piece);
            rest = &rest[length..];
        }
        Ok(Template(pieces))
    }

    /// The argument for a row that has these values.
    pub(super) fn fill(&self, values: &[&str]) -> String {
        let mut argument = String::new();
        for piece in &self.0 {
            match *piece {
                Piece::Letter(letter) => argument.push(letter),
                Piece::Value(factor) => argument.push_str(values[factor]),
            }
        }
        argument
    }
}

/// The `name` of text that starts with `{name}`.
fn braced(text: &str) -> Option<&str> {
    let (name, _) = text.strip_prefix('{')?.split_once('}')?;
    Some(name)
}

fn factor_names(file: &ModelFile) -> impl Iterator<Item = &str> {
    file.model.factors.iter().map(|factor| factor.name.as_str())
}

fn factor_named(name: &str, file: &ModelFile) -> Option<FactorId> {
    factor_names(file).position(|known| file.key(known) == file.key(name))
}

/// Whether braces around `name` look meant for a factor. Others belong to JSON or the like, and
/// `${name}` and `%{name}` to a shell or to curl.
fn is_misspelled_factor(name: &str, before: Option<&Piece>) -> bool {
    let is_name = name.starts_with(char::is_alphabetic)
        && name.chars().all(|letter| letter.is_alphanumeric() || "_- ".contains(letter));
    is_name && !matches!(before, Some(Piece::Letter('$' | '%')))
}
