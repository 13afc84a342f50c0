#pragma once

#include "widgets/palette.hpp"

class QApplication;
class QLabel;
class QWidget;

namespace phasor {

void apply_theme(QApplication& application);

/// A label that never reads its text as markup. `role` selects a look from style.qss.
QLabel* plain_label(const QString& text = {}, const char* role = "");

/// Sets a property that style.qss selects on.
void set_style_property(QWidget& widget, const char* name, const QVariant& value);

} // namespace phasor
