//! The recipes of `docs/ci.md`, run as they are written.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

use crate::sandbox::{Ran, Sandbox};

const MANUAL: &str = include_str!("../../../docs/ci.md");

const MODEL: &str = "Size: 1, 2, 3, 4\nMode: fast|quick, safe, dry\nTls: on, off\nCache: on, off\n";

const SCRIPT: &str = r#"#!/bin/sh
echo run >> "$LOG"
case "$CT_VALUE_Size $CT_VALUE_Mode $CT_VALUE_Tls $CT_VALUE_Cache" in
    $BROKEN) echo "error: overflow" >&2; exit 3;;
    *dry*off) [ "$BROKEN" = none ] || kill -SEGV $$;;
esac
"#;

const CAUSES: [&str; 2] = ["crash: Mode=dry Cache=off", "error: Size=3 Tls=on"];

/// Stands in for cargo, which has nothing to install since the binary is built.
const CARGO: &str = "#!/bin/sh\n[ \"$1\" = install ] || exec \"$CT\" \"$@\"\n";

/// A checkout of the project.
struct Machine {
    sandbox: Sandbox,
    /// The pattern of the rows that overflow.
    broken: &'static str,
}

impl Machine {
    fn new(name: &str, broken: &'static str) -> Self {
        let files = [("model.txt", MODEL), ("test.sh", SCRIPT), ("bin/cargo", CARGO), ("log", "")];
        let sandbox = Sandbox::new(name, &files);
        for program in ["test.sh", "bin/cargo"] {
            std::fs::set_permissions(sandbox.0.join(program), Permissions::from_mode(0o755))
                .unwrap();
        }
        Machine { sandbox, broken }
    }

    /// Runs `script` as GitHub Actions does.
    fn step(&self, script: &str, shard: usize) -> Ran {
        let folder = &self.sandbox.0;
        let path = format!("{}:{}", folder.join("bin").display(), std::env::var("PATH").unwrap());
        let mut bash = self.sandbox.command("bash");
        bash.args(["-e", "-o", "pipefail", "-c", script]).env("PATH", path);
        bash.env("CT", env!("CARGO_BIN_EXE_cargo-ct")).env("LOG", folder.join("log"));
        bash.env("BROKEN", self.broken).env("SHARD", shard.to_string());
        Ran::of(bash.env("RUNNER_TEMP", folder.join("temp")))
    }

    /// Runs each step of `job`, and returns how the last one ended.
    fn job(&self, job: &str, shard: usize) -> Ran {
        let mut steps = steps_of(job);
        let last = steps.pop().unwrap();
        for step in steps {
            self.step(&step, shard).exits(0);
        }
        self.step(&last, shard)
    }

    /// Leaves a history of a bug that has been fixed since.
    fn remember_another_bug(&self) {
        let earlier = Machine { sandbox: Sandbox(self.sandbox.0.clone()), broken: "1 safe on on" };
        earlier.step("cargo ct run model.txt -t 4 -- ./test.sh", 0).exits(1);
        self.sandbox.write("log", "");
    }

    fn runs(&self) -> usize {
        self.sandbox.read("log").lines().count()
    }
}

fn block(language: &str) -> &'static str {
    let (_, rest) = MANUAL.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

/// The scripts of the job of this name, each written as `- run: |` and then indented.
fn steps_of(job: &str) -> Vec<String> {
    let lines = block("yaml").lines().skip_while(|line| *line != format!("  {job}:")).skip(1);
    let text = Vec::from_iter(lines.take_while(|line| line.starts_with("    "))).join("\n");
    let script = |step: &str| {
        Vec::from_iter(step.lines().map_while(|line| line.strip_prefix("          "))).join("\n")
    };
    text.split("- run: |\n").skip(1).map(script).collect()
}

/// Runs the workflow, in which only these `shards` get to upload. Returns the last job, and all runs.
fn workflow(name: &str, broken: &'static str, shards: &[usize]) -> (Ran, usize) {
    let last = Machine::new(&format!("{name}_causes"), broken);
    last.remember_another_bug();
    let mut runs = 0;
    for &shard in shards {
        let machine = Machine::new(&format!("{name}_shard"), broken);
        machine.remember_another_bug();
        machine.job("shard", shard).exits(0);
        let table = format!("temp/results/shard{shard}.csv");
        last.sandbox.write(&table, machine.sandbox.read(&table));
        runs += machine.runs();
    }
    (last.job("causes", 0), runs + last.runs())
}

#[test]
fn the_workflow_ends_with_the_report_of_one_machine() {
    for (broken, status) in [("3 * on *", 1), ("none", 0)] {
        let alone = Machine::new("one_machine", broken);
        let report = alone.step("cargo ct run model.txt -- ./test.sh", 0).stdout;
        for shards in [&[1, 2, 3, 4][..], &[2, 4]] {
            let (ran, runs) = workflow("workflow", broken, shards);
            assert_eq!(ran.exits(status).stdout, report);
            assert_eq!(runs, alone.runs());
        }
    }
    workflow("workflow", "none", &[]).0.exits(2).says("cannot read");
}

#[test]
fn rounds_of_next_rows_end_with_the_same_causes() {
    let machine = Machine::new("rounds", "3 * on *");
    machine.remember_another_bug();
    machine.step(block("sh"), 0).exits(2);
    for shard in 1..=4 {
        let options = format!("--shard {shard}/4 --narrow off --results results/{shard}.csv");
        machine.step(&format!("cargo ct run model.txt {options} -- ./test.sh"), 0);
    }
    machine.step(block("sh"), 0).exits(1).says("in 2 ways");
    let ran = machine.step("cargo ct analyze model.txt results/*.csv --json", 0);
    assert_eq!(ran.causes(), CAUSES);
    assert_eq!(ran.report()["status"], "explained");
    assert_eq!(ran.report()["cases"], 12);
}
