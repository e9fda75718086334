use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use crate::simulated_player::{LEFT, RIGHT, SimulatedPlayer, create_facing_pose};

/// Oscillates a hand for six cycles, by `amplitude` metres and `twist_amplitude` radians.
fn oscillate_hand(
    player: &mut SimulatedPlayer,
    side: usize,
    hertz: f32,
    amplitude: Vec3,
    twist_amplitude: f32,
) {
    let start_pose = player.hand_mut(side).aim;
    player.run_frames(6.0 / hertz, |body, fraction| {
        let (aim, swing) = (
            &mut body.hands[side].as_mut().unwrap().aim,
            (TAU * 6.0 * fraction).sin(),
        );
        aim.position = start_pose.position + amplitude * swing;
        aim.rotation = start_pose.rotation * Quat::from_rotation_x(twist_amplitude * swing);
    });
}

#[test]
fn arm_or_wrist_oscillation_gives_one_shake() {
    for seed in 0..20 {
        let mut player = SimulatedPlayer::with_mat_placed(seed);
        let (side, direction) = (player.rng.usize(..2), player.random_vector(1.0).normalize());
        for (hertz, amplitude, twist_amplitude) in
            [(2.7, 0.06, 0.0), (5.0, 0.02, 0.0), (4.0, 0.0, 0.4)]
        {
            oscillate_hand(
                &mut player,
                side,
                hertz,
                amplitude * direction,
                twist_amplitude,
            );
            assert_eq!(
                player.take_interactions(),
                ["shake"],
                "seed {seed}, {hertz} Hz"
            );
            player.wait_seconds(1.0);
            assert_eq!(
                player.take_interactions(),
                ["calm"],
                "seed {seed}, {hertz} Hz"
            );
        }
    }
}

#[test]
fn ignores_pointing_walking_and_arm_swing() {
    for seed in 0..20 {
        let mut player = SimulatedPlayer::with_mat_placed(seed);
        let rest_position = player.hand_mut(RIGHT).aim.position;
        for _ in 0..20 {
            let (position, aim_point) = (
                rest_position + player.random_vector(0.15),
                player.random_vector(1.0),
            );
            let (aim, seconds) = (
                create_facing_pose(position, player.to_room_position(aim_point)),
                player.random_range(0.35, 0.8),
            );
            player.move_hand(RIGHT, aim, seconds);
        }
        player.walk_to(0.4);
        oscillate_hand(&mut player, LEFT, 1.0, 0.3 * Vec3::X, 0.5);
        assert_eq!(player.take_interactions(), [""; 0], "seed {seed}");
    }
}

#[test]
fn ignores_tracking_jumps_and_dropouts() {
    for seed in 0..20 {
        let mut player = SimulatedPlayer::with_mat_placed(seed);
        let hand = *player.hand_mut(RIGHT);
        for _ in 0..30 {
            player.hand_mut(RIGHT).aim.position =
                hand.aim.position + 0.2 * player.random_vector(1.0).signum();
            player.wait_seconds(0.12);
            player.body.hands[RIGHT] = player.rng.bool().then_some(hand);
            player.wait_seconds(0.12);
            player.body.hands[RIGHT] = Some(hand);
        }
        assert_eq!(player.take_interactions(), [""; 0], "seed {seed}");
    }
}

#[test]
fn fast_stroke_does_not_trigger_shake() {
    let mut player = SimulatedPlayer::with_mat_placed(1);
    player.aim_at(RIGHT, "hive");
    player.set_squeeze(RIGHT, 1.0);
    oscillate_hand(&mut player, RIGHT, 4.0, 0.08 * Vec3::Y, 0.0);
    player.set_squeeze(RIGHT, 0.0);
    player.wait_seconds(1.0);
    assert_eq!(player.take_interactions(), ["draw nothing"]);
}

#[test]
fn ignores_shake_before_mat_is_placed() {
    let (mut player, _) = SimulatedPlayer::with_mat_in_hand(1);
    oscillate_hand(&mut player, RIGHT, 4.0, 0.08 * Vec3::Y, 0.0);
    assert_eq!(player.take_interactions(), [""; 0]);
}
