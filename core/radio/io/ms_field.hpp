#pragma once

#include "core/formats/casa_table.hpp"
#include "core/radio/io/phase_centre.hpp"

namespace phasor::radio {

/// From a Measurement Set's FIELD table, with its polynomial or its ephemeris taken at a time.
StoredCentre field_centre(const CasaTable& set, std::size_t field, double mjd);

} // namespace phasor::radio
