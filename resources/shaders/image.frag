#version 330 core

uniform sampler2D values;  // one per screen pixel
uniform sampler2D colours; // the colour map with its stretch, in 256 rows of 256
uniform float low;
uniform float scale;
uniform float ceiling;
uniform vec4 image_box; // left, bottom, right, top
uniform vec4 blank;
uniform vec4 background;

out vec4 colour;

void main() {
    float value = texelFetch(values, ivec2(gl_FragCoord.xy), 0).r;
    if (isnan(value) || value > ceiling) {
        bool inside = all(greaterThan(gl_FragCoord.xy, image_box.xy)) && all(lessThan(gl_FragCoord.xy, image_box.zw));
        colour = inside ? blank : background;
    } else {
        int index = int(clamp((value - low) * scale, 0.0, 65535.0));
        colour = texelFetch(colours, ivec2(index % 256, index / 256), 0);
    }
}
