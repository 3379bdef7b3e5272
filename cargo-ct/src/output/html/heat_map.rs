//! A picture of every pair of values: passed, only in failures, not covered, or excluded.

use std::fmt::Write;

use ct_core::{Choice, Schema};
use ct_runtime::__shared::Report;

use super::escape;
use crate::statistics::sample::{Runs, Sample};

/// The most values on each side. The factors of causes come first.
const MAX_VALUES: usize = 500;

/// Up to this many values, each has a label and each cell a tooltip. Past it, only factors have labels.
const MAX_LABELLED: usize = 50;

const STATES: [(&str, &str); 4] = [
    ("passed", "passed"),
    ("failed", "only in failures"),
    ("uncovered", "not covered"),
    ("excluded", "excluded"),
];

pub(super) fn draw(report: &Report, sample: &Sample) -> String {
    let model = report.model;
    let Ok(mut space) = model.space() else { return String::new() };
    let in_cause = |factor| {
        report
            .diagnosis
            .causes
            .iter()
            .flat_map(|cause| &cause.when)
            .any(|term| term.factor == factor)
    };
    let mut shown: Vec<&(Choice, Runs)> = sample.choices.iter().collect();
    shown.sort_by_key(|(choice, _)| !in_cause(choice.factor));
    shown.truncate(MAX_VALUES);
    let is_labelled = shown.len() <= MAX_LABELLED;
    let (cell, margin) = if is_labelled { (18, 170) } else { (5, 110) };
    let name = |choice: Choice| ct_text::describe(model, &Schema::from_iter([choice]));

    // One path for each state keeps the page small.
    let (mut paths, mut marks) = ([const { String::new() }; 4], String::new());
    for (down, (first, first_runs)) in shown.iter().enumerate() {
        let passing = first_runs.without(&sample.failing);
        for (across, (second, second_runs)) in
            shown.iter().enumerate().filter(|(_, (second, _))| second.factor != first.factor)
        {
            let state = match (passing.shared(second_runs), first_runs.shared(second_runs)) {
                (1.., _) => 0,
                (_, 1..) => 1,
                _ if space.is_possible(&Schema::from_iter([*first, *second])) => 2,
                _ => 3,
            };
            let (x, y) = (margin + across * cell, margin + down * cell);
            if is_labelled {
                let tip =
                    escape(&format!("{}, {}: {}", name(*first), name(*second), STATES[state].1));
                let _ = write!(
                    marks,
                    r#"<rect class="{}" x="{x}" y="{y}" width="17" height="17"><title>{tip}</title></rect>"#,
                    STATES[state].0
                );
            } else {
                let _ = write!(paths[state], "M{x} {y}h{cell}v{cell}h-{cell}");
            }
        }
    }
    let side = margin + shown.len() * cell;
    for (at, (choice, _)) in
        shown.iter().enumerate().filter(|(_, (choice, _))| is_labelled || choice.value == 0)
    {
        let label =
            if is_labelled { name(*choice) } else { model.factors[choice.factor].name.clone() };
        let label = escape(&label.chars().take(margin / 7).collect::<String>());
        let (start, edge) = (margin + at * cell, margin - 5);
        let middle = start + if is_labelled { 13 } else { 9 };
        let _ = write!(
            marks,
            r#"<text x="{edge}" y="{middle}" text-anchor="end">{label}</text><text transform="translate({middle} {edge})rotate(-90)">{label}</text>"#
        );
        if choice.value == 0 {
            let _ = write!(
                marks,
                r#"<path class="rule" stroke-width="{}" d="M{start} {margin}V{side}M{margin} {start}H{side}"/>"#,
                if is_labelled { 3 } else { 1 }
            );
        }
    }
    let paths: String = STATES
        .iter()
        .zip(paths)
        .map(|((class, _), path)| format!(r#"<path class="{class}" d="{path}"/>"#))
        .collect();
    let legend: String = STATES
        .iter()
        .map(|(class, meaning)| format!(r#"<i class="{class}"></i>{meaning}"#))
        .collect();
    let cut = if shown.len() < sample.choices.len() {
        format!(". The first {} of {} values are shown.", shown.len(), sample.choices.len())
    } else {
        String::new()
    };
    format!(
        r#"<p>{legend}{cut}</p><div class="scroll"><svg role="img" aria-label="Pairs of values" width="{side}" height="{side}">{paths}{marks}</svg></div>"#
    )
}
