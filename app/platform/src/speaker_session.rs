//! An audio output inside an iOS audio session. It calls no Apple API, so it is tested on the host.

use anyhow::{Context, Result};
use picnic_audio::Controller;

use crate::{DiagnosticsSection, Speaker};

/// The parts of `AVAudioSession` that the speaker uses.
pub trait AudioSession {
    fn has_playback_category(&self) -> bool;

    /// Selects the playback category, which ignores the ring/silent switch.
    fn set_playback_category(&self) -> Result<()>;

    fn activate(&self) -> Result<()>;

    /// Deactivates the session and notifies other apps, so that their audio resumes.
    fn deactivate(&self) -> Result<()>;
}

/// It has no `has_stopped`, because cpal reports a harmless route or category change as
/// `StreamInvalidated`, and does not report an interruption. The callback count shows both truly.
#[derive(Default)]
pub struct SessionSpeaker<Session, Output> {
    session: Session,
    output: Output,
}

impl<Session: AudioSession, Output: Speaker> Speaker for SessionSpeaker<Session, Output> {
    fn open(&mut self) -> Result<Controller> {
        // The category lasts until the system's media services are reset.
        if !self.session.has_playback_category() {
            (self.session.set_playback_category()).context("cannot set the audio category")?;
        }
        // cpal reads the sample rate and channel count from the session, so activate it first.
        (self.session.activate()).context("cannot activate the audio session")?;
        self.output.open()
    }

    fn get_callback_count(&mut self) -> Option<u64> {
        self.output.get_callback_count()
    }

    fn add_diagnostics(&self, section: &mut DiagnosticsSection) {
        self.output.add_diagnostics(section);
    }

    fn close(&mut self) {
        // The session cannot be deactivated while its stream is running.
        self.output.close();
        if let Err(error) = self.session.deactivate() {
            log::warn!("cannot deactivate the audio session: {error:#}");
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::rc::Rc;

    use anyhow::ensure;
    use picnic_audio::create_mixer;

    use super::*;
    use crate::RetryingSpeaker;

    /// `AVAudioSession` and a stream, as in cpal 0.18's `ios/session_event_manager.rs`.
    #[derive(Default)]
    struct FakeSystem {
        has_playback_category: bool,
        category_change_count: u32,
        /// The notification is asynchronous, and so reaches a stream that is opened after it.
        is_route_change_pending: bool,
        is_stream_invalidated: bool,
        is_stream_running: bool,
        is_in_call: bool,
        callback_count: u64,
        stream_count: u32,
    }

    type SharedSystem = Rc<RefCell<FakeSystem>>;

    impl AudioSession for SharedSystem {
        fn has_playback_category(&self) -> bool {
            self.borrow().has_playback_category
        }

        fn set_playback_category(&self) -> Result<()> {
            let mut system = self.borrow_mut();
            (system.has_playback_category, system.is_route_change_pending) = (true, true);
            system.category_change_count += 1;
            Ok(())
        }

        fn activate(&self) -> Result<()> {
            ensure!(!self.borrow().is_in_call, "a call has priority");
            Ok(())
        }

        fn deactivate(&self) -> Result<()> {
            assert!(!self.borrow().is_stream_running);
            Ok(())
        }
    }

    impl Speaker for SharedSystem {
        fn open(&mut self) -> Result<Controller> {
            let mut system = self.borrow_mut();
            (system.is_stream_running, system.is_stream_invalidated) = (true, false);
            system.callback_count = 0;
            system.stream_count += 1;
            Ok(create_mixer(48_000).0)
        }

        fn has_stopped(&mut self) -> bool {
            self.borrow().is_stream_invalidated
        }

        fn get_callback_count(&mut self) -> Option<u64> {
            Some(self.borrow().callback_count)
        }

        fn close(&mut self) {
            self.borrow_mut().is_stream_running = false;
        }
    }

    struct SessionFixture {
        system: SharedSystem,
        speaker: RetryingSpeaker,
        seconds: f64,
    }

    impl SessionFixture {
        fn new() -> Self {
            let system = SharedSystem::default();
            let mut speaker = RetryingSpeaker::new(Box::new(SessionSpeaker {
                session: system.clone(),
                output: system.clone(),
            }));
            speaker.open(0.0).unwrap();
            Self {
                system,
                speaker,
                seconds: 0.0,
            }
        }

        /// Runs for `seconds`, and returns the number of streams that have been opened.
        fn run_for(&mut self, seconds: f64) -> u32 {
            for _ in 0..(10.0 * seconds) as u32 {
                self.seconds += 0.1;
                {
                    let system = &mut *self.system.borrow_mut();
                    system.is_stream_invalidated |=
                        std::mem::take(&mut system.is_route_change_pending);
                    system.callback_count += u64::from(system.is_stream_running);
                }
                _ = self.speaker.reopen_if_failed(self.seconds);
            }
            self.system.borrow().stream_count
        }
    }

    #[test]
    fn category_change_does_not_restart_stream() {
        let mut fixture = SessionFixture::new();
        assert_eq!(fixture.run_for(10.0), 1);
        assert!(fixture.system.borrow().is_stream_invalidated);
    }

    #[test]
    fn stream_is_reopened_after_unreported_interruption() {
        let mut fixture = SessionFixture::new();
        fixture.run_for(2.0);
        fixture.system.borrow_mut().is_stream_running = false;
        fixture.system.borrow_mut().is_in_call = true;
        assert_eq!(fixture.run_for(5.0), 1);
        assert!(!fixture.speaker.is_open());

        // The call ends without `ShouldResume`, so cpal neither restarts the stream nor reports it.
        fixture.system.borrow_mut().is_in_call = false;
        assert_eq!(fixture.run_for(1.5), 2);
        assert!(fixture.speaker.take_controller().is_some());
        assert_eq!(fixture.run_for(10.0), 2);
        assert_eq!(fixture.system.borrow().category_change_count, 1);
    }

    #[test]
    fn category_is_restored_after_media_services_reset() {
        let mut fixture = SessionFixture::new();
        fixture.run_for(2.0);
        fixture.system.borrow_mut().is_stream_running = false;
        fixture.system.borrow_mut().has_playback_category = false;
        assert_eq!(fixture.run_for(10.0), 2);
        assert!(fixture.system.borrow().has_playback_category);
    }

    #[test]
    fn new_stream_has_longer_timeout_for_first_callback() {
        let mut fixture = SessionFixture::new();
        fixture.system.borrow_mut().is_stream_running = false;
        assert_eq!(fixture.run_for(3.5), 1);
        assert_eq!(fixture.run_for(1.0), 2);
    }
}
