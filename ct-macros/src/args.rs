//! The attribute's arguments, as written.

use std::time::Duration;

use ct_core::{Level, MAX_STRENGTH};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::{Ident, LitInt, LitStr, Result, Token};

use crate::source::{self, error, split_commas, suggestion};

/// Every option, with an example of its use.
const OPTIONS: [(&str, &str); 17] = [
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
    ("narrow", "narrow(normal)"),
    ("reruns", "reruns(400)"),
    ("seed", "seed(7)"),
    ("effort", "effort(10)"),
];

/// `name = tokens`.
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

pub(crate) enum RuleKind {
    Require,
    Forbid,
    /// A known bug, with the text that its failure must have.
    Known(Option<LitStr>),
}

/// The options that the running test needs.
#[derive(Default)]
pub(crate) struct Running {
    pub(crate) isolate: Option<Ident>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) serial: bool,
    pub(crate) flaky: bool,
    pub(crate) narrow: Option<Level>,
    pub(crate) reruns: Option<usize>,
}

/// Everything between the attribute's parentheses.
#[derive(Default)]
pub(crate) struct Args {
    pub(crate) strength: Option<LitInt>,
    pub(crate) lists: Vec<Assignment>,
    pub(crate) invalid: Vec<Assignment>,
    pub(crate) rules: Vec<Rule>,
    /// A condition, and the factors that count only under it.
    pub(crate) only_if: Vec<(TokenStream, Vec<TokenStream>)>,
    pub(crate) groups: Vec<(LitInt, Vec<TokenStream>)>,
    /// All of an `include`, and its values.
    pub(crate) included: Vec<(TokenStream, Vec<Assignment>)>,
    pub(crate) weights: Vec<(Assignment, u32)>,
    pub(crate) locating: bool,
    pub(crate) seed: u64,
    pub(crate) effort: Option<u32>,
    pub(crate) running: Running,
}

impl Args {
    pub(crate) fn parse(tokens: TokenStream) -> Result<Self> {
        let mut args = Args::default();
        let mut given = Vec::new();
        for written in split_commas(tokens) {
            let tokens: Vec<TokenTree> = written.clone().into_iter().collect();
            let (name, parts) = match &tokens[..] {
                [TokenTree::Ident(_), TokenTree::Punct(equals), ..] if equals.as_char() == '=' => {
                    args.assign(Assignment::parse(written)?)?;
                    continue;
                }
                [TokenTree::Ident(name)] => (name, None),
                [TokenTree::Ident(name), TokenTree::Group(group)]
                    if group.delimiter() == Delimiter::Parenthesis =>
                {
                    (name, Some(split_commas(group.stream())))
                }
                [TokenTree::Ident(_), TokenTree::Group(_), next, ..] => {
                    return error(next, "expected a comma");
                }
                _ => {
                    return error(
                        &written,
                        "expected `name = [values]` or an option, such as `require(..)`",
                    );
                }
            };
            if ["timeout", "narrow", "reruns", "seed", "effort"].iter().any(|single| name == single)
            {
                if given.contains(name) {
                    return error(name, format!("`{name}` is given twice"));
                }
                given.push(name.clone());
            }
            args.option(name, parts.as_deref(), &written)?;
        }
        Ok(args)
    }

    fn assign(&mut self, assignment: Assignment) -> Result<()> {
        let name = source::text(&assignment.name);
        match syn::parse2::<LitInt>(assignment.value.clone()) {
            Ok(strength) if name == "t" => match self.strength.replace(checked_strength(strength)?)
            {
                Some(_) => return error(assignment.name, "`t` is given twice"),
                None => return Ok(()),
            },
            _ => self.lists.push(assignment),
        }
        Ok(())
    }

