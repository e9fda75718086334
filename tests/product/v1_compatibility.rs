//! Checks that files written by the first release load without loss. See
//! `tests/fixtures/README.md`.

use std::sync::Arc;

use picnic_assets::voice_over::RecordingIndex;
use picnic_compiler::compile_story;
use picnic_story::{Input, Playthrough, Save};

use crate::support::{TestWorkspace, get_project_path, load_story};

fn get_fixture_path(name: &str) -> String {
    get_project_path(&format!("tests/fixtures/v1/{name}"))
        .display()
        .to_string()
}

fn read_fixture(name: &str) -> String {
    std::fs::read_to_string(get_fixture_path(name)).unwrap()
}

fn read_pack(name: &str) -> picnic_assets::pack::PackFiles {
    let path = get_fixture_path(&format!("packs/{name}.picnic"));
    picnic_assets::pack::read_pack(&std::fs::read(path).unwrap()).unwrap()
}

/// Advances `playthrough` by one tick with the fixtures' input policy: every five seconds, select
/// the first choice or the first matching tile. Returns the transcript lines.
fn play_tick(playthrough: &mut Playthrough) -> Vec<String> {
    let (story, state_view, mut events) = (
        playthrough.story().clone(),
        playthrough.state().view(),
        Vec::new(),
    );
    let choice = state_view.choices().first().copied().map(Input::Choose);
    let tile = state_view
        .domino_game()
        .filter(|game| game.is_open())
        .and_then(|game| {
            let mut hand = game.hand().iter().copied();
            hand.find(|&tile| game.matches_last_scene(&story, tile))
                .map(Input::Tile)
        });
    if let Some(input) = choice
        .or(tile)
        .filter(|_| playthrough.tick_count() % 150 == 149)
    {
        playthrough.apply_input(input, &mut events);
    }
    playthrough.tick(&mut events);
    (events
        .iter()
        .filter_map(|event| event.format_transcript_line(&story, playthrough.tick_count())))
    .collect()
}

#[test]
fn v1_saves_round_trip_and_resume_for_each_director() {
    for (case, pack) in [
        ("tree", "bears"),
        ("dialogue", "stuck-kite"),
        ("dominoes", "dominoes"),
        ("premiere", "dominoes"),
        ("intervals", "honey-heist"),
        ("web", "honey-heist"),
        ("flashback", "honey-heist"),
    ] {
        let files = read_pack(pack);
        let story = compile_story(pack, files.iter().map(|(path, bytes)| (&**path, &**bytes)));
        let text = read_fixture(&format!("saves/{case}.save.ron"));
        let save = Save::from_bytes(case, text.as_bytes()).unwrap();
        assert_eq!(save.to_ron(), text, "{case}");

        let mut playthrough = Playthrough::restore(Arc::new(story.unwrap()), &save);
        // Later versions may add fields at the end.
        let restored_text = playthrough.to_save().to_ron();
        assert!(
            restored_text.starts_with(text.trim_suffix(')')),
            "{restored_text}\n{text}"
        );
        let lines: Vec<_> = (0..900).flat_map(|_| play_tick(&mut playthrough)).collect();
        let expected = read_fixture(&format!("saves/{case}.transcript.txt"));
        assert_eq!(lines, Vec::from_iter(expected.lines()), "{case}");
    }
}

#[test]
fn v1_saves_keep_their_position_in_current_built_in_stories() {
    for (case, name) in [("tree", "bears"), ("dialogue", "stuck-kite")] {
        let files = read_pack(name);
        let released_story =
            compile_story(name, files.iter().map(|(path, bytes)| (&**path, &**bytes)));
        let current_story = load_story(&get_project_path(&format!("stories/{name}")));
        let text = read_fixture(&format!("saves/{case}.save.ron"));
        let save = Save::from_bytes(case, text.as_bytes()).unwrap();
        let released_story = released_story.unwrap();
        // The current story may add and reorder objects, so they are matched by name.
        let object_names: Vec<_> = released_story.objects.names().map(str::to_owned).collect();
        let [expected, actual] = [released_story, current_story].map(|story| {
            let playthrough = Playthrough::restore(Arc::new(story), &save);
            let (story, state) = (playthrough.story(), playthrough.state());
            let arcs = (story.arcs.iter())
                .filter(|&(arc, _)| state.is_playing(arc))
                .map(|(arc, _)| story.arcs.name(arc));
            let locations = object_names.iter().map(|name| {
                let object = state.view().object(story.objects.find(name).unwrap());
                story.location_name(object.location)
            });
            let line = state
                .view()
                .speech()
                .map(|speech| story.line_text(speech.line));
            arcs.chain(locations)
                .chain(line)
                .collect::<Vec<_>>()
                .join(", ")
        });
        assert_eq!(actual, expected, "{case}");
    }
}

