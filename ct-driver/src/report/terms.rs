//! Sets of values in few words: `size ≥ 3`, `level ≠ 0`, `mode = fast or safe`.

use ct_core::lean::CollectVec;
use ct_core::{Choice, FactorId, Model, ValueId};

use super::layout::{excerpt, label_text};
use super::style::Wording;

/// How many values, or ranges of them, a list shows.
const MAX_LISTED: usize = 8;

/// Fewer neighbouring numbers than this read better one by one.
const SHORTEST_RANGE: usize = 3;

/// That the factor `id` has one of `values`, which are ascending.
pub(super) fn term(model: &Model, id: FactorId, values: &[ValueId], wording: Wording) -> String {
    if let (Some(permutation), &[value]) = (model.permutation_of(id), values) {
        let steps = permutation.steps_of(Choice { factor: id, value });
        let [first, second] = steps.map(|step| excerpt(&permutation.steps[step]));
        let owner = if model.permutations.len() > 1 {
            format!(" in {}", permutation.name)
        } else {
            String::new()
        };
        return format!("{first} is before {second}{owner}");
    }
    let factor = &model.factors[id];
    let name = excerpt(&factor.name);
    let label = |value: ValueId| label_text(&factor.values[usize::from(value)].label);
    if let [only] = values {
        return (wording.term)(&name, &label(*only));
    }
    let has = |value: &ValueId| values.binary_search(value).is_ok();
    let ascending = factor.ascending();
    let order = factor.natural_order();
    let others: Vec<ValueId> = order.iter().copied().filter(|value| !has(value)).collect_vec();
    let runs: Vec<&[ValueId]> =
        order.split(|value| !has(value)).filter(|run| !run.is_empty()).collect_vec();

    // Numbers that are listed out of order are more likely codes than amounts.
    let is_scale = order.is_sorted() || others.len() > 1;
    if let ([run], true) = (&runs[..], ascending.is_some() && is_scale) {
        let least = label(run[0]);
        let greatest = label(run[run.len() - 1]);
        if run.first() == order.first() {
            return format!("{name} ≤ {greatest}");
        } else if run.last() == order.last() {
            return format!("{name} ≥ {least}");
        } else if run.len() >= SHORTEST_RANGE {
            return format!("{least} ≤ {name} ≤ {greatest}");
        }
    }
    let shortest_range = if ascending.is_some() { SHORTEST_RANGE } else { usize::MAX };
    let items = items(&runs, shortest_range);
    let exceptions_read_better = match others.len() {
        0 => false,
        1 => true,
        2 => values.len() > SHORTEST_RANGE,
        count => count <= MAX_LISTED && items.len() > MAX_LISTED,
    };
    if exceptions_read_better {
        let exceptions: Vec<String> = others.into_iter().map(label).collect_vec();
        return format!("{name} ≠ {}", exceptions.join(" and ≠ "));
    }
    (wording.term)(&name, &list(&items, &label))
}

/// Each of `runs` that is long enough for a range, and the values of the others one by one.
fn items<'v>(runs: &[&'v [ValueId]], shortest_range: usize) -> Vec<&'v [ValueId]> {
    let mut items = Vec::new();
    for &run in runs {
        if run.len() >= shortest_range {
            items.push(run);
        } else {
            items.extend(run.chunks(1));
        }
    }
    items
}

/// `1 or 3..=7 or 9`, cut short if it is long.
fn list(items: &[&[ValueId]], label: &dyn Fn(ValueId) -> String) -> String {
    let mut words = Vec::new();
    for item in items.iter().take(MAX_LISTED) {
        match item {
            [first, .., last] => words.push(format!("{}..={}", label(*first), label(*last))),
            _ => words.push(label(item[0])),
        }
    }
    let left_out: usize = items.iter().skip(MAX_LISTED).map(|item| item.len()).sum();
    if left_out > 0 {
        words.push(format!("{left_out} more"));
    }
    words.join(" or ")
}
