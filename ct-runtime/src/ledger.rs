//! The runs of one test function, and their form as lines of text between processes.

use std::time::Duration;

use ct_core::{Kind, Outcome, Row, Run};

use crate::role::{format_row, parse_row};

/// The most bytes of a failure's message that are kept.
const MAX_MESSAGE: usize = 64 << 10;

/// One run of one row.
#[derive(Clone)]
pub(crate) struct Record {
    pub(crate) row: Row,
    pub(crate) outcome: Outcome,
    pub(crate) run: Run,
    pub(crate) elapsed: Duration,
}

/// All that is known of one function in this run of the tests.
#[derive(Clone, Default)]
pub(crate) struct Ledger {
    pub(crate) records: Vec<Record>,
    /// For each case of a known bug that failed, why.
    pub(crate) complaints: Vec<String>,
    /// The gist of each report that was printed.
    pub(crate) printed: Vec<String>,
}

impl Ledger {
    pub(crate) fn cases(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(|record| record.run != Run::Rerun)
    }

    pub(crate) fn has_failed(&self) -> bool {
        !self.complaints.is_empty() || self.cases().any(|record| record.outcome.failure().is_some())
    }

    pub(crate) fn has_skipped(&self) -> bool {
        self.cases().any(|record| record.outcome == Outcome::Unresolved)
    }

    pub(crate) fn append(&mut self, other: Ledger) {
        self.records.extend(other.records);
        self.complaints.extend(other.complaints);
        self.printed.extend(other.printed);
    }

    pub(crate) fn encode(&self) -> String {
        let record = |Record { row, outcome, run, elapsed }: &Record| {
            format!(
                "{run:?}\t{}\t{}\t{}\n",
                format_row(row),
                elapsed.as_micros(),
                encode_outcome(outcome)
            )
        };
        let complaints =
            self.complaints.iter().map(|text| format!("Complaint\t{}\n", escape(text)));
        let printed = self.printed.iter().map(|text| format!("Printed\t{}\n", escape(text)));
        self.records.iter().map(record).chain(complaints).chain(printed).collect()
    }

    /// Reads what [`Ledger::encode`] wrote, less any line that a killed writer left unfinished.
    pub(crate) fn decode(text: &str) -> Ledger {
        let record = |run, fields: &str| {
            let mut fields = fields.splitn(3, '\t');
            let (row, elapsed) =
                (parse_row(fields.next()?)?, Duration::from_micros(fields.next()?.parse().ok()?));
            Some(Record { row, outcome: decode_outcome(fields.next()?)?, run, elapsed })
        };
        let mut ledger = Ledger::default();
        for (tag, rest) in
            text.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n')?.split_once('\t'))
        {
            match tag {
                "Case" => ledger.records.extend(record(Run::Case, rest)),
                "SharedCase" => ledger.records.extend(record(Run::SharedCase, rest)),
                "Rerun" => ledger.records.extend(record(Run::Rerun, rest)),
                "Complaint" => ledger.complaints.push(unescape(rest)),
                _ => ledger.printed.push(unescape(rest)),
            }
        }
        ledger
    }
}

/// `outcome` with no line break in it.
pub(crate) fn encode_outcome(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Pass => "pass".into(),
        Outcome::Unresolved => "skip".into(),
        Outcome::Fail(failure) => {
            let end = (0..=MAX_MESSAGE.min(failure.message.len()))
                .rfind(|&end| failure.message.is_char_boundary(end));
            format!(
                "{}\t{}\t{}",
                failure.kind.name(),
                escape(&failure.signature),
                escape(&failure.message[..end.unwrap_or(0)])
            )
        }
    }
}

pub(crate) fn decode_outcome(line: &str) -> Option<Outcome> {
    match line.split('\t').collect::<Vec<_>>()[..] {
        ["pass"] => Some(Outcome::Pass),
        ["skip"] => Some(Outcome::Unresolved),
        [kind, signature, message] => {
            Some(Outcome::fail(Kind::named(kind)?, unescape(signature), unescape(message)))
        }
        _ => None,
    }
}

pub(crate) fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A").replace('\t', "%09").replace('\r', "%0D")
}

pub(crate) fn unescape(text: &str) -> String {
    text.replace("%0D", "\r").replace("%09", "\t").replace("%0A", "\n").replace("%25", "%")
}
