//! Printing a plan in the place of building it.

use anyhow::Result;
use serde_json::json;

use super::plan::Build;
use super::subject::Subject;
use crate::formats::github;
use crate::message::printable;
use crate::stream;

/// One command a line. With `says_why`, each has its reason as a comment.
pub(super) fn print_commands(builds: &[(&Subject, &Build)], says_why: bool) -> Result<()> {
    let mut text = String::new();
    for (subject, build) in builds {
        let command = subject.commands.to_list(&subject.factors.requested(&build.row));
        if says_why {
            text += &format!("{command}  # {}\n", printable(&build.why));
        } else {
            text += &format!("{command}\n");
        }
    }
    stream::print_data(&text)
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
    stream::print_json(&github::matrix(jobs)?.to_string())
}
