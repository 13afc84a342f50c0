#include "widgets/figures/palette.hpp"

namespace phasor {
namespace {

struct Tones {
    QColor window;
    QColor button;
    QColor base;
    QColor line;
    QColor text;
    QColor quiet;
    QColor disabled;
};

QPalette palette_of(const Tones& tones) {
    QPalette palette(tones.button, tones.window);
    palette.setColor(QPalette::Base, tones.base);
    palette.setColor(QPalette::AlternateBase, tones.window);
    palette.setColor(QPalette::Mid, tones.line);
    palette.setColor(QPalette::Highlight, QColor(47, 111, 191));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, QColor(first_accent));
    palette.setColor(QPalette::PlaceholderText, tones.quiet);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, tones.text);
        palette.setColor(QPalette::Disabled, role, tones.disabled);
    }
    return palette;
}

} // namespace

QPalette dark_palette() {
    return palette_of(
        {{30, 32, 37}, {45, 48, 55}, {22, 24, 28}, {56, 60, 69}, {222, 225, 231}, {146, 153, 165}, {104, 110, 121}});
}

QPalette light_palette() {
    return palette_of({{245, 246, 248},
                       {228, 231, 236},
                       {255, 255, 255},
                       {200, 205, 213},
                       {28, 31, 36},
                       {88, 95, 107},
                       {160, 166, 176}});
}

} // namespace phasor
