use std::sync::Arc;

use picnic_story::{Input, Playthrough, Save};

use crate::support::{
    choose_random_input, load_bears, load_story, run_script, run_ticks, start_story,
};

#[test]
fn save_round_trips_at_random_ticks() {
    let story = load_bears();
    let mut rng = fastrand::Rng::with_seed(5);
    for seed in 0..10 {
        let mut playthrough = Playthrough::new(story.clone(), seed);
        for _ in 0..30 {
            playthrough.apply_input(choose_random_input(&story, &mut rng), &mut Vec::new());
            run_ticks(&mut playthrough, rng.u32(..150));
            let save =
                Save::from_bytes("save.ron", playthrough.to_save().to_ron().as_bytes()).unwrap();
            let mut restored_playthrough = Playthrough::restore(story.clone(), &save);
            assert_eq!(restored_playthrough.state(), playthrough.state());
            assert_eq!(
                run_ticks(&mut restored_playthrough, 300),
                run_ticks(&mut playthrough.clone(), 300)
            );
        }
    }
}

const SOURCE: &str = r#"(
    scenes: { chat: (roles: { who: Character }, steps: [Say(who, "One"), Say(who, "Two")]) },
    arcs: { Main: (steps: [Say(Ann, "Start"), Play(chat, [Bob]), If(alarm, Say(Ann, "Alarm")), End(done)]) },
)"#;

/// Saves `SOURCE` during "Two", restores it with `old_text` replaced by `new_text`, and returns the
/// lines spoken afterwards.
fn run_after_edit(old_text: &str, new_text: &str) -> Vec<String> {
    let mut playthrough = start_story(SOURCE);
    playthrough.apply_input(Input::Shake, &mut Vec::new());
    run_ticks(&mut playthrough, 70);
    assert!(SOURCE.contains(old_text));
    let edited_story = Arc::new(load_story(&SOURCE.replacen(old_text, new_text, 1)).unwrap());
    let lines = run_script(
        Playthrough::restore(edited_story, &playthrough.to_save()),
        "",
    )
    .unwrap();
    let spoken_lines = lines.iter().filter_map(|line| line.split_once(": "));
    spoken_lines.map(|(_, text)| text.to_owned()).collect()
}

#[test]
fn save_preserves_position_after_unrelated_edits() {
    let added_sections =
        "( variables: { first: Flag }, characters: { Abe: (toy: blob, at: here) },";
    assert_eq!(run_after_edit("(", added_sections), ["Alarm", "done"]);
    assert_eq!(
        run_after_edit("), Say(who", "),\n\n  Say(who"),
        ["Alarm", "done"]
    );
}

#[test]
fn only_edited_scene_restarts() {
    assert_eq!(
        run_after_edit("Two", "Three"),
        ["One", "Three", "Alarm", "done"]
    );
    assert_eq!(
        run_after_edit("Start", "Go"),
        ["Go", "One", "Two", "Alarm", "done"]
    );
}

#[test]
fn saves_story_at_maximum_nesting_depth() {
    let nest_step = |step| format!("{}{step}{}", "Parallel([".repeat(15), "])".repeat(15));
    let (outer_steps, inner_steps) = (nest_step("Play(inner, [])"), nest_step("Wait(9)"));
    let source = format!(
        "(scenes: {{ inner: (steps: {inner_steps}) }}, arcs: {{ A: (steps: {outer_steps}) }})"
    );
    let mut playthrough = start_story(&source);
    run_ticks(&mut playthrough, 2);
    let save = Save::from_bytes("save.ron", playthrough.to_save().to_ron().as_bytes()).unwrap();
    assert_eq!(
        Playthrough::restore(playthrough.story().clone(), &save).state(),
        playthrough.state()
    );
}

#[test]
fn rejects_truncated_or_newer_save() {
    let text = start_story(SOURCE).to_save().to_ron();
    let newer_version_text = text.replacen("version:1", "version:2", 1);
    for (text, expected_cause) in [
        (&text[..40], "save.ron:"),
        (&newer_version_text, "expected at most 1; update Picnic"),
    ] {
        let message = Save::from_bytes("save.ron", text.as_bytes())
            .unwrap_err()
            .to_string();
        assert!(message.contains(expected_cause), "{message}");
    }
}
