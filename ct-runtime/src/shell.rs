//! Commands for people to paste: into a POSIX shell, or on Windows into PowerShell.

/// `word` as one argument that the shell leaves alone.
fn quote(word: &str) -> String {
    let is_plain = |c: char| {
        c.is_ascii_alphanumeric() || "_-./:".contains(c) || (!cfg!(windows) && ",=+@%".contains(c))
    };
    if !word.is_empty() && word.chars().all(is_plain) && !word.starts_with('=') {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', if cfg!(windows) { "''" } else { r"'\''" }))
    }
}

/// The command with these words.
pub fn command_line<W: AsRef<str>>(words: impl IntoIterator<Item = W>) -> String {
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

/// `command` with these variables set for it.
pub fn with_variables(variables: &[(&str, &str)], command: &str) -> String {
    // A POSIX shell assigns only to ASCII names, but `env` takes any.
    let needs_env = !cfg!(windows) && variables.iter().any(|(name, _)| !name.is_ascii());
    let assign = |(name, value): &(&str, &str)| match cfg!(windows) {
        true => format!("$env:{name}='{}'; ", value.replace('\'', "''")),
        false => format!("{name}={} ", quote(value)),
    };
    format!(
        "{}{}{command}",
        if needs_env { "env " } else { "" },
        variables.iter().map(assign).collect::<String>()
    )
}
