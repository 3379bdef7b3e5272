//! Tokens as text, and the few edits that the macros make to them.

use std::fmt;

use ct_core::lean::CollectVec;
use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::Expr;

/// `tokens` as the user typed them, on one line.
pub(crate) fn text(tokens: &dyn ToTokens) -> String {
    let mut printer = Printer { text: String::new(), last_end: None };
    printer.print(tokens.to_token_stream());
    printer.text
}

#[derive(Clone, Copy, PartialEq)]
struct Position {
    line: usize,
    column: usize,
}

impl Position {
    fn of(span: proc_macro::Span) -> Self {
        Position { line: span.line(), column: span.column() }
    }
}

struct Printer {
    text: String,
    /// Where the last token ended.
    last_end: Option<Position>,
}

impl Printer {
    fn print(&mut self, tokens: TokenStream) {
        for token in tokens {
            let TokenTree::Group(group) = &token else {
                self.push(&token.to_string(), token.span());
                continue;
            };
            let [open, close] = match group.delimiter() {
                Delimiter::Parenthesis => ["(", ")"],
                Delimiter::Brace => ["{", "}"],
                Delimiter::Bracket => ["[", "]"],
                Delimiter::None => ["", ""],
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
        let start = Position::of(span.unwrap().start());
        let end = Position::of(span.unwrap().end());
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let would_join = self.text.ends_with(is_word) && token.starts_with(is_word);
        // Tokens that were split, such as the halves of `::` or `-1`, may share one span.
        let is_apart = self.last_end.is_some_and(|last| last != start && last != end);
        let takes_no_space = matches!(token, ")" | "]" | "," | ".")
            || self.text.ends_with(['(', '['])
            || self.text.ends_with("::");
        if would_join || (is_apart && !takes_no_space) {
            self.text.push(' ');
        }
        self.text.push_str(token);
        self.last_end = Some(end);
    }
}

/// Some tokens, without regard to spacing, to the kind of brackets or to a turbofish. It is all that
/// can be compared of a type, or of an expression that has no structure.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub(crate) struct Spelling(String);

impl Spelling {
    pub(crate) fn of(tokens: &dyn ToTokens) -> Self {
        let mut text = String::new();
        push_unspaced(&mut text, tokens.to_token_stream());
        Spelling(text.replace("::<", "<"))
    }

    /// Whether the tokens spell this label.
    pub(crate) fn is(&self, label: &str) -> bool {
        self.0 == label
    }

    /// The tokens as the name of a parameter, in which `r#type` is `type`.
    pub(crate) fn to_name(&self) -> String {
        self.0.replace("r#", "")
    }
}

impl fmt::Display for Spelling {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

fn push_unspaced(text: &mut String, tokens: TokenStream) {
    for token in tokens {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                push_unspaced(text, group.stream());
            }
            TokenTree::Group(group) => {
                text.push('(');
                push_unspaced(text, group.stream());
                text.push(')');
            }
            token => text.push_str(&token.to_string()),
        }
    }
}

/// Whether `token` is the punctuation `mark`.
pub(crate) fn is_punct(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

/// Whether `token` is this identifier or keyword.
pub(crate) fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(name) if name == word)
}

/// Whether `tokens` begin as `name: value` does.
pub(crate) fn starts_with_key(tokens: &[TokenTree]) -> bool {
    match tokens {
        [_, TokenTree::Punct(colon), next, ..] if colon.as_char() == ':' => {
            colon.spacing() == Spacing::Alone || !is_punct(next, ':')
        }
        _ => false,
    }
}

/// Whether `tokens` end in `::`.
pub(crate) fn ends_in_path_separator(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., first, second] if is_punct(first, ':') && is_punct(second, ':'))
}

/// `tokens` as a stream.
pub(crate) fn stream(tokens: &[TokenTree]) -> TokenStream {
    tokens.iter().cloned().collect()
}

