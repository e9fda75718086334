//! Runs simulated players over many seeds. The player crate's tests do the same through the UI.

use std::collections::BTreeSet;

use picnic_story::{HintLevel, Input, Location, Playthrough, Story, StoryEvent};

use crate::support::{HintSession, load_bears};

fn list_arc_names(story: &Story) -> BTreeSet<String> {
    story.arcs.names().map(str::to_owned).collect()
}

fn list_started_arcs(session: &HintSession) -> BTreeSet<String> {
    let get_started_arc = |event: &StoryEvent| match *event {
        StoryEvent::ArcStarted(arc) => Some(session.story.arcs.name(arc).to_owned()),
        StoryEvent::ArcFailed(..) => panic!("{event:?}"),
        _ => None,
    };
    session.events.iter().filter_map(get_started_arc).collect()
}

#[test]
fn following_hints_reaches_every_arc_and_ending() {
    for seed in 0..12 {
        let min_hint_level = [
            HintLevel::Mention,
            HintLevel::Demonstrate,
            HintLevel::OfferTap,
        ][seed as usize % 3];
        let mut session = HintSession::new(load_bears(), seed);
        // The first play follows the characters' requests, and the second tours the other arcs.
        for _ in 0..2 {
            let history = session.playthrough.compute_next_history();
            session.playthrough = Playthrough::with_history(session.story.clone(), seed, history);
            while !session.has_ended() {
                session.run_seconds(0.5);
                let hint = session.hint_engine.hint();
                if let Some(hint) = hint.filter(|hint| hint.level >= min_hint_level) {
                    session.send_input(hint.action.input);
                }
                assert!(
                    session.elapsed_seconds() < 15.0 * 60.0,
                    "{}",
                    session.format_transcript()
                );
            }
        }
        assert_eq!(
            list_started_arcs(&session),
            list_arc_names(&session.story),
            "{}",
            session.format_transcript()
        );
    }
}

#[test]
fn random_taps_reach_every_arc_and_ending() {
    let story = load_bears();
    let mut rng = fastrand::Rng::with_seed(2);
    let mut started_arcs = BTreeSet::new();
    // One hint engine observes every play, as in the app.
    let mut session = HintSession::new(story.clone(), 0);
    for seed in 0..40 {
        session.playthrough = Playthrough::new(story.clone(), seed);
        session.events.clear();
        while !session.has_ended() {
            session.run_seconds(14.0 * rng.f32());
            // The simulated player taps a hint's button in preference to a random object.
            match session.hint_engine.hint() {
                Some(hint)
                    if hint.level == HintLevel::OfferTap && hint.action.tap_target.is_none() =>
                {
                    session.send_input(hint.action.input);
                }
                _ => {
                    let visible_objects: Vec<_> =
                        (session.playthrough.state().view().iter_objects())
                            .filter(|(_, object_state)| object_state.location != Location::Away)
                            .map(|(object, _)| object)
                            .collect();
                    let object = rng.choice(visible_objects).unwrap();
                    (0..rng.u8(1..3)).for_each(|_| session.send_tap(Input::Tap(object)));
                }
            }
            assert!(
                session.elapsed_seconds() < 60.0 * 60.0,
                "{}",
                session.format_transcript()
            );
        }
        started_arcs.extend(list_started_arcs(&session));
    }
    assert_eq!(started_arcs, list_arc_names(&story));
}

#[test]
fn hints_reach_ending_after_random_inputs() {
    let story = load_bears();
    let mut rng = fastrand::Rng::with_seed(3);
    for seed in 0..25 {
        let mut session = HintSession::new(story.clone(), seed);
        for _ in 0..rng.u8(..20) {
            session.run_seconds(12.0 * rng.f32());
            session.send_input(crate::support::choose_random_input(&story, &mut rng));
        }
        session.hint_engine.is_seated = rng.bool();
        while !session.has_ended() {
            session.run_seconds(1.0);
            session
                .hint_engine
                .hint()
                .inspect(|hint| session.send_input(hint.action.input));
            assert!(
                session.elapsed_seconds() < 15.0 * 60.0,
                "{}",
                session.format_transcript()
            );
        }
    }
}
