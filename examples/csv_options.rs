//! Tests csv 1.4.0 on options as people hold them: in its builders, and in a struct of their own.
//!
//! The first test passes. The second finds that the writer does not escape its own escape character.
//! Run them with `cargo run --example csv_options`.

use csv::{QuoteStyle, ReaderBuilder, WriterBuilder};
use ct_runtime::{Values, combinatorial};

/// Each `each![..]` is a factor, such as `writer.buffer_capacity`. Both builders get one `delimiter`.
#[combinatorial(
    delimiter = [comma: b',', tab: b'\t'],
    writer = WriterBuilder::new()
        .delimiter(delimiter)
        .quote_style(each![QuoteStyle::Necessary, QuoteStyle::Always, QuoteStyle::NonNumeric])
        .buffer_capacity(each![2, 7, 8192]),
    reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(each![bool])
        .buffer_capacity(each![1, 7, 8192]),
    field = ["a", "a,b", "a\"b", "a\nb"],
)]
fn buffers_change_nothing(
    delimiter: u8,
    writer: &mut WriterBuilder,
    reader: &mut ReaderBuilder,
    field: &str,
) -> csv::Result<()> {
    let text = write_and_read(writer, reader, field)?;
    assert!(text.contains(&delimiter));
    Ok(())
}

/// Each field is a factor, such as `dialect.quoting`.
#[derive(Values)]
struct Dialect {
    #[values(comma: b',', tab: b'\t')]
    delimiter: u8,
    quoting: Quoting,
    comments: bool,
}

/// `dialect.quoting.escape` exists only in the rows that have `Escaped`.
#[derive(Values)]
enum Quoting {
    Doubled,
    Escaped {
        #[values(backslash: b'\\', dollar: b'$')]
        escape: u8,
    },
}

#[combinatorial(field = ["a", "a,b", "a\"b", "a\\b", "#a"])]
fn round_trip(dialect: Dialect, field: &str) -> csv::Result<()> {
    let comment = dialect.comments.then_some(b'#');
    let mut writer = WriterBuilder::new();
    let mut reader = ReaderBuilder::new();
    writer.delimiter(dialect.delimiter).comment(comment);
    reader.delimiter(dialect.delimiter).comment(comment).has_headers(false);
    if let Quoting::Escaped { escape } = dialect.quoting {
        writer.double_quote(false).escape(escape);
        reader.double_quote(false).escape(Some(escape));
    }
    write_and_read(&writer, &reader, field)?;
    Ok(())
}

/// Asserts that `field` is read as it was written, and returns the text between.
fn write_and_read(
    writer: &WriterBuilder,
    reader: &ReaderBuilder,
    field: &str,
) -> csv::Result<Vec<u8>> {
    let mut text = Vec::new();
    writer.from_writer(&mut text).write_record([field, "end"])?;
    let read: Vec<Vec<String>> =
        reader.from_reader(&text[..]).deserialize().collect::<csv::Result<_>>()?;
    assert_eq!(read, [[field, "end"]]);
    Ok(text)
}

fn main() {
    // The failure is the point of this example, so it does not become the exit status.
    let _ = ct_runtime::run();
}
