//! Tests that a save restored into an edited story can always reach an ending.

use std::collections::HashMap;
use std::sync::Arc;

use picnic_story::{Input, Playthrough, Save, State, Story};

use crate::support::{
    choose_random_input, extract_spoken_text, get_story_directory, has_dead_end, list_moves,
    load_built_in_story, load_play, load_story, load_with_edits, run_script, run_ticks, start_play,
    start_story,
};

/// Returns the save as Picnic 0.1.0 would have written it.
fn remove_fingerprint(save: &Save) -> Save {
    let text = save.to_ron();
    let (prefix, _) = text.rsplit_once(",story_fingerprint:").unwrap();
    Save::from_bytes("save.ron", format!("{prefix})").as_bytes()).unwrap()
}

/// Runs until `line_text` is spoken, selecting the first of `choices` that is offered.
fn play_until(playthrough: &mut Playthrough, line_text: &str, choices: &[&str]) {
    let story = playthrough.story().clone();
    while (playthrough.state().view().speech())
        .is_none_or(|speech| story.line_text(speech.line) != line_text)
    {
        assert!(
            playthrough.tick_count() < 100_000,
            "`{line_text}` was not spoken within 100,000 ticks"
        );
        let offered_choices = playthrough.state().view().choices().to_vec();
        let find_choice = |name: &&str| {
            offered_choices
                .iter()
                .find(|&&choice| story.line_text(story.choices[choice].line) == *name)
        };
        if let Some(&choice) = choices.iter().find_map(find_choice) {
            playthrough.apply_input(Input::Choose(choice), &mut Vec::new());
        } else {
            run_ticks(playthrough, 1);
        }
    }
}

/// Restores `playthrough` into `edited_story`, with and without a fingerprint, and returns the text
/// spoken under `steps`.
fn resume_in_story(playthrough: &Playthrough, edited_story: Story, steps: &str) -> String {
    let (edited_story, save) = (Arc::new(edited_story), playthrough.to_save());
    let [current_text, legacy_text] = [save.clone(), remove_fingerprint(&save)].map(|save| {
        let restored_playthrough = Playthrough::restore(edited_story.clone(), &save);
        assert_eq!(restored_playthrough.tick_count(), playthrough.tick_count());
        extract_spoken_text(&run_script(restored_playthrough, steps).unwrap())
    });
    assert_eq!(current_text, legacy_text);
    current_text
}

/// Returns true if every state that can follow `start` leads to an ending, by exhaustive search.
fn can_always_finish(story: &Story, start: &State) -> bool {
    let mut predecessors = HashMap::from([(start.clone(), Vec::new())]);
    let mut pending_states = vec![start.clone()];
    while let Some(state) = pending_states.pop() {
        for next_state in list_moves(story, &state)
            .into_iter()
            .flat_map(|transition| state.iter_successors(story, transition))
        {
            pending_states
                .extend((!predecessors.contains_key(&next_state)).then(|| next_state.clone()));
            predecessors
                .entry(next_state)
                .or_default()
                .push(state.clone());
        }
    }
    pending_states.extend(
        predecessors
            .keys()
            .filter(|state| state.ending(story).is_some())
            .cloned(),
    );
    while let Some(state) = pending_states.pop() {
        pending_states.extend(predecessors.remove(&state).unwrap_or_default());
    }
    predecessors.is_empty()
}

const VOYAGE_PLAY: &str = "Dialogue: Voyage
Starts: at the beginning
Ann: Pack.
* (cake, remember the snack) Snack? -> Sea
* (ball) Nothing? -> Sea

Beat: Sea
Ann: Row.
Ann: Row on.
Go to: Shore

Beat: Shore
If the snack: Bob: Yum.
Bob: Land.
The end: ashore";

fn start_voyage() -> Playthrough {
    let mut playthrough = start_play("()", VOYAGE_PLAY);
    play_until(&mut playthrough, "Row.", &["Snack?"]);
    playthrough
}

