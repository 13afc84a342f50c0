#include "widgets/parameter_editor.hpp"

#include "core/base/error.hpp"
#include "widgets/slider_scale.hpp"
#include "widgets/theme.hpp"

#include <QComboBox>
#include <QEvent>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QSlider>
#include <QToolButton>

namespace phasor {
namespace {

bool is_automatic(const Value& value) {
    return value == Value(std::string(automatic));
}

class ChoiceEditor final : public ParameterEditor {
public:
    explicit ChoiceEditor(const Parameter& parameter) : ParameterEditor(parameter) {
        box_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        for (const std::string& choice : parameter.choices) {
            box_->addItem(QString::fromStdString(choice), QString::fromStdString(choice));
        }
        if (parameter.kind == Parameter::Kind::choice_or_file) {
            box_->addItem("From a file…");
        }
        add_control(box_, 1);
        connect(box_, &QComboBox::activated, this, [this] {
            QString text = box_->currentData().toString();
            if (text.isEmpty()) {
                text = QFileDialog::getOpenFileName(this, QString::fromStdString(parameter_.label));
                box_->setCurrentIndex(shown_);
            }
            if (!text.isEmpty()) {
                emit edited(text);
            }
        });
    }

    void show_value(const Value& value, const std::optional<Value>& in_use) override {
        const QString text = QString::fromStdString(parameter_.format(value));
        if (box_->findData(text) < 0) {
            box_->insertItem(box_->count() - 1, QFileInfo(text).fileName(), text);
        }
        shown_ = box_->findData(text);
        box_->setCurrentIndex(shown_);
        if (parameter_.may_be_automatic()) {
            const bool resolved = is_automatic(value) && in_use;
            box_->setItemText(0, resolved ? "auto: " + QString::fromStdString(parameter_.format(*in_use)) : "auto");
        }
    }

private:
    QComboBox* box_ = new QComboBox;
    int shown_ = 0;
};

/// For names, and the base of the editor for numbers. Left empty, it stands for the parameter's default.
class TextEditor : public ParameterEditor {
public:
    explicit TextEditor(const Parameter& parameter) : ParameterEditor(parameter) {
        add_control(field_, parameter.is_number() ? 0 : 1);
        connect(field_, &QLineEdit::editingFinished, this, [this] {
            if (field_->isModified()) {
                accept_typed();
            }
        });
    }

    void show_value(const Value& value, const std::optional<Value>& in_use) override {
        field_->setPlaceholderText(in_use ? brief(*in_use) : "auto");
        const bool being_corrected = field_->hasFocus() && field_->property("invalid").toBool() && value == shown_;
        shown_ = value;
        if (!field_->isModified() && !being_corrected) { // a result must not wipe what is being typed
            show_text(is_automatic(value) ? QString() : QString::fromStdString(parameter_.format(value)));
        }
    }

protected:
    [[nodiscard]] QString brief(const Value& value) const {
        const auto* number = std::get_if<double>(&value);
        const bool is_quantity = number != nullptr && parameter_.kind == Parameter::Kind::quantity;
        return QString::fromStdString(is_quantity ? format_quantity(*number, parameter_.dimension)
                                                  : parameter_.format(value));
    }

    void show_text(const QString& text) {
        if (field_->text() != text || field_->isModified()) {
            field_->setText(text);
            field_->setCursorPosition(0);
        }
        set_style_property(*field_, "invalid", false);
    }

    QLineEdit* field_ = new QLineEdit;

private:
    Value shown_;

    void accept_typed() {
        const QString text =
            field_->text().trimmed().isEmpty() ? QString::fromStdString(parameter_.initial) : field_->text();
        field_->setModified(false);
        try {
            std::ignore = parameter_.parse(text.toStdString());
            set_style_property(*field_, "invalid", false);
            emit edited(text);
        } catch (const UsageError& error) {
            set_style_property(*field_, "invalid", true);
            emit rejected(error.what());
        }
    }
};

class NumberEditor final : public TextEditor {
public:
    explicit NumberEditor(const Parameter& parameter) : TextEditor(parameter), scale_(parameter) {
        field_->setFixedWidth(fontMetrics().horizontalAdvance("000.00 arcmin") + 12);
        slider_->setRange(0, scale_.steps());
        slider_->setPageStep(std::max(scale_.steps() / 10, 1));
        add_control(slider_, 1);
        static_cast<QHBoxLayout*>(layout())->insertWidget(0, slider_, 1);
        connect(slider_, &QSlider::valueChanged, this, [this](int position) {
            dragged_to_ = parameter_.parse(scale_.text(position));
            show_text(QString::fromStdString(scale_.text(position)));
            emit edited(field_->text());
        });

        automatic_->setText("A");
        automatic_->setToolTip("Choose automatically");
        automatic_->setProperty("role", "auto");
        automatic_->setCheckable(true);
        automatic_->setFixedWidth(fontMetrics().height() + 6);
        QSizePolicy policy = automatic_->sizePolicy();
        policy.setRetainSizeWhenHidden(true); // keeps the fields in one column
        automatic_->setSizePolicy(policy);
        layout()->addWidget(automatic_);
        automatic_->setVisible(parameter.may_be_automatic());
        connect(automatic_, &QToolButton::clicked, this, [this](bool on) {
            emit edited(on ? "auto"
                           : QString::fromStdString(parameter_.format(number_.value_or(parameter_.slider.low))));
        });
    }

    void show_value(const Value& value, const std::optional<Value>& in_use) override {
        TextEditor::show_value(value, in_use);
        automatic_->setChecked(is_automatic(value));
        const Value shown = is_automatic(value) ? in_use.value_or(value) : value;
        if (const auto* number = std::get_if<double>(&shown)) {
            number_ = *number;
            // Neighbouring positions can round to one value; putting the handle back would trap the arrow keys.
            if (value != dragged_to_) {
                const QSignalBlocker quiet(slider_);
                scale_ = SliderScale(parameter_, *number);
                slider_->setValue(scale_.position(*number));
                dragged_to_.reset();
            }
        }
    }

private:
    SliderScale scale_;
    QSlider* slider_ = new QSlider(Qt::Horizontal);
    QToolButton* automatic_ = new QToolButton;
    std::optional<double> number_;
    std::optional<Value> dragged_to_;
};

} // namespace

ParameterEditor* ParameterEditor::make(const Parameter& parameter) {
    if (parameter.is_number()) {
        return new NumberEditor(parameter);
    }
    if (parameter.choices.empty()) {
        return new TextEditor(parameter);
    }
    return new ChoiceEditor(parameter);
}

ParameterEditor::ParameterEditor(const Parameter& parameter) : parameter_(parameter) {
    setObjectName(QString::fromStdString(parameter.name));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(5);
}

void ParameterEditor::add_control(QWidget* control, int stretch) {
    control->setFocusPolicy(Qt::StrongFocus);
    control->setAccessibleName(QString::fromStdString(parameter_.label));
    control->installEventFilter(this);
    static_cast<QHBoxLayout*>(layout())->addWidget(control, stretch);
}

bool ParameterEditor::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Wheel && !static_cast<QWidget*>(watched)->hasFocus()) {
        event->ignore();
        return true;
    }
    return false;
}

} // namespace phasor
