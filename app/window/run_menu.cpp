#include "app/window/run_menu.hpp"

#include "app/window/main_window.hpp"

#include <QMenu>

#include <ranges>

namespace phasor {

void list_runs(const MainWindow& window, QMenu& menu, const std::function<void(const History::Entry&)>& chosen) {
    constexpr int most_recent = 20;
    menu.clear();
    const std::vector<History::Entry>& entries = window.history().entries();
    for (const History::Entry& entry : std::views::reverse(entries)) {
        if (entry.recipe.engine == window.engine().name && entry.number != window.history().current() &&
            (entry.pinned || menu.actions().size() < most_recent)) {
            const QString change = menu.fontMetrics().elidedText(QString::fromStdString(entry.change), Qt::ElideRight,
                                                                 30 * menu.fontMetrics().height());
            menu.addAction(QString("Run %1: %2").arg(entry.number).arg(QString(change).replace('&', "&&")), &menu,
                           [chosen, run = entry] { chosen(run); });
        }
    }
    if (menu.isEmpty()) {
        menu.addAction("This engine has no other run yet")->setEnabled(false);
    }
}

} // namespace phasor
