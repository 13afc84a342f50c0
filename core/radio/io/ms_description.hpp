#pragma once

// What a Measurement Set's subtables say about its samples.

#include "core/formats/casa_table.hpp"
#include "core/radio/data/visibilities.hpp"

namespace phasor::radio {

/// One DATA_DESC_ID.
struct DataDescription {
    unsigned window;
    std::vector<std::string> correlations;
};

DataDescription data_description(const CasaTable& set, int id);

/// With no rows yet.
SpectralWindow spectral_window(const CasaTable& set, unsigned window);

/// The telescope, its place, and the frame and the line of these windows. Its notes name what is not applied.
ObservationInfo observation_info(const CasaTable& set, std::size_t field, const std::vector<unsigned>& windows);

/// The size in SI of a column's numbers.
double unit_of(const CasaTable& table, const std::string& column, Dimension dimension);

} // namespace phasor::radio
