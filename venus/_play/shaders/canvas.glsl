// Rectangles on the screen: rounded panels, pictures in nine slices, and glyphs.
const int PANEL = 0, PICTURE = 1, GLYPH = 2;

#ifdef VERTEX
layout(location = 0) in vec2 corner;
layout(location = 1) in vec4 rect;
// A glyph's box in the atlas, or a picture's four borders as shares of it.
layout(location = 2) in vec4 source;
layout(location = 3) in vec4 color;
layout(location = 4) in vec4 clip;
// A panel's radius, or a picture's four borders on the screen.
layout(location = 5) in vec4 shape;
layout(location = 6) in vec4 pivot_angle_and_kind;
uniform vec2 screen;
out vec2 offset;
out vec2 at;
flat out vec4 paint, box, form, bounds;
flat out vec2 size;
flat out int kind, is_smooth;

void main() {
    vec2 pivot = pivot_angle_and_kind.xy;
    float angle = pivot_angle_and_kind.z;
    kind = int(pivot_angle_and_kind.w);
    // Upright squares keep hard edges, so that two which touch leave no seam.
    is_smooth = int(kind != GLYPH && (angle != 0.0 || (kind == PANEL && shape.x > 0.0)));
    at = rect.xy + corner * rect.zw + (corner * 2.0 - 1.0) * float(is_smooth);
    // Clipping in the shader lets items with different clips share a draw call.
    bounds = vec4(clip.xy, clip.xy + clip.zw);
    if (angle == 0.0) {
        at = clamp(at, bounds.xy, bounds.zw);
        bounds += vec4(-1.0, -1.0, 1.0, 1.0);
    }
    offset = at - rect.xy;
    if (angle != 0.0) at = pivot + mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * (at - pivot);
    paint = clamp(color, 0.0, 1.0);
    paint.rgb *= paint.a;
    box = source;
    form = shape;
    size = rect.zw;
    gl_Position = vec4((at / screen * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
#else
in vec2 offset;
in vec2 at;
flat in vec4 paint, box, form, bounds;
flat in vec2 size;
flat in int kind, is_smooth;
uniform sampler2D picture;
uniform sampler2D glyphs;
// Clips that are turned about their centres, each with the direction of its width.
uniform int turned_count;
uniform vec4 turned_rects[16];
uniform vec2 turned_axes[16];
out vec4 result;

// Along one axis: where a place in the rectangle lies in the picture, and how fast that changes.
vec2 sliced(float place, float extent, vec2 borders, vec2 shares, float texels) {
    vec2 from = vec2(borders.x, extent - borders.y), to = vec2(shares.x, 1.0 - shares.y);
    if (place < from.x && borders.x > 0.0) {
        from = vec2(0.0, from.x);
        to = vec2(0.0, to.x);
    } else if (place > from.y && borders.y > 0.0) {
        from = vec2(from.y, extent);
        to = vec2(to.y, 1.0);
    }
    float rate = (to.y - to.x) / max(from.y - from.x, 1e-6);
    // Half a texel from its ends, a stretched slice takes no color from the next.
    float inset = min(0.5 / texels, (to.y - to.x) / 2.0);
    return vec2(clamp(to.x + (place - from.x) * rate, to.x + inset, to.y - inset), rate);
}

void main() {
    if (any(lessThan(at, bounds.xy)) || any(greaterThanEqual(at, bounds.zw))) discard;
    result = paint;
    for (int i = 0; i < turned_count; i++) {
        vec2 reach = turned_rects[i].zw / 2.0, way = at - turned_rects[i].xy - reach, axis = turned_axes[i];
        vec2 inside = reach - abs(vec2(dot(way, axis), dot(way, vec2(-axis.y, axis.x))));
        result *= clamp(0.5 + min(inside.x, inside.y), 0.0, 1.0);
    }
    if (kind == GLYPH) {
        result *= textureLod(glyphs, box.xy + offset / size * box.zw, 0.0).r;
    } else if (kind == PICTURE) {
        vec2 texels = vec2(textureSize(picture, 0));
        vec2 u = sliced(offset.x, size.x, form.xz, box.xz, texels.x);
        vec2 v = sliced(offset.y, size.y, form.yw, box.yw, texels.y);
        result *= textureGrad(picture, vec2(u.x, v.x), vec2(u.y, 0.0), vec2(0.0, v.y));
    }
    if (is_smooth == 1) {
        float radius = kind == PANEL ? min(form.x, min(size.x, size.y) / 2.0) : 0.0;
        vec2 beyond = max(-offset, offset - size) + radius;
        float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - radius;
        result *= clamp(0.5 - outside, 0.0, min(min(size.x, size.y), 1.0));
    }
}
#endif
