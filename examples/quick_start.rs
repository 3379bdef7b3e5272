//! The README's test. Run it with `cargo run --example quick_start`.

use ct_runtime::combinatorial;

#[combinatorial(field = ["a", "", "a,b", "a\"b", "a\\b"], delimiter = [comma: b',', tab: b'\t'])]
fn round_trip(double_quote: bool, flexible: bool, delimiter: u8, field: &str) -> csv::Result<()> {
    let (mut writer, mut reader) = (csv::WriterBuilder::new(), csv::ReaderBuilder::new());
    writer.double_quote(double_quote).delimiter(delimiter).flexible(flexible);
    reader.escape((!double_quote).then_some(b'\\')).delimiter(delimiter).flexible(flexible);
    let mut text = Vec::new();
    writer.from_writer(&mut text).write_record([field, "end"])?;
    assert_eq!(&reader.from_reader(&text[..]).headers()?[0], field);
    Ok(())
}

fn main() {
    // The failure is the point of this example, so it does not become the exit status.
    let _ = ct_runtime::run();
}
