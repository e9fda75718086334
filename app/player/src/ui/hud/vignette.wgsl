// Blends the dimming, the cloud border and the fog, in that order.
//
// Lengths are in multiples of the screen's shorter side.
// parameters[0]: the opacities of the dimming, the cloud border and the fog.
// parameters[1]: the screen size, and the cloud animation time in seconds.
// parameters[2..8]: each spotlight's centre, radius and strength.

#import picnic::bindings::{Instance, parameters, project_point, transform_point}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
}

const DIMMING_COLOUR: vec3<f32> = vec3(0.035, 0.02, 0.06);
const SPOTLIGHT_COLOUR: vec3<f32> = vec3(1.0, 0.8, 0.4);
const CLOUD_SHADOW_COLOUR: vec3<f32> = vec3(0.2, 0.09, 0.03);
const FAR_CLOUD_COLOUR: vec3<f32> = vec3(0.87, 0.72, 0.5);
const FOG_COLOUR: vec3<f32> = vec3(1.0, 0.93, 0.78);

// `destination` and the result have premultiplied alpha.
fn blend_over(destination: vec4<f32>, colour: vec3<f32>, opacity: f32) -> vec4<f32> {
    return mix(destination, vec4(colour, 1.0), opacity);
}

// Returns the signed distance to a row of discs along a straight edge.
fn measure_disc_row_distance(edge_position: f32, edge_distance: f32, spacing: f32, depth: f32) -> f32 {
    var min_distance = 1.0;
    for (var neighbour = -1; neighbour <= 1; neighbour++) {
        let index = floor(edge_position / spacing) + f32(neighbour);
        let radius = spacing * (0.7 + 0.13 * sin(index * 2.4));
        let centre = vec2((index + 0.5) * spacing, depth - 0.7 * spacing);
        min_distance = min(min_distance, distance(vec2(edge_position, max(edge_distance, centre.y)), centre) - radius);
    }
    return min_distance;
}

// Returns the signed distance to the rows of discs on all four screen edges.
fn measure_cloud_distance(position: vec2<f32>, spacing: f32, depth: f32, drift: f32) -> f32 {
    let screen = parameters[1];
    let edge_distance = min(position, screen.xy - position);
    let edge_position = position + drift * sign(position - screen.xy / 2.0).yx * vec2(1.0, -1.0);
    let corner = length(edge_distance + 0.04) - 0.15 - depth;
    return min(corner, min(measure_disc_row_distance(edge_position.x, edge_distance.y, spacing, depth), measure_disc_row_distance(edge_position.y, edge_distance.x, spacing, depth + 0.02)));
}

@vertex
fn vertex(@location(0) position: vec3<f32>, @location(2) uv: vec2<f32>, instance: Instance) -> Fragment {
    return Fragment(project_point(transform_point(instance, position)), uv);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let opacities = parameters[0];
    let screen = parameters[1];
    let position = in.uv * screen.xy;
    var dimming = 1.0;
    for (var index = 2; index < 8; index++) {
        let spotlight = parameters[index];
        let relative_distance = distance(position, spotlight.xy) / (spotlight.z + 0.03);
        dimming *= 1.0 - spotlight.w * (1.0 - smoothstep(0.95, 2.0, relative_distance));
    }
    var colour = blend_over(vec4(0.0), SPOTLIGHT_COLOUR, 0.025 * opacities.x * (1.0 - dimming));
    colour = blend_over(colour, DIMMING_COLOUR, 0.42 * opacities.x * dimming * (1.0 - 0.5 * opacities.y));
    if opacities.y > 0.5 {
        let far_distance = measure_cloud_distance(position, 0.21, 0.075, 0.008 * screen.z);
        let near_distance = measure_cloud_distance(position + 0.002, 0.15, 0.035, -0.012 * screen.z);
        colour = blend_over(colour, CLOUD_SHADOW_COLOUR, 0.3 * (1.0 - smoothstep(-0.02, 0.12, far_distance)));
        colour = blend_over(colour, FAR_CLOUD_COLOUR, 0.8 * (1.0 - smoothstep(-0.012, 0.006, far_distance)));
        colour = blend_over(colour, FOG_COLOUR, 1.0 - smoothstep(-0.008, 0.004, near_distance));
    }
    colour = blend_over(colour, FOG_COLOUR, opacities.z);
    return vec4(colour.rgb / max(colour.a, 1e-4), colour.a);
}
