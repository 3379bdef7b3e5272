//! Commands for people to paste: into a POSIX shell, or on Windows into PowerShell.

use ct_core::lean::CollectVec;

/// A shell's rules for quoting.
#[derive(Clone, Copy, PartialEq)]
enum Shell {
    Posix,
    PowerShell,
}

const LOCAL: Shell = if cfg!(windows) { Shell::PowerShell } else { Shell::Posix };

/// The command with these words, of which the first is the program.
pub fn command_line<W: AsRef<str>>(words: impl IntoIterator<Item = W>) -> String {
    LOCAL.command_line(&mut words.into_iter().map(|word| word.as_ref().to_owned()))
}

/// `command` with these variables set for it.
pub fn with_variables(variables: &[(&str, &str)], command: &str) -> String {
    LOCAL.with_variables(variables, command)
}

/// A command that first makes an empty folder, and has its path in the variable `folder`. Each of its
/// `words` is in pieces, between which that path stands.
#[cfg(feature = "commands")]
pub fn in_new_folder(folder: &str, variables: &[(&str, &str)], words: &[Vec<String>]) -> String {
    LOCAL.in_new_folder(folder, variables, words)
}

impl Shell {
    #[cfg(feature = "commands")]
    fn in_new_folder(
        self,
        folder: &str,
        variables: &[(&str, &str)],
        words: &[Vec<String>],
    ) -> String {
        let written = words.iter().map(|pieces| self.joined_by_variable(pieces, folder));
        let command = self.with_variables(variables, &self.call(written.collect_vec()));
        match self {
            Shell::PowerShell => {
                format!("$env:{folder}=mkdir (Join-Path $env:TEMP (New-Guid)); {command}")
            }
            // A variable that is set for a command is not yet set for its arguments.
            Shell::Posix if words.iter().any(|pieces| pieces.len() > 1) => {
                format!("(export {folder}=\"$(mktemp -d)\"; {command})")
            }
            Shell::Posix => format!("{folder}=$(mktemp -d) {command}"),
        }
    }

    /// One argument of `pieces`, with the value of the variable `name` between them.
    #[cfg(feature = "commands")]
    fn joined_by_variable(self, pieces: &[String], name: &str) -> String {
        match (self, pieces) {
            (_, [whole]) => self.word(whole),
            (Shell::Posix, _) => {
                let word = |piece: &String| {
                    if piece.is_empty() { String::new() } else { self.word(piece) }
                };
                pieces.iter().map(word).collect_vec().join(&format!("\"${name}\""))
            }
            (Shell::PowerShell, _) => {
                let quoted = pieces.iter().map(|piece| self.quoted(piece)).collect_vec();
                format!("({})", quoted.join(&format!("+$env:{name}+")))
            }
        }
    }

    fn command_line(self, words: &mut dyn Iterator<Item = String>) -> String {
        self.call(words.map(|word| self.word(&word)).collect_vec())
    }

    /// The command of these words, which are quoted as they need to be.
    fn call(self, words: Vec<String>) -> String {
        let line = words.join(" ");
        // To PowerShell, a line that starts with a quote is a string, unless it is called.
        if self == Shell::PowerShell && line.starts_with(['\'', '(']) {
            format!("& {line}")
        } else {
            line
        }
    }

    /// `text` as one argument, in quotes only if the shell would not leave it alone.
    fn word(self, text: &str) -> String {
        let harmless = match self {
            Shell::Posix => "_-./:,=+@%",
            // What starts with a dash is a parameter's name, which ends at a dot or a colon.
            Shell::PowerShell if text.starts_with('-') => "_-/",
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
        let mut quoted = String::from('\'');
        for letter in text.chars() {
            match (self, letter) {
                (Shell::Posix, '\'') => quoted += r"'\''",
                // In one piece, GitHub Actions would take it for the start of a command.
                (Shell::Posix, '[') if quoted.ends_with("##") => quoted += "''[",
                // PowerShell takes typographic quotes for plain ones.
                (Shell::PowerShell, '\'' | '‘' | '’' | '‚' | '‛') => {
                    quoted.extend([letter, letter])
                }
                _ => quoted.push(letter),
            }
        }
        quoted + "'"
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

#[cfg(test)]
mod tests {
    use super::Shell;

    #[test]
    fn powershell_gets_each_word_as_it_is() {
        let words =
            [r"C:\Program Files\java", "-Dfoo.bar", "-x:y", "--lib", "a.rs", "it's ‘so’", ""];
        let line = Shell::PowerShell.command_line(&mut words.into_iter().map(String::from));
        assert_eq!(
            Shell::PowerShell.with_variables(&[("CT_ROW", "f: a='$b'")], &line),
            r"$env:CT_ROW='f: a=''$b'''; & 'C:\Program Files\java' '-Dfoo.bar' '-x:y' --lib a.rs 'it''s ‘‘so’’' ''"
        );
    }
}
