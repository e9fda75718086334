//! Generates `docs/reference/commands.md` from the clap definitions, and checks that it is current.

use std::fs;
use std::path::Path;

use clap::builder::StyledStr;
use clap::{Arg, Command, CommandFactory};

use crate::Cli;

const REFERENCE_PATH: &str = "docs/reference/commands.md";
const UPDATE_COMMAND: &str =
    "PICNIC_UPDATE_DOCS=1 cargo test --workspace --bin picnic command_reference";
const MAX_WORDS: usize = 2000;
/// Left out of the tables, so that the page is the same with and without the `xr` feature.
const XR_ARGUMENT: &str = "headset";

fn render_reference() -> String {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let mut page = format!(
        "# Commands

<!-- Generated from the clap definitions in app/cli. To regenerate: {UPDATE_COMMAND} -->

Commands print results to standard output, and progress and errors to standard error. Invalid input
exits with status 1, and invalid usage with status 2. Every command takes `--help`. A build with the
`xr` feature adds `picnic play --{XR_ARGUMENT}`, which plays in an OpenXR headset.
"
    );
    for command in root.get_subcommands_mut() {
        page += &render_command(command);
    }
    page
}

fn render_command(command: &mut Command) -> String {
    let usage = command.render_usage().to_string();
    let description = format_sentence(command.get_long_about().or(command.get_about()));
    let mut section = format!(
        "\n## {}\n\n{description}\n\n    {}\n",
        command.get_name(),
        usage.trim_start_matches("Usage: ")
    );
    let rows: String = (command.get_arguments())
        .filter(|argument| !["help", XR_ARGUMENT].contains(&argument.get_id().as_str()))
        .map(render_argument)
        .collect();
    if !rows.is_empty() {
        section += &format!("\n|Argument|Description|\n|---|---|\n{rows}");
    }
    let examples = command.get_after_help().map(ToString::to_string);
    for line in examples.iter().flat_map(|text| text.lines()) {
        if let Some((label, example)) = line.split_once(": ") {
            section += &format!("\n{label}: `{example}`\n");
        }
    }
    section
}

fn render_argument(argument: &Arg) -> String {
    let short_flag = argument.get_short().map(|letter| format!("-{letter}, "));
    let syntax = format!("{}{argument}", short_flag.unwrap_or_default());
    let mut description = format_sentence(argument.get_help());
    if argument.get_action().takes_values() {
        let values: Vec<_> = (argument.get_possible_values().iter())
            .map(|value| format!("`{}`", value.get_name()))
            .collect();
        if !values.is_empty() {
            description += &format!(" One of {}.", values.join(", "));
        }
        if let [default_value] = argument.get_default_values() {
            description += &format!(" Default: `{}`.", default_value.display());
        }
    }
    let [syntax, description] = [syntax, description].map(|cell| cell.replace('|', "\\|"));
    format!("|`{syntax}`|{description}|\n")
}

/// Ends `help` with a full stop, and turns a trailing `[default: ...]` into a sentence.
fn format_sentence(help: Option<&StyledStr>) -> String {
    let help = help.map(ToString::to_string).unwrap_or_default();
    match help.split_once(" [default: ") {
        Some((text, default_value)) => {
            format!("{text}. Default: {}.", default_value.trim_end_matches(']'))
        }
        None => format!("{}.", help.trim_end_matches('.')),
    }
}

#[test]
fn command_reference_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(REFERENCE_PATH);
    let expected = render_reference();
    if std::env::var_os("PICNIC_UPDATE_DOCS").is_some() {
        fs::write(&path, &expected).unwrap();
    }
    let actual = fs::read_to_string(&path).unwrap_or_default();
    assert!(
        actual.lines().eq(expected.lines()),
        "{REFERENCE_PATH} differs from the clap definitions; regenerate it with `{UPDATE_COMMAND}`"
    );
    let word_count = expected.split_whitespace().count();
    assert!(
        word_count <= MAX_WORDS,
        "{REFERENCE_PATH} has {word_count} words; expected at most {MAX_WORDS}"
    );
}
