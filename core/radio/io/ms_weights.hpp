#pragma once

#include "core/base/note.hpp"
#include "core/formats/casa_table.hpp"

#include <optional>

namespace phasor::radio {

/// The weights of some rows of a Measurement Set, from a column of any of the shapes in use.
class RowWeights {
public:
    RowWeights(const CasaTable& set, const std::string& column, const RowNumbers& rows, std::size_t channels,
               std::size_t correlations);

    /// `row` counts among those that were given.
    float operator()(std::size_t row, std::size_t channel, std::size_t correlation) const {
        return values_[row * row_stride_ + channel * channel_stride_ + correlation * correlation_stride_];
    }

private:
    CasaArray<float> values_;
    std::size_t row_stride_;
    std::size_t channel_stride_ = 0;
    std::size_t correlation_stride_ = 0;
};

/// The columns that weigh a data column. Each row takes the first that it has filled.
std::vector<std::string> weight_columns(const CasaTable& set, const std::string& data_column,
                                        const std::optional<std::string>& wanted);

/// Names the other weights that the user may have meant, when Phasor chose these.
std::vector<Note> weight_advice(const CasaTable& set, const std::vector<std::string>& chosen);

} // namespace phasor::radio
