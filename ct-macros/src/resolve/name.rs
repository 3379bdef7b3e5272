//! What a factor is a part of, and the ways in which constraints and options refer to it.
//!
//! A part's full path is like `codec.Zip.level` or `limit.Some.0`. Its label keeps the fields, and of
//! the rest only what tells it from the others. A reference may keep more.

use std::collections::BTreeMap;

use ct_core::lean::CollectVec;
use syn::{Expr, ExprMethodCall};

use crate::parse::place::Segment;
use crate::parse::structure::Operand;
use crate::parse::value::Value;
use crate::source::Spelling;

/// Which part of the test's input a factor is.
#[derive(Clone)]
pub(super) enum Name {
    /// A parameter or a generic parameter, or a part of one.
    Path(PartPath),
    /// Whether a parameter with `flags[..]` collects this item.
    Flag { parameter: String, item: Box<Value> },
    /// Two steps of a parameter with `permutation[..]`. Only `before(..)` refers to it.
    Pair { parameter: String },
}

/// The way from a parameter to a part of its value.
#[derive(Clone)]
pub(super) struct PartPath {
    pub(super) parameter: String,
    /// None, for the whole parameter.
    pub(super) segments: Vec<Segment>,
    /// The name that `each![name = ..]` gave it, which also serves alone.
    pub(super) own_name: Option<String>,
}

/// Tokens that may refer to a factor.
pub(super) enum Reference {
    /// `level`, `codec.level`, or a flag on its own: `Options::MATH`.
    Bare(Spelling),
    /// `options.contains(Options::MATH)`.
    Contains {
        parameter: String,
        /// The argument, and if that is `&item`, also the item.
        readings: Vec<Operand>,
    },
}

impl Name {
    pub(super) fn parameter(&self) -> &str {
        match self {
            Name::Path(PartPath { parameter, .. })
            | Name::Flag { parameter, .. }
            | Name::Pair { parameter } => parameter,
        }
    }

    /// Whether it is all of its parameter.
    pub(super) fn is_whole(&self) -> bool {
        matches!(self, Name::Path(path) if path.segments.is_empty())
    }

    /// Whether `reference` could mean this. It may fit other names too.
    pub(super) fn fits(&self, reference: &Reference) -> bool {
        match (self, reference) {
            (Name::Path(path), Reference::Bare(spelling)) => {
                let typed = spelling.to_name();
                path.reached_by(&typed) == Some(path.segments.len()) || path.own_name == Some(typed)
            }
            // Only as it is written: beside `flags[0x1]`, the `1` of `n == 1` is still a number.
            (Name::Flag { item, .. }, Reference::Bare(spelling)) => {
                spelling.is(&item.label) || *spelling == Spelling::of(&item.tokens)
            }
            (Name::Flag { parameter: own, item }, Reference::Contains { parameter, readings }) => {
                own == parameter && readings.iter().any(|reading| item.is_named_by(reading))
            }
            (Name::Path(_), Reference::Contains { .. }) | (Name::Pair { .. }, _) => false,
        }
    }

    /// Whether this is what `typed` names, or a part of that.
    pub(super) fn is_within(&self, typed: &str) -> bool {
        match self {
            Name::Path(path) => path.reached_by(typed).is_some(),
            Name::Flag { parameter, .. } => parameter == typed,
            Name::Pair { .. } => false,
        }
    }
}

impl PartPath {
    pub(super) fn of_parameter(parameter: &str) -> Self {
        PartPath { parameter: parameter.into(), segments: Vec::new(), own_name: None }
    }

    /// How many segments `typed` leads through, if it follows this path. It may skip all but fields.
    fn reached_by(&self, typed: &str) -> Option<usize> {
        let mut words = typed.split('.');
        let first = words.next()?;
        let name = self.parameter.as_str();
        if first != name
            && first != name.trim_start_matches('_')
            && first.strip_prefix('_') != Some(name)
        {
            return None;
        }
        let mut reached = 0;
        for word in words {
            loop {
                let segment = self.segments.get(reached)?;
                reached += 1;
                if text(segment) == word {
                    break;
                }
                if matches!(segment, Segment::Field(_)) {
                    return None;
                }
            }
        }
        Some(reached)
    }

    fn text(&self, detail: Detail) -> String {
        let last_field =
            self.segments.iter().rposition(|segment| matches!(segment, Segment::Field(_)));
        let mut label = self.parameter.clone();
        for (at, segment) in self.segments.iter().enumerate() {
            let is_shown = match (segment, last_field) {
                (Segment::Field(_), _) | (Segment::Position(_), None) => true,
                (Segment::Position(_), Some(field)) if at > field => {
                    detail.positions >= Positions::AfterFields
                }
                (Segment::Position(_), _) => detail.positions == Positions::All,
                (Segment::Variant(_), _) => detail.has_variants,
            };
            if is_shown {
                label += &format!(".{}", text(segment));
            }
        }
        label
    }
}

fn text(segment: &Segment) -> String {
    match segment {
        Segment::Field(name) | Segment::Variant(name) => name.clone(),
        Segment::Position(position) => position.to_string(),
    }
}

/// What a label has beyond the fields.
#[derive(Clone, Copy)]
struct Detail {
    positions: Positions,
    has_variants: bool,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Positions {
    None,
    AfterFields,
    All,
}

/// From the least to the most.
const DETAILS: [Detail; 5] = [
    Detail { positions: Positions::None, has_variants: false },
    Detail { positions: Positions::AfterFields, has_variants: false },
    Detail { positions: Positions::None, has_variants: true },
    Detail { positions: Positions::All, has_variants: false },
    Detail { positions: Positions::All, has_variants: true },
];

/// For each of `paths`, the shortest label that tells it from the others. Those that nothing tells
/// apart, as when one method is called twice, are numbered.
pub(super) fn labels(paths: &[&PartPath]) -> Vec<String> {
    let mut labels = vec![None; paths.len()];
    for detail in DETAILS {
        let texts: Vec<String> = paths.iter().map(|path| path.text(detail)).collect_vec();
        let mut counts = BTreeMap::new();
        for text in &texts {
            *counts.entry(text).or_insert(0) += 1;
        }
        for (label, text) in labels.iter_mut().zip(&texts) {
            if label.is_none() && counts[text] == 1 {
                *label = Some(text.clone());
            }
        }
    }
    let mut taken: Vec<String> = labels.iter().flatten().cloned().collect_vec();
    let mut all = Vec::new();
    for (label, path) in labels.into_iter().zip(paths) {
        all.push(label.unwrap_or_else(|| {
            let mut numbered = (0..).map(|number| format!("{}.{number}", path.text(DETAILS[0])));
            let free =
                numbered.find(|label| !taken.contains(label)).expect("the numbers do not end");
            taken.push(free.clone());
            free
        }));
    }
    all
}

impl Reference {
    pub(super) fn of(expression: &Expr) -> Self {
        match expression {
            Expr::Group(inner) => Self::of(&inner.expr),
            Expr::MethodCall(call) if call.method == "contains" && call.args.len() == 1 => {
                Self::of_contains(call)
            }
            _ => Reference::Bare(Spelling::of(expression)),
        }
    }

    fn of_contains(call: &ExprMethodCall) -> Self {
        let argument = &call.args[0];
        let mut readings = vec![Operand::of(argument)];
        if let Expr::Reference(borrowed) = argument {
            readings.push(Operand::of(&borrowed.expr));
        }
        Reference::Contains { parameter: Spelling::of(&call.receiver).to_name(), readings }
    }
}
