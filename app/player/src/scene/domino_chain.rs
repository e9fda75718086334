//! Renders the chain of played dominoes. The newest is at the mat's near edge, and older ones move
//! around its perimeter.

use std::f32::consts::FRAC_PI_2;

use bevy::mesh::MeshTag;
use bevy::prelude::*;
use picnic_story::{ChainLink, PartShape, TileHalf};

use super::portraits::{PortraitRequests, layout_half};
use super::{StageContext, StageViewport, ease_out_back};
use crate::render::{PackedInstanceData, ToyAssets, get_main_colour, to_visibility};
use crate::schedule::{AppSystems, StoryState};

/// In mat widths: the side of a square half, a domino's thickness, and the gap between dominoes.
const HALF_SIZE: f32 = 0.078;
const THICKNESS: f32 = 0.016;
const GAP: f32 = 0.004;
/// The z coordinate of the front row: on the mat, or in front of it when paper tiles are in use.
const VIRTUAL_ROW_Z: f32 = 0.272;
const PAPER_ROW_Z: f32 = 0.41;
/// The x distance from the centre at which the front row starts and ends.
const ROW_HALF_WIDTH: f32 = 0.42;
/// The x and z distances from the centre beyond which the chain turns a corner.
const CORNER_LIMITS: Vec2 = Vec2::new(0.5, 0.36);
/// Seconds for which a new link is hidden while its tile flies in, and the duration of its landing.
const APPEAR_DELAY_SECONDS: f32 = 0.3;
const LANDING_SECONDS: f32 = 0.35;

/// Face and back colours of a tile that the child played, and of one that a scene inserted.
const PLAYED_TILE_COLOURS: [[u8; 3]; 2] = [[255, 251, 240], [52, 132, 196]];
const INSERTED_TILE_COLOURS: [[u8; 3]; 2] = [[255, 216, 104], [204, 122, 32]];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DominoChain>()
        .add_systems(
            OnEnter(StoryState::Loaded),
            |mut chain: ResMut<DominoChain>| *chain = default(),
        )
        .add_systems(
            Update,
            (update_chain, sync_chain_meshes)
                .chain()
                .in_set(AppSystems::Animate),
        );
}

#[derive(Resource, Default)]
pub(crate) struct DominoChain(Vec<PlacedLink>);

impl DominoChain {
    /// Yields the centre and radius of a disc about each link.
    pub(super) fn iter_discs(&self) -> impl Iterator<Item = (Vec3, f32)> {
        (self.0.iter()).map(|placed_link| (placed_link.transform.translation, HALF_SIZE))
    }

    /// Returns the world position of the newest link.
    pub fn get_end_position(&self) -> Option<Vec3> {
        self.0
            .last()
            .map(|placed_link| placed_link.transform.translation)
    }
}

struct PlacedLink {
    link: ChainLink,
    /// The local x axis runs from the left half to the right half.
    transform: Transform,
    /// True if the link is at the mat's near edge.
    is_in_front_row: bool,
    /// Scale in `0..=1`. A link shrinks away while the hand of tiles covers it.
    presence: f32,
    /// The link's age, which is negative until it appears.
    age_seconds: f32,
}

fn get_halves(link: ChainLink) -> Vec<TileHalf> {
    match link {
        ChainLink::Placed(tile) | ChainLink::SceneEnds(tile) => vec![tile.left, tile.right],
        ChainLink::Cast(half) => vec![half],
    }
}

