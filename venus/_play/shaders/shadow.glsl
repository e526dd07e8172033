#ifdef VERTEX
#include "instance.glsl"

void main() {
    gl_Position = view_projection * vec4(placed(), 1.0);
}
#else
void main() {}
#endif
