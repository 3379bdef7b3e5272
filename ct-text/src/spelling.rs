//! Help with a name that was mistyped.

use ct_core::lean::CollectVec;

/// How many letters of a name are compared, since the cost grows with the square.
const MAX_LETTERS: usize = 100;

/// A name is suggested if at most one in so many letters is wrong, as rustc does.
const LETTERS_PER_SLIP: usize = 3;

/// The one of `known` that `typed` is most likely a slip for, if any is close.
pub fn nearest_name<'k>(typed: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let typed = letters(typed);
    let distances = known.into_iter().map(|name| (distance_to(&typed, name), name));
    let (distance, name) = distances.min_by_key(|&(distance, _)| distance)?;
    let is_close = distance <= typed.len().div_ceil(LETTERS_PER_SLIP) && distance < typed.len();
    is_close.then_some(name)
}

fn letters(text: &str) -> Vec<char> {
    text.to_lowercase().chars().take(MAX_LETTERS).collect_vec()
}

/// Leaving out a path's qualifier, or a string's quotes, costs nothing.
fn distance_to(typed: &[char], name: &str) -> usize {
    let bare = name.rsplit("::").next().unwrap_or(name).trim_matches('"');
    edit_distance(typed, &letters(name)).min(edit_distance(typed, &letters(bare)))
}

/// How many letters have to be added, dropped, changed or swapped with a neighbour.
fn edit_distance(a: &[char], b: &[char]) -> usize {
    // `costs[i][j]` is the distance between the first `i` letters of `a` and the first `j` of `b`.
    let mut costs = vec![vec![0; b.len() + 1]; a.len() + 1];
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            if i == 0 || j == 0 {
                costs[i][j] = i + j;
                continue;
            }
            let differs = a[i - 1] != b[j - 1];
            let is_swap = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            costs[i][j] = if differs && is_swap {
                costs[i - 2][j - 2] + 1
            } else {
                let changed = costs[i - 1][j - 1] + usize::from(differs);
                let added_or_dropped = costs[i - 1][j].min(costs[i][j - 1]) + 1;
                changed.min(added_or_dropped)
            };
        }
    }
    costs[a.len()][b.len()]
}
