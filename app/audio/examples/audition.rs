//! Writes every effect and tune, and a line in every tone, as WAV files in the output directory.
//! Further arguments are audio files, which are written as the app would play them.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Instant;

use picnic_audio::{Clip, Effect, Tone, Tune, create_mixer, synthesize_babble};

const SAMPLE_RATE: u32 = 48_000;
const SAMPLE_LINE: &str = "Oh, hello! I lost my ball. Can you help me?";

fn main() -> Result<(), Box<dyn Error>> {
    let output_directory = PathBuf::from(
        std::env::args_os()
            .nth(1)
            .ok_or("usage: audition OUTPUT_DIRECTORY [FILE...]")?,
    );
    std::fs::create_dir_all(&output_directory)?;
    for effect in Effect::ALL {
        write_wav(&output_directory, effect.name(), || effect.get_clip())?;
    }
    for tune in Tune::ALL {
        write_wav(&output_directory, tune.name(), || tune.get_clip())?;
    }
    for tone in [Tone::Plain, Tone::Happy, Tone::Sad, Tone::Scared] {
        write_wav(
            &output_directory,
            &format!("babble-{tone:?}").to_lowercase(),
            || synthesize_babble(SAMPLE_LINE, 300.0, tone, 3.0),
        )?;
    }
    for path in std::env::args_os().skip(2).map(PathBuf::from) {
        let add_path = |error: &dyn Error| format!("{}: {error}", path.display());
        let bytes = std::fs::read(&path).map_err(|error| add_path(&error))?;
        Clip::decode(&bytes).map_err(|error| add_path(&error))?;
        let name = format!("played-{}", path.file_name().unwrap_or_default().display());
        write_wav(&output_directory, &name, || {
            Clip::decode(&bytes).expect("the same bytes should decode a second time")
        })?;
    }
    Ok(())
}

fn write_wav(
    output_directory: &Path,
    name: &str,
    synthesise: impl Fn() -> Clip,
) -> hound::Result<()> {
    let start_time = Instant::now();
    let clip = synthesise();
    eprintln!(
        "{name}: {:.2} s, generated in {:.1?}",
        clip.duration_seconds(),
        start_time.elapsed()
    );

    let (mut controller, mut mixer) = create_mixer(SAMPLE_RATE);
    controller.play_effect(&clip, 0.0);
    let mut samples = vec![0.0; (clip.duration_seconds() * SAMPLE_RATE as f32) as usize];
    mixer.fill_buffer(&mut samples, 1);
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut file =
        hound::WavWriter::create(output_directory.join(name).with_extension("wav"), spec)?;
    samples
        .into_iter()
        .try_for_each(|sample| file.write_sample(sample))?;
    file.finalize()
}
