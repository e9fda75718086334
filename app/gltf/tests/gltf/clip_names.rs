use picnic_gltf::Model;
use picnic_story::Activity;

use crate::builder::GltfBuilder;

fn build_model(names: &[&str]) -> Model {
    let mut builder = GltfBuilder::with_triangle();
    for name in names {
        builder.add_animation(name, (0, "translation"), "STEP", &[0.0], &[0.0; 3]);
    }
    builder.to_model()
}

#[test]
fn finds_plainest_clip_for_each_activity_in_any_order() {
    // Each row has the expected idle, walk, run and talk, and then the clips to pass over.
    let rows = [
        "Idle Walking_A Running_A - Walking_B Walking_Backwards 2H_Melee_Idle Sit_Floor_Idle \
         Unarmed_Idle Running_Strafe_Left Jump_Idle T-Pose",
        "Armature|Idle_Loop Armature|Walk_Loop Armature|Sprint_Loop Armature|Idle_Talking_Loop \
         Armature|Walk_Formal_Loop Armature|Crouch_Idle_Loop Armature|Sitting_Talking_Loop",
        "AnimalArmature|Idle_2 AnimalArmature|Walk AnimalArmature|Gallop - \
         AnimalArmature|Gallop_Jump AnimalArmature|Idle_HitReact_Left AnimalArmature|Jump_toIdle",
        "Survey Walk Run -",
        "RatArmature|Rat_Idle RatArmature|Rat_Walk RatArmature|Rat_Run - RatArmature|Rat_Death",
        "Hero@idle01 Hero@WalkForward Hero@RunFwd Hero@Speaking Hero@WalkBack Hero@RunToStop",
        "Standing walkcycle JogInPlace talk.001 WalkJump Sitting Runway Sidewalk",
        "2H_Melee_Idle Trot Canter - Lie_Idle Walk_Left",
        "- - - - Sit_Idle Walk_Backward Run_Attack Stalk",
    ];
    let mut rng = fastrand::Rng::with_seed(22);
    for row in rows {
        let entries: Vec<_> = row.split_whitespace().collect();
        let mut names: Vec<_> = entries
            .iter()
            .copied()
            .filter(|&name| name != "-")
            .collect();
        for _ in 0..8 {
            rng.shuffle(&mut names);
            let model = build_model(&names);
            let actual = Activity::ALL
                .map(|activity| model.get_clip(activity).map_or("-", |clip| names[clip]));
            assert_eq!(actual, entries[..4], "{names:?}");
        }
    }
}

#[test]
fn finds_gesture_or_mood_only_if_clip_is_plainly_one() {
    let names = [
        "Cheer",
        "Eating",
        "Yes",
        "No",
        "Sad Idle",
        "Waving_2",
        "Lie_Idle",
        "Jump_Idle",
        "Jump_Full_Short",
        "Jump_Land",
        "Bow_Shoot",
        "Point_Gun",
        "Thinker",
    ];
    let model = build_model(&names);
    for (name, expected) in [
        ("cheer", Some("Cheer")),
        ("eat", Some("Eating")),
        ("nod", Some("Yes")),
        ("shake_head", Some("No")),
        ("sad", Some("Sad Idle")),
        ("wave", Some("Waving_2")),
        ("asleep", Some("Lie_Idle")),
        ("jump", Some("Jump_Full_Short")),
        ("bow", None),
        ("point", None),
        ("think", None),
    ] {
        assert_eq!(
            model.find_clip(name).map(|clip| names[clip]),
            expected,
            "{name}"
        );
    }
}

#[test]
fn ignores_character_name_that_clips_share() {
    let model = build_model(&["Rig|TRex_Idle", "Rig|TRex_Jump", "Rig|TRex_Roaring"]);
    assert_eq!(
        [model.find_clip("jump"), model.find_clip("roar")],
        [Some(1), Some(2)]
    );
}
