//! Scans camera frames for the studio's QR code on a background thread.

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use anyhow::{Context, Result};

use super::PairingUrl;

struct LumaFrame {
    size: [usize; 2],
    pixels: Vec<u8>,
}

/// A handle to the scanner thread, which exits when the handle is dropped.
pub struct QrScanner {
    frame_sender: SyncSender<LumaFrame>,
    result_receiver: Mutex<Receiver<Result<PairingUrl>>>,
}

impl QrScanner {
    /// Spawns the thread, which blocks until a frame is submitted.
    pub fn spawn() -> Result<Self> {
        let (frame_sender, frame_receiver) = mpsc::sync_channel::<LumaFrame>(0);
        let (result_sender, result_receiver) = mpsc::channel();
        let scan_frames = move || {
            let mut quirc = quircs::Quirc::default();
            for LumaFrame { size, pixels } in frame_receiver {
                let codes = quirc.identify(size[0], size[1], &pixels);
                for decoded_code in codes.filter_map(|code| code.ok()?.decode().ok()) {
                    _ = result_sender.send(String::from_utf8_lossy(&decoded_code.payload).parse());
                }
            }
        };
        (thread::Builder::new()
            .name("scanner".into())
            .spawn(scan_frames))
        .context("failed to spawn the QR scanner thread")?;
        let result_receiver = Mutex::new(result_receiver);
        Ok(Self {
            frame_sender,
            result_receiver,
        })
    }

    /// Submits 8-bit luma `pixels` of `size` (width, height), in any orientation. The frame is
    /// dropped if the previous one is still being scanned.
    pub fn submit_frame(&self, size: [u32; 2], pixels: &[u8]) {
        let size = size.map(|side| side as usize);
        if !pixels.is_empty() && pixels.len() == size[0] * size[1] {
            let pixels = pixels.to_vec();
            _ = self.frame_sender.try_send(LumaFrame { size, pixels });
        }
    }

    /// Returns the next decoded QR code parsed as a `PairingUrl`, or `None` if there is none yet.
    pub fn poll_result(&self) -> Option<Result<PairingUrl>> {
        self.result_receiver.lock().ok()?.try_recv().ok()
    }
}
