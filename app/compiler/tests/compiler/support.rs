use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use picnic_compiler::{compile_script, compile_story};
use picnic_story::{
    Diagnostics, HintEngine, Id, Input, Playthrough, Save, ScriptRunner, State, Story, StoryEvent,
    StoryObject, Transition,
};

/// Base `story.ron` to which each test adds arcs.
pub const BASE_SOURCE: &str = r##"(
    version: 1, title: "Test", mat: "meadow",
    toys: { blob: (parts: [(at: (0, 0.5, 0), size: 1, colour: "#808080")]) },
    moods: { sad: (pose: (smile: -1)) },
    gestures: { wave: (seconds: 1, keys: [(0.5, (paw_up: 90))]) },
    spots: { here: (0, 0), there: (0.44, 0) },
    characters: { Ann: (toy: blob, at: here), Bob: (toy: blob, at: there) },
    props: { ball: (toy: blob, at: Ann), cake: (toy: blob, at: Player) },
    variables: { alarm: Flag, count: Count(0, 3), weather: OneOf([sun, rain]) },
    reactions: [(on: Shake, then: IfElse(alarm, Set(alarm, false), Set(alarm, true)))],
)"##;

pub fn load_story(source: &str) -> Result<Story, Diagnostics> {
    let files = [("story.ron", BASE_SOURCE), ("plot.ron", source)];
    compile_story("tale", files.map(|(path, text)| (path, text.as_bytes())))
}

pub fn start_story(source: &str) -> Playthrough {
    Playthrough::new(Arc::new(load_story(source).unwrap()), 1)
}

/// Runs a script of `steps` and returns the transcript as `tick text` lines.
pub fn run_script(mut playthrough: Playthrough, steps: &str) -> Result<Vec<String>, Diagnostics> {
    let story = playthrough.story().clone();
    let script = format!("(version: 1, steps: [{steps}])");
    let script = compile_script(&story, "script.ron", script.as_bytes())?;
    let mut lines = Vec::new();
    ScriptRunner::new(script).run_to_end(&mut playthrough, |tick, event| {
        lines.extend(
            event
                .format_description(&story)
                .map(|line| format!("{tick} {}", line.trim())),
        );
    })?;
    Ok(lines)
}

pub fn run_source(source: &str, steps: &str) -> Vec<String> {
    run_script(start_story(source), steps).unwrap()
}

pub fn get_story_directory(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../stories")
        .join(name)
}

pub fn read_story_files(name: &str) -> Vec<(String, Vec<u8>)> {
    let (root, mut files) = (get_story_directory(name), Vec::new());
    for directory in ["", "arcs/", "dialogues/", "languages/", "events/"] {
        for entry in root.join(directory).read_dir().into_iter().flatten() {
            let path = format!("{directory}{}", entry.unwrap().file_name().display());
            files.extend(std::fs::read(root.join(&path)).map(|bytes| (path, bytes)));
        }
    }
    files
}

pub fn load_built_in_story(name: &str) -> Arc<Story> {
    let files = read_story_files(name);
    let files = files.iter().map(|(path, bytes)| (&**path, &**bytes));
    Arc::new(compile_story(name, files).unwrap())
}

pub fn load_bears() -> Arc<Story> {
    load_built_in_story("bears")
}

/// Loads `BASE_SOURCE` with the RON in `source` and the play in `play_text`.
pub fn load_play(source: &str, play_text: impl AsRef<[u8]>) -> Result<Story, Diagnostics> {
    let files = [
        ("story.ron", BASE_SOURCE.as_bytes()),
        ("plot.ron", source.as_bytes()),
        ("dialogues/play.txt", play_text.as_ref()),
    ];
    compile_story("tale", files)
}

pub fn start_play(source: &str, play_text: impl AsRef<[u8]>) -> Playthrough {
    Playthrough::new(Arc::new(load_play(source, play_text).unwrap()), 1)
}

/// Returns the lines of Ann and Bob in `transcript`, joined by spaces.
pub fn extract_spoken_text(transcript: &[String]) -> String {
    let spoken_lines = transcript.iter().filter_map(|line| {
        let (_, line) = line.split_once(' ')?;
        line.strip_prefix("Ann: ").or(line.strip_prefix("Bob: "))
    });
    spoken_lines.collect::<Vec<_>>().join(" ")
}

pub fn run_ticks(playthrough: &mut Playthrough, tick_count: u32) -> Vec<StoryEvent> {
    let mut events = Vec::new();
    (0..tick_count).for_each(|_| playthrough.tick(&mut events));
    events
}

