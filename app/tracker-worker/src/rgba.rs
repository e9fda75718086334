//! Converts canvas pixels to YUV 4:2:0, which takes 3/8 of their bytes in every later copy.

use picnic_platform::CameraFrame;
use picnic_vision::{YuvEncoding, convert_rgba_to_planes};

/// Replaces the planes of `camera_frame` with `rgba`, an opaque image of `size` pixels, in
/// full-range BT.601. If `size` is invalid or does not match `rgba`, returns an error and changes
/// nothing.
pub fn convert_rgba_to_yuv(
    rgba: &[u8],
    size @ [width, height]: [u32; 2],
    camera_frame: &mut CameraFrame,
) -> Result<(), String> {
    if rgba.len() as u128 != 4 * u128::from(width) * u128::from(height) {
        return Err(format!(
            "RGBA buffer has {} bytes; expected 4 for each of {width}x{height} pixels",
            rgba.len()
        ));
    }
    let planes = (camera_frame.resize_planes(size)).map_err(crate::format_error)?;
    convert_rgba_to_planes(rgba, width as usize, planes);
    camera_frame.frame.encoding = YuvEncoding::default();
    Ok(())
}
