#include "widgets/gl_canvas.hpp"
#include "widgets/theme.hpp"

#include <QApplication>
#include <QStandardPaths>
#include <gtest/gtest.h>

int main(int count, char** arguments) {
    testing::InitGoogleTest(&count, arguments);
    phasor::GlCanvas::prepare_application();
    QApplication application(count, arguments);
    QStandardPaths::setTestModeEnabled(true); // keeps the list of recent files out of the user's own
    QApplication::setOrganizationName("phasor");
    phasor::apply_theme();
    return RUN_ALL_TESTS();
}
