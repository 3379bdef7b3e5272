//! What a source file's tokens say of each of its lines. Unlike a syntax tree, they also reach into macros.

use std::ops::RangeInclusive;

use proc_macro2::{Delimiter, Group, LineColumn, TokenStream, TokenTree};

use crate::trace::Position;

/// What computes or compares, as rustfmt spaces it.
const OPERATORS: [&str; 28] = [
    "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "+=", "-=", "*=", "/=", "%=", "&=", "|=",
    "^=", "<<=", ">>=", "==", "!=", "<", "<=", ">", ">=", "&&", "||",
];

/// The traits whose methods run once a test has failed: to print its values, and to unwind.
const AFTERMATH: [&str; 3] = ["Debug", "Drop", "Error"];

/// A function's body.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Body {
    /// From the line that opens it to the one that closes it.
    pub(super) lines: RangeInclusive<usize>,
    /// Whether it is a method of one of the [`AFTERMATH`].
    pub(super) may_follow_failure: bool,
    /// Whether it is under `#[cfg(test)]`.
    pub(super) is_test: bool,
}

/// One line of a file.
#[derive(Default)]
pub(super) struct Line {
    pub(super) text: String,
    /// The innermost function that it is in.
    pub(super) body: Option<Body>,
    /// Whether it has more of a body than punctuation and assertions.
    pub(super) is_code: bool,
    /// How many operators and literals it has.
    pub(super) operations: usize,
}

/// A block in a body, with the lines that decide whether it runs.
struct Branch {
    extent: RangeInclusive<Position>,
    conditions: Vec<usize>,
}

/// A file's lines and branches.
#[derive(Default)]
pub(super) struct Outline {
    /// By their numbers, so the first is empty.
    pub(super) lines: Vec<Line>,
    /// Inner ones come after outer ones.
    branches: Vec<Branch>,
}

/// What stands around some tokens.
#[derive(Clone, Copy, Default)]
struct Context {
    is_in_body: bool,
    may_follow_failure: bool,
    is_test: bool,
}

impl Outline {
    pub(super) fn new(source: &str) -> Self {
        let mut outline = Outline::default();
        for text in [""].into_iter().chain(source.lines()) {
            let operations =
                text.split_whitespace().filter(|word| OPERATORS.contains(word)).count();
            outline.lines.push(Line { text: text.into(), operations, ..Line::default() });
        }
        // A file that does not lex was not compiled as it is now, and gets no code.
        outline.read(source.parse().unwrap_or_default(), Context::default());
        outline
    }

    /// The lines of the conditions that lead into the innermost block around `position`.
    pub(super) fn conditions(&self, position: Position) -> &[usize] {
        let branch = self.branches.iter().rfind(|branch| branch.extent.contains(&position));
        branch.map_or(&[], |branch| &branch.conditions)
    }

    fn read(&mut self, stream: TokenStream, context: Context) {
        let tokens = Vec::from_iter(stream);
        // Where the item, statement or arm starts that the next block belongs to.
        let mut start = 0;
        let mut conditions = Vec::new();
        for (position, token) in tokens.iter().enumerate() {
            let head = &tokens[start..position];
            match token {
                TokenTree::Punct(punct) => {
                    let ends_arm =
                        punct.as_char() == ',' && context.is_in_body && !has_word(head, "fn");
                    if punct.as_char() == ';' || ends_arm {
                        start = position + 1;
                    }
                }
                TokenTree::Group(_) if is_assertion(head) => {}
                TokenTree::Group(block) if block.delimiter() == Delimiter::Brace => {
                    if !head.first().is_some_and(|first| is_word(first, "else")) {
                        conditions.clear();
                    }
                    let first_line = head.first().unwrap_or(token).span().start().line;
                    conditions.extend(first_line..=block.span().start().line);
                    self.read_block(head, block, &conditions, context);
                    start = position + 1;
                }
                TokenTree::Group(group) => self.read(group.stream(), context),
                _ if !context.is_in_body || is_word(token, "else") => {}
                _ if is_assertion(&tokens[position..tokens.len().min(position + 2)]) => {}
                _ => {
                    let is_literal = matches!(token, TokenTree::Literal(_))
                        || is_word(token, "true")
                        || is_word(token, "false");
                    let line = &mut self.lines[token.span().start().line];
                    line.is_code = true;
                    line.operations += usize::from(is_literal);
                }
            }
        }
    }

    fn read_block(
        &mut self,
        head: &[TokenTree],
        block: &Group,
        conditions: &[usize],
        mut context: Context,
    ) {
        context.is_test |=
            head.iter().any(|token| token.to_string().replace(' ', "") == "[cfg(test)]");
        if has_word(head, "impl") && !has_word(head, "fn") {
            context.may_follow_failure = AFTERMATH.iter().any(|name| {
                head.windows(2).any(|pair| is_word(&pair[0], name) && is_word(&pair[1], "for"))
            });
        }
        let extent = position(block.span().start())..=position(block.span().end());
        if has_word(head, "fn") {
            context.is_in_body = true;
            let lines = extent.start().line..=extent.end().line;
            let Context { may_follow_failure, is_test, .. } = context;
            let body = Body { lines: lines.clone(), may_follow_failure, is_test };
            for line in &mut self.lines[lines] {
                line.body = Some(body.clone());
            }
        } else if context.is_in_body {
            self.branches.push(Branch { extent, conditions: conditions.to_vec() });
        }
        self.read(block.stream(), context);
    }
}

fn position(place: LineColumn) -> Position {
    Position { line: place.line, column: place.column + 1 }
}

fn is_word(token: &TokenTree, wanted: &str) -> bool {
    matches!(token, TokenTree::Ident(word) if word == wanted)
}

fn has_word(tokens: &[TokenTree], wanted: &str) -> bool {
    tokens.iter().any(|token| is_word(token, wanted))
}

/// Whether `tokens` end with the name of an assertion and its `!`.
fn is_assertion(tokens: &[TokenTree]) -> bool {
    let [.., TokenTree::Ident(name), TokenTree::Punct(mark)] = tokens else { return false };
    mark.as_char() == '!' && name.to_string().contains("assert")
}
