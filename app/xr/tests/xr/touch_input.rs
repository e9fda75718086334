use glam::{Vec2, Vec3};

use crate::simulated_player::{
    LEFT, OBJECTS, RIGHT, SLOTS, SimulatedPlayer, build_shapes, create_facing_pose,
};

/// Returns players at every side of the table, each with its seed and active hand.
fn create_players() -> impl Iterator<Item = (u64, SimulatedPlayer, usize)> {
    (0..24).map(|seed| {
        let mut player = SimulatedPlayer::with_mat_placed(seed);
        player.walk_to(seed as f32 / 24.0);
        let side = player.rng.usize(..2);
        (seed, player, side)
    })
}

/// Returns whether no other object occludes the centre of `name`.
fn is_unoccluded(player: &SimulatedPlayer, name: &str) -> bool {
    let (head, object) = (player.head().position, player.find_position(name));
    OBJECTS.iter().all(|&(other, _, radius)| {
        let lateral_offset = (player.find_position(other) - head).reject_from(object - head);
        other == name || lateral_offset.length() > 0.5 * radius
    })
}

#[test]
fn pinch_taps_pointed_target_from_any_side() {
    let mut tap_count = 0;
    for (seed, mut player, side) in create_players() {
        for name in OBJECTS
            .map(|entry| entry.0)
            .into_iter()
            .chain(SLOTS.map(|entry| entry.0))
        {
            if is_unoccluded(&player, name) {
                player.aim_at(side, name);
                let seconds = player.random_range(0.0, 0.45);
                player.pinch_for(side, seconds);
                assert_eq!(
                    player.take_interactions(),
                    [format!("tap {name}")],
                    "seed {seed}"
                );
                tap_count += 1;
            }
        }
    }
    assert!(tap_count > 150, "{tap_count}");
}

#[test]
fn hand_inside_target_taps_it_regardless_of_aim() {
    for (seed, mut player, side) in create_players() {
        let position = player.find_position("big") + player.random_vector(0.02);
        for aim_point in [
            position + player.random_vector(1.0),
            player.find_position("hive"),
        ] {
            player.move_hand(side, create_facing_pose(position, aim_point), 1.0);
            player.pinch_for(side, 0.2);
            assert_eq!(player.take_interactions(), ["tap big"], "seed {seed}");
        }
    }
}

#[test]
fn held_pinch_gives_long_press_during_head_movement() {
    for (seed, mut player, side) in create_players() {
        player.aim_at(side, "big");
        player.set_squeeze(side, 1.0);
        player.run_frames(1.0, |body, _| {
            body.head.as_mut().unwrap().position.x += 0.002
        });
        assert_eq!(player.take_interactions(), ["press big"], "seed {seed}");
        player.set_squeeze(side, 0.0);
        assert_eq!(player.take_interactions(), [""; 0]);
    }
}

#[test]
fn recognizes_shape_drawn_with_wrist_or_arm() {
    for (seed, mut player, side) in create_players() {
        let (head, rest_position) = (player.head(), player.hand_mut(side).aim.position);
        for shape in build_shapes() {
            let (centre, size) = (
                player.to_room_position(0.25 * Vec3::Y),
                player.random_range(0.09, 0.14),
            );
            let arm_fraction = player.random_range(0.0, 0.7);
            let pose = |point: Vec2, lift_height: f32| {
                let offset = head.rotation * Vec3::new(point.x, -point.y, 0.0) * size;
                create_facing_pose(
                    rest_position + lift_height * Vec3::Y + arm_fraction * offset,
                    centre + offset,
                )
            };
            let path: Vec<_> = shape.examples[0]
                .iter()
                .map(|&point| Vec2::from(point))
                .collect();
            // A beam that hits the tray would drag a prop, so the player raises the hand above it.
            let clears_tray = |&lift_height: &f32| {
                player.move_hand(side, pose(path[0], lift_height), 0.8);
                let (panel, beam) = (
                    player.headset.panel(),
                    player.headset.beams()[side].unwrap(),
                );
                !beam.is_highlighted
                    || beam.end.distance(panel.camera_position) > 1.15 * panel.depth
            };
            let lift_height = [0.0, 0.1, 0.2].into_iter().find(clears_tray).unwrap();
            player.set_squeeze(side, 1.0);
            for segment in path.windows(2) {
                player.run_frames(0.25 * segment[0].distance(segment[1]), |body, fraction| {
                    let aim = pose(segment[0].lerp(segment[1], fraction), lift_height);
                    body.hands[side].as_mut().unwrap().aim = aim;
                });
            }
            player.set_squeeze(side, 0.0);
            assert_eq!(
                player.take_interactions(),
                [format!("draw {}", shape.name)],
                "seed {seed}"
            );
        }
    }
}

