//! The way from a crate's root to one of its files.

use std::path::Path;

use syn::{Attribute, Expr, Item, Lit};

/// Modules nest no deeper, unless a `#[path]` makes a circle.
const MAX_DEPTH: usize = 16;

pub(super) fn parse(path: &Path) -> Option<syn::File> {
    syn::parse_file(&std::fs::read_to_string(path).ok()?).ok()
}

/// The attributes of the modules that lead from `file`, whose own modules are in `folder`, to
/// `target`. `None` if no plain `mod` items lead there, as when a macro declares one.
pub(super) fn attributes_above(
    target: &Path,
    file: &Path,
    folder: &Path,
    depth: usize,
) -> Option<Vec<Attribute>> {
    if file.canonicalize().ok()? == target {
        return Some(Vec::new());
    }
    let parsed = (depth < MAX_DEPTH).then(|| parse(file))??;
    within(target, &parsed.items, file, folder, depth).map(|below| [parsed.attrs, below].concat())
}

fn within(
    target: &Path,
    items: &[Item],
    file: &Path,
    folder: &Path,
    depth: usize,
) -> Option<Vec<Attribute>> {
    items.iter().find_map(|item| {
        let Item::Mod(module) = item else { return None };
        let inner = folder.join(module.ident.to_string().trim_start_matches("r#"));
        let below = match (&module.content, module.attrs.iter().find_map(path_attribute)) {
            (Some((_, items)), _) => within(target, items, file, &inner, depth),
            (None, Some(path)) => attributes_above(
                target,
                &file.with_file_name(&path),
                file.with_file_name(&path).parent()?,
                depth + 1,
            ),
            (None, None) => [inner.with_extension("rs"), inner.join("mod.rs")]
                .iter()
                .find_map(|file| attributes_above(target, file, &inner, depth + 1)),
        };
        Some([module.attrs.clone(), below?].concat())
    })
}

fn path_attribute(attribute: &Attribute) -> Option<String> {
    match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(path), .. })
            if attribute.path().is_ident("path") =>
        {
            Some(path.value())
        }
        _ => None,
    }
}
