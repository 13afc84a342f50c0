#include "app/window/method_panel.hpp"

#include "app/files/outputs.hpp"
#include "app/runs/chain.hpp"
#include "app/runs/method_table.hpp"
#include "app/window/recipe_form.hpp"
#include "core/formats/table_file.hpp"
#include "widgets/table_view.hpp"
#include "widgets/theme.hpp"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QPushButton>

namespace phasor {

MethodPanel::MethodPanel(const RecipeForm& form)
    : form_(form), start_(new QPushButton("Start")), hint_(plain_label({}, "quiet")), view_(new TableView) {
    view_->setObjectName("methods");
    auto* save = new QPushButton("Export CSV…");
    auto* row = new QHBoxLayout;
    row->setContentsMargins(10, 4, 10, 0);
    show_hint();
    hint_->setMinimumWidth(1);
    row->addWidget(hint_, 1);
    row->addWidget(start_);
    row->addWidget(save);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(row);
    column->addWidget(view_, 1);

    connect(&task_, &BackgroundTask::running_changed, this,
            [this](bool running) { start_->setText(running ? "Cancel" : "Start"); });
    connect(&task_, &BackgroundTask::failed, this, &MethodPanel::failed);
    connect(start_, &QPushButton::clicked, this, [this] { is_running() ? cancel() : start(); });
    connect(save, &QPushButton::clicked, this, &MethodPanel::export_table);
    connect(view_, &TableView::row_chosen, this,
            [this](std::size_t index) { emit chosen(method_cases(recipe_).at(index).recipe); });
}

void MethodPanel::start() {
    recipe_ = form_.recipe();
    table_.reset();
    view_->show_table(std::make_shared<const Table>());
    show_hint();
    task_.start([this, recipe = recipe_](Progress& progress, const BackgroundTask::Post& post) {
        compare_methods(recipe, progress, [&](const Table& grown) {
            post([this, table = std::make_shared<const Table>(grown)] { view_->show_table(table_ = table); });
        });
    });
}

void MethodPanel::copy_results(const MethodPanel& other) {
    if (other.table_) {
        recipe_ = other.recipe_;
        view_->show_table(table_ = other.table_);
    }
}

void MethodPanel::show_hint() {
    const bool is_outdated =
        !recipe_.input.empty() && method_cases(recipe_).front().recipe != method_cases(form_.recipe()).front().recipe;
    hint_->setText(is_outdated ? "The settings have changed since this table was made."
                               : "Every method on this data and image. Click a row to run it.");
}

void MethodPanel::export_table() {
    try {
        if (const QString path =
                table_ ? QFileDialog::getSaveFileName(this, "Export the table", "methods.csv", "CSV (*.csv)") : "";
            !path.isEmpty()) {
            require_safe_output(path.toStdString(), files_read(recipe_));
            write_csv(path.toStdString(), *table_);
        }
    } catch (const std::exception& error) {
        emit failed(QString::fromStdString(explain(error)));
    }
}

} // namespace phasor
