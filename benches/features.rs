//! `cargo ct features` beside cargo-hack, on unpacked crates, each from a cold target folder.
//!
//! ```text
//! cargo bench --bench features -- --ct BINARY --crates FOLDER,… [--hack BINARY] [--only plans,times]
//! ```

#[path = "support/clock.rs"]
mod clock;
#[path = "support/flags.rs"]
mod flags;

use std::path::Path;
use std::process::{Command, Output};
use std::time::Instant;

use flags::flag;

const HACK: &str = "hack check --feature-powerset --depth 2 --optional-deps --keep-going";

/// A command that has ended, and how long it took.
struct Timed {
    output: Output,
    wall_seconds: f64,
    cpu_seconds: f64,
}

fn run(program: &str, arguments: &str, folder: &str) -> Timed {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("features-bench");
    let _ = std::fs::remove_dir_all(&target);
    let mut command = Command::new(program);
    let start = Instant::now();
    command.args(arguments.split(' ')).current_dir(folder).env("CARGO_TARGET_DIR", target);
    let (output, cpu_seconds) = clock::cpu_time(|| command.output().unwrap());
    Timed { output, wall_seconds: start.elapsed().as_secs_f64(), cpu_seconds }
}

fn main() {
    let (Some(ct), Some(crates)) = (flag::<String>("ct"), flag::<String>("crates")) else {
        return eprintln!("features: give --ct BINARY and --crates FOLDER,…");
    };
    for folder in crates.split(',') {
        let name = Path::new(folder).file_name().unwrap().to_string_lossy();
        let lines = |arguments| {
            String::from_utf8(run(&ct, arguments, folder).output.stdout).unwrap().lines().count()
        };
        if flags::is_selected("plans") {
            let summary =
                String::from_utf8(run(&ct, "features --why", folder).output.stderr).unwrap();
            println!(
                "{}; {} builds in the quick plan",
                summary.trim_end(),
                lines("features --list --no-singles -t 2")
            );
        }
        if let Some(hack) = flag::<String>("hack").filter(|_| flags::is_selected("times")) {
            assert!(run("cargo", "fetch", folder).output.status.success());
            let ours = run(&ct, "features --json", folder);
            let report: serde_json::Value = serde_json::from_slice(&ours.output.stdout).unwrap();
            let peer = run(&hack, HACK, folder);
            let builds =
                String::from_utf8_lossy(&[peer.output.stdout, peer.output.stderr].concat())
                    .matches("running `cargo check")
                    .count();
            println!(
                "| {name} | {} + {} | {} | {:.0} | {builds} | {:.0} | {:.1} | {:.1} |",
                report["cases"],
                report["reruns"],
                report["causes"].as_array().unwrap().len(),
                ours.wall_seconds,
                peer.wall_seconds,
                peer.wall_seconds / ours.wall_seconds,
                peer.cpu_seconds / ours.cpu_seconds
            );
        }
    }
}
