//! `cargo ct`: combinatorial testing of Cargo features and of any command.

mod cargo;
mod cli;
mod commands;
mod executor;
mod exit;
mod formats;
mod kind;
mod message;
mod output;
mod signature;
mod stable_hash;
mod statistics;
mod trace;

use std::process::ExitCode;

use cli::Command;
use commands::{analyze, features, generate, minimize, run, suspects};
use exit::Exit;
use output::publish;

fn main() -> ExitCode {
    if let Some(status) = trace::wrap_rustc() {
        return status;
    }
    let result = match cli::parse() {
        Command::Features(args) => features::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Analyze(args) => analyze::run(&args),
        Command::Minimize(args) => minimize::run(&args),
        Command::Suspects(args) => suspects::run(&args),
        Command::Completions { shell } => {
            publish::print_line(&cli::completions(shell)).map(|()| Exit::NothingFailed)
        }
    };
    let exit = result.unwrap_or_else(|error| {
        // A reader that has seen enough, such as `head`, is no error.
        if error
            .downcast_ref::<std::io::Error>()
            .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
        {
            return Exit::NothingFailed;
        }
        eprintln!("error: {error:#}");
        Exit::WrongInput
    });
    ExitCode::from(exit as u8)
}
