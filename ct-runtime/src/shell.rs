//! Commands for people to paste: into a POSIX shell, or on Windows into PowerShell.

/// `word` as one argument that the shell leaves alone.
pub fn quote(word: &str) -> String {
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

/// `command` with a variable set for it.
pub(crate) fn with_variable(name: &str, value: &str, command: &str) -> String {
    if cfg!(windows) {
        format!("$env:{name}='{}'; {command}", value.replace('\'', "''"))
    } else {
        format!("{name}={} {command}", quote(value))
    }
}
