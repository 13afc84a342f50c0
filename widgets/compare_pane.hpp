#pragma once

#include "core/image/difference.hpp"
#include "core/image/inspection.hpp"
#include "widgets/figures/figure.hpp"

#include <QTimer>
#include <QWidget>

#include <functional>

class QComboBox;
class QGridLayout;
class QLabel;

namespace phasor {

class ImageView;

/// Another run's side of a comparison.
struct Counterpart {
    Layer layer; ///< read as the main view's is; with no raster if that run has no such layer
    Difference difference;
    QString name;
    QString caption;
};

/// Holds the main view and, during a comparison, a second that shares its place, cursor and colours.
class ComparePane final : public QWidget {
    Q_OBJECT

public:
    enum class Mode : std::uint8_t { side_by_side, blink, difference };

    /// Takes `main` as its child. `make_view` is called when the second is first needed.
    ComparePane(ImageView* main, std::function<ImageView*()> make_view);

    /// Empty to end the comparison.
    void show_counterpart(std::optional<Counterpart> counterpart);
    /// The difference while that is shown, else the main view's.
    [[nodiscard]] const Figure& figure_shown() const;
    /// Null before the first comparison.
    [[nodiscard]] ImageView* second() const { return second_; }

signals:
    void closed();
    /// For the second view, or for both.
    void pointed(const QString& read_out);
    void picked(const Pick& pick);

private:
    [[nodiscard]] Mode mode() const;
    [[nodiscard]] bool shows_difference() const;
    void link_views();
    void arrange();
    void report_pointer(const std::optional<Pick>& place);

    ImageView* main_;
    ImageView* second_ = nullptr;
    std::function<ImageView*()> make_view_;
    QGridLayout* views_;
    QWidget* bar_;
    QComboBox* modes_;
    QLabel* caption_;
    QTimer blink_;
    std::optional<Counterpart> counterpart_;
};

} // namespace phasor
