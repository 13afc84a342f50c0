#include "widgets/parameter_form.hpp"

#include "core/base/error.hpp"
#include "widgets/parameter_editor.hpp"
#include "widgets/theme.hpp"

#include <QGridLayout>
#include <QLabel>

#include <algorithm>

namespace phasor {
namespace {

QString tool_tip(const Parameter& parameter) {
    const auto html = [](const std::string& text) { return QString::fromStdString(text).toHtmlEscaped(); };
    const std::string when = parameter.applies_when.empty() ? "" : " Applies when " + parameter.conditions() + ".";
    return QString("<p>%1</p><p><code>--%2</code>: %3.%4</p>")
        .arg(html(parameter.help), html(parameter.name), html(parameter.allowed_values()), html(when));
}

} // namespace

ParameterForm::ParameterForm(std::span<const Parameter> parameters) : parameters_(parameters) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(10, 0, 10, 10);
    grid->setVerticalSpacing(4);
    grid->setColumnStretch(1, 1);
    QLabel* heading = nullptr;
    for (const Parameter& parameter : parameters) {
        if (const QString group = QString::fromStdString(parameter.group);
            heading == nullptr || heading->text() != group) {
            heading = plain_label(group, "heading");
            heading->setContentsMargins(0, 10, 0, 2);
            grid->addWidget(heading, grid->rowCount(), 0, 1, 2);
        }
        const Row& row =
            rows_.emplace_back(Row{&parameter, heading, plain_label(QString::fromStdString(parameter.label)),
                                   ParameterEditor::make(parameter)});
        row.label->setToolTip(tool_tip(parameter));
        row.editor->setToolTip(tool_tip(parameter));
        const int line = grid->rowCount();
        grid->addWidget(row.label, line, 0);
        grid->addWidget(row.editor, line, 1);
        connect(row.editor, &ParameterEditor::rejected, this, &ParameterForm::rejected);
        connect(row.editor, &ParameterEditor::edited, this, [this, &parameter](const QString& text) {
            recipe_.parameters[parameter.name] = text.toStdString();
            refresh();
            emit edited();
        });
    }
    grid->setRowStretch(grid->rowCount(), 1);
}

void ParameterForm::set_recipe(const Recipe& recipe) {
    const Settings checked(parameters_, recipe);
    recipe_ = recipe;
    in_use_.clear();
    refresh();
}

void ParameterForm::show_in_use(const Values& values) {
    in_use_ = values;
    refresh();
}

void ParameterForm::show_only(std::optional<std::vector<std::string>> names) {
    only_ = std::move(names);
    refresh();
}

void ParameterForm::append_item(const std::string& name, const std::string& item, bool replaces_last) {
    std::string text = Settings(parameters_, recipe_).optional_text(name).value_or("");
    if (replaces_last) {
        text.resize(text.rfind(';') == std::string::npos ? 0 : text.rfind(';'));
    }
    recipe_.parameters[name] = text.empty() ? item : text + "; " + item;
    refresh();
    emit edited();
}

QString ParameterForm::describe(const Remedy& remedy) const {
    QStringList changes;
    for (const Parameter& parameter : parameters_) {
        if (const auto change = remedy.find(parameter.name); change != remedy.end()) {
            changes.push_back(QString::fromStdString(parameter.label + " to " + change->second));
        }
    }
    return "Set " + changes.join(", ");
}

void ParameterForm::apply(const Remedy& remedy) {
    Recipe changed = recipe_;
    for (const auto& [name, text] : remedy) {
        changed.parameters[name] = text;
    }
    try {
        set_recipe(changed);
    } catch (const UsageError& error) {
        emit rejected(error.what());
        return;
    }
    emit edited();
}

void ParameterForm::offer_pixel(Pixel pixel) {
    for (const Row& row : rows_) {
        row.editor->offer_pixel(pixel);
    }
}

void ParameterForm::refresh() {
    const Settings settings(parameters_, recipe_);
    for (const auto& [parameter, heading, label, editor] : rows_) {
        // A group that does not apply is hidden; within one, what another choice would bring into play is greyed.
        const bool shown = only_ ? std::ranges::count(*only_, parameter->name) > 0
                                 : std::ranges::any_of(rows_, [&, group = heading](const Row& row) {
                                       return row.heading == group && settings.applies(*row.parameter);
                                   });
        const bool applies = settings.applies(*parameter);
        heading->setVisible(shown && !only_);
        for (QWidget* widget : {label, static_cast<QWidget*>(editor)}) {
            widget->setVisible(shown);
            widget->setEnabled(applies);
        }
        std::optional<Value> in_use;
        if (const auto found = in_use_.find(parameter->name);
            found != in_use_.end() && found->second != Value(std::string(automatic))) {
            in_use = found->second;
        }
        const bool overruled = !applies && parameter->may_be_automatic();
        editor->show_value(overruled ? Value(std::string(automatic)) : settings.value(parameter->name), in_use);
    }
}

} // namespace phasor
