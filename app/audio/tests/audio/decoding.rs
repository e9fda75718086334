//! Audio file decoding, compared with FFmpeg's encoders and decoders.

use std::io::Write;
use std::process::{Command, Stdio};

use picnic_audio::{Clip, IncrementalDecoder, strip_metadata};

use crate::analysis::{
    measure_amplitude, measure_max_curvature, measure_peak, measure_rms, render_clip,
};

const MUTATION_COUNT: usize = 300;
/// One second of a voice-like signal: a rising tone with overtones and a swelling envelope.
pub const VOICE_SOURCE: &str = "aevalsrc=(sin(1200*t+300*t*t)+sin(3600*t+900*t*t)/2+sin(9600*t+2400*t*t)/4)*sin(PI*t)/3:d=1:s=48000";

/// Runs FFmpeg with piped output, so a WAV has a streaming header.
fn run_ffmpeg(arguments: &str, input: &[u8]) -> Vec<u8> {
    let mut child = Command::new("ffmpeg")
        .args(format!("-v error {arguments} -").split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    assert!(output.status.success(), "{arguments}");
    output.stdout
}

pub fn encode_voice(format: &str) -> Vec<u8> {
    run_ffmpeg(&format!("-f lavfi -i {VOICE_SOURCE} {format}"), &[])
}

fn encode_chunk(name: &[u8], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_le_bytes(), body].concat()
}

/// Returns a mono float WAV, with `extra_chunks` between the format and data chunks.
fn encode_wav_with_chunks(
    rate: u32,
    extra_chunks: &[u8],
    samples: impl Iterator<Item = f32>,
) -> Vec<u8> {
    let format = [
        &[3, 0, 1, 0][..],
        &rate.to_le_bytes(),
        &[0, 0, 0, 0, 4, 0, 32, 0],
    ]
    .concat();
    let data: Vec<u8> = samples.flat_map(f32::to_le_bytes).collect();
    let chunks = [
        b"WAVE",
        &encode_chunk(b"fmt ", &format)[..],
        extra_chunks,
        &encode_chunk(b"data", &data),
    ];
    encode_chunk(b"RIFF", &chunks.concat())
}

/// Returns one second of `wave`, which receives the phase of a 1 Hz signal.
pub fn encode_wav(rate: u32, wave: impl Fn(f64) -> f64) -> Vec<u8> {
    let angle = |index| std::f64::consts::TAU * f64::from(index) / f64::from(rate);
    encode_wav_with_chunks(rate, &[], (0..rate).map(|index| wave(angle(index)) as f32))
}

pub fn decode_and_render(bytes: &[u8]) -> Vec<f32> {
    render_clip(&Clip::decode(bytes).unwrap())
}

/// Returns the RMS difference, as a fraction of the RMS of `reference`.
pub fn compute_relative_error(reference: &[f32], actual: &[f32]) -> f32 {
    measure_rms(
        &reference
            .iter()
            .zip(actual)
            .map(|(a, b)| a - b)
            .collect::<Vec<_>>(),
    ) / measure_rms(reference)
}

#[test]
fn common_wav_formats_decode_to_same_signal() {
    let original = decode_and_render(&encode_voice("-ar 24000 -f wav"));
    for format in [
        "pcm_u8 -ar 8000",
        "pcm_s16le -ar 11025",
        "pcm_s16le -ar 44100 -ac 2",
        "pcm_s16le -ar 22050 -rf64 always",
        "pcm_s24le -ar 96000 -ac 2",
        "pcm_s32le -ar 48000 -ac 6",
        "pcm_f32le -ar 192000",
        "pcm_f64le -ar 16000",
    ] {
        let bytes = encode_voice(&format!("-c:a {format} -f wav"));
        assert_eq!(Clip::read_duration(&bytes), Ok(1.0), "{format}");
        let error = compute_relative_error(&original, &decode_and_render(&bytes));
        assert!(
            error < if format.contains("u8") { 0.03 } else { 0.002 },
            "{format}: {error}"
        );
    }
}