#[test]
fn repair_sets_new_flag_and_preserves_other_state() {
    let edited_text = (VOYAGE_PLAY.replace("Ann: Pack.", "(Remember the map.)\nAnn: Pack."))
        .replace("Bob: Land.", "(Wait until the map.)\nBob: Land.");
    let edited_story = load_play("()", edited_text).unwrap();
    assert_eq!(
        resume_in_story(&start_voyage(), edited_story, "Ends"),
        "Row on. Yum. Land."
    );
}

#[test]
fn repair_supplies_required_prop_and_played_beat() {
    let edited_text = (VOYAGE_PLAY.replace("Ann: Pack.", "(Bob has the cake.)\nAnn: Pack."))
        .replace(
            "Bob: Land.",
            "(Wait until Bob has the cake and after Voyage.)\nBob: Land.",
        );
    let edited_story = load_play("()", edited_text).unwrap();
    assert_eq!(
        resume_in_story(&start_voyage(), edited_story, "Ends"),
        "Row on. Yum. Land."
    );
}

#[test]
fn repair_removes_dead_end_after_later_choice() {
    let choice_rows = "* (ball) Cave? -> Cave\n* (cake) Shore? -> Shore\nBeat: Cave\n(Wait until the lamp.)\nGo to: Shore";
    let edited_text = (VOYAGE_PLAY.replace("Ann: Pack.", "(Remember the lamp.)\nAnn: Pack."))
        .replace("Go to: Shore", choice_rows);
    let edited_story = load_play("()", edited_text).unwrap();
    let spoken_text = resume_in_story(&start_voyage(), edited_story, "Choose(Cave), Ends");
    assert_eq!(spoken_text, "Row on. Cave? Shore? Yum. Land.");
}

#[test]
fn repair_applies_new_effect_of_consumed_choice() {
    let original_text = "Dialogue: Hub\nStarts: at the beginning\nAnn: Where?\n* (ball, once) Shed? -> Shed\n\
        * (cake) Gate? -> Gate\nBeat: Shed\nBob: Dusty.\nGo to: Hub\n\
        Beat: Gate\nBob: A gate.\nThe end: out";
    let mut playthrough = start_play("()", original_text);
    play_until(&mut playthrough, "A gate.", &["Shed?", "Gate?"]);
    let edited_text = (original_text.replace("Bob: Dusty.", "(Remember the key.)"))
        .replace("The end", "If not the key: Go to: Hub\nBob: Open.\nThe end");
    assert_eq!(
        resume_in_story(&playthrough, load_play("()", edited_text).unwrap(), "Ends"),
        "Open."
    );
}

#[test]
fn repair_satisfies_changed_arc_condition() {
    let original_text = r#"(arcs: {
        First: (when: Is(count, 0), steps: [Say(Ann, "One."), Set(count, 1)]),
        Second: (when: Is(count, 1), steps: [Say(Bob, "Two."), Say(Bob, "Three."), End(done)]),
    })"#;
    let mut playthrough = start_story(original_text);
    play_until(&mut playthrough, "Two.", &[]);
    let edited_story = load_story(&original_text.replace("count, 1", "count, 2")).unwrap();
    assert_eq!(
        resume_in_story(&playthrough, edited_story, "Ends"),
        "Three."
    );
}

#[test]
fn repair_discards_dead_end_position_and_preserves_facts() {
    let edited_text = (VOYAGE_PLAY.replace("-> Sea\n*", "-> Shore\n*"))
        .replace(
            "(ball) Nothing? -> Sea",
            "(ball) Nothing? -> Shore\n* (Bob, if count is 3) Sea? -> Sea",
        )
        .replace("Go to: Shore", "Go to: Sea")
        .replace("Beat: Shore", "Beat: Shore\n(Pause.)");
    let spoken_text = resume_in_story(
        &start_voyage(),
        load_play("()", edited_text).unwrap(),
        "Ends",
    );
    assert_eq!(spoken_text, "Yum. Land.");
}

