//! Tests loading, dealing, staging and saving of scene libraries.

use std::sync::Arc;

use picnic_compiler::compile_library;
use picnic_story::{ChainLink, DealOptions, Input, MatchRule, Playthrough, Story, StoryEvent};

use crate::support::{extract_spoken_text, load_play, run_script, run_ticks, start_play};

/// A library that allows exactly one game, of three tiles.
const SCENES: &str = "
Scene: Hello
Theme: games
Plot: theme introduction
Cast: Ann
Ann: Games are fun.

Scene: Lost
Theme: games
Episode: The lost ball
Plot: conflict introduction
Cast: Ann, Friend
Props: the ball with Ann
Stays: the ball
(Friend enters.)
Friend: Throw it!
(Ann throws the ball to far. Ann exits.)

Scene: Found
Theme: games
Episode: the Lost Ball
Resolves: lost
Cast: Friend at here
Friend: There it is.

Scene: Home
Plot: post completion
Cast: Ann, Cy
Cy: Time for tea.
";

fn format_source(settings: &str) -> String {
    format!(
        "(spots: {{ wing: (-0.5, 0), far: (0, 0.4) }}, props: {{ pie: (toy: blob, at: Away) }},
        characters: {{ Cy: (toy: blob, at: Away), Di: (toy: blob, at: Away), Ed: (toy: blob, at: Away) }},
        dominoes: (marks: [here, there], wings: [wing], roles: {{ Friend: [Bob] }}, {settings}),
        arcs: {{ Show: (steps: [Dominoes, Premiere, End(done)]) }})"
    )
}

fn load_library(settings: &str, scenes: &str) -> Arc<Story> {
    Arc::new(load_play(&format_source(settings), scenes).unwrap())
}

fn get_load_error(settings: &str, scenes: &str) -> String {
    load_play(&format_source(settings), scenes)
        .unwrap_err()
        .to_string()
}

/// Lays `tile_count` fitting tiles, waiting for each hand. Returns the story events.
fn lay_tiles(playthrough: &mut Playthrough, tile_count: usize) -> Vec<StoryEvent> {
    let mut events = run_ticks(playthrough, 600);
    for _ in 0..tile_count {
        let game_state = playthrough.state().view().domino_game().unwrap();
        let tile = game_state
            .hand()
            .iter()
            .find(|&&tile| game_state.matches_last_scene(playthrough.story(), tile));
        playthrough.apply_input(Input::Tile(*tile.unwrap()), &mut events);
        let is_waiting =
            |playthrough: &Playthrough| playthrough.state().ticks_until_event().is_none();
        while !is_waiting(playthrough) {
            playthrough.tick(&mut events);
        }
    }
    events
}

#[test]
fn entrances_and_exits_generate_walks_and_lines() {
    let settings = r#"count: 3, arrivals: [Say(Ann, "Me again.")], after: {
        ConflictIntroduction: (arrivals: [Say(Cy, "Help is here.")]),
        Resolution: (arrivals: [Say(Cy, "Well done!")]),
    }"#;
    let lines = run_script(
        start_play(&format_source(settings), SCENES),
        "Tiles, Titles",
    )
    .unwrap();
    let game_lines: Vec<_> = (lines.iter().map(|line| line.split_once(' ').unwrap().1))
        .take_while(|line| *line != "-- The premiere")
        .filter(|line| line.contains("Scene") || line.contains(": ") || line.contains("walks"))
        .collect();
    let expected = [
        "-- Scene: Hello",
        "Bob walks to wing",
        "Bob: Bye for now!",
        "Ann: Games are fun.",
        "Ann: Which tile comes next?",
        "-- Scene: Lost",
        "Bob walks to there",
        "Bob: Throw it!",
        "Ann walks to wing",
        "Bob: Which tile comes next?",
        "-- Scene: Found",
        "Bob walks to here",
        "Bob: There it is.",
        "-- Scene: Home",
        "Ann walks to here",
        "Bob walks to wing",
        "Cy walks to there",
        "Bob: Bye for now!",
        "Ann: Me again.",
        "Cy: Well done!",
        "Cy: Time for tea.",
    ];
    assert_eq!(game_lines, expected);
    assert!(extract_spoken_text(&lines).ends_with("Throw it! There it is. Bye for now! Me again."));
}

