//! `cargo ct generate`: the rows for a model.

use std::path::Path;

use anyhow::Result;
use ct_core::{Choice, Generator, Model, Purpose, Row};

use crate::cli::{GenerateArgs, RowsArgs};
use crate::exit::Exit;
use crate::formats::pict::ModelFile;
use crate::formats::table::{self, Format, Lookup, Table};

pub(crate) fn run(args: &GenerateArgs) -> Result<Exit> {
    let file = ModelFile::load(&args.model.model, &args.model.syntax, args.array.strength)?;
    let (model, rows) = (&file.model, rows(&file, &args.rows, &args.array.generator(), true)?);
    let cell =
        |factor: usize, value, name: &str| match model.value(Choice { factor, value }).invalid
            && args.format != Format::Github
        {
            true => format!("{}{name}", file.invalid_prefix()),
            false => name.to_owned(),
        };
    let spell = |(row, names): (&Row, Vec<&str>)| {
        names.iter().enumerate().map(|(factor, name)| cell(factor, row[factor], name)).collect()
    };
    let cells = args.array.share(rows.iter().zip(file.spell(&rows)).map(spell).collect());
    table::print(
        args.format,
        &model.factors.iter().map(|factor| factor.name.as_str()).collect::<Vec<_>>(),
        &cells,
    )?;
    if args.statistics {
        eprintln!(
            "{} combinations of {} values are covered",
            ct_core::Coverage::measure(model, &rows, 0)?.covered,
            model.strength.min(model.factors.len())
        );
    }
    Ok(Exit::NothingFailed)
}

/// The array that `args` ask for. If `is_told`, its size goes to standard error.
pub(crate) fn rows(
    file: &ModelFile,
    args: &RowsArgs,
    generator: &Generator,
    is_told: bool,
) -> Result<Vec<Row>> {
    let purpose = match (args.locating, args.detecting) {
        (true, _) => Purpose::Locating,
        (_, true) => Purpose::Detecting,
        _ => Purpose::Covering,
    };
    let model =
        args.extend.as_deref().map_or(Ok(file.model.clone()), |path| with_rows(file, path))?;
    let array = Generator { purpose, ..generator.clone() }.generate(&model)?;
    ct_text::describe_inseparable(&model, &array.inseparable)
        .into_iter()
        .for_each(crate::output::console::warn);
    if is_told {
        let verdict = if array.is_optimal() { ", so this is optimal" } else { "" };
        eprintln!(
            "{} rows; the lower bound is {}{verdict}; the full product is {}",
            array.rows.len(),
            array.lower_bound,
            product(&model)
        );
    }
    Ok(array.rows)
}

/// The model, with the whole or partial rows of a table included.
fn with_rows(file: &ModelFile, path: &Path) -> Result<Model> {
    let (lookup, mut space, mut model) =
        (Lookup::of_file(file), file.model.space()?, file.model.clone());
    let table = Table::read(path, &lookup)?;
    for heading in table.unused_headings() {
        crate::output::console::warn(format!(
            "the column `{heading}` of {} is no factor's, and is left out",
            path.display()
        ));
    }
    for line in &table.lines {
        let schema = table.schema(line)?;
        if !space.is_possible(&schema) {
            return Err(table.blame(line, "the values break the model's constraints"));
        }
        model.included.push(schema);
    }
    Ok(model)
}

fn product(model: &Model) -> String {
    let levels = model.levels();
    let exact = levels.iter().try_fold(1u64, |product, &count| product.checked_mul(count as u64));
    let logarithm: f64 = levels.iter().map(|&count| (count as f64).log10()).sum();
    exact.map_or_else(
        || format!("{:.1}e{}", 10f64.powf(logarithm.fract()), logarithm.trunc()),
        |product| product.to_string(),
    )
}
