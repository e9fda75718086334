//! A mixer that is controlled by messages, compared with one that is controlled directly.

use std::sync::mpsc::{Receiver, channel};

use picnic_audio::{
    Controller, Effect, MessageHeader, RemoteMixer, Tone, create_mixer, synthesize_babble,
};

use crate::analysis::measure_peak;

fn create_remote_controller() -> (Controller, Receiver<(MessageHeader, Vec<f32>)>) {
    let (sender, receiver) = channel();
    let send_message = move |header, samples: &[f32]| {
        sender.send((header, samples.to_vec())).unwrap();
    };
    (Controller::new_remote(send_message), receiver)
}

#[test]
fn remote_mixer_output_equals_local_mixer_output() {
    let (local_controller, mut local_mixer) = create_mixer(44_100);
    let (remote_controller, messages) = create_remote_controller();
    let mut remote_mixer = RemoteMixer::new(44_100);
    let mut controllers = [local_controller, remote_controller];
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut playback_ids, mut peak) = (Vec::new(), 0_f32);
    for block_index in 0..300 {
        let clip = match rng.bool() {
            true => [Effect::Pop, Effect::Tap, Effect::Boing][rng.usize(..3)].get_clip(),
            false => synthesize_babble("Hi", 200.0 + 200.0 * rng.f32(), Tone::Plain, 0.2),
        };
        let (kind_index, pan) = (rng.u8(..4), 2.0 * rng.f32() - 1.0);
        playback_ids.push(controllers.each_mut().map(|controller| match kind_index {
            0 => controller.play_effect(&clip, pan),
            1 => controller.play_looped(&clip, pan),
            2 => controller.play_music(&clip),
            _ => controller.play_speech(&clip, pan),
        }));
        if playback_ids.len() > 8 {
            let ids = playback_ids.swap_remove(rng.usize(..playback_ids.len()));
            let volume = rng.f32();
            for (controller, id) in controllers.iter_mut().zip(ids) {
                controller.stop_playback(id);
                controller.set_volume(volume);
            }
        }
        for (header, samples) in messages.try_iter() {
            remote_mixer.execute_message(header, samples);
        }
        let (mut expected, mut actual) = ([0.0; 2048], [0.0; 2048]);
        local_mixer.fill_buffer(&mut expected, 2);
        remote_mixer.fill_buffer(&mut actual, 2);
        assert!(actual == expected, "block {block_index} differs");
        peak = peak.max(measure_peak(&actual));
    }
    assert!(peak > 0.3, "{peak}");
}

#[test]
fn repeated_clip_and_volume_are_sent_once() {
    let (mut controller, messages) = create_remote_controller();
    for _ in 0..10 {
        controller.set_volume(0.5);
        controller.play_effect(&Effect::Pop.get_clip(), 0.0);
    }
    let sample_counts: Vec<_> = messages.try_iter().map(|message| message.1.len()).collect();
    assert_eq!(sample_counts.len(), 12);
    assert_eq!(sample_counts.iter().filter(|&&count| count > 0).count(), 1);
}

#[test]
fn slot_of_dropped_clip_is_reused() {
    let (mut controller, messages) = create_remote_controller();
    for _ in 0..10 {
        controller.play_speech(&synthesize_babble("Hi", 300.0, Tone::Plain, 0.1), 0.0);
    }
    let uploads = messages.try_iter().filter(|message| !message.1.is_empty());
    let slots: Vec<_> = uploads.map(|(header, _)| header[1]).collect();
    assert_eq!(slots, [0.0; 10]);
}
