// Shades a glTF surface like a plush toy part, without its pile.
//
// parameters[0]: the alpha cutoff; 1 if the surface is blended.

#import picnic::bindings::{Instance, first_texture, parameters, texture_sampler, transform_normal, transform_point}
#import picnic::light
#import picnic::stage

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) colour: vec4<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) world: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) colour: vec4<f32>,
    @location(4) mask_point: vec3<f32>,
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> Fragment {
    let world = transform_point(instance, in.position);
    let projected = stage::project_vertex(world);
    return Fragment(projected.clip, world, transform_normal(instance, in.normal), in.uv, in.colour, projected.mask_point);
}

@fragment
fn fragment(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let base_colour = in.colour * textureSample(first_texture, texture_sampler, in.uv);
#ifdef ALPHA_TEST
    if base_colour.a < parameters[0].x {
        discard;
    }
#endif
    let is_blended = parameters[0].y > 0.5;
    let opacity = select(1.0, base_colour.a, is_blended);
#ifdef SHADOW_CASTER
    return stage::encode_caster(in.world, opacity);
#else
    let normal = normalize(in.normal) * select(-1.0, 1.0, is_front);
    let colour = light::shade_surface(base_colour.rgb, in.world, normal, vec3(0.0), false);
    let visibility = stage::compute_visibility(in.mask_point);
    return vec4(colour * select(visibility, 1.0, is_blended), opacity * visibility);
#endif
}
