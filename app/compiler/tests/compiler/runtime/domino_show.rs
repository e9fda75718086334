//! Tests the built-in Domino Show story.

use picnic_story::{
    DealOptions, Episode, Input, InputSource, Location, LogEvent, Logger, MatchRule, ObjectKind,
    Playthrough, Save, StoryEvent, Tile, TileFaces,
};

use super::domino_driver::{
    DOMINO_SHOW, DominoDriver, GAME_CHOICES, LENGTH_CHOICES, THEME_CHOICES,
    assert_plot_is_complete, read_annotation,
};
use crate::support::{HintSession, get_story_directory, run_script, run_ticks};

/// In this game, a tile's right half shows everyone in the next scene.
const IMPLICIT_GAME_CHOICES: [&str; 2] = ["The way the tiles match?", GAME_CHOICES[0]];

fn create_draw_input(shape: &str) -> Input {
    Input::Draw(DOMINO_SHOW.shapes.find(shape).unwrap())
}

#[test]
fn deals_every_game_theme_face_and_length() {
    let library = DOMINO_SHOW.library();
    assert!(library.scene_names().count() >= 60 && library.theme_names().count() == 3);
    for game in [MatchRule::Explicit, MatchRule::Implicit, MatchRule::Rewrite] {
        for (faces, theme) in [TileFaces::Characters, TileFaces::Props]
            .into_iter()
            .flat_map(|faces| library.theme_names().map(move |theme| (faces, theme)))
        {
            for (count, seed) in (4..=10).flat_map(|count| (0..3).map(move |seed| (count, seed))) {
                let mut order = DealOptions::new(game, count);
                (order.faces, order.theme) = (faces, Some(theme.to_owned()));
                if let Err(error) = library.deal_hand(&order, seed) {
                    panic!("{order:?}: {error}");
                }
            }
        }
    }
}

/// Returns the unplayed scenes that the plan allows after `scenes`: those that match `theme` or
/// continue the open conflict.
fn list_allowed_scenes(scenes: &[String], theme: &str) -> Vec<String> {
    let get_plot_part = |scene: &str| read_annotation(scene, "Plot");
    let conflict = scenes
        .iter()
        .find(|scene| get_plot_part(scene) == "conflict introduction");
    let is_same_episode = |scene: &str| {
        conflict.is_some_and(|conflict_scene| {
            read_annotation(conflict_scene, "Episode") == read_annotation(scene, "Episode")
        })
    };
    let last_part = get_plot_part(scenes.last().unwrap());
    let is_allowed = |&scene: &&str| {
        let is_themed = ["", theme].contains(&&*read_annotation(scene, "Theme"));
        match &*get_plot_part(scene) {
            "post completion" => {
                last_part == "resolution"
                    && (is_same_episode(scene) || read_annotation(scene, "Theme").is_empty())
            }
            _ if last_part == "resolution" => false,
            "comedy" => is_themed && last_part != "comedy",
            "attempt" => is_same_episode(scene),
            "resolution" => is_same_episode(scene) && last_part != "conflict introduction",
            _ => is_themed && conflict.is_none(),
        }
    };
    let names = DOMINO_SHOW
        .library()
        .scene_names()
        .filter(is_allowed)
        .map(str::to_owned);
    names.filter(|scene| !scenes.contains(scene)).collect()
}

