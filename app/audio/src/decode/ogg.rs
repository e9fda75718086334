//! The Ogg container.

use std::io::Cursor;

use ogg::{OggReadError, Packet, PacketReader};

use super::{DecodeError, Decoder, Result, vorbis};

/// Packet limit: five minutes of the shortest packets that either codec uses at 48 kHz.
const MAX_PACKETS: usize = 500_000;

/// A file's only logical stream.
pub struct Stream {
    /// The packets, headers first. Never empty.
    pub packets: Vec<Vec<u8>>,
    /// The granule position of the last page: the frame at which the audio ends.
    pub end_granule: u64,
    /// The index of the last packet of each page that completes one, with that page's granule
    /// position.
    pub page_ends: Vec<(usize, u64)>,
}

/// Returns the packets of a file that has one logical stream.
pub fn read_packets(bytes: &[u8]) -> Result<Vec<Packet>> {
    let mut reader = PacketReader::new(Cursor::new(bytes));
    let (mut packets, mut is_complete) = (Vec::new(), false);
    loop {
        let packet = match reader.read_packet() {
            Ok(Some(packet)) => packet,
            Ok(None) => break,
            // Some programs append a tag.
            Err(_) if is_complete => break,
            Err(error) => {
                let cause = match error {
                    OggReadError::ReadError(_) => "is truncated",
                    _ => "has an invalid header or checksum",
                };
                let packet_index = packets.len();
                return Err(DecodeError::corrupt(format!(
                    "Ogg page of packet {packet_index} {cause}"
                )));
            }
        };
        if packet.first_in_stream() && !packets.is_empty() {
            return Err(DecodeError::unsupported(
                "multiple Ogg streams, as in a video or joined recordings",
            ));
        } else if packets.len() == MAX_PACKETS {
            return Err(DecodeError(format!(
                "Ogg stream exceeds the limit of {MAX_PACKETS} packets"
            )));
        }
        is_complete = packet.last_in_stream();
        packets.push(packet);
    }
    Ok(packets)
}

pub fn read_stream(bytes: &[u8]) -> Result<Stream> {
    let packets = read_packets(bytes)?;
    if packets.is_empty() {
        return Err(DecodeError::corrupt("Ogg stream has no packets"));
    }
    Ok(Stream {
        end_granule: packets.last().map_or(0, Packet::absgp_page),
        page_ends: (packets.iter().enumerate())
            .filter(|(_, packet)| packet.last_in_page())
            .map(|(index, packet)| (index, packet.absgp_page()))
            .collect(),
        packets: packets.into_iter().map(|packet| packet.data).collect(),
    })
}

/// Opens an Ogg file whose codec is not Opus.
pub fn open_decoder(bytes: &[u8]) -> Result<Box<dyn Decoder>> {
    let stream = read_stream(bytes)?;
    if !stream.packets[0].starts_with(b"\x01vorbis") {
        return Err(DecodeError::unsupported(
            "Ogg codec other than Vorbis or Opus",
        ));
    }
    vorbis::open_decoder(stream)
}
