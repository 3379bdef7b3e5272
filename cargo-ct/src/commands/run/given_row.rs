//! A row as it is typed after `--failing` or `--passing`: one CSV record of `Name=value` fields.

use anyhow::{Context, Result, bail};
use ct_core::{Choice, FactorId, Row, Schema};

use crate::formats::table::Lookup;
use crate::message::hint;

/// The factors that `text` leaves out are as in `base` if that is valid, or else at their first values.
pub(super) fn parse(text: &str, lookup: &Lookup, base: Option<&Row>) -> Result<Row> {
    let schema = parse_schema(text, lookup)?;
    let mut space = lookup.model.space()?;
    if let Some(base) = base {
        let mut row = base.clone();
        for choice in schema.choices() {
            row[choice.factor] = choice.value;
        }
        if space.allows(&row) {
            return Ok(row);
        }
    }
    space.complete(&schema).context("the values break the model's constraints")
}

fn parse_schema(text: &str, lookup: &Lookup) -> Result<Schema> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    let mut fields = csv::StringRecord::new();
    reader.read_record(&mut fields)?;
    let mut schema = Schema::default();
    for field in fields.iter().filter(|field| !field.trim().is_empty()) {
        let (factor, value) = split_field(field, lookup)?;
        if schema.value(factor).is_some() {
            bail!("`{}` is given twice", lookup.model.factors[factor].name);
        }
        schema = schema.with(Choice { factor, value: lookup.value(factor, value)? });
    }
    Ok(schema)
}

/// The factor that `field` names, and the text of its value.
fn split_field<'f>(field: &'f str, lookup: &Lookup) -> Result<(FactorId, &'f str)> {
    // A name may have `=` in it, so each is tried.
    for (at, _) in field.match_indices('=') {
        if let Some(factor) = lookup.factor(&field[..at]) {
            return Ok((factor, &field[at + 1..]));
        }
    }
    let Some((name, _)) = field.split_once('=') else {
        bail!("expected `Name=value`, found `{field}`");
    };
    let name = name.trim();
    let known = lookup.model.factors.iter().map(|factor| factor.name.as_str());
    bail!("there is no factor `{name}`{}", hint(name, known))
}