#[test]
fn conflict_prop_persists_through_resolution() {
    let story = load_library("count: 3", SCENES);
    let (ball, mut playthrough) = (
        story.objects.find("ball").unwrap(),
        Playthrough::new(story.clone(), 0),
    );
    let mut locations = Vec::new();
    for tile_count in [0, 1, 1, 1] {
        lay_tiles(&mut playthrough, tile_count);
        locations.push(story.location_name(playthrough.state().view().object(ball).location));
    }
    assert_eq!(locations, ["Away", "far", "far", "Away"]);
}

/// Only Ann appears in two scenes, so each tile fits exactly once.
const RELAY_SCENES: &str = "
Scene: One\nPlot: theme introduction\nCast: Ann, Bob\n(Bob exits.)
Scene: Two\nPlot: conflict introduction\nCast: Ann, Cy\n(Cy enters. Ann exits.)
Scene: Three\nResolves: Two\nCast: Di\nDi: Solved.
Scene: Four\nPlot: post completion\nCast: Ed\nEd: Hooray.
";

#[test]
fn each_game_type_builds_expected_chain() {
    for (game, expected) in [
        ("implicit", "cast of 2; Ann, Bob | Ann, Cy; Ann, Cy | Di"),
        (
            "rewrite",
            "cast of 2; Bob | Cy; cast of 2; Ann, Cy | Di; cast of 1",
        ),
        (
            "explicit",
            "(Ann, Bob | Ann); Ann | Ann; (Ann | Cy); Cy | Di; (Di | Di)",
        ),
    ] {
        let story = load_library(&format!("count: 3, game: {game}"), RELAY_SCENES);
        let mut playthrough = Playthrough::new(story.clone(), 0);
        lay_tiles(&mut playthrough, 2);
        let chain = playthrough
            .state()
            .view()
            .domino_game()
            .unwrap()
            .build_chain(&story);
        let chain = chain.into_iter().map(|link| match link {
            ChainLink::Placed(tile) => story.format_tile(tile),
            ChainLink::SceneEnds(tile) => format!("({})", story.format_tile(tile)),
            ChainLink::Cast(half) => format!("cast of {}", half.len()),
        });
        assert_eq!(chain.collect::<Vec<_>>().join("; "), expected);
    }
}

#[test]
fn custom_plan_replaces_default_plan() {
    let plan =
        "{ a: [(part: PostCompletion, to: b)], b: [(part: ThemeIntroduction, to: c)], c: [] }";
    let mut playthrough = Playthrough::new(
        load_library(&format!("count: 1, plan: {plan}"), RELAY_SCENES),
        0,
    );
    let mut events = lay_tiles(&mut playthrough, 1);
    events.retain(|event| matches!(event, StoryEvent::SceneSelected(_)));
    assert_eq!(
        events[..2],
        ["Four", "One"].map(|name| StoryEvent::SceneSelected(name.into()))
    );
}

#[test]
fn undealable_hand_falls_back_to_nearest_size() {
    let lines = run_script(
        start_play(&format_source("count: 5"), SCENES),
        "Tiles, Ends",
    )
    .unwrap();
    let message = lines
        .iter()
        .find(|line| line.contains("no hand of 5 tiles"))
        .unwrap();
    assert!(message.ends_with("It can give 3"), "{message}");
}

