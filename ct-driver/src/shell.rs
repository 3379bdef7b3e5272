//! Commands for people to paste: into a POSIX shell, or on Windows into PowerShell.

/// A shell's rules for quoting.
#[derive(Clone, Copy, PartialEq)]
enum Shell {
    Posix,
    PowerShell,
}

const LOCAL: Shell = if cfg!(windows) { Shell::PowerShell } else { Shell::Posix };

/// The command with these words, of which the first is the program.
pub fn command_line<W: AsRef<str>>(words: impl IntoIterator<Item = W>) -> String {
    let words: Vec<String> = words.into_iter().map(|word| LOCAL.word(word.as_ref())).collect();
    words.join(" ")
}

/// `command` with these variables set for it.
pub fn with_variables(variables: &[(&str, &str)], command: &str) -> String {
    LOCAL.with_variables(variables, command)
}

impl Shell {
    /// `text` as one argument, in quotes only if the shell would not leave it alone.
    fn word(self, text: &str) -> String {
        let harmless = match self {
            Shell::Posix => "_-./:,=+@%",
            Shell::PowerShell => "_-./:",
        };
        let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || harmless.contains(c));
        // zsh takes `=name` for the path of a program.
        if is_plain && !text.is_empty() && !text.starts_with('=') {
            text.to_owned()
        } else {
            self.quoted(text)
        }
    }

    fn quoted(self, text: &str) -> String {
        let quote = match self {
            Shell::Posix => r"'\''",
            Shell::PowerShell => "''",
        };
        format!("'{}'", text.replace('\'', quote))
    }

    fn with_variables(self, variables: &[(&str, &str)], command: &str) -> String {
        let mut line = String::new();
        // A POSIX shell assigns only to ASCII names, but `env` takes any.
        if self == Shell::Posix && variables.iter().any(|(name, _)| !name.is_ascii()) {
            line += "env ";
        }
        for (name, value) in variables {
            line += &match self {
                Shell::Posix => format!("{name}={} ", self.word(value)),
                Shell::PowerShell => format!("$env:{name}={}; ", self.quoted(value)),
            };
        }
        line + command
    }
}
