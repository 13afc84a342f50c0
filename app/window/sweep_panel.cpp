#include "app/window/sweep_panel.hpp"

#include "app/files/outputs.hpp"
#include "app/runs/chain.hpp"
#include "app/window/recipe_form.hpp"
#include "app/window/sweep_view.hpp"
#include "core/formats/table_file.hpp"
#include "widgets/theme.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTimer>

#include <algorithm>

namespace phasor {
namespace {

QComboBox* narrow_box(const QString& name) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(9);
    return box;
}

} // namespace

SweepPanel::SweepPanel(const EngineDescription& engine, const RecipeForm& form)
    : engine_(engine), form_(form), start_(new QPushButton("Start")), view_(new SweepView),
      wanted_metrics_{engine.suggested_sweep.metric, engine.suggested_sweep.against} {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 4, 10, 0);
    column->setSpacing(4);
    column->addLayout(make_axis_controls());
    column->addLayout(make_metric_controls());
    column->addWidget(view_, 1);
    connect(view_, &SweepView::chosen, this, [this](Pixel place) { emit chosen(sweep_.recipe_at(place)); });
    connect(&task_, &BackgroundTask::running_changed, this,
            [this](bool running) { start_->setText(running ? "Cancel" : "Start"); });
    connect(&task_, &BackgroundTask::failed, this, &SweepPanel::failed);
    connect(start_, &QPushButton::clicked, this, [this] { is_running() ? cancel() : start(form_.recipe()); });
}

QLayout* SweepPanel::make_axis_controls() {
    auto* row = new QHBoxLayout;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        QComboBox* box = parameters_.at(axis) = narrow_box(QString("sweep-parameter-%1").arg(axis));
        QLineEdit* field = values_.at(axis) = new QLineEdit;
        box->addItems(axis == 0 ? QStringList() : QStringList{"nothing"});
        for (const Parameter& parameter : engine_.parameters) {
            box->addItem(QString::fromStdString(parameter.name));
        }
        field->setPlaceholderText("1, 4, 16  or  FIRST:LAST:COUNT");
        connect(field, &QLineEdit::returnPressed, this, [this] { start(form_.recipe()); });
        row->addWidget(plain_label(axis == 0 ? "Vary" : "and", "quiet"));
        row->addWidget(box, 1);
        row->addWidget(field, 1);
    }
    row->addWidget(start_);
    return row;
}

QLayout* SweepPanel::make_metric_controls() {
    auto* row = new QHBoxLayout;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        QComboBox* box = metrics_.at(axis) = narrow_box(QString("sweep-metric-%1").arg(axis));
        connect(box, &QComboBox::activated, this, [=, this] {
            wanted_metrics_.at(axis) = box->currentData().toString().toStdString();
            show_points();
        });
        row->addWidget(plain_label(axis == 0 ? "Show" : "against", "quiet"));
        row->addWidget(box, 1);
    }
    auto* save = new QPushButton("Export CSV…");
    connect(save, &QPushButton::clicked, this, [this] {
        if (const QString path =
                points_.empty() ? ""
                                : QFileDialog::getSaveFileName(this, "Export the sweep", "sweep.csv", "CSV (*.csv)");
            !path.isEmpty()) {
            export_to(path);
        }
    });
    row->addStretch(1);
    row->addWidget(save);
    return row;
}

void SweepPanel::start_suggested() {
    const SuggestedSweep& suggested = engine_.suggested_sweep;
    parameters_[1]->setCurrentIndex(0);
    values_[1]->clear();
    for (std::size_t axis = 0; axis < suggested.axes.size(); ++axis) {
        parameters_.at(axis)->setCurrentText(QString::fromStdString(suggested.axes[axis].first));
        values_.at(axis)->setText(QString::fromStdString(suggested.axes[axis].second));
    }
    Recipe recipe = form_.recipe();
    for (const auto& [name, text] : suggested.changes) {
        recipe.parameters[name] = text;
    }
    wanted_metrics_ = {suggested.metric, suggested.against};
    start(std::move(recipe));
}

void SweepPanel::copy_results(const SweepPanel& other) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
        parameters_.at(axis)->setCurrentIndex(other.parameters_.at(axis)->currentIndex());
        values_.at(axis)->setText(other.values_.at(axis)->text());
    }
    wanted_metrics_ = other.wanted_metrics_;
    if (!other.points_.empty()) {
        sweep_ = other.sweep_;
        points_ = other.points_;
        show_points();
    }
}

void SweepPanel::start(Recipe recipe) {
    Sweep sweep{std::move(recipe)};
    try {
        for (std::size_t axis = 0; axis < (parameters_[1]->currentIndex() > 0 ? 2U : 1U); ++axis) {
            sweep.axes.push_back(parse_sweep_axis(engine_, parameters_.at(axis)->currentText().toStdString(),
                                                  values_.at(axis)->text().toStdString()));
        }
        require_effective(sweep);
    } catch (const UsageError& error) {
        emit failed(error.what());
        return;
    }
    sweep_ = sweep;
    points_.clear();
    show_points();
    task_.start([this, sweep](Progress& progress, const BackgroundTask::Post& post) {
        // Twice, since a first run's time includes its plans and its memory.
        run_sweep(sweep, 2, progress, [&](const SweepPoint& point) { post([this, point] { add_point(point); }); });
    });
}

void SweepPanel::add_point(const SweepPoint& point) {
    points_.push_back(point);
    if (points_.size() == sweep_.shape().size()) {
        show_points();
        return;
    }
    // Points that come in a burst are drawn once.
    QTimer::singleShot(0, this, [this, count = points_.size()] {
        if (count == points_.size()) {
            show_points();
        }
    });
}

void SweepPanel::show_points() {
    const std::vector<Metric> known = metrics_of(points_);
    std::array<Metric, 2> shown;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        QComboBox& box = *metrics_.at(axis);
        if (known.empty()) {
            box.clear();
            continue;
        }
        for (const Metric& metric : std::span(known).subspan(box.count())) {
            box.addItem(QString::fromStdString(metric.label).trimmed(), QString::fromStdString(metric.name));
        }
        box.setCurrentIndex(std::max(box.findData(QString::fromStdString(wanted_metrics_.at(axis))), 0));
        shown.at(axis) = known.at(box.currentIndex());
    }
    view_->show_points(sweep_, points_, shown[1], shown[0]);
}

void SweepPanel::export_to(const QString& path) {
    try {
        require_safe_output(path.toStdString(), files_read(sweep_.recipe));
        write_csv(path.toStdString(), sweep_table(sweep_, points_));
    } catch (const std::exception& error) {
        emit failed(QString::fromStdString(explain(error)));
    }
}

} // namespace phasor
