//! Converts audio and pictures to formats that phones decode, and strips the metadata of the rest.

use std::collections::HashMap;
use std::io::Cursor;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Context, Result, ensure};
use image::ImageFormat;
use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;
use picnic_audio::{AudioFormat, Clip};

use super::{MAX_BYTES, MAX_FILE_BYTES, image_metadata};
use crate::AssetSource;
use crate::voice_over::hash_bytes;

const JPEG_QUALITY: u8 = 90;
/// More than the long side of A4 at 300 dpi.
const MAX_IMAGE_SIDE: u32 = 4096;
/// Each thread may hold a whole decoded photograph or track.
const MAX_THREADS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum MediaKind {
    Audio,
    Image,
}

/// A file as it is packed.
#[derive(Clone)]
pub struct PreparedFile {
    pub bytes: Arc<[u8]>,
    /// The extension of its new format, if it was converted.
    pub new_extension: Option<&'static str>,
    pub original_hash: u64,
}

/// Prepares media files for a pack. It caches the previous pack's conversions, so that packing a
/// story again after an edit is fast.
#[derive(Default)]
pub struct MediaConverter {
    is_for_site: bool,
    /// Converted files, by the hash of their originals.
    cache: HashMap<(MediaKind, u64), PreparedFile>,
}

impl MediaConverter {
    /// Creates a converter that also encodes WAV and Ogg Vorbis as Opus, to shorten downloads.
    pub fn for_site() -> Self {
        Self {
            is_for_site: true,
            ..Self::default()
        }
    }

    pub(super) fn is_for_site(&self) -> bool {
        self.is_for_site
    }

    /// Returns the prepared form of each of `files`, in order.
    pub(super) fn prepare_files(
        &mut self,
        source: &impl AssetSource,
        files: &[(&str, MediaKind)],
    ) -> Result<Vec<PreparedFile>> {
        let (next_index, total_bytes) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let prepare_file = |(path, kind)| {
            let file = (self.prepare_file(&source.read(path, MAX_FILE_BYTES)?, kind))
                .with_context(|| format!("{}/{path} cannot be packed", source.name()))?;
            let total_bytes =
                total_bytes.fetch_add(file.bytes.len(), Ordering::Relaxed) + file.bytes.len();
            ensure!(
                total_bytes <= MAX_BYTES,
                "the files in {} total at least {total_bytes} bytes, over the pack limit of {} MB",
                source.name(),
                MAX_BYTES >> 20
            );
            Ok(file)
        };
        let run_worker = || {
            let mut results = Vec::new();
            while let index = next_index.fetch_add(1, Ordering::Relaxed)
                && let Some(&file) = files.get(index)
            {
                let result = prepare_file(file);
                if result.is_err() {
                    next_index.store(files.len(), Ordering::Relaxed);
                }
                results.push((index, result));
            }
            results
        };
        let thread_count = thread::available_parallelism().map_or(1, usize::from);
        let mut results: Vec<_> = thread::scope(|scope| {
            let workers: Vec<_> = (0..thread_count.min(MAX_THREADS))
                .map(|_| scope.spawn(run_worker))
                .collect();
            (workers.into_iter())
                .flat_map(|worker| worker.join().unwrap_or_else(|panic| resume_unwind(panic)))
                .collect()
        });
        results.sort_by_key(|&(index, _)| index);
        let prepared_files: Vec<_> = results
            .into_iter()
            .map(|(_, result)| result)
            .collect::<Result<_>>()?;
        self.cache = (files.iter().zip(&prepared_files))
            .filter(|(_, file)| file.new_extension.is_some())
            .map(|(&(_, kind), file)| ((kind, file.original_hash), file.clone()))
            .collect();
        Ok(prepared_files)
    }

    fn prepare_file(&self, bytes: &[u8], kind: MediaKind) -> Result<PreparedFile> {
        let original_hash = hash_bytes(bytes);
        if let Some(file) = self.cache.get(&(kind, original_hash)) {
            return Ok(file.clone());
        }
        let needs_encoding = |format: AudioFormat| {
            format.needs_conversion() || self.is_for_site && format != AudioFormat::Opus
        };
        let (bytes, new_extension) = match kind {
            MediaKind::Audio if AudioFormat::from_content(bytes).is_some_and(needs_encoding) => {
                (Clip::decode(bytes)?.encode_opus(), Some("ogg"))
            }
            MediaKind::Audio => (picnic_audio::strip_metadata(bytes)?, None),
            MediaKind::Image if picnic_vision::is_heic(bytes) => {
                let (bytes, extension) = convert_image(bytes)?;
                (bytes, Some(extension))
            }
            MediaKind::Image => (image_metadata::strip_metadata(bytes)?, None),
        };
        Ok(PreparedFile {
            bytes: bytes.into(),
            new_extension,
            original_hash,
        })
    }
}

/// Returns the upright pixels of an image as a JPEG, or as a PNG if it has transparency, with that
/// format's extension.
fn convert_image(bytes: &[u8]) -> Result<(Vec<u8>, &'static str)> {
    let mut image = picnic_vision::decode_image(bytes)?;
    if image.width().max(image.height()) > MAX_IMAGE_SIDE {
        image = image.resize(MAX_IMAGE_SIDE, MAX_IMAGE_SIDE, FilterType::CatmullRom);
    }
    let mut output = Cursor::new(Vec::new());
    let extension = if image.color().has_alpha() {
        image.write_to(&mut output, ImageFormat::Png)?;
        "png"
    } else {
        image.write_with_encoder(JpegEncoder::new_with_quality(&mut output, JPEG_QUALITY))?;
        "jpg"
    };
    Ok((output.into_inner(), extension))
}
