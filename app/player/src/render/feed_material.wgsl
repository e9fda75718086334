// Shows an RGBA image, or a luma and a chroma image.
//
// parameters[0]: the opacity; 1 if the first texture is luma; the saturation.
// parameters[1..4]: the rows of the YUV-to-RGB matrix.

#import picnic::bindings::{Instance, first_texture, parameters, project_point, second_texture, texture_sampler, transform_point}
#import picnic::light

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
}

@vertex
fn vertex(@location(0) position: vec3<f32>, @location(2) uv: vec2<f32>, instance: Instance) -> Fragment {
    return Fragment(project_point(transform_point(instance, position)), uv);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    var colour = textureSampleLevel(first_texture, texture_sampler, in.uv, 0.0);
    if parameters[0].y > 0.5 {
        let yuv = vec4(colour.r, textureSampleLevel(second_texture, texture_sampler, in.uv, 0.0).rg, 1.0);
        let srgb = saturate(yuv * mat3x4(parameters[1], parameters[2], parameters[3]));
        let linear = select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb <= vec3(0.04045));
        colour = vec4(linear, 1.0);
    }
    return vec4(light::apply_sepia(colour.rgb, 1.0 - parameters[0].z), colour.a * parameters[0].x);
}
