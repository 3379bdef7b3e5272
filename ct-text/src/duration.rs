//! Time limits as people write them.

use std::ops::Range;
use std::time::Duration;

/// The seconds that a limit may have: from a millisecond, which is what an expansion stores, to
/// thirty years, which every platform can still add to the present time.
const SECONDS: Range<f64> = 0.001..1e9;

/// Reads a time limit such as `500ms`, `30s`, `1.5m` or `1h`.
///
/// # Errors
/// A message that says what is expected, if `text` is not a positive number and a unit.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    match seconds(text) {
        Some(seconds) if SECONDS.contains(&seconds) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(format!("expected a time such as `500ms`, `30s`, `5m` or `1h`, found `{text}`")),
    }
}

fn seconds(text: &str) -> Option<f64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
    let number: f64 = number.trim().parse().ok()?;
    match unit.trim() {
        "ms" => Some(number * 0.001),
        "s" => Some(number),
        "m" | "min" => Some(number * 60.0),
        "h" => Some(number * 3600.0),
        _ => None,
    }
}
