// Shades the paper of a sticker: a white border with a shadow if the tag is 1, and otherwise an
// outline.
//
// The first texture holds the distance to the silhouette. `sticker_paper.rs` computes it.

#import picnic::bindings::{Instance, first_texture, project_point, texture_sampler, transform_point}

// The distance at which the paper is cut, as a fraction of the texture's range.
const CUT_DISTANCE: f32 = 0.5;
const INK_COLOUR: vec3<f32> = vec3(0.07, 0.025, 0.012);

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat, either) is_earned: u32,
}

@vertex
fn vertex(@location(0) position: vec3<f32>, @location(2) uv: vec2<f32>, instance: Instance) -> Fragment {
    var clip = project_point(transform_point(instance, position));
    // The quad passes through the toy's centre. A smaller reversed depth puts it behind the toy.
    clip.z *= 0.87;
    return Fragment(clip, uv, instance.tag);
}

// Averages four samples, which smooths the texels' steps and rounds the concave corners.
fn sample_distance(uv: vec2<f32>) -> f32 {
    let offset = vec2(0.013, -0.013);
    return 0.25 * (textureSampleLevel(first_texture, texture_sampler, uv + offset.xx, 0.0).r
        + textureSampleLevel(first_texture, texture_sampler, uv + offset.xy, 0.0).r
        + textureSampleLevel(first_texture, texture_sampler, uv + offset.yx, 0.0).r
        + textureSampleLevel(first_texture, texture_sampler, uv + offset.yy, 0.0).r);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let to_toy = sample_distance(in.uv);
    let pixel_size = fwidth(to_toy) + 1e-4;
    if in.is_earned == 0u {
        let interior = saturate(0.5 + (0.12 - to_toy) / pixel_size);
        let shape = saturate(0.5 + (0.3 - to_toy) / pixel_size);
        return vec4(mix(vec3(0.38, 0.24, 0.13), vec3(0.8, 0.69, 0.5), interior), shape);
    }
    let paper = saturate(0.5 + (CUT_DISTANCE - to_toy) / pixel_size);
    let shadow = 0.55 * (1.0 - smoothstep(0.45, 0.85, sample_distance(in.uv - vec2(0.004, 0.014))));
    let alpha = mix(shadow, 1.0, paper);
    return vec4(mix(INK_COLOUR, vec3(1.0), paper / max(alpha, 1e-3)), alpha);
}
