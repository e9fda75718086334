//! Tests of resolving a story's music and sound effects.

use picnic_assets::{Music, Sounds};
use picnic_audio::Tune;
use picnic_story::{FileName, Id, Story};

const PATHS: [&str; 9] = [
    "Music/My Song.WAV",
    "a/knock.mp3",
    "b/knock.flac",
    "creak.wav",
    "old/Door slam.m4a",
    "sounds/creak.mp3.ogg",
    "sounds/._splash.mp3",
    "stroll.mp3",
    "voices/Troll/roar.m4a",
];

/// Resolves `name` in `PATHS`, as music or as a sound effect.
fn resolve_name(name: &str, is_music: bool) -> Result<Sounds, String> {
    let manifest =
        r#"(version: 1, title: "T", mat: "meadow", priority: [A], arcs: {A: (steps: [End("x")])})"#;
    let mut story: Story =
        picnic_compiler::compile_story("t", [("story.ron", manifest.as_bytes())]).unwrap();
    let file_name = FileName {
        name: name.to_owned(),
        ..story.mat.clone()
    };
    match is_music {
        true => story.music_tracks.intern(name, file_name),
        false => story.sound_files.intern(name, file_name),
    };
    Sounds::resolve(&story, &PATHS).map_err(|diagnostics| diagnostics.to_string())
}

#[test]
fn effect_is_found_by_path_name_or_stem() {
    for (name, expected_path) in [
        ("creak", "sounds/creak.mp3.ogg"),
        ("Creak.MP3", "sounds/creak.mp3.ogg"),
        ("sounds\\creak.mp3", "sounds/creak.mp3.ogg"),
        ("creak.wav", "creak.wav"),
        ("door_slam", "old/Door slam.m4a"),
        ("b/knock", "b/knock.flac"),
        ("knock.mp3", "a/knock.mp3"),
        ("voices/Troll/roar.m4a", "voices/Troll/roar.m4a"),
    ] {
        let sounds = resolve_name(name, false).unwrap();
        assert_eq!(sounds.get_effect_path(Id::new(0)), Some(expected_path));
    }
}

#[test]
fn music_is_a_tune_or_a_file() {
    for (name, expected) in [
        ("Breeze", Music::BuiltIn(Tune::Breeze)),
        ("stroll", Music::BuiltIn(Tune::Stroll)),
        ("stroll.mp3", Music::File("stroll.mp3".into())),
        ("music/my song.wav", Music::File(PATHS[0].into())),
        ("my song", Music::File(PATHS[0].into())),
    ] {
        let sounds = resolve_name(name, true).unwrap();
        assert_eq!(sounds.get_music(Id::new(0)), Some(&expected));
    }
}

#[test]
fn unknown_or_ambiguous_name_is_reported_at_its_position() {
    for (name, is_music, expected_text) in [
        ("creek", false, "did you mean `creak`?"),
        ("creek.wav", false, "did you mean `creak.wav`?"),
        ("boink", false, "did you mean `boing`?"),
        ("dose", true, "did you mean `doze`?"),
        ("roar", false, "neither a built-in sound nor"),
        ("splash", false, "neither a built-in sound nor"),
        ("knock", false, "either a/knock.mp3 or b/knock.flac"),
    ] {
        let message = resolve_name(name, is_music).unwrap_err();
        assert!(
            message.contains(expected_text) && message.contains("story.ron:1"),
            "{message}"
        );
    }
}

#[test]
fn only_music_may_last_over_a_minute() {
    let header = b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\0\0\0\0";
    let long_wav = [&header[..], &vec![128; 61 * 8000]].concat();
    let validate_file = |is_music, bytes: &[u8]| {
        let result = resolve_name("creak.wav", is_music)
            .unwrap()
            .validate_file("creak.wav", bytes);
        result.map_err(|error| format!("{error:#}"))
    };
    assert_eq!(validate_file(true, &long_wav), Ok(()));
    assert!(
        validate_file(false, &long_wav)
            .unwrap_err()
            .contains("61 s, over the limit of 60 s")
    );
    assert_eq!(
        validate_file(true, b"").unwrap_err(),
        "creak.wav: file is empty; expected audio data"
    );
}
