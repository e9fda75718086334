//! Tests the built-in Stuck Kite story.

use std::collections::{BTreeSet, HashMap, HashSet};

use picnic_compiler::compile_script;
use picnic_story::{
    Input, PlayHistory, Playthrough, Save, ScriptRunner, SeededRng, State, Story, StoryEvent,
};

use crate::support::{HintSession, get_story_directory, load_built_in_story, run_ticks};

const ENDINGS: [&str; 4] = [
    "A new roof",
    "Captain Tuppence",
    "Taking turns",
    "The best present",
];

const BLANKET: &str = "Give away my best blanket?";
const UMBRELLA: &str = "Stop the wind with my umbrella?";
const WHOLE_BUN: &str = "Give away the whole bun?";
const SMALL_BITE: &str = "Let Puddle have one small bite first?";
const KITE: &str = "Tell her about the kite?";
const NEST: &str = "Ask about her nest?";
const STOMP: &str = "Stomp, like a giant?";
const TIPTOE: &str = "Tiptoe, soft as a leaf?";
const QUACK: &str = "With a great big quack?";
const WHISPER: &str = "In a tiny whisper?";

/// Every combination of the three deciding choices, its ending, and the choices that it credits.
const OUTCOMES: [([&str; 3], &str, &[&str]); 8] = [
    ([UMBRELLA, WHOLE_BUN, NEST], "A new roof", &[UMBRELLA, NEST]),
    (
        [UMBRELLA, SMALL_BITE, NEST],
        "A new roof",
        &[UMBRELLA, NEST],
    ),
    (
        [BLANKET, WHOLE_BUN, KITE],
        "The best present",
        &[BLANKET, WHOLE_BUN],
    ),
    (
        [BLANKET, WHOLE_BUN, NEST],
        "The best present",
        &[BLANKET, WHOLE_BUN],
    ),
    (
        [BLANKET, SMALL_BITE, KITE],
        "Captain Tuppence",
        &[SMALL_BITE, KITE],
    ),
    (
        [UMBRELLA, SMALL_BITE, KITE],
        "Captain Tuppence",
        &[SMALL_BITE, KITE],
    ),
    (
        [UMBRELLA, WHOLE_BUN, KITE],
        "Taking turns",
        &[UMBRELLA, WHOLE_BUN, KITE],
    ),
    (
        [BLANKET, SMALL_BITE, NEST],
        "Taking turns",
        &[BLANKET, SMALL_BITE, NEST],
    ),
];

/// The start of each line in which an ending credits a choice, with that choice.
const CREDIT_LINES: [(&str, &str); 7] = [
    ("You kept the wind off me", UMBRELLA),
    ("You gave me a warm blanket", BLANKET),
    ("You gave me a whole bun", WHOLE_BUN),
    ("You gave me a crumb", SMALL_BITE),
    ("You gave Puddle a turn with the bun", SMALL_BITE),
    ("You told me all about kites", KITE),
    ("You asked about my nest", NEST),
];

/// Advances `state` until it ends or needs an input, and returns the number of ticks.
fn advance_until_idle(story: &Story, state: &mut State, events: &mut Vec<StoryEvent>) -> u32 {
    let mut tick_count = 0;
    while let Some(ticks) = state.ticks_until_event() {
        state.advance_ticks(story, ticks, &mut SeededRng::new(0), events);
        tick_count += ticks;
    }
    tick_count
}

/// Returns the text of each line in `events`. Panics on a failed step.
fn list_spoken_lines<'a>(story: &'a Story, events: &[StoryEvent]) -> Vec<&'a str> {
    let get_text = |event: &StoryEvent| match event {
        StoryEvent::LineStarted(_, line) => Some(story.line_text(*line)),
        StoryEvent::StepSkipped(step) | StoryEvent::ArcFailed(_, step) => panic!("{step}"),
        _ => None,
    };
    events.iter().filter_map(get_text).collect()
}

/// The result of one whole play.
struct PlayRecord<'a> {
    ending: &'a str,
    lines: Vec<&'a str>,
    tick_count: u32,
    next_history: PlayHistory,
}

/// Runs [`finish_play`] from the start of the play that follows `history`.
fn run_play<'a>(story: &'a Story, history: &PlayHistory, answers: &[&str]) -> PlayRecord<'a> {
    finish_play(story, history, history.create_initial_state(story), answers)
}

