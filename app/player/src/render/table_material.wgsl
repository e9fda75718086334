// Shows the virtual table along the camera's ray through each fragment. Lengths are in mat widths.
// The first texture is the mat, and the second is the whole table top.
//
// parameters[0]: the mat's height over its width; the saturation.

#import picnic::bindings::{Instance, first_texture, get_camera_position, parameters, project_point, second_texture, texture_sampler, transform_point}
#import picnic::light

const TAU: f32 = 6.2831853;
const TABLE_HALF_SIZE: f32 = 1.8;
const TABLE_CORNER_RADIUS: f32 = 0.5;
const TABLE_HEIGHT: f32 = 2.2;
const PAPER_MARGIN: f32 = 0.02;

// Colours are linear RGB.
const PAPER_COLOUR: vec3<f32> = vec3(0.98, 0.96, 0.91);
const SHADOW_COLOUR: vec3<f32> = vec3(0.06, 0.023, 0.009);
const HAZE_COLOUR: vec3<f32> = vec3(0.86, 0.93, 0.92);
const SKY_COLOUR: vec3<f32> = vec3(0.13, 0.45, 0.92);
const GRASS_COLOUR: vec3<f32> = vec3(0.24, 0.52, 0.11);
const FAR_GRASS_COLOUR: vec3<f32> = vec3(0.44, 0.69, 0.22);

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) ray: vec3<f32>,
}

@vertex
fn vertex(@location(0) position: vec3<f32>, instance: Instance) -> Fragment {
    let world = transform_point(instance, position);
    return Fragment(project_point(world), world - get_camera_position());
}

// Returns the fraction of a pixel that a shape covers, from the signed distance `to_edge`.
fn compute_coverage(to_edge: f32, pixel_size: f32) -> f32 {
    return saturate(0.5 - to_edge / pixel_size);
}

fn measure_rounded_box(point: vec2<f32>, half_size: vec2<f32>, radius: f32) -> f32 {
    let corner = abs(point) - half_size + radius;
    return length(max(corner, vec2(0.0))) + min(max(corner.x, corner.y), 0.0) - radius;
}

// Returns three pseudo-random numbers from 0 to 1 for an integer `cell`.
fn hash_cell(cell: vec2<f32>) -> vec3<f32> {
    let seeds = fract(cell.x * vec3(0.7549, 0.5698, 0.382) + cell.y * vec3(0.318, 0.671, 0.549) + 0.37);
    return fract(seeds * (seeds.yzx * 17.0 + 11.0));
}

// `angles` are the azimuth and the elevation. Each of `count` sectors has one cloud, whose centre is
// in the band of elevations from `band.x` to `band.y`.
fn add_clouds(colour: vec3<f32>, angles: vec2<f32>, count: f32, band: vec2<f32>, pixel_angle: f32) -> vec3<f32> {
    let sector = angles.x / TAU * count;
    let random = hash_cell(vec2(floor(sector), count));
    let elevation = mix(band.x, band.y, random.x);
    let sector_width = TAU / count * cos(elevation);
    let size = sector_width * mix(0.17, 0.26, random.y);
    let offset = vec2((fract(sector) - mix(0.36, 0.64, random.z)) * sector_width, angles.y - elevation) / size;
    let point = vec2(offset.x * sign(random.y - 0.5), offset.y);
    let to_puffs = min(distance(point, vec2(-0.25, 0.22)) - 0.52, distance(point, vec2(0.42, 0.12)) - 0.38);
    let to_cloud = min(to_puffs, measure_rounded_box(point + vec2(0.0, 0.08), vec2(1.15, 0.27), 0.27));
    let cloud_colour = mix(vec3(0.76, 0.86, 0.98), vec3(1.0), smoothstep(-0.35, 0.2, point.y));
    return mix(colour, cloud_colour, compute_coverage(to_cloud, 2.0 * pixel_angle / size));
}

fn shade_sky(direction: vec3<f32>, angles: vec2<f32>, pixel_angle: f32) -> vec3<f32> {
    var colour = mix(SKY_COLOUR, HAZE_COLOUR, exp(-4.5 * max(angles.y, 0.0)));
    let to_sun = distance(direction, vec3(-0.57, 0.44, -0.694));
    colour = mix(colour, vec3(1.0, 0.95, 0.7), 0.7 * exp(-9.0 * to_sun));
    colour = mix(colour, vec3(1.0, 0.85, 0.3), compute_coverage(to_sun - 0.06, 2.0 * pixel_angle));
    colour = add_clouds(colour, angles, 17.0, vec2(0.12, 0.26), pixel_angle);
    return add_clouds(colour, angles, 9.0, vec2(0.42, 0.8), pixel_angle);
}

// Returns the elevation of the near hills.
fn get_ridge_elevation(azimuth: f32) -> f32 {
    return -0.012 + 0.022 * sin(5.0 * azimuth + 2.4) + 0.012 * sin(11.0 * azimuth);
}

