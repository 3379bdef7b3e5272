//! When each piece of a package's code is compiled.
//!
//! A piece's *condition* is all the `cfg`s around it: its own, its parents' and its modules'. The
//! [`scanner`] collects them as [`predicate`]s, and [`settings`] settles all but the features.

mod attributes;
mod files;
mod macros;
mod predicate;
mod scanner;
mod settings;
mod tokens;

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use cargo_metadata::Package;
use ct_core::Condition;
use proc_macro2::LineColumn;

use super::factors::Factors;
use super::forwarding::Forwarding;
use super::invocation::Invocation;
use super::platform::Platform;
use predicate::Predicate;
use scanner::{Piece, Scanner};
use settings::{Meaning, Settings};

/// The conditions of the targets that a command builds.
pub(super) struct Source {
    /// One for each predicate, with the first place that has it.
    meanings: Vec<(Meaning, String)>,
    regions: Vec<Region>,
}

/// A piece of code.
struct Region {
    file: Arc<Path>,
    range: Range<LineColumn>,
    /// Its position in `meanings`.
    meaning: usize,
}

/// When the code at some place is compiled.
pub(super) struct Reading {
    pub(super) condition: Condition,
    /// If not, something unknown has a say too, such as a build script.
    pub(super) is_certain: bool,
}

impl Source {
    pub(super) fn read(
        package: &Package,
        factors: &Factors,
        platform: &Platform,
        invocation: &Invocation,
    ) -> Source {
        let settings = Settings::new(package, factors, platform, invocation.builds_tests());
        let folder = package.manifest_path.with_file_name("").canonicalize().unwrap_or_default();
        let mut pieces = Vec::new();
        let mut scanner = Scanner::default();
        for target in package.targets.iter().filter(|target| invocation.may_build(target)) {
            let required = target.required_features.iter().filter(|name| !name.contains('/'));
            let when = Predicate::All(required.cloned().map(Predicate::Feature).collect());
            pieces.extend(scanner.scan_crate(target.src_path.as_ref(), when));
        }
        Source::of_pieces(pieces, &settings, &folder)
    }

    /// The conditions of the dependency whose library is at `root`, wherever that is built.
    pub(super) fn of_dependency(
        root: &Path,
        forwarding: &Forwarding,
        platform: &Platform,
    ) -> Source {
        let pieces = Scanner::default().scan_crate(root, Predicate::ALWAYS);
        Source::of_pieces(pieces, &Settings::of_dependency(forwarding, platform), root)
    }

    /// Places are named from `folder`.
    fn of_pieces(pieces: Vec<Piece>, settings: &Settings, folder: &Path) -> Source {
        let mut source = Source { meanings: Vec::new(), regions: Vec::new() };
        let mut positions = HashMap::new();
        for piece in pieces {
            let meaning = *positions.entry(piece.when).or_insert_with_key(|when| {
                let file = piece.file.strip_prefix(folder).unwrap_or(&piece.file);
                let place = format!("{}:{}", file.display(), piece.range.start.line);
                source.meanings.push((settings.meaning(when), place));
                source.meanings.len() - 1
            });
            source.regions.push(Region { file: piece.file, range: piece.range, meaning });
        }
        source
    }

    /// Every condition, with a place that has it. Some may be equivalent.
    pub(super) fn conditions(&self) -> Vec<(&Condition, &str)> {
        let mut conditions = Vec::new();
        for (meaning, place) in &self.meanings {
            conditions.extend(meaning.conditions.iter().map(|each| (each, place.as_str())));
        }
        conditions
    }

    /// `None` if no code that was read is there.
    pub(super) fn at(&self, file: &Path, position: LineColumn) -> Option<Reading> {
        let file = file.canonicalize().ok()?;
        let mut around: Vec<&Region> = self.regions.iter().collect();
        around.retain(|region| *region.file == file && region.range.contains(&position));
        let start = around.iter().map(|region| region.range.start).max()?;
        around.retain(|region| region.range.start == start);
        let end = around.iter().map(|region| region.range.end).min()?;

        // A macro's body, or a file of two modules, is compiled under each of several conditions.
        let mut conditions = Vec::new();
        let mut is_certain = true;
        for region in around.iter().filter(|region| region.range.end == end) {
            let (meaning, _) = &self.meanings[region.meaning];
            conditions.extend(meaning.conditions.iter().cloned());
            is_certain &= meaning.is_certain;
        }
        Some(Reading { condition: Condition::any(conditions), is_certain })
    }
}