/// The groups that `tokens` are a row of.
pub(crate) fn groups(tokens: TokenStream) -> syn::Result<Vec<Group>> {
    tokens.into_iter().map(|token| syn::parse2(token.into())).collect()
}

/// The parts of `tokens` between commas that are in no brackets. A last empty one is left out.
pub(crate) fn split_commas(tokens: TokenStream) -> Vec<TokenStream> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect_vec();
    let mut parts: Vec<_> = tokens.split(|token| is_punct(token, ',')).map(stream).collect_vec();
    parts.pop_if(|last| last.is_empty());
    parts
}

/// The identifier that `path` ends in.
pub(crate) fn last_name(path: &syn::Path) -> &Ident {
    &path.segments.last().expect("a path has a segment").ident
}

/// Whether `test` holds for some identifier in `tokens`, at any depth.
pub(crate) fn mentions(tokens: &dyn ToTokens, test: &dyn Fn(&Ident) -> bool) -> bool {
    tokens.to_token_stream().into_iter().any(|token| match token {
        TokenTree::Ident(ident) => test(&ident),
        TokenTree::Group(group) => mentions(&group.stream(), test),
        _ => false,
    })
}

/// `tokens` with each identifier replaced by what `replace` makes of it, given the punctuation
/// just before it.
pub(crate) fn replace_idents(
    tokens: TokenStream,
    replace: &dyn Fn(&Ident, &str) -> Option<TokenStream>,
) -> TokenStream {
    let mut output = TokenStream::new();
    let mut punctuation = String::new();
    for token in tokens {
        match &token {
            TokenTree::Ident(ident) => match replace(ident, &punctuation) {
                Some(replacement) => replacement.to_tokens(&mut output),
                None => ident.to_tokens(&mut output),
            },
            TokenTree::Group(group) => {
                let inner = replace_idents(group.stream(), replace);
                with_contents(group, inner).to_tokens(&mut output);
            }
            _ => token.to_tokens(&mut output),
        }
        match token {
            TokenTree::Punct(punct) => punctuation.push(punct.as_char()),
            _ => punctuation.clear(),
        }
    }
    output
}

/// `tokens`, with parentheses where a `macro_rules!` has put an operation beside an operator. The
/// compiler forgets such a grouping once it has been through a procedural macro.
pub(crate) fn with_groupings_kept(tokens: TokenStream) -> TokenStream {
    let mut tokens: Vec<TokenTree> = tokens.into_iter().collect_vec();
    let is_operator = |token: &TokenTree| "+-*/%^&|<!.?".chars().any(|mark| is_punct(token, mark));
    for at in 0..tokens.len() {
        let is_operand = (at > 0 && is_operator(&tokens[at - 1]))
            || tokens.get(at + 1).is_some_and(|next| is_operator(next) || is_word(next, "as"));
        let TokenTree::Group(group) = &mut tokens[at] else { continue };
        let needs_parentheses = is_operand
            && group.delimiter() == Delimiter::None
            && matches!(
                syn::parse2(group.stream()),
                Ok(Expr::Binary(_) | Expr::Cast(_) | Expr::Range(_) | Expr::Unary(_))
            );
        let contents = with_groupings_kept(group.stream());
        *group = if needs_parentheses {
            Group::new(Delimiter::Parenthesis, contents)
        } else {
            with_contents(group, contents)
        };
    }
    stream(&tokens)
}

/// The brackets of `group`, around other `contents`.
pub(crate) fn with_contents(group: &Group, contents: TokenStream) -> Group {
    let mut replaced = Group::new(group.delimiter(), contents);
    replaced.set_span(group.span());
    replaced
}

/// `tokens` as they must be written one module further in.
pub(crate) fn moved_inward(tokens: &dyn ToTokens) -> TokenStream {
    replace_idents(tokens.to_token_stream(), &|ident, punctuation| {
        let starts_path = ident == "super" && !punctuation.ends_with("::");
        starts_path.then(|| quote_spanned!(ident.span()=> super::super))
    })
}
