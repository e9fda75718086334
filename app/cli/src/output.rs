//! Writes command output. An existing file is replaced only by output of the same kind.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::{ImageBuffer, ImageDecoder, ImageFormat, ImageReader, PixelWithColorType};
use picnic_assets::{atomic_write, pack};

use crate::loader;

/// Maximum number of bytes read from an existing file to detect its kind.
const MAX_INSPECTED_BYTES: u64 = 64 << 20;

/// The type of a command's output. An existing file's kind is detected from its content.
#[derive(Clone, Copy, PartialEq)]
pub enum OutputKind {
    Pdf,
    Png,
    Jpeg,
    Graph,
    CompiledStory,
    Pack,
    ProblemScript,
    #[cfg(feature = "player")]
    Video,
}

impl OutputKind {
    /// Returns `Jpeg` if `path` has a JPEG extension, otherwise `Png`.
    pub fn from_image_path(path: &Path) -> Self {
        match ImageFormat::from_path(path) {
            Ok(ImageFormat::Jpeg) => Self::Jpeg,
            _ => Self::Png,
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Pdf => "a PDF",
            Self::Png => "a PNG without EXIF data",
            Self::Jpeg => "a JPEG without EXIF data",
            Self::Graph => "a graph from `picnic export --svg`",
            Self::CompiledStory => "a story from `picnic export --json`",
            Self::Pack => "a pack from `picnic pack`",
            Self::ProblemScript => "a script from `picnic check`",
            #[cfg(feature = "player")]
            Self::Video => "an MP4 film",
        }
    }

    fn matches_content(self, bytes: &[u8]) -> bool {
        let has_signature = |offset: usize, expected: &[u8]| {
            (bytes.get(offset..)).is_some_and(|rest| rest.starts_with(expected))
        };
        match self {
            Self::Pdf => has_signature(0, b"%PDF-"),
            Self::Png => is_image_without_exif(bytes, ImageFormat::Png),
            Self::Jpeg => is_image_without_exif(bytes, ImageFormat::Jpeg),
            Self::Graph => has_signature(0, br#"<svg xmlns="http://www.w3.org/2000/svg" width=""#),
            Self::CompiledStory => {
                serde_json::from_slice::<serde_json::Value>(bytes).is_ok_and(|json| {
                    ["mat", "arcs", "beats"]
                        .iter()
                        .all(|key| json.get(key).is_some())
                })
            }
            Self::Pack => pack::has_pack_header(bytes),
            // The first line is `// FILE:LINE: MESSAGE`.
            Self::ProblemScript => (String::from_utf8_lossy(bytes).lines().next())
                .and_then(|line| {
                    line.strip_prefix("// ")?
                        .split_once(": ")?
                        .0
                        .rsplit_once(':')
                })
                .is_some_and(|(_, line_number)| line_number.parse::<usize>().is_ok()),
            // FFmpeg's brand. HEIC, M4A and QuickTime files have the same container.
            #[cfg(feature = "player")]
            Self::Video => has_signature(4, b"ftypisom"),
        }
    }
}

/// Distinguishes command output, which has no EXIF data, from a camera's photograph.
fn is_image_without_exif(bytes: &[u8], format: ImageFormat) -> bool {
    let decoder = ImageReader::with_format(io::Cursor::new(bytes), format).into_decoder();
    matches!(
        decoder.and_then(|mut decoder| decoder.exif_metadata()),
        Ok(None)
    )
}

/// Returns true if `a` and `b` resolve to the same existing file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// Fails if `path` is a non-empty regular file that is not of `kind`, or that a story uses.
pub fn check_replaceable(path: &Path, kind: OutputKind) -> Result<()> {
    const HELP: &str = "choose another name, or delete the file";
    if !path
        .metadata()
        .is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
    {
        return Ok(());
    }
    let (display_path, mut bytes) = (path.display(), Vec::new());
    File::open(path)
        .and_then(|file| file.take(MAX_INSPECTED_BYTES).read_to_end(&mut bytes))
        .with_context(|| format!("{display_path} exists and cannot be read"))?;
    ensure!(
        kind.matches_content(&bytes),
        "{display_path} already exists and is not {}, so it is not replaced; {HELP}",
        kind.description()
    );
    if matches!(kind, OutputKind::Png | OutputKind::Jpeg) {
        let canonical_path = path.canonicalize()?;
        let directories = canonical_path.ancestors().skip(1);
        for root in directories.filter(|directory| loader::has_story_manifest(directory)) {
            let used_paths =
                loader::open_story(root).and_then(|assets| pack::list_visual_paths(&assets));
            let story = root.display();
            let used_paths = used_paths.ok().with_context(|| {
                format!(
                    "{display_path} may be used by the story in {story}, which does not load; {HELP}"
                )
            })?;
            ensure!(
                !used_paths
                    .iter()
                    .any(|used_path| is_same_file(&root.join(used_path), path)),
                "{display_path} is used by the story in {story}, so it is not replaced; choose another name"
            );
        }
    }
    Ok(())
}

/// Writes `bytes` atomically, if [`check_replaceable`] allows it.
pub fn write_output(path: &Path, kind: OutputKind, bytes: &[u8]) -> Result<()> {
    check_replaceable(path, kind)?;
    atomic_write::replace_file(path, bytes)
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Writes `image` atomically: as JPEG if `path` has that extension, otherwise as PNG.
pub fn write_image<P: PixelWithColorType<Subpixel = u8>>(
    path: &Path,
    image: &ImageBuffer<P, Vec<u8>>,
) -> Result<()> {
    let kind = OutputKind::from_image_path(path);
    let format = match kind {
        OutputKind::Jpeg => ImageFormat::Jpeg,
        _ => ImageFormat::Png,
    };
    let mut bytes = io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, format)?;
    write_output(path, kind, bytes.get_ref())
}
