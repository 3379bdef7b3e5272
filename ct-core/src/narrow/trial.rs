//! One row with all its runs, and how far they can be believed.

use crate::model::Cube;
use crate::{Choice, FactorId, Failure, Model, Outcome, Pattern, Row, ValueId};

/// Why and where a row was run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Run {
    /// A row of the array, run where nothing else could disturb it.
    Case,
    /// A row of the array, run in a process that other tests share and may have polluted.
    /// No cause rests on such runs until some have been borne out.
    SharedCase,
    /// A run that narrowing asked for.
    Rerun,
    /// A run for which there was time to spare, where nothing else could disturb it.
    Explored,
    /// The same, but in a process that other rows share. No cause rests on it, and none stands
    /// against its pass until the row has been run again.
    SharedExplored,
}

impl Run {
    /// A word that stands for it, and that later releases keep: `case`, `rerun` or `explored`.
    pub fn name(self) -> &'static str {
        match self {
            Run::Case | Run::SharedCase => "case",
            Run::Rerun => "rerun",
            Run::Explored | Run::SharedExplored => "explored",
        }
    }

    /// Whether it is that of a row of the array.
    pub fn is_case(self) -> bool {
        matches!(self, Run::Case | Run::SharedCase)
    }

    /// Whether it is neither a case nor a rerun.
    pub fn is_explored(self) -> bool {
        matches!(self, Run::Explored | Run::SharedExplored)
    }
}

/// Stands for one way of not passing.
pub(super) type Signature = usize;

/// The signature of unresolved rows. They are narrowed like failures, but only to be avoided.
pub(super) const SKIP: Signature = 0;

/// How often a row that failed among other tests must pass alone before pollution is blamed.
const PASSES_ALONE: u32 = 3;

/// A row that has passed is still taken to fail if it has failed this many times for each pass…
const FAILURES_PER_PASS: u32 = 3;

/// …but it is given up on after so many passes, or skips.
const PATIENCE: u32 = 3;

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

/// One row and all its runs. A run is *undisturbed* unless it is a [`Run::SharedCase`].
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
    /// That of `failure`.
    signature: Signature,
    /// Its invalid value, if it has one.
    pub(super) invalid: Option<Choice>,
    /// The factors that do not count in it. They are listed only once it has not passed.
    pub(super) idle: Vec<FactorId>,
}

impl Trial {
    /// A row that has not been run yet.
    pub(super) fn new(model: &Model, row: &[ValueId]) -> Self {
        Trial {
            row: row.to_vec(),
            judgement: Judgement::Unsure,
            case: None,
            failure: None,
            passes: 0,
            failures: 0,
            skips: 0,
            shared: None,
            signature: SKIP,
            invalid: model.invalid_choice(row),
            idle: Vec::new(),
        }
    }

    /// Adds a run. `alone` is what the row would be taken to do if that were its only one.
    pub(super) fn add(&mut self, model: &Model, outcome: Outcome, alone: Judgement, run: Run) {
        if alone != Judgement::Pass {
            self.idle = model.idle_factors(&self.row);
        }
        if let (Outcome::Fail(failure), Judgement::Fail(signature)) = (&outcome, alone)
            && self.failures == 0
        {
            self.failure = Some(failure.clone());
            self.signature = signature;
        }
        match outcome {
            _ if run == Run::SharedCase && self.shared.is_none() => self.shared = Some(alone),
            Outcome::Pass => self.passes += 1,
            Outcome::Fail(_) => self.failures += 1,
            Outcome::Unresolved => self.skips += 1,
        }
        // A case that has failed stays failed.
        if run.is_case() && self.case_failure().is_none() {
            self.case = Some(outcome);
        }
    }

    /// How it failed as a case, if it did.
    pub(super) fn case_failure(&self) -> Option<&Failure> {
        self.case.as_ref()?.failure()
    }

    /// How many undisturbed runs it has had.
    pub(super) fn runs(&self) -> u32 {
        self.passes + self.failures + self.skips
    }

