use picnic_story::{Input, Location};

use crate::support::{run_source, run_ticks, start_story};

fn run_interrupted_arc(mode: &str) -> Vec<String> {
    let source = format!(
        r#"(arcs: {{
        Alarm: (when: alarm, steps: [Say(Ann, "Oh"), Set(alarm, false)]),
        Chat: (interrupted: {mode}, steps: [Say(Ann, "Aa"), Say(Ann, "Bb"), End(done)]),
    }})"#
    );
    run_source(&source, "Speaks(Ann), Speaks(Ann), Wait(0.2), Do(Shake)")[4..].to_vec()
}

#[test]
fn interrupted_arc_resumes_at_halted_step() {
    let expected = [
        "35 == Chat is interrupted",
        "35 == Alarm begins",
        "35 Ann: Oh",
        "63 == Alarm is over",
        "63 == Chat resumes",
        "63 Ann: Bb",
        "91 == The end: done",
    ];
    assert_eq!(run_interrupted_arc("Resume"), expected);
}

#[test]
fn interrupted_arc_restarts_in_restart_mode() {
    assert_eq!(
        run_interrupted_arc("Restart")[4..6],
        ["63 == Chat begins", "63 Ann: Aa"]
    );
}

#[test]
fn disjoint_arcs_run_concurrently_and_serialize_speech() {
    let source = r#"(arcs: {
        Hers: (steps: [Say(Ann, "Aa"), Until(alarm)]),
        His: (steps: [Act(Bob, wave), Until(alarm)]),
        Its: (steps: [Say(cake, "Cc"), Until(alarm)]),
        Both: (steps: Say(Bob, "Never")),
    })"#;
    let expected = [
        "1 == Hers begins",
        "1 == His begins",
        "1 == Its begins",
        "1 Ann: Aa",
        "1 Bob does wave",
        "29 cake: Cc",
    ];
    assert_eq!(run_source(source, ""), expected);
}

#[test]
fn arc_claims_objects_bound_to_scene_roles() {
    let source = r#"(
        scenes: { wave: (roles: { who: Character }, steps: Act(who, wave)) },
        arcs: {
            High: (steps: [Until(alarm), Play(wave, [Bob])]),
            His: (steps: Act(Bob, wave)),
            Hers: (steps: [Face(Ann, Bob), Until(alarm)]),
        })"#;
    assert_eq!(
        run_source(source, ""),
        ["1 == High begins", "1 == Hers begins"]
    );
}

#[test]
fn arc_halts_immediately_when_condition_fails() {
    let mut playthrough = start_story(
        r#"(arcs: { Calm: (when: Not(alarm), steps: Parallel([
            Throw(Ann, ball, Bob), Say(Ann, "(wave) A long, long line"), Walk(Bob, here),
        ])) })"#,
    );
    run_ticks(&mut playthrough, 20);
    playthrough.apply_input(Input::Shake, &mut Vec::new());
    let (story, stage) = (playthrough.story(), playthrough.state().view());
    let [ball, bob] = ["ball", "Bob"].map(|name| story.objects.find(name).unwrap());
    assert_eq!(stage.find_held_prop(bob), Some(ball));
    assert_eq!(
        stage.object(bob).location,
        Location::Spot(story.spots.find("there").unwrap())
    );
    assert_eq!(playthrough.state().ticks_until_event(), None);
}

#[test]
fn restarting_arc_blocks_lower_priority_arc() {
    let source = r#"(arcs: { Loop: (steps: Act(Ann, wave)), Low: (steps: Say(Ann, "Never")) })"#;
    assert!(!run_source(source, "Wait(5)").concat().contains("Low"));
}

#[test]
fn mutually_triggering_arcs_do_not_hang_tick() {
    let mut playthrough = start_story(
        "(arcs: {
            On: (when: Not(alarm), steps: Set(alarm, true)),
            Off: (when: alarm, steps: Set(alarm, false)),
        })",
    );
    assert!(run_ticks(&mut playthrough, 3).len() < 500);
    assert_eq!(playthrough.state().ticks_until_event(), Some(1));
}

#[test]
fn relevant_inputs_exclude_impossible_inputs() {
    let mut playthrough = start_story(
        "(reactions: [
            (on: [Throw(cake, Ann), Throw(ball, Bob)]),
            (on: Tap(Bob), when: Is(weather, rain)),
        ], arcs: { Main: (steps: [Until(Holds(Ann, cake)), End(fed)]) })",
    );
    let story = playthrough.story().clone();
    let [cake, ann] = ["cake", "Ann"].map(|name| story.objects.find(name).unwrap());
    let throw_input = Input::Throw(cake, ann);
    assert_eq!(
        playthrough.state().list_effective_inputs(&story),
        [Input::Shake, throw_input]
    );
    playthrough.apply_input(throw_input, &mut Vec::new());
    assert_eq!(
        playthrough.state().list_effective_inputs(&story),
        [Input::Shake]
    );
    run_ticks(&mut playthrough, 30);
    assert_eq!(playthrough.state().ending(&story), Some("fed"));
    assert_eq!(playthrough.state().list_effective_inputs(&story), []);
}
