//! Object appearance: rigid parts on a small, fixed skeleton.
//!
//! In toy space, x is to the right as seen from the front, y is up from the mat, and z is forward.

use serde::Deserialize;

use super::acting::ChannelGetter;
use super::{FileName, Gesture, Id, ModelOptions, PictureName, Pose};

/// A set of rigid parts and their joints.
#[derive(Clone, Debug, Default)]
pub struct Toy {
    /// Each joint's pivot. A paired joint is given for the side with positive x.
    pub joints: Vec<(Joint, [f32; 3])>,
    /// Every part, with mirrored ones listed twice.
    pub parts: Vec<Part>,
    /// A glTF file that is drawn as well as the parts.
    pub model: Option<FileName>,
    /// How `model` is loaded.
    pub model_options: ModelOptions,
    /// An image that is drawn as a cardboard cut-out, in place of a `model`.
    pub picture: Option<PictureName>,
    /// True if characters stand on the toy, as on a bridge. A walkable `picture` lies flat.
    pub is_walkable: bool,
    /// The size of an object that states none, in place of the default for its kind.
    pub default_size: Option<f32>,
    /// Parts that are visible only in some poses, such as a blush.
    pub pose_parts: Vec<Part>,
    /// For clothing, the `Head` pivot of the toy that it was modelled on.
    pub reference_head_pivot: Option<[f32; 3]>,
}

impl Toy {
    /// Returns the toy's model or picture file, or `None` if it has only parts.
    pub fn mesh_file(&self) -> Option<&FileName> {
        self.model.as_ref().or(self.picture.as_ref())
    }

    /// Returns the height in toy units, with each part taken as an ellipsoid. A model or a picture
    /// counts as one unit tall.
    pub fn compute_height(&self) -> f32 {
        let tops = self.parts.iter().map(|part| {
            let [width, height, depth] = part.size;
            let [pitch, _, roll] = part.rotation_degrees.map(f32::to_radians);
            let rolled_height = (width * roll.sin()).hypot(height * roll.cos());
            part.position[1] + (rolled_height * pitch.cos()).hypot(depth * pitch.sin()) / 2.0
        });
        tops.fold(f32::from(self.mesh_file().is_some()), f32::max)
    }

    /// Returns the pivot of `joint`, or the origin if the toy does not define it.
    pub fn pivot(&self, joint: Joint) -> [f32; 3] {
        let entry = self
            .joints
            .iter()
            .find(|(candidate, _)| *candidate == joint);
        entry.map_or([0.0; 3], |(_, pivot)| *pivot)
    }

    /// Adds the parts of `clothing`, offset by the difference between the two `Head` pivots.
    pub fn attach_clothing(&mut self, clothing: &Self) {
        let head_pivot = self.pivot(Joint::Head);
        let reference_pivot = clothing.reference_head_pivot.unwrap_or(head_pivot);
        let fit_part = |part: &Part| Part {
            position: [0, 1, 2]
                .map(|axis| part.position[axis] + (head_pivot[axis] - reference_pivot[axis])),
            ..part.clone()
        };
        self.parts.extend(clothing.parts.iter().map(fit_part));
        self.pose_parts
            .extend(clothing.pose_parts.iter().map(fit_part));
    }
}

/// An object's toy, with its clothing and colours applied.
#[derive(Debug)]
pub struct Appearance {
    /// The toy's parts, including clothing.
    pub toy: Toy,
    /// Scale in mat widths per toy unit. A toy is about one unit tall.
    pub size: f32,
    /// True if the story states no `size`, so that it may be fitted to a model's length.
    pub has_default_size: bool,
    /// Number of flying instances, or 0 if the object stands on the mat.
    pub swarm_count: u8,
    /// True if the object spins in the air and bounces on landing.
    pub is_bouncy: bool,
    /// The gesture played for a tap that the story ignores.
    pub idle_tap_gesture: Option<Id<Gesture>>,
}

/// One rigid piece of a toy.
#[derive(Clone, Debug)]
pub struct Part {
    /// The primitive shape, one unit across.
    pub form: PartShape,
    /// The parent joint.
    pub joint: Joint,
    /// The centre, in toy space.
    pub position: [f32; 3],
    /// Width, height and depth, in toy units.
    pub size: [f32; 3],
    /// Euler angles in degrees, applied about z, then x, then y.
    pub rotation_degrees: [f32; 3],
    /// The sRGB colour.
    pub colour: [u8; 3],
    /// The surface material.
    pub finish: SurfaceFinish,
    /// The palette name of the colour, which a character can override.
    pub colour_name: Option<String>,
    /// The pose channel that reveals the part, or `None` if it is always visible.
    pub visibility_channel: Option<ChannelGetter>,
}

impl Part {
    /// Returns the visibility in `pose`, from 0 to 1. It is always 1 for parts outside
    /// `pose_parts`.
    pub fn compute_visibility(&self, pose: &Pose) -> f32 {
        self.visibility_channel
            .map_or(1.0, |get_channel| get_channel(pose).clamp(0.0, 1.0))
    }
}

/// The shape of a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub enum PartShape {
    /// A sphere.
    Ball,
    /// A sphere that is wider in its lower half.
    Pear,
    /// A sixth of a sphere, from pole to pole.
    Slice,
    /// A vertical cylinder with rounded edges.
    Drum,
    /// A cone with a rounded tip.
    Cone,
    /// A horizontal torus.
    Ring,
    /// A box with rounded edges.
    Box,
    /// The upper hemisphere.
    Dome,
    /// A thin torus that faces +z.
    Hoop,
    /// The upper half of a `Hoop`.
    Arch,
    /// The right half of a sharp cone. Flattened, it is a right-angled triangle.
    Sail,
}

/// The joint that a part is attached to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
pub enum Joint {
    /// The root joint, driven by the `lean` and `sway` channels.
    #[default]
    Body,
    /// The neck joint, driven by the `nod`, `turn` and `tilt` channels.
    Head,
    /// A paired joint, driven by the `ears` channel.
    Ear,
    /// A paired joint, driven by the `brows` and `worry` channels.
    Brow,
    /// A paired, animated joint whose visibility is the `tears` channel.
    Tear,
    /// A paired shoulder joint, driven by the `arms_*` and `paw_*` channels.
    Arm,
    /// A paired hip joint, driven by the walk cycle and the `sit` and `kick` channels.
    Leg,
    /// A paired joint that oscillates continuously.
    Wing,
    /// The tail joint, driven by the `ears` and `smile` channels.
    Tail,
}

/// The surface material of a part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum SurfaceFinish {
    /// A matt, diffuse surface.
    #[default]
    Plush,
    /// A surface with specular highlights.
    Gloss,
    /// A translucent surface whose alpha falls to zero at its silhouette.
    Mist,
    /// A procedural eye with animated lids and gaze. The part's colour is the iris colour.
    Eye,
    /// A `Plush` surface with a procedural mouth.
    Mouth,
    /// Like `Mouth`, without the line up to the nose, for a beak or a smooth face.
    Lips,
}
