in vec3 v_point;
flat in vec4 v_color;
flat in float v_width;
noperspective in vec2 v_place; // along the line in periods of its dashes, and across it in pixels

#ifdef FADING
uniform vec4 fade; // a centre, and the distance from it at which lines are gone
#endif

out vec4 pixel;

const float DASH_SHARE = 0.62;

void main() {
    float alpha = v_color.a * clamp(abs(v_width) * pixel_ratio * 0.5 + 0.5 - abs(v_place.y), 0.0, 1.0);
    if (v_width < 0.0 && fract(abs(v_place.x) + DASH_SHARE / 2.0) > DASH_SHARE) alpha = 0.0;
#ifdef FADING
    alpha *= 1.0 - smoothstep(0.35, 1.0, distance(v_point, fade.xyz) / fade.w);
#endif
#if defined(BY_STATE) || defined(OVERLAY) || defined(FADING)
    alpha *= 1.0 - fog_at(length(v_point));
#endif
    pixel = vec4(v_color.rgb, alpha);
}
