#include "widgets/palette.hpp"

namespace phasor {

QPalette dark_palette() {
    const QColor window(30, 32, 37);
    const QColor text(222, 225, 231);
    const QColor quiet(146, 153, 165);
    QPalette palette(QColor(45, 48, 55), window);
    palette.setColor(QPalette::Base, QColor(22, 24, 28));
    palette.setColor(QPalette::AlternateBase, window);
    palette.setColor(QPalette::Mid, QColor(56, 60, 69));
    palette.setColor(QPalette::Highlight, QColor(47, 111, 191));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, QColor(first_accent));
    palette.setColor(QPalette::PlaceholderText, quiet);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, QColor(104, 110, 121));
    }
    return palette;
}

} // namespace phasor
