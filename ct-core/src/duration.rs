//! Time limits as people write them.

use std::time::Duration;

/// Reads a time limit such as `500ms`, `30s`, `1.5m` or `1h`.
///
/// # Errors
/// A message that says what is expected, if `text` is not a positive number and a unit.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = match unit.trim() {
        "ms" => Some(0.001),
        "s" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        _ => None,
    };
    let seconds = number.trim().parse::<f64>().ok().zip(unit).map(|(number, unit)| number * unit);
    let limit =
        seconds.filter(|seconds| (0.001..1e9).contains(seconds)).map(Duration::from_secs_f64);
    limit.ok_or_else(|| {
        format!("expected a time such as `500ms`, `30s`, `5m` or `1h`, found `{text}`")
    })
}
