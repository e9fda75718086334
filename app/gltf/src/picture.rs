//! Builds a cardboard cut-out from a flat picture.

use anyhow::{Context, Result};
use glam::{Affine3A, Quat, Vec3};
use image::{Rgba, RgbaImage};

use crate::read::{build_texture, downsample_by_two};
use crate::skeleton::{Bone, LocalTransform, Pose, Skeleton};
use crate::{AlphaMode, Model, Surface, WrapMode};

/// A larger picture is halved until it fits. With its border it stays within a texture's limit.
const MAX_SIDE: u32 = 900;
/// A smaller picture is enlarged by a whole factor, so that its border is smooth.
const MIN_SIDE: u32 = 200;
/// The white border's width and the cardboard's thickness, as fractions of the longer side.
const BORDER_WIDTH: f32 = 0.028;
const THICKNESS: f32 = 0.022;
const BORDER_COLOUR: [u8; 3] = [255, 252, 244];
/// The linear colour that tints the layers behind the picture.
const CARDBOARD_TINT: [f32; 4] = [0.62, 0.42, 0.24, 1.0];
/// The copies of the silhouette that give the cardboard its edge.
const LAYER_COUNT: u8 = 5;
/// The alpha from which a pixel is inside the silhouette.
const MIN_OPAQUE_ALPHA: u8 = 96;

impl Model {
    /// Builds a cut-out of `picture`, one unit from its top to its bottom, with a white border
    /// round its opaque pixels. It stands and reads correctly from both sides, or else, if
    /// `is_lying`, lies on the ground with its top toward -z.
    pub fn from_picture(picture: RgbaImage, is_lying: bool) -> Result<Self> {
        let image = add_border(&fit_picture(picture)?);
        let width = image.width() as f32 / image.height() as f32;
        let thickness = THICKNESS * width.max(1.0);
        let mut surface = Surface::default();
        surface.material.texture = Some(0);
        // Shadows fall on a lying picture, so it is drawn before them, with the opaque surfaces.
        surface.material.alpha_mode = if is_lying {
            AlphaMode::Mask(0.5)
        } else {
            AlphaMode::Blend
        };
        let (transforms, size) = if is_lying {
            let rotation = Quat::from_rotation_x(-90_f32.to_radians());
            let translation = Vec3::new(0.0, thickness / 2.0, 0.5);
            let transform = Affine3A::from_rotation_translation(rotation, translation);
            (vec![transform], Vec3::new(width, thickness, 1.0))
        } else {
            let back = Affine3A::from_scale(Vec3::new(-1.0, 1.0, -1.0));
            (
                vec![Affine3A::IDENTITY, back],
                Vec3::new(width, 1.0, thickness),
            )
        };
        for transform in transforms {
            add_face(&mut surface, transform, width, thickness);
        }
        let skeleton = Skeleton {
            order: vec![(0, None)],
            rest: Pose {
                nodes: vec![LocalTransform {
                    translation: Vec3::ZERO,
                    rotation: Quat::IDENTITY,
                    scale: Vec3::ONE,
                }],
                ..Pose::default()
            },
            bones: vec![Bone {
                node: 0,
                inverse_bind: Affine3A::IDENTITY,
            }],
            head_node: None,
            tail_node: None,
        };
        let texture = build_texture(image, [WrapMode::Clamp; 2], false);
        Ok(Self::from_static_mesh(
            vec![surface],
            vec![texture],
            skeleton,
            size,
        ))
    }
}

/// Adds single-sided quads from back to front, the order in which they are blended.
fn add_face(surface: &mut Surface, transform: Affine3A, width: f32, thickness: f32) {
    // The normal tilts upward, because the key light is overhead and would leave the picture dim.
    let normal = (transform.transform_vector3(Vec3::Z) + 1.1 * Vec3::Y).normalize();
    for layer in 0..=LAYER_COUNT {
        let z = thickness * (f32::from(layer) / f32::from(LAYER_COUNT) - 0.5);
        let first_vertex = surface.uvs.len() as u32;
        (surface.indices).extend([0, 1, 2, 0, 2, 3].map(|index| first_vertex + index));
        for [u, v] in [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]] {
            let position = transform.transform_point3(Vec3::new((u - 0.5) * width, 1.0 - v, z));
            surface.bind_vertices.positions.push(position.into());
            surface.bind_vertices.normals.push(normal.into());
            surface.uvs.push([u, v]);
            surface
                .influences
                .push([(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]);
            let is_front = layer == LAYER_COUNT;
            (surface.colours).push(if is_front { [1.0; 4] } else { CARDBOARD_TINT });
        }
    }
}

