#include "widgets/parameter_editor.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "widgets/slider_scale.hpp"
#include "widgets/theme.hpp"

#include <QComboBox>
#include <QEvent>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QSlider>
#include <QToolButton>

namespace phasor {
namespace {

bool is_automatic(const Value& value) {
    return value == Value(std::string(automatic));
}

/// Small and square, for the end of a row.
QToolButton* make_toggle(const QString& text, const QString& tip) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setToolTip(tip);
    button->setProperty("role", "auto");
    button->setCheckable(true);
    button->setFixedWidth(button->fontMetrics().height() + 6);
    QSizePolicy policy = button->sizePolicy();
    policy.setRetainSizeWhenHidden(true); // keeps the fields in one column
    button->setSizePolicy(policy);
    return button;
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

class PixelEditor final : public TextEditor {
public:
    explicit PixelEditor(const Parameter& parameter) : TextEditor(parameter) { layout()->addWidget(waiting_); }

    void offer_pixel(Pixel pixel) override {
        if (waiting_->isChecked()) {
            waiting_->setChecked(false);
            emit edited(QString("%1,%2").arg(pixel.row).arg(pixel.column));
        }
    }

private:
    QToolButton* waiting_ = make_toggle("+", "Press, and then click the image");
};

/// A pair of numbers has a slider for each.
class NumberEditor final : public TextEditor {
public:
    explicit NumberEditor(const Parameter& parameter) : TextEditor(parameter), scale_(parameter) {
        field_->setFixedWidth(fontMetrics().horizontalAdvance("000.00 arcmin") + 12);
        for (QSlider* slider : sliders_) {
            slider->setRange(0, scale_.steps());
            slider->setPageStep(std::max(scale_.steps() / 10, 1));
            add_control(slider, 1);
            static_cast<QHBoxLayout*>(layout())->insertWidget(slider == sliders_[0] ? 0 : 1, slider, 1);
            connect(slider, &QSlider::valueChanged, this, [this, slider](int position) {
                parts_.at(slider == sliders_[0] ? 0 : 1) = scale_.text(position);
                const std::string text = sliders_[1]->isHidden() ? parts_[0] : parts_[0] + "," + parts_[1];
                dragged_to_ = parameter_.parse(text);
                show_text(QString::fromStdString(text));
                emit edited(field_->text());
            });
        }
        sliders_[1]->hide();

        const QString offered = QString::fromStdString(parameter.offered);
        toggle_ = offered.isEmpty() ? make_toggle("A", "Choose automatically")
                                    : make_toggle("✓", "Use " + offered + ", or none");
        layout()->addWidget(toggle_);
        toggle_->setVisible(parameter.may_be_automatic() || !offered.isEmpty());
        connect(toggle_, &QToolButton::clicked, this, [this, offered](bool on) {
            const QString in_use = QString::fromStdString(parameter_.format(in_use_.value_or(parameter_.slider.low)));
            emit edited(on == offered.isEmpty() ? QString::fromStdString(parameter_.initial) : on ? offered : in_use);
        });
    }

    void show_value(const Value& value, const std::optional<Value>& in_use) override {
        TextEditor::show_value(value, in_use);
        toggle_->setChecked(parameter_.offered.empty() ? is_automatic(value) : std::holds_alternative<double>(value));
        const Value shown = is_automatic(value) ? in_use.value_or(value) : value;
        std::vector<double> numbers;
        if (const auto* text = std::get_if<std::string>(&shown)) {
            for (const std::string_view item : list_items(*text)) {
                if (const auto number = parse_number(item)) {
                    numbers.push_back(*number);
                }
            }
        } else {
            numbers = {std::get<double>(shown)};
        }
        in_use_ = numbers.empty() ? in_use_ : shown;
        // Neighbouring positions can round to one value; putting the handle back would trap the arrow keys.
        if (!numbers.empty() && value != dragged_to_) {
            sliders_[1]->setHidden(numbers.size() == 1);
            scale_ = SliderScale(parameter_, numbers.front());
            dragged_to_.reset();
            for (std::size_t part = 0; part < numbers.size(); ++part) {
                const QSignalBlocker quiet(sliders_.at(part));
                sliders_.at(part)->setValue(scale_.position(numbers[part]));
                parts_.at(part) = parameter_.format(numbers[part]);
            }
        }
    }

private:
    SliderScale scale_;
    std::array<QSlider*, 2> sliders_{new QSlider(Qt::Horizontal), new QSlider(Qt::Horizontal)};
    std::array<std::string, 2> parts_;
    QToolButton* toggle_ = nullptr;
    std::optional<Value> in_use_;
    std::optional<Value> dragged_to_;
};

} // namespace

ParameterEditor* ParameterEditor::make(const Parameter& parameter) {
    if (parameter.is_number()) {
        return new NumberEditor(parameter);
    }
    if (parameter.kind == Parameter::Kind::pixel) {
        return new PixelEditor(parameter);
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
    // Once a value is entered, undoing is the window's business.
    if (const auto* field = qobject_cast<QLineEdit*>(watched);
        field != nullptr && !field->isModified() && event->type() == QEvent::ShortcutOverride) {
        const auto* key = static_cast<QKeyEvent*>(event);
        return key->modifiers().testFlag(Qt::ControlModifier) && (key->key() == Qt::Key_Z || key->key() == Qt::Key_Y);
    }
    if (event->type() == QEvent::Wheel && !static_cast<QWidget*>(watched)->hasFocus()) {
        event->ignore();
        return true;
    }
    return false;
}

} // namespace phasor
