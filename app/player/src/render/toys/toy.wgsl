// Shades toy parts, shadows and panels. `instance_data.rs` packs their parameters into the mesh tag.

#import picnic::bindings::{Instance, get_camera_position, get_world_from_local, transform_normal}
#import picnic::light
#import picnic::stage

const GLOSS: u32 = 1u;
const MIST: u32 = 2u;
const EYE: u32 = 3u;
const MOUTH: u32 = 4u;
const PANEL: u32 = 5u;
const LIPS: u32 = 6u;
const PURSED: u32 = 7u;

const OUTLINE_COLOUR: vec3<f32> = vec3(0.035, 0.012, 0.007);

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
}

struct Surface {
    @builtin(position) clip: vec4<f32>,
    @location(0) normal: vec3<f32>,
    @location(1) world: vec3<f32>,
    // From -1 to 1 across the part.
    @location(2) local: vec3<f32>,
    @location(3) @interpolate(flat, either) colour: vec3<f32>,
    // A panel's half size, or an eye's gaze offset.
    @location(4) @interpolate(flat, either) shape_parameters: vec2<f32>,
    @location(5) @interpolate(flat, either) tag: u32,
    @location(6) mask_point: vec3<f32>,
    // The position on the part in mat widths, which does not change as the part moves.
    @location(7) fur_point: vec3<f32>,
}

fn unpack_unorm(tag: u32, start: u32, width: u32) -> f32 {
    let max_value = (1u << width) - 1u;
    return f32((tag >> start) & max_value) / f32(max_value);
}