#[test]
fn dealer_reports_missing_scenes() {
    let get_deal_error = |scenes: &str, count, theme: Option<&str>, has_choices| {
        let mut order = DealOptions::new(MatchRule::Implicit, count);
        (order.theme, order.has_choices) = (theme.map(str::to_owned), has_choices);
        load_library("", scenes)
            .library()
            .deal_hand(&order, 0)
            .unwrap_err()
            .to_string()
    };
    let unresolved_scenes = SCENES.replace("Resolves: lost", "Plot: attempt");
    let duplicate_cast_scenes = RELAY_SCENES.replace("Cast: Di\nDi", "Cast: Ann, Bob\nBob");
    for (message, expected) in [
        (
            get_deal_error(&unresolved_scenes, 3, None, false),
            "needs a scene that resolves `Lost`",
        ),
        (
            get_deal_error(SCENES, 2, None, false),
            "the plot needs at least 3",
        ),
        (
            get_deal_error(SCENES, 4, None, false),
            "such as attempts and comedy",
        ),
        (
            get_deal_error(SCENES, 3, None, true),
            "a choice point needs",
        ),
        (get_deal_error(SCENES, 3, Some("gamse"), false), "`games`"),
        (
            get_deal_error(&duplicate_cast_scenes, 3, None, false),
            "where no scene can follow it",
        ),
        (
            get_deal_error(SCENES, 25, None, false),
            "from 1 to 24 tiles",
        ),
    ] {
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn scene_errors_report_location_and_cause() {
    for (old_text, new_text, expected_cause) in [
        (
            "Plot: post completion",
            "Plot: post compleshun",
            "`post completion`",
        ),
        ("Plot: post completion", "", "needs a line such as `Plot"),
        ("Resolves: lost", "Resolves: Lots", "no scene called `Lots`"),
        ("Scene: Home", "Scene: hello", "defined twice"),
        ("Cast: Ann, Cy", "Cast: Ann, Freind", "`Friend`"),
        ("Cast: Ann, Cy", "Cast: Ann", "not in the scene's `Cast`"),
        ("Cast: Ann, Cy", "Cast: Ann, Cy, ann", "in the cast twice"),
        (
            "Cast: Ann, Cy",
            "Cast: Ann, Cy, Bob",
            "no free mark is left",
        ),
        (
            "Cast: Ann, Friend",
            "Cast: Bob, Friend",
            "no unassigned character",
        ),
        ("Cast: Ann, Cy", "", "`Cast: Ann, Bob`"),
        (
            "Friend: Throw it!",
            "(Friend exits.)\nFriend: Boo!",
            "off the mat",
        ),
        (
            "(Friend enters.)",
            "If alarm: (Friend enters.)",
            "cannot depend on an `If`",
        ),
        (
            "Ann throws the ball to far. ",
            "",
            "must end the scene on a spot",
        ),
        (
            "Cy: Time for tea.",
            "(The pie is at here.)",
            "`pie` is not in the scene's `Props`",
        ),
        ("Cy: Time for tea.", "", "this scene is empty"),
        ("Cy: Time for tea.", "Go to: Hello", "cannot contain beats"),
        (
            "Cy: Time for tea.",
            "If alarm: The end",
            "cannot contain beats",
        ),
        (
            "the ball with Ann",
            "the ball with Cy",
            "not in the scene's `Cast`",
        ),
    ] {
        let message = get_load_error("", &SCENES.replace(old_text, new_text));
        assert!(
            message.contains(expected_cause) && message.contains("play.txt:"),
            "{new_text}: {message}"
        );
    }
}

#[test]
fn settings_errors_report_location_and_cause() {
    for (settings, expected_cause) in [
        ("game: explict", "`explicit`"),
        (
            "theme: weather",
            "`weather` can be `sun`, which is not a valid theme",
        ),
        ("count: 0", "from 1 to 24"),
        ("count: -4", "from 1 to 24"),
        ("paper: alarm", "needs a `deck`"),
        ("prompts: [Wait(1)]", "expected a `Say` step"),
        ("plan: { a: [(part: Comedy)] }", "never ends"),
        (
            "deck: (game: rewrite, tiles: [([Ann], []), ([Ann], [])])",
            "already contains this tile",
        ),
    ] {
        let message = get_load_error(settings, SCENES);
        assert!(
            message.contains(expected_cause) && message.contains("plot.ron:"),
            "{settings}: {message}"
        );
    }
    assert!(get_load_error("", "Note: None yet.").contains("no scenes to deal from"));
    let error = load_play("(arcs: { A: (steps: Wait(1)) })", RELAY_SCENES).unwrap_err();
    assert!(error.to_string().contains("no `dominoes` section"));
}

#[test]
fn annotation_file_accepts_bom_and_crlf() {
    let valid_source = r#"(scenes: [
        (id: "é", plot: [ThemeIntroduction], characters: ["a"]),
        (id: "c", plot: [ConflictIntroduction], characters: ["b"], description: "Oh no"),
        (id: "r", plot: [Resolution], resolves: ["c"], characters: ["c"], props: ["x"]),
        (id: "p", plot: [PostCompletion], characters: ["d"], actions: ["bow"]),
    ])"#;
    let deal_to_json = |text: &str| {
        let library =
            compile_library("scenes.ron", text.as_bytes()).map_err(|error| error.to_string())?;
        Ok::<_, String>(
            library
                .deal_hand(&DealOptions::new(MatchRule::Rewrite, 3), 1)
                .unwrap()
                .to_json(&library),
        )
    };
    assert!(
        deal_to_json(valid_source)
            .unwrap()
            .contains(r#""scene":"é""#)
    );
    assert_eq!(
        deal_to_json(&format!("\u{feff}{}", valid_source.replace('\n', "\r\n"))),
        deal_to_json(valid_source)
    );
    let message =
        deal_to_json(&valid_source.replace("[\"c\"], char", "[\"cc\"], char")).unwrap_err();
    assert!(
        message.contains("scenes.ron:4") && message.contains("no scene called `cc`"),
        "{message}"
    );
    assert!(
        deal_to_json(&valid_source.replace("(scenes", "(version: 2, scenes"))
            .unwrap_err()
            .contains("format version 2; expected at most 1")
    );
}

#[test]
fn saved_game_restores_after_library_edits() {
    let mut playthrough = Playthrough::new(load_library("count: 3", RELAY_SCENES), 0);
    lay_tiles(&mut playthrough, 1);
    let list_scenes_after_edit = |old_text: &str, new_text: &str, tile_count| {
        let edited_story = load_library("count: 3", &RELAY_SCENES.replace(old_text, new_text));
        let mut events = lay_tiles(
            &mut Playthrough::restore(edited_story, &playthrough.to_save()),
            tile_count,
        );
        assert!(events.contains(&StoryEvent::StoryEnded("done".into())));
        events.truncate(
            events
                .iter()
                .position(|event| *event == StoryEvent::PremiereStarted)
                .unwrap(),
        );
        let names = events.into_iter().filter_map(|event| match event {
            StoryEvent::SceneSelected(name) => Some(name),
            StoryEvent::HandDealt => Some("deal".into()),
            _ => None,
        });
        names.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(list_scenes_after_edit("Solved", "Mended", 2), "Three Four");
    assert_eq!(list_scenes_after_edit("Four", "Last", 2), "deal Three Last");
    assert_eq!(list_scenes_after_edit("Di", "Bob", 2), "deal Three Four");
    assert_eq!(
        list_scenes_after_edit("One", "First", 3),
        "deal First Two Three Four"
    );
}

#[test]
fn edited_active_scene_restarts() {
    let mut playthrough = Playthrough::new(load_library("count: 3", SCENES), 0);
    while !run_ticks(&mut playthrough, 1).iter().any(|event| {
        event
            .format_description(playthrough.story())
            .is_some_and(|line| line.ends_with("fun."))
    }) {}
    let edited_story = load_library("count: 3", &SCENES.replace("are fun", "are grand"));
    let lines = run_script(
        Playthrough::restore(edited_story, &playthrough.to_save()),
        "Tiles, Ends",
    )
    .unwrap();
    assert!(extract_spoken_text(&lines).starts_with("Games are grand. Which tile"));
}

/// The library has one plot, so each other tile needs a walk-on. No hand can follow a walk-on with
/// the cast of `Two` or `Three` while that scene is still to come: its tile would also fit too early.
#[test]
fn small_library_accepts_matching_paper_tiles_that_leave_hand_unambiguous() {
    let casts = [
        "[Ann, Bob]",
        "[Ann, Cy]",
        "[Di]",
        "[Ed]",
        "[Bob, Ed]",
        "[Cy]",
    ];
    let pairs = casts
        .iter()
        .flat_map(|left| casts.map(|right| format!("({left}, {right})")));
    let tiles = pairs.collect::<Vec<_>>().join(", ");
    let mut accepted_count = 0;
    for seed in 0..40 {
        let game = ["implicit", "rewrite"][seed as usize % 2];
        let settings =
            format!("count: 3, paper: true, deck: (game: {game}, tiles: [{tiles}, ([Bob], [Cy])])");
        let story = load_library(&settings, RELAY_SCENES);
        let (mut playthrough, mut rng) = (
            Playthrough::new(story.clone(), seed),
            fastrand::Rng::with_seed(seed),
        );
        for _ in 0..4 {
            run_ticks(&mut playthrough, 600);
            let game_state = playthrough.state().view().domino_game().unwrap();
            let tiles = (story.deck().iter()).filter(|&&tile| {
                game_state.is_open() && game_state.matches_last_scene(&story, tile)
            });
            let Some(&tile) = rng.choice(tiles.collect::<Vec<_>>()) else {
                break;
            };
            let mut events = Vec::new();
            playthrough.apply_input(Input::Tile(tile), &mut events);
            accepted_count += usize::from(events.contains(&StoryEvent::TilePlaced(tile)));
            let name = story.format_tile(tile);
            let is_ambiguous = name.ends_with("| Ann, Cy") || name.ends_with("| Di");
            assert!(
                is_ambiguous || events.contains(&StoryEvent::TilePlaced(tile)),
                "{name}"
            );
            let restored = Playthrough::restore(story.clone(), &playthrough.to_save());
            assert!(restored.state() == playthrough.state());
        }
        run_script(playthrough, "Tiles, Ends").unwrap();
    }
    assert!(accepted_count > 100, "{accepted_count}");
}
