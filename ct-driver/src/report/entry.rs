//! The paragraph about one failure: when it happens, what it is, and how sure that is.

use ct_core::lean::{CollectVec, SortOnce};
use ct_core::{Cause, Certainty, Failure, Model, Schema, Term};

use super::layout::{MESSAGE_LINES, count, excerpt, fold_repeats, line, start_of};
use super::replay::Replay;
use super::style::Style;
use super::terms::term;

/// An entry fits a small terminal, unless its replay has many lines.
const MAX_LINES: usize = 25;

/// How many causes an entry shows. The JSON has all.
const CAUSES_SHOWN: usize = 10;

/// How many other messages, alternatives or inputs it shows.
const OTHERS_SHOWN: usize = 3;

/// A cause with more terms than this has them on one line.
const MAX_STACKED: usize = 6;

const RESERVATION: &str = ", leaving aside invalid values and rows like those that were skipped";

/// The causes of one failure, and what it takes to tell of them.
pub(super) struct EntryText<'r> {
    pub(super) model: &'r Model,
    /// The first gives the message.
    pub(super) causes: &'r [Cause],
    /// Further causes, which are claimed for other inputs.
    pub(super) of_other_inputs: &'r [Cause],
    pub(super) replay: Option<&'r Replay>,
    /// Whether the report has no other cause, and no failure without one.
    pub(super) is_alone: bool,
    pub(super) style: Style,
}

