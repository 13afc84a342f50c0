#include "app/window/method_panel.hpp"

#include "app/chain.hpp"
#include "app/method_table.hpp"
#include "app/outputs.hpp"
#include "app/window/recipe_form.hpp"
#include "core/formats/table_file.hpp"
#include "widgets/table_view.hpp"
#include "widgets/theme.hpp"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QPushButton>

namespace phasor {

MethodPanel::MethodPanel(const RecipeForm& form) : form_(form), start_(new QPushButton("Start")), view_(new TableView) {
    view_->setObjectName("methods");
    auto* save = new QPushButton("Export CSV…");
    auto* row = new QHBoxLayout;
    row->setContentsMargins(10, 4, 10, 0);
    QLabel* hint = plain_label("Every method on this data and image. Click a row to run it.", "quiet");
    hint->setMinimumWidth(1);
    row->addWidget(hint, 1);
    row->addWidget(start_);
    row->addWidget(save);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(row);
    column->addWidget(view_, 1);

    connect(start_, &QPushButton::clicked, this, [this] { is_running_ ? cancel() : start(); });
    connect(save, &QPushButton::clicked, this, &MethodPanel::export_table);
    connect(view_, &TableView::row_chosen, this,
            [this](std::size_t index) { emit chosen(method_cases(recipe_).at(index).recipe); });
}

void MethodPanel::start() {
    recipe_ = form_.recipe();
    table_.reset();
    view_->show_table(std::make_shared<const Table>());
    set_running(true);
    worker_.submit([this, recipe = recipe_, ticket = ++ticket_](Progress& progress) {
        const auto post = [&](const auto& announce) {
            QMetaObject::invokeMethod(this, [this, ticket, announce] {
                if (ticket == ticket_) {
                    announce();
                }
            });
        };
        try {
            compare_methods(recipe, progress, [&](const Table& grown) {
                post([this, table = std::make_shared<const Table>(grown)] { view_->show_table(table_ = table); });
            });
        } catch (const std::exception& error) {
            post([this, why = QString::fromStdString(explain(error))] { emit failed(why); });
        }
        post([this] { set_running(false); });
    });
}

void MethodPanel::cancel() {
    ++ticket_;
    worker_.cancel();
    set_running(false);
}

void MethodPanel::set_running(bool running) {
    is_running_ = running;
    start_->setText(running ? "Cancel" : "Start");
}

void MethodPanel::export_table() {
    try {
        if (const QString path =
                table_ ? QFileDialog::getSaveFileName(this, "Export the table", "methods.csv", "CSV (*.csv)") : "";
            !path.isEmpty()) {
            require_safe_output(path.toStdString(), files_read(recipe_));
            write_csv(path.toStdString(), *table_);
        }
    } catch (const Error& error) {
        emit failed(error.what());
    }
}

} // namespace phasor
