#include "app/window/recipe_form.hpp"

#include "app/runs/chain.hpp"
#include "app/runs/engines.hpp"
#include "widgets/parameter_form.hpp"

#include <QComboBox>
#include <QVBoxLayout>
#include <fmt/format.h>

namespace phasor {

RecipeForm::RecipeForm(const EngineDescription& engine) : steps_(new QComboBox) {
    (new QVBoxLayout(this))->setContentsMargins({});
    last_ = add_form(engine);
    forms_ = {last_};
    steps_->setObjectName("step");
    steps_->setToolTip("The step of the chain whose parameters are shown. A change runs all that follows it.");
    steps_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    steps_->hide();
    connect(steps_, &QComboBox::activated, this, &RecipeForm::show_step);
}

ParameterForm* RecipeForm::add_form(const EngineDescription& engine) {
    auto* form = new ParameterForm(engine.parameters);
    layout()->addWidget(form);
    connect(form, &ParameterForm::rejected, this, &RecipeForm::rejected);
    connect(form, &ParameterForm::edited, this, [this, form] {
        const Recipe before = recipe_;
        steps_of(recipe_).at(std::ranges::find(forms_, form) - forms_.begin())->parameters = form->recipe().parameters;
        emit edited(before);
    });
    return form;
}

void RecipeForm::set_recipe(const Recipe& recipe) {
    require_valid(recipe);
    recipe_ = recipe;
    const std::vector<Recipe*> steps = steps_of(recipe_);
    const auto engine_of = [](const ParameterForm* form) { return form->recipe().engine; };
    if (!std::ranges::equal(forms_, steps, {}, engine_of, &Recipe::engine)) {
        qDeleteAll(forms_.begin(), forms_.end() - 1);
        forms_.clear();
        steps_->clear();
        for (const Recipe* step : steps) {
            forms_.push_back(step == &recipe_ ? last_ : add_form(find_engine(step->engine).description));
            steps_->addItem({});
        }
        steps_->setCurrentIndex(steps_->count() - 1);
    }
    for (int index = 0; const Recipe* step : steps) {
        const bool has_own_title = !step->title.empty() && step->title != recipe_.title;
        forms_[index]->set_recipe(*step);
        steps_->setItemText(index, QString::fromStdString(fmt::format("Step {} of {}: {}{}", index + 1, steps.size(),
                                                                      find_engine(step->engine).description.title,
                                                                      has_own_title ? ", " + step->title : "")));
        ++index;
    }
    steps_->setVisible(steps.size() > 1);
    show_step();
}

void RecipeForm::show_step() {
    for (int index = 0; ParameterForm * form : forms_) {
        form->setVisible(index++ == steps_->currentIndex());
    }
}

} // namespace phasor