/// Returns the transform of each link with the given `lengths`, and whether it is in the front row.
fn compute_layout(lengths: &[f32], row_z: f32) -> Vec<(Transform, bool)> {
    let total_length: f32 = lengths.iter().map(|length| length + GAP).sum();
    // Links are placed from newest to oldest.
    let mut end = Vec2::new((total_length - ROW_HALF_WIDTH).min(ROW_HALF_WIDTH), row_z);
    let (mut direction, mut is_in_front_row) = (Vec2::NEG_X, true);
    let place_link = |&length: &f32| {
        if end.dot(direction) > CORNER_LIMITS.dot(direction.abs()) {
            end += (direction - direction.perp()) * HALF_SIZE / 2.0;
            (direction, is_in_front_row) = (direction.perp(), false);
        }
        let centre = end + direction * length / 2.0;
        end += direction * (length + GAP);
        let rotation = Quat::from_rotation_y(-(-direction).to_angle());
        let transform = Transform::from_xyz(centre.x, 0.0, centre.y).with_rotation(rotation);
        (transform, is_in_front_row)
    };
    let mut layout: Vec<_> = lengths.iter().rev().map(place_link).collect();
    layout.reverse();
    layout
}

fn update_chain(stage: StageContext, viewport: Res<StageViewport>, mut chain: ResMut<DominoChain>) {
    let Some(game) =
        (stage.session.view().domino_game()).filter(|_| !stage.tracking.is_stage_cleared())
    else {
        return chain.0.clear();
    };
    let links = game.build_chain(stage.session.story());
    let pairs = chain.0.iter().zip(&links);
    let unchanged_count = pairs.take_while(|(old, new)| old.link == **new).count();
    chain.0.truncate(unchanged_count);
    let get_length = |&link: &ChainLink| HALF_SIZE * get_halves(link).len() as f32;
    let row_z = match game.is_paper() {
        true => PAPER_ROW_Z,
        false => VIRTUAL_ROW_Z,
    };
    let layout = compute_layout(&links.iter().map(get_length).collect::<Vec<_>>(), row_z);
    for (index, (link, (transform, is_in_front_row))) in links.into_iter().zip(layout).enumerate() {
        let Some(placed_link) = chain.0.get_mut(index) else {
            chain.0.push(PlacedLink {
                link,
                transform,
                is_in_front_row,
                presence: 1.0,
                age_seconds: -APPEAR_DELAY_SECONDS - 0.04 * (index - unchanged_count) as f32,
            });
            continue;
        };
        let (fraction, current) = (stage.compute_smoothing(9.0), &mut placed_link.transform);
        current.translation = current.translation.lerp(transform.translation, fraction);
        current.rotation = current.rotation.slerp(transform.rotation, fraction);
        placed_link.is_in_front_row = is_in_front_row;
        let is_covered = viewport
            .is_covered_by_hand(stage.projection.project(placed_link.transform.translation));
        stage.update_presence(&mut placed_link.presence, !is_covered, true);
        placed_link.age_seconds += stage.time.delta_secs();
    }
}

#[derive(Component)]
pub(crate) struct DominoPart(PartShape);

