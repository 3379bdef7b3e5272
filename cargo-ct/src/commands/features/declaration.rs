//! The lines of `[package.metadata.ct]` that would rule some combinations of features out.

use super::config::Config;

/// Some features that are on, together with some that are off.
pub(super) struct Combination {
    pub(super) on: Vec<String>,
    pub(super) off: Vec<String>,
}

/// Declares each of `combinations` with the most specific key that can say it.
pub(super) fn lines(combinations: &[Combination]) -> Vec<String> {
    let mut config = Config::default();
    for Combination { on, off } in combinations {
        match (&on[..], &off[..]) {
            ([feature], []) => config.skip.push(feature.clone()),
            ([], [feature]) => config.always.push(feature.clone()),
            ([], _) => config.at_least_one_of.push(off.clone()),
            ([feature], [needed]) => config.requires.push(vec![feature.clone(), needed.clone()]),
            ([first, second], []) => {
                let has_both = |set: &Vec<String>| set.contains(first) && set.contains(second);
                if !config.mutually_exclusive.iter().any(has_both) {
                    config.mutually_exclusive.push(exclusive_set(on, combinations));
                }
            }
            _ => {
                let mut entries = on.clone();
                entries.extend(off.iter().map(|feature| format!("!{feature}")));
                config.forbid.push(entries);
            }
        }
    }
    to_toml(&config)
}

/// Grows `pair` into a set of which any two features are among `combinations`.
fn exclusive_set(pair: &[String], combinations: &[Combination]) -> Vec<String> {
    let are_exclusive = |first: &String, second: &String| {
        combinations.iter().any(|Combination { on, off }| {
            off.is_empty() && on.len() == 2 && on.contains(first) && on.contains(second)
        })
    };
    let mut set = pair.to_vec();
    for candidate in combinations.iter().flat_map(|combination| &combination.on) {
        if !set.contains(candidate) && set.iter().all(|member| are_exclusive(member, candidate)) {
            set.push(candidate.clone());
        }
    }
    set
}

fn to_toml(config: &Config) -> Vec<String> {
    // A list of feature names reads the same in Rust and in TOML.
    let mut lines = vec![
        format!("skip = {:?}", config.skip),
        format!("always = {:?}", config.always),
        format!("mutually-exclusive = {:?}", config.mutually_exclusive),
        format!("at-least-one-of = {:?}", config.at_least_one_of),
        format!("requires = {:?}", config.requires),
        format!("forbid = {:?}", config.forbid),
    ];
    lines.retain(|line| !line.ends_with("= []"));
    lines
}
