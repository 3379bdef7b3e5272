//! The report as one page, with no scripts and nothing to fetch.

mod curve;
mod heat_map;
mod rows;

use ct_driver::{Report, RunLog, Style, Wording};
use html_escape::encode_quoted_attribute as escape;

use crate::statistics::sample::Sample;
use crate::statistics::tree::Tree;
pub(crate) use curve::draw as curve;

const HEAD: &str = concat!(
    r#"<meta charset="utf-8">"#,
    r#"<meta http-equiv="Content-Security-Policy" "#,
    r#"content="default-src 'none'; style-src 'unsafe-inline'">"#,
    r#"<meta name="viewport" content="width=device-width">"#,
    "<title>ct report</title><style>",
    include_str!("page.css"),
    "</style>",
);

/// A whole page around `sections`.
pub(crate) fn page(sections: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\"><head>{HEAD}</head>\n<body>\n{sections}</body></html>\n"
    )
}

/// The part of the page for one report. `sample`, `tree` and `curve` are those of `log`.
pub(crate) fn section(
    report: &Report,
    wording: Wording,
    log: &RunLog,
    sample: &Sample,
    tree: &Tree,
    curve: &str,
) -> String {
    let mut html = format!("<h1>{}</h1>", escape(&report.headline()));
    let text = report.text(Style { color: false, wording });
    if let Some((_headline, causes)) = text.split_once("\n\n") {
        html += &format!(r#"<pre class="causes">{}</pre>"#, escape(causes.trim_end()));
    }
    html += "\n<h2>Pairs of values</h2>";
    html += &heat_map::draw(report, sample).unwrap_or_default();
    html += "\n<h2>Coverage</h2>";
    html += curve;
    html += "\n";
    if sample.failing.len() > 0 {
        html += "<h2>Classification tree</h2>";
        html += &format!("<pre>{}</pre>", escape(&tree.text(report.model)));
    }
    html += "\n<h2>Rows</h2>";
    html += &rows::table(report, log.records());
    html + "\n"
}
