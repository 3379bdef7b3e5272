//! The choices of syntax that a model file leaves to the user.

/// The marks that a model file uses, and how its names are compared.
#[derive(Clone, Copy)]
pub(crate) struct Syntax {
    /// Stands between values.
    pub(crate) separator: char,
    /// Stands between the names of one value.
    pub(crate) alias_separator: char,
    /// Stands before an invalid value.
    pub(crate) invalid_prefix: char,
    /// Whether `a` and `A` are two names.
    pub(crate) case_sensitive: bool,
}

impl Syntax {
    /// `name` in the form in which names are compared.
    pub(super) fn key(&self, name: &str) -> String {
        if self.case_sensitive { name.into() } else { name.to_uppercase() }
    }
}
