//! Printing a plan in the place of building it.

use std::io::Write;

use anyhow::Result;
use serde_json::json;

use super::plan::Build;
use super::subject::Subject;
use crate::formats::github;
use crate::message::printable;

/// One command a line. With `says_why`, each has its reason as a comment.
pub(super) fn print_commands(builds: &[(&Subject, &Build)], says_why: bool) -> Result<()> {
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    for (subject, build) in builds {
        let command = subject.commands.to_list(&subject.factors.requested(&build.row));
        if says_why {
            writeln!(out, "{command}  # {}", printable(&build.why))?;
        } else {
            writeln!(out, "{command}")?;
        }
    }
    Ok(out.flush()?)
}

/// A matrix for GitHub Actions.
pub(super) fn print_matrix(builds: &[(&Subject, &Build)]) -> Result<()> {
    let mut jobs = Vec::new();
    for (subject, build) in builds {
        let features = subject.factors.requested(&build.row);
        jobs.push(json!({
            "package": subject.package.name,
            "features": features.join(","),
            "command": subject.commands.to_list(&features),
        }));
    }
    writeln!(std::io::stdout(), "{}", github::matrix(jobs))?;
    Ok(())
}