/// Plays from `state` to an ending. At each offer it takes and removes the first of `answers` that
/// is offered, or else takes the first choice. At each wait it gives the first handled input.
fn finish_play<'a>(
    story: &'a Story,
    history: &PlayHistory,
    mut state: State,
    answers: &[&str],
) -> PlayRecord<'a> {
    let (mut answers, mut events) = (answers.to_vec(), Vec::new());
    let mut tick_count = advance_until_idle(story, &mut state, &mut events);
    while state.ending(story).is_none() {
        let choices = state.view().choices().to_vec();
        let answer = answers.iter().enumerate().find_map(|(index, &text)| {
            let mut offered_choices = choices.iter().copied();
            offered_choices
                .find(|&choice| story.line_text(story.choices[choice].line) == text)
                .map(|choice| (index, choice))
        });
        let input = match (answer, choices.first()) {
            (Some((index, choice)), _) => {
                answers.remove(index);
                Input::Choose(choice)
            }
            (None, Some(&choice)) => Input::Choose(choice),
            (None, None) => state.list_effective_inputs(story)[0],
        };
        state.apply_input(story, input, &mut SeededRng::new(0), &mut events);
        tick_count += advance_until_idle(story, &mut state, &mut events);
        assert!(tick_count < 30 * 60 * 20, "no ending within 20 minutes");
    }
    assert!(answers.is_empty(), "never offered: {answers:?}");
    PlayRecord {
        ending: state.ending(story).unwrap(),
        lines: list_spoken_lines(story, &events),
        tick_count,
        next_history: history.with_play(story, &state),
    }
}

/// Returns the history of a first play, and the history after each ending.
fn list_histories(story: &Story) -> Vec<PlayHistory> {
    let first_history = PlayHistory::default();
    let later_histories = ENDINGS.map(|ending| {
        let outcome = OUTCOMES.iter().find(|outcome| outcome.1 == ending).unwrap();
        run_play(story, &first_history, &outcome.0).next_history
    });
    [first_history].into_iter().chain(later_histories).collect()
}

/// The states in which a play ends or needs an input. Index 0 is the first of them.
#[derive(Default)]
struct InputGraph<'a> {
    /// The source index, input and target index of each transition.
    edges: Vec<(usize, Input, usize)>,
    ending_indices: Vec<usize>,
    state_count: usize,
    spoken_lines: HashSet<&'a str>,
}

impl<'a> InputGraph<'a> {
    fn explore(story: &'a Story, history: &PlayHistory) -> Self {
        let (mut graph, mut events) = (Self::default(), Vec::new());
        let mut first_state = history.create_initial_state(story);
        advance_until_idle(story, &mut first_state, &mut events);
        let mut state_indices = HashMap::from([(first_state.clone(), 0)]);
        let mut pending_states = vec![(first_state, 0)];
        while let Some((state, source_index)) = pending_states.pop() {
            if state.ending(story).is_some() {
                graph.ending_indices.push(source_index);
                continue;
            }
            for input in state.list_effective_inputs(story) {
                let mut next_state = state.clone();
                next_state.apply_input(story, input, &mut SeededRng::new(0), &mut events);
                advance_until_idle(story, &mut next_state, &mut events);
                graph.spoken_lines.extend(list_spoken_lines(story, &events));
                events.clear();
                let new_index = state_indices.len();
                let target_index = *state_indices.entry(next_state).or_insert_with_key(|state| {
                    pending_states.push((state.clone(), new_index));
                    new_index
                });
                graph.edges.push((source_index, input, target_index));
            }
        }
        graph.state_count = state_indices.len();
        graph
    }

    /// Returns, for each state, the minimum number of inputs other than taps and choices on a path
    /// to an ending, or `None` if there is no such path.
    fn count_physical_inputs_to_ending(&self) -> Vec<Option<u32>> {
        let mut counts = vec![None; self.state_count];
        for &index in &self.ending_indices {
            counts[index] = Some(0);
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &(source_index, input, target_index) in self.edges.iter().rev() {
                let is_tap = matches!(input, Input::Choose(_) | Input::Tap(_) | Input::TapSpot(_));
                if let Some(count) = counts[target_index].map(|count| count + u32::from(!is_tap))
                    && counts[source_index].is_none_or(|old_count| count < old_count)
                {
                    counts[source_index] = Some(count);
                    has_changed = true;
                }
            }
        }
        counts
    }
}

