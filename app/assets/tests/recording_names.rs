//! Tests of matching recordings to lines by the names that people give them.

use std::time::{Duration, Instant};

use picnic_assets::voice_over::{MatchKind, RecordingName, Recordings, UnusedCause};
use picnic_compiler::compile_story;
use picnic_story::{Playthrough, Story, StoryEvent};

const TRIP_TRAP: &str = "Who's that trip-trapping over my bridge?";

/// Builds a story from rows such as `Troll: Hello!`, with `translations` into Polish.
fn build_story(rows: &[&str], translations: &[(&str, &str)]) -> Story {
    let manifest = r#"(version: 1, title: "T", mat: "meadow", spots: {a: (0.0, 0.0), b: (0.2, 0.0)},
        characters: {Troll: (toy: bear, at: a), Big_Goat: (toy: bear, at: b)})"#;
    let play = format!(
        "Dialogue: Talk\nStarts: at the beginning\n\n{}\nThe end: Done",
        rows.join("\n")
    );
    let po_file: String = (translations.iter().chain(&[("T", "T")]))
        .map(|(id, text)| format!("msgid \"{id}\"\nmsgstr \"{text}\"\n\n"))
        .collect();
    let files = [
        ("story.ron", manifest),
        ("dialogues/a.txt", &play),
        ("languages/pl.po", &po_file),
    ];
    compile_story("t", files.map(|(path, text)| (path, text.as_bytes())))
        .unwrap_or_else(|error| panic!("{error}"))
}

/// Loads `paths` as WAV files that last 3 s in a directory named `pl`, and 1 s elsewhere.
fn load_recordings(story: &mut Story, paths: &[&str]) -> Recordings {
    let header = b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\0\0\0\0";
    let read_file = |path: &str| {
        let sample_count = if path.contains("/pl/") { 24_000 } else { 8000 };
        Ok([&header[..], &vec![128; sample_count]].concat())
    };
    Recordings::load(story, paths.iter().copied(), read_file).unwrap()
}

/// Returns the kind of match and the row for the file `voices/NAME.m4a`, or why it is unused.
fn describe_match(rows: &[&str], name: &str) -> String {
    let mut story = build_story(rows, &[]);
    let recordings = load_recordings(&mut story, &[&format!("voices/{name}.m4a")]);
    match (recordings.iter().next(), recordings.unused_files()) {
        (Some(recording), []) => {
            let speaker = story.objects.name(recording.line.utterance.speaker);
            format!(
                "{:?} {speaker}: {}",
                recording.kind,
                recording.line.get_text(&story)
            )
        }
        (None, [(_, cause)]) => format!("{cause:?}").split('(').next().unwrap().to_owned(),
        _ => panic!("{name} should be either played or unused"),
    }
}

fn get_hashed_name(row: &str) -> String {
    let story = build_story(&[row], &[]);
    let utterance = story.list_utterances()[0];
    RecordingName::from_line(&story, utterance.speaker, utterance.line).to_string()
}

#[test]
fn names_that_people_give_find_their_line() {
    let troll_row = format!("Troll: {TRIP_TRAP}");
    let rows = [
        &troll_row,
        "Big_Goat: Żółć, to ja!",
        "Troll: Hello!",
        "Troll: Hello there, goat.",
    ];
    for (name, kind, row) in [
        ("Troll/Who's that trip trapping", "FirstWords", rows[0]),
        (
            "troll/WHO’S THAT TRIPTRAPPING OVER MY BRIDGE",
            "Exact",
            rows[0],
        ),
        ("Troll/Who's tha", "Reworded", rows[0]),
        ("Troll/whos_that", "FirstWords", rows[0]),
        ("The Troll/03 Who's that (2)", "FirstWords", rows[0]),
        ("Who's that", "FirstWords", rows[0]),
        ("Troll - Who's that", "FirstWords", rows[0]),
        ("Who's that - Troll", "FirstWords", rows[0]),
        ("Who's that (Troll)", "FirstWords", rows[0]),
        ("en/Troll/Who's that", "FirstWords", rows[0]),
        ("Big Goat/Zolc to ja", "Exact", rows[1]),
        (
            "1. big goat Z\u{307}o\u{301}łc\u{301}",
            "FirstWords",
            rows[1],
        ),
        ("Troll/hello", "Exact", rows[2]),
        ("Troll/hello there", "FirstWords", rows[3]),
        (
            get_hashed_name(rows[2]).trim_start_matches("Troll/"),
            "Exact",
            rows[2],
        ),
    ] {
        assert_eq!(
            describe_match(&rows, name),
            format!("{kind} {row}"),
            "{name}"
        );
    }
    for (name, cause) in [
        ("Troll/Wh", "NoMatch"),
        ("Troll/New Recording 4", "NoMatch"),
        ("Troll/!", "NoMatch"),
        ("Big Goat/Who's that", "OtherSpeaker"),
        ("Trol/Hello", "UnknownDirectory"),
        ("Troll/old/Hello", "UnknownDirectory"),
        ("fr/Troll/Hello", "UnknownDirectory"),
        ("made/Troll/Hello", "Stale"),
    ] {
        assert_eq!(describe_match(&rows, name), cause, "{name}");
    }
    assert_eq!(
        describe_match(&["Troll: 你好，小山羊！"], "你好"),
        "FirstWords Troll: 你好，小山羊！"
    );
}

