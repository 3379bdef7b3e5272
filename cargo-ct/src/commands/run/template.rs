//! A command's arguments, with `{Name}` where a factor's value goes.

use anyhow::{Result, bail};
use ct_core::FactorId;

use crate::formats::model::ModelFile;
use crate::message::hint;

enum Piece {
    Text(String),
    Value(FactorId),
}

/// One argument.
pub(super) struct Template(Vec<Piece>);

impl Template {
    pub(super) fn parse(argument: &str, file: &ModelFile) -> Result<Self> {
        let names = || file.model.factors.iter().map(|factor| factor.name.as_str());
        let (mut pieces, mut text, mut rest, mut doubled) =
            (Vec::new(), String::new(), argument, 0);
        while let Some(letter) = rest.chars().next() {
            let enclosed = rest.strip_prefix('{').and_then(|rest| rest.split_once('}'));
            if rest.starts_with("{{") || (rest.starts_with("}}") && doubled > 0) {
                doubled += if letter == '{' { 1 } else { -1 };
                rest = &rest[1..];
            } else if let Some((name, after)) = enclosed {
                if let Some(factor) = names().position(|known| file.key(known) == file.key(name)) {
                    pieces.extend([Piece::Text(std::mem::take(&mut text)), Piece::Value(factor)]);
                    rest = after;
                    continue;
                }
                // Other braces belong to a shell, to JSON or the like. Only what looks like a name is a slip.
                let is_name = name.starts_with(char::is_alphabetic)
                    && name.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c));
                if is_name && !text.ends_with(['$', '%']) {
                    bail!(
                        "`{{{name}}}` names no factor{} (a brace is written `{{{{`)",
                        hint(name, names())
                    );
                }
            }
            text.push(letter);
            rest = &rest[letter.len_utf8()..];
        }
        pieces.push(Piece::Text(text));
        Ok(Template(pieces))
    }

    pub(super) fn fill(&self, values: &[&str]) -> String {
        let text = |piece| match piece {
            &Piece::Value(factor) => values[factor],
            Piece::Text(text) => text.as_str(),
        };
        self.0.iter().map(text).collect()
    }
}
