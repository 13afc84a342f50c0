#pragma once

#include "core/base/note.hpp"
#include "core/base/stage_timer.hpp"
#include "core/image/chart.hpp"
#include "core/image/layer.hpp"
#include "core/image/table.hpp"
#include "core/workbench/settings.hpp"

#include <filesystem>
#include <functional>
#include <memory>

namespace phasor {

/// Points in a plane whose axes have the same scale.
struct Scatter {
    std::string title;
    std::string x_label;
    std::string y_label;
    std::vector<double> x;
    std::vector<double> y;
    std::string parameter; ///< if set, the points can be edited, and go to this parameter as "X,Y X,Y ..."
};

struct Metric {
    std::string name; ///< its key in reports
    std::string label;
    double value = 0;
    std::string text; ///< the value with its unit, for people
    bool more_is_better = false;
};

Metric bytes_metric(std::string name, std::string label, std::size_t bytes);

Metric count_metric(std::string name, std::string label, std::size_t count);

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
    std::vector<Layer> layers; ///< the one to show first
    std::string main_layer;    ///< the one to save, where that is not the first
    std::vector<Chart> charts;
    std::vector<std::shared_ptr<const Scatter>> scatters;
    std::vector<Metric> metrics;
    std::vector<Note> notes;
    std::shared_ptr<const Table> table;
    /// By extension, for files that hold neither a layer nor the table. They hold their own data.
    std::map<std::string, std::function<void(const std::filesystem::path&)>, std::less<>> writers;
    bool missed_a_limit = false; ///< one that the user set
    Timings milliseconds;

    /// Both throw UsageError for an unknown name.
    [[nodiscard]] const Layer& layer(std::string_view name) const;
    [[nodiscard]] Layer& layer(std::string_view name);
    [[nodiscard]] bool has_layer(std::string_view name) const;
    /// Both leave out a note that it has.
    void add_note(Note note);
    void add_notes(const std::vector<std::string>& texts);

    /// Sets the times of `compute`.
    void take_times(const StageTimer& timer);
    [[nodiscard]] std::optional<double> metric(std::string_view name) const;
};

} // namespace phasor
