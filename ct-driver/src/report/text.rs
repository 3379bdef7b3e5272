//! The report as text: the answer first, once, in the user's own words.

use ct_core::lean::CollectVec;
use ct_core::{Cause, Failure, Pattern, Status, ValueId};

use super::Report;
use super::entry::{EntryText, conjunction, input_line, schema_text};
use super::layout::{count, excerpt, label_text, line};
use super::replay::Replay;
use super::style::Style;
use crate::run_log::Extent;

/// How many entries the text has. The JSON has all.
const MAX_ENTRIES: usize = 5;

/// How many rows without a cause are shown, and how many suspects for each.
const SHOWN: usize = 3;

/// How many values of a row are shown.
const FACTORS_SHOWN: usize = 30;

/// What is said of the rows of one [`Pattern`].
struct Disagreement {
    pattern: Pattern,
    label: &'static str,
    text: &'static str,
}

const DISAGREEMENTS: [Disagreement; 3] = [
    Disagreement { pattern: Pattern::Flaky, label: "flaky", text: "both passed and failed" },
    Disagreement {
        pattern: Pattern::PassesAlone,
        label: "polluted",
        text: "failed beside other tests, but passed every time alone: another test polluted the \
               process, or this one is flaky\n`isolate` gives each case a process of its own",
    },
    Disagreement {
        pattern: Pattern::FailsAlone,
        label: "polluted",
        text: "passed beside other tests, but failed alone: another test polluted the process, or \
               this one is flaky\n`isolate` gives each case a process of its own",
    },
];

/// One paragraph of a report, about one failure.
pub struct Entry<'r> {
    /// What it says in one line.
    pub title: String,
    /// All of it, with a line break at its end.
    pub text: String,
    /// None, for rows that have no cause.
    pub causes: &'r [Cause],
}

