//! Fuzz targets for story sources and stored formats.

use std::sync::{Arc, LazyLock};

use picnic_analysis::export;
use picnic_assets::voice_over::RecordingIndex;
use picnic_compiler::edit::SourceFiles;
use picnic_compiler::{Command, compile_library, compile_script, compile_story, is_story_file};
use picnic_story::{
    Episode, HintEngine, InputSource, Log, Logger, Playthrough, Save, ScriptRunner, Story,
};

use crate::read_project_files;

/// A story's files are concatenated into one input. A line with this prefix gives the next file's
/// path.
const FILE_SEPARATOR: &str = "\n==== ";
const TEMPLATE_DIRECTORY: &str = "app/cli/template";
const BUILT_IN_STORY_NAMES: [&str; 4] = ["bears", "honey-heist", "dominoes", "stuck-kite"];
const SCENERY_PLAY: &str = "Title: Scenery
Scenery: built in
    the snail: flat
    the mill: box (-0.12, -0.28) to (-0.02, -0.13), scale 1.5, eyes at (-0.1, -0.2) and (-0.05, -0.2)
    the sails: on the mill, spins, sound toot, outline (-0.1, -0.3), (0, -0.3),
        (-0.05, -0.2)
    the pool: oval (0.2, 0.1) to (0.4, 0.3), ripples
Dialogue: Main
Starts: at the beginning
The end";
const TRANSLATION: &str = r#"msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\n"

#: Otto
#, fuzzy
msgctxt "Otto"
msgid "Thank you!"
msgstr ""
"¡Muchas "
"\"gracias\"!"

#~ msgid "Gone"
#~ msgstr "Ido"
"#;

fn concatenate_story_files(directory: &str) -> Vec<u8> {
    let files = read_project_files(directory)
        .into_iter()
        .filter(|file| is_story_file(&file.0));
    files
        .flat_map(|(path, bytes)| [format!("{FILE_SEPARATOR}{path}\n").as_bytes(), &bytes].concat())
        .collect()
}

fn split_story_files(mut bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    while let Some(offset) = bytes
        .windows(FILE_SEPARATOR.len())
        .rposition(|window| window == FILE_SEPARATOR.as_bytes())
    {
        let mut parts = bytes[offset + FILE_SEPARATOR.len()..].splitn(2, |byte| *byte == b'\n');
        let path = String::from_utf8_lossy(parts.next().unwrap_or_default());
        files.push((path.into_owned(), parts.next().unwrap_or_default().to_vec()));
        bytes = &bytes[..offset];
    }
    files
}

fn load_story(files: &[(String, Vec<u8>)]) -> Option<Arc<Story>> {
    let files = files.iter().map(|(path, bytes)| (&**path, &**bytes));
    compile_story("tale", files).ok().map(Arc::new)
}

/// Runs `playthrough` for `tick_count` ticks with hints and occasional random inputs, and returns
/// the log.
fn play_random_inputs(playthrough: &mut Playthrough, tick_count: u32) -> Log {
    let (story, mut rng) = (playthrough.story().clone(), fastrand::Rng::with_seed(1));
    let (mut hint_engine, mut logger, mut entries) =
        (HintEngine::default(), Logger::default(), Vec::new());
    for _ in 0..tick_count {
        let mut events = Vec::new();
        playthrough.tick(&mut events);
        if rng.u8(..40) == 0
            && let Some(input) = rng.choice(playthrough.state().list_effective_inputs(&story))
        {
            playthrough.apply_input(input, &mut events);
        }
        hint_engine.handle_events(&story, playthrough.state(), &events);
        hint_engine.tick(&story, playthrough.state(), &mut Vec::new());
        for event in events {
            event.format_transcript_line(&story, playthrough.tick_count());
            logger.handle_event(
                &story,
                playthrough.tick_count(),
                &event,
                InputSource::Gesture,
                &mut entries,
            );
        }
    }
    let mut log = Log::default();
    entries
        .into_iter()
        .for_each(|entry| log.add_entry(&story.title, entry));
    log
}

pub fn fuzz_story(bytes: &[u8]) -> bool {
    let files = split_story_files(bytes);
    _ = SourceFiles::parse("tale", files.clone());
    let Some(story) = load_story(&files) else {
        return false;
    };
    _ = (
        export::export_json(&story),
        export::export_svg(&story),
        story.format_po_file("es"),
    );
    let mut playthrough = Playthrough::new(story.clone(), 1);
    play_random_inputs(&mut playthrough, 900);
    let save = Save::from_bytes("save", playthrough.to_save().to_ron().as_bytes())
        .expect("a newly written save should parse");
    play_random_inputs(&mut Playthrough::restore(story.clone(), &save), 30);
    let history = playthrough.compute_next_history();
    play_random_inputs(&mut Playthrough::with_history(story, 2, history), 30);
    true
}

