//! The attribute's arguments, as written.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use ct_core::lean::CollectVec;
use ct_core::{Level, MAX_STRENGTH};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{Ident, LitInt, LitStr, Result, Token};

use crate::error;
use crate::source::{self, is_punct, split_commas};

/// Every option, with an example of its use.
const OPTIONS: [(&str, &str); 19] = [
    ("require", "require(a => b)"),
    ("forbid", "forbid(a && b == 1)"),
    ("only_if", "only_if(compress, level, dict)"),
    ("strength", "strength(3, a, b, c, d)"),
    ("include", "include(a = 1, b = true)"),
    ("invalid", "invalid(level = [200])"),
    ("weight", "weight(a = 1, 5)"),
    ("known", "known(a && b == 1, expected = \"text\")"),
    ("locating", "locating"),
    ("isolate", "isolate"),
    ("timeout", "timeout(\"5s\")"),
    ("serial", "serial"),
    ("flaky", "flaky"),
    ("explore", "explore(\"5s\")"),
    ("draws", "draws(100)"),
    ("narrow", "narrow(normal)"),
    ("reruns", "reruns(400)"),
    ("seed", "seed(7)"),
    ("effort", "effort(10)"),
];

/// The options for which a second value would replace the first.
const GIVEN_ONCE: [&str; 7] = ["timeout", "explore", "draws", "narrow", "reruns", "seed", "effort"];

/// The most inputs of a case. They are all chosen before the first is run.
const MAX_DRAWS: usize = 1_000_000;

/// Everything between the attribute's parentheses.
#[derive(Default)]
pub(crate) struct Args {
    pub(crate) strength: Option<LitInt>,
    /// Each `name = values`.
    pub(crate) lists: Vec<Assignment>,
    pub(crate) invalid: Vec<Assignment>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) only_if: Vec<OnlyIf>,
    pub(crate) groups: Vec<StrengthGroup>,
    pub(crate) included: Vec<Include>,
    pub(crate) weights: Vec<Weight>,
    pub(crate) locating: bool,
    pub(crate) seed: u64,
    pub(crate) effort: Option<u32>,
    pub(crate) settings: Settings,
}

/// `name = value`.
pub(crate) struct Assignment {
    pub(crate) name: TokenStream,
    pub(crate) value: TokenStream,
}

/// A `require`, `forbid` or `known`.
pub(crate) struct Rule {
    /// All of it, for messages.
    pub(crate) written: TokenStream,
    pub(crate) expression: TokenStream,
    pub(crate) kind: RuleKind,
}

/// What a rule says about the rows for which its expression holds.
pub(crate) enum RuleKind {
    Require,
    Forbid,
    /// A known bug, with the text that its failure must have, which may be empty.
    Known(String),
}

/// `only_if(condition, factors…)`.
pub(crate) struct OnlyIf {
    pub(crate) condition: TokenStream,
    pub(crate) factors: Vec<TokenStream>,
}

/// `strength(strength, factors…)`.
pub(crate) struct StrengthGroup {
    pub(crate) strength: LitInt,
    pub(crate) factors: Vec<TokenStream>,
}

/// `include(choices…)`.
pub(crate) struct Include {
    /// All of it, for messages.
    pub(crate) written: TokenStream,
    pub(crate) choices: Vec<Assignment>,
}

/// `weight(choice, weight)`.
pub(crate) struct Weight {
    pub(crate) choice: Assignment,
    pub(crate) weight: u32,
}

/// The options that the running test needs.
#[derive(Default)]
pub(crate) struct Settings {
    /// `isolate`, which `timeout` implies.
    pub(crate) isolate: bool,
    pub(crate) timeout: Option<Duration>,
    pub(crate) serial: bool,
    pub(crate) flaky: bool,
    pub(crate) explore: Explore,
    pub(crate) draws: Option<usize>,
    pub(crate) narrow: Option<Level>,
    pub(crate) reruns: Option<usize>,
}

/// What `explore(..)` asks for.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Explore {
    Off,
    #[default]
    Briefly,
    For(Duration),
}

