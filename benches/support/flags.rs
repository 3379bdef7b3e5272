//! A benchmark's command line: `--name value` pairs.

/// The value of `--name`.
pub(crate) fn flag<T: std::str::FromStr<Err: std::fmt::Debug>>(name: &str) -> Option<T> {
    let mut arguments =
        std::env::args().skip_while(|argument| argument.strip_prefix("--") != Some(name));
    arguments.nth(1).map(|value| value.parse().expect(name))
}

/// Whether `--only` leaves the suite of this name in.
pub(crate) fn is_selected(suite: &str) -> bool {
    flag::<String>("only").is_none_or(|only| only.split(',').any(|part| suite.contains(part)))
}
