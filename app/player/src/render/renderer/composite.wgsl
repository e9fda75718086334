// Blends the stage's premultiplied layer over the camera frame, with that frame's blur and grain.

#import picnic::bindings::{pass_texture, view}
#import picnic::fullscreen::{Fragment, create_vertex, rotate_by_golden_angle, sample_input}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Fragment {
    return create_vertex(index);
}

// Returns two independent values from 0 to 1.
fn hash_cell(cell: vec2<u32>, seed: u32) -> vec2<f32> {
    var state = (cell.x * 1597334677u) ^ (cell.y * 3812015801u) ^ (seed * 2798796415u);
    state = (state ^ (state >> 15u)) * 2246822519u;
    state = (state ^ (state >> 13u)) * 3266489917u;
    return vec2(f32(state >> 16u), f32((state >> 4u) & 4095u) * 16.0) / 65535.0;
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let size = vec2<f32>(textureDimensions(pass_texture));
    let settings = view.composite;
    let centred = 2.0 * in.uv - 1.0;
    // These are in pixels.
    let streak = (settings.streak + settings.streak_change_x * centred.x + settings.streak_change_y * centred.y) * size.y;
    let sigma = settings.blur_sigma * size.y;

    // Four diagonal taps find an edge, and two more smooth its steps along it, as FXAA does.
    let offset = vec2(0.5, -0.5) / size.xy;
    let top_right = sample_input(in.uv + offset);
    let bottom_left = sample_input(in.uv - offset);
    let top_left = sample_input(in.uv - abs(offset));
    let bottom_right = sample_input(in.uv + abs(offset));
    let weights = vec4(0.6, 1.0, 0.3, -2.0);
    let rising = dot(top_right - bottom_left, weights);
    let falling = dot(bottom_right - top_left, weights);
    let tangent = vec2(rising - falling, rising + falling);
    let edge_step = tangent / (length(tangent) + 0.15);

    let reach = 2.0 * sigma + 0.5 * length(streak);
    var colour = vec4(0.0);
    if reach < 1.2 || view.blur_tap_count == 0u {
        let along_edge = sample_input(in.uv + 0.7 * edge_step / size) + sample_input(in.uv - 0.7 * edge_step / size);
        colour = mix(along_edge / 2.0, (top_right + bottom_left + top_left + bottom_right) / 4.0, saturate(0.15 + 0.6 * reach));
    } else {
        // Opposite taps keep the kernel centred. Bilinear taps and the edge's smoothing add a variance
        // of their own.
        let pair_count = view.blur_tap_count / 2u;
        let disc_radius = 2.0 * sqrt(max(sigma * sigma - 0.4, 0.1));
        let jitter = fract(dot(in.clip.xy, vec2(0.7548777, 0.5698403)));
        var direction = vec2(1.0, 0.0);
        for (var index = 0u; index < pair_count; index++) {
            let radius = disc_radius * sqrt((f32(index) + 0.5) / f32(pair_count));
            let time = (f32(pair_count - index) - jitter) / f32(2u * pair_count);
            let tap_offset = (direction * radius + (streak + 1.5 * edge_step * sign(dot(edge_step, streak) + 1e-6)) * time) / size;
            colour += sample_input(in.uv + tap_offset) + sample_input(in.uv - tap_offset);
            direction = rotate_by_golden_angle(direction);
        }
        colour /= f32(2u * pair_count);
    }

    // The difference of two uniform values has a variance of 1/6. A square root stands in for sRGB.
    let cell = vec2<u32>(in.clip.xy / max(settings.grain_size * size.y, 1.0));
    let random = hash_cell(cell, settings.grain_seed);
    let grain = (random.x - random.y) * 2.45 * settings.grain_sigma;
    let grainy_colour = colour.rgb + 2.0 * grain * sqrt(colour.rgb * colour.a);
    return vec4(max(grainy_colour, vec3(0.0)), colour.a) * settings.opacity;
}
