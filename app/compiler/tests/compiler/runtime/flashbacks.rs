//! Tests `Remember` and `Flashback`.

use std::sync::Arc;

use picnic_story::{Location, Playthrough, StoryEvent};

use crate::support::{
    assert_in_order, assert_saves_round_trip, choose_random_input, extract_spoken_text, find_tick,
    load_story, run_source, run_ticks, start_story,
};

const SOURCE: &str = r#"(
    memories: [then], spots: { far: (0, 4) }, characters: { Cy: (toy: blob, at: here) },
    scenes: { toss: (roles: { who: Character }, steps: [
        Repeat(4, Chance([(1, Say(Ann, "Heads")), (1, Say(Ann, "Tails"))])),
        Throw(Ann, ball, who), Add(count, 1), Feel(Ann, sad),
    ]) },
    arcs: {
        Alarm: (when: alarm, steps: [Say(Ann, "Oh"), Set(alarm, false)]),
        Tale: (interrupted: Resume, steps: [
            Remember(then, toss, [Bob]), Put(ball, Away), Say(Bob, "Remember?"),
            Flashback(then), Say(Bob, "Now"), End(done),
        ]),
        Stroll: (steps: [Walk(Cy, far), Until(alarm)]),
    },
)"#;

#[test]
fn flashback_replays_events_and_preserves_state() {
    let (story, mut toss_sequences) = (Arc::new(load_story(SOURCE).unwrap()), Vec::new());
    let [ann, ball, cy] = ["Ann", "ball", "Cy"].map(|name| story.objects.find(name).unwrap());
    let is_toss = |event: &StoryEvent| matches!(event, StoryEvent::LineStarted(speaker, _) if *speaker == ann);
    for seed in 0..6 {
        let (mut playthrough, mut original_events, mut replayed_events) =
            (Playthrough::new(story.clone(), seed), vec![], vec![]);
        let mut previous_playthrough = playthrough.clone();
        while !playthrough.state().view().is_flashback() {
            previous_playthrough = playthrough.clone();
            playthrough.tick(&mut original_events);
        }
        let flashback_view = playthrough.state().view();
        assert_eq!(
            (
                flashback_view.object(ball).location,
                flashback_view.object(ann).mood
            ),
            (Location::Object(ann), None)
        );
        while playthrough.state().view().is_flashback() {
            playthrough.tick(&mut replayed_events);
        }
        original_events.retain(is_toss);
        replayed_events.retain(is_toss);
        assert_eq!(original_events, replayed_events);
        toss_sequences.push(original_events);

        // The concurrent walk advanced only in the tick in which the flashback started.
        let (view_before, view_after) = (
            previous_playthrough.state().view(),
            playthrough.state().view(),
        );
        let get_walk_progress = |view: picnic_story::StateView, extra_ticks| {
            view.object(cy)
                .movement
                .unwrap()
                .timer
                .progress(extra_ticks)
        };
        assert_eq!(
            get_walk_progress(view_before, 1.0),
            get_walk_progress(view_after, 0.0)
        );
        assert_eq!(
            [view_before.object(ball), view_before.object(ann)],
            [view_after.object(ball), view_after.object(ann)]
        );
        assert!(playthrough.to_save().to_ron().contains(r#""count":"1""#));
        assert!(run_ticks(&mut playthrough, 60).contains(&StoryEvent::StoryEnded("done".into())));
    }
    assert!(
        toss_sequences
            .iter()
            .any(|sequence| *sequence != toss_sequences[0])
    );
}

#[test]
fn handled_input_ends_flashback() {
    let lines = run_source(
        SOURCE,
        "Flashback, Wait(1), Do(Tap(Bob)), Wait(1), Do(Shake)",
    );
    assert_eq!(
        find_tick(&lines, "present"),
        find_tick(&lines, "Flashback: then") + 60
    );
    let expected_order = [
        "in vain",
        "present",
        "Ann: Oh",
        "Tale resumes",
        "Flashback: then",
        "present",
        "Now",
    ];
    assert_in_order(&lines, &expected_order);
}

#[test]
fn missing_memory_fails_and_endless_flashback_times_out() {
    let format_source = |steps: &str| {
        format!(
            r#"(memories: [then], scenes: {{ it: (steps: {steps}) }}, arcs: {{ Tale: (steps: [
                Selector([Flashback(then), Say(Ann, "Nothing")]),
                Race([Remember(then, it, []), Wait(0.5)]), Flashback(then), End(done),
            ]) }})"#
        )
    };
    for (steps, seconds) in [("Until(alarm)", 1), ("Forever(Act(Bob, wave))", 120)] {
        let lines = run_source(&format_source(steps), "");
        assert_eq!(extract_spoken_text(&lines), "Nothing");
        assert_eq!(
            (find_tick(&lines, "done") - find_tick(&lines, "then")) / 30,
            seconds
        );
    }
}

#[test]
fn save_round_trips_before_and_during_flashback() {
    assert_saves_round_trip(start_story(SOURCE), 500, |_| None);
    let mut rng = fastrand::Rng::with_seed(1);
    assert_saves_round_trip(start_story(SOURCE), 900, |playthrough| {
        (rng.u8(..150) == 0).then(|| choose_random_input(playthrough.story(), &mut rng))
    });
}
