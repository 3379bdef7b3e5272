//! The XML format, in which ACTS saves a system.
//!
//! ```xml
//! <System name="disks">
//!   <Parameters>
//!     <Parameter name="Size" type="0">
//!       <values><value>10</value><value>100</value></values>
//!       <invalidValues><invalidValue>-1</invalidValue></invalidValues>
//!     </Parameter>
//!   </Parameters>
//!   <Relations><Relation Strength="3" Default="false"><Parameter name="Size"/></Relation></Relations>
//!   <Constraints><Constraint text="Size &gt; 10"/></Constraints>
//! </System>
//! ```

use roxmltree::{Document, Node};

use super::system::{Parameter, System, Written, read_strength};
use crate::formats::model::parsed::{ParsedModel, Type};
use crate::formats::model::source::{Located, Parsed, Source, Warnings};
use crate::formats::model::syntax::Syntax;
use crate::formats::text_file::has_extension;
use crate::message::hint;

/// The elements that `System` may have. The last three only tell of earlier results.
const PARTS: [&str; 7] = [
    "Parameters",
    "Relations",
    "Constraints",
    "Testset",
    "Header",
    "OutputParameters",
    "Stat-Data",
];

/// Whether `source` is XML, by its extension or by its start.
pub(crate) fn is_in(source: &Source) -> bool {
    let start = source.text.trim_start();
    has_extension(source.path, "xml") || start.starts_with("<?xml") || start.starts_with("<System")
}

/// Reads a whole file. Its default relation has the strength if none is `asked` for, or else `usual` does.
pub(crate) fn read<'t>(
    source: &Source<'t>,
    syntax: &Syntax,
    asked: Option<usize>,
    usual: usize,
    warnings: &mut Warnings<'t>,
) -> Parsed<'t, ParsedModel<'t>> {
    let document = parse(source.text.trim_start())?;
    let root = document.root_element();
    if !is_named(root, "System") {
        return Err(Located::new(place(root), "expected `<System>`, as ACTS writes it"));
    }
    check_children(root, &PARTS)?;

    let mut system = System::new(syntax, warnings);
    for node in items(root, "Parameters", &["Parameter"])? {
        system.add_parameter(&parameter(node)?)?;
    }
    let mut strength = asked;
    for node in items(root, "Relations", &["Relation"])? {
        let own_strength = attribute(node, "Strength")?;
        let is_default = attribute(node, "Default").is_ok_and(|flag| flag.text == "true");
        if is_default {
            strength = strength.or(Some(read_strength(own_strength)?));
            continue;
        }
        check_children(node, &["Parameter"])?;
        let members: Parsed<Vec<_>> = elements(node).map(|node| attribute(node, "name")).collect();
        system.add_relation(place(node), &members?, own_strength)?;
    }
    let constraints = items(root, "Constraints", &["Constraint"])?;
    let texts: Parsed<Vec<_>> = constraints.iter().map(|&node| attribute(node, "text")).collect();
    system.add_constraints(&texts?)?;
    let model = system.finish(place(root), strength.unwrap_or(usual))?;
    Ok(ParsedModel { test_set: test_set(root), ..model })
}

fn parse(text: &str) -> Parsed<'_, Document<'_>> {
    Document::parse(text).map_err(|error| {
        let position = error.pos();
        let line = text.lines().nth(position.row as usize - 1).unwrap_or(&text[text.len()..]);
        let column = line.char_indices().nth(position.col as usize - 1);
        let place = match error {
            // These have no position of their own.
            roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
                &text[text.trim_end().len()..]
            }
            _ => &line[column.map_or(line.len(), |(at, _)| at)..],
        };
        Located::new(place, format!("this is not well-formed XML: {error}"))
    })
}

