//! Finds the bug of `csv_round_trip` with no list of fields: they are drawn from all printable text.
//!
//! The report has the option that matters, and the least field: one backslash. This needs the feature
//! `proptest`. Run it with `cargo run --example csv_any_field`.

use csv::{QuoteStyle, ReaderBuilder, WriterBuilder};
use ct_runtime::combinatorial;

#[combinatorial(
    style = [QuoteStyle::Necessary, QuoteStyle::Always, QuoteStyle::NonNumeric],
    delimiter = [comma: b',', tab: b'\t'],
    field = draw("\\PC*"),
)]
fn round_trip(
    double_quote: bool,
    style: QuoteStyle,
    delimiter: u8,
    flexible: bool,
    field: &str,
) -> csv::Result<()> {
    let mut text = Vec::new();
    let mut writer = WriterBuilder::new();
    writer.double_quote(double_quote).quote_style(style).delimiter(delimiter).flexible(flexible);
    writer.from_writer(&mut text).write_record(["start", field])?;

    let mut reader = ReaderBuilder::new();
    reader.escape((!double_quote).then_some(b'\\')).delimiter(delimiter).flexible(flexible);
    assert_eq!(&reader.from_reader(&text[..]).headers()?[1], field);
    Ok(())
}

fn main() {
    // The failure is the point of this example, so it does not become the exit status.
    let _ = ct_runtime::run();
}
