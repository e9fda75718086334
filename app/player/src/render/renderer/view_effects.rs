//! The per-camera settings with which the stage matches a camera frame. `bindings.wgsl` declares
//! structs of the same names.

use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;

/// Maps a printed sRGB colour to a displayed one, as `picnic_vision::Appearance` describes.
#[derive(Clone, Copy, Debug, PartialEq, ShaderType)]
pub(crate) struct ColourResponse {
    pub white_level: Vec3,
    pub saturation: f32,
    pub black_level: Vec3,
}

impl ColourResponse {
    pub const IDENTITY: Self = Self {
        white_level: Vec3::ONE,
        saturation: 1.0,
        black_level: Vec3::ZERO,
    };
}

/// On a camera: the light of its meshes. The default is the UI's fixed light, without shadows.
#[derive(Component, Clone, Copy, Debug, ShaderType)]
pub(crate) struct Lighting {
    /// The response of the mat's print, for what must blend into it.
    pub print_response: ColourResponse,
    /// The response of everything else.
    pub toy_response: ColourResponse,
    /// The unit vector toward the main light.
    pub direction: Vec3,
    /// 1 for the room's light and shadows, or 0 for the fixed light.
    pub room_weight: f32,
    /// The linear colour of the light from below, relative to the main light's.
    pub bounce_colour: Vec3,
    /// The strength of a flashback's tint, from 0 to 1.
    pub sepia: f32,
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            print_response: ColourResponse::IDENTITY,
            toy_response: ColourResponse::IDENTITY,
            direction: Vec3::Y,
            room_weight: 0.0,
            bounce_colour: Vec3::ZERO,
            sepia: 0.0,
        }
    }
}

/// On a camera: draws its [`DrawLayer::Stage`](super::DrawLayer) into a texture, and blends that over
/// the background with these effects. Lengths are fractions of the target's height.
#[derive(Component, Clone, Copy, Debug, Default, ShaderType)]
pub(crate) struct Composite {
    /// The motion blur's streak at the target's centre, and its change from there to the right edge
    /// and to the bottom edge.
    pub streak: Vec2,
    pub streak_change_x: Vec2,
    pub streak_change_y: Vec2,
    pub blur_sigma: f32,
    pub opacity: f32,
    /// The grain's standard deviation in sRGB values, and the side of one grain.
    pub grain_sigma: f32,
    pub grain_size: f32,
    pub grain_seed: u32,
}

/// The cost of the stage's effects.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub(crate) struct EffectQuality {
    /// The maximum number of samples in the blur. With none, the edges are only antialiased.
    pub blur_tap_count: u32,
    /// The side of the shadow texture, in texels.
    pub shadow_size: u32,
    /// A narrower part than this casts no shadow, in mat widths.
    pub min_caster_size: f32,
    pub has_fur: bool,
}

impl EffectQuality {
    /// From the highest quality to the lowest.
    pub const LEVELS: [Self; 4] = [
        Self::new(12, 384, 0.011, true),
        Self::new(8, 320, 0.016, true),
        Self::new(6, 256, 0.022, false),
        Self::new(0, 192, 0.03, false),
    ];

    const fn new(
        blur_tap_count: u32,
        shadow_size: u32,
        min_caster_size: f32,
        has_fur: bool,
    ) -> Self {
        Self {
            blur_tap_count,
            shadow_size,
            min_caster_size,
            has_fur,
        }
    }
}

impl Default for EffectQuality {
    fn default() -> Self {
        Self::LEVELS[0]
    }
}