fn parameter<'t, 'a>(node: Node<'a, 't>) -> Parsed<'t, Parameter<'t, 'a>> {
    let code = attribute(node, "type")?;
    let declared = match code.text.trim() {
        "0" | "3" => Type::Integer,
        "1" => Type::Enum,
        "2" => Type::Boolean,
        _ => {
            let message = "the types are 0 (a number), 1 (an enum), 2 (a Boolean) and 3 (a range)";
            return Err(Located::new(code.place, message));
        }
    };
    check_children(node, &["values", "invalidValues", "basechoices"])?;
    let valid = items(node, "values", &["value"])?;
    let invalid = items(node, "invalidValues", &["invalidValue", "value"])?;
    let mut invalid: Vec<Written> = invalid.into_iter().map(content).collect::<Parsed<_>>()?;
    // An empty element stands in a list that has nothing.
    invalid.retain(|value| !value.text.trim().is_empty());
    let valid = valid.into_iter().map(content).collect::<Parsed<_>>()?;
    Ok(Parameter { name: attribute(node, "name")?, declared, valid, invalid })
}

/// The test cases as CSV under their header, each on the line that it has in the file.
fn test_set(root: Node) -> Option<String> {
    let text = root.document().input_text();
    let cases = Vec::from_iter(elements(children(root, "Testset").next()?));
    cases.first()?;
    let mut table = children(root, "Header").next().map(csv_line).unwrap_or_default();
    let mut counted = 0;
    for case in cases {
        let start = case.range().start;
        table += &"\n".repeat(text[counted..start].matches('\n').count().max(1));
        table += &csv_line(case);
        counted = start;
    }
    Some(table)
}

/// The values of a test case but the first, which is its number.
fn csv_line(case: Node) -> String {
    let cells = elements(case).skip(1).map(|cell| cell.text().unwrap_or_default().trim());
    Vec::from_iter(cells.map(|cell| format!("\"{}\"", cell.replace('"', "\"\"")))).join(",")
}

/// The elements in each `list` of `parent`, which must have one of these `names`.
fn items<'t, 'a>(
    parent: Node<'a, 't>,
    list: &'static str,
    names: &[&str],
) -> Parsed<'t, Vec<Node<'a, 't>>> {
    let mut items = Vec::new();
    for list in children(parent, list) {
        check_children(list, names)?;
        items.extend(elements(list));
    }
    Ok(items)
}

/// Refuses an element or text that would go unread, since it may be a misspelled constraint.
fn check_children<'t>(parent: Node<'_, 't>, names: &[&str]) -> Parsed<'t, ()> {
    let is_stray =
        |node: &Node| node.is_text() && node.text().is_some_and(|text| !text.trim().is_empty());
    if let Some(text) = parent.children().find(is_stray).filter(|_| !names.is_empty()) {
        return Err(Located::new(
            place(text).trim_start(),
            format!("this needs a `<{}>`", names[0]),
        ));
    }
    let is_known = |node: &Node| names.iter().any(|name| is_named(*node, name));
    let Some(stranger) = elements(parent).find(|node| !is_known(node)) else { return Ok(()) };
    let name = stranger.tag_name().name();
    let hint = hint(name, names.iter().copied());
    let message = format!("`{}` has no element `{name}`{hint}", parent.tag_name().name());
    Err(Located::new(place(stranger), message))
}

fn children<'t, 'a>(
    parent: Node<'a, 't>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 't>> {
    elements(parent).filter(move |node| is_named(*node, name))
}

fn elements<'t, 'a>(parent: Node<'a, 't>) -> impl Iterator<Item = Node<'a, 't>> {
    parent.children().filter(Node::is_element)
}

fn is_named(node: Node, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}

fn attribute<'t, 'a>(node: Node<'a, 't>, name: &str) -> Parsed<'t, Written<'t, 'a>> {
    let found = node.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case(name));
    let found =
        found.ok_or_else(|| Located::new(place(node), format!("this needs `{name}=\"…\"`")))?;
    let place = &node.document().input_text()[found.range_value()];
    Ok(Written { place, text: found.value() })
}

/// The text in `node`, which must be in one piece.
fn content<'t, 'a>(node: Node<'a, 't>) -> Parsed<'t, Written<'t, 'a>> {
    check_children(node, &[])?;
    let pieces = node.children().filter(Node::is_text).filter_map(|piece| piece.text());
    let mut pieces = pieces.filter(|text| !text.trim().is_empty());
    let text = pieces.next().unwrap_or_default();
    if pieces.next().is_some() {
        return Err(Located::new(place(node), "a comment cannot stand within a value"));
    }
    Ok(Written { place: place(node), text })
}

fn place<'t>(node: Node<'_, 't>) -> &'t str {
    &node.document().input_text()[node.range()]
}
