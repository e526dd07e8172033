// A vertex, then the rows of its instance's matrix, of which the last is not needed, and that instance's looks.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 uv; // The second pair is for a glow texture, and is there only with one.
layout(location = 3) in vec4 color;
layout(location = 4) in vec4 row_x;
layout(location = 5) in vec4 row_y;
layout(location = 6) in vec4 row_z;
layout(location = 8) in vec4 tint;
layout(location = 9) in vec3 emissive;
layout(location = 10) in vec2 tiling;
uniform mat4 view_projection;

#ifdef POSED
#include "pose.glsl"
#endif

// In the model's space, once the vertex is placed.
vec3 posed_normal;

vec3 placed() {
    vec3 point = position;
    posed_normal = normal;
#ifdef POSED
    pose(point, posed_normal);
#endif
    return vec4(point, 1.0) * mat3x4(row_x, row_y, row_z);
}
