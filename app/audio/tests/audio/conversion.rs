//! The formats that only the desktop program decodes, and their conversion to Ogg Opus.

use std::process::Command;

use picnic_audio::{AudioFormat, Clip};

use crate::decoding::{VOICE_SOURCE, compute_relative_error, decode_and_render, encode_voice};

const MUTATION_COUNT: usize = 150;
/// FFmpeg's AAC encoder delays its output by this many frames.
const AAC_DELAY: u32 = 1024;

/// Encodes the test voice to a seekable file, in which FFmpeg completes the headers.
fn encode_file(arguments: &str) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let arguments = format!("-v error -y -f lavfi -i {VOICE_SOURCE} {arguments}");
    let mut command = Command::new("ffmpeg");
    let status = command.args(arguments.split(' ')).arg(file.path()).status();
    assert!(status.unwrap().success(), "{arguments}");
    std::fs::read(file.path()).unwrap()
}

fn find_offset(bytes: &[u8], pattern: &[u8]) -> Option<usize> {
    (bytes.windows(pattern.len())).rposition(|window| window == pattern)
}

fn encode_box(kind: &[u8], body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32 + 8).to_be_bytes(), kind, body].concat()
}

/// Inserts `child` at the start of the last of `ancestors`, which are boxes after the media data.
fn insert_box(file: &mut Vec<u8>, ancestors: &[&str], child: &[u8]) {
    let mut offset = 0;
    for kind in ancestors {
        offset = find_offset(file, kind.as_bytes()).unwrap();
        let length = u32::from_be_bytes(file[offset - 4..offset].try_into().unwrap());
        file[offset - 4..offset].copy_from_slice(&(length + child.len() as u32).to_be_bytes());
    }
    file.splice(offset + 4..offset + 4, child.iter().copied());
}

/// Returns AAC with no edit list, as Android's recorder writes it.
fn encode_without_edits() -> Vec<u8> {
    encode_file("-c:a aac -b:a 160k -use_editlist 0 -f ipod")
}

fn assert_matches_source(bytes: &[u8], max_error: f32, label: &str) {
    let (expected, actual) = (
        decode_and_render(&encode_voice("-f wav")),
        decode_and_render(bytes),
    );
    let seconds = Clip::read_duration(bytes).unwrap();
    assert!((seconds - 1.0).abs() < 0.0011, "{label}: {seconds} s");
    let error = compute_relative_error(&expected, &actual);
    assert!(error < max_error, "{label}: {error}");
}

#[test]
fn formats_decode_in_phase_with_their_source() {
    for (arguments, format, max_error) in [
        ("-c:a aac -b:a 160k -f ipod", AudioFormat::M4a, 0.1),
        (
            "-c:a aac -ac 2 -ar 44100 -b:a 256k -movflags faststart -f 3gp",
            AudioFormat::M4a,
            0.1,
        ),
        ("-c:a alac -f ipod", AudioFormat::M4a, 0.001),
        (
            "-c:a alac -ac 2 -sample_fmt s16p -f ipod",
            AudioFormat::M4a,
            0.001,
        ),
        ("-b:a 128k -f mp3", AudioFormat::Mp3, 0.1),
        (
            "-q:a 2 -ac 2 -ar 22050 -id3v2_version 0 -f mp3",
            AudioFormat::Mp3,
            0.1,
        ),
        ("-ar 96000 -ac 6 -f flac", AudioFormat::Flac, 0.005),
    ] {
        let bytes = encode_file(arguments);
        assert_eq!(AudioFormat::from_content(&bytes), Some(format));
        assert_matches_source(&bytes, max_error, arguments);
    }
}

#[test]
fn apple_gapless_tag_removes_the_delay() {
    let mut file = encode_without_edits();
    assert!(Clip::read_duration(&file).unwrap() > 1.02);
    let value = format!(
        " 00000000 {AAC_DELAY:08X} 00000080 {:016X} 00000000",
        48_000
    );
    let fields = [
        encode_box(b"mean", b"\0\0\0\0com.apple.iTunes"),
        encode_box(b"name", b"\0\0\0\0iTunSMPB"),
        encode_box(b"data", &[b"\0\0\0\x01\0\0\0\0", value.as_bytes()].concat()),
    ];
    let tag = encode_box(b"----", &fields.concat());
    insert_box(&mut file, &["moov", "udta", "meta", "ilst"], &tag);
    assert_matches_source(&file, 0.1, "iTunSMPB");
}

