//! Tests the Honey Heist's size, plot variety, requests, memory and termination under random input.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use picnic_compiler::{compile_script, compile_story};
use picnic_story::{
    HintLevel, Input, ObjectKind, PlayHistory, Playthrough, Save, ScriptRunner, SeededRng, State,
    Story, StoryEvent, TICKS_PER_SECOND,
};

use crate::support::{
    HintSession, assert_in_order, assert_saves_round_trip, find_tick, get_story_directory,
    load_built_in_story, read_story_files, run_ticks,
};

const STORY_NAME: &str = "honey-heist";
const LEAD_CHARACTERS: [&str; 3] = ["Bramble", "Pip", "Juno"];
const MAX_TICKS: u32 = 30 * 60 * TICKS_PER_SECOND;

/// Loads the story with a `Check` of its `needs` prepended to each event, which verifies
/// preconditions independently of the planner.
fn load_with_precondition_checks(format_condition: fn(&str) -> String) -> Story {
    let (mut files, mut counts) = (read_story_files(STORY_NAME), [0, 0]);
    for (_, bytes) in files.iter_mut().filter(|file| file.0.ends_with(".ron")) {
        let (mut text, mut preconditions) = (String::new(), None);
        for line in str::from_utf8(bytes).unwrap().lines() {
            let trimmed_line = line.trim();
            counts[0] += line.matches("needs:").count();
            preconditions = trimmed_line
                .strip_prefix("needs:")
                .map(format_condition)
                .or(preconditions);
            match preconditions.take_if(|_| trimmed_line.starts_with("steps: [")) {
                Some(preconditions) => {
                    text += &line.replacen('[', &format!("[Check({preconditions}), "), 1);
                    counts[1] += 1;
                }
                None => text += line,
            }
            text += "\n";
        }
        *bytes = text.into_bytes();
    }
    assert!(counts[0] == counts[1] && counts[0] > 20, "{counts:?}");
    compile_story(
        STORY_NAME,
        files.iter().map(|(path, bytes)| (&**path, &**bytes)),
    )
    .unwrap()
}

/// Sends `random_input_count` random inputs, then only answers choices. Returns the story events.
fn run_random_game(story: &Story, seed: u64, mut random_input_count: u32) -> Vec<StoryEvent> {
    let (mut state, mut story_rng, mut events) =
        (State::new(story), SeededRng::new(seed), Vec::new());
    let (mut rng, mut ticks) = (fastrand::Rng::with_seed(seed), 0);
    while state.ending(story).is_none() && ticks < MAX_TICKS {
        let max_pause = if rng.bool() { 20 } else { 500 };
        let pause = rng.u32(..max_pause);
        state.advance_ticks(story, pause, &mut story_rng, &mut events);
        ticks += pause;
        let choices = state
            .view()
            .choices()
            .iter()
            .map(|&choice| Input::Choose(choice));
        let inputs = match random_input_count {
            0 => choices.collect(),
            _ => state.list_effective_inputs(story),
        };
        random_input_count = random_input_count.saturating_sub(1);
        if let Some(input) = rng.choice(inputs) {
            state.apply_input(story, input, &mut story_rng, &mut events);
        }
    }
    events
}

fn is_failure(event: &StoryEvent) -> bool {
    matches!(
        event,
        StoryEvent::StepSkipped(_) | StoryEvent::ArcFailed(..) | StoryEvent::PlanComputed(None)
    )
}

fn list_descriptions(story: &Story, events: &[StoryEvent]) -> Vec<String> {
    Vec::from_iter(
        events
            .iter()
            .filter_map(|event| event.format_description(story)),
    )
}

fn find_ending(events: &[StoryEvent]) -> Option<String> {
    events.iter().find_map(|event| match event {
        StoryEvent::StoryEnded(name) => Some(name.clone()),
        _ => None,
    })
}

#[test]
fn object_count_matches_published_example() {
    let story = load_built_in_story(STORY_NAME);
    let actors = story
        .objects
        .iter()
        .filter(|entry| entry.1.kind == ObjectKind::Character);
    assert_eq!((story.objects.iter().count(), actors.count()), (65, 19));
}