#[test]
fn redeal_changes_next_scenes_and_all_paths_finish() {
    const SHAPE_THEMES: [(&str, &str); 4] = [
        ("waves", "floating"),
        ("circle", "shadows"),
        ("swirl", "wind"),
        ("love_heart", ""),
    ];
    let (mut interruption_count, mut unchanged_count, mut unexplained_cases) = (0, 0, Vec::new());
    for seed in 0..100 {
        let (mut driver, mut rng) = (
            DominoDriver::with_random_choices(seed),
            fastrand::Rng::with_seed(seed),
        );
        let mut theme = read_annotation(&driver.list_played_scenes()[0], "Theme");
        loop {
            let previous_scenes = driver.list_next_scenes();
            let request = rng.choice(SHAPE_THEMES).filter(|_| rng.bool());
            let input = request.map_or(Input::Shake, |(shape, _)| create_draw_input(shape));
            // A game has a limited number of interruptions of each kind.
            if !driver.playthrough.state().would_handle(&DOMINO_SHOW, input) {
                break;
            }
            driver.interrupt_with(input);
            driver.assert_all_paths_finish();
            let new_theme = request
                .map(|request| request.1)
                .filter(|&requested_theme| !requested_theme.is_empty() && requested_theme != theme);
            theme = new_theme.map_or(theme, str::to_owned);
            interruption_count += 1;
            if driver
                .list_next_scenes()
                .iter()
                .any(|scene| previous_scenes.contains(scene))
            {
                let mut alternatives = list_allowed_scenes(&driver.list_played_scenes(), &theme);
                alternatives.retain(|scene| !previous_scenes.contains(scene));
                // A scene with the requested theme is never replaced by one without it.
                let matches_request = |scene: &String| {
                    new_theme.is_some_and(|requested_theme| {
                        read_annotation(scene, "Theme") == requested_theme
                    })
                };
                if driver.list_next_scenes().iter().all(matches_request) {
                    alternatives.retain(matches_request);
                }
                unchanged_count += 1;
                if !alternatives.is_empty() {
                    let game_state = driver.get_game_state();
                    let (game, hand) = (game_state.match_rule(), game_state.hand().len());
                    let scenes = driver.list_played_scenes();
                    unexplained_cases.push(format!(
                        "{seed} {game:?} {hand} {request:?}: {scenes:?} {previous_scenes:?} {alternatives:?}"
                    ));
                }
            }
            if !driver.lay_tile(rng.choice(driver.filter_hand(true)).unwrap()) {
                break;
            }
        }
    }
    println!(
        "next scenes were unchanged after {unchanged_count} of {interruption_count} interruptions"
    );
    assert!(interruption_count > 450, "{interruption_count}");
    assert!(
        unexplained_cases.is_empty(),
        "{}",
        unexplained_cases.join("\n")
    );
}

#[test]
fn drawn_shape_selects_theme_or_new_character() {
    for seed in 0..10 {
        let mut driver = DominoDriver::with_options(seed, &IMPLICIT_GAME_CHOICES, "Shadows?");
        driver.interrupt_with(create_draw_input("swirl"));
        assert!(
            driver
                .list_next_scenes()
                .iter()
                .all(|scene| read_annotation(scene, "Theme") == "wind")
        );

        let stage = driver.playthrough.state().view();
        let is_off_stage = |object| stage.object(object).location == Location::Away;
        let characters = ["Clover", "Puddle", "Moss", "Juno"]
            .map(|name| DOMINO_SHOW.objects.find(name).unwrap());
        let absent_characters: Vec<_> = characters
            .into_iter()
            .filter(|&object| is_off_stage(object))
            .collect();
        driver.interrupt_with(create_draw_input("love_heart"));
        for tile in driver.filter_hand(true) {
            assert!(
                tile.right
                    .objects()
                    .any(|object| absent_characters.contains(&object))
            );
        }
    }
}

#[test]
fn characters_use_wings_and_speak_only_on_stage() {
    let wings = ["left_wing", "back_wing"].map(|name| DOMINO_SHOW.find_location(name).unwrap());
    let (mut crossing_count, mut scene_count) = (0, 0);
    for seed in 0..40 {
        let mut driver = DominoDriver::with_random_choices(seed);
        driver.lay_all_tiles(&mut fastrand::Rng::with_seed(seed));
        let initial_playthrough = Playthrough::new(DOMINO_SHOW.clone(), 0);
        let mut locations: Vec<_> = initial_playthrough
            .state()
            .view()
            .iter_objects()
            .map(|entry| entry.1.location)
            .collect();
        for event in &driver.events {
            match *event {
                StoryEvent::ObjectPlaced(character, destination)
                    if DOMINO_SHOW.objects[character].kind == ObjectKind::Character =>
                {
                    let origin = std::mem::replace(&mut locations[character.index()], destination);
                    let is_wing_transition =
                        |first, second| first == Location::Away && wings.contains(&second);
                    crossing_count += 1;
                    let is_valid = is_wing_transition(origin, destination)
                        || is_wing_transition(destination, origin);
                    assert!(is_valid, "{event:?}\n{}", driver.format_transcript());
                }
                StoryEvent::ObjectPlaced(object, destination)
                | StoryEvent::MovementFinished(object, _, destination) => {
                    locations[object.index()] = destination
                }
                StoryEvent::LineStarted(character, _) => {
                    assert_ne!(locations[character.index()], Location::Away)
                }
                StoryEvent::SceneSelected(_) => scene_count += 1,
                _ => {}
            }
        }
    }
    assert!(
        crossing_count < 2 * scene_count,
        "{crossing_count} in {scene_count} scenes"
    );
}

