#pragma once

#include "core/workbench/engine.hpp"

#include <QWidget>

class QComboBox;

namespace phasor {

class ParameterForm;

/// The form of a recipe's engine and, for a chain, those of the steps before it, one at a time.
class RecipeForm final : public QWidget {
    Q_OBJECT

public:
    explicit RecipeForm(const EngineDescription& engine);

    [[nodiscard]] const Recipe& recipe() const { return recipe_; }
    /// Throws UsageError, and keeps the recipe it had, if this one is not valid.
    void set_recipe(const Recipe& recipe);
    /// The engine's own.
    [[nodiscard]] ParameterForm& last() const { return *last_; }
    /// Chooses the step; hidden unless there are several. It is for the caller to place.
    [[nodiscard]] QComboBox* step_box() const { return steps_; }

signals:
    void edited(const Recipe& before);
    void rejected(const QString& why);

private:
    ParameterForm* add_form(const EngineDescription& engine);
    void show_step();

    QComboBox* steps_;
    ParameterForm* last_;
    std::vector<ParameterForm*> forms_; ///< in the order of the steps
    Recipe recipe_;
};

} // namespace phasor
