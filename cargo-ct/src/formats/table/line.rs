//! Splitting a table's text into lines of cells, and joining them again.

use anyhow::Result;
use csv::{ReaderBuilder, StringRecord, WriterBuilder};

/// One record of a table. A quoted cell may carry it over several lines of the file.
pub(super) struct Line {
    /// Where in the file it starts, from 1.
    pub(super) number: usize,
    pub(super) cells: StringRecord,
}

impl Line {
    /// The cell in `column`. A line that ends early has empty cells from there on.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    /// Whether no cell has anything in it.
    pub(super) fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| cell.trim().is_empty())
    }
}

/// The lines of `text` that are not empty.
pub(super) fn split(text: &str, delimiter: u8) -> impl Iterator<Item = Line> {
    let reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    // With text in memory and lines of any length, reading cannot fail.
    reader.into_records().flatten().map(|cells| Line { number: line_number(text, &cells), cells })
}

/// The text of `lines`, with quotes around the cells that need them.
pub(super) fn join<L>(lines: impl IntoIterator<Item = L>, delimiter: u8) -> Result<String>
where
    L: IntoIterator<Item: AsRef<[u8]>>,
{
    let mut writer =
        WriterBuilder::new().delimiter(delimiter).flexible(true).from_writer(Vec::new());
    for line in lines {
        writer.write_record(line)?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

fn line_number(text: &str, record: &StringRecord) -> usize {
    let position = record.position().expect("the reader gives each record its position");
    // That is the position of any empty lines before the record.
    let rest = &text[position.byte() as usize..];
    let empty_lines = rest.bytes().take_while(|&byte| byte == b'\n').count();
    position.line() as usize + empty_lines
}