#[test]
fn hundred_seeds_give_thirty_distinct_plots() {
    let story = load_built_in_story(STORY_NAME);
    let get_lead_event = |event: StoryEvent| match event {
        StoryEvent::ActionStarted(planner_event, cast)
            if cast
                .iter()
                .any(|&location| LEAD_CHARACTERS.contains(&story.location_name(location))) =>
        {
            Some(planner_event)
        }
        _ => None,
    };
    let collect_plot = |seed| {
        BTreeSet::from_iter(
            run_random_game(&story, seed, 0)
                .into_iter()
                .filter_map(get_lead_event),
        )
    };
    let plots: BTreeSet<_> = (0..100).map(collect_plot).collect();
    println!("{} plots", plots.len());
    assert!(plots.len() >= 30, "{plots:?}");
}

#[test]
fn random_games_finish_and_satisfy_preconditions() {
    let story = load_with_precondition_checks(|preconditions| format!("All({preconditions})"));
    let (mut endings, mut foiled_count, mut choice_count) = (BTreeSet::new(), 0, 0);
    for seed in 0..1000 {
        let events = run_random_game(&story, seed, 5 + seed as u32 % 40);
        let format_transcript = || list_descriptions(&story, &events).join("\n");
        let failure = events.iter().find(|event| is_failure(event));
        assert!(
            failure.is_none(),
            "seed {seed}: {failure:?}\n{}",
            format_transcript()
        );
        endings.insert(
            find_ending(&events).unwrap_or_else(|| panic!("seed {seed}:\n{}", format_transcript())),
        );
        foiled_count += events
            .iter()
            .filter(|event| matches!(event, StoryEvent::ActionAborted(_)))
            .count();
        choice_count += events
            .iter()
            .filter(|event| matches!(event, StoryEvent::InputHandled(Input::Choose(_))))
            .count();
    }
    println!("{endings:?}, {foiled_count} foiled, {choice_count} chosen");
    assert!(endings.len() >= 5 && foiled_count > 50 && choice_count > 500);

    let negated_story =
        load_with_precondition_checks(|preconditions| format!("Not(All({preconditions}))"));
    let mut playthrough = Playthrough::new(Arc::new(negated_story), 1);
    assert!(run_ticks(&mut playthrough, 3000).iter().any(is_failure));
}

#[test]
fn repeated_tray_taps_do_not_prevent_ending() {
    for (seed, pause) in [0.2, 1.0, 2.5, 4.0].into_iter().enumerate() {
        let mut session = HintSession::new(load_built_in_story(STORY_NAME), seed as u64);
        let mut pictures = ["sillier", "kinder", "shorter"].into_iter().cycle();
        while !session.has_ended() {
            session.send_tap(Input::Tap(session.find_object(pictures.next().unwrap())));
            session.run_seconds(pause);
            // Otherwise each request would add its timeout to the elapsed time.
            let inputs = session
                .playthrough
                .state()
                .list_effective_inputs(&session.story);
            let requested_input = inputs.into_iter().find(|input| {
                matches!(
                    input,
                    Input::Closer | Input::Draw(_) | Input::Peek(..) | Input::Stare(..)
                )
            });
            if let Some(input) = requested_input {
                session.send_input(input);
            }
            assert!(
                session.elapsed_seconds() < 10.0 * 60.0,
                "a tap every {pause} s"
            );
        }
        println!("a tap every {pause} s: {} s", session.elapsed_seconds());
        assert!(
            session
                .format_transcript()
                .matches("Wibble wobble!")
                .count()
                > 3
        );
    }
}

#[test]
fn save_round_trips_on_every_tick() {
    let mut rng = fastrand::Rng::with_seed(3);
    assert_saves_round_trip(
        Playthrough::new(load_built_in_story(STORY_NAME), 3),
        4000,
        |playthrough| {
            let input = rng.choice(
                playthrough
                    .state()
                    .list_effective_inputs(playthrough.story()),
            );
            input.filter(|_| rng.u8(..200) == 0)
        },
    );
}

fn run_script(script: &str) -> Vec<String> {
    let story = load_built_in_story(STORY_NAME);
    let bytes =
        std::fs::read(get_story_directory(STORY_NAME).join("scripts").join(script)).unwrap();
    let runner = ScriptRunner::new(compile_script(&story, script, &bytes).unwrap());
    let (mut playthrough, mut lines) = (Playthrough::new(story.clone(), 0), Vec::new());
    let record_event = |_, event: &StoryEvent| {
        assert!(!is_failure(event), "{event:?}");
        lines.extend(event.format_description(&story));
    };
    runner.run_to_end(&mut playthrough, record_event).unwrap();
    assert!(playthrough.state().ending(&story).is_some());
    lines
}

