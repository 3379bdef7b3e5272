//! From a value with holes to its factors, and the recipe that builds it from them.
//!
//! In a recipe, a marker stands for a factor's value. So `[Raw, Zip { level: each![1, 9] }]` is the
//! marker of a factor whose second value has the recipe `Zip { level: marker }`. A test's parameter
//! and a derived type are resolved alike.

use ct_core::{FactorId, MAX_FACTORS};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Ident, Type};

use super::factor::{Binding, Factor, Host, Owner};
use super::factors::Factors;
use super::implied::{self, Implied};
use super::name::{Name, PartPath};
use super::query::{Answers, Described, Stop};
use crate::parse::list::List;
use crate::parse::place::Segment;
use crate::parse::structure::{Operand, Structure};
use crate::parse::template::{Filling, Hole, Template, hole_number};
use crate::parse::value::Value;
use crate::source::Spelling;
use crate::{error, source};

const MARKER: &str = "__ct_factor_";

/// What to do about a type that has no `Values`.
pub(super) const DERIVE_ADVICE: &str = ", or put `#[derive(Values)]` on the type \
    (`values!` does that for an alias, or an enum from elsewhere)";

/// How a value is built from the row.
#[derive(Clone)]
pub(crate) struct Recipe {
    pub(crate) tokens: TokenStream,
    structure: Structure,
}

/// The factor that `name` is the marker of.
pub(crate) fn marked_factor(name: &Ident) -> Option<FactorId> {
    name.to_string().strip_prefix(MARKER)?.parse().ok()
}

/// Where in the test's input a value is wanted.
#[derive(Clone)]
pub(super) struct Site {
    pub(super) path: PartPath,
    pub(super) binding: Binding,
    /// What messages point at.
    pub(super) place: TokenStream,
    pub(super) ty: Option<Type>,
    pub(super) host: Option<Host>,
    /// False inside a value that `#[cfg]` removes.
    pub(super) is_present: bool,
}

pub(super) struct Resolver<'r, 'a> {
    pub(super) factors: &'r mut Factors,
    pub(super) answers: &'r mut Answers<'a>,
}

impl Resolver<'_, '_> {
    pub(super) fn list(&mut self, site: Site, list: List) -> Result<Recipe, Stop> {
        match list {
            List::Values(values) => self.add_factor(site, values),
            List::Enum(stand_in) => {
                let values = implied::enum_values(&stand_in.ty, &stand_in.to_variants())?;
                let id = self.factors.len();
                let recipe = self.add_factor(site, values)?;
                self.factors[id].stand_in = Some(stand_in);
                Ok(recipe)
            }
            List::Template(template) => self.fill(&site, &template),
            List::Flags(_) => unreachable!("only a parameter has flags"),
        }
    }

    /// The values that `ty` has of itself. If it has none, the error begins with `lack`.
    pub(super) fn of_type(&mut self, site: Site, ty: &Type, lack: &str) -> Result<Recipe, Stop> {
        let advice = match implied::values(ty, self.answers)? {
            Implied::List(list) => return self.list(site, list),
            Implied::Derived(path, described) => return self.derived(site, &path, &described),
            Implied::NeedsDerive => DERIVE_ADVICE,
            Implied::Nothing => "",
        };
        Err(error::at(&site.place, format!("{lack}{advice}")).into())
    }

