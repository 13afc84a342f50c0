#pragma once
// What the plans for chirp scaling and for Stolt mapping share.

#include "core/sar/focusing/column_chain.hpp"

#include <string_view>

namespace phasor::sar {

/// The rate of the chirp that unfolds the image at the end; zero for stripmap, which needs none.
double unfolding_rate(const Radar& radar);

/// For a Doppler row: what brings a squinted scene into view, and leaves a target the phase of its closest range.
double placing_turns(const Radar& radar, double doppler);

/// A length that transforms quickly. Throws a UsageError that names `what`, if it is absurd.
int padded_length(double minimum, std::string_view what);

/// For each frequency bin.
std::vector<float> range_window(const Radar& radar, const Window& window, int columns);

/// Undoes the mean of the antenna's pattern over the band of a target at `time` from the burst's middle.
double scalloping_correction(const Radar& radar, double time);

/// Each burst is unfolded straight onto the image's rows, and supplies those that are nearest its middle.
void plan_unfolding(Plan& plan, const Radar& radar, const ColumnChain& folded);

void set_one_burst(Plan& plan, ColumnPass last, int rows);

/// Gives the image its axes and its fully focused part. Columns are `spacing` metres apart, and rows `interval`
/// seconds.
void place_image(Plan& plan, const Radar& radar, double spacing, double interval);

} // namespace phasor::sar
