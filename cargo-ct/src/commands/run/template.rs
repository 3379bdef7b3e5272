//! A command's arguments, with `{Name}` where a factor's value goes.

use anyhow::{Context, Result, bail};
use ct_core::FactorId;

use crate::formats::model::ModelFile;
use crate::message::hint;

/// Between braces, it stands for the folder of the run.
const FOLDER: &str = ".dir";

enum Piece {
    Letter(char),
    Value(FactorId),
    Folder,
}

/// One word of the command as it was given.
pub(super) struct Template(Shape);

enum Shape {
    /// One argument.
    Pieces(Vec<Piece>),
    /// `{*Name}`: any number of them.
    Spread(FactorId),
}

/// An argument, as the texts between which the path of the run's folder stands.
pub(super) type Argument = Vec<String>;

impl Template {
    /// `{{` is a brace, and so is the `}}` that closes it. Any other `}}` stays as it is, as in JSON.
    pub(super) fn parse(word: &str, file: &ModelFile) -> Result<Self> {
        let whole = braced(word).filter(|name| name.len() + 2 == word.len());
        if let Some(factor) = whole.and_then(|name| spread_factor(name, file)) {
            check_splits(factor, file)?;
            return Ok(Template(Shape::Spread(factor)));
        }
        let mut pieces = Vec::new();
        let mut open_escapes = 0;
        let mut rest = word;
        while let Some(letter) = rest.chars().next() {
            let mut piece = Piece::Letter(letter);
            let mut length = letter.len_utf8();
            if rest.starts_with("{{") {
                open_escapes += 1;
                length = 2;
            } else if rest.starts_with("}}") && open_escapes > 0 {
                open_escapes -= 1;
                length = 2;
            } else if let Some(name) = braced(rest)
                && let Some(placeholder) = placeholder(name, pieces.last(), file)?
            {
                piece = placeholder;
                length = name.len() + 2;
            }
            pieces.push(piece);
            rest = &rest[length..];
        }
        Ok(Template(Shape::Pieces(pieces)))
    }

    /// The arguments for a row that has these values.
    pub(super) fn fill(&self, values: &[&str]) -> Vec<Argument> {
        let pieces = match &self.0 {
            Shape::Pieces(pieces) => pieces,
            Shape::Spread(factor) => {
                let words = shlex::split(values[*factor]).expect("every value was seen to split");
                return words.into_iter().map(|word| vec![word]).collect();
            }
        };
        let mut argument = Argument::new();
        let mut text = String::new();
        for piece in pieces {
            match *piece {
                Piece::Letter(letter) => text.push(letter),
                Piece::Value(factor) => text.push_str(values[factor]),
                Piece::Folder => argument.push(std::mem::take(&mut text)),
            }
        }
        argument.push(text);
        vec![argument]
    }
}

/// The `name` of text that starts with `{name}`.
fn braced(text: &str) -> Option<&str> {
    let (name, _) = text.strip_prefix('{')?.split_once('}')?;
    Some(name)
}

/// What `{name}` stands for within an argument, unless it is just text.
fn placeholder(name: &str, before: Option<&Piece>, file: &ModelFile) -> Result<Option<Piece>> {
    if let Some(factor) = file.factor(name) {
        return Ok(Some(Piece::Value(factor)));
    }
    if name == FOLDER {
        return Ok(Some(Piece::Folder));
    }
    if spread_factor(name, file).is_some() {
        bail!("`{{{name}}}` makes any number of arguments, so it must be a whole one");
    }
    // Other names after a point, such as kubectl's `{.id}`, are some other program's.
    let is_near_folder = |name| ct_text::nearest_name(name, [&FOLDER[1..]]).is_some();
    if name.strip_prefix('.').is_some_and(is_near_folder) {
        bail!("`{{{name}}}` is nothing; did you mean `{{{FOLDER}}}`? (a brace is written `{{{{`)");
    }
    let bare = name.strip_prefix('*').unwrap_or(name);
    if is_misspelled_factor(bare, before) {
        let hint = hint(bare, file.factor_names());
        bail!("`{{{name}}}` names no factor{hint} (a brace is written `{{{{`)");
    }
    Ok(None)
}

fn spread_factor(name: &str, file: &ModelFile) -> Option<FactorId> {
    file.factor(name.strip_prefix('*')?).filter(|_| file.factor(name).is_none())
}

/// Whether braces around `name` look meant for a factor. Others belong to JSON or the like, and
/// `${name}` and `%{name}` to a shell or to curl.
fn is_misspelled_factor(name: &str, before: Option<&Piece>) -> bool {
    let is_name = name.starts_with(char::is_alphabetic)
        && name.chars().all(|letter| letter.is_alphanumeric() || "_- ".contains(letter));
    is_name && !matches!(before, Some(Piece::Letter('$' | '%')))
}

/// Refuses a value of `factor` that cannot be split, before anything has run.
fn check_splits(factor: FactorId, file: &ModelFile) -> Result<()> {
    let factor = &file.spelled.factors[factor];
    for value in &factor.values {
        shlex::split(&value.label).with_context(|| {
            let name = &factor.name;
            format!(
                "`{{*{name}}}` cannot split `{}`: a quote or a backslash is left open",
                value.label
            )
        })?;
    }
    Ok(())
}
