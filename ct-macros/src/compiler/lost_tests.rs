//! With `harness = false`, the compiler drops every `#[test]` without a word. This makes it an error.
//!
//! Any macro may write such a test, so only the compiler can find them all. It is run once more, as
//! if there were a harness, and only as far as expanding macros. Each test then asks for the crate
//! `test`. That is said to be in a file which does not exist, so each test gives an error at its place.

use std::process::{Command, Stdio};
use std::sync::Once;

use proc_macro2::TokenStream;
use quote::quote;

use super::arguments;

/// Set for that second run.
const PROBING: &str = "CT_PROBING";

/// The file that does not exist.
const MISSING_LIBRARY: &str = "ct-looks-for-tests/libtest.rlib";

/// How many tests the error lists.
const LISTED: usize = 10;

/// Whether this is the second run, in which ct's own tests are to be left out.
pub(crate) fn is_probing() -> bool {
    std::env::var_os(PROBING).is_some()
}

/// An error if any test would vanish. Only the first call in a crate looks.
pub(crate) fn refuse() -> TokenStream {
    static LOOKED: Once = Once::new();
    let mut lost = Vec::new();
    if arguments::lacks_harness() {
        LOOKED.call_once(|| lost = find());
    }
    if lost.is_empty() {
        return TokenStream::new();
    }
    lost.truncate(LISTED);
    let message = format!(
        "these tests would never run, because this target has `harness = false`; move them to \
         another file under `tests/`, or make them `#[combinatorial]`:\n{}",
        lost.join("\n")
    );
    quote!(::core::compile_error!(#message);)
}

/// The place and the line of each test.
fn find() -> Vec<String> {
    let output = match probe().and_then(|mut command| command.output()) {
        Ok(output) => output,
        Err(error) => return vec![format!("(the compiler could not be asked for them: {error})")],
    };
    let mut tests = Vec::new();
    for error in String::from_utf8_lossy(&output.stderr).lines() {
        // The harness's `main` asks for the crate too, but has no place.
        if error.contains(MISSING_LIBRARY)
            && let Some((place, _)) = error.split_once(": error")
        {
            let line = source_line(place).unwrap_or_default();
            if !line.contains("extern crate") {
                tests.push(format!("{place}: {line}"));
            }
        }
    }
    tests.dedup();
    tests
}

/// This compiler with its own arguments, less those that would have it write files.
fn probe() -> std::io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    let mut own = arguments::all().iter().peekable();
    while let Some(argument) = own.next() {
        let is_incremental =
            argument == "-C" && own.next_if(|value| value.starts_with("incremental=")).is_some();
        let is_replaced =
            ["--emit=", "--error-format=", "--json="].iter().any(|flag| argument.starts_with(flag));
        if !is_incremental && !is_replaced {
            command.arg(argument);
        }
    }
    command.args(["--test", "--emit=dep-info=-", "--error-format=short", "--color=never"]);
    command.arg("--extern").arg(format!("test={MISSING_LIBRARY}"));
    command.env(PROBING, "1").stdin(Stdio::null()).stdout(Stdio::null());
    Ok(command)
}

/// The line at `file:line:column`.
fn source_line(place: &str) -> Option<String> {
    let (file_and_line, _column) = place.rsplit_once(':')?;
    let (file, line) = file_and_line.rsplit_once(':')?;
    let index = line.parse::<usize>().ok()?.checked_sub(1)?;
    Some(std::fs::read_to_string(file).ok()?.lines().nth(index)?.trim().to_owned())
}
