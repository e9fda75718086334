//! The audio thread never uses the heap, and a controller with a stalled mixer uses bounded memory.

#![allow(unsafe_code, reason = "only an allocator can count allocations")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use picnic_audio::{Effect, Tone, create_mixer, synthesize_babble};

thread_local! {
    static HEAP_CALLS: Cell<usize> = const { Cell::new(0) };
}

struct CountingAllocator;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP_CALLS.set(HEAP_CALLS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HEAP_CALLS.set(HEAP_CALLS.get() + 1);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn count_heap_calls(operation: impl FnOnce()) -> usize {
    let initial_call_count = HEAP_CALLS.get();
    operation();
    HEAP_CALLS.get() - initial_call_count
}

#[test]
fn fill_buffer_neither_allocates_nor_frees() {
    let (mut controller, mut mixer) = create_mixer(48_000);
    let mut rng = fastrand::Rng::with_seed(1);
    let mut output = [0.0; 1024];
    let create_line = || synthesize_babble("Hi", 300.0, Tone::Plain, 0.05);
    assert!(count_heap_calls(|| drop(create_line())) > 0);
    for _ in 0..40 {
        for _ in 0..rng.u8(..80) {
            let playback_id = match rng.u8(..8) {
                0 => controller.play_music(&create_line()),
                1 => controller.play_speech(&create_line(), 0.0),
                _ => controller.play_effect(&create_line(), 0.0),
            };
            if rng.bool() {
                controller.stop_playback(playback_id);
            }
        }
        assert_eq!(count_heap_calls(|| mixer.fill_buffer(&mut output, 2)), 0);
    }
    drop(controller);
    assert_eq!(
        count_heap_calls(|| (0..20).for_each(|_| mixer.fill_buffer(&mut output, 2))),
        0
    );
}

#[test]
fn controller_does_not_allocate_when_mixer_is_stalled() {
    for keeps_mixer in [true, false] {
        let (mut controller, mixer) = create_mixer(48_000);
        let _mixer = keeps_mixer.then_some(mixer);
        let clip = Effect::Tap.get_clip();
        let mut play = || (0..10_000).for_each(|_| _ = controller.play_effect(&clip, 0.0));
        play();
        assert_eq!(count_heap_calls(play), 0);
    }
}
