//! What the attributes before an element say about when it is compiled.

use proc_macro2::{Delimiter, Group, TokenTree};

use super::predicate::Predicate;
use super::tokens::{inside, is_punct, split_at_commas, string_of};

/// Some attributes in a row: all outer, or all inner.
pub(super) struct Attributes {
    /// How many tokens they are.
    pub(super) length: usize,
    /// Whether they are about all that follows them, as `#![cfg(..)]` is.
    pub(super) are_inner: bool,
    /// Their `cfg`s, if they have any.
    pub(super) cfg: Option<Predicate>,
    /// The inside of each `cfg_attr`, and when it applies.
    pub(super) conditional: Vec<(TokenTree, Predicate)>,
    /// Each `path`, and when it applies.
    pub(super) paths: Vec<(String, Predicate)>,
}

impl Attributes {
    /// Those that `tokens` begin with, if any.
    pub(super) fn parse(tokens: &[TokenTree]) -> Option<Attributes> {
        let (_, are_inner) = first_attribute(tokens)?;
        let mut attributes = Attributes {
            length: 0,
            are_inner,
            cfg: None,
            conditional: Vec::new(),
            paths: Vec::new(),
        };
        while let Some((brackets, is_inner)) = first_attribute(&tokens[attributes.length..])
            && is_inner == are_inner
        {
            attributes.length += if is_inner { 3 } else { 2 };
            attributes.add(&inside(brackets), &Predicate::ALWAYS);
        }
        Some(attributes)
    }

    /// Takes in one attribute, which applies only `when`.
    fn add(&mut self, attribute: &[TokenTree], when: &Predicate) {
        match attribute {
            [TokenTree::Ident(name), TokenTree::Group(arguments)] if name == "cfg" => {
                let mut cfg = Predicate::parse(&inside(arguments));
                if *when != Predicate::ALWAYS {
                    cfg = Predicate::Any(vec![when.clone().negated(), cfg]);
                }
                self.cfg = Some(self.cfg.take().unwrap_or(Predicate::ALWAYS).and(&cfg));
            }
            [TokenTree::Ident(name), whole @ TokenTree::Group(arguments)] if name == "cfg_attr" => {
                let arguments = inside(arguments);
                let mut parts = split_at_commas(&arguments);
                let when = when.and(&Predicate::parse(parts.next().unwrap_or_default()));
                self.conditional.push((whole.clone(), when.clone()));
                for inner in parts {
                    self.add(inner, &when);
                }
            }
            [TokenTree::Ident(name), _, value] if name == "path" => {
                self.paths.extend(string_of(value).map(|path| (path, when.clone())));
            }
            _ => {}
        }
    }
}

/// The brackets of the attribute that `tokens` begin with, and whether it is an inner one.
fn first_attribute(tokens: &[TokenTree]) -> Option<(&Group, bool)> {
    let (hash, brackets, is_inner) = match tokens {
        [hash, TokenTree::Group(brackets), ..] => (hash, brackets, false),
        [hash, bang, TokenTree::Group(brackets), ..] if is_punct(bang, '!') => {
            (hash, brackets, true)
        }
        _ => return None,
    };
    let is_attribute = is_punct(hash, '#') && brackets.delimiter() == Delimiter::Bracket;
    is_attribute.then_some((brackets, is_inner))
}
