//! The cubes that are currently held to be causes, and the rows that each accounts for.

use super::evidence::{Evidence, TrialId};
use super::trial::{Judgement, SKIP, Signature, Trial};
use crate::lean::CollectVec;
use crate::model::{Cube, Place, Side};
use crate::{Condition, ValueId};

/// A cube that has no passing row, and is held to cause one failure.
#[derive(Clone)]
pub(super) struct Hypothesis {
    pub(super) cube: Cube,
    pub(super) signature: Signature,
    /// Whether it fails with other signatures too, as when a message has the row's values in it.
    pub(super) is_varied: bool,
    /// Whether it was the likeliest candidate, but not a likely one, when reruns could tell no more.
    pub(super) is_guess: bool,
    /// Whether a row beside it has failed alike since it last grew.
    pub(super) may_grow: bool,
    /// The trials in its cube, whatever they did. [`Theory`] keeps this up to date, and the next too.
    pub(super) members: Vec<TrialId>,
    /// For each side, the values with which a row beside the cube has told against it.
    pub(super) harmless: Vec<Side>,
}

impl Hypothesis {
    pub(super) fn new(cube: Cube, signature: Signature) -> Self {
        Hypothesis {
            cube,
            signature,
            is_varied: false,
            is_guess: false,
            may_grow: true,
            members: Vec::new(),
            harmless: Vec::new(),
        }
    }

    /// The same, but for another cube.
    pub(super) fn with_cube(&self, cube: Cube) -> Self {
        Hypothesis { cube, members: Vec::new(), harmless: Vec::new(), ..*self }
    }

    /// Whether it is about failures, and not about rows that are skipped.
    pub(super) fn is_fault(&self) -> bool {
        self.signature != SKIP
    }

    /// Whether the two name the same factors. They are then of one *family*.
    pub(super) fn is_akin_to(&self, other: &Hypothesis) -> bool {
        self.cube.names_all_of(&other.cube) && other.cube.names_all_of(&self.cube)
    }

    /// Whether the two may be parts of one bug: they fail alike, and share a factor.
    pub(super) fn is_related_to(&self, other: &Hypothesis) -> bool {
        let is_shared = |side: &Side| other.cube.side(side.factor).is_some();
        self.signature == other.signature && self.cube.sides().iter().any(is_shared)
    }

    /// Whether `trial` failed as the rows of this hypothesis do.
    #[inline(always)]
    pub(super) fn fails_like(&self, trial: &Trial) -> bool {
        match trial.judgement {
            Judgement::Fail(own) => own == self.signature || (self.is_varied && own != SKIP),
            _ => false,
        }
    }

    /// Takes in a trial that misses only the side at position `at`.
    fn note_beside(&mut self, at: usize, trial: &Trial) {
        let value = trial.row[self.harmless[at].factor];
        if trial.tells_against(&self.cube, self.signature) {
            self.harmless[at].insert(value);
        } else if self.fails_like(trial) && !self.harmless[at].has(value) {
            self.may_grow = true;
        }
    }

    /// The trials in its cube.
    pub(super) fn trials<'e>(&self, evidence: &'e Evidence) -> Vec<&'e Trial> {
        self.members.iter().map(|&id| &evidence.trials[id]).collect_vec()
    }
}

/// All current hypotheses. One *explains* the rows in its cube that fail like it.
#[derive(Clone, Default)]
pub(super) struct Theory {
    hypotheses: Vec<Hypothesis>,
    /// For each trial, what the hypotheses make of it.
    accounts: Vec<Account>,
}

/// How many hypotheses have to do with one trial.
#[derive(Clone, Copy, Default)]
pub(super) struct Account {
    /// The faults that contain it.
    pub(super) faults: u32,
    /// The hypotheses that explain it.
    pub(super) explanations: u32,
    /// Whether it is counted yet. A trial is not while it is unsure.
    is_counted: bool,
}

