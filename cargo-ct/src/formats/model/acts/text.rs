//! The text format: sections, with one item to a line.
//!
//! ```text
//! [System]
//! Name: disks
//! [Parameter]
//! Size (int) : [10], 100, 1000 ; -1         a base choice, and an invalid value
//! Format (enum) : quick, slow
//! [Relation]
//! R1 : (Size, Format, 2)
//! [Constraint]
//! Format = "slow" => Size * 2 < 500
//! [Test Set]
//! Size, Format
//! 10, *
//! ```

use super::system::{Parameter, System, Written};
use crate::formats::model::parsed::{ParsedModel, Type};
use crate::formats::model::source::{Located, Parsed, Source, Warnings};
use crate::formats::model::syntax::Syntax;

#[derive(Clone, Copy, PartialEq)]
enum Section {
    System,
    Parameter,
    Relation,
    Constraint,
    TestSet,
}

/// The lines of a file, each with the section that it is in.
struct Sections<'t>(Vec<(Section, &'t str)>);

/// Whether `text` starts with a section of this format.
pub(crate) fn is_in(text: &str) -> bool {
    let is_content = |line: &&str| !line.is_empty() && !is_comment(line);
    text.lines().map(str::trim).find(is_content).and_then(Section::headed).is_some()
}

/// Reads a whole file.
pub(crate) fn read<'t>(
    source: &Source<'t>,
    syntax: &Syntax,
    strength: usize,
    warnings: &mut Warnings<'t>,
) -> Parsed<'t, ParsedModel<'t>> {
    let sections = Sections::of(source.text)?;
    let mut system = System::new(syntax, warnings);
    if let Some(line) = sections.items(Section::System).find(|line| !is_name(line)) {
        return Err(Located::new(line, "expected `Name: …`, or the section `[Parameter]`"));
    }
    for line in sections.lines(Section::Parameter) {
        if !is_comment(line) {
            let parameter = parameter(line)?;
            if let Some(empty) = parameter.valid.last().filter(|value| value.text.is_empty()) {
                system.warnings.add(empty.place, "this value is the empty text");
            }
            system.add_parameter(&parameter)?;
        } else if let Ok(parameter) = parameter(line.trim_start_matches(['-', '#'])) {
            system.parameters.comment_out(parameter.name.text);
        }
    }
    for line in sections.items(Section::Relation) {
        let (strength, members) = relation(line)?;
        system.add_relation(line, &members, strength)?;
    }
    let constraints: Vec<Written> =
        sections.items(Section::Constraint).map(Written::from).collect();
    system.add_constraints(&constraints)?;
    let model = system.finish(source.text, strength)?;
    Ok(ParsedModel { test_set: sections.test_set(), ..model })
}

impl Section {
    /// The section that `line` is the heading of.
    fn headed(line: &str) -> Option<Self> {
        let name = heading(line)?.replace(char::is_whitespace, "").to_lowercase();
        match name.trim_end_matches('s') {
            "system" => Some(Section::System),
            "parameter" => Some(Section::Parameter),
            "relation" => Some(Section::Relation),
            "constraint" => Some(Section::Constraint),
            "testset" => Some(Section::TestSet),
            _ => None,
        }
    }
}

/// The `name` of a line that is `[name]`, and perhaps a comment.
fn heading(line: &str) -> Option<&str> {
    let (name, rest) = line.strip_prefix('[')?.split_once(']')?;
    (rest.is_empty() || is_comment(rest.trim())).then_some(name)
}

impl<'t> Sections<'t> {
    fn of(text: &'t str) -> Parsed<'t, Self> {
        let mut lines = Vec::new();
        let mut section = Section::System;
        for line in text.lines().map(str::trim) {
            if heading(line).is_none() {
                lines.push((section, line));
                continue;
            }
            let message = "the sections are `[System]`, `[Parameter]`, `[Relation]`, \
                           `[Constraint]` and `[Test Set]`";
            section = Section::headed(line).ok_or(Located::new(line, message))?;
            lines.push((section, ""));
        }
        Ok(Sections(lines))
    }

    /// The lines of `section` that are not blank.
    fn lines(&self, section: Section) -> impl Iterator<Item = &'t str> {
        let own = self.0.iter().filter(move |(own, _)| *own == section);
        own.map(|&(_, line)| line).filter(|line| !line.is_empty())
    }

    /// Those of them that are no comments.
    fn items(&self, section: Section) -> impl Iterator<Item = &'t str> {
        self.lines(section).filter(|line| !is_comment(line))
    }

    /// The file with all lines emptied but those of its test set, so that these keep their numbers.
    fn test_set(&self) -> Option<String> {
        self.items(Section::TestSet).next()?;
        let mut table = String::new();
        for &(section, line) in &self.0 {
            if section == Section::TestSet && !is_comment(line) {
                table += line;
            }
            table.push('\n');
        }
        Some(table)
    }
}

fn is_comment(line: &str) -> bool {
    line.starts_with("--") || line.starts_with('#')
}

fn is_name(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, _)| key.trim().eq_ignore_ascii_case("name"))
}

/// Reads `Size (int) : 10, 100 ; -1`.
fn parameter(line: &str) -> Parsed<'_, Parameter<'_, '_>> {
    let expected = "expected a parameter with its type and values, such as `Size (int) : 1, 10`";
    let (head, list) = line.split_once(':').ok_or(Located::new(line, expected))?;
    let typed = head.trim_end().strip_suffix(')').and_then(|head| head.rsplit_once('('));
    let (name, declared) = match typed {
        Some((name, declared)) => (name, type_named(declared)?),
        None if line.contains(['=', '<', '>', '&', '|']) => {
            return Err(Located::new(
                line,
                "this needs a type, or the heading `[Constraint]` above it",
            ));
        }
        None => (head, Type::Enum),
    };
    let (valid, invalid) = list.split_once(';').unwrap_or((list, ""));
    Ok(Parameter { name: name.into(), declared, valid: values(valid), invalid: values(invalid) })
}

fn type_named(name: &str) -> Parsed<'_, Type> {
    match name.trim().to_lowercase().as_str() {
        "int" | "integer" | "number" | "range" => Ok(Type::Integer),
        "enum" => Ok(Type::Enum),
        "boolean" | "bool" => Ok(Type::Boolean),
        _ => Err(Located::new(name, "the types are `int`, `enum` and `boolean`")),
    }
}

fn values(list: &str) -> Vec<Written<'_, '_>> {
    if list.trim().is_empty() {
        return Vec::new();
    }
    let mut values = Vec::new();
    for item in list.split(',').map(str::trim) {
        // Brackets mark a base choice, which plays no part in a covering array.
        let base_choice = item.strip_prefix('[').and_then(|item| item.strip_suffix(']'));
        values.push(base_choice.unwrap_or(item).into());
    }
    values
}

/// The strength and the members of `R1 : (A, B, C, 3)`.
fn relation(line: &str) -> Parsed<'_, (Written<'_, '_>, Vec<Written<'_, '_>>)> {
    let list = line.split_once('(').and_then(|(_, rest)| rest.strip_suffix(')'));
    let parts = list.and_then(|list| list.rsplit_once(','));
    let (members, strength) =
        parts.ok_or(Located::new(line, "a relation is written `R1 : (A, B, C, 3)`"))?;
    Ok((strength.trim().into(), members.split(',').map(|name| name.trim().into()).collect()))
}
