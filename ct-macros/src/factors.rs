//! The factors of a test: which values go with which parameter.

use ct_core::{FactorId, ValueId};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{GenericArgument, GenericParam, PathArguments, Type};

use crate::args::{self, Args, Assignment};
use crate::constant::Constant;
use crate::function::Function;
use crate::inquiry::{Answers, Stop};
use crate::source::{self, error, suggestion};
use crate::values::{Listed, Value, parse_list};

/// What a factor's value becomes in the call.
#[derive(Clone)]
pub(crate) enum Role {
    /// The argument at this position.
    Argument(usize),
    /// Whether the argument at this position collects that item.
    Flag(usize, Box<Value>),
    /// The generic argument at this position among the generic parameters.
    Generic(usize),
}

/// A factor, with the tokens of its values.
#[derive(Clone)]
pub(crate) struct Factor {
    pub(crate) name: String,
    /// The [`source::key`]s by which options may name it.
    pub(crate) keys: Vec<String>,
    /// What messages about it point at.
    pub(crate) place: TokenStream,
    pub(crate) role: Role,
    pub(crate) values: Vec<Value>,
    /// Items that the expansion needs for it.
    pub(crate) items: TokenStream,
}

/// All factors of a test, in the order of its generic parameters and then its parameters.
#[derive(Clone)]
pub(crate) struct Factors(pub(crate) Vec<Factor>);

impl Factor {
    /// The value that `tokens` name. An operand that is not one is an error, never "unequal".
    pub(crate) fn value(&self, tokens: &dyn ToTokens) -> syn::Result<&Value> {
        self.find(tokens).map_or_else(
            || {
                let typed = source::text(tokens);
                let help =
                    suggestion(&typed, self.values.iter().map(|value| &*value.label), "values");
                error(tokens, format!("`{typed}` is not a value of `{}`; {help}", self.name))
            },
            Ok,
        )
    }

    pub(crate) fn find(&self, tokens: &dyn ToTokens) -> Option<&Value> {
        let key = source::key(tokens);
        let constant = syn::parse2(tokens.to_token_stream()).ok().as_ref().and_then(Constant::of);
        let is_variant = |value: &Value| {
            matches!(value.constant, Some(Constant::Variant(..)))
                && key.ends_with(&format!("::{}", value.label))
        };
        let is_named = |value: &&Value| {
            value.keys.contains(&key)
                || (constant.is_some() && value.constant == constant)
                || is_variant(value)
        };
        self.values
            .iter()
            .filter(is_named)
            .min_by_key(|value| (value.label != key, !value.is_present))
    }

    /// The values that `#[cfg]` has left, with their numbers in the model.
    pub(crate) fn present(&self) -> impl Iterator<Item = (ValueId, &Value)> {
        (0..).zip(self.values.iter().filter(|value| value.is_present))
    }

    /// The numbers of the present values that `test` accepts.
    pub(crate) fn ids(&self, test: impl Fn(&Value) -> bool) -> Vec<ValueId> {
        self.present().filter(|(_, value)| test(value)).map(|(id, _)| id).collect()
    }
}

impl Factors {
    pub(crate) fn find(&self, tokens: &dyn ToTokens) -> Option<FactorId> {
        let key = source::key(tokens).replace("r#", "");
        let mut named = (0..self.0.len()).filter(|&id| self.0[id].keys.contains(&key));
        self.0
            .iter()
            .position(|factor| factor.name == key)
            .or_else(|| named.next().filter(|_| named.next().is_none()))
    }

    pub(crate) fn get(&self, tokens: &dyn ToTokens) -> syn::Result<FactorId> {
        self.find(tokens).map_or_else(
            || {
                let typed = source::text(tokens);
                let help = suggestion(&typed, self.0.iter().map(|factor| &*factor.name), "factors");
                error(tokens, format!("`{typed}` is not a factor; {help}"))
            },
            Ok,
        )
    }

    /// The factors that `tokens` name: one, or all the flags of a parameter.
    pub(crate) fn get_all(&self, tokens: &TokenStream) -> syn::Result<Vec<FactorId>> {
        let prefix = format!("{}.contains(", source::key(tokens));
        let flags: Vec<FactorId> = (0..self.0.len())
            .filter(|&id| self.0[id].keys.iter().any(|key| key.starts_with(&prefix)))
            .collect();
        if flags.is_empty() { Ok(vec![self.get(tokens)?]) } else { Ok(flags) }
    }
}

/// A generic parameter or a parameter, which may take values.
struct Slot<'f> {
    name: String,
    place: TokenStream,
    role: Role,
    takes_types: bool,
    /// The type of a parameter or of a const generic.
    ty: Option<&'f Type>,
    listed: Option<Listed>,
}

