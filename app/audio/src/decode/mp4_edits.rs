//! Reads which parts of an MP4 track are presented. Symphonia 0.6 parses edit lists, but neither
//! applies nor exposes them.

use std::ops::Range;

/// Returns the presented ranges of the track with `track_id`, in seconds of its media, or `None` if
/// it has no edit list. Empty edits only delay a track against others, and are omitted.
pub fn read_edit_list(file: &[u8], track_id: u32) -> Option<Vec<Range<f64>>> {
    let movie = find_box(file, &[b"moov"])?;
    let (_, track) = iter_boxes(movie).find(|&(kind, body)| {
        kind == b"trak" && find_box(body, &[b"tkhd"]).and_then(read_after_dates) == Some(track_id)
    })?;
    let read_timescale = |header| read_after_dates(header).filter(|&timescale| timescale > 0);
    let movie_timescale = f64::from(read_timescale(find_box(movie, &[b"mvhd"])?)?);
    let media_timescale = f64::from(read_timescale(find_box(track, &[b"mdia", b"mdhd"])?)?);
    let list = find_box(track, &[b"edts", b"elst"])?;
    let field_bytes = if *list.first()? == 1 { 8 } else { 4 };
    let entries = list.get(8..)?.chunks_exact(2 * field_bytes + 4);
    let is_empty_edit = |entry: &&[u8]| entry[field_bytes] >= 0x80;
    let ranges = entries.filter(|entry| !is_empty_edit(entry)).map(|entry| {
        let start = read_integer(&entry[field_bytes..][..field_bytes]) as f64 / media_timescale;
        match read_integer(&entry[..field_bytes]) {
            // A fragmented file does not know its duration when this box is written.
            0 => start..f64::INFINITY,
            duration => start..start + duration as f64 / movie_timescale,
        }
    });
    Some(ranges.collect::<Vec<_>>()).filter(|ranges| !ranges.is_empty())
}

/// Returns the presented frames from the value of an `iTunSMPB` tag, in which Apple's encoders
/// store a reserved field, the delay, the padding and the frame count in hexadecimal.
pub fn parse_gapless_tag(value: &str) -> Option<Range<u64>> {
    let fields: Vec<_> = value.split_whitespace().collect();
    let parse_field = |index: usize| u64::from_str_radix(fields.get(index)?, 16).ok();
    let (delay, frame_count) = (parse_field(1)?, parse_field(3)?);
    (frame_count > 0).then_some(delay..delay.checked_add(frame_count)?)
}

/// Returns the field after the two dates of a header box: a track's id, or a timescale.
fn read_after_dates(header: &[u8]) -> Option<u32> {
    let offset = if *header.first()? == 1 { 20 } else { 12 };
    Some(read_integer(header.get(offset..offset + 4)?) as u32)
}

fn read_integer(big_endian_bytes: &[u8]) -> u64 {
    (big_endian_bytes.iter()).fold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// Returns the body of the box at `path`, a list of nested box types.
fn find_box<'a>(bytes: &'a [u8], path: &[&[u8; 4]]) -> Option<&'a [u8]> {
    path.iter().try_fold(bytes, |parent, &expected_kind| {
        Some(
            iter_boxes(parent)
                .find(|(kind, _)| *kind == expected_kind)?
                .1,
        )
    })
}

/// Yields the type and body of each box in `bytes`, until one is truncated.
fn iter_boxes(mut bytes: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    std::iter::from_fn(move || {
        let (header_length, length) = match read_integer(bytes.get(..4)?) {
            0 => (8, bytes.len() as u64),
            1 => (16, read_integer(bytes.get(8..16)?)),
            length => (8, length),
        };
        let whole_box = bytes.split_off(..usize::try_from(length).ok()?)?;
        Some((whole_box.get(4..8)?, whole_box.get(header_length..)?))
    })
}
