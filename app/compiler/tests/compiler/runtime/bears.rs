use std::collections::HashSet;

use picnic_story::{
    Gait, Input, Location, ObjectKind, Playthrough, Reach, SeededRng, Side, State, Story,
    StoryEvent,
};

use crate::support::{choose_random_input, load_bears, run_script, run_ticks};

/// Returns each player-triggered arc with the input that starts it.
fn list_arc_triggers(story: &Story) -> [(&'static str, Input); 5] {
    let find_object = |name| story.objects.find(name).unwrap();
    [
        (
            "PlayBall",
            Input::Throw(find_object("beach_ball"), find_object("Bramble")),
        ),
        (
            "SadBear",
            Input::Throw(find_object("beach_ball"), find_object("Pip")),
        ),
        (
            "WrongBall",
            Input::Throw(find_object("football"), find_object("Bramble")),
        ),
        ("Bees", Input::Shake),
        ("Honey", Input::Lay(find_object("honey"))),
    ]
}

/// Object locations reconstructed from story events alone. They diverge from the state if the
/// runtime omits or duplicates an event.
struct EventReplica {
    locations: Vec<Location>,
    is_airborne: Vec<bool>,
}

impl EventReplica {
    fn new(state: &State) -> Self {
        let locations: Vec<_> = state
            .view()
            .iter_objects()
            .map(|(_, object_state)| object_state.location)
            .collect();
        let is_airborne = vec![false; locations.len()];
        Self {
            locations,
            is_airborne,
        }
    }

    fn apply_and_verify(&mut self, playthrough: &Playthrough, events: &[StoryEvent]) {
        let (story, stage) = (playthrough.story(), playthrough.state().view());
        for event in events {
            match *event {
                StoryEvent::MovementStarted(
                    prop,
                    Gait::Throw | Gait::Lob | Gait::Hand,
                    origin,
                    _,
                ) => {
                    assert_eq!(self.locations[prop.index()], origin);
                    assert!(
                        !self.is_airborne[prop.index()],
                        "prop was thrown while already airborne"
                    );
                    self.is_airborne[prop.index()] = true;
                }
                StoryEvent::MovementFinished(object, _, destination)
                | StoryEvent::ObjectPlaced(object, destination) => {
                    self.locations[object.index()] = destination;
                    self.is_airborne[object.index()] = false;
                }
                _ => {}
            }
        }
        let mut holders = HashSet::new();
        for (prop, _) in story
            .objects
            .iter()
            .filter(|entry| entry.1.kind == ObjectKind::Prop)
        {
            let (object_state, name) = (stage.object(prop), story.objects.name(prop));
            assert_eq!(
                object_state.location,
                self.locations[prop.index()],
                "{name}"
            );
            assert_eq!(
                object_state.movement.is_some(),
                self.is_airborne[prop.index()],
                "{name}"
            );
            if let (Location::Object(holder), None) = (object_state.location, object_state.movement)
            {
                assert!(
                    holders.insert(holder),
                    "the holder of {name} already holds another prop"
                );
            }
        }
    }
}

#[test]
fn every_morning_arc_interrupts_every_other_at_any_tick() {
    let story = load_bears();
    let triggers = list_arc_triggers(&story);
    let mut transitions = HashSet::new();
    let bush = Location::Object(story.objects.find("bush").unwrap());
    let [football, pip] = ["football", "Pip"].map(|name| story.objects.find(name).unwrap());
    let side_arc_triggers = [
        ("Peekaboo", Input::Peek(bush, Side::Right)),
        ("Whisper", Input::Reach(Reach::Near)),
        ("Hiding", Input::Cover(pip)),
        ("LostBall", Input::Throw(football, pip)),
    ];
    for first_trigger in triggers
        .iter()
        .chain(&side_arc_triggers)
        .map(Some)
        .chain([None])
    {
        let mut playthrough = Playthrough::new(story.clone(), 1);
        let mut replica = EventReplica::new(playthrough.state());
        // Side arcs are enabled only after the opening has finished.
        let is_side_arc = first_trigger.is_some_and(|trigger| side_arc_triggers.contains(trigger));
        let mut events = Vec::new();
        if let Some(&("LostBall", input)) = first_trigger {
            // The football is lost only from its second throw.
            playthrough.apply_input(input, &mut events);
        }
        events.extend(run_ticks(
            &mut playthrough,
            if is_side_arc { 700 } else { 1 },
        ));
        if let Some(&(arc, input)) = first_trigger {
            playthrough.apply_input(input, &mut events);
            assert!(
                playthrough
                    .state()
                    .is_playing(story.arcs.find(arc).unwrap())
            );
        }
        replica.apply_and_verify(&playthrough, &events);
        // 900 ticks cover the slowest arc and the transition from `Opening` to `Ask`.
        for _ in 0..900 {
            for (_, second_input) in triggers {
                verify_interruption(playthrough.clone(), second_input, &mut transitions);
            }
            let events = run_ticks(&mut playthrough, 1);
            replica.apply_and_verify(&playthrough, &events);
        }
    }
    for (next_arc, _) in triggers {
        for previous_arc in story
            .arcs
            .names()
            .filter(|name| ![next_arc, "Breeze", "Show", "Dusk"].contains(name))
        {
            // No trigger interrupts `Bees`. A beach ball throw does not interrupt the ball arcs or
            // `Honey`. The football cannot be thrown while it is lost.
            let is_uninterruptible = previous_arc == "Bees"
                || matches!(
                    (next_arc, previous_arc),
                    ("PlayBall" | "SadBear", "PlayBall" | "SadBear" | "Honey")
                        | ("WrongBall", "LostBall")
                );
            let transition = (next_arc.to_owned(), previous_arc.to_owned());
            assert_eq!(
                transitions.contains(&transition),
                !is_uninterruptible,
                "{transition:?}"
            );
        }
    }
}

fn verify_interruption(
    mut playthrough: Playthrough,
    input: Input,
    transitions: &mut HashSet<(String, String)>,
) {
    let story = playthrough.story().clone();
    let get_active_arc = |playthrough: &Playthrough| {
        let mut arcs = story
            .arcs
            .iter()
            .filter(|entry| playthrough.state().is_playing(entry.0));
        let arc = arcs.next().map(|(arc, _)| story.arcs.name(arc).to_owned());
        assert!(arcs.next().is_none(), "expected at most one active arc");
        arc
    };
    let previous_arc = get_active_arc(&playthrough);
    let mut replica = EventReplica::new(playthrough.state());
    replica.is_airborne = (playthrough.state().view().iter_objects())
        .map(|(_, object_state)| object_state.movement.is_some())
        .collect();
    let mut events = Vec::new();
    playthrough.apply_input(input, &mut events);
    replica.apply_and_verify(&playthrough, &events);
    if let Some((next_arc, previous_arc)) = get_active_arc(&playthrough)
        .zip(previous_arc)
        .filter(|(a, b)| a != b)
    {
        // Any active speech or motion must have been started by the new arc or by the input.
        let stage = playthrough.state().view();
        if let Some(speech) = stage.speech() {
            assert!(events.contains(&StoryEvent::LineStarted(speech.speaker, speech.line)));
        }
        for motion in stage
            .iter_objects()
            .filter_map(|(_, object_state)| object_state.movement)
        {
            assert!(motion.timer.progress(0.0) == 0.0 || motion.gait == Gait::Lob);
        }
        transitions.insert((next_arc, previous_arc));
    }
    for _ in 0..45 {
        let events = run_ticks(&mut playthrough, 1);
        replica.apply_and_verify(&playthrough, &events);
    }
}

#[test]
fn fast_forward_matches_single_ticks() {
    let story = load_bears();
    let mut rng = fastrand::Rng::with_seed(9);
    for seed in 0..20 {
        let mut ticked_playthrough = Playthrough::new(story.clone(), seed);
        let (mut skipped_state, mut story_rng) = (State::new(&story), SeededRng::new(seed));
        for _ in 0..40 {
            let (ticks, input) = (rng.u32(..200), choose_random_input(&story, &mut rng));
            let (mut ticked_events, mut events) =
                (run_ticks(&mut ticked_playthrough, ticks), Vec::new());
            ticked_playthrough.apply_input(input, &mut ticked_events);
            skipped_state.advance_ticks(&story, ticks, &mut story_rng, &mut events);
            skipped_state.apply_input(&story, input, &mut story_rng, &mut events);
            assert_eq!(
                (&skipped_state, events),
                (ticked_playthrough.state(), ticked_events)
            );
        }
    }
}

#[test]
fn dialogue_depends_on_earlier_arcs() {
    let run_steps = |steps: &str| {
        run_script(Playthrough::new(load_bears(), 1), steps)
            .unwrap()
            .concat()
    };
    let bee_steps = "Do(Shake), Do(Draw(flower)), Playing(Ask),";
    for (earlier_steps, later_steps, expected_text) in [
        (bee_steps, "Do(Lay(honey))", "forgive those bees"),
        (bee_steps, "Do(Shake)", "Not again! Run!"),
        (
            "Do(Throw(football, Pip)), Playing(Opening),",
            "Do(Throw(beach_ball, Bramble))",
            "not spots",
        ),
        (
            "Do(Throw(beach_ball, Pip)), Until(playing),",
            "Do(Lay(honey))",
            "Best day ever",
        ),
        (
            "Do(Lay(honey)), Do(Press(honey)), Playing(Ask),",
            "Do(Lay(honey))",
            "It's back",
        ),
    ] {
        assert!(
            run_steps(&format!("{earlier_steps} {later_steps}")).contains(expected_text),
            "{expected_text}"
        );
        assert!(
            !run_steps(later_steps).contains(expected_text),
            "{expected_text}"
        );
    }
}

#[test]
fn interrupted_honey_arc_resumes_without_repeating_lines() {
    let steps = "Do(Lay(honey)), Speaks(Bramble), Wait(4), Do(Throw(football, Pip)), Ends";
    let transcript = run_script(Playthrough::new(load_bears(), 1), steps)
        .unwrap()
        .concat();
    for line in ["better than a ball", "Sticky right up", "where were we"] {
        assert_eq!(transcript.matches(line).count(), 1, "{line}");
    }
}
