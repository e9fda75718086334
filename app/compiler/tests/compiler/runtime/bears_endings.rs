//! Tests how the player's treatment of each bear decides the ending, and what a later play recalls.

use picnic_compiler::compile_script;
use picnic_story::{Playthrough, ScriptRunner};

use crate::support::load_bears;

/// The rows of one play, up to the wish.
fn format_day(morning: &str, [catcher, comfort, encouragement, star]: [&str; 4]) -> String {
    format!(
        "Ask starts.\n{morning}\nThrow the beach ball to {catcher}.
        Throw the beach ball to Pip.\nThrow the beach ball to Pip.\nLook at the beach ball.
        Choose {comfort}.\nLook at the bush from behind.\nChoose {encouragement}.
        Tap Pip.\nTap Bramble.\nTap Clover.\nChoose the boat.\nPress the drum.\nLay the tiles.
        Choose Star for {star}.\nCome closer.\nDraw a star.\n"
    )
}

fn run_rows(rows: &str, seed: u64) -> String {
    let story = load_bears();
    let script = compile_script(&story, "script.txt", rows.as_bytes()).unwrap();
    let mut lines = Vec::new();
    ScriptRunner::new(script)
        .run_to_end(&mut Playthrough::new(story.clone(), seed), |_, event| {
            lines.extend(event.format_description(&story));
        })
        .unwrap_or_else(|error| panic!("{error}\n{}", lines.join("\n")));
    lines.join("\n")
}

#[test]
fn treatment_of_each_bear_decides_ending_and_next_greeting() {
    let (shake, press) = ("Shake the phone.", "Press the present.");
    let last_catch = "Shake the phone.\nThrow the beach ball to Pip.";
    let bees = "Shake the phone.\nDraw a flower.\nAsk starts.\n".repeat(2);
    let snatch = "Lay the honey.\nPress the honey.\nAsk starts.";
    let fair = ["Bramble", "Hug", "Paw", "Pip"];
    let swapped = ["Pip", "Hug", "Paw", "Bramble"];
    for (morning, choices, last_rows, ending, recollection) in [
        ("", fair, last_catch, "Best friends", "under the stars"),
        (snatch, fair, shake, "Pip's wish", "out of the sky"),
        ("", swapped, last_catch, "Best friends", "under the stars"),
        (&bees, swapped, press, "Bramble's present", "ball of fluff"),
        (
            "",
            ["Pip", "Hug", "Paw", "Pip"],
            shake,
            "Pip's wish",
            "out of the sky",
        ),
        (
            "",
            ["Bramble", "Tickle", "Paw", "Pip"],
            press,
            "Bramble's present",
            "ball of fluff",
        ),
        (
            "",
            ["Bramble", "Tickle", "Toot", "Pip"],
            shake,
            "Spotty stays",
            "Spotty fell",
        ),
    ] {
        let day = format_day(morning, choices);
        let rows = format!("{day}{last_rows}\nThe end: {ending}\nPlay again.\nAsk starts.");
        let transcript = run_rows(&rows, 1);
        let (_, second_play) = transcript.split_once("The end").unwrap();
        assert!(second_play.contains(recollection), "{transcript}");
        assert!(!second_play.contains("I'm Bramble"), "{transcript}");
    }
}

#[test]
fn review_names_only_what_happened_in_show() {
    let mut resolutions = Vec::new();
    for seed in 0..8 {
        let transcript = run_rows(&format_day("", ["Pip", "Hug", "Paw", "Pip"]), seed);
        let has_kite = transcript.contains("Scene: The kite");
        assert_eq!(transcript.contains("the kite pulled us"), has_kite);
        assert_eq!(transcript.contains("came under the umbrella"), !has_kite);
        assert!(!transcript.contains("And the bees") && !transcript.contains("stopped for honey"));
        resolutions.push(has_kite);
    }
    assert!(resolutions.contains(&true) && resolutions.contains(&false));
}

#[test]
fn covered_bear_plays_peekaboo_until_uncovered_or_timeout() {
    for (name, line) in [
        ("Pip", "Peekaboo! Here I am!"),
        ("Bramble", "Peekaboo! It's me!"),
    ] {
        for rows in [
            format!("Cover {name}.\nUncover {name}."),
            format!("Press {name}.\nTap {name}."),
            format!("Press {name}."),
        ] {
            let game = format!("{rows}\nWait until hider is anybody.");
            let transcript = run_rows(&format!("Ask starts.\n{game}\n{game}\nAsk starts."), 1);
            assert_eq!(transcript.matches(line).count(), 2, "{transcript}");
            // The second game follows the first without a request for the ball between them.
            let (_, games) = transcript.split_once("Hiding begins").unwrap();
            assert_eq!(games.matches("Can you help?").count(), 1, "{transcript}");
        }
    }
}

#[test]
fn sheltering_pip_sends_bees_home_and_returns_balls() {
    for row in ["Cover Pip.", "Press Pip."] {
        let rows = format!("Shake the phone.\n{row}\nAsk starts.\nThrow the beach ball to Pip.");
        let transcript = run_rows(&rows, 1);
        for expected in [
            "I'm a tree",
            "Buzzers is gone",
            "sprout is gone",
            "SadBear begins",
        ] {
            assert!(transcript.contains(expected), "{expected}: {transcript}");
        }
        assert!(!transcript.contains("Scrumptious"), "{transcript}");
    }
}

#[test]
fn stroking_pip_takes_hug_choice() {
    let rows = format_day("", ["Pip", "Hug", "Paw", "Pip"]).replace("Choose Hug", "Stroke Pip");
    assert!(run_rows(&rows, 1).contains("that's a good hug"));
}

#[test]
fn tap_wakes_bears_after_honey() {
    let nap = "Lay the honey.\nClover speaks.\n";
    assert!(run_rows(nap, 1).contains("The end: full_tummies"));
    let transcript = run_rows(&format!("{nap}Tap Bramble.\nAsk starts."), 1);
    assert!(transcript.contains("I'm up!") && !transcript.contains("The end"));
}
