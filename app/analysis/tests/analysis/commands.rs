//! Tests designer commands and the recording of playthroughs as scripts.

use picnic_analysis::inspect;
use picnic_compiler::{Command, compile_script, record_script};
use picnic_story::{Playthrough, ScriptRunner, ScriptStatus, StoryEvent};

use crate::support::{
    assert_in_order, load_bears, load_built_in_story, run_source, run_ticks, start_play,
    start_story,
};

fn execute_command(playthrough: &mut Playthrough, command: &str) -> Vec<StoryEvent> {
    let mut events = Vec::new();
    Command::from(command.to_owned())
        .execute(playthrough, &mut events)
        .unwrap();
    events
}

#[test]
fn jump_to_every_arc_runs_without_failure() {
    for name in ["bears", "stuck-kite", "dominoes", "honey-heist"] {
        let story = load_built_in_story(name);
        let mut playthrough = Playthrough::new(story.clone(), 3);
        for (arc, _) in story.arcs.iter() {
            let (name, mut events) = (story.arcs.name(arc), run_ticks(&mut playthrough, 1));
            Command::jump_to(name)
                .execute(&mut playthrough, &mut events)
                .unwrap();
            assert!(events.contains(&StoryEvent::ArcStarted(arc)), "{name}");
            let later_events = run_ticks(&mut playthrough, 90);
            assert!(
                !later_events.iter().any(|event| matches!(
                    event,
                    StoryEvent::ArcFailed(..) | StoryEvent::StepSkipped(_)
                )),
                "{name}: {later_events:?}"
            );
        }
    }
}

#[test]
fn jump_reaches_every_kite_beat() {
    let story = load_built_in_story("stuck-kite");
    for (beat, _) in story.beats.iter() {
        let (mut playthrough, mut events) = (Playthrough::new(story.clone(), 0), Vec::new());
        Command::jump_to(story.beats.name(beat))
            .execute(&mut playthrough, &mut events)
            .unwrap();
        assert!(
            events.contains(&StoryEvent::BeatEntered(beat)),
            "{}",
            story.beats.name(beat)
        );
    }
}

#[test]
fn jump_uses_state_reachable_by_input() {
    let mut playthrough = Playthrough::new(load_bears(), 0);
    execute_command(&mut playthrough, "Jump(PlayBall)");
    let ball = playthrough.story().objects.find("beach_ball").unwrap();
    assert!(playthrough.state().view().object(ball).movement.is_some());
}

#[test]
fn jump_forces_unreachable_target() {
    let mut playthrough = start_story(
        "(arcs: { Wet: (when: All([Is(weather, rain), AtLeast(count, 2)]), steps: Say(Ann, \"Drip.\")), Dry: (steps: Act(Ann, wave)) })",
    );
    execute_command(&mut playthrough, "Jump(Wet)");
    assert!(
        playthrough
            .state()
            .is_playing(playthrough.story().arcs.find("Wet").unwrap())
    );

    let text = "Dialogue: Talk\nStarts: at the beginning\nAnn: One.\nIf count is 3: Go to: Far\nAnn: Two.\nThe end\nBeat: Far\nBob: Three.";
    let mut playthrough = start_play("()", text);
    execute_command(&mut playthrough, "Jump(Far)");
    let speech = playthrough.state().view().speech().unwrap();
    assert_eq!(playthrough.story().line_text(speech.line), "Three.");
}

#[test]
fn invalid_command_reports_error_and_preserves_state() {
    let mut playthrough =
        start_story("(arcs: { Top: (steps: Act(Ann, wave)), Under: (steps: Act(Ann, wave)) })");
    run_ticks(&mut playthrough, 2);
    let initial_state = playthrough.state().clone();
    for (command, expected_cause) in [
        ("Jump(Tpo)", "did you mean `Top`?"),
        (
            "Jump(Under)",
            "cannot jump to `Under`: no input sequence that starts it was found",
        ),
        ("Change(Walk(Ann, there))", "a change must be instantaneous"),
        (
            "Do(Tile(\"Ann | Bob\"))",
            "the tile [Ann | Bob] cannot be laid now",
        ),
        ("Do(", "error"),
        ("", "empty"),
    ] {
        let error = Command::from(command.to_owned())
            .execute(&mut playthrough, &mut Vec::new())
            .unwrap_err();
        assert!(error.to_string().contains(expected_cause), "{error}");
        assert_eq!(*playthrough.state(), initial_state);
    }
}

#[test]
fn script_changes_facts_and_waits_for_line() {
    let source = "(arcs: { Wet: (when: Is(weather, rain), steps: [Say(Ann, \"Drip.\"), Say(Ann, \"Drop.\"), Set(weather, sun)]) })";
    let lines = run_source(
        source,
        "Change(Set(weather, rain)), Says(Ann, \"Drop.\"), Do(Shake)",
    );
    assert_in_order(
        &lines,
        &["Wet begins", "Drip.", "Drop.", "shakes the phone"],
    );
}

#[test]
fn interrupted_throw_is_not_repeated() {
    let source = "(arcs: { Fuss: (when: alarm, steps: [Act(Ann, wave), Set(alarm, false)]),
        Game: (interrupted: Resume, steps: [Throw(Ann, ball, Bob), Say(Bob, \"Got it.\"), End(caught)]) })";
    let lines = run_source(source, "Wait(0.5), Do(Shake), Ends");
    assert_in_order(
        &lines,
        &["Bob catches ball", "Game resumes", "Got it.", "caught"],
    );
}

#[test]
fn recorded_script_reproduces_playthrough() {
    for (name, seed) in ["bears", "stuck-kite", "dominoes", "honey-heist"]
        .into_iter()
        .flat_map(|name| (0..4).map(move |seed| (name, seed)))
    {
        let (story, mut rng) = (load_built_in_story(name), fastrand::Rng::with_seed(seed));
        let (mut playthrough, mut commands) = (Playthrough::new(story.clone(), seed), Vec::new());
        for _ in 0..14 {
            run_ticks(
                &mut playthrough,
                *rng.choice(&[1, 2, 40, 300, 700]).unwrap(),
            );
            for _ in 0..rng.usize(1..3) {
                let facts = inspect::list_facts(&story, playthrough.state());
                let fact = rng.choice(&facts).unwrap();
                let change = rng
                    .choice(fact.get_allowed_values(&story))
                    .map(|value| fact.create_set_command(&story, value));
                let input = rng
                    .choice(playthrough.state().list_effective_inputs(&story))
                    .map(|input| Command::from_input(&story, input));
                for command in if rng.usize(..8) == 0 { change } else { input }.into_iter() {
                    command.execute(&mut playthrough, &mut Vec::new()).unwrap();
                    commands.push((playthrough.tick_count(), command));
                }
            }
        }
        let text = record_script(
            &story,
            (seed, &Default::default()),
            &commands,
            playthrough.tick_count(),
        )
        .unwrap();
        let mut runner =
            ScriptRunner::new(compile_script(&story, "kept.ron", text.as_bytes()).unwrap());
        let mut replay = Playthrough::new(story.clone(), 12345);
        while runner.tick(&mut replay, &mut Vec::new()).unwrap() == ScriptStatus::Running {}
        assert!(replay.state() == playthrough.state(), "{name}: {text}");
    }
}