/// Crops `picture` to its opaque pixels, composites its colours over the border's, and scales it to
/// between `MIN_SIDE` and `MAX_SIDE`.
fn fit_picture(picture: RgbaImage) -> Result<RgbaImage> {
    let opaque_pixels = (picture.enumerate_pixels()).filter(|pixel| pixel.2[3] >= MIN_OPAQUE_ALPHA);
    let [left, top, right, bottom] = opaque_pixels
        .map(|(x, y, _)| [x, y, x, y])
        .reduce(|a, b| {
            [
                a[0].min(b[0]),
                a[1].min(b[1]),
                a[2].max(b[2]),
                a[3].max(b[3]),
            ]
        })
        .context("the picture is transparent; expected at least one opaque pixel")?;
    let (width, height) = (right - left + 1, bottom - top + 1);
    let scale = MIN_SIDE.div_ceil(width.max(height));
    let mut image = RgbaImage::from_fn(width * scale, height * scale, |x, y| {
        let mut pixel = picture[(left + x / scale, top + y / scale)];
        let alpha = u32::from(pixel[3]);
        for (channel, border) in pixel.0.iter_mut().zip(BORDER_COLOUR) {
            *channel =
                ((u32::from(*channel) * alpha + u32::from(border) * (255 - alpha)) / 255) as u8;
        }
        pixel
    });
    drop(picture);
    while image.width().max(image.height()) > MAX_SIDE {
        image = downsample_by_two(&image);
    }
    Ok(image)
}

/// Pads `image`, and makes every pixel within the border's width of the silhouette opaque.
fn add_border(image: &RgbaImage) -> RgbaImage {
    let radius = BORDER_WIDTH * image.width().max(image.height()) as f32;
    let margin = radius as u32 + 2;
    let [red, green, blue] = BORDER_COLOUR;
    let (width, height) = (image.width() + 2 * margin, image.height() + 2 * margin);
    let mut output = RgbaImage::from_fn(width, height, |x, y| {
        let pixel = image.get_pixel_checked(x.wrapping_sub(margin), y.wrapping_sub(margin));
        pixel.copied().unwrap_or(Rgba([red, green, blue, 0]))
    });
    // Downsampling fades a thin line, so any visible pixel seeds the distance transform.
    let to_distance = |pixel: &Rgba<u8>| {
        if pixel[3] >= MIN_OPAQUE_ALPHA / 4 {
            0.0
        } else {
            f32::MAX
        }
    };
    let mut distances: Vec<_> = output.pixels().map(to_distance).collect();
    // A 5 by 5 chamfer distance transform. Reversing the pixels turns the second pass round.
    const NEIGHBOURS: [(isize, isize, f32); 8] = [
        (-1, 0, 1.0),
        (0, -1, 1.0),
        (-1, -1, 1.41),
        (1, -1, 1.41),
        (-2, -1, 2.23),
        (2, -1, 2.23),
        (-1, -2, 2.23),
        (1, -2, 2.23),
    ];
    let row_length = width as isize;
    for _ in 0..2 {
        for index in 0..distances.len() {
            let x = index as isize % row_length;
            for (dx, dy, length) in NEIGHBOURS {
                if let Some(neighbour) = index.checked_add_signed(dy * row_length + dx)
                    && (0..row_length).contains(&(x + dx))
                {
                    distances[index] = distances[index].min(distances[neighbour] + length);
                }
            }
        }
        distances.reverse();
    }
    for (pixel, distance) in output.pixels_mut().zip(distances) {
        pixel[3] = (255.0 * ((radius - distance) / 2.0 + 0.5).clamp(0.0, 1.0)) as u8;
    }
    output
}
