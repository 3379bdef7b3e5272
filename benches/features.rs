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

/// The output, the wall seconds and the CPU seconds.
fn run(program: &str, arguments: &str, folder: &str) -> (Output, f64, f64) {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("features-bench");
    let _ = std::fs::remove_dir_all(&target);
    let (mut command, start) = (Command::new(program), Instant::now());
    command.args(arguments.split(' ')).current_dir(folder).env("CARGO_TARGET_DIR", target);
    let (output, cpu) = clock::cpu_time(|| command.output().unwrap());
    (output, start.elapsed().as_secs_f64(), cpu)
}

fn main() {
    let (Some(ct), Some(crates)) = (flag::<String>("ct"), flag::<String>("crates")) else {
        return eprintln!("features: give --ct BINARY and --crates FOLDER,…");
    };
    for folder in crates.split(',') {
        let name = Path::new(folder).file_name().unwrap().to_string_lossy();
        let lines = |arguments| {
            String::from_utf8(run(&ct, arguments, folder).0.stdout).unwrap().lines().count()
        };
        if flags::is_selected("plans") {
            let summary = String::from_utf8(run(&ct, "features --why", folder).0.stderr).unwrap();
            println!(
                "{}; {} builds in the quick plan",
                summary.trim_end(),
                lines("features --list --no-singles -t 2")
            );
        }
        if let Some(hack) = flag::<String>("hack").filter(|_| flags::is_selected("times")) {
            assert!(run("cargo", "fetch", folder).0.status.success());
            let (output, wall, cpu) = run(&ct, "features --json", folder);
            let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
            let (output, peer_wall, peer_cpu) = run(&hack, HACK, folder);
            let builds = String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
                .matches("running `cargo check")
                .count();
            println!(
                "| {name} | {} + {} | {} | {wall:.0} | {builds} | {peer_wall:.0} | {:.1} | {:.1} |",
                report["cases"],
                report["reruns"],
                report["causes"].as_array().unwrap().len(),
                peer_wall / wall,
                peer_cpu / cpu
            );
        }
    }
}
