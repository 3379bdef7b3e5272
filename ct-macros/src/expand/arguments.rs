//! The statements that build the arguments of one call.

use ct_core::lean::CollectVec;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident, Pat, Type};

use super::values::Builder;
use crate::parse::function::{Function, Parameter};
use crate::resolve::argument::{self, Argument};
use crate::resolve::factor::Binding;
use crate::source;

/// The variable for an argument. An attribute that supplies one may go by its name.
pub(super) fn variable(position: usize, parameter: &Parameter) -> Ident {
    match &parameter.pattern {
        Pat::Ident(binding) if parameter.ignore.is_some() => binding.ident.clone(),
        _ => format_ident!("__ct_{position}"),
    }
}

/// `ty` as code outside the function may have it.
pub(super) fn without_lifetimes(ty: &Type, function: &Function) -> TokenStream {
    let generics = &function.signature.generics;
    source::replace_idents(ty.to_token_stream(), &|name, punctuation| {
        let is_declared = punctuation.ends_with('\'')
            && generics.lifetimes().any(|declared| declared.lifetime.ident == *name);
        is_declared.then(|| Ident::new("_", name.span()).into_token_stream())
    })
}

/// Declares the variables of a call, each after those that it uses.
pub(super) struct Declarations<'a> {
    builder: &'a Builder<'a>,
    function: &'a Function,
    arguments: &'a [Argument],
    pub(super) statements: TokenStream,
    /// The positions of the arguments that have their variables.
    declared: Vec<usize>,
    receivers: usize,
}

impl<'a> Declarations<'a> {
    pub(super) fn new(
        builder: &'a Builder<'a>,
        function: &'a Function,
        arguments: &'a [Argument],
    ) -> Self {
        Declarations {
            builder,
            function,
            arguments,
            statements: TokenStream::new(),
            declared: Vec::new(),
            receivers: 0,
        }
    }

    /// What to pass for the parameter at `position`.
    pub(super) fn pass(&mut self, position: usize) -> TokenStream {
        let parameter = &self.function.parameters[position];
        let variable = variable(position, parameter).into_token_stream();
        let Some(argument) = self.argument(position) else { return variable };
        if self.declared.contains(&position) {
            return variable;
        }
        for used in &argument.uses {
            self.pass(used.position);
        }
        self.statements.extend(self.copies(position));
        let value = self.value(argument, parameter);
        // A closure takes its parameter types from the bound only where it is passed directly.
        if argument.is_inferred && argument.recipe.is_some() {
            return value;
        }
        let ty = without_lifetimes(&parameter.ty, self.function);
        self.statements.extend(quote!(let #variable: #ty = #value;));
        self.declared.push(position);
        variable
    }

    /// Statements that give the values of the argument at `position` the parameters that they use.
    pub(super) fn copies(&self, position: usize) -> TokenStream {
        let private = self.builder.private;
        let mut statements = TokenStream::new();
        for used in self.argument(position).map(|argument| &argument.uses[..]).unwrap_or_default() {
            let name = &used.name;
            let original = variable(used.position, &self.function.parameters[used.position]);
            // The name may turn out to mean something else, such as a closure's own parameter.
            statements.extend(quote! {
                let #name = #private::Value(&#original).copied();
                let _ = &#name;
            });
        }
        statements
    }

    /// `tokens`, in which a name that is called means a function even if a copy has that name.
    pub(super) fn with_calls_kept(&self, tokens: TokenStream) -> TokenStream {
        let mut tokens: Vec<TokenTree> = tokens.into_iter().collect_vec();
        for at in 0..tokens.len() {
            let is_function =
                argument::stands_first(&tokens[..at]) && argument::is_called(&tokens, at);
            match &mut tokens[at] {
                TokenTree::Group(group) => {
                    *group = source::with_contents(group, self.with_calls_kept(group.stream()))
                }
                TokenTree::Ident(name) if is_function => *name = self.past_copies(name),
                _ => {}
            }
        }
        source::stream(&tokens)
    }

    /// `name`, with a span for which no copy hides the item that it names.
    pub(super) fn past_copies(&self, name: &Ident) -> Ident {
        let mut name = name.clone();
        if self.arguments.iter().flat_map(|argument| &argument.uses).any(|used| used.name == name) {
            name.set_span(name.span().resolved_at(Span::mixed_site()));
        }
        name
    }

    fn argument(&self, position: usize) -> Option<&'a Argument> {
        self.arguments.iter().find(|argument| argument.position == position)
    }

    fn value(&mut self, argument: &Argument, parameter: &Parameter) -> TokenStream {
        let builder = self.builder;
        let list = builder.factors.bound_to(Binding::Argument(argument.position));
        let has_holes = list.is_none_or(|id| builder.factors[id].has_parts());
        let outlives_its_chain = match &parameter.ty {
            Type::Reference(borrowed) => has_holes || borrowed.mutability.is_some(),
            ty => has_holes && source::text(ty).contains(['&', '\'']),
        };
        let mut rewrite =
            |value| if outlives_its_chain { self.with_lasting_receivers(value) } else { value };
        let value = match (list, &argument.recipe) {
            (Some(id), _) => builder.in_row(id, &mut rewrite),
            (None, Some(recipe)) => rewrite(builder.build(recipe)),
            (None, None) => self.flags(argument.position, parameter),
        };
        if self.arguments.iter().all(|argument| argument.uses.is_empty()) {
            return value;
        }
        self.with_calls_kept(value)
    }

    /// `value`, with each receiver in its chain of methods moved to a variable that lasts until the
    /// call has ended. A builder's method may return a reference to it.
    fn with_lasting_receivers(&mut self, value: TokenStream) -> TokenStream {
        let Ok(Expr::MethodCall(mut call)) = syn::parse2(value.clone()) else { return value };
        if matches!(*call.receiver, Expr::Path(_) | Expr::Field(_) | Expr::Index(_) | Expr::Lit(_))
        {
            return value;
        }
        let receiver = self.with_lasting_receivers(call.receiver.to_token_stream());
        let variable = format_ident!("__ct_receiver_{}", self.receivers);
        self.receivers += 1;
        self.statements.extend(quote!(let mut #variable;));
        *call.receiver = Expr::Verbatim(variable.to_token_stream());
        quote!({ #variable = #receiver; #call })
    }

    /// The argument at `position`, collected from those of its flags that are on.
    fn flags(&self, position: usize, parameter: &Parameter) -> TokenStream {
        let mut items = Vec::new();
        for (id, factor) in self.builder.factors.iter().enumerate() {
            if factor.binding == Binding::Flag(position)
                && let Some(item) = factor.flag_item()
                && item.is_present
            {
                let item = &item.tokens;
                items.push(quote! {
                    if __ct_row[#id] == 1 {
                        ::core::option::Option::Some(#item)
                    } else {
                        ::core::option::Option::None
                    }
                });
            }
        }
        let private = self.builder.private;
        let collect = quote_spanned!(parameter.ty.span()=> #private::collect_flags);
        quote!(#collect([#(#items),*]))
    }
}
