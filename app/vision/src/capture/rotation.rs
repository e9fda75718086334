//! Parses a video's rotation tag, which OpenCV 4.6 applies in the wrong direction.

use std::io::{self, Read, Seek, SeekFrom};

use opencv::core::{ROTATE_90_CLOCKWISE, ROTATE_90_COUNTERCLOCKWISE, ROTATE_180};

/// Returns the `cv::rotate` code that makes an MP4 or QuickTime `file` upright, or `None` if no
/// rotation is needed.
pub fn read_rotate_code(file: &mut (impl Read + Seek)) -> Option<i32> {
    let [a, b] = read_display_matrix(file).ok()?;
    match (a.signum(), b.signum()) {
        (0, 1) => Some(ROTATE_90_CLOCKWISE),
        (-1, 0) => Some(ROTATE_180),
        (0, -1) => Some(ROTATE_90_COUNTERCLOCKWISE),
        _ => None,
    }
}

/// Returns the first two display matrix entries of the first track with a non-zero width.
fn read_display_matrix(file: &mut (impl Read + Seek)) -> io::Result<[i32; 2]> {
    loop {
        let start = file.stream_position()?;
        let (size, box_type) = (u32::from_be_bytes(read_array(file)?), read_array(file)?);
        let size = if size == 1 {
            u64::from_be_bytes(read_array(file)?)
        } else {
            size.into()
        };
        if size < 8 {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let end = start.saturating_add(size);
        match &box_type {
            b"moov" | b"trak" => continue,
            // A `tkhd` box ends with a 3x3 matrix, a width and a height, of 4 bytes each.
            b"tkhd" => {
                file.seek(SeekFrom::Start(end.saturating_sub(44)))?;
                let header_tail: [u8; 44] = read_array(file)?;
                let read_field = |i: usize| i32::from_be_bytes(header_tail.as_chunks().0[i]);
                if read_field(9) != 0 {
                    return Ok([read_field(0), read_field(1)]);
                }
            }
            _ => {}
        }
        file.seek(SeekFrom::Start(end))?;
    }
}

fn read_array<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}
