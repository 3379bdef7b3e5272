//! A parameter's values, or a literal, in each of the ways in which they may be compared.

use ct_core::FactorId;
use num_rational::BigRational;

use super::decimal;
use super::expression::Relation;
use super::scale::{Scale, Version};
use crate::formats::model::parsed::{ParsedFactor, Type};
use crate::formats::model::syntax::Syntax;

const UNCLEAR: &str = "this depends on whether the values are versions or decimals; for versions, \
    list them in ascending order or compare with text such as \"3.10\", and for decimals, write \
    all with as many digits after the point";

const MIXED: &str = "not all of the values are versions, and in the order of text 3.9 comes after \
    3.10; list the values that are meant";

/// One side of a comparison. A literal has one value. A list is `None` unless all can be read so.
pub(super) struct Operand {
    /// `None` for a literal.
    pub(super) factor: Option<FactorId>,
    pub(super) count: usize,
    pub(super) scale: Scale,
    /// In the form in which names are compared.
    pub(super) texts: Option<Vec<String>>,
    pub(super) numbers: Option<Vec<BigRational>>,
    pub(super) are_integers: bool,
    versions: Option<Vec<Version>>,
    pub(super) truths: Option<Vec<bool>>,
}

impl Operand {
    /// `labels`, read in every way that they can be.
    fn of(labels: &[&str], syntax: &Syntax) -> Self {
        let decimals: Option<Vec<_>> = labels.iter().map(|label| decimal::parse(label)).collect();
        let are_integers = decimals.iter().flatten().all(|decimal| decimal.is_integer);
        let numbers: Option<Vec<_>> =
            decimals.map(|decimals| decimals.into_iter().map(|decimal| decimal.value).collect());
        let versions: Option<Vec<_>> = labels.iter().map(|label| Version::parse(label)).collect();
        Operand {
            factor: None,
            count: labels.len(),
            scale: Scale::of(labels, numbers.as_deref(), versions.as_deref()),
            texts: Some(labels.iter().map(|label| syntax.key(label)).collect()),
            numbers,
            are_integers,
            versions,
            truths: labels.iter().map(|label| label.to_lowercase().parse().ok()).collect(),
        }
    }

    pub(super) fn of_factor(id: FactorId, factor: &ParsedFactor, syntax: &Syntax) -> Self {
        let labels: Vec<&str> = factor.values.iter().map(|value| value.label()).collect();
        let mut operand = Operand { factor: Some(id), ..Operand::of(&labels, syntax) };
        let has_hexadecimal = labels.iter().any(|label| decimal::hexadecimal(label).is_some());
        // A number in quotes is most likely a slip, and would be compared letter by letter.
        if operand.scale == Scale::Numbers && factor.declared != Type::Enum && !has_hexadecimal {
            operand.texts = None;
        }
        if factor.declared == Type::Inferred {
            operand.truths = None;
        }
        operand
    }

    pub(super) fn of_numeral(numeral: &str, syntax: &Syntax) -> Self {
        let operand = Operand::of(&[numeral], syntax);
        let scale = if operand.numbers.is_some() { Scale::Numbers } else { Scale::Versions };
        Operand { scale, texts: None, ..operand }
    }

    pub(super) fn of_text(text: &str, syntax: &Syntax) -> Self {
        let mut operand = Operand::of(&[text], syntax);
        operand.scale = Scale::Text;
        if decimal::hexadecimal(text).is_none() {
            operand.numbers = None;
        }
        operand
    }

    fn is_quoted(&self) -> bool {
        self.factor.is_none() && self.scale == Scale::Text
    }

    /// For each of these values and each of `right`'s in turn, whether `relation` holds.
    pub(super) fn compare(
        &self,
        relation: Relation,
        right: &Operand,
    ) -> Result<Vec<bool>, &'static str> {
        let has_scale = |scale| self.scale == scale || right.scale == scale;
        let is_quoted = self.is_quoted() || right.is_quoted();
        let as_texts = || table(&self.texts, relation, &right.texts);
        let as_versions = || table(&self.versions, relation, &right.versions);

        if let Some(holds) = table(&self.truths, relation, &right.truths) {
            return Ok(holds);
        }
        if is_quoted
            && relation.is_equality()
            && let Some(holds) = as_texts()
        {
            return Ok(holds);
        }
        let are_versions = has_scale(Scale::Versions) || (is_quoted && has_scale(Scale::Unclear));
        if are_versions && let Some(holds) = as_versions() {
            return Ok(holds);
        }
        if let Some(holds) = table(&self.numbers, relation, &right.numbers) {
            let may_be_versions = has_scale(Scale::Unclear);
            let is_ambiguous = may_be_versions && as_versions().is_some_and(|other| other != holds);
            return if is_ambiguous { Err(UNCLEAR) } else { Ok(holds) };
        }
        let holds = as_texts().ok_or(self.mismatch(right))?;
        if self.misorders_versions(relation, right) { Err(MIXED) } else { Ok(holds) }
    }

    /// Whether some of these texts and `right`'s are versions, for which `relation` then means another thing.
    fn misorders_versions(&self, relation: Relation, right: &Operand) -> bool {
        let [lefts, rights] = [self, right].map(|operand| {
            let dotted = operand.texts.iter().flatten().filter(|text| text.contains('.'));
            Vec::from_iter(dotted.filter_map(|text| Some((text, Version::parse(text)?))))
        });
        !relation.is_equality()
            && lefts.iter().any(|left| {
                rights.iter().any(|right| {
                    relation.0(left.0.cmp(right.0)) != relation.0(left.1.cmp(&right.1))
                })
            })
    }

    /// Why this cannot be compared with `right`.
    fn mismatch(&self, right: &Operand) -> &'static str {
        match (self.factor.and(Some(self.scale)), right.scale) {
            (Some(Scale::Numbers), Scale::Text) => {
                "the parameter's values are all numbers, and this is text"
            }
            (Some(Scale::Text), _) => "the parameter's values are text, and this is a number",
            _ => "numbers, versions and text cannot be compared with each other",
        }
    }
}

fn table<T: Ord>(
    lefts: &Option<Vec<T>>,
    relation: Relation,
    rights: &Option<Vec<T>>,
) -> Option<Vec<bool>> {
    let rights = rights.as_ref()?;
    let mut holds = Vec::new();
    for left in lefts.as_ref()? {
        holds.extend(rights.iter().map(|right| relation.0(left.cmp(right))));
    }
    Some(holds)
}
