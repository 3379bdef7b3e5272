//! What counts as a number, in models and in tables alike.

/// `text` as a number, if it is written as one. Words such as `inf` and `NaN` are text.
pub(super) fn number(text: &str) -> Option<f64> {
    let number: f64 = text.parse().ok()?;
    number.is_finite().then_some(number)
}
