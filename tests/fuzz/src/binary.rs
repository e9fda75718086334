//! Fuzz targets for binary formats: packs, glTF models and audio.

use std::io::Cursor;

use picnic_audio::Clip;
use picnic_gltf::{AnimationInput, Animator, GestureInput, Model};

use crate::read_project_files;

pub fn fuzz_pack(bytes: &[u8]) -> bool {
    let Ok(files) = picnic_assets::pack::read_pack(bytes) else {
        return false;
    };
    for path in files.keys() {
        assert!(
            !path.starts_with('/') && path.split('/').all(|component| component != ".."),
            "{path}"
        );
    }
    true
}

pub fn build_pack_seeds() -> Vec<Vec<u8>> {
    let minimal_files = [("tale/story.ron".to_owned(), b"()"[..].into())].into();
    let packs = [minimal_files, read_project_files("app/cli/template")]
        .map(|files| picnic_assets::pack::write_pack(&files));
    packs.into_iter().flatten().collect()
}

pub fn fuzz_model(bytes: &[u8]) -> bool {
    let Ok(model) = Model::read("toy.gltf", bytes, |_| Ok(vec![0; 64])) else {
        return false;
    };
    let (mut animator, mut animation_input) = (Animator::default(), AnimationInput::default());
    animation_input
        .gestures
        .push(GestureInput::new("wave", 0.4));
    for pose in [
        model.compute_idle_pose(),
        animator.advance(&model, &animation_input, 0.5),
    ] {
        for surface in model.surfaces() {
            let positions = surface.skin_vertices(&pose).positions;
            assert!(
                positions
                    .as_flattened()
                    .iter()
                    .all(|coordinate| coordinate.is_finite())
            );
        }
    }
    true
}

pub fn build_model_seeds() -> Vec<Vec<u8>> {
    let mut json = include_bytes!("../toy.gltf").to_vec();
    json.resize(json.len().next_multiple_of(4), b' ');
    let lengths = [2, 20 + json.len() as u32, json.len() as u32].map(u32::to_le_bytes);
    vec![
        [b"glTF", lengths.as_flattened(), b"JSON", &json].concat(),
        json,
    ]
}

pub fn fuzz_audio(bytes: &[u8]) -> bool {
    _ = Clip::read_duration(bytes);
    Clip::decode(bytes).is_ok_and(|clip| {
        clip.sample_loudness(0.01).is_finite()
            || panic!("the decoded clip's loudness is not finite")
    })
}

pub fn build_audio_seeds() -> Vec<Vec<u8>> {
    let encode_wav = |(channels, bits_per_sample)| {
        let (mut bytes, sample_format) = (Cursor::new(Vec::new()), hound::SampleFormat::Int);
        let spec = hound::WavSpec {
            channels,
            sample_rate: 8000,
            bits_per_sample,
            sample_format,
        };
        let mut writer = hound::WavWriter::new(&mut bytes, spec).ok()?;
        (0..400)
            .try_for_each(|sample| writer.write_sample(sample % 100))
            .ok()?;
        writer.finalize().ok()?;
        Some(bytes.into_inner())
    };
    let recordings = read_project_files("stories/bears/voices/made/Pip").into_values();
    let shortest_recording = recordings
        .min_by_key(|recording| recording.len())
        .map(|recording| recording.to_vec());
    let compressed_files = read_project_files("tests/fuzz/audio").into_values();
    ([(1, 8), (1, 16), (2, 24), (4, 32)]
        .map(encode_wav)
        .into_iter()
        .chain([shortest_recording]))
    .flatten()
    .chain(compressed_files.map(|bytes| bytes.to_vec()))
    .collect()
}
