// Apart from `shadow.glsl`, since a shader that can discard is slower even when it does not.
#ifdef VERTEX
#include "instance.glsl"
out vec2 texel;
out float opacity;

void main() {
    texel = uv.xy * tiling;
    opacity = color.a;
    gl_Position = view_projection * vec4(placed(), 1.0);
}
#else
in vec2 texel;
in float opacity;
uniform sampler2D picture;
uniform float cutoff;

void main() {
    if (opacity * texture(picture, texel).a < cutoff) discard;
}
#endif
