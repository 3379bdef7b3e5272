//! The test function: its signature, its parameters and its attributes.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::{Attribute, FnArg, ItemFn, Pat, Result, Signature, Type};

use super::attributes::Attributes;
use crate::{error, source};

/// A parameter of the test.
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) pattern: Pat,
    pub(crate) ty: Type,
    /// Its `#[values(..)]`.
    pub(crate) values: Option<syn::MetaList>,
    /// Its `#[ignore]`, which leaves it to another attribute to supply.
    pub(crate) ignore: Option<Attribute>,
    /// The predicates of its `#[cfg]`s.
    pub(crate) cfg: Vec<TokenStream>,
}

/// A test function.
pub(crate) struct Function {
    pub(crate) signature: Signature,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) attributes: Attributes,
    /// The line on which the attribute's arguments start, or the function if there are none.
    pub(crate) first_line: usize,
    pub(crate) last_line: usize,
}

impl Function {
    pub(crate) fn parse(item: &ItemFn, args: &TokenStream) -> Result<Self> {
        let start = match args.clone().into_iter().next() {
            Some(token) => token.span(),
            None => item.sig.fn_token.span,
        };
        let end = item.block.brace_token.span.close();
        let function = Function {
            signature: item.sig.clone(),
            parameters: item.sig.inputs.iter().map(Parameter::parse).collect::<Result<_>>()?,
            attributes: Attributes::parse(&item.attrs)?,
            first_line: start.unwrap().line(),
            last_line: end.unwrap().line(),
        };
        if function.attributes.wrappers.is_empty() {
            function.check_needs_no_wrapper()?;
        }
        Ok(function)
    }

    fn check_needs_no_wrapper(&self) -> Result<()> {
        if let Some(keyword) = &self.signature.asyncness {
            let message = "an async test needs a runtime: \
                           put `#[tokio::test]` or the like below `#[combinatorial]`";
            return Err(error::at(keyword, message));
        }
        if let Some(ignore) = self.parameters.iter().find_map(|parameter| parameter.ignore.as_ref())
        {
            let message = "this leaves the parameter to another attribute, such as \
                           `#[sqlx::test]`, and there is none below `#[combinatorial]`";
            return Err(error::at(ignore, message));
        }
        Ok(())
    }

    pub(crate) fn is_async(&self) -> bool {
        self.signature.asyncness.is_some()
    }
}

impl Parameter {
    fn parse(input: &FnArg) -> Result<Self> {
        let FnArg::Typed(input) = input else {
            return Err(error::at(input, "a test cannot take `self`"));
        };
        let name = match &*input.pat {
            Pat::Ident(binding) => binding.ident.unraw().to_string(),
            pattern => source::text(pattern),
        };
        let mut parameter = Parameter {
            name,
            pattern: (*input.pat).clone(),
            ty: (*input.ty).clone(),
            values: None,
            ignore: None,
            cfg: Vec::new(),
        };
        for attribute in &input.attrs {
            parameter.add(attribute)?;
        }
        Ok(parameter)
    }

    fn add(&mut self, attribute: &Attribute) -> Result<()> {
        if attribute.path().is_ident("cfg") {
            self.cfg.push(attribute.meta.require_list()?.tokens.clone());
        } else if is_for_us(attribute) && (self.values.is_some() || self.ignore.is_some()) {
            return Err(error::at(attribute, format!("`{}` already has values", self.name)));
        } else if attribute.path().is_ident("values") {
            let list = attribute.meta.require_list()?;
            let tokens = source::with_groupings_kept(list.tokens.clone());
            self.values = Some(syn::MetaList { tokens, ..list.clone() });
        } else if attribute.path().is_ident("ignore") {
            self.ignore = Some(attribute.clone());
        } else if attribute.path().is_ident("case") {
            // Lists for each parameter would cross inputs with the wrong expected results.
            let message = "`#[case]` is rstest's; make its parameters one, with a list of tuples: \
                           `#[values((1, \"a\"), (2, \"bb\"))] (length, text): (usize, &str)`";
            return Err(error::at(attribute, message));
        }
        Ok(())
    }
}

/// Whether an attribute of a parameter says where its values come from.
pub(crate) fn is_for_us(attribute: &Attribute) -> bool {
    ["case", "ignore", "values"].iter().any(|name| attribute.path().is_ident(name))
}
