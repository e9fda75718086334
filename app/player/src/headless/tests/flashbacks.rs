//! Rendering and audio of a flashback.

use bevy::prelude::*;
use picnic_compiler::compile_story;
use picnic_story::Location;

use super::test_app::TestApp;
use super::test_support::stories::SCREEN_SIZE;
use crate::input::HitTargets;
use crate::scene::{FlashbackTransition, ObjectTransforms};
use crate::session::StorySession;

const STORY: &str = r#"(version: 1, title: "Then", mat: "meadow", memories: [then],
    spots: { left: (-0.3, 0), right: (0.3, 0), front: (-0.2, 0.1), back: (0.1, -0.2) },
    characters: { Ann: (toy: bear, at: left) },
    props: { ball: (toy: beach_ball, at: Player), pot: (toy: honey_pot, at: front) },
    scenes: { pause: (steps: Wait(1)) },
    arcs: { Main: (steps: [
        Remember(then, pause, []), Put(pot, back), Run(Ann, right), Wait(1), Flashback(then), Wait(60),
    ]) })"#;

#[test]
fn flashback_is_sepia_and_objects_move_only_under_fog() {
    let story = compile_story("then", [("story.ron", STORY.as_bytes())]).unwrap();
    let [ann, pot, ball] = ["Ann", "pot", "ball"].map(|name| story.objects.find(name).unwrap());
    let mut app = TestApp::new(story, 0, SCREEN_SIZE);
    let get_positions = |app: &TestApp| {
        [ann, pot].map(|object| app.resource::<ObjectTransforms>()[object].get_point_at_height(0.0))
    };
    let has_tray = |app: &TestApp| {
        let is_visible = app.resource::<ObjectTransforms>()[ball].presence > 0.0;
        let slot = app
            .resource::<HitTargets>()
            .find_location_disc(Location::Object(ball));
        assert_eq!(is_visible, slot.is_some());
        is_visible
    };
    let is_green = |app: &mut TestApp| {
        let grass = app.sample_mean_colour(SCREEN_SIZE * Vec2::new(0.4, 0.45));
        grass.y > grass.x
    };
    app.run_for(0.6);
    let remembered_positions = get_positions(&app);

    for is_flashback in [true, false] {
        while app.resource::<StorySession>().view().is_flashback() != is_flashback {
            app.step_frame();
            assert!(app.elapsed_seconds() < 20.0);
        }
        let initial_positions = get_positions(&app);
        let mut cut_count = 0;
        app.max_peak = 0.0;
        for _ in 0..25 {
            let previous = get_positions(&app);
            app.step_frame();
            if (get_positions(&app).iter().zip(previous))
                .any(|(current, previous)| current.distance(previous) > 1e-3)
            {
                assert_eq!(
                    app.resource::<FlashbackTransition>().get_opacity(),
                    1.0,
                    "expected full fog while an object changes position"
                );
                cut_count += 1;
            }
        }
        assert_eq!(
            (
                cut_count,
                app.resource::<FlashbackTransition>().get_opacity()
            ),
            (1, 0.0)
        );
        let flashback_positions = if is_flashback {
            get_positions(&app)
        } else {
            initial_positions
        };
        assert!(
            flashback_positions[0].distance(remembered_positions[0]) < 1e-3
                && flashback_positions[1].distance(remembered_positions[1]) < 1e-3
        );
        assert!(app.max_peak > 0.01);
        assert_eq!([has_tray(&app), is_green(&mut app)], [!is_flashback; 2]);
    }
    assert!(get_positions(&app)[0].x > 0.29);
}
