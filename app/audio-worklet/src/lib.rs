//! The exports that `web/src/workers/mix.ts` calls on the browser's audio thread.
//!
//! The module has no imports. wasm-bindgen's glue would need `TextDecoder`, which an
//! `AudioWorkletGlobalScope` may lack.

#![allow(unsafe_code, reason = "exports need `no_mangle`")]

use std::cell::RefCell;

use picnic_audio::RemoteMixer;

#[derive(Default)]
struct WorkletState {
    mixer: Option<RemoteMixer>,
    /// The samples of the next message, which the caller writes.
    message_samples: Vec<f32>,
    output: Vec<f32>,
}

thread_local! {
    static STATE: RefCell<WorkletState> = RefCell::default();
}

/// Replaces the mixer with a silent one that runs at `sample_rate` Hz.
#[unsafe(no_mangle)]
pub extern "C" fn reset_mixer(sample_rate: u32) {
    STATE.with_borrow_mut(|state| state.mixer = Some(RemoteMixer::new(sample_rate)));
}

/// Returns the address at which to write the next message's `sample_count` samples.
#[unsafe(no_mangle)]
pub extern "C" fn reserve_samples(sample_count: usize) -> *mut f32 {
    STATE.with_borrow_mut(|state| {
        state.message_samples = vec![0.0; sample_count];
        state.message_samples.as_mut_ptr()
    })
}

/// Executes the message that has this header and the reserved samples.
#[unsafe(no_mangle)]
pub extern "C" fn execute_message(opcode: f64, first: f64, second: f64, third: f64, fourth: f64) {
    STATE.with_borrow_mut(|state| {
        let samples = std::mem::take(&mut state.message_samples);
        if let Some(mixer) = &mut state.mixer {
            mixer.execute_message([opcode, first, second, third, fourth], samples);
        }
    });
}

/// Mixes `frame_count` frames, and returns the address of their interleaved stereo samples.
#[unsafe(no_mangle)]
pub extern "C" fn mix_frames(frame_count: usize) -> *const f32 {
    STATE.with_borrow_mut(|state| {
        state.output.resize(2 * frame_count, 0.0);
        if let Some(mixer) = &mut state.mixer {
            mixer.fill_buffer(&mut state.output, 2);
        }
        state.output.as_ptr()
    })
}
