//! An outcome, as one test process tells it to another.

use ct_core::{Kind, Outcome};
use ct_text::wire::{Reader, Writer};

/// The most characters of a failure's message that are passed on. An assertion may print megabytes.
const MAX_MESSAGE: usize = 64 << 10;

/// Adds `outcome` to a message.
pub fn write_outcome(out: &mut Writer, outcome: &Outcome) {
    match outcome {
        Outcome::Pass => out.word("pass"),
        Outcome::Unresolved => out.word("skip"),
        Outcome::Fail(failure) => {
            out.word(failure.kind.name());
            out.text(&failure.signature);
            out.text(&failure.message.chars().take(MAX_MESSAGE).collect::<String>());
        }
    }
}

/// Reads what [`write_outcome`] added.
pub fn read_outcome(input: &mut Reader) -> Option<Outcome> {
    match input.word::<String>()?.as_str() {
        "pass" => Some(Outcome::Pass),
        "skip" => Some(Outcome::Unresolved),
        kind => Some(Outcome::fail(Kind::named(kind)?, input.text()?, input.text()?)),
    }
}