#[test]
fn save_is_unchanged_if_story_itself_has_dead_end() {
    let original_text = VOYAGE_PLAY.replace(
        "Go to: Shore",
        "* (ball) Reef? -> Reef\n* (cake) Shore? -> Shore\nBeat: Reef\n(Wait until count is 3.)",
    );
    let mut playthrough = start_play("()", &original_text);
    play_until(&mut playthrough, "Row.", &["Snack?"]);
    let reworded_story =
        Arc::new(load_play("()", original_text.replace("Land.", "Land ho.")).unwrap());
    assert_eq!(
        Playthrough::restore(reworded_story, &playthrough.to_save()).state(),
        playthrough.state()
    );
    // Without an edit, even a save that is inside the dead end is restored exactly.
    play_until(&mut playthrough, "Reef?", &[]);
    let reef_choice = playthrough.state().view().choices()[0];
    playthrough.apply_input(Input::Choose(reef_choice), &mut Vec::new());
    run_ticks(&mut playthrough, 30);
    assert!(!can_always_finish(playthrough.story(), playthrough.state()));
    assert_eq!(
        Playthrough::restore(playthrough.story().clone(), &playthrough.to_save()).state(),
        playthrough.state()
    );
}

/// Returns a play in which each beat leads forward, with random flags, waits and choices.
fn generate_beats(rng: &mut fastrand::Rng) -> Vec<String> {
    (0..5).map(|index| generate_beat(rng, index)).collect()
}

fn generate_beat(rng: &mut fastrand::Rng, index: usize) -> String {
    let facts = [
        "red",
        "blue",
        "count is at least 1",
        "Bob has the cake",
        "after b1",
        "not red",
    ];
    let effects = [
        "Remember red",
        "Remember blue",
        "Forget red",
        "Add 1 to count",
        "Bob has the cake",
        "Pause",
    ];
    let (fact, effect) = (rng.choice(facts).unwrap(), rng.choice(effects).unwrap());
    let (next_index, other_index) = (index + 1, rng.usize(0..=5));
    let exit = match rng.u8(..4) {
        0 => format!("(Wait until {fact}.)\nGo to: b{next_index}"),
        1 => format!("If {fact}: Go to: b{next_index}\nOtherwise: Go to: b{other_index}"),
        2 => format!(
            "* (ball, once) Aside? -> b{other_index}\n* (cake, if {fact}) On? -> b{next_index}"
        ),
        _ => format!("* (ball) Aside? -> b{other_index}\n* (cake) On? -> b{next_index}"),
    };
    format!("Beat: b{index}\n({effect}.)\nAnn: Line {index}.\n{exit}\n")
}

/// Returns the story if it loads and has no dead end.
fn load_finishable_story(beats: &[String]) -> Option<Arc<Story>> {
    let play_text = format!(
        "Dialogue: D\nStarts: at the beginning\n{}Beat: b5\nThe end: done",
        beats.concat()
    );
    let story = load_play("(variables: { red: Flag, blue: Flag })", play_text).ok()?;
    (!has_dead_end(&story, false)).then(|| story.into())
}