/// What a new trial means for the theory.
#[derive(Default)]
pub(super) struct News {
    /// The hypotheses that it contradicts. They are no longer in the theory.
    pub(super) refuted: Vec<Hypothesis>,
    /// Whether it failed, and either nothing explains that or a cube may grow by it.
    pub(super) needs_fitting: bool,
}

impl Theory {
    /// No hypotheses, about the trials of `evidence`.
    pub(super) fn empty(evidence: &Evidence) -> Self {
        let account = |trial: &Trial| Account {
            is_counted: trial.judgement != Judgement::Unsure,
            ..Account::default()
        };
        Theory {
            hypotheses: Vec::new(),
            accounts: evidence.trials.iter().map(account).collect_vec(),
        }
    }

    pub(super) fn hypotheses(&self) -> &[Hypothesis] {
        &self.hypotheses
    }

    pub(super) fn faults(&self) -> Vec<&Hypothesis> {
        self.hypotheses.iter().filter(|hypothesis| hypothesis.is_fault()).collect_vec()
    }

    /// The faults that name the same factors as `fault`, itself included. They share some checks.
    pub(super) fn family(&self, fault: &Hypothesis) -> Vec<&Hypothesis> {
        self.faults().into_iter().filter(|other| other.is_akin_to(fault)).collect_vec()
    }

    /// The faults that are [related](Hypothesis::is_related_to) to `fault`, itself included.
    pub(super) fn relatives(&self, fault: &Hypothesis) -> Vec<&Hypothesis> {
        self.faults().into_iter().filter(|other| other.is_related_to(fault)).collect_vec()
    }

    /// Whether `fault` is the first of its family.
    pub(super) fn leads_family(&self, fault: &Hypothesis) -> bool {
        self.family(fault).first().is_some_and(|first| first.cube == fault.cube)
    }

    /// Whether `fault` is the first with its signature.
    pub(super) fn leads_failure(&self, fault: &Hypothesis) -> bool {
        let mut alike = self.hypotheses.iter().filter(|other| other.signature == fault.signature);
        alike.next().is_some_and(|first| first.cube == fault.cube)
    }

    pub(super) fn faults_in(&self, row: &[ValueId]) -> Vec<&Hypothesis> {
        self.faults().into_iter().filter(|fault| fault.cube.contains(row)).collect_vec()
    }

    /// For each trial, what the hypotheses make of it.
    pub(super) fn accounts(&self) -> &[Account] {
        &self.accounts
    }

    /// Whether every failure has an explanation.
    pub(super) fn explains_all(&self, evidence: &Evidence) -> bool {
        let mut trials = evidence.trials.iter().zip(&self.accounts);
        trials.all(|(trial, account)| account.explanations > 0 || trial.failing().is_none())
    }

