//! How a report's text looks, and how it speaks of values.

use std::io::IsTerminal;

/// How a report's text looks.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Whether to use a terminal's colours.
    pub color: bool,
    /// How it speaks of values.
    pub wording: Wording,
}

/// How a report speaks of values.
#[derive(Clone, Copy, Debug)]
pub struct Wording {
    /// Says that the factor of this name has these labels.
    pub term: fn(name: &str, labels: &str) -> String,
    /// Stands between terms on one line.
    pub and: &'static str,
    /// For factors that are all off or on, what a row with all off is called. A cause then takes one
    /// line, a row names only what is on, and what passes goes without saying.
    pub all_off: Option<&'static str>,
}

impl Wording {
    /// `size = 4, tls = true`.
    pub const VALUES: Wording =
        Wording { term: |name, labels| format!("{name} = {labels}"), and: ", ", all_off: None };
}

impl Style {
    /// No colours, and [`Wording::VALUES`].
    pub const PLAIN: Style = Style { color: false, wording: Wording::VALUES };

    /// In colour if `--color` says so, or else on a terminal unless `NO_COLOR` is set.
    pub fn for_stdout() -> Style {
        let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let color = match color_argument().as_deref() {
            Some("always") => true,
            Some("never") => false,
            _ => std::io::stdout().is_terminal() && !is_refused,
        };
        Style { color, ..Style::PLAIN }
    }

    pub(super) fn bold(self, text: &str) -> String {
        self.paint("1", text)
    }

    pub(super) fn red(self, text: &str) -> String {
        self.paint("1;31", text)
    }

    /// `text` in the look that a terminal has for `code`, if there are to be colours.
    pub fn paint(self, code: &str, text: &str) -> String {
        if self.color { format!("\x1b[{code}m{text}\x1b[0m") } else { text.into() }
    }
}

/// The value of `--color` among this process's arguments.
fn color_argument() -> Option<String> {
    let mut arguments = std::env::args_os();
    loop {
        let argument = arguments.next()?;
        if argument == "--color" {
            return arguments.next()?.into_string().ok();
        }
        if let Some(value) = argument.to_string_lossy().strip_prefix("--color=") {
            return Some(value.to_owned());
        }
    }
}
