//! Explains how the files in `voices/` were matched to lines. `check`, `voice` and `pack` share it.

use std::fmt;

use picnic_assets::AssetSource;
use picnic_assets::file_names::split_name;
use picnic_assets::voice_over::{MatchKind, SpokenLine, UnusedCause};
use picnic_story::Story;

use crate::loader::StoryAssets;

/// A statement about one file, with what to do about it.
pub struct FileMessage {
    /// The path in the story's directory.
    pub path: String,
    /// The rest of a sentence that begins with the path.
    pub statement: String,
    pub help: String,
}

impl FileMessage {
    /// Formats the message on two lines, as a diagnostic of the story called `story_name`.
    pub fn format_with_help(&self, story_name: &str) -> String {
        let [statement, help] = [
            &format!("{}/{} {}", story_name, self.path, self.statement),
            &self.help,
        ]
        .map(|text| remove_control_characters(text));
        format!("{statement}\n  = help: {help}")
    }
}

impl fmt::Display for FileMessage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let text = format!("{} {}; {}", self.path, self.statement, self.help);
        formatter.write_str(&remove_control_characters(&text))
    }
}

/// A terminal would interpret control characters in a file name.
pub fn remove_control_characters(text: &str) -> String {
    text.replace(char::is_control, "?")
}

/// Explains why the recording at `path` is not played.
pub fn describe_unused_recording(story: &Story, path: &str, cause: &UnusedCause) -> FileMessage {
    let (statement, help) = match cause {
        UnusedCause::NoMatch => (
            "matches no line".to_owned(),
            "name it with the first words of its line, or as `picnic voice --list` shows".to_owned(),
        ),
        UnusedCause::UnknownDirectory(name) => {
            let mut speakers: Vec<_> = (story.list_utterances().iter())
                .map(|utterance| story.objects.name(utterance.speaker))
                .collect();
            speakers.sort_unstable();
            speakers.dedup();
            let suggestion = picnic_story::diagnostic::suggest_name(name, speakers.into_iter().chain(story.languages()));
            (
                format!("is not played, because `{name}` is neither a speaker nor a translation"),
                format!(
                    "move it to `voices/SPEAKER/`, or to `voices/LANGUAGE/SPEAKER/` for a language in `languages/`; {}",
                    suggestion.unwrap_or_default()
                ),
            )
        }
        UnusedCause::OtherSpeaker(line) => (
            format!("is in another speaker's directory than {}", quote_line(story, line)),
            format!("move it to `{}`", format_exact_path(line, path)),
        ),
        UnusedCause::SeveralLines(line_count, lines) => {
            let quotations: Vec<_> = lines.iter().map(|line| quote_line(story, line)).collect();
            let ellipsis = if *line_count > lines.len() { ", ..." } else { "" };
            (
                format!("is not played, because it could be any of {line_count} lines: {}{ellipsis}", quotations.join(", ")),
                format!(
                    "put it in its speaker's directory with all the words of its line, or use a name that `picnic voice --list` shows, such as `{}` for the first",
                    format_exact_path(&lines[0], path)
                ),
            )
        }
        UnusedCause::SeveralFiles(other_path, line) => (
            format!("is not played, because {other_path} is as close to {}", quote_line(story, line)),
            format!("rename the right one to `{}`", format_exact_path(line, path)),
        ),
        UnusedCause::Superseded(other_path) => (
            format!("is not played, because {other_path} takes precedence"),
            "delete one of them, or name this one with the words of another line".to_owned(),
        ),
        UnusedCause::Stale => (
            "matches no line".to_owned(),
            "`picnic voice` removes it if it was synthesised; otherwise move it out of `made/`, and name it with the first words of its line".to_owned(),
        ),
        UnusedCause::Unindexed => (
            "is not played, because the index does not list it".to_owned(),
            "run `picnic voice`, or move it out of `made/`".to_owned(),
        ),
    };
    FileMessage {
        path: path.to_owned(),
        statement,
        help,
    }
}

/// Describes each recording that is played for a line with other words than its name.
pub fn list_reworded_recordings(assets: &StoryAssets) -> Vec<FileMessage> {
    let recordings =
        (assets.recordings.iter()).filter(|recording| recording.kind == MatchKind::Reworded);
    let messages = recordings.map(|recording| FileMessage {
        path: recording.path.clone(),
        statement: format!(
            "is played for {}, although its name has other words",
            quote_line(&assets.story, &recording.line)
        ),
        help: format!(
            "listen to it, and then record the line again or rename the file to `{}`",
            format_exact_path(&recording.line, &recording.path)
        ),
    });
    messages.collect()
}

/// Prints a warning for each of [`list_reworded_recordings`].
pub fn warn_of_reworded_recordings(assets: &StoryAssets) {
    for message in list_reworded_recordings(assets) {
        eprintln!("warning: {}/{message}", assets.source.name());
    }
}

/// Returns text such as `Troll's "Who's there?"`.
pub fn quote_line(story: &Story, line: &SpokenLine) -> String {
    let speaker = story.objects.name(line.utterance.speaker);
    format!("{speaker}'s \"{}\"", line.get_text(story))
}

/// Returns the hashed path for `line`, with the extension of `path`.
fn format_exact_path(line: &SpokenLine, path: &str) -> String {
    format!("voices/{}.{}", line.name, split_name(path).1)
}
