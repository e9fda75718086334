//! Encodes frames and audio to an MP4 file with ffmpeg.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use bevy::math::UVec2;
use image::RgbImage;
use picnic_audio::{Controller, Mixer, create_mixer};
use picnic_story::TICKS_PER_SECOND;
use tempfile::TempDir;

const SAMPLE_RATE: u32 = 48_000;

pub(super) struct VideoRecorder {
    output_path: PathBuf,
    /// A sibling of `output_path`, so that the final rename is atomic. ffmpeg runs in this
    /// directory and never receives a user-supplied name. It is not hidden, because Ctrl+C does not
    /// delete it.
    temp_directory: TempDir,
    encoder: Child,
    mixer: Mixer,
    audio_writer: hound::WavWriter<BufWriter<File>>,
}

impl VideoRecorder {
    pub fn start(output_path: &Path, size: UVec2) -> Result<(Self, Controller)> {
        let output_directory = output_path
            .parent()
            .filter(|parent| !parent.as_os_str().is_empty());
        let temp_directory = tempfile::Builder::new()
            .prefix("unfinished-film-")
            .tempdir_in(output_directory.unwrap_or(Path::new(".")))
            .with_context(|| format!("cannot write the video file {}", output_path.display()))?;
        let input_arguments = format!(
            "-f rawvideo -pix_fmt rgb24 -s {}x{} -r {TICKS_PER_SECOND} -i -",
            size.x, size.y
        );
        let output_arguments =
            "-vf crop=trunc(iw/2)*2:trunc(ih/2)*2 -preset veryfast -crf 18 -pix_fmt yuv420p";
        let encoder = spawn_ffmpeg(
            &temp_directory,
            &format!("{input_arguments} {output_arguments} silent.mp4"),
        )?;
        let wav_spec = hound::WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 32,
            sample_format: hound::SampleFormat::Float,
        };
        let (controller, mixer) = create_mixer(SAMPLE_RATE);
        let recorder = Self {
            output_path: output_path.to_owned(),
            audio_writer: hound::WavWriter::create(
                temp_directory.path().join("sound.wav"),
                wav_spec,
            )?,
            temp_directory,
            encoder,
            mixer,
        };
        Ok((recorder, controller))
    }

    /// Appends `frame` and one frame's duration of audio.
    pub fn add_frame(&mut self, frame: &RgbImage) -> Result<()> {
        let pipe = self
            .encoder
            .stdin
            .as_mut()
            .context("the ffmpeg process has no stdin pipe")?;
        // The I/O error is dropped, because callers treat a broken pipe in the error chain as a
        // closed stdout.
        ensure!(
            pipe.write_all(frame).is_ok(),
            "cannot write a frame to ffmpeg's stdin"
        );
        let mut samples = [0.0; 2 * (SAMPLE_RATE / TICKS_PER_SECOND) as usize];
        self.mixer.fill_buffer(&mut samples, 2);
        Ok(samples
            .into_iter()
            .try_for_each(|sample| self.audio_writer.write_sample(sample))?)
    }

    pub fn finish(self) -> Result<()> {
        self.audio_writer.finalize()?;
        wait_for_success(self.encoder)?;
        let mux_arguments = "-i silent.mp4 -i sound.wav -c:v copy -movflags +faststart film.mp4";
        wait_for_success(spawn_ffmpeg(&self.temp_directory, mux_arguments)?)?;
        std::fs::rename(
            self.temp_directory.path().join("film.mp4"),
            &self.output_path,
        )
        .with_context(|| format!("cannot write the video file {}", self.output_path.display()))
    }
}

fn spawn_ffmpeg(working_directory: &TempDir, arguments: &str) -> Result<Child> {
    Command::new("ffmpeg")
        .args(["-v", "error"])
        .args(arguments.split(' '))
        .current_dir(working_directory)
        .stdin(Stdio::piped())
        .spawn()
        .context("cannot start `ffmpeg`, which recording requires; check that it is on PATH")
}

fn wait_for_success(mut process: Child) -> Result<()> {
    let status = process.wait()?;
    ensure!(status.success(), "ffmpeg failed ({status})");
    Ok(())
}
