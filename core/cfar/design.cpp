#include "core/cfar/design.hpp"

#include "core/base/error.hpp"
#include "core/device/parallel.hpp"

#include <fmt/format.h>

#include <numeric>

namespace phasor::cfar {
namespace {

constexpr int most_cells = 20'000;
constexpr Factor no_detection{std::numeric_limits<double>::quiet_NaN(), 1};

Stencil stencil_from(const Settings& settings, const MapFacts& map) {
    const bool two_axes = settings.text("along") == "both" || settings.pair("guard") || settings.pair("reference");
    const Pixel used = two_axes ? Pixel{1, 1} : settings.text("along") == "range" ? Pixel{0, 1} : Pixel{1, 0};
    const auto given = settings.optional_integer("spacing");
    const Pixel spacing = settings.pair("spacing").value_or(given ? Pixel{*given, *given} : map.spacing);
    const Pixel room{(map.shape.rows - 1) / 2 / spacing.row, (map.shape.columns - 1) / 2 / spacing.column};
    const auto cells = [&](const char* name, Pixel fitting) {
        const auto count = settings.optional_integer(name);
        return settings.pair(name).value_or(
            Pixel{used.row * count.value_or(fitting.row), used.column * count.value_or(fitting.column)});
    };
    const Pixel guard = cells("guard", {lesser(room.row / 3, 2), lesser(room.column / 3, 2)});
    const int usual = two_axes ? 4 : 16;
    const Pixel reference =
        cells("reference", {clamped(room.row - guard.row, 1, usual), clamped(room.column - guard.column, 1, usual)});
    const auto edges = settings.optional_text("row-edges");
    return {guard,
            {guard.row + reference.row, guard.column + reference.column},
            spacing,
            edges ? *edges == "wrap" : map.rows_are_doppler};
}

void require_fit(const Stencil& stencil, Shape map) {
    const auto along = [](int reach, int spacing, int cells, const char* axis) {
        if (const int most = (cells - 1) / 2 / spacing; reach > most) {
            throw UsageError(fmt::format(
                "the window is larger than the map's {0} {1}: guard plus reference is {2} there, and may be "
                "{3} at most{4}",
                cells, axis, reach, most, spacing > 1 ? fmt::format(", with a spacing of {}", spacing) : ""));
        }
    };
    along(stencil.reach.row, stencil.spacing.row, map.rows, "rows");
    along(stencil.reach.column, stencil.spacing.column, map.columns, "columns");
    if (stencil.cells() < 2 || stencil.cells() > most_cells) {
        throw UsageError(
            fmt::format("the window has {} reference cells; it may have 2 to {}", stencil.cells(), most_cells));
    }
}

int scaled_rank(int rank, int cells, int present) {
    return greater((2 * rank * present + cells) / (2 * cells), 1);
}

/// The numbers of reference cells, short of all, that some cell of the map has.
std::vector<int> partial_counts(const Stencil& stencil, const MapFacts& map) {
    std::vector<bool> occurs(stencil.cells() + 1, map.has_blanks);
    const auto within = [](int reach, int room) { return reach + 1 + lesser(reach, room); };
    for (int rows = stencil.wraps ? stencil.reach.row : 0; rows <= stencil.reach.row; ++rows) {
        for (int columns = 0; columns <= stencil.reach.column; ++columns) {
            occurs[within(stencil.reach.row, rows) * within(stencil.reach.column, columns) -
                   within(stencil.guard.row, rows) * within(stencil.guard.column, columns)] = true;
        }
    }
    std::vector<int> counts;
    for (int count = 1; count < stencil.cells(); ++count) {
        if (occurs[count]) {
            counts.push_back(count);
        }
    }
    return counts;
}

} // namespace

Request request_from(const Settings& settings, const MapFacts& map) {
    const Stencil stencil = stencil_from(settings, map);
    require_fit(stencil, map.shape);
    const Kind kind = settings.choice<Kind>("detector");
    const int usual = scaled_rank(3, 4, stencil.cells());
    const int rank = settings.optional_integer("rank").value_or(usual);
    if (kind == Kind::os && rank > stencil.cells()) {
        throw UsageError(fmt::format("rank: {0} is not allowed; the window has {1} reference cells, so give 1 to {1}",
                                     rank, stencil.cells()));
    }
    return {kind, stencil, rank <= stencil.cells() ? rank : usual, map.looks, settings.number("pfa")};
}

Rule Design::rule(const Factor* resident) const {
    const double least =
        std::accumulate(partial.begin(), partial.end(), whole.alpha,
                        [](double alpha, const Factor& factor) { return lesser(alpha, factor.alpha); });
    return {kind, stencil, whole, resident, static_cast<float>(least)};
}

Design design_detector(const Request& request, const MapFacts& map) {
    const int cells = request.stencil.cells();
    Design design{request.kind,
                  request.stencil,
                  {threshold_factor(request.estimator(), request.pfa), request.rank},
                  std::vector(cells, no_detection),
                  map.range_wraps};
    const std::vector<int> counts = partial_counts(request.stencil, map);
    // Closed forms for a small window are done before a second thread could start.
    const bool is_quick = request.looks == 1 && counts.size() * cells < 20'000;
    parallel_ranges(counts.size(), is_quick ? counts.size() : 1, [&](std::size_t first, std::size_t last) {
        for (const int count : std::span(counts).subspan(first, last - first)) {
            const int rank = scaled_rank(request.rank, cells, count);
            const Estimator estimator{request.kind == Kind::os ? Kind::os : Kind::ca, count, rank, request.looks};
            design.partial[count] = {threshold_factor(estimator, request.pfa), rank};
        }
    });
    return design;
}

Design design_noise_meter(const Request& request) {
    const int cells = request.stencil.cells();
    const int rank = scaled_rank(3, 4, cells);
    const double alpha = request.looks / NoiseLaw({Kind::os, cells, rank, request.looks}, 1).mean();
    Design design{Kind::os, request.stencil, {alpha, rank}, {no_detection}};
    for (int count = 1; count < cells; ++count) {
        design.partial.push_back({alpha, scaled_rank(rank, cells, count)});
    }
    return design;
}

} // namespace phasor::cfar
