//! `cargo ct`: combinatorial testing of Cargo features and of any command.

mod cargo;
mod cli;
mod commands;
mod exit;
mod formats;
mod history;
mod kind;
mod message;
mod output;
mod signature;
mod stable_hash;
mod statistics;
mod trace;

use std::io;
use std::process::ExitCode;

use anyhow::Result;

use cli::Command;
use commands::{analyze, features, generate, minimize, run, suspects};
use exit::Exit;
use output::publish;

fn main() -> ExitCode {
    // In a build that is traced, cargo starts this program in the place of rustc.
    if let Some(status) = trace::wrap_rustc() {
        return status;
    }
    let exit = match execute(cli::parse()) {
        Ok(exit) => exit,
        // A reader that has seen enough, such as `head`, is no error.
        Err(error) if is_broken_pipe(&error) => Exit::NothingFailed,
        Err(error) => {
            eprintln!("error: {error:#}");
            Exit::WrongInput
        }
    };
    ExitCode::from(exit as u8)
}

fn execute(command: Command) -> Result<Exit> {
    match command {
        Command::Features(args) => features::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Analyze(args) => analyze::run(&args),
        Command::Minimize(args) => minimize::run(&args),
        Command::Suspects(args) => suspects::run(&args),
        Command::Completions { shell } => {
            publish::print_line(&cli::completions(shell))?;
            Ok(Exit::NothingFailed)
        }
    }
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
