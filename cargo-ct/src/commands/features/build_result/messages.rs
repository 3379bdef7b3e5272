//! The messages that cargo prints as JSON.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use cargo_metadata::camino::Utf8PathBuf;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, CompilerMessage, Message, Package};

use super::diagnostic::{self, Refusal};
use crate::commands::features::lanes::Weight;
use crate::kind;

/// What one command's messages say about one package.
#[derive(Default)]
pub(super) struct Messages {
    /// The compiler's errors, in the package and in its dependencies.
    pub(super) errors: Vec<Diagnostic>,
    /// The crate that has the first of them, if that is not one of the package's.
    pub(super) failing_dependency: Option<String>,
    /// The compiler's first lint. Cargo shows those of local packages only.
    pub(super) warning: Option<Diagnostic>,
    /// The errors with which the package or a dependency refuses its features.
    pub(super) refusals: Vec<Refusal>,
    /// The package's features in each of its targets that was compiled.
    pub(super) built_features: Vec<BTreeSet<String>>,
    pub(super) weight: Weight,
    /// Whether the build succeeded, whatever ran after it.
    pub(super) has_compiled: bool,
    /// The lines that are no messages, such as the output of tests.
    plain_text: String,
}

impl Messages {
    pub(super) fn parse(stdout: &str, package: &Package, workspace: &Path) -> Result<Self> {
        let mut messages = Messages::default();
        for message in Message::parse_stream(stdout.as_bytes()) {
            match message? {
                Message::CompilerArtifact(artifact) => messages.add_artifact(artifact, package),
                Message::CompilerMessage(message) => {
                    messages.add_diagnostic(message, package, workspace);
                }
                Message::BuildScriptExecuted(script) => {
                    let is_static = |library: &Utf8PathBuf| library.as_str().starts_with("static");
                    messages.weight.has_native_code |= script.linked_libs.iter().any(is_static);
                }
                Message::BuildFinished(build) => messages.has_compiled = build.success,
                Message::TextLine(line) => messages.plain_text.extend([&line, "\n"]),
                _ => {}
            }
        }
        Ok(messages)
    }

    fn add_artifact(&mut self, artifact: Artifact, package: &Package) {
        self.weight.crates += 1;
        if artifact.package_id != package.id || artifact.target.is_custom_build() {
            return;
        }
        self.built_features.push(BTreeSet::from_iter(artifact.features));
    }

    fn add_diagnostic(&mut self, message: CompilerMessage, package: &Package, workspace: &Path) {
        let diagnostic = diagnostic::with_short_paths(message.message, workspace);
        if diagnostic.level == DiagnosticLevel::Warning && diagnostic.code.is_some() {
            self.warning.get_or_insert(diagnostic);
            return;
        }
        if !matches!(diagnostic.level, DiagnosticLevel::Error | DiagnosticLevel::Ice) {
            return;
        }
        match Refusal::of(&diagnostic, workspace) {
            Some(refusal) if message.package_id == package.id => self.refusals.push(refusal),
            // A dependency's guard means that its features were forwarded wrongly, which is a bug.
            Some(mut refusal) if refusal.failure.kind == kind::GUARD => {
                refusal.failure.kind = kind::BUILD;
                refusal.dependency = Some(message.target.clone());
                self.refusals.push(refusal);
            }
            _ => {}
        }
        if self.errors.is_empty() && message.package_id != package.id {
            self.failing_dependency = Some(message.target.name.replace('-', "_"));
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
