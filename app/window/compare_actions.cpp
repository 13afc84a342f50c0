#include "app/window/compare_actions.hpp"

#include "app/runs/chain.hpp"
#include "app/window/comparison.hpp"
#include "app/window/file_actions.hpp"
#include "app/window/main_window.hpp"
#include "app/window/recipe_form.hpp"
#include "app/window/run_menu.hpp"
#include "app/window/workspace.hpp"
#include "gpu/runtime/device.hpp"
#include "widgets/banner.hpp"
#include "widgets/image_panel.hpp"
#include "widgets/image_view.hpp"

#include <QMenu>

namespace phasor {

CompareActions::CompareActions(MainWindow& window, QToolBar& bar) : window_(window) {
    QMenu* compare = add_menu(bar, "Compare");
    compare->addAction("Keep this run to compare with", Qt::CTRL | Qt::Key_K, this, [this] {
        const History& history = window_.history();
        if (const auto entry = std::ranges::find(history.entries(), history.current(), &History::Entry::number);
            entry != history.entries().end() && entry->recipe.engine == window_.engine().name) {
            compare_with_run(*entry);
        }
    });
    QMenu* earlier = compare->addMenu("With an earlier run");
    connect(earlier, &QMenu::aboutToShow, this, [this, earlier] {
        list_runs(window_, *earlier, [this](const History::Entry& entry) { compare_with_run(entry); });
    });
    compare->addAction("CPU against GPU", Qt::CTRL | Qt::Key_G, this, &CompareActions::compare_backends);
    compare->addAction("Stop comparing", Qt::CTRL | Qt::SHIFT | Qt::Key_K, this, &CompareActions::stop_comparing);
    window.addActions(compare->actions());
    connect(&window, &MainWindow::run_shown, this, [this](bool is_final) {
        if (is_final) { // with its final time
            compare_layer_shown();
        }
    });
}

CompareActions::~CompareActions() = default;

void CompareActions::attach() {
    comparison_.reset();
    Workspace& workspace = window_.workspace();
    connect(&workspace.panel(), &ImagePanel::layer_shown, this, &CompareActions::compare_layer_shown);
    connect(&workspace.compare_pane(), &ComparePane::closed, this, &CompareActions::stop_comparing);
}

void CompareActions::compare_with(const Recipe& recipe, const QString& name, int repeat) {
    Workspace& workspace = window_.workspace();
    comparison_ = std::make_unique<Comparison>(recipe, name, repeat);
    workspace.show_counterpart(Counterpart{.caption = "Computing " + name + "…"});
    connect(comparison_.get(), &Comparison::ready, &workspace, &Workspace::show_counterpart);
}

void CompareActions::compare_with_run(const History::Entry& entry) {
    compare_with(entry.recipe, QString("run %1").arg(entry.number));
    compare_layer_shown();
}

void CompareActions::compare_backends() {
    Recipe recipe = window_.workspace().form().recipe();
    if (const auto obstacle = gpu::why_unavailable()) {
        window_.workspace().banner().show_error(QString::fromStdString("There is no GPU to compare with: " + *obstacle),
                                                false);
        return;
    }
    if (!window_.shown()) {
        return;
    }
    recipe.parameters["backend"] = "cuda";
    window_.restore(recipe);
    // The first run on a back end pays for its plans and its memory, so a second one is compared.
    connect(
        &window_, &MainWindow::run_shown, this,
        [this, recipe]() mutable {
            if (window_.workspace().form().recipe() == recipe) {
                window_.restore(recipe);
                for (Recipe* step : steps_of(recipe)) {
                    step->parameters["backend"] = "cpu";
                }
                compare_with(recipe, "CPU", 2);
            }
        },
        static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
}

void CompareActions::compare_layer_shown() {
    const Layer& seen = window_.workspace().view().figure().layer;
    if (const auto& shown = window_.shown(); comparison_ && shown && shown->result.has_layer(seen.name)) {
        if (const Layer& layer = seen.planes ? seen : shown->result.layer(seen.name); layer.raster) {
            comparison_->compare(layer, window_.workspace().panel().reading(), shown->result.milliseconds.compute);
        }
    }
}

void CompareActions::cancel() {
    if (comparison_ && comparison_->is_computing_its_run()) {
        stop_comparing();
    }
}

void CompareActions::stop_comparing() {
    comparison_.reset();
    window_.workspace().show_counterpart({});
}

} // namespace phasor