    /// The factors of a type with parts, just as its derive found them.
    fn derived(
        &mut self,
        site: Site,
        ty: &syn::Path,
        described: &Described,
    ) -> Result<Recipe, Stop> {
        let start = self.factors.len();
        let place = site.place.clone();
        let answers = &mut Answers::new(&described.answers);
        let list = implied::of_definition(ty, &described.definition)?;
        let site = Site { binding: Binding::Part, ..site };
        let recipe = Resolver { factors: self.factors, answers }.list(site, list)?;
        for factor in &mut self.factors[start..] {
            factor.owner = Some(Owner { ty: ty.clone(), start });
            factor.place = place.clone();
            factor.stand_in = None;
        }
        Ok(Recipe { tokens: quote!(#ty::__ct_build(&__ct_row[#start..])), ..recipe })
    }

    fn add_factor(&mut self, site: Site, values: Vec<Value>) -> Result<Recipe, Stop> {
        let id = self.factors.len();
        if id == MAX_FACTORS {
            let message = format!("this makes more than {MAX_FACTORS} factors, which is the limit");
            return Err(error::at(&site.place, message).into());
        }
        let factor = Factor::new(Name::Path(site.path), site.place, site.binding, values);
        self.factors.push(Factor { ty: site.ty, host: site.host, ..factor });
        self.settle_values(id, site.is_present)?;
        let marker = format_ident!("{MARKER}{id}");
        Ok(Recipe { tokens: marker.into_token_stream(), structure: Structure::Part(id) })
    }

    /// Applies `#[cfg]` to the values of a factor, and resolves the holes of those that are new.
    pub(super) fn settle_values(&mut self, id: FactorId, is_present: bool) -> Result<(), Stop> {
        let mut factor = self.factors[id].clone();
        let Name::Path(path) = &factor.name else { unreachable!("a flag is no list") };
        super::values::apply_cfg(&mut factor.values, self.answers)?;
        super::values::give_floats_their_type(&mut factor.values, factor.ty.as_ref());
        super::values::label_by_variant(&mut factor.values);
        for (position, value) in factor.values.iter_mut().enumerate() {
            let (Some(template), None) = (&value.template, &value.recipe) else { continue };
            let mut path = PartPath { own_name: None, ..path.clone() };
            path.segments.push(qualifier(value, position));
            let site = Site {
                path,
                binding: Binding::Part,
                place: value.tokens.clone(),
                ty: factor.ty.clone(),
                host: Some(Host { factor: id, label: value.label.clone() }),
                is_present: is_present && value.is_present,
            };
            let recipe = self.fill(&site, template)?;
            value.recipe = Some(recipe.tokens);
            match (&mut value.structure, recipe.structure) {
                // A declared variant keeps its own path and its rank.
                (Structure::Variant(own), Structure::Variant(filled)) => own.fields = filled.fields,
                (own, filled) => *own = filled,
            }
        }
        self.factors[id] = factor;
        Ok(())
    }

    fn fill(&mut self, site: &Site, template: &Template) -> Result<Recipe, Stop> {
        let mut recipes = Vec::new();
        for hole in &template.holes {
            if hole.is_in_closure && matches!(site.ty, Some(Type::FnPtr(_))) {
                let message = "a closure with a hole cannot be a function pointer; \
                               take `impl Fn`, or list a closure for each value";
                return Err(error::at(&hole.place, message).into());
            }
            recipes.push(self.hole(site, hole)?);
        }
        let mut structure = Operand::parse(&template.tokens).structure;
        structure.replace(&|piece| match piece {
            Structure::Item(path) => Some(recipes[hole_number(path.name())?].structure.clone()),
            _ => None,
        });
        let tokens = template.filled(&|number, _| {
            let recipe = &recipes[number].tokens;
            quote!((#recipe))
        });
        Ok(Recipe { tokens, structure })
    }

    fn hole(&mut self, outer: &Site, hole: &Hole) -> Result<Recipe, Stop> {
        let mut site =
            Site { binding: Binding::Part, place: hole.place.clone(), ty: None, ..outer.clone() };
        site.path.segments.extend(hole.path.iter().cloned());
        site.path.own_name = hole.own_name.clone();
        // What is computed from a hole has no position, and must not take the name of its list.
        if hole.path.is_empty() && matches!(site.path.segments.last(), Some(Segment::Variant(_))) {
            site.path.segments.push(Segment::Position(0));
        }
        match &hole.filling {
            Filling::Typed { ty, values: Some(values) } => {
                let list = List::for_part(&values.tokens, Some(ty), values)?;
                self.list(Site { ty: Some(*ty.clone()), ..site }, list)
            }
            Filling::Typed { ty, values: None } => {
                let lack = format!(
                    "`{}` has no values; list them, as in `#[values(1, 2)]`",
                    source::text(&hole.place)
                );
                // A type could not lend out what it builds, and may refer to itself so.
                if source::text(ty).contains('&') {
                    return Err(error::at(&hole.place, lack).into());
                }
                self.of_type(Site { ty: Some(*ty.clone()), ..site }, ty, &lack)
            }
            Filling::Written(contents) => match lone_type(contents) {
                // The type may not exist either.
                Some(ty) if !site.is_present && !Spelling::of(&ty).is("bool") => Ok(Recipe {
                    tokens: quote!(()),
                    structure: Structure::Opaque(Spelling::of(&ty)),
                }),
                Some(ty) => {
                    let name = source::text(&ty);
                    let lack = format!(
                        "`{name}` has no values; list them, as in `each![1, 2]` or `each![ONE,]`"
                    );
                    self.of_type(Site { place: contents.clone(), ..site }, &ty, &lack)
                }
                None => self.list(site, List::for_part(contents, None, &hole.place)?),
            },
        }
    }
}

/// The type that a hole has as its contents, if they are a path. `Mode::Fast` is a value.
fn lone_type(contents: &TokenStream) -> Option<Type> {
    let ty: Type = syn::parse2(contents.clone()).ok()?;
    let mut bare = &ty;
    while let Type::Group(inner) = bare {
        bare = &inner.elem;
    }
    let Type::Path(named) = bare else { return None };
    let owner = named.path.segments.iter().rev().nth(1).map(|segment| segment.ident.to_string());
    let is_value = owner.is_some_and(|owner| owner.starts_with(char::is_uppercase));
    (!is_value).then_some(ty)
}

/// What tells the parts of `value`, which is at `position` in its list, from those of the others.
fn qualifier(value: &Value, position: usize) -> Segment {
    let last_word = value.label.rsplit("::").next().unwrap_or_default();
    let is_name = syn::parse_str::<Ident>(last_word).is_ok();
    Segment::Variant(if is_name { last_word.into() } else { position.to_string() })
}