#[test]
fn scripts_cover_both_modes_replanning_and_flashback() {
    let count_lines =
        |lines: &[String], text: &str| lines.iter().filter(|line| line.contains(text)).count();
    let generative_lines = run_script("generative.ron");
    assert!(count_lines(&generative_lines, "chooses") >= 5);
    let intervention_lines = run_script("intervention.ron");
    assert!(
        count_lines(&intervention_lines, "chooses") == 1
            && count_lines(&intervention_lines, "Event:") > 5
    );
    assert!(count_lines(&intervention_lines, "The plan leads") > 3);
    assert_in_order(&run_script("flashback.ron"), &["Back in the present"]);
}

fn run_steps(history: &PlayHistory, seed: u64, steps: &str) -> Vec<String> {
    let story = load_built_in_story(STORY_NAME);
    let playthrough = Playthrough::with_history(story, seed, history.clone());
    crate::support::run_script(playthrough, steps).unwrap()
}

fn create_history(last_time: &str) -> PlayHistory {
    PlayHistory {
        variables: [("last_time".into(), last_time.into())].into(),
        ..PlayHistory::default()
    }
}

#[test]
fn every_ending_is_stored_and_mentioned_in_a_shorter_opening() {
    let story = load_built_in_story(STORY_NAME);
    let mut histories = BTreeMap::new();
    for seed in 0..200 {
        let mut playthrough = Playthrough::new(story.clone(), seed);
        run_ticks(&mut playthrough, 1);
        if let Some(name) =
            [None, Some("sillier"), Some("kinder"), Some("shorter")][seed as usize % 4]
        {
            let picture = story.objects.find(name).unwrap();
            playthrough.apply_input(Input::Tap(picture), &mut Vec::new());
        }
        run_ticks(&mut playthrough, 10 * 60 * TICKS_PER_SECOND);
        let ending = playthrough.state().ending(&story).unwrap().to_owned();
        histories.insert(ending, playthrough.compute_next_history());
        if histories.len() == story.endings.iter().count() {
            break;
        }
    }
    let steps = r#"Says(Juno, "Bring the phone close, and I'll whisper the plan."), Do(Phone(Closer)), Until(plotting)"#;
    let get_opening_ticks = |lines: &[String]| {
        let plan_line = lines.iter().find(|line| line.contains("The plan leads"));
        find_tick(lines, plan_line.unwrap())
    };
    let first_lines = run_steps(&PlayHistory::default(), 0, steps);
    assert!(!first_lines.concat().contains("Last time"));
    histories.insert("unfinished".into(), create_history("unfinished"));
    for (ending, mention) in [
        ("forgiven", "said sorry"),
        ("rewarded", "bedtime story"),
        ("party", "party"),
        ("breakfast", "breakfast"),
        ("shared", "shared"),
        ("hired", "got a job"),
        ("swapped", "sandwiches"),
        ("unfinished", "off to get some honey"),
    ] {
        let lines = run_steps(&histories[ending], 0, steps);
        assert_in_order(&lines, &["You're back! Hello again!"]);
        let memory_line = lines.iter().find(|line| line.contains("Last time"));
        assert!(memory_line.unwrap().contains(mention), "{memory_line:?}");
        assert!(
            3 * get_opening_ticks(&lines) < 2 * get_opening_ticks(&first_lines),
            "{ending}"
        );
    }
}

#[test]
fn false_promise_is_confessed_if_and_only_if_it_was_made() {
    let story = load_built_in_story(STORY_NAME);
    let mut endings = BTreeSet::new();
    for seed in 0..200 {
        let events = run_random_game(&story, seed, seed as u32 % 30);
        let transcript = list_descriptions(&story, &events).join("\n");
        let is_promised = transcript.contains("We promise.");
        assert_eq!(
            transcript.contains("That was a fib, Dozy."),
            is_promised,
            "seed {seed}"
        );
        let ending = find_ending(&events).unwrap();
        // Only the bedtime story earns Dozy's gratitude.
        assert!(
            ending != "rewarded" || transcript.contains("Sleep tight, Dozy."),
            "seed {seed}"
        );
        endings.extend(is_promised.then_some(ending));
    }
    assert!(endings.len() >= 4, "{endings:?}");
}

