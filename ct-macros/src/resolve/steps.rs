//! From `draw(..)`, `sequence[..]` and `permutation[..]` to the recipe of their parameter.
//!
//! The first two are inputs, which the running row has beside its values. The last is factors.

use ct_core::lean::CollectVec;
use ct_core::{MAX_STEPS, Permutation, ValueId};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericArgument, PathArguments, Type};

use super::factor::{Binding, Factor};
use super::factors::{Factors, Input, Order, Sequence};
use super::name::Name;
use super::parts::{Resolver, Site, marked_factor};
use super::query::Stop;
use super::values::check_labels;
use crate::parse::list::List;
use crate::parse::steps::{Source, Steps};
use crate::parse::structure::Operand;
use crate::parse::value::Value;
use crate::{error, source};

/// The most sequences that it may take to cover the steps. Each case runs them all.
const MAX_SEQUENCES: usize = 10_000;

impl Resolver<'_, '_> {
    /// Adds what `source` makes of the parameter at `site`, which has the type `ty`.
    pub(super) fn source(
        &mut self,
        site: Site,
        source: Source,
        ty: &Type,
    ) -> Result<TokenStream, Stop> {
        let name = site.path.parameter.clone();
        let position = self.factors.inputs.len();
        match source {
            Source::Draw(strategy) => {
                self.factors.inputs.push(Input { name, sequence: None });
                let borrow = borrow_for(ty);
                Ok(quote_spanned!(strategy.span()=> #borrow __ct::draw(#position, #strategy)))
            }
            Source::Sequence(steps, lengths) => {
                let steps = self.steps(&site, steps)?;
                let longest = *lengths.end();
                let triples_in_one =
                    longest * longest.saturating_sub(1) * longest.saturating_sub(2) / 6;
                if triples_in_one > 0 && steps.len().pow(3) > MAX_SEQUENCES * triples_in_one {
                    let message = format!(
                        "covering these steps takes over {MAX_SEQUENCES} sequences; allow longer ones, or list fewer steps"
                    );
                    return Err(error::at(&site.place, message).into());
                }
                let labels = steps.iter().map(|step| step.label.clone()).collect_vec();
                self.factors
                    .inputs
                    .push(Input { name, sequence: Some(Sequence { steps: labels, lengths }) });
                Ok(collected(&quote!(__ct::steps(#position)), &steps, ty))
            }
            Source::Permutation(steps) => {
                let steps = self.steps(&site, steps)?;
                if steps.len() < 2 {
                    return Err(
                        error::at(&site.place, "a permutation needs at least two steps").into()
                    );
                }
                let start = self.factors.len();
                let count = steps.len();
                let recipe =
                    collected(&quote!(__ct::order_of(&__ct_row[#start..], #count)), &steps, ty);
                self.add_pairs(&site, steps);
                Ok(recipe)
            }
        }
    }

    fn add_pairs(&mut self, site: &Site, steps: Vec<Value>) {
        let parameter = &site.path.parameter;
        let labels = steps.iter().map(|step| step.label.clone()).collect_vec();
        let permutation = Permutation::new(parameter, labels, self.factors.len());
        for pair in permutation.new_factors() {
            let value =
                |value: &ct_core::Value| Value::boolean(&value.label, false, site.place.span());
            let name = Name::Pair { parameter: parameter.clone() };
            let factor = Factor::new(
                name,
                site.place.clone(),
                Binding::Pair,
                pair.values.iter().map(value).collect_vec(),
            );
            self.factors.push(Factor { label: pair.name, ..factor });
        }
        self.factors.orders.push(Order { permutation, steps });
    }

    /// The kinds of step. One with holes or fields is a kind for each way to fill them.
    fn steps(&mut self, site: &Site, steps: Steps) -> Result<Vec<Value>, Stop> {
        let factors = &mut Factors::default();
        let resolver = &mut Resolver { factors, answers: self.answers };
        let site = Site { binding: Binding::Part, ty: None, ..site.clone() };
        let place = site.place.clone();
        let recipe = match steps {
            Steps::Listed(values) => resolver.list(site, List::Values(values))?,
            Steps::Of(ty) => {
                let lack =
                    format!("`{}` has no values; list the steps in `[..]`", source::text(&ty));
                resolver.of_type(Site { place: ty.to_token_stream(), ..site }, &ty, &lack)?
            }
        };
        let Some(rows) = all_rows(factors) else {
            let message =
                format!("this has more than {MAX_STEPS} kinds of step, which is the limit");
            return Err(error::at(&place, message).into());
        };
        let steps: Vec<Value> =
            rows.iter().map(|row| step(factors, &recipe.tokens, row)).collect_vec();
        if steps.is_empty() {
            return Err(
                error::at(&place, "no step is left, so there would be nothing to test").into()
            );
        }
        check_labels(&steps)?;
        Ok(steps)
    }
}

/// Every way to give a value to those of `factors` that then exist, unless there are too many.
fn all_rows(factors: &Factors) -> Option<Vec<Vec<Option<ValueId>>>> {
    let mut rows = vec![Vec::new()];
    for (id, factor) in factors.iter().enumerate() {
        let hosts = factors.hosts(id);
        let mut longer = Vec::new();
        for row in rows {
            let exists = hosts
                .as_ref()
                .is_some_and(|hosts| hosts.iter().all(|host| row[host.factor] == Some(host.value)));
            if exists {
                longer
                    .extend(factor.present().map(|(value, _)| [&row[..], &[Some(value)]].concat()));
            } else {
                longer.push([&row[..], &[None]].concat());
            }
        }
        if longer.len() > MAX_STEPS {
            return None;
        }
        rows = longer;
    }
    Some(rows)
}

/// The step that `recipe` builds from `row`. It is labelled as in `Op::Put(1, true)`.
fn step(factors: &Factors, recipe: &TokenStream, row: &[Option<ValueId>]) -> Value {
    let chosen = |id: usize| Some(factors[id].present().nth(row[id]?.into())?.1);
    let values: Vec<&Value> = (0..row.len()).filter_map(chosen).collect_vec();
    let labels: Vec<&str> = values.iter().map(|value| value.label.as_str()).collect_vec();
    let is_list = factors.first().is_some_and(|first| first.name.is_whole());
    let label = match labels[..] {
        [_] if is_list && factors[0].owner.is_none() => return values[0].clone(),
        [only] if is_list => only.to_owned(),
        [variant, ref parts @ ..] if is_list => format!("{variant}({})", parts.join(", ")),
        _ => format!("({})", labels.join(", ")),
    };
    let built = with_values(recipe, &|id| chosen(id).map(|value| value.expression().clone()));
    let cells = row.iter().map(|cell| cell.unwrap_or_default());
    let length = row.len();
    let tokens = quote!({ let __ct_row: [u16; #length] = [#(#cells),*]; #built });
    let structure = match values[..] {
        [only] => only.structure.clone(),
        _ => Operand::parse(&tokens).structure,
    };
    Value::new(label, tokens, structure)
}

/// `recipe`, with what `chosen` gives in the place of each marker.
fn with_values(recipe: &TokenStream, chosen: &dyn Fn(usize) -> Option<TokenStream>) -> TokenStream {
    source::replace_idents(recipe.clone(), &|name, _| {
        Some(with_values(&chosen(marked_factor(name)?)?, chosen))
    })
}

/// The value of type `ty` that has those of `steps` whose positions `order` gives.
fn collected(order: &TokenStream, steps: &[Value], ty: &Type) -> TokenStream {
    let positions = 0..steps.len();
    let expressions = steps.iter().map(Value::expression);
    let item = item_type(ty).map_or(quote!(_), ToTokens::to_token_stream);
    let list = quote!({
        let mut __ct_steps: __ct::Vec<#item> = __ct::Vec::new();
        for __ct_step in #order {
            __ct_steps.push(match __ct_step { #(#positions => #expressions,)* _ => ::core::unreachable!() });
        }
        __ct_steps
    });
    match ty {
        Type::Reference(_) => {
            let borrow = borrow_for(ty);
            quote!(#borrow #list)
        }
        Type::ImplTrait(_) => list,
        _ => quote_spanned!(ty.span()=> __ct::collect(#list)),
    }
}

/// That of the steps in a `Vec` or a slice, so that each is coerced to it.
fn item_type(ty: &Type) -> Option<&Type> {
    let item = match ty {
        Type::Reference(borrowed) => return item_type(&borrowed.elem),
        Type::Slice(slice) => &*slice.elem,
        Type::Path(named) => match named
            .path
            .segments
            .last()
            .filter(|last| last.ident == "Vec")
            .map(|last| &last.arguments)
        {
            Some(PathArguments::AngleBracketed(generics)) => match generics.args.first()? {
                GenericArgument::Type(item) => item,
                _ => return None,
            },
            _ => return None,
        },
        _ => return None,
    };
    // The test's own lifetimes and inferred types have no names there.
    let text = source::text(item);
    (!text.contains('\'') && !text.contains("impl ")).then_some(item)
}

/// `&` or `&mut`, if `ty` is such a reference.
fn borrow_for(ty: &Type) -> TokenStream {
    match ty {
        Type::Reference(borrowed) => {
            let mutability = &borrowed.mutability;
            quote!(&#mutability)
        }
        _ => TokenStream::new(),
    }
}