#[test]
fn scripts_reach_every_ending_and_earn_every_sticker() {
    let story = load_built_in_story("stuck-kite");
    let (mut endings, mut stickers) = (BTreeSet::new(), HashSet::new());
    for file in get_story_directory("stuck-kite/scripts")
        .read_dir()
        .unwrap()
    {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        let script = compile_script(&story, "script.txt", &bytes).unwrap();
        let mut playthrough = Playthrough::new(story.clone(), 0);
        ScriptRunner::new(script)
            .run_to_end(&mut playthrough, |_, event| {
                if let StoryEvent::StickerEarned(sticker) = event {
                    stickers.insert(*sticker);
                }
            })
            .unwrap();
        endings.extend(playthrough.state().ending(&story));
    }
    assert_eq!(endings, ENDINGS.into());
    assert_eq!(stickers.len(), story.stickers.len());
    assert_eq!(stickers.len(), ENDINGS.len() + 3);
}

/// Explores every choice, with and without each prop dialogue before it, from every history.
#[test]
fn every_path_ends_after_four_physical_inputs_and_every_line_is_spoken() {
    let (story, mut spoken_lines) = (load_built_in_story("stuck-kite"), HashSet::new());
    for history in list_histories(&story) {
        let graph = InputGraph::explore(&story, &history);
        let counts = graph.count_physical_inputs_to_ending();
        assert!(counts.iter().all(Option::is_some), "{history:?}");
        assert!(counts[0] >= Some(4), "{:?} after {history:?}", counts[0]);
        spoken_lines.extend(graph.spoken_lines);
    }
    let text = ["kite.txt", "props.txt", "bridge.txt"]
        .map(|name| get_story_directory("stuck-kite/dialogues").join(name))
        .map(|path| std::fs::read_to_string(path).unwrap())
        .concat();
    for utterance in story.list_utterances() {
        let line_text = story.line_text(utterance.line);
        assert!(
            spoken_lines.contains(line_text) || !text.contains(&format!(": {line_text}\n")),
            "{line_text}"
        );
    }
}

#[test]
fn earlier_choices_decide_ending_and_are_credited() {
    let story = load_built_in_story("stuck-kite");
    for history in list_histories(&story) {
        for (answers, ending, expected_credits) in OUTCOMES {
            let play = run_play(&story, &history, &answers);
            let credits: Vec<_> = (play.lines.iter())
                .filter_map(|line| CREDIT_LINES.iter().find(|entry| line.starts_with(entry.0)))
                .map(|entry| entry.1)
                .collect();
            assert_eq!(play.ending, ending, "{answers:?}");
            assert_eq!(credits, expected_credits, "{answers:?}");
        }
    }
}

#[test]
fn puddle_acts_as_taught_and_is_retaught_only_the_noisy_parts() {
    const OUTCOME_LINES: [(&str, &str); 7] = [
        ("Stomp! ", STOMP),
        ("Tiptoe. ", TIPTOE),
        ("Quack! ", QUACK),
        ("Hello, up there", WHISPER),
        ("Eek!", "fright"),
        ("What a gentle hello", "success"),
        ("Hee hee!", "laughter"),
    ];
    let story = load_built_in_story("stuck-kite");
    let cases: [(&[&str], &[&str]); 5] = [
        (&[TIPTOE, WHISPER], &[TIPTOE, WHISPER, "success"]),
        (
            &[STOMP, WHISPER, TIPTOE],
            &[STOMP, WHISPER, "fright", TIPTOE, WHISPER, "success"],
        ),
        (
            &[TIPTOE, QUACK, WHISPER],
            &[TIPTOE, QUACK, "fright", TIPTOE, WHISPER, "success"],
        ),
        (
            &[STOMP, QUACK, TIPTOE, WHISPER],
            &[STOMP, QUACK, "fright", TIPTOE, WHISPER, "success"],
        ),
        (
            &[STOMP, QUACK, STOMP, QUACK],
            &[STOMP, QUACK, "fright", STOMP, QUACK, "laughter"],
        ),
    ];
    for (answers, expected) in cases {
        let lines = run_play(&story, &PlayHistory::default(), answers).lines;
        let actual: Vec<_> = (lines.iter())
            .filter_map(|line| OUTCOME_LINES.iter().find(|entry| line.starts_with(entry.0)))
            .map(|entry| entry.1)
            .collect();
        assert_eq!(actual, expected, "{answers:?}");
        // Each question reads `STOMP` or `QUACK` aloud once.
        let questions = lines.iter().filter(|line| [STOMP, QUACK].contains(line));
        assert_eq!(questions.count(), answers.len(), "{answers:?}");
    }
}

