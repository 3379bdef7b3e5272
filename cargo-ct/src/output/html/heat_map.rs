//! A picture of every pair of values: passed, only in failures, not covered, or excluded.

use ct_core::{Choice, Model, Schema, Space};
use ct_driver::Report;
use html_escape::encode_quoted_attribute as escape;

use crate::statistics::sample::{Runs, Sample};

/// The most values on each side. The page grows with the square of it.
const MAX_VALUES: usize = 500;

/// Up to this many values, large cells still fit on a screen.
const MAX_LABELLED: usize = 50;

/// About how wide a letter of a label is, and how far a label ends from the grid, in pixels.
const LETTER_WIDTH: usize = 7;
const LABEL_GAP: usize = 5;

/// The measures of the grid, in pixels.
struct Layout {
    /// Whether each value has a label and each cell a tooltip. If not, only factors have labels.
    is_labelled: bool,
    cell: usize,
    /// The room for the labels.
    margin: usize,
    /// From the edge of a cell to the baseline of its label.
    baseline: usize,
    /// The width of the lines between factors.
    rule: usize,
}

const LARGE: Layout = Layout { is_labelled: true, cell: 18, margin: 170, baseline: 13, rule: 3 };
const SMALL: Layout = Layout { is_labelled: false, cell: 5, margin: 110, baseline: 9, rule: 1 };

impl Layout {
    /// Where the row or the column with this index starts.
    fn offset(&self, index: usize) -> usize {
        self.margin + index * self.cell
    }
}

/// What the runs say about a pair of values.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Passed,
    OnlyFailed,
    Uncovered,
    Excluded,
}

impl State {
    const ALL: [State; 4] = [State::Passed, State::OnlyFailed, State::Uncovered, State::Excluded];

    /// Its class in the style sheet.
    fn class(self) -> &'static str {
        match self {
            State::Passed => "passed",
            State::OnlyFailed => "failed",
            State::Uncovered => "uncovered",
            State::Excluded => "excluded",
        }
    }

    fn meaning(self) -> &'static str {
        match self {
            State::Passed => "passed",
            State::OnlyFailed => "only in failures",
            State::Uncovered => "not covered",
            State::Excluded => "excluded",
        }
    }
}

/// A pair of values, by their places in the grid.
struct Cell {
    row: usize,
    column: usize,
    state: State,
}

struct Grid<'a> {
    model: &'a Model,
    /// The values along each side.
    choices: Vec<Choice>,
    cells: Vec<Cell>,
    layout: Layout,
}

