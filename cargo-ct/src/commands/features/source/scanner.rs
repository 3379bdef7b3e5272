//! Walking a crate from its root, with the predicates around each piece of code.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use proc_macro2::{Delimiter, Group, Ident, LineColumn, TokenTree};

use super::attributes::Attributes;
use super::files::{Files, Folders};
use super::macros::{self, Branches, Rule};
use super::predicate::Predicate;
use super::tokens::{element_length, inside, is_punct, is_word, string_of};

/// Macros are expanded no deeper, since the rule that would end a recursion may not be understood.
const MAX_EXPANSIONS: usize = 16;

/// A piece of code, and all the predicates around it.
pub(super) struct Piece {
    pub(super) file: Arc<Path>,
    pub(super) range: Range<LineColumn>,
    pub(super) when: Rc<Predicate>,
}

/// What holds for the tokens that are being read.
#[derive(Clone)]
struct Scope {
    when: Rc<Predicate>,
    folders: Rc<Folders>,
    /// The macros whose bodies they are from. A call with such a name is taken for another crate's.
    expanding: Vec<String>,
    expansions: usize,
}

impl Scope {
    fn and(&self, predicate: &Predicate) -> Scope {
        Scope { when: Rc::new(self.when.and(predicate)), ..self.clone() }
    }
}

/// One `macro_rules!`. A name may have several, under different predicates.
#[derive(Clone)]
struct Definition {
    when: Rc<Predicate>,
    rules: Vec<Rule>,
}

#[derive(Default)]
pub(super) struct Scanner {
    files: Files,
    /// The definitions that the previous walk has met, by name.
    macros: HashMap<String, Rc<[Definition]>>,
    /// Those that this walk has met.
    definitions: HashMap<String, Vec<Definition>>,
    /// The files that this walk has read under a predicate.
    visited_files: HashSet<(PathBuf, Rc<Predicate>)>,
    /// The same for the macros that are no wrappers, by name.
    visited_macros: HashSet<(String, Rc<Predicate>)>,
    pieces: Vec<Piece>,
}

impl Scanner {
    /// The pieces of the crate at `root`, which is compiled only `when`.
    pub(super) fn scan_crate(&mut self, root: &Path, when: Predicate) -> Vec<Piece> {
        let scope = Scope {
            when: Rc::new(when),
            folders: Rc::new(Folders::beside(root)),
            expanding: Vec::new(),
            expansions: 0,
        };
        // A macro may be called before it is defined, so the first walk only finds the definitions.
        self.macros.clear();
        self.walk(root, &scope);
        self.walk(root, &scope)
    }

    fn walk(&mut self, root: &Path, scope: &Scope) -> Vec<Piece> {
        self.visited_files.clear();
        self.visited_macros.clear();
        self.file(root, scope);
        self.macros = self.definitions.drain().map(|(name, all)| (name, all.into())).collect();
        std::mem::take(&mut self.pieces)
    }

    fn file(&mut self, path: &Path, scope: &Scope) {
        let is_new = self
            .visited_files
            .insert((path.canonicalize().unwrap_or_default(), scope.when.clone()));
        if is_new {
            let tokens = self.files.tokens(path);
            self.piece(&tokens, scope);
        }
    }

    /// Notes `tokens` as one piece, and reads them.
    fn piece(&mut self, tokens: &[TokenTree], scope: &Scope) {
        self.note(tokens, scope);
        self.code(tokens, scope);
    }

