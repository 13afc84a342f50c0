#pragma once

#include "core/base/frame.hpp"
#include "core/base/raster.hpp"
#include "core/base/settings.hpp"
#include "core/base/stage_timer.hpp"

#include <memory>

namespace phasor {

/// A fact that travels with an exported image, under its FITS keyword.
struct HeaderEntry {
    std::string keyword;
    Value value;
    std::string comment;
};

/// One image of a result. Row 0 is drawn at the bottom.
struct Layer {
    std::string name;
    std::string title;
    std::string unit;
    Frame frame;
    std::vector<Region> outlines;
    std::vector<HeaderEntry> header;

    std::shared_ptr<const Raster> raster; ///< null until the layer is asked for
    Statistics statistics;
    std::shared_ptr<const std::vector<float>> sorted_sample;

    /// Takes the pixels and measures them, so that no viewer has to.
    void fill(std::shared_ptr<const Raster> pixels);
};

/// Points in a plane whose axes have the same scale.
struct Scatter {
    std::string title;
    std::string x_label;
    std::string y_label;
    std::vector<double> x;
    std::vector<double> y;
};

struct Metric {
    std::string name; ///< its key in reports
    std::string label;
    double value = 0;
    std::string text; ///< the value with its unit, for people
};

Metric bytes_metric(std::string name, std::string label, std::size_t bytes);

struct Table {
    std::string name;
    std::string caption;
    std::vector<std::string> columns;     ///< a dot in a name nests it in reports
    std::vector<std::vector<Value>> rows; ///< NaN where a number is missing
};

/// For people.
std::string format_cell(const Value& value);

struct Timings {
    double load = 0; ///< reading or simulating the input; zero when it was kept from the run before
    double upload = 0;
    double compute = 0;
    double check = 0;
    std::optional<double> first_compute; ///< set where `compute` is that of a later, warm run
    std::vector<StageTime> stages;       ///< the parts of `compute`

    /// The other times that are worth showing, with labels.
    [[nodiscard]] std::vector<StageTime> around_compute() const;
};

struct Result {
    std::string backend;
    std::string device;
    std::string input_summary;
    std::string image_summary;
    std::string plan_summary;
    std::string headline;      ///< the figure of quality that stands beside the time, once it is measured
    Values parameters;         ///< as used, with `automatic` resolved
    std::vector<Layer> layers; ///< the main one first
    std::vector<std::shared_ptr<const Scatter>> scatters;
    std::vector<Metric> metrics;
    std::vector<std::string> notes; ///< what the user should know, such as data left out
    std::vector<Table> tables;
    bool missed_a_limit = false; ///< one that the user set
    Timings milliseconds;

    /// Both throw UsageError for an unknown name.
    [[nodiscard]] const Layer& layer(std::string_view name) const;
    [[nodiscard]] Layer& layer(std::string_view name);
    [[nodiscard]] std::optional<double> metric(std::string_view name) const;
};

} // namespace phasor