#[test]
fn recording_survives_a_small_rewording() {
    for (old_text, new_text, survives) in [
        (TRIP_TRAP, "Who's that trip-trapping over MY bridge?!", true),
        (
            TRIP_TRAP,
            "Who's that trip-trapping across my bridge?",
            true,
        ),
        (
            "Who goes over my bridge?",
            "Now, who goes over my old bridge?",
            true,
        ),
        ("I want a big red apple.", "I want a red apple.", true),
        ("Eat the apple.", "Eat the apples.", true),
        ("Hello, goat!", "Hello there, goat!", true),
        ("I am the troll.", "I am the smallest goat of all.", false),
        ("I like you.", "I don't like you.", false),
        ("I have 2 apples.", "I have 3 apples.", false),
        (
            "Now I have 2 red apples.",
            "Now I have 3 red apples.",
            false,
        ),
        ("I have two apples.", "I have three apples.", false),
        ("Hello, goat!", "Goodbye, goat!", false),
    ] {
        let new_row = format!("Troll: {new_text}");
        for name in [
            format!("Troll/{old_text}"),
            get_hashed_name(&format!("Troll: {old_text}")),
        ] {
            let result = describe_match(&[&new_row, "Troll: Something else entirely."], &name);
            assert_eq!(result.ends_with(&new_row), survives, "{name}: {result}");
        }
    }
    let hashed_name = get_hashed_name("Troll: Hello!");
    assert_eq!(
        describe_match(&["Troll: Hello there!"], &hashed_name),
        "Reworded Troll: Hello there!"
    );
    assert_eq!(
        describe_match(&["Troll: Hello, I am the troll."], &hashed_name),
        "NoMatch"
    );
}

#[test]
fn similar_lines_never_share_a_recording() {
    let rows = [
        "Troll: I have 1 apple.",
        "Troll: I have 2 apples.",
        "Troll: I have 10 apples.",
        "Troll: Give me the red ball.",
        "Troll: Give me the blue ball.",
        "Troll: A ball!",
        "Troll: A ball?",
        "Big_Goat: A ball?",
    ];
    for (name, expected) in [
        ("Troll/I have two apples", "Exact Troll: I have 2 apples."),
        ("Troll/I have 1", "FirstWords Troll: I have 1 apple."),
        ("Troll/I have 3 apples", "NoMatch"),
        ("Troll/I have", "SeveralLines"),
        ("Troll/Give me the green ball", "SeveralLines"),
        (
            "Troll/Give us the red ball",
            "Reworded Troll: Give me the red ball.",
        ),
        ("Troll/a ball", "SeveralLines"),
        ("Troll/a ball!", "Exact Troll: A ball!"),
        ("A ball?", "SeveralLines"),
        ("Big Goat a ball", "Exact Big_Goat: A ball?"),
    ] {
        assert_eq!(describe_match(&rows, name), expected, "{name}");
    }

    // A recording of one candidate does not settle the ambiguity in favour of the other.
    let paths = [
        "voices/Troll/Give me the red.wav",
        "voices/Troll/Give me.wav",
    ];
    let recordings = load_recordings(&mut build_story(&rows, &[]), &paths);
    assert!(recordings.paths().eq([paths[0]]));
    assert!(matches!(
        recordings.unused_files(),
        [(_, UnusedCause::SeveralLines(2, _))]
    ));
}

