//! Tests that the studio mirrors a paired phone and forwards commands to it.

use std::sync::{Arc, Mutex};

use picnic_compiler::Command;
use picnic_story::{Playthrough, Save};
use picnic_studio::PairingServer;

use crate::fixture::StudioFixture;

const ADDRESS: &str = "https://192.0.2.1:8642/#code";

#[derive(Default)]
struct MockPairingServer {
    is_listening: Mutex<bool>,
    playthrough: Mutex<Option<Playthrough>>,
}

impl PairingServer for MockPairingServer {
    fn start_listening(&self) -> anyhow::Result<String> {
        *self.is_listening.lock().unwrap() = true;
        Ok(ADDRESS.into())
    }

    fn address(&self) -> Option<String> {
        self.is_listening.lock().unwrap().then(|| ADDRESS.into())
    }

    fn take_snapshot(&self) -> Option<Save> {
        self.playthrough
            .lock()
            .unwrap()
            .as_ref()
            .map(Playthrough::to_save)
    }

    fn is_paired(&self) -> bool {
        self.playthrough.lock().unwrap().is_some()
    }

    fn send_command(&self, command: &Command) {
        let mut playthrough = self.playthrough.lock().unwrap();
        command
            .execute(playthrough.as_mut().unwrap(), &mut Vec::new())
            .unwrap();
    }
}

#[test]
fn panels_mirror_phone_until_it_disconnects() {
    let phone = Arc::new(MockPairingServer::default());
    let mut fixture = StudioFixture::from_story("tests/stories/ron", Some(phone.clone()));
    let local_state = fixture.playthrough().state().clone();
    fixture.click("Phone");
    assert!(!fixture.has_label(ADDRESS));
    fixture.click("Pair a phone");
    assert!(fixture.has_label(ADDRESS));

    let mut playthrough = Playthrough::new(fixture.playthrough().story().clone(), 4);
    (0..100).for_each(|_| playthrough.tick(&mut Vec::new()));
    *phone.playthrough.lock().unwrap() = Some(playthrough);
    fixture.click("Arcs");
    assert!(fixture.has_label("Otto: My tummy is rumbling."));
    fixture.click("Jump to Dance");
    assert!(fixture.has_label("Plays: drumming is true"));

    *phone.playthrough.lock().unwrap() = None;
    fixture.run_seconds(0.0);
    assert!(*fixture.playthrough().state() == local_state);
}
