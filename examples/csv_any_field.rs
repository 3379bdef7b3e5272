//! Finds the bug of `csv_round_trip` with no list of fields: they are drawn from all printable text.
//!
//! The report has the option that matters, and the least field: one backslash. This needs the feature
//! `proptest`. Run it with `cargo run --example csv_any_field`.

use csv::{QuoteStyle, ReaderBuilder, Terminator, WriterBuilder};
use ct_runtime::combinatorial;

#[combinatorial(
    style = [QuoteStyle::Necessary, QuoteStyle::Always, QuoteStyle::NonNumeric],
    terminator = [crlf: Terminator::CRLF, newline: Terminator::Any(b'\n'), semicolon: Terminator::Any(b';')],
    delimiter = [comma: b',', tab: b'\t'],
    field = draw("[ -~]*"),
)]
fn round_trip(
    double_quote: bool,
    style: QuoteStyle,
    terminator: Terminator,
    delimiter: u8,
    comment: bool,
    flexible: bool,
    field: &str,
) -> csv::Result<()> {
    let records = [[field, "END"]; 2];
    let comment = comment.then_some(b'#');

    let mut text = Vec::new();
    let mut writer = WriterBuilder::new()
        .double_quote(double_quote)
        .quote_style(style)
        .terminator(terminator)
        .delimiter(delimiter)
        .comment(comment)
        .flexible(flexible)
        .from_writer(&mut text);
    records.iter().try_for_each(|record| writer.write_record(record))?;
    drop(writer);

    let read: Vec<Vec<String>> = ReaderBuilder::new()
        .has_headers(false)
        .double_quote(double_quote)
        .escape((!double_quote).then_some(b'\\'))
        .terminator(terminator)
        .delimiter(delimiter)
        .comment(comment)
        .flexible(flexible)
        .from_reader(text.as_slice())
        .deserialize()
        .collect::<csv::Result<_>>()?;
    assert_eq!(read, records);
    Ok(())
}

fn main() {
    // The failure is the point of this example, so it does not become the exit status.
    let _ = ct_runtime::run();
}
