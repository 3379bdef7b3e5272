//! The way from a crate's root to one of its files.

use std::path::Path;

use syn::{Attribute, Item, ItemMod};

use super::predicate;

/// Modules nest no deeper, unless a `#[path]` makes a circle.
const MAX_DEPTH: usize = 16;

pub(super) fn parse(path: &Path) -> Option<syn::File> {
    let source = std::fs::read_to_string(path).ok()?;
    syn::parse_file(&source).ok()
}

/// The attributes of the modules that lead from the crate's `root` to the file `target`. `None` if
/// no plain `mod` items lead there, as when a macro declares one.
pub(super) fn attributes_above(target: &Path, root: &Path) -> Option<Vec<Attribute>> {
    search_file(target, Place { file: root, folder: root.parent()?, depth: 0 })
}

/// Where a module is.
#[derive(Clone, Copy)]
struct Place<'a> {
    /// The file that has its items.
    file: &'a Path,
    /// The folder that has the files of its own modules.
    folder: &'a Path,
    /// How many files lie between the root and it.
    depth: usize,
}

fn search_file(target: &Path, place: Place) -> Option<Vec<Attribute>> {
    if place.file.canonicalize().ok()? == target {
        return Some(Vec::new());
    }
    if place.depth >= MAX_DEPTH {
        return None;
    }
    let file = parse(place.file)?;
    let below = search_items(target, &file.items, place)?;
    Some([file.attrs, below].concat())
}

fn search_items(target: &Path, items: &[Item], place: Place) -> Option<Vec<Attribute>> {
    for item in items {
        if let Item::Mod(module) = item
            && let Some(below) = search_module(target, module, place)
        {
            return Some([module.attrs.clone(), below].concat());
        }
    }
    None
}

fn search_module(target: &Path, module: &ItemMod, parent: Place) -> Option<Vec<Attribute>> {
    let name = module.ident.to_string();
    let folder = &parent.folder.join(name.trim_start_matches("r#"));
    if let Some((_, items)) = &module.content {
        return search_items(target, items, Place { folder, ..parent });
    }
    let depth = parent.depth + 1;
    if let Some(path) = module.attrs.iter().find_map(path_attribute) {
        let file = &parent.file.with_file_name(path);
        return search_file(target, Place { file, folder: file.parent()?, depth });
    }
    let files = [folder.with_extension("rs"), folder.join("mod.rs")];
    files.iter().find_map(|file| search_file(target, Place { file, folder, depth }))
}

fn path_attribute(attribute: &Attribute) -> Option<String> {
    if attribute.path().is_ident("path") { predicate::string_value(&attribute.meta) } else { None }
}
