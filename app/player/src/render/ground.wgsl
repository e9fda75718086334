// Darkens the camera frame by the shadow texture.

#import picnic::bindings::view
#import picnic::stage

// The fractions of the light that a cast shadow and a contact shadow remove.
const CAST_STRENGTH: f32 = 0.62;
const CONTACT_STRENGTH: f32 = 0.94;
// The fraction of the shadow texture that is drawn, which reaches 3 mat widths from the centre.
const EXTENT: f32 = 0.966;

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) table_point: vec2<f32>,
    @location(1) mask_point: vec3<f32>,
}

@vertex
fn vertex(@location(0) position: vec3<f32>) -> Fragment {
    let table_point = stage::expand_table_point(EXTENT * position.xz);
    let projected = stage::project_vertex(vec3(table_point.x, 0.0, table_point.y));
    // The depth is biased away from the camera, so that a flat prop is in front.
    return Fragment(projected.clip * vec4(1.0, 1.0, 0.9995, 1.0), table_point, projected.mask_point);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let shadows = stage::sample_shadows(in.table_point);
    let transmission = (1.0 - CAST_STRENGTH * shadows.r) * (1.0 - CONTACT_STRENGTH * shadows.g);
    return vec4(0.0, 0.0, 0.0, (1.0 - transmission) * stage::compute_visibility(in.mask_point));
}
