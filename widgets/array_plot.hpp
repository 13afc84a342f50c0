#pragma once

#include "widgets/result_plots.hpp"

namespace phasor {

/// Points that can be dragged, added with a double click and removed with the right button.
class ArrayPlot final : public ScatterPlot {
    Q_OBJECT

public:
    ArrayPlot();

    /// Ignored during a drag, since results come late.
    void show_array(const std::shared_ptr<const Scatter>& scatter);

signals:
    /// One more edit for the scatter's parameter, or a new end for the last one while a drag goes on.
    void edited(const std::string& parameter, const std::string& edit, bool replaces_last);

private:
    [[nodiscard]] std::optional<std::size_t> point_near(QPointF position) const;
    /// Returns the point's coordinates as text.
    std::string place(std::size_t index, QPointF position);
    void announce(const std::string& edit, bool replaces_last);

    Scatter points_;
    std::optional<std::size_t> dragged_;
    QPointF pressed_at_;
    bool has_moved_ = false;
};

} // namespace phasor
