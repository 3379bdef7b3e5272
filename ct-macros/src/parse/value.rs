//! One value of a factor: its label, its tokens and its structure.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Ident, LitBool};

use super::constant::{Constant, Ordinal};
use super::structure::{Operand, Path, Structure, Variant};
use super::template::Template;
use crate::source::{self, Spelling};

/// One value of a factor.
#[derive(Clone)]
pub(crate) struct Value {
    /// What reports call it.
    pub(crate) label: String,
    /// The expression or type, which messages also point at.
    pub(crate) tokens: TokenStream,
    pub(crate) structure: Structure,
    /// The same, if it has holes.
    pub(crate) template: Option<Template>,
    /// What builds it, once those have their factors.
    pub(crate) recipe: Option<TokenStream>,
    /// The predicates of its `#[cfg]`s.
    pub(crate) cfg: Vec<TokenStream>,
    /// False once `#[cfg]` is known to remove it. Constraints may still name it then.
    pub(crate) is_present: bool,
    pub(crate) is_invalid: bool,
}

impl Value {
    pub(crate) fn new(label: String, tokens: TokenStream, structure: Structure) -> Self {
        Value {
            label,
            tokens,
            structure,
            template: None,
            recipe: None,
            cfg: Vec::new(),
            is_present: true,
            is_invalid: false,
        }
    }

    /// `true` or `false`, under a label.
    pub(crate) fn boolean(label: &str, truth: bool, span: Span) -> Self {
        let tokens = LitBool::new(truth, span).into_token_stream();
        Value::new(label.into(), tokens, Structure::Literal(Constant::Bool(truth)))
    }

    /// The variant `name` of the enum `ty`, which has this rank in its order.
    pub(crate) fn variant(ty: &syn::Path, name: &Ident, rank: usize) -> Self {
        let enum_name = source::last_name(ty);
        // The name comes from the enum's declaration, and messages must point at the test.
        let mut name = name.clone();
        name.set_span(enum_name.span());
        let mut path = ty.clone();
        path.segments.push(name.clone().into());
        let ordinal = Some(Ordinal { ty: Spelling::of(ty), rank });
        let variant = Variant { path: Path::of(&path), fields: Vec::new(), ordinal };
        Value::new(format!("{enum_name}::{name}"), quote!(#ty::#name), Structure::Variant(variant))
    }

    /// The expression that builds it.
    pub(crate) fn expression(&self) -> &TokenStream {
        self.recipe.as_ref().unwrap_or(&self.tokens)
    }

    /// Whether `operand` is this value's label.
    pub(crate) fn is_labelled(&self, operand: &Operand) -> bool {
        operand.spelling.is(&self.label)
    }

    /// Whether `operand` is this value's label, or a way to write it.
    pub(crate) fn is_named_by(&self, operand: &Operand) -> bool {
        let is_written = match &self.structure {
            Structure::Type(spelling) => *spelling == operand.spelling,
            // A variant with holes goes by its name.
            Structure::Variant(variant) if self.template.is_some() => {
                let name = Structure::Variant(Variant { fields: Vec::new(), ..variant.clone() });
                self.label.ends_with(variant.path.name()) && name.is_written_as(&operand.structure)
            }
            structure => structure.is_written_as(&operand.structure),
        };
        is_written || self.is_labelled(operand)
    }
}
