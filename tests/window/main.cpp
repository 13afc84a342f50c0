#include "widgets/gl_canvas.hpp"
#include "widgets/theme.hpp"

#include <QApplication>
#include <gtest/gtest.h>

int main(int count, char** arguments) {
    testing::InitGoogleTest(&count, arguments);
    phasor::GlCanvas::prepare_application();
    QApplication application(count, arguments);
    phasor::apply_theme(application);
    return RUN_ALL_TESTS();
}
