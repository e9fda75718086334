// What every mesh of the stage shares: its projection, its occlusion by real things, and its shadows.
//
// The shadow texture shows the table from above, with each caster projected onto it along the light.
// Its channels are the coverage, the nearness of the lowest caster to the table, and the height of the
// highest. After the blur, the second is the contact shadow's strength.

#define_import_path picnic::stage

#import picnic::bindings::{linear_sampler, mask_texture, pass_texture, project_point, view, warp_point}

// The distance from the mat's centre, in mat widths, within which the shadow texture is detailed.
const SHADOW_SCALE: f32 = 0.8;
// The heights in mat widths that the ranges of the shadow texture's second and third channels span.
const NEARNESS_RANGE: f32 = 0.25;
const HEIGHT_RANGE: f32 = 0.6;

struct ProjectedVertex {
    clip: vec4<f32>,
    // The position in the mask's texels times the depth, and the depth.
    mask_point: vec3<f32>,
}

// Maps the whole table to the square from -1 to 1, so that a toy beside the mat has a shadow too.
fn compress_table_point(point: vec2<f32>) -> vec2<f32> {
    return point * inverseSqrt(point * point + SHADOW_SCALE * SHADOW_SCALE);
}

fn expand_table_point(point: vec2<f32>) -> vec2<f32> {
    return SHADOW_SCALE * point * inverseSqrt(1.0 - point * point);
}

// Returns the point of the table that is in line with `world` and the light.
fn project_along_light(world: vec3<f32>) -> vec2<f32> {
    return world.xz - view.lighting.direction.xz * (max(world.y, 0.0) / view.lighting.direction.y);
}

fn project_vertex(world: vec3<f32>) -> ProjectedVertex {
#ifdef SHADOW_CASTER
    let point = compress_table_point(project_along_light(world));
    return ProjectedVertex(vec4(point.x, -point.y, 0.5, 1.0), vec3(0.0));
#else
    let warped = warp_point(world);
    return ProjectedVertex(project_point(warped), (view.mask.mask_from_world * vec4(warped, 1.0)).xyz);
#endif
}

// A thrown prop's shadow fades with its height, and is gone before it reaches the tray.
fn encode_caster(world: vec3<f32>, opacity: f32) -> vec4<f32> {
    let coverage = opacity * (1.0 - smoothstep(0.3, HEIGHT_RANGE, world.y));
    return coverage * vec4(1.0, saturate(1.0 - world.y / NEARNESS_RANGE), world.y / HEIGHT_RANGE, 1.0);
}

fn sample_shadows(table_point: vec2<f32>) -> vec3<f32> {
    return textureSampleLevel(pass_texture, linear_sampler, 0.5 + 0.5 * compress_table_point(table_point), 0.0).rgb;
}

// Returns the fraction of the main light that other parts of the stage leave at `world`.
fn compute_light_fraction(world: vec3<f32>, normal: vec3<f32>) -> f32 {
    let point = world + 0.006 * normal;
    let clearance = sample_shadows(project_along_light(point)).b * HEIGHT_RANGE - point.y;
    return 1.0 - smoothstep(0.004, 0.035, clearance);
}

// Returns the fraction of a fragment that no real thing hides. An opaque fragment multiplies its
// colour and alpha by it, which lets the camera frame through the stage's layer.
fn compute_visibility(mask_point: vec3<f32>) -> f32 {
    if view.mask.size.x == 0u {
        return 1.0;
    }
    let position = clamp(mask_point.xy / max(mask_point.z, 1e-3), vec2(0.5), vec2<f32>(view.mask.size) - 0.5);
    let texel = textureSampleLevel(mask_texture, linear_sampler, position / vec2<f32>(textureDimensions(mask_texture)), 0.0);
    // The margin exceeds the depth's rounding, so that a toy that stands on a block keeps its feet.
    return 1.0 - texel.r * smoothstep(0.015, 0.035, mask_point.z - texel.g * view.mask.max_depth);
}
