#include "app/window/lesson_panel.hpp"

#include "app/files/recipes.hpp"
#include "app/runs/engines.hpp"
#include "core/formats/files.hpp"
#include "widgets/theme.hpp"

#include <QBoxLayout>
#include <QDir>
#include <QLabel>
#include <QPushButton>
#include <fmt/format.h>

#include <algorithm>

namespace phasor {
namespace {

std::string text_of(const QString& path) {
    QFile built_in(path);
    return path.startsWith(':') && built_in.open(QFile::ReadOnly) ? built_in.readAll().toStdString()
                                                                  : read_text_file(path.toStdString());
}

void require_known_names(const Lesson::Step& step, const Recipe& recipe) {
    const EngineDescription& engine = find_engine(recipe.engine).description;
    const Settings settings(engine.parameters, recipe);
    for (const std::string& name : step.controls) {
        std::ignore = settings.describe(name);
    }
    if (!step.layer.empty() && std::ranges::count(engine.layers, step.layer) == 0) {
        throw UsageError(
            fmt::format("there is no layer '{}'; there are {}", step.layer, fmt::join(engine.layers, ", ")));
    }
}

} // namespace

Course read_course(const QString& path) {
    Course course{parse_lesson(text_of(path), path.toStdString())};
    const std::string& base = course.lesson.recipe;
    const bool is_preset = base.starts_with("preset:");
    if (!is_preset && !is_recipe_file(base)) {
        throw UsageError(path.toStdString() + ": recipe must be preset:NAME or a .toml file");
    }
    Recipe recipe =
        open_recipe(is_preset ? base : QFileInfo(path).dir().filePath(QString::fromStdString(base)).toStdString(), "");
    recipe.title = course.lesson.title;
    for (const Lesson::Step& step : course.lesson.steps) {
        for (const auto& [name, text] : step.changes.parameters) {
            recipe.parameters[name] = text;
        }
        try {
            require_known_names(step, recipe);
        } catch (const UsageError& error) {
            throw UsageError(
                fmt::format("{}, step {}: {}", path.toStdString(), course.recipes.size() + 1, error.what()));
        }
        course.recipes.push_back(recipe);
    }
    return course;
}

LessonPanel::LessonPanel()
    : count_(plain_label({}, "heading")), text_(plain_label()), back_(new QPushButton("Back")), next_(new QPushButton) {
    setProperty("role", "lesson");
    text_->setWordWrap(true);
    text_->setMinimumWidth(1);
    next_->setObjectName("next-step");
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(back_);
    buttons->addWidget(next_);
    auto* column = new QVBoxLayout(this);
    column->addWidget(count_);
    column->addWidget(text_);
    column->addLayout(buttons);
    connect(back_, &QPushButton::clicked, this, [this] { move_by(-1); });
    connect(next_, &QPushButton::clicked, this, [this] { move_by(1); });
    addAction("Back", Qt::Key_PageUp, back_, &QPushButton::click);
    addAction("Next", Qt::Key_PageDown, next_, &QPushButton::click);
    hide();
}

void LessonPanel::set_course(std::optional<Course> course) {
    course_ = std::move(course);
    setVisible(course_.has_value());
    if (course_) {
        const std::size_t steps = course_->recipes.size();
        count_->setText(QString("Step %1 of %2").arg(course_->step + 1).arg(steps));
        text_->setText(QString::fromStdString(course_->lesson.steps[course_->step].text).trimmed());
        back_->setEnabled(course_->step > 0);
        next_->setText(course_->step + 1 < steps ? "Next" : "Finish");
    }
    emit step_shown(course_ ? &course_->lesson.steps[course_->step] : nullptr);
}

void LessonPanel::move_by(int steps) {
    std::optional<Course> moved = course_;
    if (!moved || moved->step + steps >= moved->recipes.size()) {
        set_course({});
        return;
    }
    moved->step += steps;
    const Recipe recipe = moved->recipes[moved->step];
    set_course(std::move(moved));
    emit recipe_wanted(recipe);
}

} // namespace phasor
