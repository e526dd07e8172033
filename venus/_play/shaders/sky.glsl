#ifdef VERTEX
layout(location = 0) in vec2 corner;
uniform mat4 rays;
out vec3 ray;

void main() {
    gl_Position = vec4(corner * 2.0 - 1.0, 1.0, 1.0);
    ray = (rays * gl_Position).xyz;
}
#else
#include "atmosphere.glsl"
in vec3 ray;
out vec4 result;

void main() {
    // Less than one level of noise hides the bands of a slow gradient.
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    result = vec4(sky(normalize(ray)) + noise * 0.9 / 255.0, 1.0);
}
#endif