impl Args {
    pub(crate) fn parse(tokens: TokenStream) -> Result<Self> {
        let mut args = Args::default();
        let mut given = Vec::new();
        for written in split_commas(tokens) {
            let tokens: Vec<TokenTree> = written.clone().into_iter().collect_vec();
            if matches!(&tokens[..], [TokenTree::Ident(_), next, ..] if is_punct(next, '=')) {
                args.add_assignment(Assignment::parse(&written)?)?;
                continue;
            }
            let option = OptionCall::parse(&tokens, written)?;
            let name = &option.name;
            if given.contains(name) && GIVEN_ONCE.iter().any(|once| name == once) {
                return Err(error::at(name, format!("`{name}` is given twice")));
            }
            given.push(name.clone());
            args.add_option(&option)?;
        }
        Ok(args)
    }

    /// Adds the strength, or a list of values. A parameter may be called `t` too.
    fn add_assignment(&mut self, assignment: Assignment) -> Result<()> {
        let is_strength = source::text(&assignment.name) == "t"
            && syn::parse2::<LitInt>(assignment.value.clone()).is_ok();
        if !is_strength {
            self.lists.push(assignment);
            return Ok(());
        }
        let strength = parse_strength(&assignment.value)?;
        if self.strength.is_some() {
            return Err(error::at(&assignment.name, "`t` is given twice"));
        }
        self.strength = Some(strength);
        Ok(())
    }

    fn add_option(&mut self, option: &OptionCall) -> Result<()> {
        match (option.name.to_string().as_str(), option.arguments.as_deref()) {
            ("require", Some(expressions @ [_, ..])) => {
                for expression in expressions {
                    self.add_rule(option, expression, RuleKind::Require);
                }
            }
            ("forbid", Some([expression])) => self.add_rule(option, expression, RuleKind::Forbid),
            ("known", Some([expression])) => {
                self.add_rule(option, expression, RuleKind::Known(String::new()));
            }
            ("known", Some([expression, expected])) => {
                let expected = parse_expected.parse2(expected.clone())?;
                self.add_rule(option, expression, RuleKind::Known(expected.value()));
            }
            ("only_if", Some([condition, factors @ ..])) if !factors.is_empty() => {
                let condition = condition.clone();
                self.only_if.push(OnlyIf { condition, factors: factors.to_vec() });
            }
            ("strength", Some([strength, factors @ ..])) if !factors.is_empty() => {
                let strength = parse_strength(strength)?;
                self.groups.push(StrengthGroup { strength, factors: factors.to_vec() });
            }
            ("include", Some(choices @ [_, ..])) => {
                let choices = Assignment::parse_each(choices)?;
                self.included.push(Include { written: option.written.clone(), choices });
            }
            ("invalid", Some(lists @ [_, ..])) => {
                self.invalid.append(&mut Assignment::parse_each(lists)?);
            }
            ("weight", Some([choice, weight])) => {
                let choice = Assignment::parse(choice)?;
                self.weights.push(Weight { choice, weight: parse_number(weight)? });
            }
            ("locating", None) => self.locating = true,
            ("isolate", None) => self.settings.isolate = true,
            ("serial", None) => self.settings.serial = true,
            ("flaky", None) => self.settings.flaky = true,
            ("timeout", Some([limit])) => {
                self.settings.timeout = Some(parse_time(limit)?);
                self.settings.isolate = true;
            }
            ("explore", Some([time])) => self.settings.explore = parse_explore(time)?,
            ("draws", Some([count])) => self.settings.draws = Some(parse_draws(count)?),
            ("narrow", Some([level])) => self.settings.narrow = Some(parse_level(level)?),
            ("reruns", Some([count])) => self.settings.reruns = Some(parse_number(count)?),
            ("seed", Some([seed])) => self.seed = parse_number(seed)?,
            ("effort", Some([effort])) => self.effort = Some(parse_number(effort)?),
            _ => return Err(option.misuse()),
        }
        Ok(())
    }

    fn add_rule(&mut self, option: &OptionCall, expression: &TokenStream, kind: RuleKind) {
        let written = option.written.clone();
        self.rules.push(Rule { written, expression: expression.clone(), kind });
    }
}

/// `name` or `name(arguments…)`.
struct OptionCall {
    written: TokenStream,
    name: Ident,
    arguments: Option<Vec<TokenStream>>,
}

