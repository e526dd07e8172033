// Rectangles on the screen: rounded panels, pictures and glyphs.
#ifdef VERTEX
layout(location = 0) in vec2 corner;
layout(location = 1) in vec4 rect;
layout(location = 2) in vec4 source;
layout(location = 3) in vec4 color;
layout(location = 4) in vec4 clip;
layout(location = 5) in vec2 radius_and_kind;
uniform vec2 screen;
out vec2 offset;
out vec2 texel;
flat out vec4 paint;
flat out vec4 form;

void main() {
    // Cutting the rectangle here lets items with different clips share a draw call.
    vec2 at = clamp(rect.xy + corner * rect.zw, clip.xy, clip.xy + clip.zw);
    offset = at - rect.xy - rect.zw / 2.0;
    texel = source.xy + (at - rect.xy) / rect.zw * source.zw;
    paint = clamp(color, 0.0, 1.0);
    paint.rgb *= paint.a;
    form = vec4(rect.zw / 2.0, radius_and_kind);
    gl_Position = vec4((at / screen * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
#else
in vec2 offset;
in vec2 texel;
flat in vec4 paint;
flat in vec4 form;
uniform sampler2D picture;
uniform sampler2D glyphs;
out vec4 result;

void main() {
    if (form.w > 1.5) {
        result = paint * textureLod(glyphs, texel, 0.0).r;
    } else if (form.w > 0.5) {
        result = paint * texture(picture, texel);
    } else {
        float radius = min(form.z, min(form.x, form.y));
        vec2 beyond = abs(offset) - form.xy + radius;
        result = paint * (min(beyond.x, beyond.y) > 0.0 ? clamp(radius - length(beyond) + 0.5, 0.0, 1.0) : 1.0);
    }
}
#endif
