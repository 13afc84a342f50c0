#pragma once

#include "app/window/file_actions.hpp"
#include "app/window/main_window.hpp"
#include "widgets/image_view.hpp"

class QSlider;

namespace phasor::test {

/// A main window, worked with the mouse and the keys as a user would.
class WindowDriver {
public:
    explicit WindowDriver(Painting painting = Painting::automatic);

    /// Waits until nothing runs any more, and the screen shows the outcome.
    void settle();
    void open(const QString& input);
    void type(const char* parameter, const QString& text) const;
    void choose(const char* box, const QString& text) const;

    template <class Widget>
    [[nodiscard]] Widget& part(const QString& name = {}) const {
        auto* found = window.findChild<Widget*>(name);
        if (found == nullptr) {
            throw std::logic_error("the window has no " + name.toStdString());
        }
        return *found;
    }

    [[nodiscard]] QSlider& slider(const char* parameter) const;
    [[nodiscard]] ImageView& view() const { return part<ImageView>(); }
    [[nodiscard]] const Result& result() const;
    [[nodiscard]] std::string banner() const;

    MainWindow window;
};

} // namespace phasor::test