/// Asserts for `tick_count` ticks that a restored save has the same state and events as
/// `playthrough`. `choose_input` supplies an optional input for each tick.
pub fn assert_saves_round_trip(
    mut playthrough: Playthrough,
    tick_count: u32,
    mut choose_input: impl FnMut(&Playthrough) -> Option<Input>,
) {
    for tick in 0..tick_count {
        let save = Save::from_bytes("save.ron", playthrough.to_save().to_ron().as_bytes()).unwrap();
        let mut restored_playthrough = Playthrough::restore(playthrough.story().clone(), &save);
        assert_eq!(
            restored_playthrough.state(),
            playthrough.state(),
            "on tick {tick}"
        );
        let input = choose_input(&playthrough);
        let [events, restored_events] =
            [&mut playthrough, &mut restored_playthrough].map(|playthrough| {
                let mut events = run_ticks(playthrough, 1);
                input.inspect(|&input| playthrough.apply_input(input, &mut events));
                events
            });
        assert_eq!(events, restored_events, "on tick {tick}");
    }
}

/// Asserts that `transcript` has a line ending with each of `expected`, in order.
#[track_caller]
pub fn assert_in_order(transcript: &[String], expected: &[&str]) {
    let mut lines = transcript.iter();
    for suffix in expected {
        let is_found = lines.any(|line| line.ends_with(suffix));
        assert!(
            is_found,
            "expected a line ending with `{suffix}` at this position in:\n{}",
            transcript.join("\n")
        );
    }
}

/// Returns the tick of the first line of `transcript` that ends with `expected`.
#[track_caller]
pub fn find_tick(transcript: &[String], expected: &str) -> u32 {
    assert_in_order(transcript, &[expected]);
    let line = transcript
        .iter()
        .find(|line| line.ends_with(expected))
        .unwrap();
    line.split(' ').next().unwrap().parse().unwrap()
}

/// Returns a random input from all that `story` declares, whether or not it is handled in the
/// current state.
pub fn choose_random_input(story: &Story, rng: &mut fastrand::Rng) -> Input {
    rng.choice(story.iter_inputs().collect::<Vec<_>>()).unwrap()
}

/// A playthrough with a hint engine, connected as in the player.
pub struct HintSession {
    pub story: Arc<Story>,
    pub playthrough: Playthrough,
    pub hint_engine: HintEngine,
    pub events: Vec<StoryEvent>,
}

impl HintSession {
    pub fn new(story: Arc<Story>, seed: u64) -> Self {
        Self {
            playthrough: Playthrough::new(story.clone(), seed),
            story,
            hint_engine: HintEngine::default(),
            events: Vec::new(),
        }
    }

    pub fn find_object(&self, name: &str) -> Id<StoryObject> {
        self.story.objects.find(name).unwrap()
    }

    pub fn tick(&mut self) {
        let events = run_ticks(&mut self.playthrough, 1);
        self.handle_events(events);
        (self.hint_engine).tick(&self.story, self.playthrough.state(), &mut self.events);
    }

    pub fn run_seconds(&mut self, seconds: f32) {
        (0..(30.0 * seconds) as u32).for_each(|_| self.tick());
    }

    pub fn send_input(&mut self, input: Input) {
        let mut events = Vec::new();
        self.playthrough.apply_input(input, &mut events);
        self.handle_events(events);
    }

    pub fn send_tap(&mut self, tap: Input) {
        if self.playthrough.state().would_handle(&self.story, tap) {
            self.send_input(self.hint_engine.resolve_input(tap));
        } else {
            (self.hint_engine).handle_ignored_touch(
                &self.story,
                self.playthrough.state(),
                tap.subject().unwrap(),
            );
        }
    }

    pub fn has_ended(&self) -> bool {
        self.playthrough.state().ending(&self.story).is_some()
    }

    pub fn elapsed_seconds(&self) -> f32 {
        self.playthrough.tick_count() as f32 / 30.0
    }

    pub fn format_transcript(&self) -> String {
        let lines = self
            .events
            .iter()
            .filter_map(|event| event.format_description(&self.story));
        lines.collect::<Vec<_>>().join("\n")
    }

    fn handle_events(&mut self, events: Vec<StoryEvent>) {
        self.hint_engine
            .handle_events(&self.story, self.playthrough.state(), &events);
        self.events.extend(events);
    }
}

