//! glTF model loading, animation and CPU skinning.
//!
//! [`Models::load`] loads the models that a story names, and [`Models::load_pictures`] its cut-outs.
//! An [`Animator`] turns an
//! [`AnimationInput`] into a [`SkinningPose`], which [`Surface::skin_vertices`] applies. The crate
//! uses neither the file system nor a renderer.

mod animator;
mod clip;
mod clip_names;
mod limits;
mod model;
mod picture;
mod read;
mod skeleton;
mod story_models;
mod surface;
mod unknown_name;

pub use animator::{AnimationInput, Animator, GestureInput};
pub use limits::MAX_BYTES;
pub use model::{MeshNode, Model};
pub use skeleton::SkinningPose;
pub use story_models::Models;
pub use surface::{AlphaMode, Surface, SurfaceMaterial, Texture, Vertices, WrapMode};