#[test]
fn after_random_edits_every_save_can_always_finish() {
    let mut rng = fastrand::Rng::with_seed(17);
    let (mut save_count, mut repaired_count) = (0, 0);
    while save_count < 600 {
        let mut beats = generate_beats(&mut rng);
        let Some(original_story) = load_finishable_story(&beats) else {
            continue;
        };
        for _ in 0..rng.usize(1..=3) {
            let index = rng.usize(..beats.len());
            beats[index] = generate_beat(&mut rng, index);
        }
        let Some(edited_story) = load_finishable_story(&beats) else {
            continue;
        };
        // With no `End` step in it, a story's saves are restored without repair.
        let endless_text = format!(
            "Dialogue: D\nStarts: at the beginning\n{}Beat: b5\n(Wait until count is 3 and count is 0.)",
            beats.concat()
        );
        let endless_story =
            Arc::new(load_play("(variables: { red: Flag, blue: Flag })", endless_text).unwrap());
        let mut playthrough = Playthrough::new(original_story.clone(), 0);
        for _ in 0..10 {
            run_ticks(&mut playthrough, rng.u32(1..60));
            playthrough.apply_input(
                choose_random_input(&original_story, &mut rng),
                &mut Vec::new(),
            );
            if playthrough.state().ending(&original_story).is_some() {
                break;
            }
            let save = playthrough.to_save();
            let restored_playthrough = Playthrough::restore(edited_story.clone(), &save);
            assert!(
                can_always_finish(&edited_story, restored_playthrough.state()),
                "{}\n{}",
                beats.concat(),
                save.to_ron()
            );
            assert_eq!(
                Playthrough::restore(edited_story.clone(), &save).state(),
                restored_playthrough.state()
            );
            let unrepaired_playthrough = Playthrough::restore(endless_story.clone(), &save);
            if can_always_finish(&edited_story, unrepaired_playthrough.state()) {
                assert_eq!(
                    restored_playthrough.state(),
                    unrepaired_playthrough.state(),
                    "{}",
                    beats.concat()
                );
            } else {
                repaired_count += 1;
            }
            save_count += 1;
        }
    }
    assert!(
        repaired_count >= 15,
        "only {repaired_count} saves needed repair"
    );
}

#[test]
fn built_in_saves_restore_after_comment_edit_or_without_fingerprint() {
    let mut rng = fastrand::Rng::with_seed(23);
    for name in ["bears", "stuck-kite", "dominoes", "honey-heist"] {
        let story = load_built_in_story(name);
        let edit = match get_story_directory(name).join("story.ron").exists() {
            true => ("story.ron", "title:", "/* Edited. */ title:"),
            false => ("story.txt", "Title:", "// Edited.\nTitle:"),
        };
        let commented_story = load_with_edits(name, &[edit]);
        for seed in 0..3 {
            let mut playthrough = Playthrough::new(story.clone(), seed);
            for _ in 0..4 {
                for _ in 0..rng.usize(1..6) {
                    run_ticks(&mut playthrough, rng.u32(1..400));
                    let input = rng.choice(playthrough.state().list_effective_inputs(&story));
                    input.inspect(|&input| playthrough.apply_input(input, &mut Vec::new()));
                }
                let save = playthrough.to_save();
                let legacy_playthrough =
                    Playthrough::restore(story.clone(), &remove_fingerprint(&save));
                assert_eq!(legacy_playthrough.state(), playthrough.state(), "{name}");
                assert_eq!(
                    Playthrough::restore(commented_story.clone(), &save).state(),
                    playthrough.state(),
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn repairs_save_of_story_too_large_for_exhaustive_search() {
    let story = load_built_in_story("honey-heist");
    let mut playthrough = Playthrough::new(story, 1);
    run_ticks(&mut playthrough, 2700);
    let briefing = "variables: { briefed: Flag }, arcs: { Door: (steps: [If(Not(plotting), Set(briefed, true)), Forever(Intervals(two_buttons, []))]) },";
    let edits = [
        ("arcs/heist.ron", "Heist: (", "Heist: (when: briefed, "),
        (
            "arcs/door.ron",
            "arcs: { Door: (steps: Forever(Intervals(two_buttons, []))) },",
            briefing,
        ),
    ];
    let edited_story = load_with_edits("honey-heist", &edits);
    let restored_playthrough = Playthrough::restore(edited_story, &playthrough.to_save());
    let transcript = run_script(restored_playthrough, "Ends").unwrap();
    let expected = run_script(playthrough, "Ends").unwrap();
    assert_eq!(transcript, expected);
}