#[test]
fn wrong_tile_stays_in_hand_and_replays_scene() {
    let mut driver = DominoDriver::with_choices(3, &["The wind?"]);
    let scene = driver
        .events
        .iter()
        .rposition(|event| matches!(event, StoryEvent::SceneSelected(_)));
    let mut lines = driver.events.split_off(scene.unwrap());
    lines.retain(|event| matches!(event, StoryEvent::LineStarted(..)));
    let (hand, wrong_tile) = (
        driver.get_game_state().hand().to_vec(),
        driver.filter_hand(false)[0],
    );
    driver.send_input(Input::Tile(wrong_tile));
    assert!(
        driver
            .events
            .contains(&StoryEvent::TileRejected(wrong_tile))
    );
    assert_eq!(driver.get_game_state().hand(), hand);

    let mut idle_driver = driver.clone();
    idle_driver.run_until(|playthrough| playthrough.state().ticks_until_event().is_none());
    assert!(
        lines[lines.len() - 4..]
            .iter()
            .all(|event| idle_driver.events.contains(event))
    );

    run_ticks(&mut driver.playthrough, 200);
    let fitting_tile = driver.filter_hand(true)[0];
    driver.send_input(Input::Tile(fitting_tile));
    assert!(
        driver
            .events
            .contains(&StoryEvent::TilePlaced(fitting_tile))
            && !driver.get_game_state().is_open()
    );
}

#[test]
fn third_consecutive_wrong_tile_places_fitting_tile() {
    let mut driver = DominoDriver::with_choices(3, &["The wind?"]);
    for _ in 0..2 {
        for index in 0..3 {
            assert!(driver.wait_for_hand());
            let hand_size = driver.get_game_state().hand().len();
            driver.send_input(Input::Tile(driver.filter_hand(false)[0]));
            let placed_count = hand_size - driver.get_game_state().hand().len();
            assert_eq!(placed_count, usize::from(index == 2));
        }
    }
    // The log does not credit those tiles to the player.
    let (mut logger, mut entries) = (Logger::default(), Vec::new());
    for event in &driver.events {
        logger.handle_event(&DOMINO_SHOW, 0, event, InputSource::Gesture, &mut entries);
    }
    let count_entries = |event| entries.iter().filter(|entry| entry.event == event).count();
    let events = [LogEvent::WrongTile, LogEvent::Tile, LogEvent::TileChoice];
    assert_eq!(events.map(count_entries), [6, 0, 0]);
}

#[test]
fn take_back_restores_choice_point() {
    let mut tested_count = 0;
    for seed in 0..20 {
        let mut driver = DominoDriver::with_choices(seed, &["Things that float?"]);
        while driver.filter_hand(true).len() == 1 {
            assert!(!driver.get_game_state().can_take_back());
            driver.lay_tile(driver.filter_hand(true)[0]);
        }
        let (fork_tiles, driver_at_fork) = (driver.filter_hand(true), driver.clone());
        assert!(fork_tiles.len() > 1, "{seed}");
        if !driver.lay_tile(fork_tiles[0]) {
            continue;
        }
        driver.send_input(Input::TakeBack);
        assert_eq!(
            driver.get_game_state().hand(),
            driver_at_fork.get_game_state().hand()
        );
        assert_eq!(
            driver.get_game_state().build_chain(&DOMINO_SHOW),
            driver_at_fork.get_game_state().build_chain(&DOMINO_SHOW)
        );
        driver.events = driver_at_fork.events;
        driver.lay_tile(fork_tiles[1]);
        driver.assert_all_paths_finish();
        tested_count += 1;
    }
    assert!(tested_count >= 10);
}

#[test]
fn take_back_is_limited_to_four_tiles() {
    let mut driver = DominoDriver::with_choices(0, &["Things that float?"]);
    while driver.filter_hand(true).len() == 1 {
        driver.lay_tile(driver.filter_hand(true)[0]);
    }
    let tile = driver.filter_hand(true)[0];
    for _ in 0..4 {
        assert!(driver.lay_tile(tile) && driver.get_game_state().can_take_back());
        driver.send_input(Input::TakeBack);
    }
    assert!(driver.lay_tile(tile) && !driver.get_game_state().can_take_back());
    let restored = Playthrough::restore(DOMINO_SHOW.clone(), &driver.playthrough.to_save());
    assert!(restored.state() == driver.playthrough.state());
}

