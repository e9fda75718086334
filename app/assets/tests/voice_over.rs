//! Tests of recording lookup and word timings.

use std::collections::BTreeMap;

use anyhow::Result;
use picnic_assets::voice_over::{
    IndexEntry, RecordingIndex, RecordingName, Recordings, WordTimings,
};
use picnic_audio::Clip;
use picnic_compiler::compile_story;
use picnic_story::Story;

fn build_story() -> Story {
    let text = r#"(
        version: 1, title: "T", mat: "meadow", priority: [Talk],
        spots: { here: (0.0, 0.0) },
        characters: { Zoë: (toy: bear, at: here) },
        arcs: { Talk: (steps: [Say(Zoë, "Hello!"), Say(Zoë, "Bye!")]) },
    )"#;
    compile_story("t", [("story.ron", text.as_bytes())]).unwrap_or_else(|error| panic!("{error}"))
}

fn get_recording_names(story: &Story) -> [RecordingName; 2] {
    let utterances = story.list_utterances();
    [0, 1].map(|index| {
        RecordingName::from_line(story, utterances[index].speaker, utterances[index].line)
    })
}

/// Returns a WAV file with 0.1 s of tone for each `#` in `pattern`, and of silence for other
/// characters.
fn build_wav(pattern: &str) -> Vec<u8> {
    let mut bytes = b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\0\0\0\0".to_vec();
    for symbol in pattern.chars() {
        let wave = if symbol == '#' {
            [128, 200, 128, 56]
        } else {
            [128; 4]
        };
        bytes.extend(wave.repeat(200));
    }
    bytes
}

fn build_index(names: &[RecordingName]) -> RecordingIndex {
    let entry = IndexEntry {
        duration_ms: 5000,
        request_hash: Some(1),
        content_hash: u64::MAX,
    };
    RecordingIndex(names.iter().map(|name| (name.clone(), entry)).collect())
}

/// Loads the recordings, and asserts that no generated one was read.
fn load_recordings(story: &mut Story, files: &[(&str, &[u8])]) -> Result<Recordings> {
    let files = BTreeMap::from_iter(files.to_vec());
    Recordings::load(story, files.keys().copied(), |path| {
        assert!(!path.ends_with(".ogg"), "{path}");
        Ok(files[path])
    })
}

#[test]
fn prefers_user_recording_ignoring_case_and_normalization() {
    let mut story = build_story();
    let [hello, bye] = get_recording_names(&story);
    let user_path = hello.to_user_path().to_uppercase().replace('Ë', "E\u{308}");
    let index =
        format!("\u{feff}{}", build_index(&get_recording_names(&story))).replace('\n', "\r\n");
    let hidden_path = bye.to_user_path().replace("/bye", "/._bye");
    let files: [(&str, &[u8]); _] = [
        (RecordingIndex::PATH, index.as_bytes()),
        (&hello.to_generated_path(), b"unread"),
        (&bye.to_generated_path(), b"unread"),
        (&user_path, &build_wav("####")),
        (&hidden_path, b"unread"),
    ];
    let recordings = load_recordings(&mut story, &files).unwrap();
    assert_eq!(
        recordings.paths().collect::<Vec<_>>(),
        [&user_path, &bye.to_generated_path()]
    );
    let utterances = story.list_utterances();
    assert_eq!(
        recordings.get_path(utterances[0].speaker, utterances[0].line),
        Some(&*user_path)
    );
    assert_eq!(
        recordings.get_path(utterances[2].speaker, utterances[2].line),
        None
    );
}

#[test]
fn generated_recording_requires_file_and_index_row() {
    let mut story = build_story();
    let [hello, bye] = get_recording_names(&story);
    let index = build_index(&[hello]).to_string();
    let files = [
        (RecordingIndex::PATH, index.as_bytes()),
        (&bye.to_generated_path(), b""),
    ];
    assert_eq!(
        load_recordings(&mut story, &files).unwrap().paths().count(),
        0
    );
}

#[test]
fn index_round_trips() {
    let mut index = build_index(&get_recording_names(&build_story()));
    index.0.values_mut().next().unwrap().request_hash = None;
    assert_eq!(
        RecordingIndex::parse(index.to_string().as_bytes()).unwrap(),
        index
    );
}

#[test]
fn errors_include_path_and_cause() {
    let user_path = get_recording_names(&build_story())[0].to_user_path();
    for (path, bytes, cause) in [
        (&*user_path, &b"ID3"[..], "MP3"),
        (
            &user_path,
            &build_wav(&"#".repeat(601)),
            "61 s, over the per-line limit of 60 s",
        ),
        (RecordingIndex::PATH, b"", "does not begin"),
        (
            RecordingIndex::PATH,
            b"picnic voices, version 2\n",
            "version 2; expected at most 1; update Picnic",
        ),
        (
            RecordingIndex::PATH,
            b"picnic voices, version 1\n<<<<<<< HEAD",
            "line 2",
        ),
        (
            RecordingIndex::PATH,
            b"picnic voices, version 1\r\n\r\na/b\t1\t2\t3\t\r\n\n\na/c\t1\r\n",
            "line 6",
        ),
    ] {
        let message = format!(
            "{:#}",
            load_recordings(&mut build_story(), &[(path, bytes)]).unwrap_err()
        );
        assert!(
            message.starts_with(path) && message.contains(cause),
            "{message}"
        );
    }
}

/// Returns the number of started words at the middle of each 0.1 s interval, as digits.
fn sample_word_counts(text: &str, pattern: &str) -> String {
    let timings = WordTimings::new(text, &Clip::decode(&build_wav(pattern)).unwrap());
    (0..pattern.len())
        .map(|index| {
            timings
                .count_started_words(0.1 * index as f32 + 0.05)
                .to_string()
        })
        .collect()
}

#[test]
fn word_timings_follow_pauses_and_word_length() {
    assert_eq!(
        sample_word_counts("Oh, no, no!", "..#####....##...##."),
        "0011111111122222333"
    );
    assert_eq!(
        sample_word_counts("a caterpillar is", "##########"),
        "1222222233"
    );
    assert_eq!(sample_word_counts("", "##"), "00");
    assert_eq!(sample_word_counts("… no sound", ".."), "33");
}
