//! The options that name a model file and say how it is written.

use std::char::ParseCharError;
use std::path::PathBuf;

use clap::Args;

use crate::formats::model::Syntax;

/// A model file.
#[derive(Args)]
pub(crate) struct ModelArgs {
    /// A model file, as PICT or ACTS reads it
    pub(crate) model: PathBuf,
    #[command(flatten)]
    pub(crate) syntax: SyntaxArgs,
}

/// The marks that a model file uses.
#[derive(Args)]
#[command(next_help_heading = "The model's syntax")]
pub(crate) struct SyntaxArgs {
    /// Separates values; `tab` and `space` name those
    #[arg(long, value_name = "CHAR", default_value = ",", value_parser = character)]
    separator: char,
    /// Separates a value's aliases
    #[arg(long, value_name = "CHAR", default_value = "|", value_parser = character)]
    alias_separator: char,
    /// Marks an invalid value
    #[arg(long, value_name = "CHAR", default_value = "~", value_parser = character)]
    invalid_prefix: char,
    /// Tell upper from lower case
    #[arg(long)]
    case_sensitive: bool,
}

impl SyntaxArgs {
    /// The same, for the model's reader.
    pub(crate) fn options(&self) -> Syntax {
        Syntax {
            separator: self.separator,
            alias_separator: self.alias_separator,
            invalid_prefix: self.invalid_prefix,
            case_sensitive: self.case_sensitive,
        }
    }
}

/// Reads one character, or the name of one that is awkward to type.
fn character(text: &str) -> Result<char, ParseCharError> {
    match text {
        "tab" => Ok('\t'),
        "space" => Ok(' '),
        _ => text.parse(),
    }
}
