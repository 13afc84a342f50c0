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

    /// With Ctrl held, unless other keys are given. Waits for the outcome.
    void press(Qt::Key key, Qt::KeyboardModifiers held = Qt::ControlModifier);
    /// Opens a menu of the tool bar, and clicks the entries that start with `path`'s later texts.
    void use_menu(const QStringList& path);
    /// Gives `path` to the file dialog that `action` opens, and accepts the dialogs after it as they are.
    void answering(const std::string& path, const std::function<void()>& action);
    void click_image(ImagePoint point);
    /// Saves the window as NAME.png in the folder that PHASOR_SCREENSHOTS names, if it is set.
    void illustrate(const QString& name);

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
