#pragma once

#include "core/base/note.hpp"
#include "core/workbench/settings.hpp"

#include <QWidget>

namespace phasor {

class ParameterEditor;

/// Controls for an engine's parameters, made from their descriptions. It edits a recipe, which is always valid.
class ParameterForm final : public QWidget {
    Q_OBJECT

public:
    /// `parameters` must outlive the form.
    explicit ParameterForm(std::span<const Parameter> parameters);

    [[nodiscard]] const Recipe& recipe() const { return recipe_; }
    /// Throws UsageError, and keeps the recipe it had, if this one is not valid.
    void set_recipe(const Recipe& recipe);
    /// Shows what a run made of the automatic values.
    void show_in_use(const Values& values);

    /// Hides the other controls; with no list, shows all again.
    void show_only(std::optional<std::vector<std::string>> names);
    /// As if the user had typed one more item of a list, or changed its last.
    void append_item(const std::string& name, const std::string& item, bool replaces_last);
    /// In the form's own words, for a button.
    [[nodiscard]] QString describe(const Remedy& remedy) const;
    /// As one edit of the user's.
    void apply(const Remedy& remedy);
    /// For a parameter that waits for a click on the image.
    void offer_pixel(Pixel pixel);

signals:
    void edited();
    void rejected(const QString& why);

private:
    struct Row {
        const Parameter* parameter;
        QWidget* heading; ///< of its group
        QWidget* label;
        ParameterEditor* editor;
    };

    void refresh();

    std::span<const Parameter> parameters_;
    std::vector<Row> rows_;
    Recipe recipe_;
    Values in_use_;
    std::optional<std::vector<std::string>> only_;
};

} // namespace phasor
