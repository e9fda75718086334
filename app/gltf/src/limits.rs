//! Resource limits that keep a model renderable on a phone. Each is checked before the work that it
//! bounds.

use anyhow::{Result, ensure};

/// Maximum size of a model file together with its external files.
pub const MAX_BYTES: usize = 32 << 20;

pub(crate) const TRIANGLE_LIMIT: Limit = Limit(100_000, "triangles");
pub(crate) const VERTEX_LIMIT: Limit = Limit(300_000, "vertices");
pub(crate) const NODE_LIMIT: Limit = Limit(4096, "nodes");
pub(crate) const NODE_DEPTH_LIMIT: Limit = Limit(128, "levels of nested nodes");
pub(crate) const PRIMITIVE_LIMIT: Limit = Limit(4096, "mesh primitives");
pub(crate) const JOINT_LIMIT: Limit = Limit(2048, "joints");
pub(crate) const MORPH_TARGET_LIMIT: Limit = Limit(1024, "morph targets");
pub(crate) const TEXTURE_LIMIT: Limit = Limit(32, "colour textures");
pub(crate) const TEXTURE_SIZE_LIMIT: Limit = Limit(4096, "pixels per texture side");
/// An accessor can be reused many times, or have no buffer view, so a small file can expand to a
/// large model.
pub(crate) const COMPONENT_LIMIT: Limit = Limit(16_000_000, "accessor components");
/// A parsed object takes far more memory than its two braces.
pub(crate) const JSON_OBJECT_LIMIT: Limit = Limit(400_000, "JSON objects");

/// A loaded model can be far larger than its file, so a story's models also have combined limits.
pub(crate) const MODEL_LIMIT: Limit = Limit(32, "models in a story");
pub(crate) const PICTURE_LIMIT: Limit = Limit(64, "pictures of toys in a story");
pub(crate) const TOTAL_MEGABYTE_LIMIT: Limit =
    Limit(400, "MB of memory for all of a story's models");

pub(crate) struct Limit(usize, &'static str);

impl Limit {
    pub fn check_count(&self, count: usize) -> Result<()> {
        let Self(max_count, unit) = *self;
        ensure!(
            count <= max_count,
            "{count} exceeds the limit of {max_count} {unit}"
        );
        Ok(())
    }

    /// Adds `increment` to `total`, and checks the result.
    pub fn add_and_check(&self, total: &mut usize, increment: usize) -> Result<()> {
        *total = total.saturating_add(increment);
        self.check_count(*total)
    }
}