#[test]
fn edit_list_selects_and_joins_ranges() {
    let add_edits = |edits: &[(u32, u32)]| {
        let entries =
            (edits.iter()).flat_map(|&(duration_ms, start)| [duration_ms, start, 1 << 16]);
        let fields = [0, edits.len() as u32].into_iter().chain(entries);
        let list: Vec<_> = fields.flat_map(u32::to_be_bytes).collect();
        let mut file = encode_without_edits();
        let edit_box = encode_box(b"edts", &encode_box(b"elst", &list));
        insert_box(&mut file, &["moov", "trak"], &edit_box);
        file
    };
    let empty_edit = (500, u32::MAX);
    let joined = add_edits(&[empty_edit, (250, AAC_DELAY), (750, AAC_DELAY + 12_000)]);
    assert_matches_source(&joined, 0.1, "joined edits");
    let trimmed = Clip::decode(&add_edits(&[(300, 24_000)])).unwrap();
    assert_eq!(trimmed.duration_seconds(), 0.3);
    let error = Clip::decode(&add_edits(&[(1000, 0); 301])).unwrap_err();
    assert!(error.to_string().contains("exceeds the limit"), "{error}");
}

#[test]
fn high_efficiency_aac_plays_its_core() {
    let mut file = encode_file("-c:a aac -ar 24000 -b:a 96k -f ipod");
    let offset = find_offset(&file, &[0x13, 0x08, 0x56, 0xe5, 0x00]).unwrap();
    // SBR at 48 kHz, over a mono AAC-LC core at 24 kHz.
    file[offset..][..5].copy_from_slice(&[0x2b, 0x09, 0x88, 0x00, 0x00]);
    assert_matches_source(&file, 0.1, "HE-AAC");
}

#[test]
fn streams_without_a_length_are_decoded_whole() {
    for arguments in [
        "-q:a 4 -af adelay=2000 -f mp3",
        "-af adelay=2000 -f adts",
        "-af adelay=2000 -f flac",
        "-af adelay=2000 -c:a aac -movflags empty_moov -frag_duration 500000 -f ipod",
    ] {
        let bytes = encode_voice(arguments);
        let clip = Clip::decode(&bytes).unwrap();
        let seconds = clip.duration_seconds();
        assert!((3.0..3.08).contains(&seconds), "{arguments}: {seconds} s");
        assert!((Clip::read_duration(&bytes).unwrap() - seconds).abs() < 0.001);
        assert!(clip.sample_loudness(2.5) > 0.8, "{arguments}");
    }
}

#[test]
fn mp3_may_have_padding_and_change_between_mono_and_stereo() {
    let parts =
        ["1", "2"].map(|count| encode_voice(&format!("-ac {count} -id3v2_version 0 -f mp3")));
    let clip = Clip::decode(&[vec![0; 300], parts.concat()].concat()).unwrap();
    assert!(clip.sample_loudness(0.5) > 0.8 && clip.sample_loudness(1.55) > 0.5);
}

#[test]
fn opus_encoding_keeps_length_and_waveform() {
    let source = Clip::decode(&encode_voice("-f wav")).unwrap();
    assert_matches_source(&source.encode_opus(), 0.2, "Opus");
    assert_eq!(source.encode_opus(), source.encode_opus());
    let mut random = fastrand::Rng::with_seed(1);
    let wav = encode_file("-ar 24000 -c:a pcm_u8 -f wav");
    let header_length = find_offset(&wav[..100], b"data").unwrap() + 8;
    let random_counts = std::iter::repeat_with(|| random.usize(1..2000)).take(10);
    for sample_count in [1, 323, 324, 325, 480].into_iter().chain(random_counts) {
        let clip = Clip::decode(&wav[..header_length + sample_count]).unwrap();
        let decoded_clip = Clip::decode(&clip.encode_opus()).unwrap();
        assert_eq!(decoded_clip.duration_seconds(), clip.duration_seconds());
    }
}

#[test]
fn errors_name_the_format_and_cause() {
    let m4a = encode_file("-c:a aac -movflags faststart -f ipod");
    for (bytes, cause) in [
        (m4a[..m4a.len() / 2].to_vec(), "M4A"),
        (b"ID3".to_vec(), "MP3 headers are invalid or truncated"),
        (encode_file("-c:a ac3 -f mp4"), "unsupported format (M4A"),
        (
            encode_file("-af aresample=8000,apad=whole_dur=700 -f flac"),
            "duration of 700 s exceeds the limit of 300 s",
        ),
    ] {
        let error = Clip::read_duration(&bytes).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}, not {cause}");
    }
}

#[test]
fn corrupt_files_do_not_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    for arguments in [
        "-c:a aac -f ipod",
        "-c:a alac -f ipod",
        "-f adts",
        "-f mp3",
        "-f flac",
    ] {
        let original = encode_file(&format!("-t 0.2 -ar 24000 {arguments}"));
        for _ in 0..MUTATION_COUNT {
            let mut bytes = original.clone();
            for _ in 0..random.usize(1..4) {
                // The headers are at either end.
                let distance = random.usize(..bytes.len().min(900));
                let index = [distance, bytes.len() - 1 - distance][random.usize(..2)];
                bytes[index] = [0, 0xff, random.u8(..)][random.usize(..3)];
            }
            if let Ok(clip) = Clip::decode(&bytes) {
                assert!(clip.sample_loudness(0.01).is_finite());
            }
        }
    }
}