    /// The trials that nothing but `hypothesis` explains.
    pub(super) fn sole_trials<'e>(
        &self,
        hypothesis: &Hypothesis,
        evidence: &'e Evidence,
    ) -> Vec<&'e Trial> {
        let trials = &evidence.trials[..];
        let accounts = &self.accounts[..];
        let mut sole = Vec::new();
        let mut members = &hypothesis.members[..];
        while let [id, rest @ ..] = members {
            if accounts[*id].explanations == 1 && hypothesis.fails_like(&trials[*id]) {
                sole.push(&trials[*id]);
            }
            members = rest;
        }
        sole
    }

    /// Whether some trial has no other explanation than `hypothesis`.
    pub(super) fn is_needed(&self, hypothesis: &Hypothesis, evidence: &Evidence) -> bool {
        let is_sole = |&id: &TrialId| {
            self.accounts[id].explanations == 1 && hypothesis.fails_like(&evidence.trials[id])
        };
        hypothesis.members.iter().any(is_sole)
    }

    /// That a row is in none of the hypotheses that `applies` selects.
    pub(super) fn avoidance(&self, applies: &dyn Fn(&Hypothesis) -> bool) -> Vec<Condition> {
        let avoided = self.hypotheses.iter().filter(|hypothesis| applies(hypothesis));
        avoided.map(|hypothesis| !hypothesis.cube.condition()).collect_vec()
    }

    /// Takes in the trial `id`, which has had a run that overturned no judgement.
    pub(super) fn note(&mut self, id: TrialId, evidence: &Evidence) -> News {
        let trial = &evidence.trials[id];
        let mut news = News::default();
        self.accounts.resize(evidence.trials.len(), Account::default());
        if self.accounts[id].is_counted || trial.judgement == Judgement::Unsure {
            return news;
        }
        self.accounts[id].is_counted = true;
        for at in (0..self.hypotheses.len()).rev() {
            let hypothesis = &mut self.hypotheses[at];
            match hypothesis.cube.place_of(&trial.row) {
                Place::Inside if trial.tells_against(&hypothesis.cube, hypothesis.signature) => {
                    news.refuted.push(self.remove(at, evidence));
                }
                Place::Inside => {
                    hypothesis.members.push(id);
                    self.accounts[id].faults += u32::from(hypothesis.is_fault());
                    self.accounts[id].explanations += u32::from(hypothesis.fails_like(trial));
                }
                Place::Beside(side) => {
                    hypothesis.note_beside(side, trial);
                    news.needs_fitting |= hypothesis.may_grow;
                }
                Place::Far => {}
            }
        }
        news.needs_fitting |= trial.failing().is_some() && self.accounts[id].explanations == 0;
        news
    }

    /// Puts `hypothesis` at position `at`.
    pub(super) fn insert(&mut self, at: usize, mut hypothesis: Hypothesis, evidence: &Evidence) {
        let may_grow = hypothesis.may_grow;
        hypothesis.members.clear();
        hypothesis.harmless = hypothesis.cube.sides().iter().map(Side::emptied).collect_vec();
        let trials = &evidence.trials[..];
        let accounts = &self.accounts[..];
        let mut id = 0;
        while id < trials.len() {
            match hypothesis.cube.place_of(trials[id].row.as_slice()) {
                Place::Inside if accounts[id].is_counted => hypothesis.members.push(id),
                Place::Beside(side) => hypothesis.note_beside(side, &trials[id]),
                _ => {}
            }
            id += 1;
        }
        // These rows are no news.
        hypothesis.may_grow = may_grow;
        self.count(&hypothesis, 1, evidence);
        self.hypotheses.insert(at, hypothesis);
    }

    pub(super) fn push(&mut self, hypothesis: Hypothesis, evidence: &Evidence) {
        self.insert(self.hypotheses.len(), hypothesis, evidence);
    }

    pub(super) fn remove(&mut self, at: usize, evidence: &Evidence) -> Hypothesis {
        let hypothesis = self.hypotheses.remove(at);
        self.count(&hypothesis, -1, evidence);
        hypothesis
    }

    /// Puts `hypothesis` in the place of the one at `at`.
    pub(super) fn replace(&mut self, at: usize, hypothesis: Hypothesis, evidence: &Evidence) {
        self.remove(at, evidence);
        self.insert(at, hypothesis, evidence);
    }

    /// Removes the hypotheses that `keep` rejects.
    pub(super) fn retain(&mut self, keep: &dyn Fn(&Hypothesis) -> bool, evidence: &Evidence) {
        for at in (0..self.hypotheses.len()).rev() {
            if !keep(&self.hypotheses[at]) {
                self.remove(at, evidence);
            }
        }
    }

    /// Adds `change` to the accounts of the members of `hypothesis`.
    fn count(&mut self, hypothesis: &Hypothesis, change: i32, evidence: &Evidence) {
        let trials = &evidence.trials[..];
        let accounts = &mut self.accounts[..];
        let is_fault = hypothesis.is_fault();
        let mut members = &hypothesis.members[..];
        while let [id, rest @ ..] = members {
            let account = &mut accounts[*id];
            if is_fault {
                account.faults = account.faults.wrapping_add_signed(change);
            }
            if hypothesis.fails_like(&trials[*id]) {
                account.explanations = account.explanations.wrapping_add_signed(change);
            }
            members = rest;
        }
    }
}
