//! The `cfg` predicates around a place in a file.

use proc_macro2::LineColumn;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Item, Meta};

use super::predicate;

/// The predicates under which the macro call or the attribute at `position` is compiled, where
/// `inherited` are the attributes of the modules above `file`. `None` if some may be missing.
pub(super) fn predicates(
    inherited: &[Attribute],
    file: &syn::File,
    position: LineColumn,
) -> Option<Vec<Meta>> {
    let mut finder = Finder { position, predicates: Vec::new(), is_found: false, is_whole: true };
    for attribute in inherited {
        if attribute.path().is_ident("cfg") {
            finder.add_predicate(attribute);
        }
    }
    finder.enter(&file.attrs);
    finder.visit_file(file);
    (finder.is_found && finder.is_whole).then_some(finder.predicates)
}

/// Walks down to a position, and collects the predicates on the way.
struct Finder {
    position: LineColumn,
    predicates: Vec<Meta>,
    /// Whether the walk has reached the position.
    is_found: bool,
    /// Whether all that it went through could be read.
    is_whole: bool,
}

impl Finder {
    fn encloses(&self, node: &dyn Spanned) -> bool {
        let span = node.span();
        (span.start()..span.end()).contains(&self.position)
    }

    /// Takes in the attributes of something that encloses the position.
    fn enter(&mut self, attributes: &[Attribute]) {
        for attribute in attributes {
            let has_position = self.encloses(attribute);
            self.is_found |= has_position;
            // A `cfg_attr` is a condition only on the attributes inside it.
            let path = attribute.path();
            if path.is_ident("cfg") || (has_position && path.is_ident("cfg_attr")) {
                self.add_predicate(attribute);
            }
        }
    }

    fn add_predicate(&mut self, attribute: &Attribute) {
        let arguments = predicate::arguments(&attribute.meta).unwrap_or_default();
        match arguments.into_iter().next() {
            Some(predicate) => self.predicates.push(predicate),
            None => self.is_whole = false,
        }
    }
}

impl<'ast> Visit<'ast> for Finder {
    fn visit_item(&mut self, item: &'ast Item) {
        if !self.encloses(item) {
            return;
        }
        match item {
            Item::Macro(item) => self.enter(&item.attrs),
            Item::Mod(item) => self.enter(&item.attrs),
            Item::Fn(item) => self.enter(&item.attrs),
            Item::Const(item) => self.enter(&item.attrs),
            _ => self.is_whole = false,
        }
        visit::visit_item(self, item);
    }

    fn visit_stmt_macro(&mut self, statement: &'ast syn::StmtMacro) {
        if self.encloses(statement) {
            self.enter(&statement.attrs);
            self.visit_macro(&statement.mac);
        }
    }

    // Only blocks are entered, since other expressions may have attributes in too many places.
    fn visit_expr(&mut self, expression: &'ast Expr) {
        if let Expr::Block(block) = expression
            && self.encloses(block)
        {
            self.enter(&block.attrs);
            self.visit_block(&block.block);
        }
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        self.is_found |= self.encloses(&call.path);
    }
}