fn sync_chain_meshes(
    mut commands: Commands,
    stage: StageContext,
    chain: Res<DominoChain>,
    toy_assets: Res<ToyAssets>,
    mut portraits: ResMut<PortraitRequests>,
    mut pooled_parts: Query<(&DominoPart, &mut Transform, &mut MeshTag, &mut Visibility)>,
) {
    let mut requests = Vec::new();
    for placed_link in chain
        .0
        .iter()
        .filter(|placed_link| placed_link.age_seconds > 0.0 && placed_link.presence > 0.0)
    {
        let (landing_fraction, halves) = (
            (placed_link.age_seconds / LANDING_SECONDS).min(1.0),
            get_halves(placed_link.link),
        );
        let half_size = HALF_SIZE * ease_out_back(placed_link.presence.min(0.3 + landing_fraction));
        let mut link_transform = placed_link.transform.with_scale(Vec3::splat(half_size));
        link_transform.translation.y +=
            0.06 * stage.settings.get_motion_scale() * (1.0 - landing_fraction).powi(2);
        let mut add_part = |form, position: Vec3, size: Vec3, colour| {
            let transform = link_transform * Transform::from_translation(position).with_scale(size);
            requests.push((
                form,
                transform,
                PackedInstanceData::from_gloss(colour).to_mesh_tag(),
            ));
        };
        let [face_colour, back_colour] = match placed_link.link {
            ChainLink::Placed(_) => PLAYED_TILE_COLOURS,
            _ => INSERTED_TILE_COLOURS,
        };
        let (length, top) = (halves.len() as f32, THICKNESS / HALF_SIZE);
        let get_slab_size = |inset: f32| Vec3::new(length - inset, 0.7 * top, 1.0 - inset);
        add_part(
            PartShape::Box,
            Vec3::Y * 0.35 * top,
            get_slab_size(0.0),
            back_colour,
        );
        add_part(
            PartShape::Box,
            Vec3::Y * 0.65 * top,
            get_slab_size(0.06),
            face_colour,
        );
        if halves.len() > 1 {
            add_part(
                PartShape::Box,
                Vec3::Y * top,
                Vec3::new(0.05, 0.03, 0.72),
                back_colour,
            );
        }
        for (index, &half) in halves.iter().enumerate() {
            for (object, position, width) in layout_half(half) {
                let (position, width) = (0.86 * position, 0.86 * width);
                let position = Vec3::new(
                    position.x + index as f32 - (length - 1.0) / 2.0,
                    top,
                    position.y,
                );
                if placed_link.is_in_front_row {
                    // The portrait is tilted up toward the viewer.
                    let transform = Transform {
                        translation: position + Vec3::Y * 0.16 * width,
                        rotation: Quat::from_rotation_x(0.6 - FRAC_PI_2),
                        scale: Vec3::splat(width),
                    };
                    portraits.request_portrait(object, link_transform * transform);
                } else {
                    // A portrait has about twelve parts and is illegible at this distance, so a
                    // sphere replaces it.
                    let colour =
                        get_main_colour(&stage.session.story().objects[object].appearance.toy);
                    let size = Vec3::new(0.75, 0.4, 0.75) * width;
                    add_part(
                        PartShape::Ball,
                        position,
                        size,
                        colour.unwrap_or(back_colour),
                    );
                }
            }
        }
    }
    for (part, mut transform, mut tag, mut visibility) in &mut pooled_parts {
        let request_index = requests.iter().position(|request| request.0 == part.0);
        visibility.set_if_neq(to_visibility(request_index.is_some()));
        if let Some((_, location, mesh_tag)) = request_index.map(|index| requests.remove(index)) {
            transform.set_if_neq(location);
            tag.set_if_neq(mesh_tag);
        }
    }
    for (form, transform, mesh_tag) in requests {
        commands.spawn((
            DominoPart(form),
            toy_assets.create_shape(form),
            transform,
            mesh_tag,
        ));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layout_is_contiguous_and_has_no_overlaps() {
        let stage_area = Rect::new(-0.49, -0.35, 0.49, 0.23);
        let patterns = [[2.0, 2.0], [1.0, 2.0]].into_iter();
        for (count, half_counts) in
            patterns.flat_map(|half_counts| (1..=21).map(move |count| (count, half_counts)))
        {
            let lengths: Vec<_> = (0..count)
                .map(|index| HALF_SIZE * half_counts[index % 2])
                .collect();
            let layout = compute_layout(&lengths, VIRTUAL_ROW_Z);
            assert!(layout[count - 1].1);
            let get_footprint = |((transform, _), &length): (&(Transform, bool), &f32)| {
                let size = (transform.rotation * Vec3::new(length, 0.0, HALF_SIZE)).abs();
                Rect::from_center_size(transform.translation.xz(), size.xz())
            };
            let footprints: Vec<_> = layout.iter().zip(&lengths).map(get_footprint).collect();
            for (index, footprint) in footprints.iter().enumerate() {
                assert!(
                    footprint.intersect(stage_area).is_empty(),
                    "{index} of {count}"
                );
                for (offset, other) in footprints[index + 1..].iter().enumerate() {
                    assert!(footprint.intersect(*other).is_empty(), "{index} of {count}");
                    assert!(
                        offset > 0 || !footprint.inflate(2.0 * GAP).intersect(*other).is_empty()
                    );
                }
            }
        }
    }
}