#[test]
fn v1_domino_saves_continue_in_current_story() {
    let story = Arc::new(load_story(&get_project_path("stories/dominoes")));
    let files = read_pack("dominoes");
    let files = files.iter().map(|(path, bytes)| (&**path, &**bytes));
    let released_story = Arc::new(compile_story("dominoes", files).unwrap());
    let describe_game = |playthrough: &Playthrough| {
        let game = playthrough.state().view().domino_game().unwrap();
        (game.hand().len(), game.is_premiere())
    };
    for case in ["dominoes", "premiere"] {
        let text = read_fixture(&format!("saves/{case}.save.ron"));
        let save = Save::from_bytes(case, text.as_bytes()).unwrap();
        let mut playthrough = Playthrough::restore(story.clone(), &save);
        let expected = describe_game(&Playthrough::restore(released_story.clone(), &save));
        assert_eq!(describe_game(&playthrough), expected, "{case}");

        let lines: Vec<_> = (0..900).flat_map(|_| play_tick(&mut playthrough)).collect();
        let placed_count = lines
            .iter()
            .filter(|line| line.contains("player lays"))
            .count();
        assert_eq!(placed_count > 0, case == "dominoes", "{lines:?}");
        assert_eq!(
            describe_game(&playthrough),
            (expected.0 - placed_count, case == "premiere"),
            "{lines:?}"
        );
    }
}

#[test]
fn v1_pack_and_script_match_fixtures() {
    let listing: String = (read_pack("bears").iter())
        .map(|(path, bytes)| format!("{path}\t{}\n", bytes.len()))
        .collect();
    assert_eq!(listing, read_fixture("packs/bears.files.tsv"));

    let [pack, script] = ["packs/bears.picnic", "script.ron"].map(get_fixture_path);
    let transcript =
        TestWorkspace::new().run_successfully(&["rehearse", &pack, "--script", &script]);
    assert_eq!(transcript, read_fixture("script.transcript.txt"));
}

#[test]
fn v1_voice_index_round_trips() {
    let bytes = &read_pack("bears")[RecordingIndex::PATH];
    let index = RecordingIndex::parse(bytes).unwrap();
    assert_eq!(index.to_string().as_bytes(), &**bytes);
    let row = index
        .0
        .iter()
        .find(|(name, _)| name.to_string() == "Bramble/a-beach-ball-pip-63537e6d");
    assert_eq!(row.unwrap().1.duration_ms, 2727);
}

#[test]
fn v1_log_and_episodes_match_fixtures_and_accept_new_segment() {
    let workspace = TestWorkspace::new();
    for name in ["log.ron", "episodes.ron"] {
        workspace.write_file(
            &format!("config/picnic/{name}"),
            read_fixture(&format!("store/{name}")),
        );
    }
    #[cfg(feature = "player")]
    assert_eq!(
        workspace.run_successfully(&["episodes"]),
        read_fixture("episodes.txt")
    );
    let csv = read_fixture("log.csv");
    assert_eq!(workspace.run_successfully(&["log"]), csv);

    let row = r#"("Later", (seconds: 1.5, event: drawer, what: "shakes the phone"))"#;
    workspace.write_file(
        "config/picnic/log-2.ron",
        format!("(version: 1, rows: [{row}])"),
    );
    let expected = csv + "\"Later\",1.5,drawer,\"shakes the phone\",,\r\n";
    assert_eq!(workspace.run_successfully(&["log"]), expected);
}