/// At each turn, lays every matching tile that is left in the deck, and continues with a random one.
#[test]
fn every_matching_paper_tile_is_accepted() {
    let (mut tile_count, mut walk_on_count, mut max_extra_tiles) = (0, 0, 0);
    let (mut turn_count, mut screen_hand_count) = (0, 0);
    for seed in 0..90 {
        let (theme, length_index) = (THEME_CHOICES[seed % 3], seed / 3 % 3);
        let options = [
            "Paper tiles?",
            "Yes, let's use them!",
            "How many there are?",
            LENGTH_CHOICES[length_index],
        ];
        let mut driver = DominoDriver::with_options(seed as u64, &options, theme);
        let (mut rng, mut deck) = (
            fastrand::Rng::with_seed(seed as u64),
            DOMINO_SHOW.deck().to_vec(),
        );
        while driver.wait_for_hand() {
            let game_state = driver.get_game_state().clone();
            assert!(game_state.is_paper());
            turn_count += 1;
            screen_hand_count +=
                usize::from(game_state.hand().iter().any(|tile| !deck.contains(tile)));
            let lay_in_fork = |&tile: &Tile| {
                let mut fork = driver.clone();
                fork.send_input(Input::Tile(tile));
                assert!(
                    fork.events.contains(&StoryEvent::TilePlaced(tile)),
                    "{}",
                    fork.format_transcript()
                );
                tile_count += 1;
                walk_on_count += usize::from(
                    fork.list_played_scenes()
                        .last()
                        .unwrap()
                        .starts_with("(walk-on"),
                );
                (tile, fork)
            };
            let matching_tiles = deck
                .iter()
                .filter(|&&tile| game_state.matches_last_scene(&DOMINO_SHOW, tile));
            let forks: Vec<_> = matching_tiles.map(lay_in_fork).collect();
            let Some((tile, fork)) = rng.choice(forks) else {
                // Every matching paper tile has been used, so the player taps one on the screen.
                driver.send_input(Input::Tile(driver.filter_hand(true)[0]));
                continue;
            };
            deck.retain(|&other_tile| other_tile != tile);
            driver = fork;
        }
        let mut scenes = driver.list_played_scenes();
        max_extra_tiles =
            max_extra_tiles.max((scenes.len() - 1).saturating_sub([4, 7, 10][length_index]));
        scenes.retain(|scene| {
            !scene.starts_with("(walk-on") && read_annotation(scene, "Plot") != "comedy"
        });
        assert_plot_is_complete(&scenes);
    }
    println!("{tile_count} tiles, {walk_on_count} walk-ons, at most {max_extra_tiles} extra tiles");
    println!("{screen_hand_count} of {turn_count} hands have a tile that is not in the deck");
    assert!(screen_hand_count * 20 < turn_count);
    assert!(tile_count > 900 && walk_on_count * 20 < tile_count);
}

#[test]
fn saved_episode_matches_premiere() {
    let mut driver = DominoDriver::with_random_choices(5);
    driver.lay_all_tiles(&mut fastrand::Rng::with_seed(5));
    let scenes = driver.list_played_scenes();
    assert_eq!(driver.playthrough.build_episode(), None);
    driver.select_choice("A rainbow?");
    driver.run_until(|playthrough| playthrough.build_episode().is_some());
    driver.events.clear();
    driver.run_until(|playthrough| playthrough.state().ending(&DOMINO_SHOW).is_some());
    assert_eq!(driver.list_played_scenes(), scenes);
    // The curtain call is not part of the episode.
    let is_beat = |event: &StoryEvent| matches!(event, StoryEvent::BeatEntered(_));
    let curtain_call_index = driver.events.iter().position(is_beat).unwrap();
    driver.events.truncate(curtain_call_index);

    let mut episode = driver.playthrough.build_episode().unwrap();
    episode.director = Some("Zoé \"Z\"".to_owned());
    assert_eq!(episode.signature(), Some("rainbow"));
    assert_eq!(
        episode.title(),
        read_annotation(&scenes[scenes.len() - 2], "Episode")
    );
    assert_eq!(
        Episode::from_bytes("episode", episode.to_ron().as_bytes()).unwrap(),
        episode
    );
    let mut replay_driver = DominoDriver {
        playthrough: Playthrough::replay_episode(DOMINO_SHOW.clone(), &episode).unwrap(),
        events: Vec::new(),
    };
    run_ticks(&mut replay_driver.playthrough, 5);
    replay_driver.send_input(Input::Shake);
    replay_driver.run_until(|playthrough| playthrough.state().ending(&DOMINO_SHOW).is_some());
    for driver in [&mut driver, &mut replay_driver] {
        driver.events.retain(|event| {
            matches!(
                event,
                StoryEvent::LineStarted(..) | StoryEvent::SceneSelected(_)
            )
        });
    }
    assert_eq!(replay_driver.events, driver.events);
}

