//! The macros that put code under a `cfg`.
//!
//! Besides `cfg_if!` and `cfg_select!`, many crates have wrappers of their own:
//!
//! ```text
//! macro_rules! cfg_rt { ($($item:item)*) => { $( #[cfg(feature = "rt")] $item )* } }
//! ```
//!
//! A call of one is expanded, with all its input as one `$item`.

use proc_macro2::{Delimiter, Group, TokenTree};

use super::attributes::Attributes;
use super::predicate::Predicate;
use super::tokens::{element_length, inside, is_punct, is_word};

/// One rule of a `macro_rules!`.
#[derive(Clone)]
pub(super) struct Rule {
    pattern: Vec<TokenTree>,
    pub(super) body: Vec<TokenTree>,
}

/// What a variable of a rule stands for in one call.
struct Binding {
    name: String,
    value: TokenTree,
}

/// The rules between the braces of a `macro_rules!`.
pub(super) fn rules(definition: &Group) -> Vec<Rule> {
    let mut rules = Vec::new();
    for rule in inside(definition).split(|token| is_punct(token, ';')) {
        if let [TokenTree::Group(pattern), _, _, TokenTree::Group(body)] = rule {
            rules.push(Rule { pattern: inside(pattern), body: inside(body) });
        }
    }
    rules
}

impl Rule {
    /// What a call with `input` expands to, if this rule takes it whole, but for a first `#![..]`.
    pub(super) fn wrap(&self, input: &Group) -> Option<Vec<TokenTree>> {
        let given = inside(input);
        let mut bindings = Vec::new();
        let (pattern, code) = match (&self.pattern[..], &given[..]) {
            (
                [hash, _, TokenTree::Group(variable), pattern @ ..],
                [given_hash, _, TokenTree::Group(meta), code @ ..],
            ) if is_punct(hash, '#') && is_punct(given_hash, '#') => {
                bindings.push(Binding::new(&inside(variable), &inside(meta), meta)?);
                (pattern, code)
            }
            whole => whole,
        };
        bindings.push(match pattern {
            [dollar, TokenTree::Group(repeated), _] if is_punct(dollar, '$') => {
                Binding::new(&inside(repeated), code, input)?
            }
            single => Binding::new(single, code, input)?,
        });
        Some(substitute(&self.body, &bindings))
    }
}

impl Binding {
    /// `pattern` must be `$name:kind`. The value keeps the place of the group that it is from.
    fn new(pattern: &[TokenTree], value: &[TokenTree], place: &Group) -> Option<Binding> {
        let [dollar, TokenTree::Ident(name), _, _] = pattern else { return None };
        let mut group = Group::new(Delimiter::None, value.iter().cloned().collect());
        group.set_span(place.span());
        is_punct(dollar, '$').then(|| Binding { name: name.to_string(), value: group.into() })
    }
}

/// `body` with its variables replaced, and each repetition written once.
fn substitute(body: &[TokenTree], bindings: &[Binding]) -> Vec<TokenTree> {
    let mut output = Vec::new();
    let mut rest = body;
    while let [token, after @ ..] = rest {
        rest = after;
        match (token, after) {
            (_, [TokenTree::Group(repeated), _, after @ ..]) if is_punct(token, '$') => {
                output.extend(substitute(&inside(repeated), bindings));
                rest = after;
            }
            (_, [name, after @ ..]) if is_punct(token, '$') => {
                let binding = bindings.iter().find(|binding| is_word(name, &binding.name));
                output.push(binding.map_or(name, |binding| &binding.value).clone());
                rest = after;
            }
            (TokenTree::Group(group), _) => {
                let stream = substitute(&inside(group), bindings).into_iter().collect();
                let mut replaced = Group::new(group.delimiter(), stream);
                replaced.set_span(group.span());
                output.push(replaced.into());
            }
            _ => output.push(token.clone()),
        }
    }
    output
}

/// Code, of which the first whose predicate holds is compiled.
pub(super) type Branches<'t> = Vec<(Predicate, &'t [TokenTree])>;

/// Those of `if #[cfg(a)] { … } else if #[cfg(b)] { … } else { … }`.
pub(super) fn if_branches(input: &[TokenTree]) -> Branches<'_> {
    let mut branches = Vec::new();
    for branch in input.split(|token| is_word(token, "else")) {
        let attributes = branch.get(1..).and_then(Attributes::parse);
        let predicate = attributes.and_then(|attributes| attributes.cfg);
        let block = &branch[branch.len().saturating_sub(1)..];
        branches.push((predicate.unwrap_or(Predicate::ALWAYS), block));
    }
    branches
}

/// Those of `a => { … } b => …, _ => { … }`.
pub(super) fn select_branches(mut input: &[TokenTree]) -> Branches<'_> {
    let is_arrow = |pair: &[TokenTree]| is_punct(&pair[0], '=') && is_punct(&pair[1], '>');
    let mut branches = Vec::new();
    while let Some(arrow) = input.windows(2).position(is_arrow) {
        let predicate = match &input[..arrow] {
            [.., wildcard] if is_word(wildcard, "_") => Predicate::ALWAYS,
            [comma, predicate @ ..] if is_punct(comma, ',') => Predicate::parse(predicate),
            predicate => Predicate::parse(predicate),
        };
        let rest = &input[arrow + 2..];
        let (code, later) = rest.split_at(element_length(rest));
        branches.push((predicate, code));
        input = later;
    }
    branches
}
