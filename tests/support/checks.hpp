#pragma once

#include "core/workbench/result.hpp"

#include <gmock/gmock.h>

namespace phasor::test {

/// A complex pixel gives two numbers: its real part, then its imaginary part.
std::vector<double> pixels_of(const Raster& raster);
/// One number for each pixel, without its phase or sign.
std::vector<double> amplitudes_of(const Raster& raster);

/// Throws if the result has no such metric. An empty optional would pass as less than any number.
double measured(const Result& result, std::string_view metric);

/// The relative L2 difference. Infinite unless both have NaN in the same places.
double relative_error(const std::vector<double>& found, const std::vector<double>& exact);

/// From a result's table.
Value cell(const Result& result, std::size_t row, const std::string& column);
double figure(const Result& result, std::size_t row, const std::string& column);

/// Their texts.
std::vector<std::string> notes_of(const Result& result);
/// Those of all its notes together.
Remedy remedies_of(const Result& result);

/// The message of what `action` throws; empty if it throws nothing.
std::string failure_of(const std::function<void()>& action);

} // namespace phasor::test

#define EXPECT_FAILS_SAYING(statement, words)                                                                          \
    EXPECT_THAT(phasor::test::failure_of([&] { std::ignore = statement; }), testing::HasSubstr(words))
