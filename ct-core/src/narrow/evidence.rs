//! The log of every row that was run, and how far each can be believed.

use std::collections::BTreeMap;

use crate::{Choice, Failure, Kind, Model, Outcome, Pattern, Row, Schema, ValueId};

/// Why and where a row was run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Run {
    /// A row of the array, run where nothing else could disturb it.
    Case,
    /// A row of the array, run in a process that other tests share and may have polluted.
    /// No cause rests on it until it has been run again.
    SharedCase,
    /// Any further run.
    Rerun,
}

/// Stands for one way of not passing.
pub(super) type Signature = usize;

/// The signature of unresolved rows. They are narrowed like failures, but only to be avoided.
pub(super) const SKIP: Signature = 0;

/// How often a row that failed among other tests must pass alone before pollution is blamed.
const PASSES_ALONE: u32 = 3;

/// What a row is taken to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Judgement {
    Pass,
    Fail(Signature),
    /// It has to be run again.
    Unsure,
    /// It passes and fails too evenly to be evidence.
    Erratic,
}

/// One row and all its runs.
#[derive(Clone)]
pub(super) struct Trial {
    pub(super) row: Row,
    pub(super) judgement: Judgement,
    /// Its outcome as a case, if it is one.
    pub(super) case: Option<Outcome>,
    /// The failure of its first undisturbed run that failed, or else of the case.
    pub(super) failure: Option<Failure>,
    /// Counts of undisturbed runs.
    pub(super) passes: u32,
    pub(super) failures: u32,
    skips: u32,
    /// The judgement of its run in a shared process, if it had one.
    shared: Option<Judgement>,
    signature: Signature,
    /// Its invalid value, if it has one.
    pub(super) invalid: Option<Choice>,
}

impl Trial {
    /// Whether it has been run undisturbed.
    pub(super) fn is_verified(&self) -> bool {
        self.runs() > 0
    }

    pub(super) fn runs(&self) -> u32 {
        self.passes + self.failures + self.skips
    }

    /// The signature with which it really fails.
    pub(super) fn failing(&self) -> Option<Signature> {
        match self.judgement {
            Judgement::Fail(signature) if signature != SKIP => Some(signature),
            _ => None,
        }
    }

    /// Whether it shows that `schema` is no cause. A row with an invalid value may pass only
    /// because it is rejected early, so it clears nothing without that value.
    pub(super) fn clears(&self, schema: &Schema) -> bool {
        self.judgement == Judgement::Pass
            && schema.is_in(&self.row)
            && self.invalid.is_none_or(|choice| schema.value(choice.factor).is_some())
    }

    /// Whether it passes, and so can clear parts of `row`.
    pub(super) fn speaks_for(&self, row: &[ValueId]) -> bool {
        self.judgement == Judgement::Pass
            && self.invalid.is_none_or(|choice| row[choice.factor] == choice.value)
    }

    /// How its outcomes disagree, if they do.
    pub(super) fn pattern(&self) -> Option<Pattern> {
        match (self.shared, self.passes > 0, self.failures > 0) {
            (_, true, true) => Some(Pattern::Flaky),
            (Some(Judgement::Fail(signature)), true, _) if signature != SKIP => {
                Some(Pattern::PassesAlone)
            }
            (Some(Judgement::Pass), _, true) => Some(Pattern::FailsAlone),
            _ => None,
        }
    }

    fn judge(&self, lead: u32, trusts_shared: bool) -> Judgement {
        let (passes, failures) = (self.passes, self.failures);
        match self.shared {
            Some(judgement) if !self.is_verified() => {
                return if trusts_shared { judgement } else { Judgement::Unsure };
            }
            _ if passes + failures == 0 => return Judgement::Fail(SKIP),
            _ => {}
        }
        let needed_passes =
            if self.pattern() == Some(Pattern::PassesAlone) { PASSES_ALONE } else { failures + 1 };
        if passes >= needed_passes {
            Judgement::Pass
        } else if failures >= 3 * passes + lead {
            Judgement::Fail(self.signature)
        } else if passes >= 3 || self.skips >= 3 {
            Judgement::Erratic
        } else {
            Judgement::Unsure
        }
    }
}

/// Every row that was run.
#[derive(Clone)]
pub(super) struct Evidence {
    pub(super) trials: Vec<Trial>,
    pub(super) reruns: usize,
    /// Whether outcomes are repeated before they are believed.
    pub(super) is_wary: bool,
    positions: BTreeMap<Row, usize>,
    signatures: BTreeMap<(Kind, String), Signature>,
    flaky_rows: usize,
    trusts_shared: bool,
}