#[test]
fn kind_plot_has_no_false_promise() {
    let count_promises = |steps: &str| {
        let run_game = |seed| run_steps(&PlayHistory::default(), seed, steps).concat();
        (0..30)
            .filter(|&seed| run_game(seed).contains("We promise."))
            .count()
    };
    assert!(count_promises("Ends") > 0);
    assert_eq!(count_promises("Do(Tap(kinder)), Ends"), 0);
}

#[test]
fn every_play_has_five_kinds_of_request_that_offer_a_tap() {
    let story = load_built_in_story(STORY_NAME);
    for (seed, picture) in (0..).zip(["sillier", "kinder", "shorter", "shorter"]) {
        let history = create_history(["never", "party"][seed as usize % 2]);
        let mut session = HintSession::new(story.clone(), seed);
        session.playthrough = Playthrough::with_history(story.clone(), seed, history);
        session.send_tap(Input::Tap(session.find_object(picture)));
        let mut offered_inputs = Vec::new();
        while !session.has_ended() {
            session.tick();
            let hint = session.hint_engine.hint();
            if let Some(hint) = hint.filter(|hint| hint.level == HintLevel::OfferTap) {
                offered_inputs.push(hint.action.input);
                session.send_input(hint.action.input);
            }
            assert!(session.elapsed_seconds() < 10.0 * 60.0);
        }
        offered_inputs.retain(|input| !matches!(input, Input::Stare(..)));
        assert!(
            matches!(
                offered_inputs[..],
                [
                    Input::Closer,
                    Input::Draw(_),
                    Input::Peek(..),
                    Input::Shake,
                    Input::Press(_)
                ]
            ),
            "{picture}: {offered_inputs:?}"
        );
        assert_in_order(
            &list_descriptions(&story, &session.events),
            &[
                "Round it goes! Click!",
                "Down it comes!",
                "Ha, ha, ha! Ho, ho, ho!",
            ],
        );
    }
}

#[test]
fn continuous_setbacks_do_not_prevent_ending() {
    let story = load_built_in_story(STORY_NAME);
    let names = [
        "key",
        "Major",
        "Dozy",
        "bell",
        "red_button",
        "blue_button",
        "choose",
    ];
    let taps = names.map(|name| Input::Tap(story.objects.find(name).unwrap()));
    for (seed, favourite) in (0..).zip(taps.into_iter().chain([Input::Shake])) {
        for is_exclusive in [false, true] {
            let mut playthrough = Playthrough::new(story.clone(), seed);
            let mut rng = fastrand::Rng::with_seed(seed);
            while playthrough.state().ending(&story).is_none() {
                run_ticks(&mut playthrough, rng.u32(9..=75));
                let input = match is_exclusive {
                    true => Some(favourite),
                    false => rng.choice(playthrough.state().list_effective_inputs(&story)),
                };
                input.inspect(|&input| playthrough.apply_input(input, &mut Vec::new()));
                assert!(
                    playthrough.tick_count() < u64::from(15 * 60 * TICKS_PER_SECOND),
                    "{favourite:?}, exclusive: {is_exclusive}"
                );
            }
        }
    }
}

#[test]
fn v1_saves_reach_an_ending() {
    let story = load_built_in_story(STORY_NAME);
    for case in ["intervals", "web", "flashback"] {
        let path = get_story_directory(STORY_NAME)
            .join(format!("../../tests/fixtures/v1/saves/{case}.save.ron"));
        let save = Save::from_bytes(case, &std::fs::read(path).unwrap()).unwrap();
        let mut playthrough = Playthrough::restore(story.clone(), &save);
        let events = run_ticks(&mut playthrough, 10 * 60 * TICKS_PER_SECOND);
        let transcript = list_descriptions(&story, &events).join("\n");
        assert!(
            find_ending(&events).is_some() && !events.iter().any(is_failure),
            "{case}:\n{transcript}"
        );
        // Only a save from within the opening repeats it.
        assert_eq!(
            transcript.contains("A picnic needs honey"),
            case == "intervals",
            "{case}:\n{transcript}"
        );
    }
}
