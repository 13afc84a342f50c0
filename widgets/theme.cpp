#include "widgets/theme.hpp"

#include <QApplication>
#include <QFile>
#include <QLabel>
#include <QStyle>

namespace phasor {

namespace {

Theme applied;

} // namespace

void apply_theme(Theme theme) {
    static const QFont usual_font = [] {
        QApplication::setStyle("Fusion");
        return QApplication::font();
    }();
    applied = theme;
    const QPalette palette = theme.is_light ? light_palette() : dark_palette();
    QFont font = usual_font;
    font.setPointSizeF(font.pointSizeF() * (theme.is_presenting ? 1.5 : 1));
    qApp->setStyleSheet({}); // or the widgets that exist keep their font and colours
    QApplication::setFont(font);
    QApplication::setPalette(palette);
    QFile style(":/style.qss");
    style.open(QFile::ReadOnly);
    // Style sheets have no name for this role before Qt 6.5, and no relative font sizes.
    qApp->setStyleSheet(QString(style.readAll())
                            .replace("palette(placeholder-text)", palette.placeholderText().color().name())
                            .replace("LARGE", QString::number(qRound(font.pointSizeF() * 4 / 3)) + "pt"));
}

Theme current_theme() {
    return applied;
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
