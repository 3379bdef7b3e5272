//! Ending a command: at its time limit, on Ctrl-C, and when it waits for the terminal.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::sandbox::{Ran, Sandbox};

/// Takes a moment to clean up, and then claims success.
const TIDY: &str = r#"trap 'sleep 0.2; echo cleaned >> log; exit 0' TERM
touch "$CT_DIR/file" started; sleep 60 & wait"#;

fn system(name: &str) -> Sandbox {
    // The wrapper dies at once, and the script goes on without it.
    let files =
        [("m.txt", "A: 1"), ("tidy.sh", TIDY), ("wrap.sh", "sh tidy.sh; true"), ("tmp/.keep", "")];
    Sandbox::new(name, &files)
}

fn command(sandbox: &Sandbox, arguments: &str) -> Command {
    let mut command = sandbox.ct_command(&format!("run m.txt --narrow off {arguments}"));
    command.env("TMPDIR", sandbox.0.join("tmp"));
    command
}

/// Starts ct as a terminal would, and waits for its command to start.
fn start(sandbox: &Sandbox, arguments: &str) -> Child {
    let mut command = command(sandbox, arguments);
    // SAFETY: the call is one that may come between `fork` and `exec`.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        });
    }
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !sandbox.0.join("started").exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(10));
    }
    child
}

fn end(mut child: Child, signal: i32) {
    // SAFETY: it takes only numbers.
    unsafe { libc::kill(child.id().cast_signed(), signal) };
    assert_eq!(child.wait().unwrap().signal(), Some(signal));
}

#[test]
fn a_script_past_its_time_may_clean_up_and_still_fails() {
    let sandbox = system("timeout");
    Ran::of(&mut command(&sandbox, "--timeout 1s -- sh wrap.sh")).exits(1).says("time limit");
    assert_eq!(sandbox.read("log"), "cleaned\n");
}

#[test]
fn a_script_that_will_not_end_is_killed() {
    let sandbox = system("stubborn");
    sandbox.write("it.sh", "trap '' TERM; sleep 60; touch log");
    Ran::of(&mut command(&sandbox, "--timeout 500ms -- sh it.sh")).exits(1).says("time limit");
    assert!(!sandbox.0.join("log").exists());
}

#[test]
fn an_interrupted_script_may_clean_up_and_is_not_recorded() {
    for (signal, jobs) in [(libc::SIGINT, 1), (libc::SIGTERM, 2)] {
        let sandbox = system("interrupt");
        end(start(&sandbox, &format!("-j {jobs} --results r.csv -- sh wrap.sh")), signal);
        assert_eq!(sandbox.read("log"), "cleaned\n");
        assert!(!sandbox.0.join("r.csv").exists());
        assert_eq!(std::fs::read_dir(sandbox.0.join("tmp")).unwrap().count(), 1);
    }
}

#[test]
fn a_table_that_one_run_is_writing_is_refused_to_another() {
    let sandbox = system("locked");
    let first = start(&sandbox, "--results r.csv --resume -- sh tidy.sh");
    for option in ["--resume", "--overwrite"] {
        Ran::of(&mut command(&sandbox, &format!("--results r.csv {option} -- sh tidy.sh")))
            .exits(2)
            .says("another run is writing r.csv");
    }
    end(first, libc::SIGTERM);
}

#[cfg(target_os = "linux")]
#[test]
fn a_prompt_on_the_terminal_is_an_error() {
    let sandbox = system("prompt");
    for prompt in ["read answer < /dev/tty", "stty -echo < /dev/tty"] {
        sandbox.write("it.sh", prompt);
        // `script` gives it a terminal.
        let line = format!("'{}' run m.txt -- sh it.sh", env!("CARGO_BIN_EXE_cargo-ct"));
        let mut command = sandbox.command("script");
        command.args(["--quiet", "--return", "--command", &line, "/dev/null"]);
        Ran::of(&mut command).exits(2).says("stopped to prompt on the terminal");
    }
}
