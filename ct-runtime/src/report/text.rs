//! The report as text: the answer first, once, in the user's own words.

use std::io::IsTerminal;

use ct_core::{Cause, Certainty, Choice, FactorId, Pattern, Schema, Status, Term, ValueId};

use super::Report;
use crate::role::ARGUMENTS;

/// How many rows of each sort are shown. The JSON has all.
const ROWS_SHOWN: usize = 3;

/// How many lines of a message are shown, and how many characters of each.
const MESSAGE_LINES: usize = 12;
const MESSAGE_WIDTH: usize = 300;

/// How a report's text looks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Use a terminal's colours.
    pub color: bool,
    /// Say "`std` is off" for "std = off".
    pub features: bool,
}

impl Style {
    /// In colour if `--color` says so, or else on a terminal unless `NO_COLOR` is set.
    pub fn for_stdout() -> Style {
        let says = |when: &str| {
            ARGUMENTS.windows(2).any(|pair| pair == ["--color", when])
                || ARGUMENTS.contains(&format!("--color={when}"))
        };
        let is_wanted = std::io::stdout().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Style { color: says("always") || (is_wanted && !says("never")), features: false }
    }

    fn paint(self, code: &str, text: &str) -> String {
        if self.color { format!("\x1b[{code}m{text}\x1b[0m") } else { text.into() }
    }
}

/// `number` with `noun`, in the plural where needed.
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A labelled line, with any further lines of `text` under its first.
fn line(label: &str, text: &str) -> String {
    format!("  {label:<11}  {}\n", text.replace('\n', "\n               "))
}

/// The start of `message`, with nothing in it that could drive a terminal.
fn excerpt(message: &str) -> String {
    let clean = |line: &str| {
        let mut shown: String = line
            .chars()
            .take(MESSAGE_WIDTH)
            .map(|c| if c.is_control() && c != '\t' { '\u{fffd}' } else { c })
            .collect();
        shown.extend(line.chars().nth(MESSAGE_WIDTH).map(|_| '…'));
        shown
    };
    let mut lines: Vec<String> =
        message.trim_end().lines().take(MESSAGE_LINES).map(clean).collect();
    lines.extend(message.trim_end().lines().nth(MESSAGE_LINES).map(|_| "…".into()));
    lines.join("\n")
}

