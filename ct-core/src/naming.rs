//! Names for rows, and help with names that were mistyped.

use crate::{Choice, Inseparable, Model, Schema, ValueId};

impl Model {
    /// `schema` as `name = label, …`.
    pub fn describe(&self, schema: &Schema) -> String {
        let term = |&choice: &Choice| {
            format!("{} = {}", self.factors[choice.factor].name, self.value(choice).label)
        };
        schema.choices().iter().map(term).collect::<Vec<_>>().join(", ")
    }

    /// A sentence and a list on the first of these interactions, if there are any.
    pub fn inseparable_text(&self, pairs: &[Inseparable]) -> Option<String> {
        const LISTED: usize = 10;
        let line = |pair: &Inseparable| {
            format!(
                "\n  ({}) always comes with ({})",
                self.describe(&pair.tuple),
                self.describe(&pair.implied)
            )
        };
        let more = if pairs.len() > LISTED {
            format!("\n  and {} more", pairs.len() - LISTED)
        } else {
            String::new()
        };
        let lines: String = pairs.iter().take(LISTED).map(line).collect();
        (!pairs.is_empty()).then(|| {
            format!("the constraints make some interactions impossible to tell apart:{lines}{more}")
        })
    }

    /// As much of `row` as fits `length` bytes, in lower-case ASCII words joined by `_`.
    /// Different rows may get the same text.
    pub fn slug(&self, row: &[ValueId], length: usize) -> String {
        let mut slug = String::new();
        for (name, label) in self.labels(row) {
            let (name, value) = (words(name), words(label));
            let part = match label {
                "true" | "on" => name,
                "false" | "off" => continue,
                _ if value.len() > 2
                    && value.starts_with(char::is_alphabetic)
                    && !value.starts_with("neg_") =>
                {
                    value
                }
                _ => words(&format!("{name} {value}")),
            };
            if slug.len() + part.len() >= length {
                break;
            } else if !part.is_empty() {
                slug += if slug.is_empty() { "" } else { "_" };
                slug += &part;
            }
        }
        slug
    }
}

/// The first few ASCII words of `text`, without the qualifiers of paths.
fn words(text: &str) -> String {
    const MAX_LENGTH: usize = 20;
    let marked = text
        .strip_prefix('-')
        .map_or(text.to_owned(), |number| format!("neg {number}"))
        .replace("::", ": ");
    let words = marked.split(|c: char| !c.is_ascii_alphanumeric() && c != ':');
    let words = words
        .filter(|word| !word.ends_with(':'))
        .flat_map(|word| word.split(':'))
        .filter(|word| !word.is_empty());
    let mut joined = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
    joined.truncate(MAX_LENGTH);
    joined.trim_end_matches('_').to_owned()
}

/// The one of `known` that `typed` is most likely a slip for, if any is close.
pub fn nearest_name<'k>(typed: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let letters = |text: &str| text.to_lowercase().chars().take(100).collect::<Vec<_>>();
    let typed = letters(typed);
    let distance = |name: &str| {
        let unqualified = name.rsplit("::").next().unwrap_or(name).trim_matches('"');
        edit_distance(&typed, &letters(name)).min(edit_distance(&typed, &letters(unqualified)))
    };
    let (distance, name) = known
        .into_iter()
        .map(|name| (distance(name), name))
        .min_by_key(|&(distance, _)| distance)?;
    (distance <= typed.len().div_ceil(3) && distance < typed.len()).then_some(name)
}

/// How many letters have to be added, dropped, changed or swapped with a neighbour.
fn edit_distance(a: &[char], b: &[char]) -> usize {
    let mut costs = vec![vec![0; b.len() + 1]; a.len() + 1];
    for (i, j) in (0..=a.len()).flat_map(|i| (0..=b.len()).map(move |j| (i, j))) {
        costs[i][j] = match i.min(j) {
            0 => i + j,
            2.. if (a[i - 1], a[i - 2]) == (b[j - 2], b[j - 1]) && a[i - 1] != b[j - 1] => {
                costs[i - 2][j - 2] + 1
            }
            _ => (costs[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]))
                .min(costs[i - 1][j].min(costs[i][j - 1]) + 1),
        };
    }
    costs[a.len()][b.len()]
}
