#include "core/radio/io/ms_weights.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::radio {
namespace {

bool holds_deviations(const std::string& column) {
    return column.starts_with("SIGMA");
}

bool is_among(const std::string& name, const std::vector<std::string>& names) {
    return std::ranges::count(names, name) > 0;
}

CasaArray<float> inverse_squares(const CasaArray<float>& deviations) {
    const auto weights = std::make_shared<std::vector<float>>(deviations.size);
    std::ranges::transform(deviations, weights->begin(),
                           [](float sigma) { return sigma > 0 ? 1 / (sigma * sigma) : 0; });
    return {{weights, weights->data()}, weights->size()};
}

} // namespace

RowWeights::RowWeights(const CasaTable& set, const std::string& column, const RowNumbers& rows, std::size_t channels,
                       std::size_t correlations)
    : values_(set.arrays<float>(column, rows)), row_stride_(values_.size / rows.size()) {
    const bool is_by_correlation = column == "WEIGHT" || column == "SIGMA";
    if (row_stride_ == channels * correlations) {
        channel_stride_ = correlations;
        correlation_stride_ = 1;
    } else if (row_stride_ == channels && !is_by_correlation) {
        channel_stride_ = 1;
    } else if (row_stride_ == correlations) {
        correlation_stride_ = 1;
    } else {
        throw Error(fmt::format("the shape of {} does not match its spectral window and correlations", column));
    }
    if (holds_deviations(column)) {
        values_ = inverse_squares(values_);
    }
}

std::vector<std::string> weight_columns(const CasaTable& set, const std::string& data_column,
                                        const std::optional<std::string>& wanted) {
    const std::vector<std::string> present = set.array_columns<float>();
    if (wanted) {
        const auto found = std::ranges::find(present, lower_case(*wanted), lower_case);
        if (found == present.end()) {
            throw Error(fmt::format("there is no weight column {}; its columns of real numbers are: {}", *wanted,
                                    fmt::join(present, ", ")));
        }
        return {*found};
    }
    std::vector<std::string> columns;
    if (data_column == "CORRECTED_DATA") {
        columns = {"CORRECTED_WEIGHT_SPECTRUM"};
    } else if (data_column == "DATA" && set.has("CORRECTED_DATA")) {
        // Calibration rewrites the weights to suit the corrected data, and leaves the deviations of the raw data.
        columns = {"SIGMA_SPECTRUM", "SIGMA"};
    }
    columns.insert(columns.end(), {"WEIGHT_SPECTRUM", "WEIGHT"});
    std::erase_if(columns, [&](const std::string& column) { return !is_among(column, present); });
    if (columns.empty()) {
        throw Error("it has no weights: WEIGHT is missing or empty");
    }
    return columns;
}

std::vector<Note> weight_advice(const CasaTable& set, const std::vector<std::string>& chosen) {
    std::vector<Note> advice;
    const auto other = std::ranges::find_if_not(chosen, holds_deviations);
    if (other != chosen.begin() && other != chosen.end()) {
        advice.emplace_back(
            fmt::format("DATA is weighed by {}, since CASA keeps {} for CORRECTED_DATA; sets from other "
                        "programs may use it for both",
                        chosen.front(), *other),
            Remedy{{"weight-column", *other}});
    }
    for (const std::string& column : set.array_columns<float>()) {
        if (column.starts_with("IMAGING_WEIGHT")) {
            advice.emplace_back(fmt::format("the weights in its column {} are not used", column),
                                Remedy{{"weight-column", column}});
        }
    }
    return advice;
}

} // namespace phasor::radio
