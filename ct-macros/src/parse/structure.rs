//! What tokens show of a value. Values are compared by this, and never by their text.
//!
//! `Some((0x10, f()))` is the variant `Some`, whose one field is a tuple of the literal 16 and an
//! opaque expression. So it is the same as `Some((16, f()))`, and surely matches `Some((1.., _))`.

use std::fmt;

use ct_core::FactorId;
use ct_core::lean::CollectVec;
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Expr, ExprCall, ExprStruct, Token};

use super::constant::{Constant, Ordinal, bare};
use super::operators;
use crate::source::Spelling;

/// The parts that a value is made of, as far as its tokens show them.
#[derive(Clone)]
pub(crate) enum Structure {
    /// `1`, `-0.5`, `"a"`, `u8::MAX` or `4 * 1024`.
    Literal(Constant),
    /// `Os::Mac`, `Some(2)` or `Codec::Zip { level: 1 }`. A struct is a type with one variant.
    Variant(Variant),
    Tuple(Vec<Structure>),
    /// A path that is not written as variants are: `LIMIT`, `u8::reverse_bits`. It could be anything.
    Item(Path),
    /// Any other expression. It could be anything too.
    Opaque(Spelling),
    /// The value of a type parameter.
    Type(Spelling),
    /// A hole, which has the value of this factor.
    Part(FactorId),
}

/// A variant, with the values of its fields.
#[derive(Clone)]
pub(crate) struct Variant {
    pub(crate) path: Path,
    pub(crate) fields: Vec<Field>,
    /// Its place in its type, if it came from the type's declaration and not from a list.
    pub(crate) ordinal: Option<Ordinal>,
}

/// A field of a variant.
#[derive(Clone)]
pub(crate) struct Field {
    pub(crate) key: FieldKey,
    pub(crate) value: Structure,
}

/// How a field is told from the others.
#[derive(Clone, PartialEq)]
pub(crate) enum FieldKey {
    /// By its position.
    Unnamed,
    Named(Spelling),
    /// The `..base` that has all the fields that are not written.
    Base,
}

/// A path, as its segments. It has at least one.
#[derive(Clone, PartialEq)]
pub(crate) struct Path(Vec<Segment>);

#[derive(Clone, PartialEq)]
struct Segment {
    name: String,
    /// Its generic arguments, which may be none.
    arguments: Spelling,
}

/// What a constraint or an option writes to name a value: its label, or the value itself.
pub(crate) struct Operand {
    /// What messages about it point at.
    pub(crate) tokens: TokenStream,
    pub(crate) spelling: Spelling,
    pub(crate) structure: Structure,
}

impl Structure {
    pub(crate) fn of(expression: &Expr) -> Self {
        if let Some(constant) = operators::fold(expression) {
            return Self::Literal(constant);
        }
        let expression = bare(expression);
        let structure = match expression {
            Expr::Path(path) if path.qself.is_none() => Some(Self::of_path(Path::of(&path.path))),
            Expr::Call(call) => Self::of_call(call),
            Expr::Struct(literal) if literal.qself.is_none() => Some(Self::of_struct(literal)),
            Expr::Tuple(tuple) => Some(Self::Tuple(Self::of_each(&tuple.elems))),
            _ => None,
        };
        structure.unwrap_or_else(|| Self::Opaque(Spelling::of(expression)))
    }

    fn of_each(expressions: &Punctuated<Expr, Token![,]>) -> Vec<Self> {
        expressions.iter().map(Self::of).collect_vec()
    }

    fn of_path(path: Path) -> Self {
        // Constants start with a capital too, but have no small letters.
        if path.is_capitalized() && path.name().contains(char::is_lowercase) {
            Self::Variant(Variant { path, fields: Vec::new(), ordinal: None })
        } else {
            Self::Item(path)
        }
    }

    /// A variant, unless `call` is that of a function.
    fn of_call(call: &ExprCall) -> Option<Self> {
        let path = match bare(&call.func) {
            Expr::Path(callee) if callee.qself.is_none() => Path::of(&callee.path),
            _ => return None,
        };
        if !path.is_capitalized() {
            return None;
        }
        let fields = Self::of_each(&call.args).into_iter().map(Field::unnamed).collect_vec();
        Some(Self::Variant(Variant { path, fields, ordinal: None }))
    }

    fn of_struct(literal: &ExprStruct) -> Self {
        let mut fields = Vec::new();
        for field in &literal.fields {
            let key = FieldKey::Named(Spelling::of(&field.member));
            fields.push(Field { key, value: Self::of(&field.expr) });
        }
        if let Some(base) = &literal.rest {
            fields.push(Field { key: FieldKey::Base, value: Self::of(base) });
        }
        Self::Variant(Variant { path: Path::of(&literal.path), fields, ordinal: None })
    }

    /// The value as arithmetic and ordering see it.
    pub(crate) fn constant(&self) -> Option<Constant> {
        match self {
            Self::Literal(constant) => Some(constant.clone()),
            Self::Variant(variant) if !self.has_parts() => {
                variant.ordinal.clone().map(Constant::Variant)
            }
            _ => None,
        }
    }

