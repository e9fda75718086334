//! Checks that steady-state tracking performs no heap allocation.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use picnic_vision::{CardPlacement, DetectorKind};

use crate::fixture::{HONEY, MEADOW, TrackingFixture, create_viewpoint};
use crate::foreground_fixture::{ForegroundScene, create_block, create_reaching_hand};
use crate::room_fixture::{create_tracker, deliver_samples};
use crate::room_tracking::LOOK_ASIDE;

thread_local!(static ALLOCATION_COUNT: Cell<usize> = const { Cell::new(0) });

struct CountingAllocator;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: every call is forwarded unchanged to the system allocator.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATION_COUNT.set(ALLOCATION_COUNT.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

#[test]
fn tracking_and_detection_do_not_allocate() {
    let mut fixture =
        TrackingFixture::with_markers(&[MEADOW.clone(), HONEY.clone()], DetectorKind::Portable);
    fixture.render_frame(&create_viewpoint(1.6, 35.0, 0.0), &[]);
    // Warm up: the buffers grow until every search region has been processed once.
    for _ in 0..16 {
        fixture.track_frame();
    }
    let card = CardPlacement {
        marker: &HONEY,
        centre: [0.1, 0.1],
        width: 0.25,
        rotation: 0.0,
    };
    let mut are_both_tracked = false;
    for step in 0..20 {
        fixture.render_frame(&create_viewpoint(1.6, 35.0, step as f32), &[card]);
        let initial_count = ALLOCATION_COUNT.get();
        are_both_tracked = fixture
            .tracker
            .track(&fixture.frame)
            .poses
            .iter()
            .all(Option::is_some);
        assert_eq!(ALLOCATION_COUNT.get(), initial_count, "at step {step}");
    }
    assert!(are_both_tracked);
}

#[test]
fn extended_tracking_does_not_allocate() {
    let mut tracker = create_tracker(std::slice::from_ref(&MEADOW));
    let (frames, samples) = (LOOK_ASIDE.render_frames(100), LOOK_ASIDE.simulate_imu(100));
    // Warm up on frames without the mat, so that every search region is processed.
    for frame in &frames[55..75] {
        tracker.track(frame);
    }
    let (initial_count, mut samples) = (ALLOCATION_COUNT.get(), &samples[..]);
    let mut extended_count = 0;
    for frame in &frames {
        deliver_samples(&mut tracker, frame, &mut samples);
        let result = tracker.track(frame);
        extended_count += usize::from(result.anchor.is_some() && result.poses[0].is_none());
    }
    assert_eq!(ALLOCATION_COUNT.get(), initial_count);
    assert!(extended_count > 30, "{extended_count}");
}

#[test]
fn segmentation_does_not_allocate() {
    let mut scene = ForegroundScene::new(&MEADOW);
    scene.run_frames(16);
    scene
        .fixture
        .camera
        .foreground
        .blocks
        .push(create_block([-0.25, 0.0], 0.12, [200, 50, 40]));
    let mut counts = (0, 0);
    for step in 0..20 {
        scene.fixture.camera.foreground.hand = Some(create_reaching_hand(step, [214, 156, 124]));
        scene.render_frame();
        let initial_count = ALLOCATION_COUNT.get();
        let foreground = &scene.fixture.tracker.track(&scene.fixture.frame).foreground;
        assert_eq!(ALLOCATION_COUNT.get(), initial_count, "at step {step}");
        counts = (foreground.hands.len(), foreground.objects.len());
    }
    assert_eq!(counts, (1, 1));
}
