//! A table of the runs, failures first, with the values of their causes marked.

use ct_driver::{Record, Report};
use html_escape::encode_quoted_attribute as escape;

/// A browser is slow with more cells than this.
const MAX_CELLS: usize = 50_000;

/// Even the widest model gets this many rows.
const MIN_ROWS: usize = 20;

/// The most characters of a failure's message that a row has. The causes have it in full.
const MAX_MESSAGE: usize = 200;

pub(super) fn table(report: &Report, records: &[Record]) -> String {
    let factors = &report.model.factors;
    let mut shown: Vec<(usize, &Record)> = (1..).zip(records).collect();
    shown.sort_by_key(|(_, record)| !record.has_failed());
    shown.truncate((MAX_CELLS / factors.len().max(1)).max(MIN_ROWS));

    let mut html = format!("<p>{} of {} runs, failures first.</p>", shown.len(), records.len());
    html += r#"<div class="scroll"><table><tr><th>#</th><th>run</th><th>outcome</th>"#;
    for factor in factors {
        html += &format!("<th>{}</th>", escape(&factor.name));
    }
    html += "<th>message</th></tr>";
    for (number, record) in shown {
        html += &row(report, number, record);
    }
    html + "</table></div>"
}

fn row(report: &Report, number: usize, record: &Record) -> String {
    let run = record.run.name();
    let outcome = record.outcome.name();
    let message = record.outcome.failure().map_or("", |failure| failure.message.as_str());
    let causes = report.causes().iter().filter(|cause| cause.is_in(&record.row));
    let marked: Vec<_> = causes.flat_map(|cause| &cause.when).map(|term| term.factor).collect();

    let mut html = format!("<tr><td>{number}</td><td>{run}</td>");
    html += &format!(r#"<td class="{outcome}">{outcome}</td>"#);
    for (factor, (_, label)) in report.model.labels(&record.row).enumerate() {
        let class = if marked.contains(&factor) { r#" class="cause""# } else { "" };
        html += &format!("<td{class}>{}</td>", escape(label));
    }
    let message: String = message.chars().take(MAX_MESSAGE).collect();
    html + &format!("<td>{}</td></tr>\n", escape(&message))
}
