//! The logic of constraints, by recursive descent down to the [terms](super::term).
//!
//! ```text
//! constraint  = IF disjunction THEN disjunction [ELSE disjunction] ";" | disjunction ";"
//! disjunction = conjunction {OR conjunction}
//! conjunction = clause {AND clause}
//! clause      = NOT clause | "(" disjunction ")" | term
//! ```

use ct_core::Condition;

use super::operand::Operand;
use super::parameter::Parameters;
use super::scanner::Scanner;
use super::term::TermReader;
use crate::formats::model::parsed::ParsedConstraint;
use crate::formats::model::source::{Located, Parsed, Warnings};

/// How deeply parentheses and `NOT` may nest: more than anyone writes, and safe for the stack.
const MAX_DEPTH: usize = 200;

/// Whether the constraints start at this line, which is not blank.
///
/// They do if only keywords and parentheses stand before the first term. So `Iface: eth[0]` and
/// `Notes: [a]` are parameters, and so is `If: [0]`.
pub(super) fn starts_at(line: &str) -> bool {
    let line = line.to_uppercase();
    let (head, tail) = line.split_at(line.find([':', '[']).unwrap_or(line.len()));
    if tail.starts_with(':') {
        return false;
    }
    let function = head.find("ISNEGATIVE").or_else(|| head.find("ISPOSITIVE"));
    let before_term = &head[..function.unwrap_or(head.len())];
    let without_keywords = before_term.replace("IF", "").replace("NOT", "");
    without_keywords.chars().all(|letter| letter == '(' || letter.is_whitespace())
}

/// Each constraint in `text`. One that names an unknown parameter is skipped, as PICT does.
pub(super) fn read_all<'t>(
    text: &'t str,
    parameters: &Parameters,
    warnings: &mut Warnings<'t>,
) -> Parsed<'t, Vec<ParsedConstraint<'t>>> {
    let operands: Vec<Vec<Operand>> = parameters
        .factors
        .iter()
        .map(|factor| Operand::all_of(factor, &parameters.syntax))
        .collect();
    let terms = TermReader::new(parameters, &operands, warnings);
    let mut parser = Parser { scanner: Scanner::new(text), terms };

    let mut constraints = Vec::new();
    loop {
        let place = parser.scanner.skip_blanks();
        if place.is_empty() {
            return Ok(constraints);
        }
        parser.terms.has_unknown_name = false;
        let condition = parser.constraint()?;
        if !parser.terms.has_unknown_name {
            constraints.push(ParsedConstraint { place, condition });
        }
    }
}

/// One method for each rule of the grammar. `depth` counts the clauses around the rule.
struct Parser<'t, 'p> {
    scanner: Scanner<'t>,
    terms: TermReader<'t, 'p>,
}

impl<'t> Parser<'t, '_> {
    fn constraint(&mut self) -> Parsed<'t, Condition> {
        let condition =
            if self.scanner.take("IF") { self.conditional()? } else { self.disjunction(0)? };
        self.scanner.expect(";")?;
        Ok(condition)
    }

    /// Reads what follows `IF`.
    fn conditional(&mut self) -> Parsed<'t, Condition> {
        let premise = self.disjunction(0)?;
        self.scanner.expect("THEN")?;
        let consequence = self.disjunction(0)?;
        let implication = premise.clone().implies(consequence);
        if !self.scanner.take("ELSE") {
            return Ok(implication);
        }
        let alternative = self.disjunction(0)?;
        Ok(implication & (premise | alternative))
    }

    fn disjunction(&mut self, depth: usize) -> Parsed<'t, Condition> {
        let mut parts = vec![self.conjunction(depth)?];
        while self.scanner.take_separator("OR") {
            parts.push(self.conjunction(depth)?);
        }
        Ok(Condition::any(parts))
    }

    fn conjunction(&mut self, depth: usize) -> Parsed<'t, Condition> {
        let mut parts = vec![self.clause(depth)?];
        while self.scanner.take_separator("AND") {
            parts.push(self.clause(depth)?);
        }
        Ok(Condition::all(parts))
    }

    fn clause(&mut self, depth: usize) -> Parsed<'t, Condition> {
        if depth == MAX_DEPTH {
            let message = format!("this is nested more than {MAX_DEPTH} deep");
            return Err(Located::new(self.scanner.skip_blanks(), message));
        }
        if self.scanner.take("NOT") {
            let inner = self.clause(depth + 1)?;
            Ok(!inner)
        } else if self.scanner.take("(") {
            let inner = self.disjunction(depth + 1)?;
            self.scanner.expect(")")?;
            Ok(inner)
        } else {
            self.terms.read(&mut self.scanner)
        }
    }
}
