// The sky, which is also the color of the fog. Light is added up in linear space.
uniform vec3 eye;
uniform vec3 background;

vec3 to_linear(vec3 color) { return pow(max(color, 0.0), vec3(2.2)); }
vec3 to_screen(vec3 color) { return pow(max(color, 0.0), vec3(1.0 / 2.2)); }

// In screen colors. The haze is in proportion to the background, so that a black sky is black.
vec3 sky(vec3 direction) {
    float brightest = max(background.r, max(background.g, background.b));
    vec3 haze = mix(background, vec3(min(brightest * 1.1, 1.0)), 0.55);
    float height = 1.0 - abs(direction.y);
    return mix(direction.y > 0.0 ? background : mix(background, haze, 0.4) * 0.85, haze, height * height * height);
}
