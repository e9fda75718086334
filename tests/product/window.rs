//! Tests of `picnic play` in a window on a virtual display.

use std::f32::consts::TAU;
use std::sync::Arc;
use std::time::Duration;

use picnic_story::{DominoGameState, Input, Playthrough};

use crate::support::{TestWorkspace, get_project_path, load_story};
use crate::window_driver::{TIMEOUT, WindowDriver};

// Screen positions in pixels, for a 640x360 window.
const BEACH_BALL: [i32; 2] = [198, 319];
const FOOTBALL: [i32; 2] = [320, 319];
const HONEY: [i32; 2] = [442, 319];
const BRAMBLE: [i32; 2] = [255, 165];
const PIP: [i32; 2] = [420, 185];
const HONEY_POT: [i32; 2] = [320, 235];
const NO_MAT_BUTTON: [i32; 2] = [586, 299];
const REPLAY_BUTTON: [i32; 2] = [586, 306];
const MIDDLE_CHOICE: [i32; 2] = [320, 308];
const FIRST_OF_FOUR_CHOICES: [i32; 2] = [162, 308];
const FOUR_TILES: [[i32; 2]; 4] = [[166, 314], [301, 314], [437, 314], [572, 314]];
const SECOND_OF_TWO_BOOKS: [i32; 2] = [320, 190];
const STAGE_CENTRE: [i32; 2] = [320, 150];

#[test]
fn mouse_and_keyboard_reach_every_arc_and_ending() {
    let mut window = WindowDriver::launch_player(TestWorkspace::new(), "bears --camera simulated");
    // The story does not start until the tracker has found the mat.
    window.wait_for_line("And I'm Pip");
    window.focus();
    window.drag(FOOTBALL, BRAMBLE);
    window.wait_for_line("WrongBall begins");
    window.wait_for_line("the player catches football");

    window.drag(BEACH_BALL, BRAMBLE);
    window.wait_for_line("PlayBall begins");

    window.run_xdotool("key space");
    window.wait_for_line("Bees begins");
    let flower_stroke = (0..=70).map(|step| {
        let angle = step as f32 / 70.0 * TAU;
        let radius = 42.0 + 48.0 * (2.5 * angle).sin().abs();
        [320.0 + radius * angle.cos(), 130.0 + radius * angle.sin()]
            .map(|coordinate| coordinate as i32)
    });
    window.drag_along_path(&flower_stroke.collect::<Vec<_>>());
    window.wait_for_line("draws flower");
    window.wait_for_line("Can you help?");

    window.drag(BEACH_BALL, PIP);
    window.wait_for_line("SadBear begins");

    window.drag(HONEY, HONEY_POT);
    window.wait_for_line("Honey begins");
    window.wait_for_line("does eat");
    window.run_xdotool(&format!(
        "mousemove {} {} mousedown 1",
        HONEY_POT[0], HONEY_POT[1]
    ));
    window.wait_for_line("presses honey");
    window.run_xdotool("mouseup 1");
    window.wait_for_line("Ask begins");

    // This key places the card in the simulated camera's view, and the tracker must detect it.
    window.run_xdotool("key 1");
    window.wait_for_line("Honey begins");
    window.wait_for_line("The end");
    window.drag_along_path(&[REPLAY_BUTTON]);
    window.wait_for_line("Opening begins");

    window.wait_for_line("Can you help?");
    // A camera that sweeps past the bush does not look at it, so it stops after each step.
    window.retry_until_line(&["Peekaboo begins"], |window, _| {
        window.run_xdotool("keydown Right sleep 0.3 keyup Right sleep 1");
    });
    // The app handles at most one scroll step per frame.
    let is_whispering = |_| {
        window.run_xdotool("click --repeat 5 --delay 100 4");
        (window.transcript.try_iter()).any(|line| line.contains("Whisper begins"))
    };
    assert!((0..2 * TIMEOUT.as_secs()).any(is_whispering));
}

#[test]
fn book_or_tracked_mat_selects_story_and_preserves_progress() {
    let workspace = TestWorkspace::new();
    let mat = std::fs::read(get_project_path("markers/honey/honey.png")).unwrap();
    workspace.write_file("cat/Mat.PNG", mat);
    workspace.write_file(
        "cat/story.ron",
        r##"(
            version: 1, title: "Cat", mat: "mat.png", spots: { rug: (0, 0) },
            toys: { blob: (parts: [(at: (0, 0.5, 0), size: 1, colour: "#808080")]) },
            characters: { Cat: (toy: blob, at: rug) },
            arcs: { Purr: (steps: Forever(Say(Cat, "(about Cat) Purr"))) },
        )"##,
    );
    let mut window = WindowDriver::launch_player(workspace, "bears cat --camera simulated");
    window.focus();
    window.retry_until_line(&["Purr begins"], |window, _| {
        window.drag_along_path(&[SECOND_OF_TWO_BOOKS])
    });
    window.run_xdotool("key m");
    window.wait_for_line("And I'm Pip");
    window.run_xdotool("key m");
    window.wait_for_line("Cat: Purr");
    window.run_xdotool("key m");
    window.wait_for_line("Ask begins");
    let opening_lines = window
        .received_lines
        .iter()
        .filter(|line| line.contains("Opening begins"));
    assert_eq!(opening_lines.count(), 1);
}

