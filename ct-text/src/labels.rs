//! Labels in a line of text. They may hold commas, so the text is matched against them and not split.

use ct_core::lean::CollectVec;

/// As in `[open, bind]`, where `steps` are positions among the `labels`.
pub fn write_steps(labels: &[impl AsRef<str>], steps: &[usize]) -> String {
    let steps: Vec<&str> = steps.iter().map(|&step| labels[step].as_ref()).collect_vec();
    format!("[{}]", steps.join(", "))
}

/// Reads what [`write_steps`] wrote from the start of `text`.
///
/// # Errors
/// A message that has the text from where it is no such list.
pub fn take_steps(labels: &[impl AsRef<str>], text: &mut &str) -> Result<Vec<usize>, String> {
    *text =
        text.strip_prefix('[').ok_or_else(|| format!("expected a list of steps at `{text}`"))?;
    let mut steps = Vec::new();
    loop {
        *text = text.trim_start();
        if let Some(rest) = text.strip_prefix(']') {
            *text = rest;
            return Ok(steps);
        }
        steps
            .push(take_label(labels, text).ok_or_else(|| format!("there is no step at `{text}`"))?);
        *text = text.trim_start().strip_prefix(',').unwrap_or(text);
    }
}

/// Reads the longest of `labels` that `text` starts with, and that a comma, a bracket or the end follows.
pub fn take_label(labels: &[impl AsRef<str>], text: &mut &str) -> Option<usize> {
    let fits = |label: &str| {
        text.strip_prefix(label)
            .is_some_and(|rest| rest.trim().is_empty() || rest.trim_start().starts_with([',', ']']))
    };
    let fitting = (0..labels.len()).filter(|&at| fits(labels[at].as_ref()));
    let longest = fitting.max_by_key(|&at| labels[at].as_ref().len())?;
    *text = &text[labels[longest].as_ref().len()..];
    Some(longest)
}
