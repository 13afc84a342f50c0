#include "app/window/send_menu.hpp"

#include "app/runs/chain.hpp"
#include "app/window/file_actions.hpp"
#include "app/window/main_window.hpp"
#include "app/window/recipe_form.hpp"
#include "app/window/run_menu.hpp"
#include "app/window/workspace.hpp"

#include <QMenu>

namespace phasor {
namespace {

void fill(MainWindow& window, QMenu& menu) {
    qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    menu.clear();
    for (const Outlet& outlet : window.engine().outlets) {
        const auto send = [&window, &outlet](std::vector<Recipe> sources) {
            sources.push_back(window.workspace().form().recipe());
            window.adopt(sent_through(outlet, std::move(sources)));
        };
        if (const QString title = QString::fromStdString(outlet.title);
            find_engine(outlet.engine).description.sources == 1) {
            menu.addAction(title, &menu, [send] { send({}); });
        } else {
            list_runs(window, *menu.addMenu(title), [send](const History::Entry& entry) { send({entry.recipe}); });
        }
    }
    if (menu.isEmpty()) {
        menu.addAction("No other engine takes these layers")->setEnabled(false);
    }
}

} // namespace

void add_send_menu(MainWindow& window, QToolBar& bar) {
    QMenu* menu = add_menu(bar, "Send");
    QObject::connect(menu, &QMenu::aboutToShow, menu, [&window, menu] { fill(window, *menu); });
}

} // namespace phasor
