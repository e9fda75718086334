//! Reads animations, validated so that sampling cannot fail.

use anyhow::{Context, Result, ensure};
use glam::Vec3;

use super::accessors::Accessors;
use super::get_entry;
use super::nodes::NodeHierarchy;
use super::schema::{Animation, Gltf};
use crate::clip::{Channel, ChannelTarget, Clip, Interpolation};

/// Returns each clip with its name.
pub fn read_clips<'a>(
    gltf: &'a Gltf,
    hierarchy: &NodeHierarchy,
    accessors: &mut Accessors,
) -> Result<Vec<(&'a str, Clip)>> {
    let mut clips = Vec::new();
    for animation @ Animation { name, .. } in &gltf.animations {
        let channels = read_channels(animation, hierarchy, accessors)
            .with_context(|| format!("animation \"{name:.80}\""))?;
        let times = || channels.iter().flat_map(|channel| &channel.times).copied();
        // A clip with no supported channel is skipped, so that it cannot shadow another with the
        // same name.
        if let Some((start_time, end)) = times().reduce(f32::min).zip(times().reduce(f32::max)) {
            let clip = Clip {
                channels,
                start_time,
                duration_seconds: end - start_time,
                root_motion: Vec3::ZERO,
                stride: None,
            };
            clips.push((name.as_str(), clip));
        }
    }
    Ok(clips)
}

fn read_channels(
    animation: &Animation,
    hierarchy: &NodeHierarchy,
    accessors: &mut Accessors,
) -> Result<Vec<Channel>> {
    let mut channels = Vec::new();
    for channel in &animation.channels {
        let Some(node) = channel.target.node else {
            continue;
        };
        let weights = get_entry(&hierarchy.weight_ranges, node, "node")?;
        let target = match channel.target.path.as_str() {
            "translation" => ChannelTarget::Translation(node),
            "rotation" => ChannelTarget::Rotation(node),
            "scale" => ChannelTarget::Scale(node),
            "weights" if !weights.is_empty() => ChannelTarget::Weights(weights.clone()),
            _ => continue,
        };
        let sampler = get_entry(&animation.samplers, channel.sampler, "sampler")?;
        let (interpolation, values_per_key) = match sampler.interpolation.as_str() {
            "STEP" => (Interpolation::Step, 1),
            "CUBICSPLINE" => (Interpolation::Cubic, 3),
            _ => (Interpolation::Linear, 1),
        };
        let times = accessors.read_components(sampler.input)?;
        let values = accessors.read_components(sampler.output)?;
        ensure!(
            !times.is_empty() && times.is_sorted(),
            "keyframe times in accessor {} are empty or unsorted",
            sampler.input
        );
        let expected_count = times
            .len()
            .saturating_mul(values_per_key * target.component_count());
        ensure!(
            values.len() == expected_count,
            "accessor {} has {} keyframe components; expected {expected_count}",
            sampler.output,
            values.len()
        );
        channels.push(Channel {
            target,
            interpolation,
            times,
            values,
        });
    }
    Ok(channels)
}
