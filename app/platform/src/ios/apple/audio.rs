//! The app's audio session.

use anyhow::{Context, Result};
use objc2_avf_audio::{
    AVAudioSession, AVAudioSessionCategoryPlayback, AVAudioSessionSetActiveOptions,
};

use crate::speaker_session::AudioSession;

#[derive(Default)]
pub struct SharedAudioSession;

impl AudioSession for SharedAudioSession {
    fn has_playback_category(&self) -> bool {
        // SAFETY: The shared session may be used from any thread, and the category is a constant.
        unsafe {
            AVAudioSessionCategoryPlayback == Some(&*AVAudioSession::sharedInstance().category())
        }
    }

    fn set_playback_category(&self) -> Result<()> {
        // SAFETY: The shared session may be used from any thread, and the category is a constant.
        unsafe {
            let category = AVAudioSessionCategoryPlayback
                .context("AVAudioSessionCategoryPlayback is unavailable")?;
            Ok(AVAudioSession::sharedInstance().setCategory_error(category)?)
        }
    }

    fn activate(&self) -> Result<()> {
        // SAFETY: The shared session may be used from any thread.
        Ok(unsafe { AVAudioSession::sharedInstance().setActive_error(true) }?)
    }

    fn deactivate(&self) -> Result<()> {
        let options = AVAudioSessionSetActiveOptions::NotifyOthersOnDeactivation;
        // SAFETY: The shared session may be used from any thread.
        Ok(
            unsafe {
                AVAudioSession::sharedInstance().setActive_withOptions_error(false, options)
            }?,
        )
    }
}
