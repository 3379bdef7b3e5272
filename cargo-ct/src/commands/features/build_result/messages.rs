//! The messages that cargo prints as JSON.

use std::collections::BTreeSet;

use anyhow::Result;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, CompilerMessage, Message, Package};

use super::diagnostic::Refusal;

/// What one command's messages say about one package.
#[derive(Default)]
pub(super) struct Messages {
    /// The compiler's errors, in the package and in its dependencies.
    pub(super) errors: Vec<Diagnostic>,
    /// Those with which the package itself refuses its features.
    pub(super) refusals: Vec<Refusal>,
    /// The package's features in what was compiled, if any of it was.
    pub(super) built_features: Option<BTreeSet<String>>,
    /// Whether the build succeeded, whatever ran after it.
    pub(super) has_compiled: bool,
    /// The lines that are no messages, such as the output of tests.
    plain_text: String,
}

impl Messages {
    pub(super) fn parse(stdout: &str, package: &Package) -> Result<Self> {
        let mut messages = Messages::default();
        for message in Message::parse_stream(stdout.as_bytes()) {
            match message? {
                Message::CompilerArtifact(artifact) => messages.add_artifact(artifact, package),
                Message::CompilerMessage(message) => messages.add_diagnostic(message, package),
                Message::BuildFinished(build) => messages.has_compiled = build.success,
                Message::TextLine(line) => messages.plain_text.extend([&line, "\n"]),
                _ => {}
            }
        }
        Ok(messages)
    }

    fn add_artifact(&mut self, artifact: Artifact, package: &Package) {
        if artifact.package_id != package.id || artifact.target.is_custom_build() {
            return;
        }
        let mut features = BTreeSet::from_iter(artifact.features);
        // A package that is also a build dependency is compiled twice. An extra feature hides
        // something only if both have it.
        if let Some(earlier) = &self.built_features {
            features.retain(|feature| earlier.contains(feature));
        }
        self.built_features = Some(features);
    }

    fn add_diagnostic(&mut self, message: CompilerMessage, package: &Package) {
        let diagnostic = message.message;
        if !matches!(diagnostic.level, DiagnosticLevel::Error | DiagnosticLevel::Ice) {
            return;
        }
        // A dependency's guard means that a feature was not forwarded, which is a bug.
        if message.package_id == package.id
            && let Some(refusal) = Refusal::of(&diagnostic)
        {
            self.refusals.push(refusal);
        }
        self.errors.push(diagnostic);
    }

    /// The errors and the plain text, as a person would have seen them.
    pub(super) fn rendered(&self) -> String {
        let errors: String =
            self.errors.iter().filter_map(|error| error.rendered.as_deref()).collect();
        errors + &self.plain_text
    }
}