impl Report<'_> {
    /// The report for people. It ends with a line break.
    pub fn text(&self, style: Style) -> String {
        let mut sections = vec![style.bold(&self.headline()) + "\n"];
        let entries = self.entries(style).into_iter().take(MAX_ENTRIES);
        sections.extend(entries.map(|entry| entry.text));
        sections.push(self.left_out_text() + &self.stopped_text(style));
        sections.push(self.notes_text());
        sections.retain(|section| !section.is_empty());
        sections.join("\n")
    }

    /// The paragraphs that tell of failures: first those with causes.
    pub fn entries(&self, style: Style) -> Vec<Entry<'_>> {
        let mut entries = Vec::new();
        let mut position = 0;
        for causes in self.failures() {
            let entry = self.entry_text(causes, position, style);
            entries.push(Entry { title: entry.title(), text: entry.text(), causes });
            position += causes.len();
        }
        let text = self.unsteady_text(style);
        if !text.is_empty() {
            entries.push(Entry { title: "both passed and failed".into(), text, causes: &[] });
        }
        for position in 0..self.diagnosis().unexplained.len().min(SHOWN) {
            let text = self.unexplained_text(position, style);
            entries.push(Entry { title: "a failure with no cause".into(), text, causes: &[] });
        }
        entries
    }

    /// Each cause in a few words, as in `size ≥ 3, tls = true`.
    pub fn causes_in_brief(&self) -> Vec<String> {
        let entry = self.entry_text(self.causes(), 0, Style::PLAIN);
        let in_brief =
            |cause: &Cause| format!("{} ({})", entry.cause_text(cause), cause.certainty.name());
        self.causes().iter().map(in_brief).collect_vec()
    }

    /// The text about `causes`, the first of which is at `position` among all.
    fn entry_text<'r>(
        &'r self,
        causes: &'r [Cause],
        position: usize,
        style: Style,
    ) -> EntryText<'r> {
        let has_first_input = |cause: &&Cause| cause.failure.has_input_of(&causes[0].failure);
        let (causes, of_other_inputs) =
            causes.split_at(causes.iter().take_while(has_first_input).count());
        EntryText {
            model: self.model,
            causes,
            of_other_inputs,
            replay: self.replay_of_cause(position),
            is_alone: self.causes().len() == 1
                && self.diagnosis().unexplained.is_empty()
                && self.diagnosis().unsteady.iter().all(|row| row.pattern != Pattern::Flaky),
            style,
        }
    }

    /// What skipped or unrun cases have cost, if anything.
    pub fn lost_coverage(&self) -> Option<String> {
        let coverage = self.coverage.as_ref()?;
        // If nothing is covered, the headline has said so.
        if coverage.missing == 0 || coverage.covered == 0 {
            return None;
        }
        let reason = match self.counts().skipped {
            0 => "not every case ran".into(),
            _ if self.extent == Extent::Partial => {
                "some cases were skipped and some did not run".into()
            }
            1 => "1 case was skipped".into(),
            skipped => format!("{skipped} cases were skipped"),
        };
        let missing = coverage.missing;
        let all = missing + coverage.covered;
        let mut text = format!("{reason}, so {missing} of {all} combinations are not covered");
        if let Some(example) = coverage.examples.first() {
            text += &format!(", such as {}", schema_text(self.model, example, Style::PLAIN));
        }
        Some(text)
    }

    fn unsteady_text(&self, style: Style) -> String {
        let mut text = String::new();
        for kind in DISAGREEMENTS {
            let all = &self.diagnosis().unsteady;
            let mut rows = all.iter().filter(|unsteady| unsteady.pattern == kind.pattern);
            let Some(first) = rows.next() else { continue };
            text += &line(kind.label, &format!("{} {}", count(1 + rows.count(), "row"), kind.text));
            text += &line("such as", &self.row_text(&first.row, style));
            text += &failure_text(&first.failure);
        }
        text
    }

    fn unexplained_text(&self, position: usize, style: Style) -> String {
        let open = &self.diagnosis().unexplained[position];
        let mut text = line("no cause for", &self.row_text(&open.row, style));
        text += &failure_text(&open.failure);
        let mut suspects = Vec::new();
        for (schema, probability) in open.suspects.iter().take(SHOWN) {
            let percent = probability * 100.0;
            suspects.push(format!("{} ({percent:.0}%)", schema_text(self.model, schema, style)));
        }
        if !suspects.is_empty() {
            text += &line("suspects", &suspects.join("\n"));
        }
        text + &self.replay_of_unexplained(position).map(Replay::text).unwrap_or_default()
    }

    /// How much more the JSON has than the entries that are shown.
    fn left_out_text(&self) -> String {
        let diagnosis = self.diagnosis();
        let ways = self.failures().count();
        let mut room = MAX_ENTRIES.saturating_sub(ways);
        let mut left_out = Vec::new();
        if ways > MAX_ENTRIES {
            left_out.push(format!("{} to fail", count(ways - MAX_ENTRIES, "more way")));
        }
        match diagnosis.unsteady.len() {
            0 => {}
            rows if room == 0 => left_out.push(format!("{} with two outcomes", count(rows, "row"))),
            _ => room -= 1,
        }
        let more = diagnosis.unexplained.len().saturating_sub(SHOWN.min(room));
        if more > 0 {
            left_out.push(format!("{} without a cause", count(more, "more failing row")));
        }
        if left_out.is_empty() {
            return String::new();
        }
        format!("  and {}, which the JSON report has\n", left_out.join(" and "))
    }

    /// That narrowing was stopped, if it was.
    fn stopped_text(&self, style: Style) -> String {
        let diagnosis = self.diagnosis();
        let mut text = String::new();
        if diagnosis.stopped && self.replays.is_some() {
            let is_explained = self.status() == Status::Explained;
            let steps = if is_explained { "the thorough steps" } else { "narrowing" };
            let mut story = format!("{steps} ran out of reruns or time");
            let pending = diagnosis.pending.iter().flat_map(|pending| &pending.smallest);
            if let Some(smallest) = pending.min_by_key(|schema| schema.degree()) {
                story += &format!(
                    "; still pending, for one: {}",
                    schema_text(self.model, smallest, style)
                );
            }
            text += &line("stopped", &story);
        }
        text
    }

    fn notes_text(&self) -> String {
        let mut text = String::new();
        for note in &self.notes {
            text += &line("note", note);
        }
        // Results from elsewhere promised no coverage, and so have lost none.
        if self.replays.is_some()
            && let Some(loss) = self.lost_coverage()
        {
            text += &line("note", &loss);
        }
        text
    }

    /// A row in full, which tells it from every other.
    pub fn whole_row_text(&self, row: &[ValueId], style: Style) -> String {
        self.start_of_row_text(row, usize::MAX, style)
    }

    fn row_text(&self, row: &[ValueId], style: Style) -> String {
        self.start_of_row_text(row, FACTORS_SHOWN, style)
    }

    fn start_of_row_text(&self, row: &[ValueId], most_factors: usize, style: Style) -> String {
        let cells = match style.wording.all_off {
            Some(all_off) if row.iter().all(|&value| value == 0) => return all_off.into(),
            Some(_) => ct_text::cells(self.model, row, &|factor| row[factor] != 0),
            None => ct_text::shown_cells(self.model, row),
        };
        let mut terms = Vec::new();
        for (name, label) in cells.iter().take(most_factors) {
            terms.push((style.wording.term)(&excerpt(name), &label_text(label)));
        }
        let text = conjunction(&terms, style);
        if cells.len() > most_factors { text + ", …" } else { text }
    }
}

fn failure_text(failure: &Failure) -> String {
    input_line("with", failure) + &line(failure.kind.name(), &excerpt(&failure.message))
}
