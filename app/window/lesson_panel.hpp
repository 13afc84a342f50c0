#pragma once

#include "core/workbench/lesson_file.hpp"

#include <QFrame>

#include <optional>

class QLabel;
class QPushButton;

namespace phasor {

/// A lesson with each step's whole recipe, all checked.
struct Course {
    Lesson lesson;
    std::vector<Recipe> recipes;
    std::size_t step = 0;
};

/// From a file, or from Qt's resources. Throws an Error that names the file and the cause.
Course read_course(const QString& path);

/// One step's text, and the way to the others. Hidden while there is no lesson.
class LessonPanel final : public QFrame {
    Q_OBJECT

public:
    LessonPanel();

    /// Empty to end the lesson.
    void set_course(std::optional<Course> course);
    [[nodiscard]] const std::optional<Course>& course() const { return course_; }

signals:
    /// Null when the lesson ends.
    void step_shown(const Lesson::Step* step);
    void recipe_wanted(const Recipe& recipe);

private:
    void move_by(int steps);

    std::optional<Course> course_;
    QLabel* count_;
    QLabel* text_;
    QPushButton* back_;
    QPushButton* next_;
};

} // namespace phasor
