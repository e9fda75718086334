// What the fullscreen filters share.

#define_import_path picnic::fullscreen

#import picnic::bindings::{linear_sampler, pass_texture}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
}

// Returns a vertex of one triangle that covers the target.
fn create_vertex(index: u32) -> Fragment {
    let uv = 2.0 * vec2(f32(index >> 1u), f32(index & 1u));
    return Fragment(vec4(uv * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0), uv);
}

fn sample_input(uv: vec2<f32>) -> vec4<f32> {
    return textureSampleLevel(pass_texture, linear_sampler, uv, 0.0);
}

// Successive results point evenly in all directions.
fn rotate_by_golden_angle(direction: vec2<f32>) -> vec2<f32> {
    return mat2x2(-0.7373688, 0.6754903, -0.6754903, -0.7373688) * direction;
}
