//! A full-screen overlay between the stage and the UI: spotlights, and a flashback's fog and cloud
//! border.

use bevy::prelude::*;
use bevy::shader::load_shader_library;

use crate::render::{BlendMode, DrawLayer, Material, MeshInstance};
use crate::scene::{ObjectTransforms, ShotSubject, ShotSubjects, StageContext};
use crate::schedule::{AppScreen, AppSystems, StoryState};

const SHADER: &str = "embedded://picnic_player/ui/hud/vignette.wgsl";
/// Camera-space depth in mat widths, just behind the farthest UI layer.
const DEPTH: f32 = 0.26;
/// The number of spotlights that `vignette.wgsl` reads.
const MAX_SPOTLIGHTS: usize = 6;
/// Fade-in and fade-out durations of a spotlight and of the dimming around it.
const SPOTLIGHT_FADE_SECONDS: [f32; 2] = [0.3, 0.9];
const DIMMING_FADE_SECONDS: [f32; 2] = [1.2, 1.2];

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "vignette.wgsl");
    app.init_resource::<Spotlights>()
        .add_systems(Startup, spawn_vignette)
        .add_systems(OnEnter(StoryState::Loaded), reset_spotlights)
        .add_systems(
            Update,
            (update_spotlights, update_vignette)
                .chain()
                .in_set(AppSystems::SyncMeshes),
        );
}

#[derive(Component)]
struct Vignette;

/// The spotlit subjects and the dimming, with strengths from 0 to 1.
#[derive(Resource, Default)]
struct Spotlights {
    subjects: Vec<(ShotSubject, f32)>,
    dimming: f32,
}

fn spawn_vignette(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<Material>>,
) {
    let quad = meshes.add(Rectangle::from_length(1.0));
    let material = materials.add(Material::new(SHADER, BlendMode::Alpha));
    commands.spawn((Vignette, MeshInstance::new(quad, material)));
}

fn reset_spotlights(mut spotlights: ResMut<Spotlights>) {
    *spotlights = Spotlights::default();
}

fn update_spotlights(
    context: StageContext,
    (subjects, transforms): (Res<ShotSubjects>, Res<ObjectTransforms>),
    mut spotlights: ResMut<Spotlights>,
) {
    let step_fade =
        |strength: f32, is_enabled: bool, [fade_in_seconds, fade_out_seconds]: [f32; 2]| {
            let step = context.time.delta_secs()
                / if is_enabled {
                    fade_in_seconds
                } else {
                    -fade_out_seconds
                };
            (strength + step).clamp(0.0, 1.0)
        };
    for &subject in subjects.iter() {
        let is_new = spotlights
            .subjects
            .iter()
            .all(|spotlight| spotlight.0.location != subject.location);
        if is_new && spotlights.subjects.len() < MAX_SPOTLIGHTS {
            spotlights.subjects.push((subject, 0.0));
        }
    }
    // Keep the spotlights until the dimming has faded out, or the subjects would darken briefly.
    let is_fading_out = subjects.is_empty();
    let dimming = step_fade(spotlights.dimming, !is_fading_out, DIMMING_FADE_SECONDS);
    spotlights.dimming = dimming;
    spotlights.subjects.retain_mut(|(subject, strength)| {
        if let Some(sphere) = context.get_bounding_sphere(&transforms, subject.location) {
            (subject.centre, subject.radius) = sphere;
        }
        if is_fading_out {
            return dimming > 0.0;
        }
        *strength = step_fade(
            *strength,
            subjects.contains_location(subject.location),
            SPOTLIGHT_FADE_SECONDS,
        );
        *strength > 0.0
    });
}

fn update_vignette(
    context: StageContext,
    (spotlights, screen): (Res<Spotlights>, Res<State<AppScreen>>),
    mut materials: ResMut<Assets<Material>>,
    quad: Single<(&MeshInstance, &mut Transform), With<Vignette>>,
) {
    let (instance, mut transform) = quad.into_inner();
    let projection = &*context.projection;
    let border_opacity =
        f32::from(context.transition.is_flashback_shown() && !context.tracking.is_stage_cleared());
    let opacities = Vec4::new(
        spotlights.dimming,
        border_opacity,
        context.transition.get_opacity(),
        0.0,
    );
    let is_visible = opacities != Vec4::ZERO && screen.has_edges();
    // Draw an invisible quad when inactive, so that the pipeline is compiled before its first use.
    let size = match is_visible {
        true => projection.screen_size,
        false => Vec2::splat(1e-3),
    };
    *transform = Transform {
        translation: projection.unproject(projection.screen_size / 2.0, DEPTH),
        rotation: projection.camera_transform.rotation,
        scale: (size * projection.compute_pixel_size(DEPTH)).extend(1e-3),
    };
    let mut material = Material::new(SHADER, BlendMode::Alpha);
    material.layer = DrawLayer::Overlay;
    if is_visible {
        let short_side = projection.screen_size.min_element();
        let drift = border_opacity
            * context.settings.get_motion_scale()
            * context.time.elapsed_secs_wrapped();
        material.parameters[0] = opacities;
        material.parameters[1] = (projection.screen_size / short_side)
            .extend(drift)
            .extend(0.0);
        for (spotlight, (subject, strength)) in material.parameters[2..]
            .iter_mut()
            .zip(&spotlights.subjects)
        {
            let (centre, radius) = projection.project_sphere(subject.centre, subject.radius);
            *spotlight = (centre.extend(radius.min(short_side)) / short_side).extend(*strength);
        }
    }
    material.store_if_changed(&mut materials, &instance.material);
}
