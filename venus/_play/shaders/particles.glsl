// Each instance is a picture that faces the camera. Particles are not lit.
#include "atmosphere.glsl"

#ifdef VERTEX
layout(location = 0) in vec2 corner;
layout(location = 1) in vec3 centre;
layout(location = 2) in float size;
layout(location = 3) in vec4 color;
uniform mat4 view_projection;
uniform vec3 right;
uniform vec3 up;
uniform float tall;
uniform int additive;
out vec2 texel;
flat out vec4 paint;
flat out vec3 haze;

void main() {
    texel = vec2(corner.x, 1.0 - corner.y);
    vec4 seen = sight(centre);
    paint = vec4(color.rgb * (1.0 - seen.w), additive != 0 ? 0.0 : 1.0) * color.a;
    haze = sky(seen.xyz) * seen.w * paint.a;
    vec2 offset = (corner - 0.5) * vec2(size, size * tall);
    gl_Position = view_projection * vec4(centre + right * offset.x + up * offset.y, 1.0);
}
#else
in vec2 texel;
flat in vec4 paint;
flat in vec3 haze;
uniform sampler2D picture;
uniform int textured;
// The depth of the nearest transparent surface, and the side of it to draw: -1 is behind, 1 before, and 0 both.
uniform sampler2DShadow glass;
uniform int side;
out vec4 result;

void main() {
    // Both have their alpha multiplied in, so an alpha of 0 in the result adds its color to what is there.
    vec4 shape = textured != 0 ? texture(picture, texel) : vec4(1.0 - smoothstep(0.1, 0.5, distance(texel, vec2(0.5))));
    result = shape * paint + vec4(haze * shape.a, 0.0);
    if (side != 0) {
        float before = textureLod(glass, vec3(gl_FragCoord.xy / vec2(textureSize(glass, 0)), gl_FragCoord.z), 0.0);
        if ((before > 0.5) != (side > 0)) result = vec4(0.0);
    }
}
#endif