pub fn build_story_seeds() -> Vec<Vec<u8>> {
    ["tests/stories/ron", "stories/bears", "stories/honey-heist"]
        .map(concatenate_story_files)
        .into()
}

pub fn build_play_seeds() -> Vec<Vec<u8>> {
    let translated_files = [
        concatenate_story_files(TEMPLATE_DIRECTORY),
        format!("{FILE_SEPARATOR}languages/es.po\n{TRANSLATION}").into(),
    ];
    vec![
        translated_files.concat(),
        format!("{FILE_SEPARATOR}story.txt\n{SCENERY_PLAY}").into(),
        concatenate_story_files("tests/stories/goats"),
        concatenate_story_files("stories/stuck-kite"),
        concatenate_story_files("stories/dominoes"),
    ]
}

static STORIES: LazyLock<[Arc<Story>; 4]> = LazyLock::new(|| {
    BUILT_IN_STORY_NAMES.map(|name| {
        load_story(&split_story_files(&concatenate_story_files(&format!(
            "stories/{name}"
        ))))
        .expect("a built-in story should load")
    })
});

/// Parses `bytes` as each stored format, and applies the result to each built-in story.
pub fn fuzz_stored_formats(bytes: &[u8]) -> bool {
    let mut is_accepted = Log::from_bytes("log", bytes)
        .map(|log| (log.to_csv(), log.to_json()))
        .is_ok()
        | compile_library("library", bytes).is_ok()
        | RecordingIndex::parse(bytes).is_ok();
    let (save, episode) = (
        Save::from_bytes("save", bytes),
        Episode::from_bytes("episode", bytes),
    );
    for story in STORIES.iter() {
        let mut playthrough = Playthrough::new(story.clone(), 1);
        let scripts = ["script.ron", "script.txt"].map(|path| compile_script(story, path, bytes));
        for script in scripts.into_iter().flatten() {
            let mut script_runner = ScriptRunner::new(script);
            _ = (0..600).try_for_each(|_| {
                script_runner
                    .tick(&mut playthrough, &mut Vec::new())
                    .map(drop)
            });
            is_accepted = true;
        }
        let command = Command::from(String::from_utf8_lossy(bytes).into_owned());
        is_accepted |= command.execute(&mut playthrough, &mut Vec::new()).is_ok();
        let restored_playthroughs = save
            .iter()
            .map(|save| Playthrough::restore(story.clone(), save));
        let replayed_playthroughs = episode
            .iter()
            .filter_map(|episode| Playthrough::replay_episode(story.clone(), episode));
        for mut playthrough in restored_playthroughs.chain(replayed_playthroughs) {
            play_random_inputs(&mut playthrough, 150);
            playthrough.to_save().to_ron();
            is_accepted = true;
        }
    }
    is_accepted
}

pub fn build_stored_seeds() -> Vec<Vec<u8>> {
    let mut seeds = vec![
        b"Change(Feel(Pip, sad))".to_vec(),
        b"Do(Throw(beach_ball, Pip))".to_vec(),
        b"Pip speaks.\nShake the phone.\nWait until Pip is here.\nDraw a flower.\nPlay again."
            .to_vec(),
    ];
    for (name, story) in BUILT_IN_STORY_NAMES.iter().zip(STORIES.iter()) {
        let scripts = read_project_files(&format!("stories/{name}/scripts")).into_values();
        seeds.extend(scripts.map(|script| script.to_vec()));
        let mut playthrough = Playthrough::new(story.clone(), 1);
        for _ in 0..12 {
            let log = play_random_inputs(&mut playthrough, 700).to_ron();
            let texts = [
                Some(playthrough.to_save().to_ron()),
                Some(log),
                playthrough.build_episode().map(|episode| episode.to_ron()),
            ];
            seeds.extend(texts.into_iter().flatten().map(String::into_bytes));
        }
    }
    let index = &read_project_files("stories/bears/voices/made")["index.tsv"];
    seeds.push(
        index
            .split_inclusive(|byte| *byte == b'\n')
            .take(5)
            .flatten()
            .copied()
            .collect(),
    );
    seeds
}
