//! Tokens as text, and the few edits that the macros make to them.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};

/// `tokens` as the user typed them, on one line.
pub(crate) fn text(tokens: impl ToTokens) -> String {
    let mut printer = Printer { text: String::new(), end: None };
    printer.print(tokens.into_token_stream());
    printer.text
}

struct Printer {
    text: String,
    /// The line and column at which the last token ended.
    end: Option<(usize, usize)>,
}

impl Printer {
    fn print(&mut self, tokens: TokenStream) {
        for token in tokens {
            let TokenTree::Group(group) = &token else {
                self.push(&token.to_string(), token.span());
                continue;
            };
            let (open, close) = match group.delimiter() {
                Delimiter::Parenthesis => ("(", ")"),
                Delimiter::Brace => ("{", "}"),
                Delimiter::Bracket => ("[", "]"),
                Delimiter::None => ("", ""),
            };
            self.push(open, group.span_open());
            self.print(group.stream());
            self.push(close, group.span_close());
        }
    }

    fn push(&mut self, token: &str, span: Span) {
        if token.is_empty() {
            return;
        }
        let position = |span: proc_macro::Span| (span.line(), span.column());
        let (start, end) = (position(span.unwrap().start()), position(span.unwrap().end()));
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let would_join = self.text.ends_with(is_word) && token.starts_with(is_word);
        // Tokens that were split, such as the halves of `::` or `-1`, may share one span.
        let is_apart = self.end.is_some_and(|last| last != start && last != end);
        let hugs = matches!(token, ")" | "]" | "," | ".")
            || self.text.ends_with(['(', '['])
            || self.text.ends_with("::");
        if would_join || (is_apart && !hugs) {
            self.text.push(' ');
        }
        self.text.push_str(token);
        self.end = Some(end);
    }
}

/// `tokens` in a form that is equal for spellings that differ only in spacing or in a turbofish.
pub(crate) fn key(tokens: impl ToTokens) -> String {
    let tokens = tokens.into_token_stream().into_iter();
    let part = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => key(group.stream()),
        TokenTree::Group(group) => format!("({})", key(group.stream())),
        token => token.to_string(),
    };
    tokens.map(part).collect::<String>().replace("::<", "<")
}

/// The parts of `tokens` between commas that are in no brackets. A last empty one is left out.
pub(crate) fn split_commas(tokens: TokenStream) -> Vec<TokenStream> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let is_comma =
        |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ',');
    let mut parts: Vec<TokenStream> =
        tokens.split(is_comma).map(|part| part.iter().cloned().collect()).collect();
    parts.pop_if(|last| last.is_empty());
    parts
}

/// Whether `test` holds for some identifier in `tokens`, at any depth.
pub(crate) fn mentions(tokens: impl ToTokens, test: &dyn Fn(&Ident) -> bool) -> bool {
    tokens.into_token_stream().into_iter().any(|token| match token {
        TokenTree::Ident(ident) => test(&ident),
        TokenTree::Group(group) => mentions(group.stream(), test),
        _ => false,
    })
}

/// `tokens` with each identifier replaced by what `replace` makes of it and the text before it.
pub(crate) fn replace_idents(
    tokens: impl ToTokens,
    replace: &dyn Fn(&Ident, &str) -> Option<TokenStream>,
) -> TokenStream {
    let (mut output, mut before) = (TokenStream::new(), String::new());
    for token in tokens.into_token_stream() {
        match &token {
            TokenTree::Ident(ident) => {
                output.extend(replace(ident, &before).unwrap_or_else(|| token.to_token_stream()))
            }
            TokenTree::Group(group) => {
                let mut inner =
                    Group::new(group.delimiter(), replace_idents(group.stream(), replace));
                inner.set_span(group.span());
                inner.to_tokens(&mut output);
            }
            _ => token.to_tokens(&mut output),
        }
        match token {
            TokenTree::Punct(punct) => before.push(punct.as_char()),
            _ => before.clear(),
        }
    }
    output
}

/// `tokens` as they must be written one module further in.
pub(crate) fn moved_inward(tokens: impl ToTokens) -> TokenStream {
    replace_idents(tokens, &|ident, before| {
        (ident == "super" && !before.ends_with("::"))
            .then(|| quote_spanned!(ident.span()=> super::super))
    })
}

/// An error that points at all of `tokens`.
pub(crate) fn error<T>(tokens: impl ToTokens, message: impl std::fmt::Display) -> syn::Result<T> {
    Err(syn::Error::new_spanned(tokens, message))
}

/// The end of a message about a name that is not one of `known`.
pub(crate) fn suggestion<'k>(
    typed: &str,
    known: impl IntoIterator<Item = &'k str>,
    what: &str,
) -> String {
    const LISTED: usize = 8;
    let known: Vec<&str> = known.into_iter().collect();
    if let Some(name) = ct_text::nearest_name(typed, known.iter().copied()) {
        return format!("did you mean `{name}`?");
    }
    let listed: Vec<String> = known.iter().take(LISTED).map(|name| format!("`{name}`")).collect();
    match known.len() {
        0 => format!("there are no {what}"),
        1..=LISTED => format!("the {what} are {}", listed.join(", ")),
        _ => format!("the {what} are {}, …", listed.join(", ")),
    }
}
