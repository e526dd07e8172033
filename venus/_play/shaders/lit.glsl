#include "atmosphere.glsl"

#ifdef VERTEX
#include "instance.glsl"
out vec3 place;
out vec3 facing;
out vec4 texel;
out vec4 paint;
flat out vec3 own_glow;

void main() {
    place = placed();
    // The cofactors keep a normal upright under any scale or shear, and the determinant's sign undoes a mirror.
    mat3 cofactors = mat3(cross(row_y.xyz, row_z.xyz), cross(row_z.xyz, row_x.xyz), cross(row_x.xyz, row_y.xyz));
    facing = normalize(posed_normal * cofactors) * (dot(row_x.xyz, cofactors[0]) < 0.0 ? -1.0 : 1.0);
#ifdef POSED
    if (normal == vec3(0.0)) facing = normal;
#endif
    texel = uv * tiling.xyxy;
    own_glow = to_linear(emissive);
    paint = vec4(color.rgb * to_linear(tint.rgb), color.a * min(tint.a, 1.0));
    gl_Position = view_projection * vec4(place, 1.0);
}
#else
in vec3 place;
in vec3 facing;
in vec4 texel;
in vec4 paint;
flat in vec3 own_glow;
out vec4 result;

uniform sampler2D picture;
uniform int textured;
uniform float cutoff;
uniform int blended;
uniform vec3 glow;
uniform sampler2D glow_picture;
uniform int glow_textured;
uniform int unlit;
uniform vec3 ambient;
uniform int suns;
uniform vec3 sun_directions[4];
uniform vec3 sun_colors[4];
uniform int lamps;
uniform vec4 lamp_places[16];
uniform vec3 lamp_colors[16];
// With the direction to a lamp, each gives 0 at the edge of its cone, and 1 or more where it is at full strength.
uniform vec4 lamp_cones[16];
uniform sampler2DShadow shadows;
uniform mat4 shadow_matrix;
uniform float shadow_texel;

float sunlit(vec3 n) {
    // Stepping off the surface keeps it from shading itself.
    vec3 at = (shadow_matrix * vec4(place + (n * 2.0 + sun_directions[0]) * shadow_texel, 1.0)).xyz;
    float edge = smoothstep(0.9, 1.0, max(max(abs(at.x), abs(at.y)), at.z));
    float lit = 1.0;
    if (edge < 1.0 && dot(n, sun_directions[0]) > 0.0) {
        vec3 apart = vec3(0.7, 0.35, 0.0) / float(textureSize(shadows, 0).x);
        at = at * 0.5 + 0.5;
        vec3 across = vec3(-apart.y, apart.x, 0.0);
        lit = textureLod(shadows, at + apart, 0.0) + textureLod(shadows, at - apart, 0.0);
        lit = (lit + textureLod(shadows, at + across, 0.0) + textureLod(shadows, at - across, 0.0)) / 4.0;
    }
    return mix(lit, 1.0, edge);
}

vec3 shade(vec3 albedo, vec3 n, vec3 to_eye, vec3 to_light) {
    // Close to the 40th power of the cosine, and far cheaper for a software driver.
    float highlight = max(1.0 - 8.0 * (1.0 - dot(n, normalize(to_light + to_eye))), 0.0);
    highlight *= highlight;
    highlight *= highlight;
    return (albedo + 0.1 * highlight) * max(dot(n, to_light), 0.0);
}

vec3 lit(vec3 albedo, vec3 emitted, vec3 n, vec3 to_eye) {
    vec3 light = emitted + albedo * mix(ambient.ggg * vec3(0.5, 0.44, 0.38), ambient, n.y * 0.5 + 0.5);
    float open = sunlit(n);
    for (int i = 0; i < suns; i++) {
        light += sun_colors[i] * shade(albedo, n, to_eye, sun_directions[i]) * (i == 0 ? open : 1.0);
    }
    for (int i = 0; i < lamps; i++) {
        vec3 to_lamp = lamp_places[i].xyz - place;
        float reach = max(length(to_lamp), 1e-6), left = max(1.0 - reach / lamp_places[i].w, 0.0);
        float cone = clamp(dot(lamp_cones[i], vec4(to_lamp / reach, 1.0)), 0.0, 1.0);
        light += lamp_colors[i] * (cone * cone * left * left * max(dot(n, to_lamp), 0.0) / reach) * albedo;
    }

    // Bright light rolls off instead of clipping.
    vec3 over = max(light - 0.8, 0.0);
    return min(light, 0.8) + 0.2 * over / (over + 0.2);
}

void main() {
    vec3 outward = facing;
#ifdef POSED
    // A model with no normals has flat faces, however they have moved.
    vec3 across = cross(normalize(dFdx(place)), normalize(dFdy(place)));
    if (facing == vec3(0.0)) outward = across;
#endif
    vec4 surface = paint;
    if (textured != 0) {
        vec4 sampled = texture(picture, texel.xy);
        surface *= vec4(to_linear(sampled.rgb), sampled.a);
    }
    vec3 emitted = glow;
    if (glow_textured != 0) emitted *= to_linear(texture(glow_picture, texel.zw).rgb);
    if (surface.a < cutoff) discard;

    vec4 seen = sight(place);
    vec3 light = surface.rgb + own_glow;
    if (unlit == 0) light = lit(surface.rgb, emitted + own_glow, normalize(outward), -seen.xyz);
    result = vec4(mix(to_screen(light), sky(seen.xyz), seen.w), 1.0) * (blended != 0 ? surface.a : 1.0);
}
#endif
