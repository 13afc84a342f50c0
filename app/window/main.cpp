#include "app/files/recipes.hpp"
#include "app/runs/engines.hpp"
#include "app/window/file_actions.hpp"
#include "app/window/main_window.hpp"
#include "app/window/session.hpp"
#include "widgets/gl_canvas.hpp"
#include "widgets/theme.hpp"

#include <QApplication>
#include <QCommandLineParser>
#include <QSettings>
#include <QStandardPaths>

#include <clocale>

int main(int count, char** arguments) {
    using namespace phasor;
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        std::fputs("phasor: there is no display; phasor-cli works without one\n", stderr);
        return 1;
    }
    const std::jthread starting = start_gpu_early();
    GlCanvas::prepare_application();
    QApplication application(count, arguments);
    std::setlocale(LC_NUMERIC, "C"); // Qt has taken the user's locale, and C libraries would write decimal commas
    QApplication::setOrganizationName("phasor");
    QApplication::setApplicationVersion(PHASOR_VERSION);
    QApplication::setWindowIcon(QIcon(":/icons/phasor.png"));
    apply_theme({.is_light = QSettings().value("light").toBool()});

    QCommandLineParser parser;
    const QCommandLineOption painting("painting", "How to draw: auto, opengl or plain.", "WAY", "auto");
    parser.setApplicationDescription("Phasor: a workbench for coherent imaging.");
    parser.addPositionalArgument("FILE", "Data, a recipe or preset:NAME.", "[FILE]");
    parser.addOption(painting);
    parser.addHelpOption();
    parser.addVersionOption();
    parser.process(application);

    const qsizetype way = QStringList{"auto", "opengl", "plain"}.indexOf(parser.value(painting));
    if (way < 0 || parser.positionalArguments().size() > 1) {
        parser.showHelp(2);
    }

    MainWindow window(static_cast<Painting>(way));
    Session session(window, QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/phasor");
    window.show();
    if (!parser.positionalArguments().isEmpty() || !session.recover()) {
        window.files().open(parser.positionalArguments().value(0, QString::fromUtf8(first_preset)));
    }
    return QApplication::exec();
}
