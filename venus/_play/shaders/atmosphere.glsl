// The sky, which is also the color of the fog. Light is added up in linear space.
uniform vec3 eye;
uniform vec3 background;
uniform float far;
// The direction of all rays of an orthographic camera, and otherwise zero.
uniform vec3 parallel;

vec3 to_linear(vec3 color) { return pow(max(color, 0.0), vec3(2.2)); }
vec3 to_screen(vec3 color) { return pow(max(color, 0.0), vec3(1.0 / 2.2)); }

// In screen colors. The haze is in proportion to the background, so that a black sky is black.
vec3 sky(vec3 direction) {
    if (parallel != vec3(0.0)) return background;
    float brightest = max(background.r, max(background.g, background.b));
    vec3 haze = mix(background, vec3(min(brightest * 1.1, 1.0)), 0.55);
    float height = 1.0 - abs(direction.y);
    return mix(direction.y > 0.0 ? background : mix(background, haze, 0.4) * 0.85, haze, height * height * height);
}

// The direction in which a place is seen, and the share of it that the fog hides.
vec4 sight(vec3 place) {
    vec3 ray = parallel == vec3(0.0) ? place - eye : parallel * dot(place - eye, parallel);
    float away = length(ray), depth = away / far;
    return vec4(ray / away, 1.0 - exp(-5.0 * depth * depth));
}
