//! The values that a type has without a list.
//!
//! A type with parts is rewritten as the user could have written it, with holes. So `Option<Tls>` is
//! `[None, Some(each![Tls])]`, and a derived `Tls` is `Tls { verify: each![bool] }`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Fields, GenericArgument, Ident, PathArguments, Result, Type};

use super::query::{Answers, Described, Stop};
use crate::error;
use crate::parse::constant::{Constant, Ordinal};
use crate::parse::definition::{self, Body, Definition};
use crate::parse::list::List;
use crate::parse::place::Segment;
use crate::parse::structure::{Field, Path, Structure, Variant};
use crate::parse::template::Template;
use crate::parse::value::Value;
use crate::source::Spelling;

/// Common types that are named as the user's are. Advice to derive `Values` for them would mislead.
const FOREIGN: [&str; 4] = ["String", "PathBuf", "Duration", "OsString"];

/// What a type says about its values.
pub(super) enum Implied {
    List(List),
    /// It has parts, and builds itself from them.
    Derived(syn::Path, Box<Described>),
    /// It may be the user's own, but it has no `Values`.
    NeedsDerive,
    Nothing,
}

impl Implied {
    fn is_lacking(&self) -> bool {
        matches!(self, Implied::NeedsDerive | Implied::Nothing)
    }
}

