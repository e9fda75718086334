// The lighting models: the room's light for the stage, and a fixed light for the UI. Colours are
// linear RGB, and directions are unit vectors.

#define_import_path picnic::light

#import picnic::bindings::{ColourResponse, get_camera_position, view}
#import picnic::stage

const LUMA_WEIGHTS: vec3<f32> = vec3(0.299, 0.587, 0.114);
// The sizes of the pile's tufts and of its fibres, in mat widths.
const TUFT_SIZE: f32 = 0.0075;
const FIBRE_SIZE: f32 = 0.0028;

// Blends `colour` toward sepia by `strength`, for flashbacks.
fn apply_sepia(colour: vec3<f32>, strength: f32) -> vec3<f32> {
    return mix(colour, dot(colour, vec3(0.3, 0.55, 0.15)) * vec3(1.3, 0.86, 0.47), strength);
}

fn apply_response(colour: vec3<f32>, response: ColourResponse) -> vec3<f32> {
    let srgb = pow(max(colour, vec3(1e-5)), vec3(1.0 / 2.2));
    let tone = mix(vec3(dot(srgb, LUMA_WEIGHTS)), srgb, response.saturation);
    let displayed = mix(response.black_level, response.white_level, tone);
    return apply_sepia(pow(max(displayed, vec3(1e-5)), vec3(2.2)), view.lighting.sepia);
}

// A toy that is close to the camera, such as a prop that leaves the tray, keeps the fixed light.
fn compute_room_weight(world: vec3<f32>) -> f32 {
    return view.lighting.room_weight * smoothstep(0.22, 0.34, distance(world, get_camera_position()));
}

// Returns `colour` as the camera shows it on the printed mat.
fn shade_print(colour: vec3<f32>) -> vec3<f32> {
    return apply_response(colour, view.lighting.print_response);
}

// Shades a surface whose brightness does not depend on its direction.
fn shade_unlit(colour: vec3<f32>, world: vec3<f32>) -> vec3<f32> {
    return mix(colour, apply_response(0.86 * colour, view.lighting.toy_response), compute_room_weight(world));
}

// Shades either side of a flat piece of scenery, which looks halfway between a toy and the print.
fn shade_card(colour: vec3<f32>, world: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
    let facing_normal = normal * sign(dot(normal, get_camera_position() - world));
    let direct = saturate(0.3 + 0.7 * dot(facing_normal, view.lighting.direction)) * stage::compute_light_fraction(world, facing_normal);
    let lit_colour = colour * (0.62 + 0.45 * direct);
    return mix(apply_response(lit_colour, view.lighting.toy_response), shade_print(lit_colour), 0.5);
}

fn hash_point(point: vec3<f32>) -> vec3<f32> {
    var state = fract(point * vec3(0.1031, 0.103, 0.0973));
    state += dot(state, state.yxz + 33.33);
    return fract((state.xxy + state.yxx) * state.zyx) - 0.5;
}

// Returns smooth noise from -0.5 to 0.5, interpolated between the corners of a tetrahedral grid.
fn sample_noise(point: vec3<f32>) -> vec3<f32> {
    let skewed = point + dot(point, vec3(1.0 / 3.0));
    let cell = floor(skewed);
    let offset = skewed - cell;
    let order = step(offset.yzx, offset);
    let second = min(order, 1.0 - order.zxy);
    let third = max(order, 1.0 - order.zxy);
    let high = max(offset.x, max(offset.y, offset.z));
    let low = min(offset.x, min(offset.y, offset.z));
    let middle = offset.x + offset.y + offset.z - high - low;
    return hash_point(cell) * (1.0 - high) + hash_point(cell + second) * (high - middle) + hash_point(cell + third) * (middle - low) + hash_point(cell + 1.0) * low;
}

// Returns the direction in which plush leans at `point`. Detail near `pixel_size` fades out, since it
// would shimmer.
fn sample_pile(point: vec3<f32>, pixel_size: f32) -> vec3<f32> {
    if view.has_fur == 0u || view.lighting.room_weight == 0.0 {
        return vec3(0.0);
    }
    let tufts = sample_noise(point / TUFT_SIZE + 40.0) * (1.0 - smoothstep(0.5, 1.5, pixel_size / TUFT_SIZE));
    let fibres = sample_noise(point / FIBRE_SIZE + 90.0) * (1.0 - smoothstep(0.5, 1.5, pixel_size / FIBRE_SIZE));
    return 0.6 * tufts + fibres;
}