    fn option(
        &mut self,
        name: &Ident,
        parts: Option<&[TokenStream]>,
        written: &TokenStream,
    ) -> Result<()> {
        let mut rule = |expression: &TokenStream, kind| {
            self.rules.push(Rule {
                written: written.clone(),
                expression: expression.clone(),
                kind,
            });
        };
        let assignments = |parts: &[TokenStream]| {
            parts.iter().cloned().map(Assignment::parse).collect::<Result<Vec<_>>>()
        };
        match (name.to_string().as_str(), parts) {
            ("require", Some(parts @ [_, ..])) => {
                parts.iter().for_each(|part| rule(part, RuleKind::Require))
            }
            ("forbid", Some([expression])) => rule(expression, RuleKind::Forbid),
            ("known", Some([expression])) => rule(expression, RuleKind::Known(None)),
            ("known", Some([expression, expected])) => {
                rule(expression, RuleKind::Known(Some(parse_expected.parse2(expected.clone())?)))
            }
            ("only_if", Some([condition, factors @ ..])) if !factors.is_empty() => {
                self.only_if.push((condition.clone(), factors.to_vec()))
            }
            ("strength", Some([strength, factors @ ..])) if !factors.is_empty() => {
                self.groups
                    .push((checked_strength(syn::parse2(strength.clone())?)?, factors.to_vec()));
            }
            ("include", Some(parts @ [_, ..])) => {
                self.included.push((written.clone(), assignments(parts)?))
            }
            ("invalid", Some(parts @ [_, ..])) => self.invalid.extend(assignments(parts)?),
            ("weight", Some([value, weight])) => {
                self.weights.push((Assignment::parse(value.clone())?, number(weight)?))
            }
            ("locating", None) => self.locating = true,
            ("isolate", None) => self.running.isolate = Some(name.clone()),
            ("serial", None) => self.running.serial = true,
            ("flaky", None) => self.running.flaky = true,
            ("timeout", Some([limit])) => {
                let parsed =
                    ct_text::parse_duration(&syn::parse2::<LitStr>(limit.clone())?.value());
                self.running.timeout = Some(parsed.or_else(|why| error(limit, why))?);
                self.running.isolate = Some(name.clone());
            }
            ("narrow", Some([level])) => {
                self.running.narrow =
                    Some(level.to_string().parse().or_else(|why| error(level, why))?)
            }
            ("reruns", Some([count])) => self.running.reruns = Some(number(count)?),
            ("seed", Some([seed])) => self.seed = number(seed)?,
            ("effort", Some([effort])) => self.effort = Some(number(effort)?),
            (typed, _) => {
                return match usage(typed) {
                    Some(usage) => error(written, format!("write this option as `{usage}`")),
                    None => {
                        let help = suggestion(typed, OPTIONS.map(|(name, _)| name), "options");
                        error(name, format!("`{typed}` is not an option; {help}"))
                    }
                };
            }
        }
        Ok(())
    }
}

impl Assignment {
    fn parse(tokens: TokenStream) -> Result<Self> {
        let all: Vec<TokenTree> = tokens.clone().into_iter().collect();
        let is_equals =
            |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.as_char() == '=');
        let stream = |part: &[TokenTree]| part.iter().cloned().collect();
        match all.iter().position(is_equals) {
            Some(at) if at > 0 && all.get(at + 1).is_some_and(|next| !is_equals(next)) => {
                Ok(Assignment { name: stream(&all[..at]), value: stream(&all[at + 1..]) })
            }
            _ => error(tokens, "expected `name = value`"),
        }
    }
}

/// How the option of this name is written.
pub(crate) fn usage(name: &str) -> Option<&'static str> {
    OPTIONS.iter().find(|(option, _)| *option == name).map(|(_, usage)| *usage)
}

/// Parses `expected = "text"`.
pub(crate) fn parse_expected(input: ParseStream) -> Result<LitStr> {
    let name: Ident = input.parse()?;
    if name != "expected" {
        return error(name, "expected `expected = \"text\"`");
    }
    input.parse::<Token![=]>()?;
    input.parse()
}

fn checked_strength(strength: LitInt) -> Result<LitInt> {
    match strength.base10_parse::<usize>() {
        Ok(1..) => Ok(strength),
        _ => error(strength, format!("the strength must be from 1 to {MAX_STRENGTH}")),
    }
}

fn number<N: std::str::FromStr<Err: std::fmt::Display>>(tokens: &TokenStream) -> Result<N> {
    syn::parse2::<LitInt>(tokens.to_token_stream())?.base10_parse()
}