    /// Whether it has had an undisturbed run.
    pub(super) fn is_verified(&self) -> bool {
        self.runs() > 0
    }

    /// How many of its runs that passed or failed came after the first.
    pub(super) fn repeats(&self) -> u32 {
        (self.passes + self.failures + u32::from(self.shared.is_some())).saturating_sub(1)
    }

    pub(super) fn keeps_being_skipped(&self) -> bool {
        self.skips >= PATIENCE
    }

    /// Whether it failed in a shared process, and then again undisturbed.
    pub(super) fn is_reproduced(&self) -> bool {
        self.shared.is_some() && self.case_failure().is_some() && self.failures > 0
    }

    #[inline(always)]
    pub(super) fn is_passing(&self) -> bool {
        matches!(self.judgement, Judgement::Pass)
    }

    /// The signature with which it really fails.
    #[inline(always)]
    pub(super) fn failing(&self) -> Option<Signature> {
        match self.judgement {
            Judgement::Fail(signature) if signature != SKIP => Some(signature),
            _ => None,
        }
    }

    /// Whether it shows that `cube`, if it is in it, is no cause of `signature`. A row with an
    /// invalid value may pass only because it is rejected early, so it says nothing of a cube that
    /// leaves that factor out.
    pub(super) fn tells_against(&self, cube: &Cube, signature: Signature) -> bool {
        match (self.judgement, self.invalid) {
            (Judgement::Pass, None) => true,
            (Judgement::Pass, Some(invalid)) => cube.side(invalid.factor).is_some(),
            (Judgement::Fail(own), _) => signature == SKIP && own != SKIP,
            _ => false,
        }
    }

    /// Whether it is in `cube`, and shows that to be no cause of `signature`.
    pub(super) fn refutes(&self, cube: &Cube, signature: Signature) -> bool {
        cube.contains(&self.row) && self.tells_against(cube, signature)
    }

    /// Whether it passes, and so shows that `cube` is no cause of failures.
    pub(super) fn clears(&self, cube: &Cube) -> bool {
        self.is_passing() && self.refutes(cube, self.signature)
    }

    /// Whether it passes, and so can clear parts of `row`.
    pub(super) fn speaks_for(&self, row: &[ValueId]) -> bool {
        match self.invalid {
            Some(invalid) if row[invalid.factor] != invalid.value => false,
            _ => self.is_passing(),
        }
    }

    /// How its outcomes disagree, if they do.
    pub(super) fn pattern(&self) -> Option<Pattern> {
        let has_passed = self.passes > 0;
        let has_failed = self.failures > 0;
        match self.shared {
            _ if has_passed && has_failed => Some(Pattern::Flaky),
            Some(Judgement::Fail(signature)) if has_passed && signature != SKIP => {
                Some(Pattern::PassesAlone)
            }
            Some(Judgement::Pass) if has_failed => Some(Pattern::FailsAlone),
            _ => None,
        }
    }

    /// What it is taken to do, if it takes `failures_to_believe` to believe that a row fails.
    pub(super) fn judge(&self, failures_to_believe: u32, trusts_shared: bool) -> Judgement {
        if let Some(shared) = self.shared
            && !self.is_verified()
        {
            return if trusts_shared { shared } else { Judgement::Unsure };
        }
        let passes_needed = match self.pattern() {
            Some(Pattern::PassesAlone) => PASSES_ALONE,
            _ => self.failures + 1,
        };
        if self.passes + self.failures == 0 {
            Judgement::Fail(SKIP)
        } else if self.passes >= passes_needed {
            Judgement::Pass
        } else if self.failures >= FAILURES_PER_PASS * self.passes + failures_to_believe {
            Judgement::Fail(self.signature)
        } else if self.passes >= PATIENCE || self.keeps_being_skipped() {
            Judgement::Erratic
        } else {
            Judgement::Unsure
        }
    }
}
