//! `cargo ct generate`: the rows for a model.

use std::path::Path;

use anyhow::Result;
use ct_core::{Array, Choice, Coverage, Generator, Model, Row, Schema};

use crate::cli::{GenerateArgs, RowsArgs};
use crate::exit::Exit;
use crate::formats::model::ModelFile;
use crate::formats::table::{self, Format, Lookup, Table};
use crate::message::warn;

/// Prints the rows on standard output, and facts about them on standard error.
pub(crate) fn run(args: &GenerateArgs) -> Result<Exit> {
    let syntax = args.model.syntax.options();
    let file = ModelFile::load(&args.model.model, &syntax, args.array.strength)?;
    let model = &file.model;
    let array = array(&file, &args.rows, &args.array.generator())?;
    eprintln!("{}", describe_size(model, &array));

    let names: Vec<String> = model.factors.iter().map(|factor| factor.name.clone()).collect();
    let cells = args.array.share(cells(&file, &array.rows, args.format));
    table::print(args.format, &names, &cells)?;

    if args.statistics {
        let covered = Coverage::measure(model, &array.rows, 0)?.covered;
        let strength = model.strength.min(model.factors.len());
        eprintln!("{covered} combinations of {strength} values are covered");
    }
    Ok(Exit::NothingFailed)
}

/// The array that `args` ask for.
pub(crate) fn array(file: &ModelFile, args: &RowsArgs, generator: &Generator) -> Result<Array> {
    let mut model = file.model.clone();
    if let Some(path) = &args.extend {
        model.included.extend(read_partial_rows(file, path)?);
    }
    let generator = Generator { purpose: args.purpose(), ..generator.clone() };
    let array = generator.generate(&model)?;
    if let Some(description) = ct_text::describe_inseparable(&model, &array.inseparable) {
        warn(description);
    }
    Ok(array)
}

/// The whole or partial rows of a table.
fn read_partial_rows(file: &ModelFile, path: &Path) -> Result<Vec<Schema>> {
    let lookup = Lookup::of_file(file);
    let table = Table::read(path, &lookup)?;
    let path = path.display();
    for heading in table.unused_headings() {
        warn(format!("the column `{heading}` of {path} is no factor's, and is left out"));
    }
    table.partial_rows()
}

/// The text of each value in `rows`.
fn cells(file: &ModelFile, rows: &[Row], format: Format) -> Vec<Vec<String>> {
    // A job hands its values straight to the system under test, which knows nothing of the mark.
    let marks_invalid = format != Format::Github;
    let mut lines = Vec::new();
    for (row, names) in rows.iter().zip(file.spell(rows)) {
        let mut cells = Vec::new();
        for (factor, name) in names.into_iter().enumerate() {
            let value = file.model.value(Choice { factor, value: row[factor] });
            if value.invalid && marks_invalid {
                cells.push(file.mark_invalid(name));
            } else {
                cells.push(name.to_owned());
            }
        }
        lines.push(cells);
    }
    lines
}

/// The number of rows, between the fewest and the most that there could be.
fn describe_size(model: &Model, array: &Array) -> String {
    let rows = array.rows.len();
    let bound = array.lower_bound;
    let optimal = if array.is_optimal() { ", so this is optimal" } else { "" };
    let product = full_product(model);
    format!("{rows} rows; the lower bound is {bound}{optimal}; the full product is {product}")
}

/// The number of all combinations: exact if it fits 64 bits, and else like `1.6e60`.
fn full_product(model: &Model) -> String {
    let levels = model.levels();
    let exact = levels.iter().try_fold(1u64, |product, &count| product.checked_mul(count as u64));
    if let Some(product) = exact {
        return product.to_string();
    }
    let logarithm: f64 = levels.iter().map(|&count| (count as f64).log10()).sum();
    let mantissa = 10f64.powf(logarithm.fract());
    format!("{mantissa:.1}e{}", logarithm.trunc())
}
