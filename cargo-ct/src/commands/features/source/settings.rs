//! Settling what is no feature, so that a predicate becomes a condition on the factors.

use std::cell::Cell;
use std::collections::HashMap;

use cargo_metadata::Package;
use ct_core::Condition;
use proc_macro2::{TokenStream, TokenTree};

use super::predicate::Predicate;
use super::tokens::{inside, is_word, split_at_commas};
use crate::commands::features::factors::Factors;
use crate::commands::features::forwarding::Forwarding;
use crate::commands::features::platform::Platform;

/// Aliases may be made of others, but not of more than this many, and so not of themselves.
const MAX_ALIAS_DEPTH: usize = 8;

/// What is known of the `cfg`s of one crate's builds.
pub(super) struct Settings<'a> {
    owner: Owner<'a>,
    platform: &'a Platform,
    builds_tests: bool,
    /// Those of the build script's `cfg_aliases!`.
    aliases: HashMap<String, Predicate>,
}

/// Whose source it is.
enum Owner<'a> {
    /// `script` is the build script's source. Whatever that names, it may set.
    Package { factors: &'a Factors<'a>, script: String },
    /// Of its features it is known only when they are on, and nothing is known of its script.
    Dependency(&'a Forwarding<'a>),
}

/// What a predicate may come to.
pub(super) struct Meaning {
    /// With and without `test`, and with all that is unknown true and false, as far as that matters.
    pub(super) conditions: Vec<Condition>,
    pub(super) is_certain: bool,
}

/// One way to settle what is open, and what it has been needed for.
#[derive(Default)]
struct Guess {
    test: bool,
    unknown: bool,
    has_met_test: Cell<bool>,
    has_met_unknown: Cell<bool>,
}

impl<'a> Settings<'a> {
    pub(super) fn new(
        package: &Package,
        factors: &'a Factors,
        platform: &'a Platform,
        builds_tests: bool,
    ) -> Self {
        let script = package.targets.iter().find(|target| target.is_custom_build());
        let script = script.and_then(|script| std::fs::read_to_string(&script.src_path).ok());
        let script = script.unwrap_or_default();
        let mut aliases = HashMap::new();
        let tokens: Vec<_> =
            script.parse::<TokenStream>().unwrap_or_default().into_iter().collect();
        add_aliases(&tokens, &mut aliases);
        Settings { owner: Owner::Package { factors, script }, platform, builds_tests, aliases }
    }

    pub(super) fn of_dependency(forwarding: &'a Forwarding, platform: &'a Platform) -> Self {
        let owner = Owner::Dependency(forwarding);
        Settings { owner, platform, builds_tests: false, aliases: HashMap::new() }
    }

    pub(super) fn meaning(&self, predicate: &Predicate) -> Meaning {
        let first = Guess::default();
        let mut conditions = vec![self.condition(predicate, &first, 0)];
        let test_is_open = first.has_met_test.get() && self.builds_tests;
        let has_unknown = first.has_met_unknown.get();
        for (test, unknown) in [(true, false), (false, true), (true, true)] {
            if (test_is_open || !test) && (has_unknown || !unknown) {
                let guess = Guess { test, unknown, ..Guess::default() };
                conditions.push(self.condition(predicate, &guess, 0));
            }
        }
        Meaning { conditions, is_certain: !has_unknown }
    }

    fn condition(&self, predicate: &Predicate, guess: &Guess, depth: usize) -> Condition {
        let each = |parts: &[Predicate]| -> Vec<Condition> {
            parts.iter().map(|part| self.condition(part, guess, depth)).collect()
        };
        match predicate {
            Predicate::Feature(name) => match self.owner {
                Owner::Package { factors, .. } => factors.is_on(name),
                Owner::Dependency(forwarding) => forwarding.asks_for(name),
            },
            Predicate::Not(inner) => {
                if matches!(self.owner, Owner::Dependency(_)) && inner.has_feature() {
                    guess.has_met_unknown.set(true);
                }
                !self.condition(inner, guess, depth)
            }
            Predicate::All(parts) => Condition::all(each(parts)),
            Predicate::Any(parts) => Condition::any(each(parts)),
            Predicate::Setting(name, None) if name == "test" => {
                guess.has_met_test.set(true);
                Condition::constant(guess.test)
            }
            Predicate::Setting(name, None)
                if self.aliases.contains_key(name) && depth < MAX_ALIAS_DEPTH =>
            {
                self.condition(&self.aliases[name], guess, depth + 1)
            }
            Predicate::Setting(name, value) if !self.script_may_set(name) => {
                Condition::constant(self.platform.has(name, value.as_deref()))
            }
            Predicate::Setting(name, value) if self.platform.has(name, value.as_deref()) => {
                Condition::constant(true)
            }
            Predicate::Setting(..) | Predicate::Unreadable => {
                guess.has_met_unknown.set(true);
                Condition::constant(guess.unknown)
            }
        }
    }

    fn script_may_set(&self, name: &str) -> bool {
        let is_the_compilers = name.starts_with("target_") || ["unix", "windows"].contains(&name);
        match &self.owner {
            Owner::Package { script, .. } => !is_the_compilers && script.contains(name),
            Owner::Dependency(_) => !is_the_compilers,
        }
    }
}

/// Finds each `cfg_aliases! { name: { predicate }, … }`.
fn add_aliases(tokens: &[TokenTree], aliases: &mut HashMap<String, Predicate>) {
    for (position, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        let inner = inside(group);
        if position < 2 || !is_word(&tokens[position - 2], "cfg_aliases") {
            add_aliases(&inner, aliases);
            continue;
        }
        for alias in split_at_commas(&inner) {
            if let [name, _, TokenTree::Group(predicate)] = alias {
                aliases.insert(name.to_string(), Predicate::parse(&inside(predicate)));
            }
        }
    }
}
