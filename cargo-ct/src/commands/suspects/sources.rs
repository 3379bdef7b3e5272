//! The files that suspects are in, and how near each is to what a test is about.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cargo_metadata::Metadata;

use super::outline::Outline;

/// The folders of a package that hold no code under test.
const TEST_FOLDERS: [&str; 3] = ["tests", "examples", "benches"];

/// Whose code a line is.
#[derive(PartialEq)]
pub(super) enum Owner {
    /// A member of the workspace, or a package that one names.
    Subject,
    /// Tests, examples or benchmarks.
    Tests,
    /// A dependency of a dependency.
    Indirect,
}

/// Reads each file once.
pub(super) struct Sources {
    workspace: PathBuf,
    /// The folders of the workspace's members.
    members: Vec<PathBuf>,
    /// The names of the packages that they depend on.
    dependencies: Vec<String>,
    outlines: HashMap<PathBuf, Rc<Outline>>,
}

impl Sources {
    pub(super) fn new(metadata: &Metadata) -> Self {
        let mut members = Vec::new();
        let mut dependencies = Vec::new();
        for package in metadata.workspace_packages() {
            members.extend(package.manifest_path.parent().map(PathBuf::from));
            dependencies.extend(package.dependencies.iter().map(|each| each.name.clone()));
        }
        let workspace = metadata.workspace_root.clone().into();
        Sources { workspace, members, dependencies, outlines: HashMap::new() }
    }

    /// It has no lines if the file cannot be read, as the standard library's often cannot.
    pub(super) fn outline(&mut self, file: &Path) -> Rc<Outline> {
        let read = || Rc::new(Outline::new(&std::fs::read_to_string(file).unwrap_or_default()));
        self.outlines.entry(file.into()).or_insert_with(read).clone()
    }

    pub(super) fn owner(&mut self, file: &Path, line: usize) -> Owner {
        let outline = self.outline(file);
        if outline
            .lines
            .get(line)
            .and_then(|line| line.body.as_ref())
            .is_some_and(|body| body.is_test)
        {
            return Owner::Tests;
        }
        let in_package =
            file.ancestors().find(|folder| self.members.iter().any(|member| member == folder));
        let in_package = in_package.and_then(|folder| file.strip_prefix(folder).ok());
        match in_package {
            Some(path) if TEST_FOLDERS.iter().any(|folder| path.starts_with(folder)) => {
                Owner::Tests
            }
            _ if file.starts_with(&self.workspace) || self.is_in_dependency(file) => Owner::Subject,
            _ => Owner::Indirect,
        }
    }

    /// A dependency's folder has its name, with a version after it if it is from a registry.
    fn is_in_dependency(&self, file: &Path) -> bool {
        let is_folder_of = |folder: &str, name: &str| {
            let version = folder.strip_prefix(name).and_then(|rest| rest.strip_prefix('-'));
            folder == name || version.is_some_and(|version| version.starts_with(char::is_numeric))
        };
        let mut folders = file.iter().filter_map(|folder| folder.to_str());
        folders.any(|folder| self.dependencies.iter().any(|name| is_folder_of(folder, name)))
    }
}
