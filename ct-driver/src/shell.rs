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
    LOCAL.command_line(&mut words.into_iter().map(|word| word.as_ref().to_owned()))
}

/// `command` with these variables set for it.
pub fn with_variables(variables: &[(&str, &str)], command: &str) -> String {
    LOCAL.with_variables(variables, command)
}

impl Shell {
    fn command_line(self, words: &mut dyn Iterator<Item = String>) -> String {
        let words: Vec<String> = words.map(|word| self.word(&word)).collect();
        let line = words.join(" ");
        // To PowerShell, a line that starts with a quote is a string, unless it is called.
        if self == Shell::PowerShell && line.starts_with('\'') { format!("& {line}") } else { line }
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
