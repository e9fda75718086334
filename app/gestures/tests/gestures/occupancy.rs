//! Setting a real object on a spot, and taking it off.

use picnic_gestures::SpotOccupancy;

/// Runs `frame_count` frames at 30 Hz, and returns the number of state changes.
fn count_changes(
    occupancy: &mut SpotOccupancy,
    frame_count: u32,
    mut get_distance: impl FnMut(u32) -> Option<f32>,
) -> usize {
    let has_changed = |&frame: &u32| {
        let was_occupied = occupancy.is_occupied();
        occupancy.update(1.0 / 30.0, get_distance(frame));
        occupancy.is_occupied() != was_occupied
    };
    (0..frame_count).filter(has_changed).count()
}

#[test]
fn noise_and_gaps_give_one_placement_and_one_removal() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let occupancy = &mut SpotOccupancy::default();
        assert_eq!(count_changes(occupancy, 90, |_| Some(0.11 + rng.f32())), 0);
        assert_eq!(
            count_changes(occupancy, 90, |frame| (frame % 9 < 6).then_some(0.0)),
            0
        );
        assert_eq!(
            count_changes(occupancy, 12, |_| Some(0.2 * rng.f32() - 0.1)),
            1
        );
        let gap_length = rng.u32(..20);
        let get_distance = |frame| (frame % 30 >= gap_length).then(|| 0.15 * rng.f32());
        assert_eq!(count_changes(occupancy, 300, get_distance), 0);
        assert_eq!(
            count_changes(occupancy, 30, |_| rng.bool().then_some(0.2)),
            1
        );
        assert!(!occupancy.is_occupied());
    }
}