    /// Whether its tokens are a pattern too.
    pub(crate) fn is_pattern(&self) -> bool {
        match self {
            Self::Literal(_) => true,
            Self::Variant(variant) => variant.fields.iter().all(|field| field.value.is_pattern()),
            Self::Tuple(parts) => parts.iter().all(Self::is_pattern),
            Self::Item(_) | Self::Opaque(_) | Self::Type(_) | Self::Part(_) => false,
        }
    }

    /// Whether it shows a hole.
    pub(crate) fn has_parts(&self) -> bool {
        match self {
            Self::Part(_) => true,
            Self::Variant(variant) => variant.fields.iter().any(|field| field.value.has_parts()),
            Self::Tuple(parts) => parts.iter().any(Self::has_parts),
            _ => false,
        }
    }

    /// Puts what `replacement` gives in the place of each piece for which it gives something.
    pub(crate) fn replace(&mut self, replacement: &dyn Fn(&Structure) -> Option<Structure>) {
        if let Some(other) = replacement(self) {
            *self = other;
        } else if let Self::Variant(variant) = self {
            for field in &mut variant.fields {
                field.value.replace(replacement);
            }
        } else if let Self::Tuple(parts) = self {
            for part in parts {
                part.replace(replacement);
            }
        }
    }

    /// Whether this is one of the values that a type's declaration gave.
    pub(crate) fn is_declared(&self) -> bool {
        matches!(self, Self::Variant(Variant { ordinal: Some(_), .. }))
    }

    /// Whether `written` is a way to write this value. If it is not, they may still be equal.
    pub(crate) fn is_written_as(&self, written: &Structure) -> bool {
        match (self, written) {
            (Self::Literal(own), Self::Literal(other)) => own == other,
            (Self::Variant(own), Self::Variant(other)) => {
                own.is_called(&other.path) && own.has_fields(&other.fields)
            }
            // A declaration can have variants such as `V1`, which look like constants.
            (Self::Variant(own), Self::Item(path)) => own.is_called(path) && own.fields.is_empty(),
            (Self::Tuple(own), Self::Tuple(other)) => {
                own.len() == other.len()
                    && own.iter().zip(other).all(|(own, other)| own.is_written_as(other))
            }
            (Self::Item(own), Self::Item(other)) => own == other,
            (Self::Opaque(own), Self::Opaque(other)) => own == other,
            _ => false,
        }
    }
}

impl Variant {
    /// Whether `path` names this variant. One from a list has only the path that it has there. A
    /// declared one is `Mac` or `Os::Mac`, from whichever module.
    pub(crate) fn is_called(&self, path: &Path) -> bool {
        if self.ordinal.is_none() {
            return self.path == *path;
        }
        let mut from_the_end = self.path.0.iter().rev().zip(path.0.iter().rev()).take(2);
        from_the_end.all(|(own, other)| own == other)
    }

    fn has_fields(&self, written: &[Field]) -> bool {
        let is_same = |(own, other): (&Field, &Field)| {
            own.key == other.key && own.value.is_written_as(&other.value)
        };
        self.fields.len() == written.len() && self.fields.iter().zip(written).all(is_same)
    }
}

impl Field {
    pub(crate) fn unnamed(value: Structure) -> Self {
        Field { key: FieldKey::Unnamed, value }
    }
}

impl Path {
    pub(crate) fn of(path: &syn::Path) -> Self {
        let segment = |segment: &syn::PathSegment| Segment {
            name: segment.ident.to_string(),
            arguments: Spelling::of(&segment.arguments),
        };
        Path(path.segments.iter().map(segment).collect_vec())
    }

    /// The path that is only `name`.
    pub(crate) fn of_name(name: Ident) -> Self {
        Self::of(&name.into())
    }

    /// The name that it ends in.
    pub(crate) fn name(&self) -> &str {
        &self.0[self.0.len() - 1].name
    }

    /// Whether one is the end of the other, as `Some` is of `Option::<u8>::Some`.
    pub(crate) fn ends_like(&self, other: &Path) -> bool {
        self.0.iter().rev().zip(other.0.iter().rev()).all(|(own, other)| own.name == other.name)
    }

    fn is_capitalized(&self) -> bool {
        self.name().starts_with(char::is_uppercase)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, segment) in self.0.iter().enumerate() {
            let separator = if position == 0 { "" } else { "::" };
            write!(formatter, "{separator}{}{}", segment.name, segment.arguments)?;
        }
        Ok(())
    }
}

impl Operand {
    pub(crate) fn of(expression: &Expr) -> Self {
        let tokens = expression.to_token_stream();
        Operand { spelling: Spelling::of(&tokens), structure: Structure::of(expression), tokens }
    }

    /// The operand that `tokens` write. They need not be an expression: a type is none.
    pub(crate) fn parse(tokens: &dyn ToTokens) -> Self {
        let tokens = tokens.to_token_stream();
        let spelling = Spelling::of(&tokens);
        let structure = match syn::parse2(tokens.clone()) {
            Ok(expression) => Structure::of(&expression),
            Err(_) => Structure::Opaque(spelling.clone()),
        };
        Operand { tokens, spelling, structure }
    }
}