impl EntryText<'_> {
    /// When it fails, in one line.
    pub(super) fn title(&self) -> String {
        let first = self.cause_text(&self.causes[0]);
        match self.causes.len() + self.of_other_inputs.len() - 1 {
            0 => format!("fails when {first}"),
            others => format!("fails when {first}, or for {}", count(others, "other cause")),
        }
    }

    pub(super) fn text(&self) -> String {
        let lead = &self.causes[0];
        let input = input_line("with", &lead.failure);
        // With no factors, there are no rows to be certain of.
        let is_input_alone = self.model.factors.is_empty() && !input.is_empty();
        let before = match self.causes {
            _ if is_input_alone => input_line("fails with", &lead.failure),
            [only] => {
                self.one_cause(only) + &input + &self.alternatives(only) + &self.passing(only)
            }
            _ => self.several_causes() + &input,
        };
        let certainty = if is_input_alone { String::new() } else { self.certainty() };
        let replay = self.replay.map(Replay::text).unwrap_or_default();
        let after = self.other_messages() + &certainty + &replay + &self.other_inputs();
        // The message gives way, and takes one more line to say so.
        let room = MAX_LINES.saturating_sub(before.lines().count() + after.lines().count() + 1);
        let message = start_of(&lead.failure.message, room.clamp(1, MESSAGE_LINES));
        before + &line(lead.failure.kind.name(), &message) + &after
    }

    fn term_text(&self, own: &Term) -> String {
        term(self.model, own.factor, &own.failing, self.style.wording)
    }

    pub(super) fn cause_text(&self, cause: &Cause) -> String {
        let terms: Vec<String> = cause.when.iter().map(|term| self.term_text(term)).collect_vec();
        conjunction(&terms, self.style)
    }

    fn one_cause(&self, cause: &Cause) -> String {
        let style = self.style;
        let terms: Vec<String> =
            cause.when.iter().map(|term| style.red(&self.term_text(term))).collect_vec();
        if terms.is_empty() {
            let reservation = if cause.qualified { RESERVATION } else { "" };
            return format!("  {}{reservation}\n", style.red("fails for every row tried"));
        }
        if style.wording.all_off.is_some() || terms.len() > MAX_STACKED {
            return line("fails when", &terms.join(style.wording.and));
        }
        let mut text = line("fails when", &terms[0]);
        for term in &terms[1..] {
            text += &line("       and", term);
        }
        text
    }

    /// What the causes share, once, and then a line for each.
    fn several_causes(&self) -> String {
        let style = self.style;
        let is_shared = |term: &&Term| {
            let is_same =
                |other: &Term| other.factor == term.factor && other.failing == term.failing;
            self.causes.iter().all(|cause| cause.when.iter().any(is_same))
        };
        let shared = self.causes[0].when.iter().filter(is_shared);
        let shared: Vec<String> = shared.map(|term| style.red(&self.term_text(term))).collect_vec();

        // The most frequent are shown, in the order of their values.
        let mut shown = self.causes.iter().take(CAUSES_SHOWN).collect_vec();
        shown.order_by_key(|cause| self.position_of(cause));
        let mut rows = Vec::new();
        for cause in shown {
            let own = cause.when.iter().filter(|term| !is_shared(term));
            rows.push(own.map(|term| self.term_text(term)).collect_vec());
        }
        let mut lines = self.aligned(&rows);
        if self.causes.len() > CAUSES_SHOWN {
            let more = self.causes.len() - CAUSES_SHOWN;
            lines.push(format!("{more} more, which the JSON report has"));
        }
        let mut heading = shared.join(style.wording.and);
        heading += if shared.is_empty() { "one of" } else { ", and one of" };
        line("fails when", &format!("{heading}\n  {}", lines.join("\n  ")))
    }

    /// For each term of `cause`, its factor and where its values end and begin.
    fn position_of(&self, cause: &Cause) -> Vec<[usize; 3]> {
        let mut position = Vec::new();
        for term in &cause.when {
            let order = self.model.factors[term.factor].natural_order();
            let fails = |value: &_| term.failing.binary_search(value).is_ok();
            let last = order.iter().rposition(fails).unwrap_or(0);
            position.push([term.factor, last, order.iter().position(fails).unwrap_or(0)]);
        }
        position
    }

    /// Each row of terms as one line, with the terms in columns.
    fn aligned(&self, rows: &[Vec<String>]) -> Vec<String> {
        let width = |term: &String| term.chars().count();
        let mut lines = Vec::new();
        for terms in rows {
            let mut line = String::new();
            for (column, term) in terms.iter().enumerate() {
                line += &self.style.red(term);
                if column + 1 < terms.len() {
                    let followed = rows.iter().filter(|other| column + 1 < other.len());
                    let widest = followed.map(|other| width(&other[column])).max().unwrap_or(0);
                    line += &" ".repeat(widest - width(term));
                    line += "  and  ";
                }
            }
            lines.push(line);
        }
        lines
    }

    fn alternatives(&self, cause: &Cause) -> String {
        let mut text = String::new();
        for alternative in cause.alternatives.iter().take(OTHERS_SHOWN) {
            let schema = schema_text(self.model, alternative, self.style);
            text +=
                &line("or when", &format!("{schema}, which the constraints put in the same rows"));
        }
        text
    }

    /// The changes of one value that were seen to make `cause` pass.
    fn passing(&self, cause: &Cause) -> String {
        let changes: Vec<String> =
            cause.when.iter().filter_map(|term| self.passing_values(term)).collect_vec();
        if changes.is_empty() || self.style.wording.all_off.is_some() {
            return String::new();
        }
        // Where there are other causes, a row with the change may still fail.
        let label = if self.is_alone { "passes with" } else { "passed with" };
        line(label, &changes.join(", or "))
    }

    fn passing_values(&self, own: &Term) -> Option<String> {
        let factor = &self.model.factors[own.factor];
        let all_were_tried = own.passing.len() + own.failing.len() == factor.values.len();
        match own.passing.len() {
            0 => None,
            2.. if all_were_tried => Some(format!("any other {}", excerpt(&factor.name))),
            _ => Some(term(self.model, own.factor, &own.passing, self.style.wording)),
        }
    }

    /// For each failure that is unlike the one shown, the first line that tells it apart.
    fn other_messages(&self) -> String {
        let mut shown: Vec<&Failure> = vec![&self.causes[0].failure];
        let mut text = String::new();
        for failure in self.causes.iter().flat_map(Cause::failures) {
            if shown.len() > OTHERS_SHOWN || shown.iter().any(|other| other.is_like(failure)) {
                continue;
            }
            let is_said = |line: &&str| {
                shown.iter().any(|other| other.message.lines().any(|said| said == *line))
            };
            if let Some(news) = failure.message.lines().find(|line| !is_said(line)) {
                text += &line("also", &excerpt(news));
                shown.push(failure);
            }
        }
        text
    }

    /// A small input may fail in fewer rows than a large one, so one bug can have causes for several.
    fn other_inputs(&self) -> String {
        let mut text = String::new();
        for cause in self.of_other_inputs.iter().take(OTHERS_SHOWN) {
            let certainty = cause.certainty.name();
            text += &line("also when", &format!("{} ({certainty})", self.cause_text(cause)));
            text += &input_line("with", &cause.failure);
        }
        if let Some(more @ 1..) = self.of_other_inputs.len().checked_sub(OTHERS_SHOWN) {
            text +=
                &line("also", &format!("{}, which the JSON report has", count(more, "more cause")));
        }
        text
    }

    /// What was checked of the least certain cause, which holds for all.
    fn certainty(&self) -> String {
        let certainties = self.causes.iter().map(|cause| cause.certainty);
        let certainty = certainties.min().unwrap_or(Certainty::Suspected);
        let subject = if self.causes.len() == 1 { "it" } else { "each" };
        let mut text = match certainty {
            Certainty::Declared => "its `#[cfg]` says so".into(),
            Certainty::Proven => "every row with these values was run, and failed".into(),
            Certainty::Confirmed => {
                format!("{subject} failed with every pair of the other factors' values")
            }
            Certainty::Likely => format!("{subject} failed with every value of the other factors"),
            _ => "no row with these values passed, but they were not tried with all others".into(),
        };
        if !self.causes[0].failure.input.is_empty() {
            text += ", with this input";
        }
        if self.causes.iter().any(|cause| cause.qualified) {
            text += RESERVATION;
        }
        line(certainty.name(), &text)
    }
}

pub(super) fn schema_text(model: &Model, schema: &Schema, style: Style) -> String {
    let mut terms = Vec::new();
    for choice in schema.choices() {
        terms.push(term(model, choice.factor, &[choice.value], style.wording));
    }
    conjunction(&terms, style)
}

pub(super) fn conjunction(terms: &[String], style: Style) -> String {
    if terms.is_empty() { "any values".into() } else { terms.join(style.wording.and) }
}

/// The input of `failure` under this `label`, if it has one.
pub(super) fn input_line(label: &str, failure: &Failure) -> String {
    if failure.input.is_empty() {
        return String::new();
    }
    let parts: Vec<String> = failure
        .input
        .iter()
        .map(|given| format!("{} = {}", given.name, start_of(&fold_repeats(&given.text), 1)))
        .collect_vec();
    line(label, &parts.join(", "))
}
