//! What the parts of an ACTS model mean, in whichever format they are written.

use ct_core::Group;

use super::constraint;
use crate::formats::model::constraint::Translator;
use crate::formats::model::parameters::{Parameters, Values};
use crate::formats::model::parsed::{Division, ParsedConstraint, ParsedModel, ParsedValue, Type};
use crate::formats::model::source::{Located, Parsed, Warnings};
use crate::formats::model::syntax::Syntax;

/// A model as far as it has been read. All parameters are added before anything that names them.
pub(super) struct System<'t, 'w> {
    pub(super) parameters: Parameters<'t>,
    pub(super) warnings: &'w mut Warnings<'t>,
    groups: Vec<Group>,
    constraints: Vec<ParsedConstraint<'t>>,
}

/// Some text, and where it stands in the file. There it may be escaped.
#[derive(Clone, Copy)]
pub(super) struct Written<'t, 'a> {
    pub(super) place: &'t str,
    pub(super) text: &'a str,
}

impl<'t> From<&'t str> for Written<'t, 't> {
    fn from(text: &'t str) -> Self {
        Written { place: text, text }
    }
}

/// A parameter, in its parts.
pub(super) struct Parameter<'t, 'a> {
    pub(super) name: Written<'t, 'a>,
    pub(super) declared: Type,
    pub(super) valid: Vec<Written<'t, 'a>>,
    pub(super) invalid: Vec<Written<'t, 'a>>,
}

impl<'t, 'w> System<'t, 'w> {
    pub(super) fn new(syntax: &Syntax, warnings: &'w mut Warnings<'t>) -> Self {
        // ACTS tells upper from lower case, so `a` and `A` may be two values.
        let parameters = Parameters::new(Syntax { case_sensitive: true, ..*syntax });
        System { parameters, warnings, groups: Vec::new(), constraints: Vec::new() }
    }

    pub(super) fn add_parameter(&mut self, parameter: &Parameter<'t, '_>) -> Parsed<'t, ()> {
        let mut values = Values::default();
        for (list, is_invalid) in [(&parameter.valid, false), (&parameter.invalid, true)] {
            for &written in list {
                let label = written.text.trim();
                check_value(label, parameter.declared)
                    .map_err(|why| Located::new(written.place, why))?;
                let value = ParsedValue { names: vec![label.into()], weight: 1, is_invalid };
                values.add(written.place, value, self.warnings)?;
            }
        }
        let Written { place, text: name } = parameter.name;
        if name.trim().is_empty() {
            return Err(Located::new(place, "a parameter needs a name"));
        }
        self.parameters.add(place, name, parameter.declared, values)
    }

    /// Adds the relation at `place`, which asks for this `strength` among its `members`.
    pub(super) fn add_relation(
        &mut self,
        place: &'t str,
        members: &[Written<'t, '_>],
        strength: Written<'t, '_>,
    ) -> Parsed<'t, ()> {
        let strength = read_strength(strength)?;
        let members = members.iter().map(|member| (member.place, member.text));
        let group = self.parameters.group(place, members, strength, "relation", self.warnings)?;
        self.groups.extend(group);
        Ok(())
    }

    pub(super) fn add_constraints(&mut self, all: &[Written<'t, '_>]) -> Parsed<'t, ()> {
        let mut translator = Translator::new(&self.parameters);
        for &Written { place, text } in all {
            let constraint = match place.get(..text.len()).filter(|own| *own == text) {
                Some(own) => translator.translate(&constraint::parse(own)?, self.warnings)?,
                None => translate_decoded(&mut translator, place, text, self.warnings)?,
            };
            self.constraints.extend(constraint);
        }
        Ok(())
    }

    /// The model of this `strength`. `place` is blamed if there is nothing in it.
    pub(super) fn finish(mut self, place: &'t str, strength: usize) -> Parsed<'t, ParsedModel<'t>> {
        if self.parameters.factors.is_empty() {
            return Err(Located::new(place, "the model has no parameters"));
        }
        // A relation only ever adds coverage, where a weaker group would waive some.
        self.groups.retain(|group| group.strength > strength);
        Ok(ParsedModel {
            constraints: self.constraints,
            groups: self.groups,
            ..ParsedModel::new(self.parameters.factors, strength)
        })
    }
}

pub(super) fn read_strength<'t>(written: Written<'t, '_>) -> Parsed<'t, usize> {
    let strength = written.text.trim().parse().ok().filter(|&strength| strength > 0);
    strength.ok_or(Located::new(written.place, "expected a strength, such as 3"))
}

fn check_value(label: &str, declared: Type) -> Result<(), String> {
    let is_truth = label.to_lowercase().parse::<bool>().is_ok();
    match declared {
        _ if label.contains('\n') => Err("a value cannot have a line break".into()),
        Type::Integer if label.parse::<i128>().is_err() => {
            Err(format!("`{label}` is no integer; list each value, or make the type `enum`"))
        }
        Type::Boolean if !is_truth => Err(format!("`{label}` is neither `true` nor `false`")),
        _ => Ok(()),
    }
}

/// Translates `text`, which is not the file's own, and puts all that is said about it at `place`.
fn translate_decoded<'t>(
    translator: &mut Translator,
    place: &'t str,
    text: &str,
    warnings: &mut Warnings<'t>,
) -> Parsed<'t, Option<ParsedConstraint<'t>>> {
    let mut own_warnings = Warnings::default();
    let expression = constraint::parse(text).map_err(|error| error.moved_to(place))?;
    let translated = translator.translate(&expression, &mut own_warnings);
    warnings.add_moved(own_warnings, place);
    let Some(constraint) = translated.map_err(|error| error.moved_to(place))? else {
        return Ok(None);
    };
    let divisions = constraint.divisions.into_iter();
    let divisions = divisions.map(|Division { by_zero, .. }| Division { place, by_zero }).collect();
    Ok(Some(ParsedConstraint { place, condition: constraint.condition, divisions }))
}
