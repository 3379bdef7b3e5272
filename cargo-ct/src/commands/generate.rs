//! `cargo ct generate`: the rows for a model.

use std::path::Path;

use anyhow::Result;
use ct_core::{Array, Condition, Generator, Model, Schema};
use ct_driver::count;

use crate::cli::{GenerateArgs, RowsArgs};
use crate::costly::Costly;
use crate::exit::Exit;
use crate::formats::model::ModelFile;
use crate::formats::table::{self, Format, Lookup, Table};
use crate::formats::text_file;
use crate::message::warn;
use crate::output::generating::with_bar;
use crate::stream;

/// How an array is made.
#[derive(Clone, Copy)]
pub(crate) enum Methods {
    All,
    /// So that it has the rows of a table which release 0.1 began.
    OfFirstRelease,
}

/// Prints the rows on standard output, and facts about them on standard error.
pub(crate) fn run(args: &GenerateArgs) -> Result<Exit> {
    let syntax = args.model.syntax.options();
    let file = ModelFile::load(&args.model.model, &syntax, args.array.strength)?;
    let model = &file.model;
    let costly = args.costly.of(&file)?;
    let array = array(&file, &args.rows, &costly, &args.array.generator(), Methods::All)?;
    let batches = costly.batches(array.rows.clone(), |row| row);
    stream::say(&describe_size(model, &array));
    if !costly.is_empty() {
        stream::say(&format!("{} of the costly factors", count(batches.len(), "setting")));
    }

    let rows = args.array.share(batches).concat();
    let lookup = Lookup::of_file(&file);
    stream::print_data(&table::render(args.format, &lookup, &rows)?)?;
    if args.format == Format::Tsv
        && let Some(name) = lookup.names().find(|name| name.contains('\t'))
    {
        warn(format!("{name:?} has a tab in it, which is printed as a space"));
    }
    if rows.is_empty() {
        warn("this shard is empty; use fewer shards");
    }
    if args.statistics {
        let covered = file.coverage(&array.rows, 0)?.covered;
        let strength = model.strength.min(model.factors.len());
        stream::say(&format!("{covered} combinations of {strength} values are covered"));
    }
    Ok(Exit::NothingFailed)
}

/// The array that `args` ask for, with rows of the spelled model.
pub(crate) fn array(
    file: &ModelFile,
    args: &RowsArgs,
    costly: &Costly,
    generator: &Generator,
    methods: Methods,
) -> Result<Array> {
    let given = match &args.extend {
        Some(path) => read_partial_rows(file, path)?,
        None if file.test_set.is_some() => {
            let path = file.path.display();
            warn(format!("the test set in {path} is not used; to keep it, give `--extend {path}`"));
            Vec::new()
        }
        None => Vec::new(),
    };
    let mut model = file.model.clone();
    model.included.extend(given.iter().map(|schema| file.aliases.fold_schema(schema)));
    if !costly.is_empty() {
        let settings = generator.fewest_settings(&model, &costly.factors)?;
        model.constraints.push(Condition::contains_any(&settings));
    }
    let generator = Generator { purpose: args.purpose(), ..generator.clone() };
    let mut array = match methods {
        Methods::All => with_bar(|observer| generator.generate_with_progress(&model, observer))?,
        Methods::OfFirstRelease => generator.generate_basic(&model)?,
    };
    if let Some(description) = ct_text::describe_inseparable(&model, &array.inseparable) {
        warn(description);
    }
    let spelled = file.aliases.spell(&costly.grouped(array.rows), &given, &costly.factors);
    // A given row may have another alias than its neighbours.
    array.rows = costly.grouped(spelled);
    Ok(array)
}

/// The whole or partial rows of a table. The model's own file stands for the test set in it.
fn read_partial_rows(file: &ModelFile, path: &Path) -> Result<Vec<Schema>> {
    let lookup = Lookup::of_file(file);
    let table = match &file.test_set {
        Some(text) if text_file::is_same(path, &file.path) => Table::parse(text, path, &lookup)?,
        _ => Table::read(path, &lookup)?,
    };
    let path = path.display();
    for heading in table.unused_headings() {
        warn(format!("the column `{heading}` of {path} is no factor's, and is left out"));
    }
    table.partial_rows()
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