fn unpack_snorm(tag: u32, start: u32, width: u32) -> f32 {
    return f32((tag >> start) & ((1u << width) - 1u)) / f32((1u << (width - 1u)) - 1u) - 1.0;
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> Surface {
    let world_from_local = get_world_from_local(instance);
    let world = world_from_local * vec4(in.position, 1.0);
    let tag = instance.tag;
    let is_eye = (tag & 7u) == EYE;
    let bits = select(6u, 4u, is_eye);
    let srgb = vec3(unpack_unorm(tag, 3u, bits), unpack_unorm(tag, 3u + bits, bits), unpack_unorm(tag, 3u + 2u * bits, bits));
    let x_axis = world_from_local[0];
    let y_axis = world_from_local[1];

    var out: Surface;
    let projected = stage::project_vertex(world);
    out.clip = projected.clip;
    out.mask_point = projected.mask_point;
    out.fur_point = in.position * vec3(length(x_axis), length(y_axis), length(world_from_local[2]));
    out.normal = transform_normal(instance, in.normal);
    out.world = world;
    out.local = in.position * 2.0;
    out.colour = pow(srgb, vec3(2.2));
    out.tag = tag;
    out.shape_parameters = vec2(length(x_axis), length(y_axis)) / 2.0;
    if is_eye {
        let camera_direction = normalize(get_camera_position() - world_from_local[3]);
        let gaze = vec2(dot(camera_direction, normalize(x_axis)), dot(camera_direction, normalize(y_axis)));
        out.shape_parameters = gaze * 0.28 * unpack_unorm(tag, 28u, 3u);
    }
    return out;
}

// Returns the fraction of the pixel that a shape covers, from the signed distance `to_edge`.
fn compute_coverage(to_edge: f32, pixel_size: f32) -> f32 {
    return saturate(0.5 - to_edge / pixel_size);
}

fn shade_eye(in: Surface, pixel_size: f32) -> vec4<f32> {
    let p = in.local.xy;
    let lids = unpack_snorm(in.tag, 15u, 6u);
    let lid_tilt = unpack_snorm(in.tag, 21u, 4u);
    let is_beaming = unpack_unorm(in.tag, 25u, 1u) > 0.5;
    if is_beaming || lids > 0.85 {
        // A closed eye is one arc: convex for joy, concave for sleep.
        let q = vec2(abs(p.x), select(0.3 - p.y, p.y + 0.45, is_beaming));
        let tip = vec2(0.67, 0.25);
        let to_arc = select(abs(length(q) - 0.715), distance(q, tip), q.y * tip.x < q.x * tip.y);
        return vec4(light::shade_unlit(OUTLINE_COLOUR, in.world), compute_coverage(to_arc - 0.15, pixel_size));
    }
    let lid = p.y - (1.05 - 1.5 * max(lids, 0.0)) + lid_tilt * 0.55 * p.x + 0.18 * p.x * p.x;
    let opening = max(length(p) - 0.93, lid);
    let iris = (p - in.shape_parameters) / (0.8 + 0.4 * min(lids, 0.0));
    let tears = unpack_unorm(in.tag, 26u, 2u);

    var colour = mix(vec3(1.0, 0.98, 0.95), vec3(0.66, 0.6, 0.62), smoothstep(-0.45, 0.0, lid));
    let ring = in.colour * mix(2.1, 0.35, smoothstep(-0.9, 0.3, iris.y));
    colour = mix(colour, ring, compute_coverage(length(iris) - 1.0, pixel_size * 1.4));
    colour = mix(colour, OUTLINE_COLOUR * 0.4, compute_coverage(length(iris) - 0.62, pixel_size * 1.4));
    colour = mix(colour, vec3(0.45, 0.78, 1.0), 0.85 * tears * compute_coverage(p.y + 0.5 - 0.15 * p.x * p.x, pixel_size));
    let highlight = min(distance(iris, vec2(-0.33, 0.33)) - 0.3, distance(iris, vec2(0.4, -0.36)) - 0.14);
    colour = mix(colour, vec3(1.1), compute_coverage(highlight, pixel_size * 1.4));
    colour = mix(OUTLINE_COLOUR, colour, compute_coverage(opening + mix(0.03, 0.13, smoothstep(-0.4, 0.6, p.y)), pixel_size));
    return vec4(light::shade_unlit(colour, in.world), compute_coverage(opening, pixel_size));
}

fn shade_mouth(in: Surface, pixel_size: f32) -> vec3<f32> {
    let p = in.local.xy;
    let smile = unpack_snorm(in.tag, 21u, 6u);
    let openness = unpack_unorm(in.tag, 27u, 5u);
    let half_width = 0.36 + 0.2 * abs(smile);
    let x = clamp(p.x / half_width, -1.0, 1.0);
    let middle = -0.1 - 0.07 * smile + 0.08 * openness;
    let upper = middle + 0.27 * smile * x * x;
    let lower = upper - (0.6 * openness) * sqrt(1.0 - x * x);
    let to_lips = length(vec2(p.x - x * half_width, p.y - clamp(p.y, lower, upper)));
    let to_groove = select(1.0, length(vec2(p.x, p.y - clamp(p.y, middle, 0.4))), (in.tag & 7u) == MOUTH);
    let front = step(0.0, in.local.z);

    var colour = mix(in.colour, OUTLINE_COLOUR, front * compute_coverage(min(to_lips - 0.05, to_groove - 0.03), pixel_size));
    let interior = front * compute_coverage(max(lower - p.y, p.y - upper) + 0.03, pixel_size);
    let tongue = compute_coverage(distance(p, vec2(0.0, middle - 0.6 * openness - 0.1)) - 0.36, pixel_size);
    return mix(colour, mix(vec3(0.16, 0.012, 0.02), vec3(0.95, 0.2, 0.24), tongue), interior);
}

// A round mouth, or a wavy one.
fn shade_pursed_mouth(in: Surface, pixel_size: f32) -> vec3<f32> {
    let p = in.local.xy;
    let openness = unpack_unorm(in.tag, 27u, 5u);
    let x = clamp(p.x, -0.52, 0.52);
    let wave = (0.06 - 0.04 * openness) * cos(x * 15.0);
    let upper = -0.14 + 0.14 * openness + wave - (0.5 + 1.2 * openness) * x * x;
    let lower = min(upper, mix(upper, -0.58 + wave + 0.3 * x * x, openness));
    var to_lips = length(vec2(p.x - x, p.y - clamp(p.y, lower, upper))) - 0.055;
    if unpack_unorm(in.tag, 22u, 5u) > 0.5 {
        to_lips = length((p - vec2(0.0, -0.27)) * vec2(1.25, 1.0)) - 0.13 - 0.33 * openness;
    }
    let has_groove = unpack_unorm(in.tag, 21u, 1u) > 0.5;
    let to_groove = select(1.0, length(vec2(p.x, p.y - clamp(p.y, -0.15, 0.4))), has_groove);
    let front = step(0.0, in.local.z);

    let colour = mix(in.colour, OUTLINE_COLOUR, front * compute_coverage(min(to_lips, to_groove - 0.03), pixel_size));
    let tongue = compute_coverage(distance(p, vec2(0.0, -0.74)) - 0.36, pixel_size);
    let interior = mix(vec3(0.16, 0.012, 0.02), vec3(0.95, 0.2, 0.24), tongue);
    return mix(colour, interior, front * compute_coverage(to_lips + 0.075, pixel_size));
}

// Returns the colour and coverage of a finish that is blended.
fn shade_blended(in: Surface, pixel_sizes: vec2<f32>, pixel_size: f32) -> vec4<f32> {
    let kind = in.tag & 7u;
    if kind == PANEL {
        let radius = min(in.shape_parameters.x, in.shape_parameters.y) * unpack_unorm(in.tag, 26u, 6u);
        let corner = abs(in.local.xy) * in.shape_parameters - in.shape_parameters + radius;
        let to_edge = length(max(corner, vec2(0.0))) + min(max(corner.x, corner.y), 0.0) - radius;
        let pixel = pixel_sizes.y * in.shape_parameters.y + 1e-9;
        return vec4(in.colour, unpack_unorm(in.tag, 21u, 5u) * compute_coverage(to_edge + pixel / 2.0, pixel));
    }
    if kind == MIST {
        let fade = 1.0 - smoothstep(0.25, 0.97, length(in.local.xy));
        return vec4(light::shade_unlit(in.colour, in.world), unpack_unorm(in.tag, 21u, 6u) * fade);
    }
    return shade_eye(in, pixel_size);
}

@fragment
fn fragment(in: Surface) -> @location(0) vec4<f32> {
#ifdef SHADOW_CASTER
    return stage::encode_caster(in.world, 1.0);
#else
    let pixel_sizes = fwidth(in.local.xy);
    let pixel_size = max(pixel_sizes.x, pixel_sizes.y) + 1e-5;
    let fur_pixel_size = length(fwidth(in.fur_point));
    let kind = in.tag & 7u;
    let visibility = stage::compute_visibility(in.mask_point);
    if kind == PANEL || kind == MIST || kind == EYE {
        return shade_blended(in, pixel_sizes, pixel_size) * vec4(1.0, 1.0, 1.0, visibility);
    }
    var colour = in.colour;
    if kind == MOUTH || kind == LIPS {
        colour = shade_mouth(in, pixel_size);
    } else if kind == PURSED {
        colour = shade_pursed_mouth(in, pixel_size);
    }
    var pile = vec3(0.0);
    if kind != GLOSS {
        pile = light::sample_pile(in.fur_point, fur_pixel_size);
    }
    return vec4(light::shade_surface(colour, in.world, normalize(in.normal), pile, kind == GLOSS), 1.0) * visibility;
#endif
}