#[test]
fn ogg_decoding_matches_ffmpeg() {
    for format in [
        "libvorbis -ar 44100 -ac 2",
        "libvorbis -ar 16000",
        "libopus -b:a 10k -application voip",
        "libopus -b:a 20k -application voip -frame_duration 60",
        "libopus -b:a 96k -ac 2",
        "libopus -ac 6",
    ] {
        let bytes = encode_voice(&format!("-c:a {format} -f ogg"));
        let clip = Clip::decode(&bytes).unwrap();
        assert_eq!(
            (Clip::read_duration(&bytes), clip.duration_seconds()),
            (Ok(1.0), 1.0),
            "{format}"
        );
        let codec = format.split(' ').next().unwrap();
        let reference = decode_and_render(&run_ffmpeg(
            &format!("-c:a {codec} -i - -c:a pcm_f32le -f wav"),
            &bytes,
        ));
        let error = compute_relative_error(&reference, &render_clip(&clip));
        println!("{format}: {error}");
        assert!(error < 0.02, "{format}: {error}");
    }
}

#[test]
fn opus_duration_excludes_start_granule() {
    for channel_count in [1, 6] {
        let format = format!("-c:a libopus -ac {channel_count} -page_duration 200000 -f ogg");
        let expected = Clip::decode(&encode_voice(&format)).unwrap();
        for start_seconds in [7, 3600] {
            let bytes = encode_voice(&format!("-output_ts_offset {start_seconds} {format}"));
            let last_page_offset = bytes.windows(4).rposition(|id| id == b"OggS").unwrap();
            let end_granule = *bytes[last_page_offset + 6..].first_chunk().unwrap();
            assert_eq!(u64::from_le_bytes(end_granule) / 48_000, start_seconds + 1);
            assert_eq!(Clip::read_duration(&bytes), Ok(1.0));
            assert_eq!(Clip::decode(&bytes).unwrap(), expected);
            assert_eq!(
                Clip::decode(&strip_metadata(&bytes).unwrap()).unwrap(),
                expected
            );
        }
    }
}

#[test]
fn decodes_odd_sized_chunks_and_streaming_headers() {
    let samples = || (0..2400).map(|index| (index as f32 / 9.0).sin());
    let plain = encode_wav_with_chunks(24_000, &[], samples());
    let odd_chunk = encode_chunk(b"bext", b"abc");
    let mut streaming_header = plain.clone();
    streaming_header[4..8].fill(0);
    streaming_header[40..44].fill(0);
    for bytes in [
        encode_wav_with_chunks(24_000, &[&odd_chunk[..], &[0]].concat(), samples()),
        encode_wav_with_chunks(24_000, &odd_chunk, samples()),
        [&plain[..], &encode_chunk(b"LIST", &[77; 400])].concat(),
        streaming_header,
    ] {
        assert_eq!(Clip::decode(&bytes).unwrap(), Clip::decode(&plain).unwrap());
    }
}

#[test]
fn resampling_does_not_alias() {
    let samples = decode_and_render(&encode_wav(44_100, |angle| {
        (500.0 * angle).sin() + (15_000.0 * angle).sin()
    }));
    assert!(measure_amplitude(&samples, 9_000.0) < 0.001 * measure_amplitude(&samples, 500.0));
}

#[test]
fn loudness_is_normalised_excluding_pauses() {
    let level = |wave: &dyn Fn(f64) -> f64| {
        measure_rms(&decode_and_render(&encode_wav(24_000, wave))[1000..9000])
    };
    let loud_rms = level(&|angle| (300.0 * angle).sin());
    let quiet_rms = level(&|angle| 0.1 + 0.01 * (300.0 * angle).sin());
    let paused_rms = level(&|angle| {
        if angle < 1.9 {
            (300.0 * angle).sin()
        } else {
            0.0
        }
    });
    assert!((0.08..0.12).contains(&loud_rms), "{loud_rms}");
    assert!((quiet_rms / loud_rms - 1.0).abs() < 0.1 && (paused_rms / loud_rms - 1.0).abs() < 0.1);
    assert!(level(&|angle| 0.0001 * (300.0 * angle).sin()) < 0.1 * loud_rms);
    assert_eq!(level(&|_| 0.0), 0.0);
    assert_eq!(level(&|_| f64::NAN), 0.0);
}

