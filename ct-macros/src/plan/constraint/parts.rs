//! Matching a pattern against values with holes.
//!
//! Whether `Zip { level: _ }` matches `Zip { level: 1..=3 }` depends on the factor in that hole. So
//! each of its values is put there in turn, and so on, until the answer is clear.

use ct_core::{Choice, FactorId};
use proc_macro2::TokenStream;
use syn::parse::Parser;
use syn::{Pat, Result};

use super::matching::{self, Match};
use crate::error;
use crate::parse::pattern::Pattern;
use crate::parse::structure::Structure;
use crate::resolve::factors::Factors;

/// The most ways in which values may match. Each takes time at every build.
const MAX_WAYS: usize = 100_000;

/// Each way in which the factor `id` and its parts match `written`, as the choices that it takes.
pub(super) fn ways(factors: &Factors, id: FactorId, written: &Pat) -> Result<Vec<Vec<Choice>>> {
    let mut search = Search { factors, pattern: Pattern::of(written), written, ways: Vec::new() };
    search.try_each(id, &Structure::Part(id), &[])?;
    let factor = &factors[id];
    let is_removed = factor.values.iter().any(|value| !value.is_present);
    if search.ways.is_empty() && !is_removed {
        return Err(error::at(written, format!("no value of `{}` matches this", factor.label)));
    }
    Ok(search.ways)
}

/// The choices that make the factor `id` the value that is `written` out, unless `#[cfg]` removed it.
pub(crate) fn choices_of_value(
    factors: &Factors,
    id: FactorId,
    written: &TokenStream,
) -> Result<Option<Vec<Choice>>> {
    let mut ways = ways(factors, id, &Pat::parse_single.parse2(written.clone())?)?;
    if ways.len() > 1 {
        return Err(error::at(written, "several values match this; write out one"));
    }
    Ok(ways.pop())
}

struct Search<'a> {
    factors: &'a Factors,
    pattern: Pattern,
    written: &'a Pat,
    ways: Vec<Vec<Choice>>,
}

impl Search<'_> {
    /// Puts each value of `factor` into `whole`, which the `earlier` choices have made.
    fn try_each(&mut self, factor: FactorId, whole: &Structure, earlier: &[Choice]) -> Result<()> {
        for (id, value) in self.factors[factor].present() {
            let mut filled = whole.clone();
            let is_hole =
                |piece: &Structure| matches!(piece, Structure::Part(part) if *part == factor);
            filled.replace(&|piece| is_hole(piece).then(|| value.structure.clone()));
            let choices = [earlier, &[Choice { factor, value: id }]].concat();
            match matching::test(&self.pattern, &filled) {
                Match::No => {}
                Match::Part(next) => self.try_each(next, &filled, &choices)?,
                Match::Yes if self.ways.len() < MAX_WAYS => self.ways.push(choices),
                Match::Yes => {
                    let message = format!(
                        "more than {MAX_WAYS} values match this; compare the parts one by one"
                    );
                    return Err(error::at(self.written, message));
                }
                Match::Unknown => return Err(matching::undecided(&value.label, self.written)),
            }
        }
        Ok(())
    }
}
