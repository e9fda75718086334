//! Identifies an audio file's format from its content or its extension.

use std::fmt;

/// A format of audio files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AudioFormat {
    /// RIFF WAVE or RF64.
    Wav,
    /// Opus in an Ogg container.
    Opus,
    /// Any other codec in an Ogg container. Only Vorbis is decoded.
    Ogg,
    /// AAC or ALAC in an MP4 container.
    M4a,
    /// AAC in ADTS frames.
    Aac,
    /// MPEG audio.
    Mp3,
    /// Native FLAC.
    Flac,
}

impl AudioFormat {
    /// Returns the format that a file's `extension` names, ignoring case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        const FORMATS: [(&str, AudioFormat); 8] = [
            ("ogg", AudioFormat::Ogg),
            ("oga", AudioFormat::Ogg),
            ("opus", AudioFormat::Opus),
            ("wav", AudioFormat::Wav),
            ("m4a", AudioFormat::M4a),
            ("aac", AudioFormat::Aac),
            ("mp3", AudioFormat::Mp3),
            ("flac", AudioFormat::Flac),
        ];
        let entry = (FORMATS.iter()).find(|(name, _)| name.eq_ignore_ascii_case(extension));
        entry.map(|&(_, format)| format)
    }

    /// Returns the format whose signature begins `bytes`.
    pub fn from_content(bytes: &[u8]) -> Option<Self> {
        Some(match bytes {
            [b'R', b'I', b'F', b'F', ..] | [b'R', b'F', b'6', b'4', ..] => Self::Wav,
            [b'O', b'g', b'g', b'S', ..] if is_opus(bytes) => Self::Opus,
            [b'O', b'g', b'g', b'S', ..] => Self::Ogg,
            [_, _, _, _, b'f', b't', b'y', b'p', ..] => Self::M4a,
            [b'f', b'L', b'a', b'C', ..] => Self::Flac,
            // ADTS is MPEG audio's sync word with the reserved layer 0.
            [0xff, 0xf0 | 0xf1 | 0xf8 | 0xf9, ..] => Self::Aac,
            [b'I', b'D', b'3', ..] | [0xff, 0xe0..=0xff, ..] => Self::Mp3,
            // Removing a tag may leave its padding.
            [0, ..] if bytes.iter().find(|&&byte| byte != 0) == Some(&0xff) => Self::Mp3,
            _ => return None,
        })
    }

    /// Returns true if only builds with the `conversion` feature decode this format.
    pub fn needs_conversion(self) -> bool {
        !matches!(self, Self::Wav | Self::Opus | Self::Ogg)
    }

    /// Returns true if this build decodes this format.
    pub fn is_decodable(self) -> bool {
        cfg!(feature = "conversion") || !self.needs_conversion()
    }
}

/// Returns true if the first packet of the Ogg page at the start of `bytes` is an Opus header.
fn is_opus(bytes: &[u8]) -> bool {
    const SEGMENT_COUNT_OFFSET: usize = 26;
    let packet = (bytes.get(SEGMENT_COUNT_OFFSET))
        .and_then(|&count| bytes.get(SEGMENT_COUNT_OFFSET + 1 + usize::from(count)..));
    packet.is_some_and(|packet| packet.starts_with(b"OpusHead"))
}

impl fmt::Display for AudioFormat {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Wav => "WAV",
            Self::Opus => "Ogg Opus",
            Self::Ogg => "Ogg",
            Self::M4a => "M4A",
            Self::Aac => "AAC",
            Self::Mp3 => "MP3",
            Self::Flac => "FLAC",
        })
    }
}
