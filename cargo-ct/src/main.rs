//! `cargo ct`: combinatorial testing of Cargo features and of any command.

mod cargo;
mod cli;
mod commands;
mod costly;
mod exit;
mod formats;
mod history;
mod kind;
mod message;
mod output;
mod signature;
mod stable_hash;
mod statistics;
mod stream;
mod trace;

use std::process::ExitCode;

use anyhow::Result;

use cli::Command;
use commands::{analyze, features, generate, minimize, run, suspects};
use exit::Exit;

fn main() -> ExitCode {
    // In a build that is traced, cargo starts this program in the place of rustc and of the tests.
    if let Some(status) = trace::note_launch().or_else(trace::wrap_rustc) {
        return status;
    }
    let ended = execute(cli::parse());
    // All has been cleaned up by now.
    ct_driver::process::end_if_interrupted();
    let exit = ended.unwrap_or_else(|error| {
        stream::say(&format!("error: {error:#}"));
        Exit::WrongInput
    });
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
            stream::print_data(&cli::completions(shell))?;
            Ok(Exit::NothingFailed)
        }
    }
}
