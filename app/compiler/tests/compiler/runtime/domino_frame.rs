//! Tests what surrounds the Domino Show's game, and its friends' personalities.

use std::collections::HashSet;

use picnic_story::{Input, MatchRule, Playthrough, StoryEvent};

use super::domino_driver::{DOMINO_SHOW, DominoDriver, THEME_CHOICES};

/// Plays from an open hand to the ending, and returns the ending's name.
fn finish_play(driver: &mut DominoDriver) -> String {
    driver.lay_all_tiles(&mut fastrand::Rng::with_seed(0));
    driver.select_choice("A star?");
    driver.run_until(|playthrough| playthrough.state().ending(&DOMINO_SHOW).is_some());
    driver
        .playthrough
        .state()
        .ending(&DOMINO_SHOW)
        .unwrap()
        .to_owned()
}

fn start_next_play(driver: &DominoDriver, theme: &str) -> DominoDriver {
    let history = driver.playthrough.compute_next_history();
    let mut driver = DominoDriver {
        playthrough: Playthrough::with_history(DOMINO_SHOW.clone(), 1, history),
        events: Vec::new(),
    };
    driver.select_choice(theme);
    driver.wait_for_hand();
    driver
}

#[test]
fn first_game_is_explicit_and_options_persist() {
    let driver = DominoDriver::with_choices(0, &["Shadows?"]);
    let get_options = |driver: &DominoDriver| {
        let game_state = driver.get_game_state();
        (game_state.match_rule(), game_state.hand().len())
    };
    assert_eq!(get_options(&driver), (MatchRule::Explicit, 6));

    let options = [
        "The way the tiles match?",
        "Who goes, and who comes?",
        "How many there are?",
        "Four tiles?",
    ];
    let mut driver = DominoDriver::with_options(0, &options, "Shadows?");
    finish_play(&mut driver);
    assert_eq!(
        get_options(&start_next_play(&driver, "The wind?")),
        (MatchRule::Rewrite, 4)
    );
}

#[test]
fn later_plays_recall_last_theme_and_end_by_theme() {
    let count_opening_lines = |driver: &DominoDriver| {
        let events = driver
            .events
            .iter()
            .take_while(|event| **event != StoryEvent::HandDealt);
        events
            .filter(|event| matches!(event, StoryEvent::LineStarted(..)))
            .count()
    };
    let mut driver = DominoDriver::with_choices(0, &["The wind?"]);
    let first_line_count = count_opening_lines(&driver);
    assert_eq!(finish_play(&mut driver), "curtain");
    let expectations = [
        ("Last time, we played with the wind", "boat launch"),
        ("Last time, we found out what floats", "shy shadow"),
        ("Last time, we played with shadows", "windy bow"),
    ];
    for (theme, (greeting, ending)) in THEME_CHOICES.into_iter().zip(expectations) {
        driver = start_next_play(&driver, theme);
        assert!(driver.format_transcript().contains(greeting), "{greeting}");
        assert!(count_opening_lines(&driver) < first_line_count);
        assert_eq!(finish_play(&mut driver), ending);
    }
}

#[test]
fn each_play_requests_five_actions_that_also_accept_tap() {
    let mut playthrough = Playthrough::new(DOMINO_SHOW.clone(), 0);
    for theme_index in [0, 0, 1, 2] {
        let mut request_count = 0;
        while playthrough.state().ending(&DOMINO_SHOW).is_none() {
            playthrough.tick(&mut Vec::new());
            let (state, events) = (playthrough.state(), &mut Vec::new());
            let inputs = state.list_effective_inputs(&DOMINO_SHOW);
            let is_action = |input: &Input| !matches!(input, Input::Tap(_) | Input::Choose(_));
            let response = match state.view().domino_game().filter(|game| !game.hand().is_empty()) {
                Some(game) => (inputs.iter()).find(|input| matches!(input, Input::Tile(tile) if game.matches_last_scene(&DOMINO_SHOW, *tile))),
                None => {
                    request_count += usize::from(inputs.iter().any(is_action));
                    match state.view().choices() {
                        [] => inputs.iter().find(|input| !is_action(input)),
                        _ => inputs.get(theme_index),
                    }
                }
            };
            response.inspect(|&&input| playthrough.apply_input(input, events));
        }
        // A request that no tap satisfies would be counted on every tick until its timeout.
        assert_eq!(request_count, 5);
        playthrough =
            Playthrough::with_history(DOMINO_SHOW.clone(), 0, playthrough.compute_next_history());
    }
}

#[test]
fn fifth_shake_and_fifth_wish_are_ignored() {
    let mut driver = DominoDriver::with_choices(0, &["Shadows?"]);
    for input in [
        Input::Shake,
        Input::Draw(DOMINO_SHOW.shapes.find("love_heart").unwrap()),
    ] {
        (0..4).for_each(|_| driver.interrupt_with(input));
        driver.send_input(input);
        assert_eq!(driver.events.last(), Some(&StoryEvent::InputIgnored(input)));
    }
}

#[test]
fn moss_is_never_lively_and_puddle_is_never_humble() {
    let mut actions = HashSet::new();
    for seed in 0..60 {
        let mut driver = DominoDriver::with_random_choices(seed);
        driver.interrupt_with(Input::Shake);
        driver.lay_all_tiles(&mut fastrand::Rng::with_seed(seed));
        actions.extend(
            driver
                .format_transcript()
                .lines()
                .map(|line| line.trim().to_owned()),
        );
    }
    for gesture in [
        "bounce", "cheer", "jump", "twirl", "startle", "flail", "giggle", "laugh",
    ] {
        let is_played_by = |name| actions.contains(&format!("{name} does {gesture}"));
        assert!(!is_played_by("Moss"), "{gesture}");
        assert!(
            ["Juno", "Clover", "Puddle"].into_iter().any(is_played_by),
            "{gesture}"
        );
    }
    let list_speakers = |text: &str| {
        let utterances = DOMINO_SHOW.list_utterances().into_iter();
        let mut names: Vec<_> = utterances
            .filter(|utterance| DOMINO_SHOW.line_text(utterance.line) == text)
            .map(|utterance| DOMINO_SHOW.objects.name(utterance.speaker))
            .collect();
        names.sort_unstable();
        names
    };
    assert_eq!(list_speakers("No, no. It's for you."), ["Clover", "Juno"]);
    assert_eq!(list_speakers("No need. I am a star already."), ["Puddle"]);
}
