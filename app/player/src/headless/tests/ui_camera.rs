//! The UI's own camera and materials.

use bevy::prelude::*;
use picnic_compiler::compile_story;

use super::test_app::TestApp;
use super::test_support::stories::SCREEN_SIZE;
use crate::render::Saturation;
use crate::schedule::AppSystems;

const STORY: &str = r#"(version: 1, title: "Ball", mat: "meadow", spots: { middle: (0, 0) },
    props: { ball: (toy: beach_ball, size: 0.2, at: Player) },
    reactions: [(on: Tap(ball), then: Set(tapped, true))], variables: { tapped: Flag },
    arcs: { Main: (when: tapped, steps: [Put(ball, middle), Wait(60)]) })"#;

/// Overrides the stage's saturation.
#[derive(Resource)]
struct ForcedSaturation(f32);

fn force_saturation(forced: Res<ForcedSaturation>, mut saturation: ResMut<Saturation>) {
    saturation.0 = forced.0;
}

/// Returns how far full desaturation moves the colour at the centre of the ball.
fn measure_desaturation(app: &mut TestApp) -> u32 {
    let centre = app.find_target("ball").as_uvec2();
    let [saturated, desaturated] = [1.0, 0.0].map(|saturation| {
        app.world_mut()
            .insert_resource(ForcedSaturation(saturation));
        app.run_for(0.1);
        app.headless.render_frame().unwrap()[(centre.x + 8, centre.y)].0
    });
    let differences = saturated
        .into_iter()
        .zip(desaturated)
        .map(|(a, b)| a.abs_diff(b));
    differences.map(u32::from).sum()
}

#[test]
fn stage_effect_changes_prop_only_after_it_leaves_tray() {
    let story = compile_story("ball", [("story.ron", STORY.as_bytes())]).unwrap();
    let mut app = TestApp::new(story, 0, SCREEN_SIZE);
    let force_saturation = force_saturation
        .after(AppSystems::LayoutUi)
        .before(AppSystems::SyncMeshes);
    app.app_mut()
        .insert_resource(ForcedSaturation(1.0))
        .add_systems(Update, force_saturation);
    app.run_for(2.0);
    assert_eq!(measure_desaturation(&mut app), 0);
    app.save_screenshot("sepia-with-tray");

    app.tap_at(app.find_target("ball"));
    app.run_for(3.0);
    let difference = measure_desaturation(&mut app);
    assert!(
        difference > 30,
        "expected a sepia ball; it changed by {difference}"
    );
}