#[test]
fn save_round_trips_during_random_game() {
    for seed in 0..2 {
        let (mut playthrough, mut rng) = (
            DominoDriver::with_random_choices(seed).playthrough,
            fastrand::Rng::with_seed(seed),
        );
        while playthrough.state().ending(&DOMINO_SHOW).is_none() {
            let ticks = playthrough.state().ticks_until_event().unwrap_or(1);
            run_ticks(&mut playthrough, rng.u32(1..=ticks));
            let is_waiting = playthrough.state().ticks_until_event().is_none();
            let inputs = playthrough.state().list_effective_inputs(&DOMINO_SHOW);
            if let Some(input) = rng
                .choice(inputs)
                .filter(|_| is_waiting || rng.u8(..60) == 0)
            {
                playthrough.apply_input(input, &mut Vec::new());
            }
            let save = Save::from_bytes("save", playthrough.to_save().to_ron().as_bytes()).unwrap();
            let restored = Playthrough::restore(DOMINO_SHOW.clone(), &save);
            assert!(restored.state() == playthrough.state(), "{}", save.to_ron());
        }
    }
}

#[test]
fn log_records_wrong_tiles_choices_and_times() {
    let mut driver = DominoDriver::with_choices(1, &["Shadows?"]);
    let (mut logger, mut entries) = (Logger::default(), Vec::new());
    let mut log_events = |driver: &mut DominoDriver| {
        let tick = driver.playthrough.tick_count();
        (driver.events.drain(..)).for_each(|event| {
            logger.handle_event(
                &DOMINO_SHOW,
                tick,
                &event,
                InputSource::Gesture,
                &mut entries,
            )
        });
    };
    let (wrong_tile, mut expected) = (driver.filter_hand(false)[0], vec![LogEvent::WrongTile]);
    log_events(&mut driver);
    run_ticks(&mut driver.playthrough, 60);
    driver.send_input(Input::Tile(wrong_tile));
    while driver.wait_for_hand() {
        log_events(&mut driver);
        let fitting_tiles = driver.filter_hand(true);
        expected.push(if fitting_tiles.len() > 1 {
            LogEvent::TileChoice
        } else {
            LogEvent::Tile
        });
        run_ticks(&mut driver.playthrough, 30);
        driver.send_input(Input::Tile(fitting_tiles[0]));
        log_events(&mut driver);
    }
    let tile_entries = &entries[2..];
    assert_eq!(
        tile_entries
            .iter()
            .map(|entry| entry.event)
            .collect::<Vec<_>>(),
        expected
    );
    assert!(expected.contains(&LogEvent::TileChoice));
    assert_eq!(tile_entries[0].detail, DOMINO_SHOW.format_tile(wrong_tile));
    let response_times: Vec<_> = tile_entries[..3]
        .iter()
        .map(|entry| entry.response_seconds.unwrap())
        .collect();
    assert_eq!(response_times, [2.0, 3.0, 1.0]);
    assert!(
        tile_entries[1..].iter().all(|entry| !read_annotation(
            entry.beat.as_ref().unwrap(),
            "Plot"
        )
        .is_empty())
    );
}

#[test]
fn following_hints_reaches_premiere_without_wrong_tile() {
    let mut session = HintSession::new(DOMINO_SHOW.clone(), 2);
    while !session.has_ended() {
        session.tick();
        if let Some(hint) = session.hint_engine.hint() {
            session.send_input(hint.action.input);
        }
        assert!(
            session.elapsed_seconds() < 900.0,
            "{}",
            session.format_transcript()
        );
    }
    assert!(session.events.contains(&StoryEvent::PremiereStarted));
    assert!(
        !session
            .events
            .iter()
            .any(|event| matches!(event, StoryEvent::TileRejected(_)))
    );
}

#[test]
fn scripts_reach_ending() {
    for (name, has_wrong_tile) in [("plain", false), ("muddled", true)] {
        let path = get_story_directory("dominoes").join(format!("scripts/{name}.ron"));
        let text = std::fs::read_to_string(path).unwrap();
        let steps = text
            .split_once("steps: [")
            .unwrap()
            .1
            .rsplit_once(']')
            .unwrap()
            .0;
        let lines = run_script(Playthrough::new(DOMINO_SHOW.clone(), 0), steps).unwrap();
        assert!(lines.last().unwrap().ends_with("The end: curtain"));
        assert_eq!(
            lines.iter().any(|line| line.ends_with("does not fit")),
            has_wrong_tile
        );
    }
}
