//! The source files of a package as tokens, and where a module's file is.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use proc_macro2::{Span, TokenStream, TokenTree};

/// The files that have been read.
#[derive(Default)]
pub(super) struct Files {
    tokens: HashMap<PathBuf, Rc<[TokenTree]>>,
    /// Each file's path, by the name that the lexer has given it.
    paths: HashMap<String, Arc<Path>>,
}

impl Files {
    /// A file that is missing or is not Rust has no tokens. If a build needs it, that will say so.
    pub(super) fn tokens(&mut self, path: &Path) -> Rc<[TokenTree]> {
        let path = path.canonicalize().unwrap_or_default();
        if let Some(tokens) = self.tokens.get(&path) {
            return tokens.clone();
        }
        let text = std::fs::read_to_string(&path).unwrap_or_default();
        let tokens: Rc<[TokenTree]> =
            text.parse::<TokenStream>().unwrap_or_default().into_iter().collect();
        if let Some(token) = tokens.first() {
            self.paths.insert(token.span().file(), path.as_path().into());
        }
        self.tokens.insert(path, tokens.clone());
        tokens
    }

    /// The file that `span` is in.
    pub(super) fn path_of(&self, span: Span) -> Option<Arc<Path>> {
        self.paths.get(&span.file()).cloned()
    }
}

/// Where the modules that some code declares have their files.
#[derive(Clone)]
pub(super) struct Folders {
    /// For those without a `#[path]`.
    children: PathBuf,
    /// What a `#[path]` is relative to.
    base: PathBuf,
}

impl Folders {
    /// Those of a crate's root, of a `mod.rs`, or of a file that a `#[path]` names.
    pub(super) fn beside(file: &Path) -> Folders {
        let folder = file.parent().unwrap_or(file);
        Folders { children: folder.into(), base: folder.into() }
    }

    /// Those inside `mod name { … }`.
    pub(super) fn inline(&self, name: &str, path: Option<&str>) -> Folders {
        let folder = path.map_or_else(|| self.children.join(name), |path| self.base.join(path));
        Folders { children: folder.clone(), base: folder }
    }

    /// The file of `mod name;`, and its folders.
    pub(super) fn file_of(&self, name: &str, path: Option<&str>) -> (PathBuf, Folders) {
        let children = self.children.join(name);
        let flat = children.with_extension("rs");
        if path.is_none() && flat.exists() {
            return (flat, Folders { children, base: self.children.clone() });
        }
        let file = path.map_or_else(|| children.join("mod.rs"), |path| self.base.join(path));
        let folders = Folders::beside(&file);
        (file, folders)
    }
}
