#pragma once

#include "core/base/shape.hpp"
#include "core/workbench/parameter.hpp"

#include <QWidget>

#include <optional>

namespace phasor {

/// The control for one parameter. Only the user's own actions make it signal.
class ParameterEditor : public QWidget {
    Q_OBJECT

public:
    /// The kind of editor that suits the parameter, which must outlive it.
    static ParameterEditor* make(const Parameter& parameter);

    /// `in_use` is what the latest run made of it, shown while the value is automatic.
    virtual void show_value(const Value& value, const std::optional<Value>& in_use) = 0;

    /// The user has clicked the image. An editor that was waiting for that takes it.
    virtual void offer_pixel(Pixel /*pixel*/) {}

signals:
    /// The parameter accepts this text.
    void edited(const QString& text);
    void rejected(const QString& why);

protected:
    explicit ParameterEditor(const Parameter& parameter);
    /// The wheel scrolls the form, unless the control under it has the focus.
    void add_control(QWidget* control, int stretch);
    bool eventFilter(QObject* watched, QEvent* event) override;

    const Parameter& parameter_;
};

} // namespace phasor
