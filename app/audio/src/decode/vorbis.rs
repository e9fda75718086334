//! Decodes Ogg Vorbis, which most audio editors export as "Ogg".

use lewton::audio::{PreviousWindowRight, read_audio_packet_generic};
use lewton::header::{IdentHeader, read_header_ident, read_header_setup};

use super::ogg::Stream;
use super::{DecodeError, Decoder, Result, StreamInfo, downmix_frame};

struct VorbisFile {
    header: IdentHeader,
    stream: Stream,
}

pub fn open_decoder(stream: Stream) -> Result<Box<dyn Decoder>> {
    let header = read_header_ident(&stream.packets[0]).map_err(DecodeError::corrupt)?;
    Ok(Box::new(VorbisFile { header, stream }))
}

impl Decoder for VorbisFile {
    fn stream_info(&self) -> StreamInfo {
        StreamInfo {
            sample_rate: self.header.audio_sample_rate,
            channel_count: self.header.audio_channels.into(),
            frame_count: self.stream.end_granule,
        }
    }

    fn decode_mono(&self) -> Result<Vec<f32>> {
        let Self { header, stream } = self;
        let [_, _comments, setup, audio @ ..] = &stream.packets[..] else {
            return Err(DecodeError::corrupt(format!(
                "Vorbis stream has {} packets; expected 3 header packets",
                stream.packets.len()
            )));
        };
        let block_sizes = (header.blocksize_0, header.blocksize_1);
        let setup = read_header_setup(setup, header.audio_channels, block_sizes)
            .map_err(DecodeError::corrupt)?;
        let (mut mono, mut window) = (Vec::new(), PreviousWindowRight::new());
        for packet in audio.iter().filter(|packet| !packet.is_empty()) {
            let channels: Vec<Vec<f32>> =
                read_audio_packet_generic(header, &setup, packet, &mut window)
                    .map_err(DecodeError::corrupt)?;
            let frame_count = channels.iter().map(Vec::len).min().unwrap_or(0);
            mono.extend(
                (0..frame_count)
                    .map(|frame| downmix_frame(channels.iter().map(|channel| channel[frame]))),
            );
            if mono.len() as u64 >= stream.end_granule {
                break;
            }
        }
        mono.truncate(stream.end_granule as usize);
        Ok(mono)
    }
}
