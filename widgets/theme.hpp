#pragma once

#include "widgets/figures/palette.hpp"

class QLabel;
class QWidget;

namespace phasor {

struct Theme {
    bool is_light = false;
    bool is_presenting = false; ///< large text, and only what an audience needs
};

/// Plots keep the look that they were made with.
void apply_theme(Theme theme = {});
Theme current_theme();

/// A label that never reads its text as markup. `role` selects a look from style.qss.
QLabel* plain_label(const QString& text = {}, const char* role = "");

/// Sets a property that style.qss selects on.
void set_style_property(QWidget& widget, const char* name, const QVariant& value);

} // namespace phasor
