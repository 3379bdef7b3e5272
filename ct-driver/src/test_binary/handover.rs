//! A function's report, as its test binary hands it over to `cargo ct`.

use ct_core::lean::CollectVec;
use ct_core::{FactorId, Row, Status, ValueId};
use ct_text::wire::Writer;

use crate::report::{Report, Style};

/// Marks the start of a handover among whatever else the binary prints.
const MARK: &str = "ct-report\t";

/// A function's report, with what it takes to run the rows of its causes again.
pub struct Handover {
    /// The function's path within its crate.
    pub name: String,
    /// Whether nothing failed.
    pub has_passed: bool,
    /// The report for people.
    pub text: String,
    /// The report for programs.
    pub json: String,
    /// In the order of the JSON.
    pub causes: Vec<HandedCause>,
}

/// A cause, with a failing run that has it.
pub struct HandedCause {
    /// What it is, in a few words.
    pub title: String,
    /// Its factors, each with the values that fail.
    pub terms: Vec<(FactorId, Vec<ValueId>)>,
    /// The row of that run.
    pub example: Row,
    /// The codes of its input, if it has one.
    pub input: Vec<String>,
}

impl Handover {
    /// The argument with which `cargo ct` asks for it. As a filter, it matches no test.
    pub const ARGUMENT: &str = "ct-handover";

    /// The text that the binary prints for `report`.
    pub fn encode(report: &Report) -> String {
        let causes = report.causes().iter().zip(report.causes_in_brief()).collect_vec();
        let mut out = Writer::default();
        out.text(&report.name);
        out.word(report.status() == Status::Passed);
        out.text(&report.text(Style::for_stdout()));
        out.text(&report.json());
        out.list(&causes, |out, (cause, title)| {
            out.text(title);
            out.list(&cause.when, |out, term| {
                out.word(term.factor);
                out.words(&term.failing);
            });
            out.words(&cause.example);
            out.list(&cause.failure.input, |out, given| out.text(&given.code));
        });
        format!("{MARK}{}\n", out.finish())
    }
}

#[cfg(feature = "commands")]
impl Handover {
    /// The last one for the function `name` in what its binary printed.
    pub fn find(output: &str, name: &str) -> Option<Handover> {
        let starts = output.rmatch_indices(MARK).map(|(start, _)| start + MARK.len());
        let mut all = starts.filter_map(|start| Self::decode(&output[start..]));
        all.find(|handover| handover.name == name)
    }

    fn decode(text: &str) -> Option<Handover> {
        use ct_text::wire::Reader;

        let cause = |input: &mut Reader| {
            Some(HandedCause {
                title: input.text()?,
                terms: input.list(|input| Some((input.word()?, input.words()?)))?,
                example: input.words()?,
                input: input.list(Reader::text)?,
            })
        };
        let input = &mut Reader::new(text);
        Some(Handover {
            name: input.text()?,
            has_passed: input.word()?,
            text: input.text()?,
            json: input.text()?,
            causes: input.list(cause)?,
        })
    }
}

#[cfg(feature = "commands")]
impl HandedCause {
    /// Whether `row` has it.
    pub fn is_in(&self, row: &[ValueId]) -> bool {
        self.terms.iter().all(|(factor, failing)| failing.contains(&row[*factor]))
    }
}
