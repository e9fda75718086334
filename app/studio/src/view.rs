//! Data that the host passes to the studio on each frame.

/// The textures and tracking result of one frame.
pub struct FrameInput {
    /// The player's rendered output.
    pub stage: TextureView,
    /// The tracking result, or `None` if there is no camera.
    pub tracking: Option<TrackerView>,
}

/// A texture registered with egui's renderer.
#[derive(Clone, Copy)]
pub struct TextureView {
    /// The renderer's identifier of the texture.
    pub texture: egui::TextureId,
    /// Texture size in pixels.
    pub size: egui::Vec2,
}

/// The tracking result for the latest camera frame.
pub struct TrackerView {
    /// The unmodified camera frame.
    pub frame: TextureView,
    /// Focal length in frame pixels.
    pub focal_length: f32,
    /// The mat followed by each card; `None` for a marker that is not tracked.
    pub markers: Vec<Option<TrackedMarker>>,
}

/// A marker that is tracked in the frame.
pub struct TrackedMarker {
    /// Corners in frame pixels, clockwise from the marker's top left.
    pub corners: [[f32; 2]; 4],
    /// Distance from the camera, in marker widths.
    pub distance: f32,
    /// Angle between the view direction and the marker's normal, in degrees.
    pub tilt: f32,
    /// Relative brightness; about 1 in good light.
    pub brightness: f32,
}

/// The phase of a pointer event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are self-explanatory")]
pub enum PointerPhase {
    Down,
    Moved,
    Up,
}
