use glam::{Quat, Vec2, Vec3};
use picnic_gestures::TouchPhase;
use picnic_xr::{Hand, Headset, PointerTarget, Pose, TrackedBody, VirtualPanel};

use crate::simulated_player::{LEFT, OBJECTS, RIGHT, SimulatedPlayer, create_facing_pose};

#[test]
fn first_pinch_places_mat_facing_player_without_touch() {
    for seed in 0..30 {
        let (mut player, table) = SimulatedPlayer::with_mat_in_hand(seed);
        assert!(!player.headset.is_playing());
        player.pinch_for(RIGHT, 1.5);
        assert!(player.headset.is_playing());
        assert!(player.touches.is_empty());

        let centre = player.to_room_position(Vec3::ZERO);
        assert!((centre.y - table.y).abs() < 0.005, "seed {seed}");
        assert!((0.1..0.25).contains(&centre.distance(table)), "seed {seed}");
        assert!((player.to_room_position(Vec3::Y) - centre).abs_diff_eq(0.5 * Vec3::Y, 1e-4));
        let head = (player.headset.stage_from_room()).transform_point3(player.head().position);
        assert!(head.z > 0.9 && head.x.abs() < 0.05, "seed {seed}: {head}");
    }
}

#[test]
fn one_second_two_hand_pinch_picks_up_mat() {
    let mut player = SimulatedPlayer::with_mat_placed(1);
    let previous = player.to_room_position(Vec3::ZERO);
    player.walk_to(0.3);
    let pinch_both_hands = |player: &mut SimulatedPlayer, seconds| {
        player.aim_at(LEFT, "big");
        player.set_squeeze(LEFT, 1.0);
        player.pinch_for(RIGHT, seconds);
        player.set_squeeze(LEFT, 0.0);
    };
    pinch_both_hands(&mut player, 0.8);
    assert!(player.headset.is_playing());
    assert_eq!(player.to_room_position(Vec3::ZERO), previous);

    pinch_both_hands(&mut player, 1.2);
    assert!(!player.headset.is_playing());
    let shelf = player.head().position + 0.4 * player.head().forward();
    player.move_hand(LEFT, create_facing_pose(shelf, previous), 1.0);
    player.wait_seconds(0.8);
    player.pinch_for(LEFT, 0.2);
    assert!(player.headset.is_playing());
    assert!((player.to_room_position(Vec3::ZERO).y - (shelf.y - 0.04)).abs() < 0.005);
    assert_eq!(player.take_interactions(), [""; 0]);
}

#[test]
fn panel_follows_head_position_but_not_rotation() {
    let mut player = SimulatedPlayer::with_mat_placed(2);
    player.walk_to(0.45);
    player.wait_seconds(2.0);
    let (head, previous) = (player.head().position, *player.headset.panel());
    assert!(
        player
            .to_room_position(previous.camera_position)
            .distance(head)
            < 0.005
    );
    player.body.head = Some(create_facing_pose(head, head + Vec3::X));
    player.wait_seconds(1.0);
    assert!(
        player
            .headset
            .panel()
            .rotation
            .angle_between(previous.rotation)
            < 0.002
    );
}

#[test]
fn panel_stays_level_above_table_and_in_front_of_stage() {
    let mut player = SimulatedPlayer::with_mat_placed(3);
    for _ in 0..100 {
        let head = player.random_vector(2.0) + 1.5 * Vec3::Y;
        player.body.head = Some(create_facing_pose(
            player.to_room_position(head),
            player.to_room_position(Vec3::X),
        ));
        player.wait_seconds(0.5);
        let panel = *player.headset.panel();
        assert!(0.5 * panel.depth > 0.33, "{panel:?}");
        assert!((panel.rotation * Vec3::X).y.abs() < 1e-4, "{panel:?}");
        assert!(panel.unproject(VirtualPanel::SIZE).y > 0.0, "{panel:?}");
        for (_, centre, radius) in OBJECTS {
            assert!(
                centre.distance(panel.camera_position) - radius > panel.depth,
                "{panel:?}"
            );
            let pixel = panel.project(centre);
            assert_eq!(
                pixel.clamp(Vec2::ZERO, VirtualPanel::SIZE),
                pixel,
                "{panel:?}"
            );
        }
    }
}

#[test]
fn random_poses_give_finite_output_and_paired_touch_events() {
    let mut down_count = 0;
    for seed in 0..60 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut random_value = || match rng.u16(..400) {
            0 => f32::NAN,
            1 => f32::INFINITY,
            2 => -1e30,
            3..40 => 0.0,
            _ => 2.0 * rng.f32() - 1.0,
        };
        let (mut headset, mut time, mut is_down) = (Headset::default(), 0.0, [false; 2]);
        for _ in 0..300 {
            let [head, left, right] = [0; 3].map(|_| {
                let mut vector = || Vec3::new(random_value(), random_value(), random_value());
                let (position, rotation) = (0.4 * vector(), Quat::from_scaled_axis(vector()));
                (random_value() > -0.9).then_some(Pose { position, rotation })
            });
            let hands = [left, right].map(|aim| {
                let squeeze = 0.6 + random_value();
                aim.map(|aim| Hand { aim, squeeze })
            });
            let step = f64::from(random_value());
            let timestamp = time + 0.1 * step + if step == 0.0 { 0.0 } else { 0.09 };
            time = if timestamp.abs() < 1e6 {
                timestamp
            } else {
                time
            };
            let targets =
                OBJECTS.map(|(_, centre, radius)| PointerTarget::OnStage { centre, radius });
            let input = headset.update(timestamp, &TrackedBody { head, hands }, &targets);

            for touch in input.touches {
                let (is_down, down_phase) = (&mut is_down[touch.id as usize], TouchPhase::Down);
                assert_eq!(touch.phase == down_phase, !*is_down, "seed {seed}");
                assert!(Vec2::from(touch.position).is_finite(), "seed {seed}");
                *is_down = matches!(touch.phase, TouchPhase::Down | TouchPhase::Move);
                down_count += usize::from(touch.phase == down_phase);
            }
            let panel = headset.panel();
            assert!(panel.unproject(Vec2::ZERO).is_finite(), "seed {seed}");
            assert!(headset.stage_from_room().is_finite(), "seed {seed}");
            assert!(Vec3::from(input.acceleration.unwrap_or_default()).is_finite());
        }
    }
    assert!(down_count > 100, "{down_count}");
}
