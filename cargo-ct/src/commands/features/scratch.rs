//! A package in the target folder that depends on the user's, and forwards its features.
//!
//! Resolver 1 gives every build the features that dev-dependencies ask for, which can hide a broken
//! library. A dependency's dev-dependencies do not count, so through this package they hide nothing.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::{Metadata, Package};
use toml::{Table, Value};

/// The tables of the workspace's manifest that only a root may have.
const INHERITED: [&str; 3] = ["patch", "profile", "replace"];

pub(super) struct Scratch {
    pub(super) name: String,
    pub(super) manifest: PathBuf,
}

impl Scratch {
    /// Where the one for `package` goes.
    pub(super) fn of(metadata: &Metadata, package: &Package) -> Scratch {
        let name = format!("user-of-{}", package.name);
        let manifest = metadata.target_directory.join("ct").join(&name).join("Cargo.toml");
        Scratch { name, manifest: manifest.into() }
    }

    /// Writes it, with the workspace's lock file, patches and profiles as they are now.
    pub(super) fn write(&self, metadata: &Metadata, package: &Package) -> Result<()> {
        let root = metadata.workspace_root.as_std_path();
        let workspace: Table = fs::read_to_string(root.join("Cargo.toml"))?.parse()?;
        let mut manifest = self.own_manifest(package)?;
        for key in INHERITED {
            let Some(mut table) = workspace.get(key).cloned() else { continue };
            make_paths_absolute(&mut table, root);
            manifest.insert(key.into(), table);
        }

        let write = |name: &str, contents: &str| {
            let path = self.manifest.with_file_name(name);
            ct_driver::replace_file(&path, contents)
                .with_context(|| format!("cannot write {}", path.display()))
        };
        write("Cargo.toml", &manifest.to_string())?;
        write("lib.rs", "//! It only depends on a package.\n#![no_std]\n")?;
        if let Ok(lock) = fs::read_to_string(root.join("Cargo.lock")) {
            write("Cargo.lock", &lock)?;
        }
        Ok(())
    }

    fn own_manifest(&self, package: &Package) -> Result<Table> {
        let name = &package.name;
        let folder = Value::from(package.manifest_path.with_file_name("").as_str());
        let mut text = format!(
            "package = {{ name = '{}', version = '0.0.0', edition = '2021' }}\n\
             lib.path = 'lib.rs'\n\
             dependencies.'{name}' = {{ path = {folder}, default-features = false }}\n\
             [workspace]\n[features]\n",
            self.name
        );
        for feature in package.features.keys() {
            text += &format!("'{feature}' = ['{name}/{feature}']\n");
        }
        Ok(text.parse()?)
    }
}

fn make_paths_absolute(value: &mut Value, root: &Path) {
    for (key, inner) in value.as_table_mut().into_iter().flatten() {
        match inner {
            Value::String(path) if key == "path" => *path = root.join(&*path).display().to_string(),
            _ => make_paths_absolute(inner, root),
        }
    }
}
