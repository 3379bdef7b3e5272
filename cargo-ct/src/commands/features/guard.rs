//! Reading a guard's condition from the `#[cfg]`s around it.
//!
//! One guard can stand for dozens of combinations, and narrowing each would take hundreds of builds.

use std::path::Path;

use cargo_metadata::Package;
use ct_core::{Choice, Condition, Model, Schema};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Lit, Meta, Token};

use super::graph::{Graph, ON};
use super::modules;
use super::verdict::Refusal;

/// The most combinations that one guard is spelled out as.
const MAX_SCHEMAS: usize = 500;

/// When the compiler meets `refusal`. `None` if more than features decide, or the source does not tell.
pub(super) fn condition(
    refusal: &Refusal,
    workspace: &Path,
    package: &Package,
    graph: &Graph,
) -> Option<Condition> {
    let path = workspace.join(&refusal.file).canonicalize().ok()?;
    let mut roots = package.targets.iter().map(|target| target.src_path.as_std_path());
    let attributes =
        roots.find_map(|root| modules::attributes_above(&path, root, root.parent()?, 0))?;
    let (file, mut finder) = (
        modules::parse(&path)?,
        Finder { position: (0, 0), predicates: Vec::new(), is_found: false },
    );
    finder.enter(&attributes);
    (finder.position, finder.is_found) = (refusal.position, false);
    finder.enter(&file.attrs);
    finder.visit_file(&file);
    let conditions =
        finder.predicates.iter().map(|predicate| translate(predicate.as_ref()?, graph));
    conditions
        .collect::<Option<Vec<_>>>()
        .filter(|parts| finder.is_found && !parts.is_empty())
        .map(Condition::all)
}

/// The minimal schemas of the valid rows that meet `condition`, as few as cover them all.
pub(super) fn schemas(model: &Model, condition: &Condition) -> Option<Vec<Schema>> {
    let with = |extra: Vec<Condition>| {
        Model { constraints: [model.constraints.clone(), extra].concat(), ..model.clone() }
            .space()
            .ok()
    };
    let outside = |schemas: &[Schema]| {
        schemas
            .iter()
            .map(|schema| !Condition::contains(schema))
            .chain([condition.clone()])
            .collect()
    };
    let (mut allowed, mut found) = (with(vec![!condition.clone()]), Vec::new());
    while let Some(row) =
        with(outside(&found)).and_then(|mut space| space.complete(&Schema::default()))
    {
        let mut schema = Schema::of_row(&row, 0..row.len());
        // Of two ways to say the same, keep the one whose feature the condition itself names.
        let matters = |choice: &Choice| {
            let mut flipped = row.clone();
            flipped[choice.factor] = ON - choice.value;
            !condition.holds(&flipped)
        };
        let mut choices = schema.choices().to_vec();
        choices.sort_by_key(matters);
        for shorter in choices.iter().map(|choice| choice.factor) {
            let shorter = schema.without(shorter);
            if !allowed.as_mut().is_some_and(|allowed| allowed.is_possible(&shorter)) {
                schema = shorter;
            }
        }
        found.push(schema);
        (found.len() <= MAX_SCHEMAS).then_some(())?;
    }
    for at in (0..found.len()).rev() {
        let schema = found.remove(at);
        found.extend(with(outside(&found)).map(|_| schema));
    }
    found.sort();
    Some(found)
}

/// Collects the predicates of everything that encloses a position.
struct Finder {
    position: (usize, usize),
    /// `None` for one that cannot be read.
    predicates: Vec<Option<Meta>>,
    is_found: bool,
}

impl Finder {
    fn encloses(&self, node: &dyn Spanned) -> bool {
        let (start, end) = (node.span().start(), node.span().end());
        ((start.line, start.column)..(end.line, end.column)).contains(&self.position)
    }

    fn enter(&mut self, attributes: &[Attribute]) {
        for attribute in attributes {
            let is_inside = self.encloses(attribute);
            self.is_found |= is_inside;
            if attribute.path().is_ident("cfg")
                || (is_inside && attribute.path().is_ident("cfg_attr"))
            {
                self.predicates
                    .push(parts(&attribute.meta).and_then(|parts| parts.into_iter().next()));
            }
        }
    }
}

impl<'ast> Visit<'ast> for Finder {
    fn visit_item(&mut self, item: &'ast syn::Item) {
        if !self.encloses(item) {
            return;
        }
        match item {
            syn::Item::Macro(item) => self.enter(&item.attrs),
            syn::Item::Mod(item) => self.enter(&item.attrs),
            syn::Item::Fn(item) => self.enter(&item.attrs),
            syn::Item::Const(item) => self.enter(&item.attrs),
            _ => self.predicates.push(None),
        }
        visit::visit_item(self, item);
    }

    fn visit_stmt_macro(&mut self, statement: &'ast syn::StmtMacro) {
        if self.encloses(statement) {
            self.enter(&statement.attrs);
            self.visit_macro(&statement.mac);
        }
    }

    // An expression may have attributes in too many places.
    fn visit_expr(&mut self, expression: &'ast Expr) {
        match expression {
            Expr::Block(block) if self.encloses(block) => {
                self.enter(&block.attrs);
                self.visit_block(&block.block);
            }
            _ => {}
        }
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        self.is_found |= self.encloses(&call.path);
    }
}

fn parts(meta: &Meta) -> Option<Punctuated<Meta, Token![,]>> {
    meta.require_list().ok()?.parse_args_with(Punctuated::parse_terminated).ok()
}

fn translate(predicate: &Meta, graph: &Graph) -> Option<Condition> {
    let inner =
        || parts(predicate)?.iter().map(|part| translate(part, graph)).collect::<Option<Vec<_>>>();
    match (predicate.path().get_ident()?.to_string().as_str(), predicate) {
        ("all", _) => inner().map(Condition::all),
        ("any", _) => inner().map(Condition::any),
        ("not", _) => inner().map(|parts| !Condition::all(parts)),
        ("docsrs", _) => Some(Condition::constant(false)),
        ("feature", Meta::NameValue(pair)) => match &pair.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(name), .. }) => Some(graph.is_on(&name.value())),
            _ => None,
        },
        _ => None,
    }
}