impl Report<'_> {
    /// The report for people. It ends with a line break.
    pub fn text(&self, style: Style) -> String {
        let (causes, replays) = (&self.diagnosis.causes, &self.replays);
        let is_one_guard = |&a: &usize, &b: &usize| {
            causes[a].certainty == Certainty::Declared && causes[a].failure == causes[b].failure
        };
        let positions: Vec<usize> = (0..causes.len()).collect();
        let causes = positions.chunk_by(is_one_guard).map(|alike| {
            let (first, last) = (alike[0], alike[alike.len() - 1]);
            self.cause_text(&causes[first], &causes[first + 1..=last], &replays[first], style)
                + &self.suspects.get(first).map(|lines| line("suspects", lines)).unwrap_or_default()
        });
        let notes = self
            .notes
            .iter()
            .cloned()
            .chain(self.lost_coverage().filter(|_| self.has_reruns))
            .map(|note| line("note", &note));
        let mut sections = vec![style.paint("1", &self.headline()) + "\n"];
        sections.extend(causes.chain([
            self.unsteady_text(style),
            self.open_text(style),
            notes.collect(),
        ]));
        sections.retain(|section| !section.is_empty());
        sections.join("\n")
    }

    /// The first line: what failed, for how many causes, at what cost.
    pub fn headline(&self) -> String {
        let diagnosis = &self.diagnosis;
        let (cases, causes) =
            (count(diagnosis.cases, "case"), count(diagnosis.causes.len(), "cause"));
        let has_failure = diagnosis.failed > 0
            || !diagnosis.causes.is_empty()
            || !diagnosis.unexplained.is_empty();
        let mut text = match diagnosis.failed {
            0 if has_failure => format!("none of {cases} failed, but a further row did"),
            0 if diagnosis.status == Status::Incomplete => {
                format!("nothing was tested: {} of {cases} were skipped", diagnosis.skipped)
            }
            0 => format!("{} of {cases} passed", diagnosis.cases - diagnosis.skipped),
            failed => format!("{failed} of {cases} failed"),
        };
        if !diagnosis.causes.is_empty() {
            text += &format!(", for {causes}");
        }
        if diagnosis.reruns > 0 {
            text += &format!(" ({})", count(diagnosis.reruns, "rerun"));
        }
        let verdict = match diagnosis.status {
            Status::Flaky => "; flaky",
            Status::Incomplete if has_failure && self.is_narrowed => "; incomplete",
            Status::Incomplete if has_failure => "; not narrowed",
            _ => "",
        };
        format!("{}: {text}{verdict}", self.name)
    }

    /// What skipped or unrun cases have cost, if anything.
    pub fn lost_coverage(&self) -> Option<String> {
        let coverage = self
            .coverage
            .as_ref()
            .filter(|coverage| coverage.missing > 0 && coverage.covered > 0)?;
        let reason = match self.diagnosis.skipped {
            0 => "not every case ran".into(),
            1 => "1 case was skipped".into(),
            skipped => format!("{skipped} cases were skipped"),
        };
        let (missing, all) = (coverage.missing, coverage.missing + coverage.covered);
        let example = coverage
            .examples
            .first()
            .map(|schema| format!(", such as {}", self.schema_text(schema, Style::default())));
        Some(format!(
            "{reason}, so {missing} of {all} combinations are not covered{}",
            example.unwrap_or_default()
        ))
    }

    /// `cause`, with the other combinations that the same guard refuses.
    fn cause_text(&self, cause: &Cause, others: &[Cause], replay: &str, style: Style) -> String {
        let terms: Vec<String> = cause
            .when
            .iter()
            .map(|term| style.paint("1;31", &self.term_text(term.factor, &term.failing, style)))
            .collect();
        let mut text = match terms.is_empty() {
            true => format!("  {}\n", style.paint("1;31", "fails for every row tried")),
            false if style.features => line("fails when", &terms.join(" and ")),
            false => {
                line("fails when", &terms[0])
                    + &terms[1..].iter().map(|term| line("       and", term)).collect::<String>()
            }
        };
        for schema in others.iter().flat_map(Cause::schemas) {
            text += &line("or when", &style.paint("1;31", &self.schema_text(&schema, style)));
        }
        for alternative in &cause.alternatives {
            text += &line(
                "or when",
                &format!(
                    "{}, which the constraints put in the same rows",
                    self.schema_text(alternative, style)
                ),
            );
        }
        let escapes: Vec<String> =
            cause.when.iter().filter_map(|term| self.escape_text(term, style)).collect();
        if !escapes.is_empty() && !style.features {
            text += &line(
                if self.diagnosis.causes.len() == 1 { "passes with" } else { "passed with" },
                &escapes.join(", or "),
            );
        }
        text += &line(cause.failure.kind.name(), &excerpt(&cause.failure.message));
        for other in cause.other_failures.iter().take(ROWS_SHOWN) {
            text += &line("also", &excerpt(other.message.lines().next().unwrap_or_default()));
        }
        text += &line(cause.certainty.name(), &certainty_text(cause));
        text + &self.replay_text(replay)
    }

    fn replay_text(&self, replay: &str) -> String {
        if self.has_reruns { format!("  replay: {replay}\n") } else { String::new() }
    }

    fn escape_text(&self, term: &Term, style: Style) -> Option<String> {
        let factor = &self.model.factors[term.factor];
        match term.passing.len() {
            0 => None,
            2.. if term.passing.len() + term.failing.len() == factor.values.len() => {
                Some(format!("any other {}", factor.name))
            }
            _ => Some(self.term_text(term.factor, &term.passing, style)),
        }
    }

    fn unsteady_text(&self, style: Style) -> String {
        let patterns = [
            (Pattern::Flaky, "flaky", "both passed and failed"),
            (
                Pattern::PassesAlone,
                "polluted",
                "failed beside other tests, but passed every time alone: another test polluted the process, or this one is flaky",
            ),
            (
                Pattern::FailsAlone,
                "polluted",
                "passed beside other tests, but failed alone: another test polluted the process, or this one is flaky",
            ),
        ];
        let mut text = String::new();
        for (pattern, label, story) in patterns {
            let rows: Vec<_> = self
                .diagnosis
                .unsteady
                .iter()
                .filter(|unsteady| unsteady.pattern == pattern)
                .collect();
            if let Some(first) = rows.first() {
                let advice = if pattern == Pattern::Flaky {
                    ""
                } else {
                    "\n`isolate` gives each case a process of its own"
                };
                text += &line(label, &format!("{} {story}{advice}", count(rows.len(), "row")));
                text += &line("such as", &self.row_text(&first.row, style));
                text += &line(first.failure.kind.name(), &excerpt(&first.failure.message));
            }
        }
        text
    }

    fn open_text(&self, style: Style) -> String {
        let diagnosis = &self.diagnosis;
        let mut text = String::new();
        for (open, replay) in
            diagnosis.unexplained.iter().zip(&self.unexplained_replays).take(ROWS_SHOWN)
        {
            text += &line("no cause for", &self.row_text(&open.row, style))
                .replacen("for  ", "for ", 1);
            text += &line(open.failure.kind.name(), &excerpt(&open.failure.message));
            let suspect = |(schema, chance): &(Schema, f64)| {
                format!("{} ({:.0}%)", self.schema_text(schema, style), chance * 100.0)
            };
            if !open.suspects.is_empty() {
                text += &line(
                    "suspects",
                    &open
                        .suspects
                        .iter()
                        .take(ROWS_SHOWN)
                        .map(suspect)
                        .collect::<Vec<_>>()
                        .join("\n"),
                );
            }
            text += &(self.replay_text(replay) + "\n");
        }
        if let Some(more) =
            diagnosis.unexplained.len().checked_sub(ROWS_SHOWN).filter(|&more| more > 0)
        {
            text += &format!("  and {} without a cause\n", count(more, "more failing row"));
        }
        if diagnosis.stopped && self.has_reruns {
            let smallest = diagnosis
                .pending
                .iter()
                .flat_map(|pending| &pending.smallest)
                .min_by_key(|schema| schema.degree());
            let open = smallest.map(|schema| {
                format!("; still pending, for one: {}", self.schema_text(schema, style))
            });
            let steps = if diagnosis.status == Status::Explained {
                "the thorough steps"
            } else {
                "narrowing"
            };
            text += &line(
                "stopped",
                &format!("{steps} ran out of reruns or time{}", open.unwrap_or_default()),
            );
        }
        text.strip_suffix("\n\n").map_or(text.clone(), |text| format!("{text}\n"))
    }

    /// `schema` in words.
    pub fn schema_text(&self, schema: &Schema, style: Style) -> String {
        let terms: Vec<String> = schema
            .choices()
            .iter()
            .map(|choice| self.term_text(choice.factor, &[choice.value], style))
            .collect();
        if terms.is_empty() {
            "any values".into()
        } else {
            terms.join(if style.features { " and " } else { ", " })
        }
    }

    fn row_text(&self, row: &[ValueId], style: Style) -> String {
        const FACTORS_SHOWN: usize = 30;
        let shown: Vec<FactorId> =
            (0..row.len()).filter(|&factor| !style.features || row[factor] != 0).collect();
        let text = match shown.is_empty() && style.features {
            true => "no features".into(),
            false => self.schema_text(
                &Schema::of_row(row, shown.iter().copied().take(FACTORS_SHOWN)),
                style,
            ),
        };
        if shown.len() > FACTORS_SHOWN { text + ", …" } else { text }
    }

    fn term_text(&self, factor: FactorId, values: &[ValueId], style: Style) -> String {
        let labels: Vec<String> = values
            .iter()
            .map(|&value| excerpt(&self.model.value(Choice { factor, value }).label))
            .collect();
        let (name, labels) = (excerpt(&self.model.factors[factor].name), labels.join(" or "));
        if style.features { format!("`{name}` is {labels}") } else { format!("{name} = {labels}") }
    }
}

fn certainty_text(cause: &Cause) -> String {
    let checked = match cause.certainty {
        Certainty::Suspected => {
            return "no row with these values passed, but they were not tried with all others"
                .into();
        }
        Certainty::Declared => return "its `#[cfg]` says so".into(),
        Certainty::Likely => "it failed with every value of the other factors",
        _ => "it failed with every pair of the other factors' values",
    };
    format!("{checked}{}", if cause.qualified { ", where nothing else was in the way" } else { "" })
}
