//! The third step: the model of a test and its cases, with every mistake blamed on a token.

pub(crate) mod assumption;
mod cache;
mod check;
mod constraint;
mod known;
mod model;
mod orders;

use std::str::FromStr;

use ct_core::lean::CollectVec;
use ct_core::{Generator, Model, Purpose, Row};
use syn::{Ident, Result};

use crate::error;
use crate::parse::args::{Args, RuleKind};
use crate::parse::function::Function;
use crate::resolve::Inputs;
use crate::resolve::argument::Argument;
use crate::resolve::factors::Factors;

/// Everything that the expansion is made from.
pub(crate) struct Plan {
    pub(crate) factors: Factors,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) model: Model,
    pub(crate) cases: Vec<Case>,
    /// What each case has to check before its body runs.
    pub(crate) assumptions: Vec<assumption::Assumption>,
    pub(crate) seed: u64,
    /// What `locating` cannot deliver, for the running test to say.
    pub(crate) caveat: Option<String>,
}

/// One test to write.
pub(crate) struct Case {
    pub(crate) row: Row,
    /// For a known bug, the text that its failure must have, which may be empty.
    pub(crate) known: Option<String>,
}

impl Plan {
    pub(crate) fn new(args: &Args, inputs: Inputs, function: &Function) -> Result<Self> {
        let Inputs { factors, arguments } = inputs;
        let name = &function.signature.ident;
        check::all_is_reachable(args, &factors, name)?;
        if args.settings.draws.is_some()
            && factors.inputs.iter().all(|input| input.sequence.is_some())
        {
            return Err(error::at(name, "`draws(..)` needs a parameter that is `draw(..)`"));
        }
        let model::Built { mut model, assumptions } = model::build(args, &factors)?;

        let seed = args.seed.wrapping_add(number_from_env("CT_SEED", name)?.unwrap_or(0));
        if let Some(least_strength) = number_from_env("CT_T", name)? {
            model.strength = model.strength.max(least_strength);
        }
        match &args.strength {
            Some(strength) => check::size(&model, strength)?,
            None => check::size(&model, name)?,
        }
        let mut space = check::satisfiable(&model, &args.rules, name)?;
        model.included = model::included_rows(args, &factors, &mut space)?;

        let array = cache::generate(&model, &generator(args, seed));
        let array = array.map_err(|why| error::at(name, why))?;
        let caveat = ct_text::describe_inseparable(&model, &array.inseparable);
        let mut cases: Vec<_> =
            array.rows.into_iter().map(|row| Case { row, known: None }).collect_vec();
        for (position, rule) in args.rules.iter().enumerate() {
            if let RuleKind::Known(expected) = &rule.kind
                && let Some(row) = known::row(&model, &args.rules, position)
            {
                cases.push(Case { row, known: Some(expected.clone()) });
            }
        }
        Ok(Plan { factors, arguments, model, cases, assumptions, seed, caveat })
    }
}

fn generator(args: &Args, seed: u64) -> Generator {
    let purpose = if args.locating { Purpose::Locating } else { Purpose::Covering };
    Generator { seed, effort: args.effort.unwrap_or(1), frugal: true, purpose }
}

/// A whole number from the compiler's environment.
fn number_from_env<N: FromStr>(variable: &str, place: &Ident) -> Result<Option<N>> {
    let text = std::env::var(variable).unwrap_or_default();
    if text.trim().is_empty() {
        return Ok(None);
    }
    match text.trim().parse() {
        Ok(number) => Ok(Some(number)),
        Err(_) => {
            Err(error::at(place, format!("{variable} must be a whole number, and is `{text}`")))
        }
    }
}