#[test]
fn edge_fades_prevent_clicks() {
    let samples = decode_and_render(&encode_wav(24_000, |angle| (300.0 * angle).cos()));
    assert!(measure_max_curvature(&samples) < 2.0 * measure_max_curvature(&samples[1000..9000]));
}

#[test]
fn decode_errors_name_their_cause() {
    let opus = encode_voice("-c:a libopus -f ogg");
    let mut corrupt = opus.clone();
    corrupt[opus.len() / 2] ^= 1;
    let silence =
        |rate, frames| encode_wav_with_chunks(rate, &[], std::iter::repeat_n(0.0, frames));
    for (bytes, cause) in [
        (vec![], "empty"),
        (b"hello, bears".to_vec(), "not a sound file"),
        (encode_voice("-f aiff"), "save the file as M4A, MP3"),
        (encode_voice("-c:a adpcm_ms -f wav"), "compressed WAV"),
        (encode_voice("-c:a flac -f ogg"), "Ogg codec other than"),
        (opus[..opus.len() - 9].to_vec(), "is truncated"),
        (corrupt, "invalid header or checksum"),
        (
            [opus, encode_voice("-c:a libvorbis -f ogg")].concat(),
            "joined",
        ),
        (silence(8000, 0), "no samples"),
        (silence(0, 10), "0 Hz"),
        (
            silence(4000, 4000 * 301),
            "duration of 301 s exceeds the limit of 300 s",
        ),
        (vec![0; Clip::MAX_BYTES + 1], "64 MB"),
    ] {
        let error = Clip::decode(&bytes).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}, not {cause}");
        assert_eq!(Clip::read_duration(&bytes), Err(error));
    }
}

#[cfg(not(feature = "conversion"))]
#[test]
fn unconverted_format_is_named_with_the_remedy() {
    for (arguments, name) in [
        ("-f mp3", "MP3"),
        ("-f flac", "FLAC"),
        ("-f adts", "AAC"),
        ("-f ipod -movflags empty_moov", "M4A"),
    ] {
        let error = Clip::decode(&encode_voice(arguments)).unwrap_err();
        let message = error.to_string();
        assert!(
            message.contains(name) && message.contains("picnic pack"),
            "{message}"
        );
    }
}

#[test]
fn incremental_decoding_gives_the_same_clip() {
    for (arguments, expected_step_counts) in [("-c:a libopus -f ogg", 10..=11), ("-f wav", 1..=1)] {
        let bytes = encode_voice(arguments);
        let mut decoder = IncrementalDecoder::new(&bytes).unwrap();
        let (step_count, clip) = (1..100)
            .find_map(|count| Some((count, decoder.decode_next(0.1).unwrap()?)))
            .unwrap();
        assert!(expected_step_counts.contains(&step_count), "{step_count}");
        assert_eq!(clip, Clip::decode(&bytes).unwrap());
    }
}

/// Recomputes each Ogg page's checksum, so that corruption reaches the codec.
fn repair_ogg_checksums(bytes: &mut [u8]) {
    let mut page_offsets: Vec<_> = (0..bytes.len())
        .filter(|&offset| bytes[offset..].starts_with(b"OggS"))
        .collect();
    page_offsets.push(bytes.len());
    for pair in page_offsets
        .windows(2)
        .filter(|pair| pair[1] - pair[0] > 26)
    {
        let page = &mut bytes[pair[0]..pair[1]];
        page[22..26].fill(0);
        let shift = |checksum: u32, _| checksum << 1 ^ ((checksum >> 31) * 0x04c1_1db7);
        let checksum = (page.iter()).fold(0, |checksum, &byte| {
            (0..8).fold(checksum ^ u32::from(byte) << 24, shift)
        });
        page[22..26].copy_from_slice(&checksum.to_le_bytes());
    }
}