#[test]
fn story_waits_for_mat_until_no_mat_button_is_clicked() {
    let workspace = TestWorkspace::new();
    workspace.run_tool(
        "ffmpeg -v error -f lavfi -i testsrc=size=320x180:duration=1 -pix_fmt yuv420p room.mp4",
    );
    let mut window = WindowDriver::launch_player(workspace, "bears --camera room.mp4");
    window.focus();
    assert!(
        window
            .transcript
            .recv_timeout(Duration::from_secs(5))
            .is_err()
    );
    // The app does not signal when the button appears, so click until the story starts.
    let first_line = (0..TIMEOUT.as_secs()).find_map(|_| {
        window.drag_along_path(&[NO_MAT_BUTTON]);
        window.transcript.recv_timeout(Duration::from_secs(1)).ok()
    });
    assert_eq!(first_line.unwrap().trim(), "0.0  == Opening begins");
    window.wait_for_line("And I'm Pip");
}

#[test]
fn clicking_choice_selects_dialogue_branch() {
    let mut window =
        WindowDriver::launch_player(TestWorkspace::new(), "stuck-kite --camera simulated");
    window.wait_for_line("with the trumpet?");
    window.focus();
    window.drag_along_path(&[MIDDLE_CHOICE]);
    window.wait_for_line("chooses \"Climb the ladder?\"");
    window.wait_for_line("Juno: I'll climb");
}

/// Returns whether each tile matches, for the first hand dealt after the first choice.
fn get_first_hand_matches(workspace: &TestWorkspace) -> Vec<bool> {
    let story = Arc::new(load_story(&workspace.path("show")));
    let (mut playthrough, mut events) = (Playthrough::new(story.clone(), 1), Vec::new());
    while !(playthrough.state().view().domino_game()).is_some_and(DominoGameState::is_open) {
        match playthrough.state().view().choices().first() {
            Some(&choice) => playthrough.apply_input(Input::Choose(choice), &mut events),
            None => playthrough.tick(&mut events),
        }
    }
    let game = playthrough.state().view().domino_game().unwrap();
    let is_match = |&tile| game.matches_last_scene(&story, tile);
    game.hand().iter().map(is_match).collect()
}

#[test]
fn domino_game_with_mismatch_and_shake_saves_episode() {
    const TILE_PROMPT: &str = "? What fits is";
    const SCENE_PREFIX: &str = "-- Scene:";
    const CHOICE_PROMPT: &str = "? The pictures are";
    let workspace = TestWorkspace::new();
    workspace.copy_story("dominoes", &["", "dialogues"], "show");
    workspace.replace_in_file("show/story.ron", "count: length", "count: 4");
    // The requests around the game time out at once.
    let frame = std::fs::read_to_string(workspace.path("show/dialogues/frame.txt")).unwrap();
    let frame = frame.replace("25 seconds pass", "1 second passes");
    workspace.write_file("show/dialogues/frame.txt", frame);
    let hand = get_first_hand_matches(&workspace);
    let [matching_tile, mismatched_tile] = [true, false].map(|is_match| {
        FOUR_TILES[hand
            .iter()
            .position(|&tile_matches| tile_matches == is_match)
            .unwrap()]
    });

    let mut window = WindowDriver::launch_player(workspace, "show --camera simulated");
    window.wait_for_line(CHOICE_PROMPT);
    window.focus();
    window.retry_until_line(&["chooses"], |window, _| {
        window.drag_along_path(&[FIRST_OF_FOUR_CHOICES])
    });
    window.wait_for_line(TILE_PROMPT);
    window.retry_until_line(&["That tile does not fit"], |window, _| {
        window.drag_along_path(&[mismatched_tile])
    });
    window.retry_until_line(&[SCENE_PREFIX], |window, _| {
        window.drag(matching_tile, STAGE_CENTRE)
    });

    window.wait_for_line(TILE_PROMPT);
    window.run_xdotool("key space");
    window.wait_for_line("Muddle begins");
    window.wait_for_line("The tiles are dealt");

    // Tile positions depend on the hand size, so click along the row until one matches.
    let click_next_tile = |window: &WindowDriver, attempt| {
        window.drag_along_path(&[[166 + 100 * (attempt % 5) as i32, 314]])
    };
    window.wait_for_line(TILE_PROMPT);
    window.retry_until_line(&[SCENE_PREFIX], click_next_tile);
    while window.retry_until_line(&[TILE_PROMPT, CHOICE_PROMPT], |_, _| ()) == TILE_PROMPT {
        window.retry_until_line(&[SCENE_PREFIX], click_next_tile);
    }
    window.retry_until_line(&["chooses"], |window, _| {
        window.drag_along_path(&[FIRST_OF_FOUR_CHOICES])
    });
    window.wait_for_line("-- The premiere");
    let scene_count = window
        .received_lines
        .iter()
        .filter(|line| line.contains(SCENE_PREFIX))
        .count();
    window.wait_for_line(SCENE_PREFIX);
    let episode_list = window.workspace.run_successfully(&["episodes"]);
    let expected_entry = format!("{scene_count} scenes, signed gold_star");
    assert!(episode_list.contains(&expected_entry), "{episode_list}");
}

#[test]
fn deleted_video_falls_back_to_virtual_table() {
    let workspace = TestWorkspace::new();
    workspace.run_tool(
        "ffmpeg -v error -f lavfi -i testsrc=size=320x180:duration=1 -pix_fmt yuv420p room.mp4",
    );
    let mut window = WindowDriver::launch_player(workspace, "bears --camera room.mp4");
    window.focus();
    std::fs::remove_file(window.workspace.path("room.mp4")).unwrap();
    window.wait_for_line("And I'm Pip");
}