fn shade_in_fixed_light(colour: vec3<f32>, normal: vec3<f32>, to_camera: vec3<f32>, is_glossy: bool) -> vec3<f32> {
    // The key light is above and left of the camera, so a face is lit from every viewpoint.
    let light_direction = normalize(vec3(0.0, 0.5, 0.0) + (view.world_from_view * vec4(-0.5, 0.3, 0.7, 0.0)).xyz);
    let diffuse = smoothstep(-0.35, 1.0, dot(normal, light_direction));
    // The shadow colour is warmer and more saturated than the lit colour, as on fleece.
    let shadow_colour = colour * mix(vec3(0.5, 0.38, 0.4), sqrt(colour) * 0.55, 0.45);
    let rim = 1.0 - saturate(dot(normal, to_camera));
    var result = mix(shadow_colour, colour * vec3(1.07, 1.04, 1.0), diffuse);
    if is_glossy {
        result += 0.65 * smoothstep(0.965, 0.992, dot(normal, normalize(light_direction + to_camera)));
    } else {
        result += mix(colour, vec3(1.0, 0.9, 0.75), 0.3) * rim * rim * rim * (0.22 + 0.3 * normal.y);
    }
    return result;
}

fn shade_in_room_light(colour: vec3<f32>, world: vec3<f32>, smooth_normal: vec3<f32>, to_camera: vec3<f32>, pile: vec3<f32>, is_glossy: bool) -> vec3<f32> {
    let normal = normalize(smooth_normal + 0.38 * pile);
    // A light near the camera's direction would flatten the toys, so it is moved aside.
    let to_light = normalize(view.lighting.direction - 0.4 * to_camera + vec3(0.0, 0.1, 0.0));
    let light_fraction = stage::compute_light_fraction(world, smooth_normal);
    let facing = saturate(dot(normal, to_camera));
    let rim = pow(1.0 - facing, 3.0);
    let wrap = select(0.2, 0.05, is_glossy);
    let direct = saturate((dot(normal, to_light) + wrap) / (1.0 + wrap)) * light_fraction;
    // The table blocks the room's light from what is low and faces down, and so does a caster above.
    let openness = mix(0.45 + 0.45 * smooth_normal.y, 1.0, smoothstep(0.0, 0.08, world.y)) * (0.72 + 0.28 * light_fraction);
    let ambient = mix(0.03 + 0.2 * view.lighting.bounce_colour, vec3(0.25), 0.5 + 0.5 * normal.y) * openness;
    // The fill light comes from the camera, so that a face is never dark.
    var result = colour * (0.86 * direct + ambient + 0.24 * facing * facing * openness);
    if is_glossy {
        let alignment = saturate(dot(normal, normalize(to_light + to_camera)));
        result += light_fraction * (1.3 * smoothstep(0.975, 0.993, alignment) + 0.12 * pow(alignment, 24.0)) + (0.04 + 0.7 * rim) * ambient;
    } else {
        let sheen = mix(colour, sqrt(colour), 0.7) * (0.04 + rim) * (0.65 * direct + 0.4 * ambient);
        result = result * (1.0 + 0.42 * pile.x) + sheen * (1.0 + 1.5 * pile.y);
    }
    // Highlights roll off as a camera's do.
    let excess = max(result - 0.7, vec3(0.0));
    result += excess / (1.0 + excess / 0.36) - excess;
    return apply_response(result, view.lighting.toy_response);
}

// Shades plastic if `is_glossy`, and otherwise cloth whose pile leans toward `pile`.
fn shade_surface(colour: vec3<f32>, world: vec3<f32>, normal: vec3<f32>, pile: vec3<f32>, is_glossy: bool) -> vec3<f32> {
    let to_camera = normalize(get_camera_position() - world);
    let room_weight = compute_room_weight(world);
    var result = vec3(0.0);
    if room_weight > 0.0 {
        result = room_weight * shade_in_room_light(colour, world, normal, to_camera, pile, is_glossy);
    }
    if room_weight < 1.0 {
        result += (1.0 - room_weight) * shade_in_fixed_light(colour, normal, to_camera, is_glossy);
    }
    return result;
}
