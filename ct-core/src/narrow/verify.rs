//! The runs that could show a hypothesis to be wrong.

use super::evidence::Trial;
use super::sweep::Sweep;
use super::theory::Hypothesis;
use super::{Knowledge, Level};
use crate::{Row, Schema, SortOnce, ValueId};

impl Knowledge {
    /// What is left of checking `fault` against tuples of `strength` other values.
    pub(super) fn check(&self, fault: &Hypothesis, strength: usize) -> Option<Sweep> {
        let support = self.theory.support(fault, &self.evidence);
        Sweep::check(
            self,
            fault,
            strength,
            &support.iter().map(|trial| &trial.row).collect::<Vec<_>>(),
        )
    }

    /// New rows with `fault` in which, if it is no cause, it is likeliest to pass. A fault that also
    /// needs `x || y || z` passes only where all three are off, which few rows of an array have.
    pub(super) fn transplants(&self, fault: &Hypothesis, level: Level) -> Vec<Row> {
        let levels = self.model.levels();
        let mut hosts: Vec<Row> = Vec::new();
        // People list the default, or "off", first.
        if level == Level::Thorough || self.theory.leads_family(fault) {
            hosts.push(vec![0; levels.len()]);
        }
        if level == Level::Thorough {
            hosts.push(levels.iter().map(|count| (count - 1) as ValueId).collect());
        }
        // Where another fault needs more than these factors, what passes with them may pass here.
        for other in
            self.theory.faults().filter(|other| other.schema.degree() > fault.schema.degree())
        {
            let shared: Schema = other
                .schema
                .choices()
                .iter()
                .copied()
                .filter(|c| fault.schema.value(c.factor).is_some())
                .collect();
            let host = self.evidence.passing().find(|trial| shared.is_in(&trial.row));
            hosts.extend(
                host.filter(|_| shared.degree() == fault.schema.degree())
                    .map(|trial| trial.row.clone()),
            );
        }
        let Some(mut solver) = self.theory.solver_with(&self.model, fault) else {
            return Vec::new();
        };
        let rows = hosts.iter().filter_map(|host| solver.nearest(host, fault.schema.choices()));
        let mut rows: Vec<Row> = rows.filter(|row| self.evidence.get(row).is_none()).collect();
        rows.order();
        rows.dedup();
        rows
    }

    /// Rows that `fault` rests on and that one more run should bear out: a failure that stands
    /// alone, and a doubtful pass that is the only proof that one of its values is needed.
    pub(super) fn unverified(&self, fault: &Hypothesis, level: Level) -> Vec<Row> {
        let support = self.theory.support(fault, &self.evidence);
        let failures: u32 = support.iter().map(|trial| trial.failures).sum();
        let is_unrepeated =
            level == Level::Thorough && support.iter().all(|trial| trial.runs() == 1);
        let repeats =
            self.evidence.failures_needed().saturating_sub(failures).max(is_unrepeated.into());
        let mut rows: Vec<Row> = support
            .iter()
            .take(1)
            .flat_map(|trial| vec![trial.row.clone(); repeats as usize])
            .collect();
        for choice in fault.schema.choices() {
            let rest = fault.schema.without(choice.factor);
            let witnesses: Vec<&Trial> =
                self.evidence.trials.iter().filter(|trial| trial.clears(&rest)).collect();
            let passes: u32 = witnesses.iter().map(|trial| trial.passes).sum();
            if passes < 1 + u32::from(self.evidence.is_wary || level == Level::Thorough) {
                rows.extend(
                    witnesses
                        .first()
                        .map(|trial| trial.row.clone())
                        .filter(|row| !rows.contains(row)),
                );
            }
        }
        rows
    }
}
