//! An outcome, as one test process tells it to another.

use ct_core::{Failure, Given, Kind, Outcome};
use ct_text::wire::{Reader, Writer};

/// The most characters of a message or an input that are passed on. An assertion may print megabytes.
const MAX_MESSAGE: usize = 64 << 10;

/// Adds `outcome` to a message.
pub fn write_outcome(out: &mut Writer, outcome: &Outcome) {
    match outcome {
        Outcome::Pass => out.word("pass"),
        Outcome::Unresolved => out.word("skip"),
        Outcome::Fail(failure) => {
            out.word(failure.kind.name());
            out.text(&failure.signature);
            write_start(out, &failure.message);
            write_input(out, &failure.input);
        }
    }
}

/// Reads what [`write_outcome`] added.
pub fn read_outcome(input: &mut Reader) -> Option<Outcome> {
    match input.word::<String>()?.as_str() {
        "pass" => Some(Outcome::Pass),
        "skip" => Some(Outcome::Unresolved),
        kind => {
            let failure = Failure::new(Kind::named(kind)?, input.text()?, input.text()?);
            Some(Outcome::Fail(Failure { input: read_input(input)?, ..failure }))
        }
    }
}

pub(super) fn write_input(out: &mut Writer, input: &[Given]) {
    out.list(input, |out, given| {
        out.text(&given.name);
        write_start(out, &given.text);
        out.text(&given.code);
    });
}

pub(super) fn read_input(input: &mut Reader) -> Option<Vec<Given>> {
    input
        .list(|input| Some(Given { name: input.text()?, text: input.text()?, code: input.text()? }))
}

fn write_start(out: &mut Writer, text: &str) {
    match text.char_indices().nth(MAX_MESSAGE) {
        Some((end, _)) => out.text(&text[..end]),
        None => out.text(text),
    }
}
