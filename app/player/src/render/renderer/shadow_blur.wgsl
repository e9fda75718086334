// Softens the casters' outlines, the more the higher they are, and spreads the contact shadows.
// `stage.wgsl` describes the channels.

#import picnic::fullscreen::{Fragment, create_vertex, rotate_by_golden_angle, sample_input}
#import picnic::stage

const TAP_COUNT: i32 = 20;
// In mat widths: the reach of a contact shadow, and the height above which a caster has none.
const CONTACT_RADIUS: f32 = 0.032;
const CONTACT_HEIGHT: f32 = 0.06;
// The penumbra's radius at the table, and its growth with the caster's height.
const MIN_PENUMBRA: f32 = 0.005;
const PENUMBRA_SLOPE: f32 = 0.1;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Fragment {
    return create_vertex(index);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    // The derivative of `compress_table_point`.
    let point = 2.0 * in.uv - 1.0;
    let uv_per_width = pow(1.0 - point * point, vec2(1.5)) * (0.5 / stage::SHADOW_SCALE);

    var direction = vec2(1.0, 0.0);
    var sums = vec2(0.0);
    var contact = 0.0;
    for (var index = 0; index < TAP_COUNT; index++) {
        let radius = CONTACT_RADIUS * (f32(index) + 0.5) / f32(TAP_COUNT);
        let tap = sample_input(in.uv + direction * radius * uv_per_width);
        sums += tap.rg;
        contact += saturate(1.0 - (1.0 - tap.g) * (stage::NEARNESS_RANGE / CONTACT_HEIGHT));
        direction = rotate_by_golden_angle(direction);
    }
    if sums.x == 0.0 {
        return vec4(0.0);
    }

    let height = stage::NEARNESS_RANGE * (1.0 - sums.y / sums.x);
    let penumbra = min(MIN_PENUMBRA + PENUMBRA_SLOPE * height, CONTACT_RADIUS);
    var coverage = 0.0;
    for (var index = 0; index < TAP_COUNT; index++) {
        let radius = penumbra * sqrt((f32(index) + 0.5) / f32(TAP_COUNT));
        coverage += sample_input(in.uv + direction * radius * uv_per_width).r;
        direction = rotate_by_golden_angle(direction);
    }
    var top = 0.0;
    for (var index = 0; index < 8; index++) {
        top += sample_input(in.uv + direction * 0.0035 * sqrt(f32(index)) * uv_per_width).b;
        direction = rotate_by_golden_angle(direction);
    }
    return vec4(vec2(coverage, contact) / f32(TAP_COUNT), top / 8.0, 1.0);
}