pub(super) fn values(ty: &Type, answers: &mut Answers) -> std::result::Result<Implied, Stop> {
    let mut template = Template::default();
    match ty {
        Type::Group(inner) => return values(&inner.elem, answers),
        Type::Paren(inner) => return values(&inner.elem, answers),
        Type::Path(named) if named.qself.is_none() => return of_path(ty, &named.path, answers),
        Type::Reference(borrowed) => {
            let implied = values(&borrowed.elem, answers)?;
            if implied.is_lacking() {
                return Ok(implied);
            }
            let hole = template.add_typed(Vec::new(), ty, &borrowed.elem, None);
            let mutability = &borrowed.mutability;
            template.tokens = quote!(&#mutability #hole);
        }
        Type::Tuple(tuple) if !tuple.elems.is_empty() => {
            let mut holes = Vec::new();
            for (position, element) in tuple.elems.iter().enumerate() {
                let implied = values(element, answers)?;
                if implied.is_lacking() {
                    return Ok(implied);
                }
                holes.push(template.add_typed(
                    vec![Segment::Position(position)],
                    element,
                    element,
                    None,
                ));
            }
            template.tokens = quote!((#(#holes,)*));
        }
        _ => return Ok(Implied::Nothing),
    }
    Ok(Implied::List(List::Template(template)))
}

fn of_path(
    ty: &Type,
    path: &syn::Path,
    answers: &mut Answers,
) -> std::result::Result<Implied, Stop> {
    let last = path.segments.last().expect("a path has a segment");
    let mut types = Vec::new();
    if let PathArguments::AngleBracketed(generics) = &last.arguments {
        types.extend(
            generics
                .args
                .iter()
                .filter(|argument| !matches!(argument, GenericArgument::Lifetime(_))),
        );
    }
    Ok(match types[..] {
        [] if last.ident == "bool" => {
            let no = Value::boolean("false", false, ty.span());
            let yes = Value::boolean("true", true, ty.span());
            Implied::List(List::Values(vec![no, yes]))
        }
        [] if may_have_values(&last.ident) => {
            let mut path = path.clone();
            path.segments.last_mut().expect("it is the same path").arguments = PathArguments::None;
            match answers.definition(&path)? {
                Some(described) if described.definition.has_parts() => {
                    Implied::Derived(path, described.into())
                }
                Some(described) => Implied::List(of_definition(&path, &described.definition)?),
                None => Implied::NeedsDerive,
            }
        }
        [GenericArgument::Type(inner)] if last.ident == "Option" => match values(inner, answers)? {
            lacking if lacking.is_lacking() => lacking,
            Implied::List(List::Values(values))
                if values.iter().all(|value| value.template.is_none()) =>
            {
                Implied::List(List::Values(option_values(ty, values)))
            }
            _ => Implied::List(List::Values(option_with_hole(ty, inner))),
        },
        _ => Implied::Nothing,
    })
}

fn may_have_values(name: &Ident) -> bool {
    let name = name.to_string();
    name.starts_with(char::is_uppercase) && !FOREIGN.contains(&name.as_str())
}

/// The values of `definition`, which is called `ty` here.
pub(super) fn of_definition(ty: &syn::Path, definition: &Definition) -> Result<List> {
    match &definition.body {
        Body::Struct(fields) => with_holes(ty.to_token_stream(), fields).map(List::Template),
        Body::Enum(variants) => enum_values(ty, variants).map(List::Values),
    }
}

pub(super) fn enum_values(ty: &syn::Path, variants: &[definition::Variant]) -> Result<Vec<Value>> {
    let mut values = Vec::new();
    for variant in variants {
        let mut value = Value::variant(ty, &variant.name, variant.rank);
        value.is_present = variant.is_present;
        if !matches!(variant.fields, Fields::Unit) {
            value.template = Some(with_holes(value.tokens.clone(), &variant.fields)?);
        }
        values.push(value);
    }
    Ok(values)
}

/// The struct or variant `path`, with a hole for each of its `fields`.
fn with_holes(path: TokenStream, fields: &Fields) -> Result<Template> {
    let mut template = Template::default();
    let mut written = Vec::new();
    for (position, field) in fields.iter().enumerate() {
        if let Some(second) = field.attrs.get(1) {
            return Err(error::at(second, "this field already has values"));
        }
        let values = field
            .attrs
            .first()
            .map(|attribute| attribute.meta.require_list().cloned())
            .transpose()?;
        written.push(match &field.ident {
            Some(name) => {
                let path = vec![Segment::Field(name.unraw().to_string())];
                let hole = template.add_typed(path, name, &field.ty, values);
                quote!(#name: #hole)
            }
            None => {
                let path = vec![Segment::Position(position)];
                template.add_typed(path, &field.ty, &field.ty, values).into_token_stream()
            }
        });
    }
    template.tokens = match fields {
        Fields::Unnamed(_) => quote!(#path(#(#written),*)),
        _ => quote!(#path { #(#written),* }),
    };
    Ok(template)
}

/// `None`, and `Some` of each of `inner`.
fn option_values(ty: &Type, inner: Vec<Value>) -> Vec<Value> {
    let mut values = vec![none(ty)];
    for Value { label, tokens, structure, is_present, .. } in inner {
        let rank = match structure.constant() {
            Some(Constant::Variant(ordinal)) => ordinal.rank + 1,
            _ => values.len(),
        };
        let structure = option_variant(ty, "Some", vec![Field::unnamed(structure)], rank);
        let some = Value::new(format!("Some({label})"), some(ty, &tokens), structure);
        values.push(Value { is_present, ..some });
    }
    values
}

/// `None`, and `Some` with a hole for `inner`.
fn option_with_hole(ty: &Type, inner: &Type) -> Vec<Value> {
    let mut template = Template::default();
    let hole = template.add_typed(vec![Segment::Position(0)], inner, inner, None);
    template.tokens = some(ty, &hole);
    let structure = option_variant(ty, "Some", Vec::new(), 1);
    let some = Value::new("Some".into(), ty.to_token_stream(), structure);
    vec![none(ty), Value { template: Some(template), ..some }]
}

fn none(ty: &Type) -> Value {
    let tokens = quote_spanned!(ty.span()=> ::core::option::Option::None);
    Value::new("None".into(), tokens, option_variant(ty, "None", Vec::new(), 0))
}

fn some(ty: &Type, inner: &dyn ToTokens) -> TokenStream {
    quote_spanned!(ty.span()=> ::core::option::Option::Some(#inner))
}

fn option_variant(ty: &Type, name: &str, fields: Vec<Field>, rank: usize) -> Structure {
    let path = Path::of_name(Ident::new(name, ty.span()));
    let ordinal = Some(Ordinal { ty: Spelling::of(ty), rank });
    Structure::Variant(Variant { path, fields, ordinal })
}
