//! Whether a parameter's values are text, numbers or versions.
//!
//! `3.9` and `3.10` could be either of the last two, and the order in which they are listed tells.

use num_rational::BigRational;

/// What some values are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scale {
    Text,
    Numbers,
    Versions,
    /// Numbers or versions. A comparison is refused if it matters which.
    Unclear,
}

/// Numbers with points between them. Zeros at the end do not count, so `4` is `4.0`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version(Vec<u64>);

impl Version {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut parts = Vec::new();
        for part in text.split('.') {
            let is_unsigned = !part.starts_with('+');
            parts.push(part.parse().ok().filter(|_| is_unsigned)?);
        }
        while parts.last() == Some(&0) {
            parts.pop();
        }
        Some(Version(parts))
    }
}

impl Scale {
    /// That of `labels`, given what they are as numbers and as versions if all can be read so.
    pub(super) fn of(
        labels: &[&str],
        numbers: Option<&[BigRational]>,
        versions: Option<&[Version]>,
    ) -> Self {
        match (numbers, versions) {
            (None, None) => Scale::Text,
            (None, Some(_)) => Scale::Versions,
            (Some(_), None) => Scale::Numbers,
            (Some(numbers), Some(versions)) => Scale::by_order(labels, numbers, versions),
        }
    }

    fn by_order(labels: &[&str], numbers: &[BigRational], versions: &[Version]) -> Self {
        match (is_in_order(numbers), is_in_order(versions)) {
            (true, false) => return Scale::Numbers,
            (false, true) => return Scale::Versions,
            _ => {}
        }
        let has_idle_zero = labels.iter().any(|label| ends_in_idle_zero(label));
        let rises_as_versions_only = rises(versions) && !rises(numbers);
        let are_fractions = labels.iter().all(|label| label.starts_with("0."));
        if has_idle_zero && rises_as_versions_only {
            Scale::Versions
        } else if has_idle_zero || (rises_as_versions_only && !are_fractions) {
            Scale::Unclear
        } else {
            Scale::Numbers
        }
    }
}

/// Whether `label` is like `3.10`, whose zero a decimal would not need.
fn ends_in_idle_zero(label: &str) -> bool {
    label.split_once('.').is_some_and(|(_, digits)| digits.len() > 1 && digits.ends_with('0'))
}

fn rises<T: Ord>(values: &[T]) -> bool {
    values.is_sorted_by(|a, b| a < b)
}

fn is_in_order<T: Ord>(values: &[T]) -> bool {
    rises(values) || values.is_sorted_by(|a, b| a > b)
}