    fn note(&mut self, tokens: &[TokenTree], scope: &Scope) {
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return };
        let Some(file) = self.files.path_of(first.span()) else { return };
        // What a macro has put together may begin in one file and end in another.
        let is_one_file = self.files.path_of(last.span()).as_ref() == Some(&file);
        let end = if is_one_file { last } else { first };
        let range = first.span().start()..end.span().end();
        self.pieces.push(Piece { file, range, when: scope.when.clone() });
    }

    fn code(&mut self, mut tokens: &[TokenTree], scope: &Scope) {
        while !tokens.is_empty() {
            tokens = &tokens[self.next(tokens, scope)..];
        }
    }

    /// Reads what `tokens` begin with, and returns how many that was.
    fn next(&mut self, tokens: &[TokenTree], scope: &Scope) -> usize {
        use TokenTree::{Group, Ident};
        if let Some(attributes) = Attributes::parse(tokens) {
            return attributes.length
                + self.attributed(&attributes, &tokens[attributes.length..], scope);
        }
        match tokens {
            [keyword, Ident(name), body, ..] if is_word(keyword, "mod") => {
                self.module(name, body, None, scope);
                3
            }
            [keyword, _, Ident(name), Group(rules), ..] if is_word(keyword, "macro_rules") => {
                let definition =
                    Definition { when: scope.when.clone(), rules: macros::rules(rules) };
                self.definitions.entry(name.to_string()).or_default().push(definition);
                4
            }
            [Ident(name), bang, Group(input), ..] if is_punct(bang, '!') => {
                self.call(name.to_string(), input, scope);
                3
            }
            [whole @ Group(given), ..] if given.delimiter() == Delimiter::None => {
                self.note(std::slice::from_ref(whole), scope);
                self.code(&inside(given), &Scope { expanding: Vec::new(), ..scope.clone() });
                1
            }
            [Group(group), ..] => {
                self.code(&inside(group), scope);
                1
            }
            _ => 1,
        }
    }

    /// Reads as much of `rest` as `attributes` change the scope of, and returns how many tokens that was.
    fn attributed(&mut self, attributes: &Attributes, rest: &[TokenTree], scope: &Scope) -> usize {
        let inner = attributes.cfg.as_ref().map(|cfg| scope.and(cfg));
        let scope = inner.as_ref().unwrap_or(scope);
        for (attribute, when) in &attributes.conditional {
            self.note(std::slice::from_ref(attribute), &scope.and(when));
        }
        if attributes.cfg.is_none() && attributes.paths.is_empty() {
            return 0;
        }
        let element = if attributes.are_inner { rest } else { &rest[..element_length(rest)] };
        match element {
            [.., keyword, TokenTree::Ident(name), body]
                if is_word(keyword, "mod") && !attributes.are_inner =>
            {
                self.note(element, scope);
                let mut scope = scope.clone();
                for (path, when) in &attributes.paths {
                    self.module(name, body, Some(path), &scope.and(when));
                    scope = scope.and(&when.clone().negated());
                }
                self.module(name, body, None, &scope);
            }
            _ => self.piece(element, scope),
        }
        element.len()
    }

    /// `body` is the module's braces, or the semicolon that stands for its file.
    fn module(&mut self, name: &Ident, body: &TokenTree, path: Option<&str>, scope: &Scope) {
        let name = name.to_string();
        let name = name.trim_start_matches("r#");
        if let TokenTree::Group(items) = body {
            let folders = Rc::new(scope.folders.inline(name, path));
            self.code(&inside(items), &Scope { folders, ..scope.clone() });
        } else {
            let (file, folders) = scope.folders.file_of(name, path);
            self.file(&file, &Scope { folders: Rc::new(folders), ..scope.clone() });
        }
    }

    fn call(&mut self, name: String, input: &Group, scope: &Scope) {
        let tokens = inside(input);
        match (name.as_str(), &tokens[..]) {
            ("cfg", _) => self.note(&tokens, &scope.and(&Predicate::parse(&tokens))),
            ("cfg_if", _) => self.branches(macros::if_branches(&tokens), scope),
            ("cfg_select", _) => self.branches(macros::select_branches(&tokens), scope),
            ("include", [path]) => {
                if let Some(path) = string_of(path)
                    && let Some(here) = self.files.path_of(input.span())
                {
                    self.file(&here.with_file_name(path), scope);
                }
            }
            _ => self.expand(name, input, scope),
        }
    }

    fn branches(&mut self, branches: Branches, scope: &Scope) {
        let mut scope = scope.clone();
        for (predicate, code) in branches {
            self.piece(code, &scope.and(&predicate));
            scope = scope.and(&predicate.negated());
        }
    }

    /// Reads a call of some macro. Unless it is a wrapper of this crate's, its input and its rules
    /// are each taken for plain code.
    fn expand(&mut self, name: String, input: &Group, scope: &Scope) {
        let can_expand = scope.expansions < MAX_EXPANSIONS && !scope.expanding.contains(&name);
        let Some(definitions) = self.macros.get(&name).filter(|_| can_expand).cloned() else {
            return self.code(&inside(input), scope);
        };
        let mut is_input_read = false;
        for definition in definitions.iter() {
            let mut inner = scope.and(&definition.when);
            inner.expanding.push(name.clone());
            inner.expansions += 1;
            if let Some(expansion) = definition.rules.iter().find_map(|rule| rule.wrap(input)) {
                self.code(&expansion, &inner);
                is_input_read = true;
            } else if self.visited_macros.insert((name.clone(), inner.when.clone())) {
                for rule in &definition.rules {
                    self.code(&rule.body, &inner);
                }
            }
        }
        if !is_input_read {
            self.code(&inside(input), scope);
        }
    }
}