pub(crate) fn gather(
    args: &Args,
    function: &Function,
    answers: &mut Answers,
) -> Result<Factors, Stop> {
    let mut slots = slots(function)?;
    for Assignment { name, value } in &args.lists {
        let at = slot_named(&slots, name)?;
        let listed = Listed::parse(value.clone(), slots[at].takes_types)?;
        if slots[at].listed.replace(listed).is_some() {
            error(name, format!("`{name}` already has values"))?;
        }
        slots[at].name = source::key(name).replace("r#", "");
    }
    let mut factors = Vec::new();
    for Slot { name, place, role, ty, listed, .. } in slots {
        let mut factor = Factor {
            keys: vec![name.clone(), format!("_{name}")],
            name,
            place,
            role,
            values: Vec::new(),
            items: quote!(),
        };
        factor.keys.push(factor.name.trim_start_matches('_').to_owned());
        match (listed, &factor.role, ty) {
            (Some(Listed::Values(values)), ..) => factor.values = values,
            (Some(Listed::Enum(values, check)), ..) => {
                (factor.values, factor.items) = (values, check)
            }
            (Some(Listed::Flags(items)), &Role::Argument(position), _) => {
                for item in without_twins(resolve_cfg(items, answers)?)? {
                    factors.push(flag(&factor, position, item, &factors));
                }
                continue;
            }
            (Some(Listed::Flags(_)), ..) => {
                error(&factor.place, "a generic parameter cannot take `flags[..]`")?
            }
            (None, _, Some(ty))
                if !source::mentions(ty, &|name| {
                    function.signature.generics.type_params().any(|p| p.ident == *name)
                }) =>
            {
                factor.values = implied(ty, answers)?.map_or_else(|| no_values(&factor, ty), Ok)?;
            }
            // A generic parameter without a list is inferred from the arguments.
            (None, Role::Generic(_), _)
                if function
                    .parameters
                    .iter()
                    .any(|p| source::mentions(&p.ty, &|name| *name == factor.name)) =>
            {
                continue;
            }
            (None, ..) => error(
                &factor.place,
                format!("`{0}` has no values; list them, as in `{0} = [..]`", factor.name),
            )?,
        }
        factors.push(factor);
    }
    let mut factors = Factors(factors);
    for Assignment { name, value } in &args.invalid {
        let id = factors.get(name)?;
        add_invalid(&mut factors.0[id], value)?;
    }
    for factor in &mut factors.0 {
        factor.values = without_twins(resolve_cfg(std::mem::take(&mut factor.values), answers)?)?;
        if factor.ids(|value| !value.is_invalid).is_empty() {
            error(
                &factor.place,
                format!(
                    "no valid value of `{}` is left, so there would be nothing to test",
                    factor.name
                ),
            )?;
        }
    }
    Ok(factors)
}

fn slots(function: &Function) -> syn::Result<Vec<Slot<'_>>> {
    let mut slots = Vec::new();
    for (position, generic) in function.signature.generics.params.iter().enumerate() {
        let (name, ty) = match generic {
            GenericParam::Type(generic) => (&generic.ident, None),
            GenericParam::Const(generic) => (&generic.ident, Some(&generic.ty)),
            GenericParam::Lifetime(_) => continue,
        };
        let (place, role) = (name.to_token_stream(), Role::Generic(position));
        slots.push(Slot {
            name: name.unraw().to_string(),
            place,
            role,
            takes_types: ty.is_none(),
            ty,
            listed: None,
        });
    }
    for (position, parameter) in function.parameters.iter().enumerate() {
        let listed = parameter
            .values
            .as_ref()
            .map(|list| parse_list(list.tokens.clone(), false, list))
            .transpose()?;
        let taken = slots.iter().filter(|slot| slot.name == parameter.name).count();
        slots.push(Slot {
            name: if taken == 0 {
                parameter.name.clone()
            } else {
                format!("{}{position}", parameter.name)
            },
            place: parameter.pattern.to_token_stream(),
            role: Role::Argument(position),
            takes_types: false,
            ty: Some(&parameter.ty),
            listed: listed.map(Listed::Values),
        });
    }
    Ok(slots)
}

fn slot_named(slots: &[Slot], name: &TokenStream) -> syn::Result<usize> {
    let typed = source::key(name).replace("r#", "");
    let found = slots.iter().position(|slot| slot.name == typed);
    found
        .or_else(|| slots.iter().position(|slot| slot.name.strip_prefix('_') == Some(&typed)))
        .map_or_else(
            || {
                let help =
                    args::usage(&typed).map(|usage| format!("the option is written `{usage}`"));
                let help = help.unwrap_or_else(|| {
                    suggestion(&typed, slots.iter().map(|slot| &*slot.name), "parameters")
                });
                let help = if typed == "t" {
                    "the strength is a bare integer, as in `t = 2`".into()
                } else {
                    help
                };
                error(name, format!("the function has no parameter `{typed}`; {help}"))
            },
            Ok,
        )
}

