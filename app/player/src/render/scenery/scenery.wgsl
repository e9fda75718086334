// Shades the quads of the mat's scenery. Lengths are in mat widths. The first texture is the mat,
// and the second is the atlas of `atlas.rs`.
//
// The tag holds, from its lowest bit: the cell (6 bits), the kind (3), the opacity (7) and the
// phase (16).

#import picnic::bindings::{Instance, first_texture, second_texture, texture_sampler, transform_normal, transform_point}
#import picnic::light
#import picnic::stage

// The values of `QuadKind`.
const PATCH: u32 = 0u;
const WATER: u32 = 1u;
const RIPPLE: u32 = 2u;
const FACE: u32 = 3u;
const BACKING: u32 = 4u;
const COVER: u32 = 5u;

const CELL_SIDE: f32 = 64.0;
const GRID_SIDE: u32 = 8u;
const ATLAS_SIZE: vec2<f32> = vec2(512.0, 513.0);
const MARGIN: f32 = 0.016;
const BORDER_WIDTH: f32 = 0.003;

// Colours are linear RGB.
const PAPER_COLOUR: vec3<f32> = vec3(1.0, 0.97, 0.9);
const CARDBOARD_COLOUR: vec3<f32> = vec3(0.42, 0.25, 0.12);
const FOAM_COLOUR: vec3<f32> = vec3(0.85, 0.98, 1.0);
const INK_COLOUR: vec3<f32> = vec3(0.03, 0.015, 0.012);

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    // From (0, 0) at the quad's top left to (1, 1).
    @location(0) fraction: vec2<f32>,
    @location(1) world: vec3<f32>,
    @location(2) @interpolate(flat, either) tag: u32,
    @location(3) mask_point: vec3<f32>,
    @location(4) normal: vec3<f32>,
}

@vertex
fn vertex(@location(0) position: vec3<f32>, instance: Instance) -> Fragment {
    let world = transform_point(instance, position);
    let projected = stage::project_vertex(world);
    let normal = transform_normal(instance, vec3(0.0, 0.0, 1.0));
    return Fragment(projected.clip, 0.5 + position.xy * vec2(1.0, -1.0), world, instance.tag, projected.mask_point, normal);
}

// Returns the mat's texture coordinates that are stored in `column` of the atlas's last row.
fn load_corner(column: u32) -> vec2<f32> {
    let texel = textureLoad(second_texture, vec2(column, 512u), 0);
    return (texel.xz * 256.0 + texel.yw) / 257.0 * 3.0 - 1.0;
}

// Returns the brightness of two circles that expand to a `radius` of 1 as `phase` goes from 0 to 1.
fn shade_ripple(radius: f32, phase: f32, line_width: f32) -> f32 {
    let front = sqrt(phase) * 0.92;
    let to_circles = min(abs(radius - front), abs(radius - 0.62 * front) + 0.3 * line_width);
    return (1.0 - smoothstep(0.4 * line_width, line_width, to_circles)) * (1.0 - phase * phase) * smoothstep(0.0, 0.1, phase);
}

// Each cell of a grid has one ripple. All frequencies are whole numbers, so `phase` can wrap.
fn shade_water(point: vec2<f32>, phase: f32) -> f32 {
    var brightness = 0.0;
    for (var layer = 0.0; layer < 2.0; layer += 1.0) {
        let position = point / 0.085 + 0.5 * layer;
        let offset = fract(dot(floor(position), vec2(0.7549, 0.5698)) + 0.41 * layer);
        let age = fract(3.0 * phase + offset) * 1.6;
        brightness += 0.6 * shade_ripple(2.0 * length(fract(position) - 0.5), min(age, 1.0), 0.075);
    }
    let angle = 6.2831853 * phase;
    let swell = sin(130.0 * point.y + 2.0 * sin(55.0 * point.x + 2.0 * angle) - 4.0 * angle);
    return brightness + 0.09 * smoothstep(0.2, 1.0, swell);
}

fn shade_eye(point: vec2<f32>, pixel_size: f32) -> vec4<f32> {
    let highlight = min(distance(point, vec2(0.28, -0.34)) - 0.3, distance(point, vec2(-0.3, 0.36)) - 0.13);
    let colour = mix(INK_COLOUR, PAPER_COLOUR, saturate(0.5 - highlight / pixel_size));
    return vec4(colour, saturate((1.0 - length(point)) / pixel_size));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let cell = in.tag & 63u;
    let kind = (in.tag >> 6u) & 7u;
    let opacity = f32((in.tag >> 9u) & 127u) / 127.0;
    let phase = f32(in.tag >> 16u) / 65535.0;

    let cell_origin = vec2<f32>(vec2(cell % GRID_SIDE, cell / GRID_SIDE)) * CELL_SIDE + 0.5;
    let texel = textureSampleLevel(second_texture, texture_sampler, (cell_origin + in.fraction * (CELL_SIDE - 1.0)) / ATLAS_SIZE, 0.0);
    let to_outline = (2.0 * texel.a - 1.0) * MARGIN;
    let uv = mix(load_corner(2u * cell), load_corner(2u * cell + 1u), in.fraction);
    // An outline may complete a figure that the mat's edge cuts off.
    let mirrored_uv = 1.0 - abs(1.0 - abs(uv));
    let centred = 2.0 * in.fraction - 1.0;
    // Derivatives are undefined inside the branches.
    let picture = textureSampleBias(first_texture, texture_sampler, mirrored_uv, -0.5).rgb;
    let pixel_size = max(0.8 * fwidth(to_outline), 1e-5);
    let centred_pixel_size = fwidth(centred.x) + 1e-5;

    let is_on_mat = f32(all(uv == saturate(uv)));
    let silhouette = saturate(0.5 - (to_outline - BORDER_WIDTH) / pixel_size);
#ifdef SHADOW_CASTER
    return stage::encode_caster(in.world, silhouette * opacity);
#else
    let inpainted = pow(texel.rgb, vec3(2.2));
    let visible_opacity = opacity * stage::compute_visibility(in.mask_point);
    var colour: vec4<f32>;
    if kind == PATCH {
        // A patch is darker than the print, so that an error in the estimate looks like a shadow.
        let coverage = is_on_mat * (1.0 - smoothstep(0.003, 0.008, to_outline));
        return vec4(0.94 * light::shade_print(inpainted), coverage * visible_opacity);
    } else if kind == WATER {
        colour = vec4(FOAM_COLOUR, is_on_mat * shade_water(in.world.xz, phase) * (1.0 - smoothstep(-0.008, 0.0, to_outline)));
    } else if kind == RIPPLE {
        colour = vec4(FOAM_COLOUR, 0.8 * shade_ripple(length(centred), phase, 0.07));
    } else if kind == FACE {
        colour = vec4(mix(PAPER_COLOUR, picture, saturate(0.5 - to_outline / pixel_size)), silhouette);
    } else if kind == BACKING {
        colour = vec4(CARDBOARD_COLOUR, silhouette);
    } else if kind == COVER {
        colour = vec4(inpainted, 1.0 - smoothstep(0.002, 0.004, to_outline));
    } else {
        colour = shade_eye(centred, centred_pixel_size);
    }
    // A face writes depth, which its transparent surroundings must not.
    if colour.a * opacity < 0.01 {
        discard;
    }
    return vec4(light::shade_card(colour.rgb, in.world, in.normal), saturate(colour.a) * visible_opacity);
#endif
}
