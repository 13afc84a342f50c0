#include "widgets/theme.hpp"

#include <QApplication>
#include <QFile>
#include <QLabel>
#include <QStyle>

namespace phasor {

void apply_theme(QApplication& application) {
    QApplication::setStyle("Fusion");
    QApplication::setPalette(dark_palette());
    QFile style(":/style.qss");
    style.open(QFile::ReadOnly);
    // Style sheets have no name for this role before Qt 6.5.
    application.setStyleSheet(
        QString(style.readAll()).replace("palette(placeholder-text)", dark_palette().placeholderText().color().name()));
}

QLabel* plain_label(const QString& text, const char* role) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setProperty("role", role);
    return label;
}

void set_style_property(QWidget& widget, const char* name, const QVariant& value) {
    if (widget.property(name) != value) {
        widget.setProperty(name, value);
        widget.style()->unpolish(&widget);
        widget.style()->polish(&widget);
    }
}

} // namespace phasor