fn flag(parameter: &Factor, position: usize, item: Value, earlier: &[Factor]) -> Factor {
    let is_taken = earlier.iter().any(|factor| factor.name == item.label);
    let name =
        if is_taken { format!("{}[{}]", parameter.name, item.label) } else { item.label.clone() };
    let tests = item.keys.iter().flat_map(|key| {
        ["", "&"].map(|borrow| format!("{}.contains({borrow}{key})", parameter.name))
    });
    let mut values = Value::booleans(["off", "on"], &item.tokens);
    values[1].is_present = item.is_present;
    let keys = tests.chain(item.keys.iter().cloned()).collect();
    Factor {
        name,
        keys,
        place: item.tokens.clone(),
        role: Role::Flag(position, item.into()),
        values,
        items: quote!(),
    }
}

/// The values of `bool`, of an enum with `Values`, or of an `Option` of such a type.
fn implied(ty: &Type, answers: &mut Answers) -> Result<Option<Vec<Value>>, Stop> {
    let path = match ty {
        Type::Group(inner) => return implied(&inner.elem, answers),
        Type::Paren(inner) => return implied(&inner.elem, answers),
        Type::Path(ty) if ty.qself.is_none() => &ty.path,
        _ => return Ok(None),
    };
    let last = path.segments.last().expect("a path has a segment");
    match &last.arguments {
        PathArguments::None if last.ident == "bool" => {
            Ok(Some(Value::booleans(["false", "true"], ty)))
        }
        PathArguments::None if is_plainly_no_enum(&last.ident.to_string()) => Ok(None),
        PathArguments::None => Ok(answers.variants(path)?.map(|variants| {
            let names = variants.present.iter().chain(&variants.removed).enumerate();
            names
                .map(|(at, name)| Value {
                    is_present: at < variants.present.len(),
                    ..Value::variant(path, name, at)
                })
                .collect()
        })),
        PathArguments::AngleBracketed(arguments) if last.ident == "Option" => {
            let Some(GenericArgument::Type(inner)) = arguments.args.first() else {
                return Ok(None);
            };
            let constant = |position| Some(Constant::Variant(source::key(ty), position));
            let mut none = Value::new(
                "None".into(),
                quote_spanned!(ty.span()=> ::core::option::Option::None),
                constant(0),
            );
            none.keys.push("None".into());
            let some = |(at, Value { label, tokens, keys, is_present, .. })| Value {
                keys: keys.iter().map(|key| format!("Some({key})")).collect(),
                is_present,
                ..Value::new(
                    format!("Some({label})"),
                    quote_spanned!(ty.span()=> ::core::option::Option::Some(#tokens)),
                    constant(at),
                )
            };
            Ok(implied(inner, answers)?
                .map(|values| [none].into_iter().chain((1..).zip(values).map(some)).collect()))
        }
        _ => Ok(None),
    }
}

fn is_plainly_no_enum(name: &str) -> bool {
    !name.starts_with(char::is_uppercase)
        || ["String", "PathBuf", "Duration", "OsString"].contains(&name)
}

fn no_values<T>(factor: &Factor, ty: &Type) -> syn::Result<T> {
    let (name, ty) = (&factor.name, source::text(ty));
    let last = ty
        .trim_start_matches("Option<")
        .trim_end_matches('>')
        .rsplit("::")
        .next()
        .unwrap_or_default();
    let is_enum_like = !is_plainly_no_enum(last) && !last.contains('<');
    let derive = ", or put `#[derive(Values)]` on the enum (`values!` does that for an alias, or an enum from elsewhere)";
    error(
        &factor.place,
        format!(
            "`{name}` has no values; list them, as in `{name} = [..]`{}",
            if is_enum_like { derive } else { "" }
        ),
    )
}

fn add_invalid(factor: &mut Factor, list: &TokenStream) -> syn::Result<()> {
    let (Role::Argument(_), Listed::Values(values)) =
        (&factor.role, Listed::parse(list.clone(), false)?)
    else {
        return error(
            list,
            "invalid values are a list or a range, for a parameter that is not `flags[..]`",
        );
    };
    for value in values {
        // A variant is among its enum's values whether it is valid or not.
        let variant = factor
            .find(&value.tokens)
            .filter(|own| matches!(own.constant, Some(Constant::Variant(..))));
        match variant.map(|own| own.label.clone()) {
            Some(label) => factor
                .values
                .iter_mut()
                .filter(|own| own.label == label)
                .for_each(|own| own.is_invalid = true),
            None => factor.values.push(Value { is_invalid: true, ..value }),
        }
    }
    factor.values.sort_by_key(|value| value.is_invalid);
    Ok(())
}

fn resolve_cfg(mut values: Vec<Value>, answers: &mut Answers) -> Result<Vec<Value>, Stop> {
    for value in &mut values {
        value.is_present &= answers.cfg(&value.cfg)?;
    }
    Ok(values)
}

/// Refuses a label that two present values have.
fn without_twins(values: Vec<Value>) -> syn::Result<Vec<Value>> {
    let mut present: Vec<&Value> = values.iter().filter(|value| value.is_present).collect();
    present.sort_by(|a, b| a.label.cmp(&b.label));
    match present.windows(2).find(|pair| pair[0].label == pair[1].label).map(|pair| pair[1]) {
        Some(twin) => error(&twin.tokens, format!("`{}` is listed twice", twin.label)),
        None => Ok(values),
    }
}
