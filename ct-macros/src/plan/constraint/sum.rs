//! The terms of a comparison of sums, such as `3 * a + 5 * b <= 20 - c`.

use syn::{BinOp, Expr, ExprBinary};

use crate::parse::constant::bare;

/// A term, as it is written.
pub(super) struct Written<'e> {
    pub(super) expression: &'e Expr,
    pub(super) is_subtracted: bool,
}

/// The terms of `left - right`, for a comparison of the two.
pub(super) fn terms_of(comparison: &ExprBinary) -> Vec<Written<'_>> {
    let mut terms = Vec::new();
    add_terms(&comparison.left, false, &mut terms);
    add_terms(&comparison.right, true, &mut terms);
    terms
}

fn add_terms<'e>(expression: &'e Expr, is_subtracted: bool, terms: &mut Vec<Written<'e>>) {
    match bare(expression) {
        Expr::Binary(both) if matches!(both.op, BinOp::Add(_) | BinOp::Sub(_)) => {
            add_terms(&both.left, is_subtracted, terms);
            add_terms(&both.right, is_subtracted ^ matches!(both.op, BinOp::Sub(_)), terms);
        }
        _ => terms.push(Written { expression, is_subtracted }),
    }
}