impl OptionCall {
    fn parse(tokens: &[TokenTree], written: TokenStream) -> Result<Self> {
        match tokens {
            [TokenTree::Ident(name)] => {
                Ok(OptionCall { written, name: name.clone(), arguments: None })
            }
            [TokenTree::Ident(name), TokenTree::Group(group)]
                if group.delimiter() == Delimiter::Parenthesis =>
            {
                let arguments = Some(split_commas(group.stream()));
                Ok(OptionCall { written, name: name.clone(), arguments })
            }
            [TokenTree::Ident(_), TokenTree::Group(_), next, ..] => {
                Err(error::at(next, "expected a comma"))
            }
            _ => {
                let message = "expected `name = [values]` or an option, such as `require(..)`";
                Err(error::at(&written, message))
            }
        }
    }

    /// The error for an option that does not exist, or that has the wrong arguments.
    fn misuse(&self) -> syn::Error {
        let typed = self.name.to_string();
        if let Some(usage) = usage(&typed) {
            return error::at(&self.written, format!("write this option as `{usage}`"));
        }
        let help = error::suggestion(&typed, &OPTIONS.map(|(name, _)| name), "options");
        error::at(&self.name, format!("`{typed}` is not an option; {help}"))
    }
}

impl Assignment {
    fn parse(written: &TokenStream) -> Result<Self> {
        let tokens: Vec<TokenTree> = written.clone().into_iter().collect_vec();
        if let Some(equals) = tokens.iter().position(|token| is_punct(token, '=')) {
            let name = &tokens[..equals];
            let value = &tokens[equals + 1..];
            if !name.is_empty() && !value.is_empty() && !is_punct(&value[0], '=') {
                return Ok(Assignment { name: source::stream(name), value: source::stream(value) });
            }
        }
        Err(error::at(written, "expected `name = value`"))
    }

    fn parse_each(written: &[TokenStream]) -> Result<Vec<Self>> {
        written.iter().map(Assignment::parse).collect()
    }
}

impl Rule {
    pub(crate) fn is_known_bug(&self) -> bool {
        matches!(self.kind, RuleKind::Known(_))
    }
}

/// How the option of this name is written.
pub(crate) fn usage(name: &str) -> Option<&'static str> {
    OPTIONS.iter().find(|(option, _)| *option == name).map(|(_, usage)| *usage)
}

/// Parses `expected = "text"`.
pub(super) fn parse_expected(input: ParseStream) -> Result<LitStr> {
    let name: Ident = input.parse()?;
    if name != "expected" {
        return Err(error::at(&name, "expected `expected = \"text\"`"));
    }
    input.parse::<Token![=]>()?;
    input.parse()
}

/// The upper limit is checked later, since it depends on the number of factors.
fn parse_strength(tokens: &TokenStream) -> Result<LitInt> {
    let strength: LitInt = syn::parse2(tokens.clone())?;
    match strength.base10_parse::<usize>() {
        Ok(1..) => Ok(strength),
        _ => Err(error::at(&strength, format!("the strength must be from 1 to {MAX_STRENGTH}"))),
    }
}

fn parse_draws(tokens: &TokenStream) -> Result<usize> {
    match parse_number(tokens)? {
        count @ 1..=MAX_DRAWS => Ok(count),
        _ => Err(error::at(
            tokens,
            format!("a case draws from 1 to {MAX_DRAWS} inputs; for more, use `explore(..)`"),
        )),
    }
}

fn parse_explore(tokens: &TokenStream) -> Result<Explore> {
    if tokens.to_string() == "off" {
        return Ok(Explore::Off);
    }
    if syn::parse2::<LitStr>(tokens.clone()).is_ok_and(|text| text.value() != "off") {
        return parse_time(tokens).map(Explore::For);
    }
    Err(error::at(tokens, "write this option as `explore(off)` or `explore(\"5s\")`"))
}

fn parse_time(tokens: &TokenStream) -> Result<Duration> {
    let text: LitStr = syn::parse2(tokens.clone())?;
    ct_text::parse_duration(&text.value()).map_err(|why| error::at(tokens, why))
}

fn parse_level(tokens: &TokenStream) -> Result<Level> {
    tokens.to_string().parse().map_err(|why| error::at(tokens, why))
}

fn parse_number<N: FromStr<Err: Display>>(tokens: &TokenStream) -> Result<N> {
    syn::parse2::<LitInt>(tokens.clone())?.base10_parse()
}