impl Evidence {
    pub(super) fn new(is_wary: bool) -> Self {
        let (positions, signatures) = (BTreeMap::new(), BTreeMap::new());
        Evidence {
            trials: Vec::new(),
            reruns: 0,
            is_wary,
            positions,
            signatures,
            flaky_rows: 0,
            trusts_shared: true,
        }
    }

    pub(super) fn get(&self, row: &[ValueId]) -> Option<&Trial> {
        self.positions.get(row).map(|&at| &self.trials[at])
    }

    /// Whether some passing row shows that `schema` is no cause.
    pub(super) fn clears(&self, schema: &Schema) -> bool {
        self.trials.iter().any(|trial| trial.clears(schema))
    }

    /// One more than the highest signature so far.
    pub(super) fn signature_count(&self) -> usize {
        self.signatures.len() + 1
    }

    pub(super) fn passing(&self) -> impl Iterator<Item = &Trial> {
        self.trials.iter().filter(|trial| trial.judgement == Judgement::Pass)
    }

    /// Logs a run. Returns whether that overturned a judgement on which conclusions may rest.
    pub(super) fn record(
        &mut self,
        model: &Model,
        row: &[ValueId],
        outcome: Outcome,
        run: Run,
    ) -> bool {
        let judgement = match &outcome {
            Outcome::Pass => Judgement::Pass,
            Outcome::Unresolved => Judgement::Fail(SKIP),
            Outcome::Fail(failure) => {
                let next = self.signatures.len() + 1;
                Judgement::Fail(
                    *self
                        .signatures
                        .entry((failure.kind, failure.signature.clone()))
                        .or_insert(next),
                )
            }
        };
        let at = *self.positions.entry(row.to_vec()).or_insert(self.trials.len());
        if at == self.trials.len() {
            let mut choices =
                row.iter().enumerate().map(|(factor, &value)| Choice { factor, value });
            self.trials.push(Trial {
                row: row.to_vec(),
                judgement: Judgement::Unsure,
                case: None,
                failure: None,
                passes: 0,
                failures: 0,
                skips: 0,
                shared: None,
                signature: SKIP,
                invalid: choices.find(|&choice| model.value(choice).invalid),
            });
        }
        let trial = &mut self.trials[at];
        let was_flaky = trial.pattern() == Some(Pattern::Flaky);
        if let (Outcome::Fail(failure), Judgement::Fail(signature), 0) =
            (&outcome, judgement, trial.failures)
        {
            (trial.failure, trial.signature) = (Some(failure.clone()), signature);
        }
        match (&outcome, run == Run::SharedCase && trial.shared.is_none()) {
            (_, true) => trial.shared = Some(judgement),
            (Outcome::Pass, _) => trial.passes += 1,
            (Outcome::Fail(_), _) => trial.failures += 1,
            (Outcome::Unresolved, _) => trial.skips += 1,
        }
        self.reruns += usize::from(run == Run::Rerun || trial.case.is_some());
        if run != Run::Rerun
            && trial.case.as_ref().is_none_or(|earlier| earlier.failure().is_none())
        {
            trial.case = Some(outcome);
        }

        let (pattern, lead_before) = (trial.pattern(), self.lead());
        self.flaky_rows += usize::from(pattern == Some(Pattern::Flaky) && !was_flaky);
        self.is_wary |= self.flaky_rows > 0;
        self.trusts_shared &= pattern.is_none();
        let lead = self.lead();
        let affected =
            if pattern.is_some() || lead > lead_before { 0..self.trials.len() } else { at..at + 1 };
        let mut overturned = false;
        for trial in &mut self.trials[affected] {
            let before = trial.judgement;
            trial.judgement = trial.judge(lead, self.trusts_shared);
            overturned |= before != Judgement::Unsure && before != trial.judgement;
        }
        overturned
    }

    /// How many failures, in one row or several, a cause must rest on.
    pub(super) fn failures_needed(&self) -> u32 {
        2 * self.lead()
    }

    /// How often a row must fail to be believed. It grows with the share of rows that flaked.
    fn lead(&self) -> u32 {
        if self.is_wary {
            3 + (20 * self.flaky_rows / self.trials.len().max(20)).min(9) as u32
        } else {
            1
        }
    }
}
