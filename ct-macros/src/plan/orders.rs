//! What constraints and options say of the steps of a permutation.

use ct_core::lean::CollectVec;
use ct_core::{Choice, StepId};
use proc_macro2::TokenStream;
use syn::{Expr, Result};

use crate::parse::constant::bare;
use crate::parse::structure::Operand;
use crate::resolve::factors::{Factors, Order};
use crate::{error, source};

/// What `expression` says, if it is `before(a, b)` or `steps.before(a, b)`.
pub(super) fn before(factors: &Factors, expression: &Expr) -> Result<Option<Choice>> {
    let (owner, arguments) = match expression {
        Expr::Call(call) if source::text(&call.func) == "before" => (None, &call.args),
        Expr::MethodCall(call) if call.method == "before" => {
            (Some(source::text(&call.receiver)), &call.args)
        }
        _ => return Ok(None),
    };
    let steps: Vec<Operand> = arguments.iter().map(|step| Operand::of(bare(step))).collect_vec();
    let mut orders = (&factors.orders).collect_vec();
    orders.retain(|order| owner.as_ref().is_none_or(|name| *name == order.permutation.name));
    let ([first, second], [any, ..]) = (&steps[..], &orders[..]) else {
        return Err(error::at(expression, "`before(a, b)` takes two steps of a `permutation[..]`"));
    };
    let has_first = |order: &&&Order| position(order, first).is_ok();
    let fitting = orders
        .iter()
        .filter(has_first)
        .filter(|order| position(order, second).is_ok())
        .collect_vec();
    if let [one, _, ..] = fitting[..] {
        let message = format!(
            "several permutations have these steps; write `{}.before(..)`",
            one.permutation.name
        );
        return Err(error::at(expression, message));
    }
    let order = fitting.first().copied().or(orders.iter().find(has_first)).unwrap_or(any);
    Ok(choices(order, &steps)?.pop())
}

/// The choices that put the steps in the list that is `written` in that order.
pub(super) fn listed(order: &Order, written: &TokenStream) -> Result<Vec<Choice>> {
    let Ok(Expr::Array(list)) = syn::parse2(written.clone()) else {
        return Err(error::at(written, "expected some of its steps in order, as in `[a, b]`"));
    };
    choices(order, &list.elems.iter().map(Operand::of).collect_vec())
}

fn choices(order: &Order, written: &[Operand]) -> Result<Vec<Choice>> {
    let mut steps = Vec::new();
    for operand in written {
        let step = position(order, operand)?;
        if steps.contains(&step) {
            return Err(error::at(&operand.tokens, "a permutation has each step once"));
        }
        steps.push(step);
    }
    Ok(order.permutation.choices(&steps))
}

fn position(order: &Order, operand: &Operand) -> Result<StepId> {
    let by_label = order.steps.iter().position(|step| step.is_labelled(operand));
    by_label.or_else(|| order.steps.iter().position(|step| step.is_named_by(operand))).ok_or_else(
        || {
            let typed = source::text(&operand.tokens);
            let labels: Vec<&str> =
                order.steps.iter().map(|step| step.label.as_str()).collect_vec();
            let help = error::suggestion(&typed, &labels, "steps");
            error::at(
                &operand.tokens,
                format!("`{typed}` is not a step of `{}`; {help}", order.permutation.name),
            )
        },
    )
}