fn add_hills_and_trees(sky_colour: vec3<f32>, angles: vec2<f32>, pixel_angle: f32) -> vec3<f32> {
    let far_ridge = 0.04 + 0.028 * sin(4.0 * angles.x - 0.6) + 0.014 * sin(9.0 * angles.x + 1.0);
    var colour = mix(sky_colour, vec3(0.42, 0.68, 0.52), compute_coverage(angles.y - far_ridge, pixel_angle));

    let sector_width = TAU / 40.0;
    let sector = floor(angles.x / sector_width);
    let random = hash_cell(vec2(sector, 3.0));
    if random.z > 0.35 {
        let azimuth = (sector + mix(0.3, 0.7, random.x)) * sector_width;
        let size = mix(0.018, 0.034, random.y);
        let point = (angles - vec2(azimuth, get_ridge_elevation(azimuth))) / size;
        let to_trunk = measure_rounded_box(point, vec2(0.15, 0.9), 0.0);
        colour = mix(colour, vec3(0.26, 0.13, 0.06), compute_coverage(to_trunk, pixel_angle / size));
        let to_crown = min(distance(point, vec2(0.0, 1.7)) - 0.85, distance(vec2(abs(point.x), point.y), vec2(0.55, 1.15)) - 0.62);
        let crown_colour = mix(vec3(0.09, 0.33, 0.12), vec3(0.22, 0.53, 0.16), saturate(0.5 * point.y - 0.3 * point.x - 0.2));
        colour = mix(colour, crown_colour, compute_coverage(to_crown, pixel_angle / size));
    }
    return mix(colour, FAR_GRASS_COLOUR, compute_coverage(angles.y - get_ridge_elevation(angles.x), pixel_angle));
}

fn shade_meadow(direction: vec3<f32>, pixel_angle: f32) -> vec3<f32> {
    let camera = get_camera_position();
    let range = (camera.y + TABLE_HEIGHT) / -direction.y;
    let point = (camera.xz + direction.xz * range) / 0.8;
    let nearness = smoothstep(0.05, 0.4, -direction.y);
    let mottling = sin(0.9 * point.x + 1.5 * sin(0.7 * point.y)) * sin(0.8 * point.y);
    let grass_colour = mix(FAR_GRASS_COLOUR, GRASS_COLOUR * (1.0 + 0.1 * mottling), nearness);

    let random = hash_cell(floor(point));
    let offset = fract(point) - mix(vec2(0.2), vec2(0.8), random.xy);
    let radius = length(offset);
    let pixel_size = pixel_angle * range / -direction.y;
    let to_petals = radius - 0.11 - 0.03 * cos(5.0 * atan2(offset.y, offset.x + 1e-6));
    let petal_colour = select(vec3(1.0, 0.97, 0.9), vec3(1.0, 0.5, 0.62), random.z > 0.85);
    let flower_colour = mix(petal_colour, vec3(1.0, 0.68, 0.08), compute_coverage(radius - 0.045, pixel_size));
    let opacity = step(0.55, random.z) * smoothstep(0.08, 0.2, -direction.y);
    return mix(grass_colour, flower_colour, opacity * compute_coverage(to_petals, pixel_size));
}

fn shade_landscape(direction: vec3<f32>, pixel_angle: f32) -> vec3<f32> {
    if direction.y < -0.05 {
        return shade_meadow(direction, pixel_angle);
    }
    let angles = vec2(atan2(direction.x, -direction.z), asin(min(direction.y, 1.0)));
    return add_hills_and_trees(shade_sky(direction, angles, pixel_angle), angles, pixel_angle);
}

// `step_x` and `step_y` are the derivatives of `point` across the screen.
fn shade_table(point: vec2<f32>, step_x: vec2<f32>, step_y: vec2<f32>, to_table: f32) -> vec3<f32> {
    let wood_scale = 0.5 / TABLE_HALF_SIZE;
    var colour = textureSampleGrad(second_texture, texture_sampler, 0.5 + point * wood_scale, step_x * wood_scale, step_y * wood_scale).rgb;
    let lamp_offset = point - vec2(-0.2, 0.1);
    let lamp_falloff = dot(lamp_offset, lamp_offset) / (dot(lamp_offset, lamp_offset) + 2.2);
    colour = mix(colour, SHADOW_COLOUR, 0.33 * lamp_falloff + 0.3 * smoothstep(-0.06, 0.0, to_table));

    let size = vec2(1.0, parameters[0].x);
    let to_shadow = measure_rounded_box(point - vec2(0.002, 0.004), size / 2.0 + PAPER_MARGIN, 0.0);
    colour = mix(colour, SHADOW_COLOUR, 0.6 * (1.0 - smoothstep(-0.013, 0.011, to_shadow)));
    let pixel_sizes = abs(step_x) + abs(step_y);
    let to_edges = abs(point) - size / 2.0;
    let paper_coverage = saturate(0.5 - (to_edges - PAPER_MARGIN) / pixel_sizes);
    let image_coverage = saturate(0.5 - to_edges / pixel_sizes);
    // Smaller derivatives keep the picture sharp where there is no anisotropic filtering.
    let image_colour = textureSampleGrad(first_texture, texture_sampler, 0.5 + point / size, 0.7 * step_x / size, 0.7 * step_y / size).rgb;
    colour = mix(colour, PAPER_COLOUR, paper_coverage.x * paper_coverage.y);
    return mix(colour, image_colour, image_coverage.x * image_coverage.y);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let direction = normalize(in.ray);
    let camera = get_camera_position();
    // A ray above the horizon gets a point far beyond the table.
    let point = camera.xz + direction.xz * camera.y / max(-direction.y, 1e-3);
    let to_table = measure_rounded_box(point, vec2(TABLE_HALF_SIZE), TABLE_CORNER_RADIUS);
    // Derivatives are undefined inside the branches.
    let step_x = dpdx(point);
    let step_y = dpdy(point);
    let pixel_angle = length(dpdy(direction));
    let table_coverage = compute_coverage(to_table, fwidth(to_table) + 1e-6) * step(direction.y, -0.05);

    var colour = vec3(0.0);
    if table_coverage > 0.0 {
        colour = shade_table(point, step_x, step_y, to_table);
    }
    if table_coverage < 1.0 {
        colour = mix(shade_landscape(direction, pixel_angle), colour, table_coverage);
    }
    return vec4(light::apply_sepia(colour, 1.0 - parameters[0].y), 1.0);
}
