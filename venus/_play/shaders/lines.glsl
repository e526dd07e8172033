// Each instance is a segment, drawn as a thin ribbon.
#ifdef VERTEX
layout(location = 0) in vec2 corner;
layout(location = 1) in vec3 start;
layout(location = 2) in vec3 end;
layout(location = 3) in vec4 color;
uniform mat4 view_projection;
uniform vec2 screen;
flat out vec4 paint;

void main() {
    vec4 a = view_projection * vec4(start, 1.0), b = view_projection * vec4(end, 1.0);
    // An end behind the near plane is moved onto it.
    float ahead_a = a.z + a.w, ahead_b = b.z + b.w;
    vec4 crossing = mix(a, b, ahead_a / (ahead_a - ahead_b));
    if (ahead_a < 0.0 && ahead_b > 0.0) a = crossing;
    if (ahead_b < 0.0 && ahead_a > 0.0) b = crossing;
    vec2 along = normalize((b.xy / b.w - a.xy / a.w) * screen);
    gl_Position = corner.x < 0.5 ? a : b;
    gl_Position.xy += vec2(-along.y, along.x) * (corner.y - 0.5) * 3.0 / screen * gl_Position.w;
    paint = color;
}
#else
flat in vec4 paint;
out vec4 result;

void main() {
    result = paint;
}
#endif
