//! A chart of the covered share after each run.

use ct_core::{Coverage, Model, Row};

/// The plot's corner and its size, in pixels. The axes and labels of [`AXES`] fit these.
const LEFT: usize = 45;
const BOTTOM: usize = 170;
const WIDTH: usize = 540;
const HEIGHT: usize = 160;

/// The curve is steepest at its start, so each of the first runs has a point.
const FIRST_POINTS: usize = 100;

/// The later runs share about one point for each pixel.
const LATER_POINTS: usize = 500;

const AXES: &str = r#"<path class="axis" d="M45 10V170H585"/>"#;

/// The chart for the `rows` that passed or failed. `None` if the coverage cannot be measured.
pub(crate) fn draw(model: &Model, rows: &[Row]) -> Option<String> {
    let covered_after = Coverage::curve(model, rows).ok()?;
    let coverage = Coverage::measure(model, rows, 0).ok()?;
    let total = coverage.covered + coverage.missing;
    let runs = covered_after.len();

    let mut path = format!("M{LEFT} {BOTTOM}");
    let step = runs.div_ceil(LATER_POINTS);
    for (run, covered) in (1..).zip(covered_after) {
        // Steps count from the end, so that the last run has a point.
        if run <= FIRST_POINTS || (runs - run).is_multiple_of(step) {
            let x = LEFT + WIDTH * run / runs;
            let y = BOTTOM - HEIGHT * covered / total.max(1);
            path += &format!("L{x} {y}");
        }
    }

    let mut html = format!(
        "<p>{} of {total} combinations at t = {} were in a row that ran.</p>",
        coverage.covered, model.strength
    );
    html += r#"<svg role="img" aria-label="Coverage after each run" width="600" height="195">"#;
    html += &format!("\n{AXES}<path class=\"curve\" d=\"{path}\"/>");
    html += r#"<text x="40" y="14" text-anchor="end">100%</text>"#;
    html += "\n";
    html += r#"<text x="40" y="174" text-anchor="end">0%</text>"#;
    html += &format!(r#"<text x="585" y="186" text-anchor="end">{runs} runs</text>"#);
    Some(html + "</svg>")
}