/// Returns true if a reachable state has no path to an ending, by a search independent of the
/// checker. Inputs are sent at event boundaries, or on every tick if `is_every_tick`.
pub fn has_dead_end(story: &Story, is_every_tick: bool) -> bool {
    let initial_states: Vec<_> = State::new(story)
        .iter_successors(story, Transition::Wait(1))
        .collect();
    let mut predecessors: HashMap<_, Vec<State>> = initial_states
        .iter()
        .map(|state| (state.clone(), Vec::new()))
        .collect();
    let mut pending_states = initial_states;
    while let Some(state) = pending_states.pop() {
        for transition in list_moves(story, &state) {
            let transition = if is_every_tick && matches!(transition, Transition::Wait(_)) {
                Transition::Wait(1)
            } else {
                transition
            };
            for next_state in state.iter_successors(story, transition) {
                pending_states
                    .extend((!predecessors.contains_key(&next_state)).then(|| next_state.clone()));
                predecessors
                    .entry(next_state)
                    .or_default()
                    .push(state.clone());
            }
        }
    }
    let mut finishable_states = Vec::from_iter(
        predecessors
            .keys()
            .filter(|state| state.ending(story).is_some())
            .cloned(),
    );
    while let Some(state) = finishable_states.pop() {
        finishable_states.extend(predecessors.remove(&state).unwrap_or_default());
    }
    !predecessors.is_empty()
}

/// Returns a move for each input that `state` handles, and one that waits for the next event.
pub fn list_moves(story: &Story, state: &State) -> Vec<Transition> {
    let inputs = state
        .list_effective_inputs(story)
        .into_iter()
        .map(Transition::Input);
    inputs
        .chain(state.ticks_until_event().map(Transition::Wait))
        .collect()
}

/// Loads the built-in story `name` with each `(path, old_text, new_text)` of `edits` applied. An
/// empty `old_text` creates the file.
pub fn load_with_edits(name: &str, edits: &[(&str, &str, &str)]) -> Arc<Story> {
    compile_with_edits(name, read_story_files(name), edits)
}

/// Like [`load_with_edits`], for the given `files`.
pub fn compile_with_edits(
    name: &str,
    mut files: Vec<(String, Vec<u8>)>,
    edits: &[(&str, &str, &str)],
) -> Arc<Story> {
    files.retain(|file| !file.0.ends_with(".po"));
    for &(path, old_text, new_text) in edits {
        let Some((_, bytes)) = files.iter_mut().find(|file| file.0 == path) else {
            assert_eq!(
                old_text, "",
                "cannot edit {path}: the story has no such file"
            );
            files.push((path.into(), new_text.into()));
            continue;
        };
        let text = str::from_utf8(bytes).unwrap();
        assert!(
            text.contains(old_text),
            "expected {path} to contain `{old_text}`"
        );
        *bytes = text.replacen(old_text, new_text, 1).into();
    }
    Arc::new(compile_story(name, files.iter().map(|(path, bytes)| (&**path, &**bytes))).unwrap())
}

/// The declarations to which [`load_prose`] adds.
pub const PROSE_CAST: &str = "Title: Test
Characters:
    Ann: fox, at the left
    Bob: bear, at the right
Props:
    the drum: at the back
    the cake: bun, away
    apples: 3 apples, at the front
";

/// Compiles a story from `(path, text)` pairs.
pub fn load_files(files: &[(&str, &str)]) -> Result<Story, Diagnostics> {
    compile_story(
        "tale",
        files.iter().map(|(path, text)| (*path, text.as_bytes())),
    )
}

/// Compiles [`PROSE_CAST`] and `declarations`, with a dialogue of `rows` from line 3 of `play.txt`.
pub fn load_prose(declarations: &str, rows: &str) -> Result<Story, Diagnostics> {
    let play = format!("Dialogue: Main\nStarts: at the beginning\n{rows}");
    load_files(&[
        ("story.txt", &format!("{PROSE_CAST}{declarations}")),
        ("dialogues/play.txt", &play),
    ])
}

/// Runs the plain-text `script` on `story`, and returns the transcript as `tick text` lines.
pub fn run_prose_script(story: Story, seed: u64, script: &str) -> Vec<String> {
    let (story, mut lines) = (Arc::new(story), Vec::new());
    let script = compile_script(
        &story,
        "script.txt",
        format!("// A test.\n{script}").as_bytes(),
    );
    let record_event = |tick, event: &StoryEvent| {
        lines.extend(
            event
                .format_description(&story)
                .map(|line| format!("{tick} {}", line.trim())),
        );
    };
    let result = ScriptRunner::new(script.unwrap_or_else(|error| panic!("{error}")))
        .run_to_end(&mut Playthrough::new(story.clone(), seed), record_event);
    result.unwrap_or_else(|error| panic!("{error}\n{}", lines.join("\n")));
    lines
}

/// Runs `script` on [`load_prose`].
pub fn run_prose(declarations: &str, rows: &str, script: &str) -> Vec<String> {
    let story = load_prose(declarations, rows).unwrap_or_else(|error| panic!("{error}"));
    run_prose_script(story, 1, script)
}
