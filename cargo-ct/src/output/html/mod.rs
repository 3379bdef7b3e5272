//! The report as one page, with no scripts and nothing to fetch.

mod heat_map;

use ct_core::{Coverage, Outcome, Run};
use ct_runtime::__shared::{Report, Style};

use crate::executor::{Record, resolved};
use crate::statistics::sample::Sample;
use crate::statistics::tree::Tree;

/// The most cells that the table of rows has. Failures come first.
const MAX_CELLS: usize = 50_000;

fn escape(text: &str) -> String {
    html_escape::encode_quoted_attribute(text).into_owned()
}

pub(crate) fn page(sections: &str) -> String {
    let policy = r#"<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"#;
    let head = format!(
        r#"<meta charset="utf-8">{policy}<meta name="viewport" content="width=device-width"><title>ct report</title>"#
    );
    format!(
        "<!doctype html>\n<html lang=\"en\"><head>{head}<style>{}</style></head>\n<body>\n{sections}</body></html>\n",
        include_str!("page.css")
    )
}

pub(crate) fn section(report: &Report, records: &[Record], features: bool) -> String {
    let (sample, text) =
        (Sample::new(report.model, records), report.text(Style { features, color: false }));
    let causes = text
        .split_once("\n\n")
        .map(|(_, causes)| format!(r#"<pre class="causes">{}</pre>"#, escape(causes.trim_end())));
    let tree = (sample.failing.len() > 0).then(|| {
        format!(
            "<h2>Classification tree</h2><pre>{}</pre>",
            escape(&Tree::new(&sample).text(report.model))
        )
    });
    format!(
        "<h1>{}</h1>{}\n<h2>Pairs of values</h2>{}\n<h2>Coverage</h2>{}\n{}\n<h2>Rows</h2>{}\n",
        escape(&report.headline()),
        causes.unwrap_or_default(),
        heat_map::draw(report, &sample),
        curve(report, records).unwrap_or_default(),
        tree.unwrap_or_default(),
        rows(report, records),
    )
}

/// The covered share after each run.
fn curve(report: &Report, records: &[Record]) -> Option<String> {
    let (covered, end) = (
        Coverage::curve(report.model, resolved(records)).ok()?,
        Coverage::measure(report.model, resolved(records), 0).ok()?,
    );
    let (all, count) = (end.covered + end.missing, covered.len());
    let point = |(at, &covered): (usize, &usize)| {
        format!("L{} {}", 45 + 540 * (at + 1) / count, 170 - 160 * covered / all.max(1))
    };
    let points: String = covered
        .iter()
        .enumerate()
        .filter(|(at, _)| *at < 100 || (count - 1 - at).is_multiple_of(count.div_ceil(500)))
        .map(point)
        .collect();
    Some(format!(
        r#"<p>{} of {all} combinations at t = {} were in a row that ran.</p><svg role="img" aria-label="Coverage after each run" width="600" height="195">
<path class="axis" d="M45 10V170H585"/><path class="curve" d="M45 170{points}"/><text x="40" y="14" text-anchor="end">100%</text>
<text x="40" y="174" text-anchor="end">0%</text><text x="585" y="186" text-anchor="end">{count} runs</text></svg>"#,
        end.covered, report.model.strength,
    ))
}

fn rows(report: &Report, records: &[Record]) -> String {
    let mut shown: Vec<(usize, &Record)> = (1..).zip(records).collect();
    shown.sort_by_key(|(_, record)| record.outcome.failure().is_none());
    shown.truncate((MAX_CELLS / report.model.factors.len().max(1)).max(20));
    let row = |(number, record): &(usize, &Record)| {
        let (word, message) = match &record.outcome {
            Outcome::Pass => ("pass", String::new()),
            Outcome::Unresolved => ("skip", String::new()),
            Outcome::Fail(failure) => ("fail", failure.message.chars().take(200).collect()),
        };
        let terms = || {
            report
                .diagnosis
                .causes
                .iter()
                .filter(|cause| cause.is_in(&record.row))
                .flat_map(|cause| &cause.when)
        };
        let cell = |(factor, (_, label))| {
            format!(
                "<td{}>{}</td>",
                if terms().any(|term| term.factor == factor) { r#" class="cause""# } else { "" },
                escape(label)
            )
        };
        let (run, cells) = (
            if record.run == Run::Rerun { "rerun" } else { "case" },
            report.model.labels(&record.row).enumerate().map(cell).collect::<String>(),
        );
        format!(
            "<tr><td>{number}</td><td>{run}</td><td class=\"{word}\">{word}</td>{cells}<td>{}</td></tr>\n",
            escape(&message)
        )
    };
    let names: String = report
        .model
        .factors
        .iter()
        .map(|factor| format!("<th>{}</th>", escape(&factor.name)))
        .collect();
    let (count, rows) = (shown.len(), shown.iter().map(row).collect::<String>());
    format!(
        r#"<p>{count} of {} runs, failures first.</p><div class="scroll"><table><tr><th>#</th><th>run</th><th>outcome</th>{names}<th>message</th></tr>{rows}</table></div>"#,
        records.len()
    )
}