#[test]
fn corrupt_files_do_not_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    for format in [
        "-t 0.001 -f wav",
        "-t 0.1 -c:a libvorbis -f ogg",
        "-t 0.1 -c:a libopus -f ogg",
    ] {
        let original = encode_voice(format);
        let mut decoded_count = 0;
        for _ in 0..MUTATION_COUNT {
            let mut bytes = original.clone();
            for _ in 0..rng.u8(1..4) {
                bytes[rng.usize(..original.len())] = rng.u8(..);
            }
            repair_ogg_checksums(&mut bytes);
            if let Ok(clip) = Clip::decode(&bytes) {
                assert!(measure_peak(&render_clip(&clip)) < 1.0);
                decoded_count += 1;
            }
            _ = Clip::decode(&original[..rng.usize(..original.len())]);
        }
        assert!(
            (1..MUTATION_COUNT).contains(&decoded_count),
            "{format}: {decoded_count}"
        );
    }
}

fn contains_text(bytes: &[u8], text: &str) -> bool {
    (bytes.windows(text.len())).any(|window| window == text.as_bytes())
}

#[test]
fn stripping_keeps_only_samples_and_copyright() {
    let mut random = fastrand::Rng::with_seed(3);
    for format in [
        "-c:a pcm_u8 -ar 8001 -f wav",
        "-c:a pcm_s24le -ac 2 -write_bext 1 -metadata originator=PRIVATE -f wav",
        "-c:a libvorbis -f ogg",
        "-c:a libopus -f ogg",
    ] {
        // A long comment spans several Ogg pages, as cover art does. FFmpeg cannot write the
        // length of so long a WAV chunk to a pipe.
        let repeat_counts = if format.ends_with("ogg") {
            10_000..12_000
        } else {
            1..100
        };
        let comment = "PRIVATE".repeat(random.usize(repeat_counts));
        let tags = "-metadata artist=PRIVATE -metadata copyright=NOTICE";
        let original = encode_voice(&format!("{tags} -metadata comment={comment} {format}"));
        assert!(contains_text(&original, "PRIVATE"));
        let stripped = strip_metadata(&original).unwrap();
        assert!(!contains_text(&stripped, "PRIVATE") && !contains_text(&stripped, "Lav"));
        assert!(contains_text(&stripped, "NOTICE"), "{format}");
        assert_eq!(
            decode_and_render(&stripped),
            decode_and_render(&original),
            "{format}"
        );
        assert_eq!(strip_metadata(&stripped).unwrap(), stripped, "{format}");
        let decode = |bytes: &[u8]| run_ffmpeg("-i - -f s16le", bytes);
        assert!(decode(&stripped) == decode(&original), "{format}");
    }
}

#[test]
fn stripping_keeps_the_attribution_of_a_licensed_recording() {
    let tags = "-metadata license=CC-BY-4.0 -metadata artist=Composer -metadata location=PRIVATE";
    let stripped = strip_metadata(&encode_voice(&format!("{tags} -c:a libopus -f ogg"))).unwrap();
    let is_present =
        ["CC-BY-4.0", "Composer", "PRIVATE"].map(|text| contains_text(&stripped, text));
    assert_eq!(is_present, [true, true, false]);
}

#[test]
fn rf64_trailing_chunks_are_not_decoded_as_audio() {
    let plain = encode_wav(8000, |angle| (440.0 * angle).sin() / 2.0);
    let (format, samples) = (&plain[12..36], &plain[44..]);
    let sizes = [0, samples.len() as u64, 8000]
        .map(u64::to_le_bytes)
        .concat();
    let rf64 = [
        &b"RF64\xff\xff\xff\xffWAVE"[..],
        &encode_chunk(b"ds64", &sizes),
        format,
        b"data\xff\xff\xff\xff",
        samples,
        &encode_chunk(b"iXML", b"<LOCATION>PRIVATE</LOCATION>"),
    ]
    .concat();
    assert_eq!(Clip::read_duration(&rf64), Ok(1.0));
    assert_eq!(strip_metadata(&rf64).unwrap(), plain);
}