#[test]
fn dragged_tray_prop_goes_to_pointed_catcher() {
    for (seed, mut player, side) in create_players() {
        for (prop, bear) in [("ball", "big"), ("kite", "big"), ("honey", "small")] {
            player.aim_at(side, prop);
            player.set_squeeze(side, 1.0);
            let seconds = player.random_range(0.15, 1.5);
            player.point_at(side, player.find_position(bear), seconds);
            player.set_squeeze(side, 0.0);
            assert_eq!(
                player.take_interactions(),
                [format!("throw {prop} to {bear}")],
                "seed {seed}"
            );
        }
    }
}

#[test]
fn grabbed_prop_can_be_thrown_or_returned() {
    for (seed, mut player, side) in create_players() {
        let (slot, bear) = (player.find_position("honey"), player.find_position("small"));
        let grab_pose = create_facing_pose(slot, slot + player.head().forward());
        let toss_pose = create_facing_pose(slot.lerp(bear, 0.6), bear);
        for (waypoints, expected_catcher) in [
            (&[toss_pose][..], "small"),
            (&[toss_pose, grab_pose], "nothing"),
        ] {
            player.move_hand(side, grab_pose, 1.0);
            player.set_squeeze(side, 1.0);
            waypoints
                .iter()
                .for_each(|&pose| player.move_hand(side, pose, 0.4));
            player.set_squeeze(side, 0.0);
            assert_eq!(
                player.take_interactions(),
                [format!("throw honey to {expected_catcher}")],
                "seed {seed}"
            );
        }
    }
}

#[test]
fn ignores_pinch_outside_panel() {
    let mut player = SimulatedPlayer::with_mat_placed(1);
    for outside_point in [Vec3::new(0.0, 4.0, 1.0), 9.0 * Vec3::Z, -4.0 * Vec3::X] {
        player.point_at(RIGHT, player.to_room_position(outside_point), 1.0);
        player.pinch_for(RIGHT, 0.2);
    }
    assert!(player.touches.is_empty());
}

#[test]
fn tracking_loss_cancels_touch_and_disarms_pinch() {
    for loses_head in [false, true] {
        let mut player = SimulatedPlayer::with_mat_placed(2);
        player.aim_at(RIGHT, "ball");
        player.set_squeeze(RIGHT, 1.0);
        player.aim_at(RIGHT, "big");
        let tracked_body = player.body;
        if loses_head {
            player.body.head = None;
        } else {
            player.body.hands[RIGHT] = None;
        }
        player.wait_seconds(1.0);
        assert_eq!(player.headset.is_playing(), !loses_head);
        player.body = tracked_body;
        player.wait_seconds(1.0);
        player.set_squeeze(RIGHT, 0.0);
        assert_eq!(player.take_interactions(), [""; 0]);
        player.pinch_for(RIGHT, 0.1);
        assert_eq!(player.take_interactions(), ["tap big"]);
    }
}

#[test]
fn unsteady_trigger_gives_one_tap_while_other_is_held() {
    let mut player = SimulatedPlayer::with_mat_placed(3);
    player.point_at(LEFT, player.to_room_position(9.0 * Vec3::Z), 1.0);
    player.set_squeeze(LEFT, 1.0);
    player.aim_at(RIGHT, "small");
    for squeeze in [0.8, 0.55, 0.8, 0.55, 0.8, 0.0] {
        player.hand_mut(RIGHT).squeeze = squeeze;
        player.wait_seconds(0.05);
    }
    player.wait_seconds(2.0);
    assert_eq!(player.take_interactions(), ["tap small"]);
    assert!(player.headset.is_playing());
}
