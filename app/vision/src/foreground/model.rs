//! What is learnt about one mat, and the things on it, over many frames.

use nalgebra::Vector2;

use super::histogram::ColourHistogram;
use super::objects::ObjectTracker;
use super::photometry::Photometry;
use super::surface_memory::SurfaceMemory;

pub struct MatModel {
    pub photometry: Photometry,
    pub memory: SurfaceMemory,
    pub histogram: ColourHistogram,
    pub objects: ObjectTracker,
}

impl MatModel {
    pub fn new() -> Self {
        Self {
            photometry: Photometry::new(),
            memory: SurfaceMemory::new(),
            histogram: ColourHistogram::new(),
            objects: ObjectTracker::new(),
        }
    }

    /// Starts again, for a mat of `half_size`.
    pub fn reset(&mut self, half_size: Vector2<f32>) {
        self.photometry.reset();
        self.memory.reset(half_size);
        self.objects.reset(half_size);
    }
}
