//! The report as text: the answer first, once, in the user's own words.

use ct_core::{
    Cause, Certainty, Choice, FactorId, Failure, Pattern, Schema, Status, Term, ValueId,
};

use super::Report;
use super::layout::{count, excerpt, line};
use super::style::Style;

/// How many rows, suspects or other messages of each sort are shown. The JSON has all.
const SHOWN: usize = 3;

/// How many values of a row are shown.
const FACTORS_SHOWN: usize = 30;

/// What is said of the rows of one [`Pattern`].
struct Story {
    pattern: Pattern,
    label: &'static str,
    text: &'static str,
}

const STORIES: [Story; 3] = [
    Story { pattern: Pattern::Flaky, label: "flaky", text: "both passed and failed" },
    Story {
        pattern: Pattern::PassesAlone,
        label: "polluted",
        text: "failed beside other tests, but passed every time alone: another test polluted the \
               process, or this one is flaky\n`isolate` gives each case a process of its own",
    },
    Story {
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
        sections.extend(self.entries(style).into_iter().map(|entry| entry.text));
        sections.push(self.unfinished_text(style));
        sections.push(self.notes_text());
        sections.retain(|section| !section.is_empty());
        sections.join("\n")
    }

    /// The paragraphs that tell of failures: first those with causes.
    pub fn entries(&self, style: Style) -> Vec<Entry<'_>> {
        let mut entries = Vec::new();
        let mut position = 0;
        for causes in self.causes().chunk_by(are_declared_together) {
            let title = format!("fails when {}", self.cause_text(&causes[0], style));
            entries.push(Entry { title, text: self.entry_text(causes, position, style), causes });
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

    /// The first line: what failed, for how many causes, at what cost.
    pub fn headline(&self) -> String {
        let counts = self.counts();
        let cases = count(counts.cases, "case");
        let has_failure = counts.failed > 0
            || !self.causes().is_empty()
            || !self.diagnosis().unexplained.is_empty();
        let mut text = if counts.failed > 0 {
            format!("{} of {cases} failed", counts.failed)
        } else if has_failure {
            format!("none of {cases} failed, but a further row did")
        } else if self.status() == Status::Incomplete {
            format!("nothing was tested: {} of {cases} were skipped", counts.skipped)
        } else {
            format!("{} of {cases} passed", counts.cases - counts.skipped)
        };
        if !self.causes().is_empty() {
            text += &format!(", for {}", count(self.causes().len(), "cause"));
        }
        if counts.reruns > 0 {
            text += &format!(" ({})", count(counts.reruns, "rerun"));
        }
        text += match self.status() {
            Status::Flaky => "; flaky",
            Status::Incomplete if has_failure && self.findings.is_narrowed => "; incomplete",
            Status::Incomplete if has_failure => "; not narrowed",
            _ => "",
        };
        format!("{}: {text}", self.name)
    }

    /// Each cause in a few words, as in `size = 3 or 4, tls = true`.
    pub fn causes_in_brief(&self) -> Vec<String> {
        let in_brief = |cause: &Cause| {
            format!("{} ({})", self.cause_text(cause, Style::PLAIN), cause.certainty.name())
        };
        self.causes().iter().map(in_brief).collect()
    }

    fn cause_text(&self, cause: &Cause, style: Style) -> String {
        let terms = cause.when.iter().map(|term| self.term_text(term.factor, &term.failing, style));
        conjunction(&terms.collect::<Vec<_>>(), style)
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
            1 => "1 case was skipped".into(),
            skipped => format!("{skipped} cases were skipped"),
        };
        let missing = coverage.missing;
        let all = missing + coverage.covered;
        let mut text = format!("{reason}, so {missing} of {all} combinations are not covered");
        if let Some(example) = coverage.examples.first() {
            text += &format!(", such as {}", self.schema_text(example, Style::PLAIN));
        }
        Some(text)
    }

    /// The entry for `causes`, which are one failure. The first is at `position` among all causes.
    fn entry_text(&self, causes: &[Cause], position: usize, style: Style) -> String {
        let cause = &causes[0];
        let mut text = self.condition_text(cause, style);
        for other in &causes[1..] {
            for schema in other.schemas() {
                text += &line("or when", &style.red(&self.schema_text(&schema, style)));
            }
        }
        for alternative in &cause.alternatives {
            let schema = self.schema_text(alternative, style);
            text +=
                &line("or when", &format!("{schema}, which the constraints put in the same rows"));
        }
        text += &self.passing_text(cause, style);
        text += &failure_text(&cause.failure);
        for other in cause.other_failures.iter().take(SHOWN) {
            text += &line("also", &excerpt(other.message.lines().next().unwrap_or_default()));
        }
        text += &line(cause.certainty.name(), &certainty_text(cause));
        text += &replay_text(self.replay_of_cause(position));
        if let Some(lines) = self.suspects.get(position) {
            text += &line("suspects", lines);
        }
        text
    }

    fn condition_text(&self, cause: &Cause, style: Style) -> String {
        let mut terms = Vec::new();
        for term in &cause.when {
            terms.push(style.red(&self.term_text(term.factor, &term.failing, style)));
        }
        if terms.is_empty() {
            return format!("  {}\n", style.red("fails for every row tried"));
        }
        if style.wording.all_off.is_some() {
            return line("fails when", &terms.join(style.wording.and));
        }
        let mut text = line("fails when", &terms[0]);
        for term in &terms[1..] {
            text += &line("       and", term);
        }
        text
    }

    /// The changes of one value that were seen to make `cause` pass.
    fn passing_text(&self, cause: &Cause, style: Style) -> String {
        let changes: Vec<String> =
            cause.when.iter().filter_map(|term| self.passing_values(term, style)).collect();
        if changes.is_empty() || style.wording.all_off.is_some() {
            return String::new();
        }
        // Where there are other causes, a row with the change may still fail.
        let label = if self.causes().len() == 1 { "passes with" } else { "passed with" };
        line(label, &changes.join(", or "))
    }

    fn passing_values(&self, term: &Term, style: Style) -> Option<String> {
        let factor = &self.model.factors[term.factor];
        let all_were_tried = term.passing.len() + term.failing.len() == factor.values.len();
        match term.passing.len() {
            0 => None,
            2.. if all_were_tried => Some(format!("any other {}", factor.name)),
            _ => Some(self.term_text(term.factor, &term.passing, style)),
        }
    }

    fn unsteady_text(&self, style: Style) -> String {
        let mut text = String::new();
        for story in STORIES {
            let all = &self.diagnosis().unsteady;
            let mut rows = all.iter().filter(|unsteady| unsteady.pattern == story.pattern);
            let Some(first) = rows.next() else { continue };
            text +=
                &line(story.label, &format!("{} {}", count(1 + rows.count(), "row"), story.text));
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
            suspects.push(format!("{} ({percent:.0}%)", self.schema_text(schema, style)));
        }
        if !suspects.is_empty() {
            text += &line("suspects", &suspects.join("\n"));
        }
        text + &replay_text(self.replay_of_unexplained(position))
    }

    /// How many rows without a cause are not shown, and whether narrowing was stopped.
    fn unfinished_text(&self, style: Style) -> String {
        let diagnosis = self.diagnosis();
        let mut text = String::new();
        let more = diagnosis.unexplained.len().saturating_sub(SHOWN);
        if more > 0 {
            text += &format!("  and {} without a cause\n", count(more, "more failing row"));
        }
        if diagnosis.stopped && self.replays.is_some() {
            let is_explained = self.status() == Status::Explained;
            let steps = if is_explained { "the thorough steps" } else { "narrowing" };
            let mut story = format!("{steps} ran out of reruns or time");
            let pending = diagnosis.pending.iter().flat_map(|pending| &pending.smallest);
            if let Some(smallest) = pending.min_by_key(|schema| schema.degree()) {
                story +=
                    &format!("; still pending, for one: {}", self.schema_text(smallest, style));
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

    fn schema_text(&self, schema: &Schema, style: Style) -> String {
        let mut terms = Vec::new();
        for choice in schema.choices() {
            terms.push(self.term_text(choice.factor, &[choice.value], style));
        }
        conjunction(&terms, style)
    }

    /// A row in full, which tells it from every other.
    pub fn whole_row_text(&self, row: &[ValueId], style: Style) -> String {
        self.start_of_row_text(row, usize::MAX, style)
    }

    fn row_text(&self, row: &[ValueId], style: Style) -> String {
        self.start_of_row_text(row, FACTORS_SHOWN, style)
    }

    fn start_of_row_text(&self, row: &[ValueId], most_factors: usize, style: Style) -> String {
        let mut factors: Vec<FactorId> = (0..row.len()).collect();
        if let Some(all_off) = style.wording.all_off {
            factors.retain(|&factor| row[factor] != 0);
            if factors.is_empty() {
                return all_off.into();
            }
        }
        let shown = Schema::of_row(row, factors.iter().copied().take(most_factors));
        let text = self.schema_text(&shown, style);
        if factors.len() > most_factors { text + ", …" } else { text }
    }

    fn term_text(&self, factor: FactorId, values: &[ValueId], style: Style) -> String {
        let mut labels = Vec::new();
        for &value in values {
            labels.push(excerpt(&self.model.value(Choice { factor, value }).label));
        }
        let name = excerpt(&self.model.factors[factor].name);
        (style.wording.term)(&name, &labels.join(" or "))
    }
}

fn conjunction(terms: &[String], style: Style) -> String {
    if terms.is_empty() { "any values".into() } else { terms.join(style.wording.and) }
}

/// Whether one declaration in the source stands for both causes.
fn are_declared_together(first: &Cause, second: &Cause) -> bool {
    first.certainty == Certainty::Declared && first.failure == second.failure
}

fn failure_text(failure: &Failure) -> String {
    line(failure.kind.name(), &excerpt(&failure.message))
}

fn replay_text(replay: Option<&str>) -> String {
    replay.map(|replay| format!("  replay: {replay}\n")).unwrap_or_default()
}

fn certainty_text(cause: &Cause) -> String {
    let checked = match cause.certainty {
        Certainty::Declared => return "its `#[cfg]` says so".into(),
        Certainty::Likely => "it failed with every value of the other factors",
        Certainty::Confirmed => "it failed with every pair of the other factors' values",
        _ => {
            return "no row with these values passed, but they were not tried with all others"
                .into();
        }
    };
    let reservation = if cause.qualified { ", where nothing else was in the way" } else { "" };
    format!("{checked}{reservation}")
}
