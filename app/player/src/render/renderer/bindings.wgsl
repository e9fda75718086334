// The bindings and vertex inputs that every material shares. `pipeline.rs` declares their layouts.

#define_import_path picnic::bindings

// `FrameDistortion` and `HeightField` describe these fields. The frame's axes are x right, y down
// and z forward.
struct Warp {
    frame_from_world: mat4x4<f32>,
    angular_velocity: vec3<f32>,
    radial: f32,
    angular_acceleration: vec3<f32>,
    // 0 if the warp is the identity.
    is_enabled: u32,
    velocity: vec3<f32>,
    readout: vec2<f32>,
    half_size: vec2<f32>,
    // The row-major heights, four to an element.
    heights: array<vec4<f32>, 9>,
}

const HEIGHT_GRID_SIZE: vec2<u32> = vec2(7u, 5u);

// `view_effects.rs` and `mask_texture.rs` describe the next four structs.
struct ColourResponse {
    white_level: vec3<f32>,
    saturation: f32,
    black_level: vec3<f32>,
}

struct Lighting {
    print_response: ColourResponse,
    toy_response: ColourResponse,
    direction: vec3<f32>,
    room_weight: f32,
    bounce_colour: vec3<f32>,
    sepia: f32,
}

struct MaskPlacement {
    mask_from_world: mat4x4<f32>,
    size: vec2<u32>,
    max_depth: f32,
}

struct Composite {
    streak: vec2<f32>,
    streak_change_x: vec2<f32>,
    streak_change_y: vec2<f32>,
    blur_sigma: f32,
    opacity: f32,
    grain_sigma: f32,
    grain_size: f32,
    grain_seed: u32,
}

struct View {
    clip_from_world: mat4x4<f32>,
    world_from_view: mat4x4<f32>,
    lighting: Lighting,
    mask: MaskPlacement,
    warp: Warp,
    composite: Composite,
    blur_tap_count: u32,
    has_fur: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var linear_sampler: sampler;
// A fullscreen filter's input, or for the stage's meshes the blurred shadows.
@group(0) @binding(2) var pass_texture: texture_2d<f32>;
@group(0) @binding(3) var mask_texture: texture_2d<f32>;

// Each material's shader documents its own parameters.
@group(1) @binding(0) var<uniform> parameters: array<vec4<f32>, 8>;
@group(1) @binding(1) var texture_sampler: sampler;
@group(1) @binding(2) var first_texture: texture_2d<f32>;
@group(1) @binding(3) var second_texture: texture_2d<f32>;

struct Instance {
    // The rows of the local-to-world matrix.
    @location(4) row_x: vec4<f32>,
    @location(5) row_y: vec4<f32>,
    @location(6) row_z: vec4<f32>,
    @location(7) tag: u32,
}

fn get_camera_position() -> vec3<f32> {
    return view.world_from_view[3].xyz;
}

fn get_world_from_local(instance: Instance) -> mat4x3<f32> {
    return transpose(mat3x4(instance.row_x, instance.row_y, instance.row_z));
}

fn transform_point(instance: Instance, point: vec3<f32>) -> vec3<f32> {
    return get_world_from_local(instance) * vec4(point, 1.0);
}

// The cofactor matrix is the inverse transpose up to a scale, which normalising removes.
fn transform_normal(instance: Instance, normal: vec3<f32>) -> vec3<f32> {
    let axes = get_world_from_local(instance);
    let cofactors = mat3x3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    return normalize(cofactors * normal);
}

fn project_point(world_position: vec3<f32>) -> vec4<f32> {
    return view.clip_from_world * vec4(world_position, 1.0);
}

fn get_node_height(index: u32) -> f32 {
    return view.warp.heights[index / 4u][index % 4u];
}

// Mirrors `HeightField::sample_height`.
fn sample_height(point: vec2<f32>) -> f32 {
    let fraction = saturate(0.5 + 0.5 * point / max(view.warp.half_size, vec2(1e-6)));
    let position = fraction * vec2<f32>(HEIGHT_GRID_SIZE - 1u);
    let cell = min(vec2<u32>(position), HEIGHT_GRID_SIZE - 2u);
    let weights = position - vec2<f32>(cell);
    let top = cell.y * HEIGHT_GRID_SIZE.x + cell.x;
    let bottom = top + HEIGHT_GRID_SIZE.x;
    return mix(
        mix(get_node_height(top), get_node_height(top + 1u), weights.x),
        mix(get_node_height(bottom), get_node_height(bottom + 1u), weights.x),
        weights.y,
    );
}

// Mirrors `FrameDistortion::project_point`, for a `point` well in front of the camera.
fn distort_point(point: vec3<f32>) -> vec2<f32> {
    let tangent = cross(view.warp.angular_velocity, point);
    let velocity = tangent + view.warp.velocity;
    let acceleration = cross(view.warp.angular_acceleration, point) + cross(view.warp.angular_velocity, tangent);
    var image_point = vec2(0.0);
    for (var iteration = 0; iteration < 4; iteration++) {
        let time = dot(clamp(image_point, vec2(-1.0), vec2(1.0)), view.warp.readout);
        let moved_point = point + (velocity + acceleration * (time / 2.0)) * time;
        let ray = moved_point.xy / max(moved_point.z, 1e-3);
        image_point = ray * (1.0 + view.warp.radial * min(dot(ray, ray), 1.0));
    }
    return image_point;
}

// Moves a point of the stage, standing on the bent paper, to where the camera's frame would show it.
// Mirrors `StageWarp::warp_point`.
fn warp_point(point: vec3<f32>) -> vec3<f32> {
    if view.warp.is_enabled == 0u {
        return point;
    }
    let rise = vec3(0.0, sample_height(point.xz), 0.0);
    let frame_point = (view.warp.frame_from_world * vec4(point + rise, 1.0)).xyz;
    let frame_offset = distort_point(frame_point) * frame_point.z - frame_point.xy;
    // Multiplying on the left applies the inverse of the rotation.
    let offset = (vec4(frame_offset, 0.0, 0.0) * view.warp.frame_from_world).xyz;
    return point + saturate((frame_point.z - 0.25) / 0.1) * (rise + offset);
}
