//! The values that a type has without a list: `bool`, an enum with `Values`, and `Option`s of them.

use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::{GenericArgument, Ident, PathArguments, Type};

use super::query::{Answers, Stop};
use crate::parse::constant::{Constant, Ordinal};
use crate::parse::enums::Variants;
use crate::parse::structure::{Field, Path, Structure, Variant};
use crate::parse::value::Value;
use crate::source::Spelling;

/// Common types that are named as enums are. Advice to derive `Values` for them would mislead.
const NOT_ENUMS: [&str; 4] = ["String", "PathBuf", "Duration", "OsString"];

/// What a type says about its values.
pub(super) enum Implied {
    Values(Vec<Value>),
    /// It may be an enum, but it has no `Values`.
    NeedsDerive,
    Nothing,
}

pub(super) fn values(ty: &Type, answers: &mut Answers) -> Result<Implied, Stop> {
    let path = match ty {
        Type::Group(inner) => return values(&inner.elem, answers),
        Type::Paren(inner) => return values(&inner.elem, answers),
        Type::Path(ty) if ty.qself.is_none() => &ty.path,
        _ => return Ok(Implied::Nothing),
    };
    let last = path.segments.last().expect("a path has a segment");
    Ok(match &last.arguments {
        PathArguments::None if last.ident == "bool" => {
            let no = Value::boolean("false", false, ty.span());
            let yes = Value::boolean("true", true, ty.span());
            Implied::Values(vec![no, yes])
        }
        PathArguments::None if may_be_enum(&last.ident) => match answers.variants(path)? {
            Some(found) => Implied::Values(enum_values(path, &found)),
            None => Implied::NeedsDerive,
        },
        PathArguments::AngleBracketed(generics) if last.ident == "Option" => {
            let Some(GenericArgument::Type(inner)) = generics.args.first() else {
                return Ok(Implied::Nothing);
            };
            match values(inner, answers)? {
                Implied::Values(inner) => Implied::Values(option_values(ty, inner)),
                lacking => lacking,
            }
        }
        _ => Implied::Nothing,
    })
}

fn may_be_enum(name: &Ident) -> bool {
    let name = name.to_string();
    name.starts_with(char::is_uppercase) && !NOT_ENUMS.contains(&name.as_str())
}

/// The values of the enum `ty`.
pub(super) fn enum_values(ty: &syn::Path, variants: &Variants) -> Vec<Value> {
    let mut values = Vec::new();
    for (position, name) in variants.present.iter().enumerate() {
        let rank = variants.ranks.get(position).unwrap_or(&position);
        values.push(Value::variant(ty, name, *rank));
    }
    for name in &variants.removed {
        values.push(Value { is_present: false, ..Value::variant(ty, name, values.len()) });
    }
    values
}

/// The values of the `Option` type `ty`: `None`, and `Some` of each of `inner`.
fn option_values(ty: &Type, inner: Vec<Value>) -> Vec<Value> {
    let span = ty.span();
    let variant = |name: &str, fields: Vec<Field>, rank: usize| {
        let path = Path::of_name(Ident::new(name, span));
        let ordinal = Some(Ordinal { ty: Spelling::of(ty), rank });
        Structure::Variant(Variant { path, fields, ordinal })
    };
    let none = quote_spanned!(span=> ::core::option::Option::None);
    let mut values = vec![Value::new("None".into(), none, variant("None", Vec::new(), 0))];
    for Value { label, tokens, structure, is_present, .. } in inner {
        let tokens = quote_spanned!(span=> ::core::option::Option::Some(#tokens));
        let rank = match structure.constant() {
            Some(Constant::Variant(ordinal)) => ordinal.rank + 1,
            _ => values.len(),
        };
        let structure = variant("Some", vec![Field::unnamed(structure)], rank);
        let some = Value::new(format!("Some({label})"), tokens, structure);
        values.push(Value { is_present, ..some });
    }
    values
}