#[test]
fn best_of_several_files_is_played() {
    let load_paths = |paths: &[&str]| {
        load_recordings(
            &mut build_story(&["Troll: I have green apples."], &[]),
            paths,
        )
    };
    let paths = [
        "voices/I have blue apples.wav",
        "voices/I have red apples.wav",
        "voices/I have.mp3",
        "voices/I have.wav",
    ];
    let recordings = load_paths(&paths[..2]);
    assert!(matches!(
        recordings.unused_files(),
        [
            (_, UnusedCause::SeveralFiles(..)),
            (_, UnusedCause::SeveralFiles(..))
        ]
    ));
    let recordings = load_paths(&paths);
    assert!(recordings.paths().eq([paths[3]]));
    assert_eq!(recordings.unused_files().len(), 3);
}

#[test]
fn thousands_of_reworded_names_match_their_own_lines_quickly() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut create_word = || String::from_iter((0..6).map(|_| random.lowercase()));
    let vocabulary: Vec<_> = (0..400).map(|_| create_word()).collect();
    let mut create_line = || {
        (0..random.usize(5..10))
            .map(|_| &*vocabulary[random.usize(..400)])
            .collect()
    };
    let lines: Vec<Vec<_>> = (0..2000).map(|_| create_line()).collect();
    let rows: Vec<_> = (lines
        .iter()
        .map(|words| format!("Troll: {}.", words.join(" "))))
    .collect();
    let paths: Vec<_> = (lines.iter().enumerate())
        .map(|(index, words)| {
            let mut words = words.clone();
            words[index % 4] = "changed";
            format!("voices/Troll/{}.wav", words.join(" "))
        })
        .collect();
    let mut story = build_story(&Vec::from_iter(rows.iter().map(String::as_str)), &[]);
    let start_time = Instant::now();
    let recordings = load_recordings(
        &mut story,
        &Vec::from_iter(paths.iter().map(String::as_str)),
    );
    assert!(start_time.elapsed() < Duration::from_secs(30));
    assert!(recordings.paths().eq(&paths));
    assert!(
        recordings
            .iter()
            .all(|recording| recording.kind == MatchKind::Reworded)
    );
}

#[test]
fn translation_has_its_own_recordings_and_durations() {
    let rows = [
        "Troll: Who is there?",
        "Big_Goat: It is me.",
        "Troll: Go away.",
        "Troll: Grr!",
    ];
    let translations = [
        ("Who is there?", "Kto tam?"),
        ("It is me.", "To ja."),
        ("Go away.", "Idź sobie."),
    ];
    let paths = [
        "voices/Go away.wav",
        "voices/Grr.wav",
        "voices/pl/Troll/Kto tam.wav",
        "voices/Big Goat/pl/It is me.wav",
    ];
    let list_voices = |paths: &[&str], language_code: &str| {
        let mut story = build_story(&rows, &translations);
        let recordings = load_recordings(&mut story, paths);
        let mut playthrough = Playthrough::new(story.into(), 1);
        playthrough.set_voice_language(language_code);
        let (language, mut voices) = (playthrough.state().board.voice_language, Vec::new());
        for _ in 0..600 {
            let mut events = Vec::new();
            playthrough.tick(&mut events);
            for event in events {
                if let StoryEvent::LineStarted(speaker, line) = event {
                    let voice = recordings.select_voice(language, speaker, line);
                    let path_index = paths.iter().position(|&path| voice.path == Some(path));
                    let seconds = playthrough
                        .state()
                        .view()
                        .speech()
                        .unwrap()
                        .timer
                        .duration_seconds();
                    voices.push((
                        path_index,
                        voice.is_translated,
                        path_index.map(|_| seconds.floor()),
                    ));
                }
            }
        }
        voices
    };
    let (babble, go_away, growl) = (
        (None, false, None),
        (Some(0), false, Some(1.0)),
        (Some(1), false, Some(1.0)),
    );
    let polish_line = |index| (Some(index), true, Some(3.0));
    assert_eq!(list_voices(&paths, "en"), [babble, babble, go_away, growl]);
    assert_eq!(
        list_voices(&paths[..3], "pl"),
        [polish_line(2), babble, go_away, growl]
    );
    // With most lines dubbed, a translated line is no longer spoken in the original.
    assert_eq!(
        list_voices(&paths, "pl"),
        [polish_line(2), polish_line(3), (None, true, None), growl]
    );
}