/// `None` if the model has no valid row.
pub(super) fn draw(report: &Report, sample: &Sample) -> Option<String> {
    let mut space = report.model.space().ok()?;
    let shown = shown_values(report, sample);
    let grid = Grid {
        model: report.model,
        choices: shown.iter().map(|(choice, _)| *choice).collect(),
        cells: cells(&shown, &sample.failing, &mut space),
        layout: if shown.len() <= MAX_LABELLED { LARGE } else { SMALL },
    };

    let mut legend = String::new();
    for state in State::ALL {
        legend += &format!(r#"<i class="{}"></i>{}"#, state.class(), state.meaning());
    }
    let total = sample.choices.len();
    if shown.len() < total {
        legend += &format!(". The first {} of {total} values are shown.", shown.len());
    }
    Some(format!(r#"<p>{legend}</p><div class="scroll">{}</div>"#, grid.svg()))
}

/// The values to show, each with its runs. The factors of causes come first.
fn shown_values<'s>(report: &Report, sample: &'s Sample) -> Vec<&'s (Choice, Runs)> {
    let terms = report.causes().iter().flat_map(|cause| &cause.when);
    let in_causes: Vec<_> = terms.map(|term| term.factor).collect();
    let mut shown = Vec::from_iter(&sample.choices);
    shown.sort_by_key(|(choice, _)| !in_causes.contains(&choice.factor));
    shown.truncate(MAX_VALUES);
    shown
}

fn cells(shown: &[&(Choice, Runs)], failing: &Runs, space: &mut Space) -> Vec<Cell> {
    let mut cells = Vec::new();
    for (row, (first, first_runs)) in shown.iter().enumerate() {
        let first_passes = first_runs.without(failing);
        for (column, (second, second_runs)) in shown.iter().enumerate() {
            if first.factor == second.factor {
                continue;
            }
            let state = if first_passes.shared(second_runs) > 0 {
                State::Passed
            } else if first_runs.shared(second_runs) > 0 {
                State::OnlyFailed
            } else if space.is_possible(&Schema::from_iter([*first, *second])) {
                State::Uncovered
            } else {
                State::Excluded
            };
            cells.push(Cell { row, column, state });
        }
    }
    cells
}

impl Grid<'_> {
    fn svg(&self) -> String {
        let side = self.side();
        let mut svg = format!(
            r#"<svg role="img" aria-label="Pairs of values" width="{side}" height="{side}">"#
        );
        for state in State::ALL {
            svg += &self.path(state);
        }
        if self.layout.is_labelled {
            svg.extend(self.cells.iter().map(|cell| self.square_with_tooltip(cell)));
        }
        for (index, &choice) in self.choices.iter().enumerate() {
            let starts_factor = choice.value == 0;
            if self.layout.is_labelled {
                svg += &self.labels(index, &self.name(choice));
            } else if starts_factor {
                svg += &self.labels(index, &self.model.factors[choice.factor].name);
            }
            if starts_factor {
                svg += &self.rules(index);
            }
        }
        svg + "</svg>"
    }

    fn side(&self) -> usize {
        self.layout.offset(self.choices.len())
    }

    fn name(&self, choice: Choice) -> String {
        ct_text::describe(self.model, &Schema::from_iter([choice]))
    }

    /// All small cells in `state`, as one element, which keeps the page small.
    fn path(&self, state: State) -> String {
        let mut outline = String::new();
        if !self.layout.is_labelled {
            let size = self.layout.cell;
            for cell in self.cells.iter().filter(|cell| cell.state == state) {
                let x = self.layout.offset(cell.column);
                let y = self.layout.offset(cell.row);
                outline += &format!("M{x} {y}h{size}v{size}h-{size}");
            }
        }
        format!(r#"<path class="{}" d="{outline}"/>"#, state.class())
    }

    fn square_with_tooltip(&self, cell: &Cell) -> String {
        let first = self.name(self.choices[cell.row]);
        let second = self.name(self.choices[cell.column]);
        let tooltip = format!("{first}, {second}: {}", cell.state.meaning());
        let class = cell.state.class();
        let x = self.layout.offset(cell.column);
        let y = self.layout.offset(cell.row);
        // A pixel is left between squares.
        let size = self.layout.cell - 1;
        let square = format!(r#"class="{class}" x="{x}" y="{y}" width="{size}" height="{size}""#);
        format!("<rect {square}><title>{}</title></rect>", escape(&tooltip))
    }

    /// `text` beside a row, and above the column with the same index.
    fn labels(&self, index: usize, text: &str) -> String {
        let text: String = text.chars().take(self.layout.margin / LETTER_WIDTH).collect();
        let text = escape(&text);
        let edge = self.layout.margin - LABEL_GAP;
        let baseline = self.layout.offset(index) + self.layout.baseline;
        let beside = format!(r#"<text x="{edge}" y="{baseline}" text-anchor="end">{text}</text>"#);
        let turn = format!("translate({baseline} {edge})rotate(-90)");
        format!(r#"{beside}<text transform="{turn}">{text}</text>"#)
    }

    /// The lines before the row and the column with this index.
    fn rules(&self, index: usize) -> String {
        let Layout { margin, rule, .. } = self.layout;
        let start = self.layout.offset(index);
        let side = self.side();
        let outline = format!("M{start} {margin}V{side}M{margin} {start}H{side}");
        format!(r#"<path class="rule" stroke-width="{rule}" d="{outline}"/>"#)
    }
}