#[test]
fn second_play_recalls_last_ending_and_is_shorter() {
    let (story, mut recollections) = (load_built_in_story("stuck-kite"), BTreeSet::new());
    for (deeds, ending, _) in OUTCOMES {
        let answers = [&deeds[..], &["Was it the tree?", TIPTOE, WHISPER]].concat();
        let first_play = run_play(&story, &PlayHistory::default(), &answers);
        let second_play = run_play(&story, &first_play.next_history, &answers);
        assert_eq!(second_play.lines[0], "You came back! Hello again!");
        assert!(second_play.lines[1].starts_with("Last time"), "{ending}");
        recollections.insert((second_play.lines[1], ending));
        let [first_ticks, second_ticks] = [first_play.tick_count, second_play.tick_count];
        assert!(
            5 * second_ticks < 4 * first_ticks,
            "{ending}: {second_ticks} ticks after {first_ticks}"
        );
    }
    let distinct_lines = BTreeSet::from_iter(recollections.iter().map(|entry| entry.0));
    assert_eq!(recollections.len(), ENDINGS.len());
    assert_eq!(distinct_lines.len(), ENDINGS.len());
}

#[test]
fn v1_save_keeps_its_progress_and_reaches_every_ending() {
    let story = load_built_in_story("stuck-kite");
    let bytes = include_bytes!("../../../../../tests/fixtures/v1/saves/dialogue.save.ron");
    let save = Save::from_bytes("dialogue.save.ron", bytes).unwrap();
    let playthrough = Playthrough::restore(story.clone(), &save);
    for (answers, ending, _) in OUTCOMES {
        let state = playthrough.state().clone();
        let play = finish_play(&story, playthrough.history(), state, &answers);
        assert_eq!(play.ending, ending);
        // The save was made after the plan with the balloon.
        assert!(play.lines.contains(&"Blow it down with the trumpet?"));
        assert!(!play.lines.contains(&"Float up with the balloon?"));
    }
}

#[test]
fn every_play_crosses_pond_on_block() {
    let story = load_built_in_story("stuck-kite");
    for history in list_histories(&story) {
        for (answers, ..) in OUTCOMES {
            let lines = run_play(&story, &history, &answers).lines;
            let crossings = lines.iter().filter(|line| line.contains("on your bridge"));
            assert_eq!(crossings.count(), 1, "{answers:?}");
        }
    }
}

#[test]
fn restored_playthrough_emits_same_events() {
    let story = load_built_in_story("stuck-kite");
    for seed in 0..3 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut playthrough = Playthrough::new(story.clone(), seed);
        // This copy is serialised and restored on every tick, and must match the original.
        let mut restored_playthrough = playthrough.clone();
        while playthrough.state().ending(&story).is_none() {
            let save = Save::from_bytes(
                "save.ron",
                restored_playthrough.to_save().to_ron().as_bytes(),
            )
            .unwrap();
            restored_playthrough = Playthrough::restore(story.clone(), &save);
            assert_eq!(restored_playthrough.state(), playthrough.state());
            let input = rng.choice(playthrough.state().list_effective_inputs(&story));
            let input = input.filter(|_| rng.u32(..150) == 0);
            let [original_events, restored_events] = [&mut playthrough, &mut restored_playthrough]
                .map(|playthrough| {
                    let mut events = Vec::new();
                    input
                        .into_iter()
                        .for_each(|input| playthrough.apply_input(input, &mut events));
                    events.extend(run_ticks(playthrough, 1));
                    events
                });
            assert_eq!(original_events, restored_events);
            assert!(playthrough.tick_count() < 30 * 60 * 30);
        }
    }
}

#[test]
fn repeated_hinted_playthroughs_take_every_deciding_choice() {
    let mut session = HintSession::new(load_built_in_story("stuck-kite"), 0);
    let (story, mut taken_choices) = (session.story.clone(), HashSet::new());
    for _ in 0..4 {
        session.playthrough = Playthrough::new(story.clone(), 0);
        while !session.has_ended() {
            session.tick();
            if let Some(hint) = session.hint_engine.hint() {
                let input = hint.action.input;
                match input {
                    Input::Choose(choice) => {
                        taken_choices.insert(story.line_text(story.choices[choice].line));
                    }
                    // A hint suggests another input only while no choice is offered.
                    _ => assert!(
                        session.playthrough.state().view().choices().is_empty(),
                        "{}",
                        session.format_transcript()
                    ),
                }
                session.send_input(input);
            }
            assert!(session.elapsed_seconds() < 900.0);
        }
    }
    for choice in [BLANKET, UMBRELLA, WHOLE_BUN, SMALL_BITE, KITE, NEST] {
        assert!(taken_choices.contains(choice), "{choice}");
    }
}
