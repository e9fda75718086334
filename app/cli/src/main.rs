//! The `picnic` commands.

#[cfg(feature = "player")]
mod cast;
mod check;
mod completions;
#[cfg(feature = "player")]
mod episodes;
mod export;
mod input;
mod json_lines;
mod language;
mod loader;
mod log;
mod model;
mod new;
mod output;
mod pack;
#[cfg(feature = "player")]
mod play;
mod portraits;
mod print;
mod publish;
mod rate;
mod recording_messages;
#[cfg(all(test, feature = "player"))]
mod reference_tests;
mod rehearse;
mod sense;
mod serve;
mod shell;
mod strokes;
mod studio;
mod terminal;
mod tiles;
mod track;
mod translate;
mod voice;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Toy bears come to life on a printed mat, and a child steers their story.
#[derive(Parser)]
#[command(
    version,
    after_help = "Each command's --help has an example. To begin: picnic play"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "player")]
    Play(play::Args),
    New(new::Args),
    Studio(studio::Args),
    Check(check::Args),
    Rehearse(rehearse::Args),
    Export(export::Args),
    Tiles(tiles::Args),
    #[cfg(feature = "player")]
    Cast(cast::Args),
    Model(model::Args),
    Voice(voice::Args),
    Pack(pack::Args),
    Publish(publish::Args),
    Serve(serve::Args),
    Translate(translate::Args),
    Log(log::Args),
    #[cfg(feature = "player")]
    Episodes(episodes::Args),
    Print(print::Args),
    Rate(rate::Args),
    Track(track::Args),
    Strokes(strokes::Args),
    Sense(sense::Args),
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        #[cfg(feature = "player")]
        Command::Play(args) => play::run_command(args),
        Command::New(args) => new::run_command(args),
        Command::Studio(args) => studio::run_command(args),
        Command::Check(args) => check::run_command(args),
        Command::Rehearse(args) => rehearse::run_command(args),
        Command::Export(args) => export::run_command(args),
        Command::Tiles(args) => tiles::run_command(args),
        #[cfg(feature = "player")]
        Command::Cast(args) => cast::run_command(args),
        Command::Model(args) => model::run_command(args),
        Command::Voice(args) => voice::run_command(args),
        Command::Pack(args) => pack::run_command(args),
        Command::Publish(args) => publish::run_command(args),
        Command::Serve(args) => serve::run_command(args),
        Command::Translate(args) => translate::run_command(args),
        Command::Log(args) => log::run_command(args),
        #[cfg(feature = "player")]
        Command::Episodes(args) => episodes::run_command(args),
        Command::Print(args) => print::run_command(args),
        Command::Rate(args) => rate::run_command(args),
        Command::Track(args) => track::run_command(args),
        Command::Strokes(args) => strokes::run_command(args),
        Command::Sense(args) => sense::run_command(args),
        Command::Completions(args) => completions::run_command(args, Cli::command()),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{}", picnic_assets::format_error(&error));
            ExitCode::FAILURE
        }
    }
}

/// Returns true if stdout was closed by the reading process, such as `head`.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
}
