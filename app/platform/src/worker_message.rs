//! The header with which a web worker sends a [`TrackedFrame`] to its page.
//!
//! A message is this header, the luma plane and the chroma plane. JavaScript copies the planes
//! directly out of and into the frames' buffers. Both ends are from one build, so there is no
//! version.

use std::borrow::Cow;

use anyhow::{Result, anyhow};
use picnic_vision::{TrackingResult, YuvEncoding};
use serde::{Deserialize, Serialize};

use crate::frame::{QuarterRotation, TrackedFrame};

#[derive(Serialize, Deserialize)]
struct MessageHeader<'a> {
    size: [u32; 2],
    timestamp_seconds: f64,
    encoding: YuvEncoding,
    rotation: QuarterRotation,
    tracking_result: Cow<'a, TrackingResult>,
}

impl TrackedFrame {
    /// Encodes everything that the screen needs from this YUV frame, except its planes.
    pub fn encode_header(&self) -> Vec<u8> {
        let camera_frame = &self.camera_frame;
        let header = MessageHeader {
            size: [camera_frame.frame.width, camera_frame.frame.height],
            timestamp_seconds: camera_frame.frame.timestamp_seconds,
            encoding: camera_frame.frame.encoding,
            rotation: camera_frame.rotation,
            tracking_result: Cow::Borrowed(&self.tracking_result),
        };
        postcard::to_vec(&header).expect("a header of numbers and sized lists should serialise")
    }

    /// Applies `header`, which [`TrackedFrame::encode_header`] wrote, and returns the luma and
    /// chroma planes for the caller to overwrite. An invalid header changes nothing.
    pub fn decode_header(&mut self, header: &[u8]) -> Result<[&mut [u8]; 2]> {
        let header: MessageHeader = postcard::from_bytes(header)
            .map_err(|error| anyhow!("invalid tracker message header: {error}"))?;
        let camera_frame = &mut self.camera_frame;
        camera_frame.resize_planes(header.size)?;
        camera_frame.frame.timestamp_seconds = header.timestamp_seconds;
        camera_frame.frame.encoding = header.encoding;
        camera_frame.rotation = header.rotation;
        self.tracking_result = header.tracking_result.into_owned();
        Ok([&mut camera_frame.frame.grey, &mut camera_frame.frame.chroma])
    }
}
