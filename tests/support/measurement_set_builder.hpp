#pragma once

#include <array>
#include <complex>
#include <string>
#include <vector>

namespace phasor::test {

/// The columns of a Measurement Set that imaging reads. Like all that uses casacore, it is C++17.
struct MeasurementSetBuilder {
    struct Window {
        std::vector<double> frequencies;
        std::vector<int> correlations;
    };

    /// Every channel of a correlation has the same value.
    struct Row {
        int window = 0;
        int field = 0;
        std::vector<std::complex<float>> values;
        std::vector<float> weights;
        std::array<double, 3> uvw{10, 20, 3};
        int second_antenna = 1;
        bool flagged = false;
        int flagged_cell = -1; ///< channel x correlations + correlation
    };

    std::vector<Window> windows;
    std::vector<std::string> fields{"only"};
    std::vector<Row> rows;
    bool corrected = false;    ///< adds CORRECTED_DATA, which is ten times DATA
    float spectrum_factor = 0; ///< WEIGHT_SPECTRUM is this times WEIGHT; zero leaves it undefined

    void write(const std::string& path) const;
};

} // namespace phasor::test
