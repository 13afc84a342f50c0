#pragma once

#include "core/workbench/result.hpp"

#include <QWidget>

class QGridLayout;

namespace phasor {

/// A result's metrics, and the times around its computation.
class MetricTable final : public QWidget {
public:
    MetricTable();
    void show_result(const Result& result);

private:
    QGridLayout* grid_;
};

} // namespace phasor
