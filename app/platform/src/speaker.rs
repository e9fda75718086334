//! Audio output through cpal.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{Device, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};
use picnic_audio::{Controller, Mixer, create_mixer};

use crate::{DiagnosticsSection, Speaker};

/// The system's default output device at the time that it is opened. Dropping it stops playback.
#[derive(Default)]
pub struct DefaultSpeaker {
    stream: Option<Stream>,
    status: Arc<StreamStatus>,
    /// The stream's sample rate and channel count.
    format: Option<(u32, u16)>,
}

/// What the stream's callbacks have observed.
#[derive(Default)]
struct StreamStatus {
    has_stopped: AtomicBool,
    is_realtime_denied: AtomicBool,
    callback_count: AtomicU64,
    underrun_count: AtomicU64,
}

impl Speaker for DefaultSpeaker {
    fn open(&mut self) -> Result<Controller> {
        let (controller, stream, config) = open_default_stream(self.status.clone())?;
        self.stream = Some(stream);
        self.format = Some((config.sample_rate, config.channels));
        Ok(controller)
    }

    fn has_stopped(&mut self) -> bool {
        self.status.has_stopped.load(Ordering::Relaxed)
    }

    fn get_callback_count(&mut self) -> Option<u64> {
        Some(self.status.callback_count.load(Ordering::Relaxed))
    }

    fn add_diagnostics(&self, section: &mut DiagnosticsSection) {
        if let Some((sample_rate, channel_count)) = self.format {
            section.add_fact(
                "format",
                format!("{sample_rate} Hz, {channel_count} channels"),
            );
            section.add_fact(
                "underruns",
                self.status.underrun_count.load(Ordering::Relaxed),
            );
        }
        if self.status.is_realtime_denied.load(Ordering::Relaxed) {
            section.add_fact("low latency", "denied");
        }
    }

    fn close(&mut self) {
        // Android 8 to 10 crash if a stream is closed while its callback may still run.
        if self
            .stream
            .as_ref()
            .is_some_and(|stream| stream.pause().is_ok())
        {
            std::thread::sleep(Duration::from_millis(20));
        }
        *self = Self::default();
    }
}

fn open_default_stream(status: Arc<StreamStatus>) -> Result<(Controller, Stream, StreamConfig)> {
    // Without a sound card, ALSA would print its own errors to the terminal.
    #[cfg(target_os = "linux")]
    let _error_handler = alsa::Output::local_error_handler();
    let device = (cpal::default_host().default_output_device())
        .context("system has no default audio output device")?;
    let config = device.default_output_config()?;
    let (controller, mixer) = create_mixer(config.sample_rate());
    let stream = match config.sample_format() {
        SampleFormat::F32 => build_stream::<f32>(&device, config.into(), mixer, status),
        SampleFormat::I16 => build_stream::<i16>(&device, config.into(), mixer, status),
        SampleFormat::I32 => build_stream::<i32>(&device, config.into(), mixer, status),
        SampleFormat::U16 => build_stream::<u16>(&device, config.into(), mixer, status),
        format => bail!("audio output has sample format {format}; expected f32, i16, i32 or u16"),
    }?;
    stream.play()?;
    Ok((controller, stream, config.into()))
}

fn build_stream<T: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    mut mixer: Mixer,
    status: Arc<StreamStatus>,
) -> Result<Stream> {
    let channels = usize::from(config.channels);
    let mut mix_buffer = vec![0.0; 512 * channels];
    let fill_status = status.clone();
    let fill_output = move |output: &mut [T], _: &_| {
        fill_status.callback_count.fetch_add(1, Ordering::Relaxed);
        for output in output.chunks_mut(mix_buffer.len()) {
            mixer.fill_buffer(&mut mix_buffer[..output.len()], channels);
            for (sample, &mixed_sample) in output.iter_mut().zip(&mix_buffer) {
                *sample = T::from_sample(mixed_sample);
            }
        }
    };
    let mut has_logged_error = false;
    let handle_error = move |error: cpal::Error| match error.kind() {
        // These two are reported from the audio callback, where logging could block.
        ErrorKind::Xrun => _ = status.underrun_count.fetch_add(1, Ordering::Relaxed),
        ErrorKind::RealtimeDenied => status.is_realtime_denied.store(true, Ordering::Relaxed),
        kind => {
            if matches!(
                kind,
                ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated
            ) {
                status.has_stopped.store(true, Ordering::Relaxed);
            }
            if !std::mem::replace(&mut has_logged_error, true) {
                log::warn!("audio output stream reported an error: {error}");
            }
        }
    };
    Ok(device.build_output_stream(config, fill_output, handle_error, None)?)
}
