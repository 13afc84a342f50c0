#include "app/window/link_actions.hpp"

#include "app/chain.hpp"
#include "app/window/comparison.hpp"
#include "app/window/file_actions.hpp"
#include "app/window/main_window.hpp"
#include "app/window/recipe_form.hpp"
#include "app/window/workspace.hpp"
#include "gpu/runtime/device.hpp"
#include "widgets/banner.hpp"
#include "widgets/image_panel.hpp"
#include "widgets/image_view.hpp"

#include <QMenu>

namespace phasor {

LinkActions::LinkActions(MainWindow& window, QToolBar& bar) : window_(window) {
    QMenu* compare = add_menu(bar, "Compare");
    compare->addAction("Keep this run to compare with", Qt::CTRL | Qt::Key_K, this, [this] {
        const History& history = window_.history();
        if (const auto entry = std::ranges::find(history.entries(), history.current(), &History::Entry::number);
            entry != history.entries().end()) {
            compare_with_run(*entry);
        }
    });
    QMenu* earlier = compare->addMenu("With an earlier run");
    connect(earlier, &QMenu::aboutToShow, this,
            [this, earlier] { list_runs(*earlier, [this](const History::Entry& entry) { compare_with_run(entry); }); });
    compare->addAction("CPU against GPU", Qt::CTRL | Qt::Key_G, this, &LinkActions::compare_backends);
    compare->addAction("Stop comparing", Qt::CTRL | Qt::SHIFT | Qt::Key_K, this, &LinkActions::stop_comparing);
    window.addActions(compare->actions());

    QMenu* send = add_menu(bar, "Send");
    connect(send, &QMenu::aboutToShow, this, [this, send] { fill_send_menu(*send); });
}

LinkActions::~LinkActions() = default;

void LinkActions::attach() {
    comparison_.reset();
    Workspace& workspace = window_.workspace();
    connect(&workspace.panel(), &ImagePanel::layer_shown, this, &LinkActions::compare_layer);
    connect(&workspace.compare_pane(), &ComparePane::closed, this, &LinkActions::stop_comparing);
}

void LinkActions::list_runs(QMenu& menu, const std::function<void(const History::Entry&)>& chosen) {
    constexpr int most_recent = 20;
    menu.clear();
    const std::vector<History::Entry>& entries = window_.history().entries();
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
        if (entry->recipe.engine == window_.engine().name && entry->number != window_.history().current() &&
            (entry->pinned || menu.actions().size() < most_recent)) {
            const QString change = menu.fontMetrics().elidedText(QString::fromStdString(entry->change), Qt::ElideRight,
                                                                 30 * menu.fontMetrics().height());
            menu.addAction(QString("Run %1: %2").arg(entry->number).arg(QString(change).replace('&', "&&")), this,
                           [chosen, run = *entry] { chosen(run); });
        }
    }
    if (menu.isEmpty()) {
        menu.addAction("This engine has no other run yet")->setEnabled(false);
    }
}

void LinkActions::fill_send_menu(QMenu& menu) {
    qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    menu.clear();
    for (const Outlet& outlet : window_.engine().outlets) {
        const auto send = [this, &outlet](std::vector<Recipe> sources) {
            sources.push_back(window_.workspace().form().recipe());
            window_.adopt(sent_through(outlet, std::move(sources)));
        };
        if (const QString title = QString::fromStdString(outlet.title);
            find_engine(outlet.engine).description.sources == 1) {
            menu.addAction(title, this, [send] { send({}); });
        } else {
            list_runs(*menu.addMenu(title), [send](const History::Entry& entry) { send({entry.recipe}); });
        }
    }
    if (menu.isEmpty()) {
        menu.addAction("No other engine takes these layers")->setEnabled(false);
    }
}

void LinkActions::compare_with(const Recipe& recipe, const QString& name, int repeat) {
    Workspace& workspace = window_.workspace();
    comparison_ = std::make_unique<Comparison>(recipe, name, repeat);
    workspace.show_counterpart(Counterpart{.caption = "Computing " + name + "…"});
    connect(comparison_.get(), &Comparison::ready, &workspace, &Workspace::show_counterpart);
}

void LinkActions::compare_with_run(const History::Entry& entry) {
    compare_with(entry.recipe, QString("run %1").arg(entry.number));
    if (const auto& shown = window_.shown();
        shown && shown->result.has_layer(window_.workspace().view().figure().layer.name)) {
        compare_layer(shown->result.layer(window_.workspace().view().figure().layer.name));
    }
}

void LinkActions::compare_backends() {
    Recipe recipe = window_.workspace().form().recipe();
    if (const auto& obstacle = gpu::why_unavailable()) {
        window_.workspace().banner().show_error(QString::fromStdString("There is no GPU to compare with: " + *obstacle),
                                                false);
        return;
    }
    recipe.parameters["backend"] = "cuda";
    window_.restore(recipe); // its picture starts the comparison
    for (Recipe* step : steps_of(recipe)) {
        step->parameters["backend"] = "cpu";
    }
    compare_with(recipe, "CPU", 2);
}

void LinkActions::compare_layer(const Layer& layer) {
    if (const auto& shown = window_.shown(); comparison_ && shown && layer.raster) {
        comparison_->compare(layer, window_.workspace().panel().reading(), shown->result.milliseconds.compute);
    }
}

void LinkActions::stop_comparing() {
    comparison_.reset();
    window_.workspace().show_counterpart({});
}

} // namespace phasor
