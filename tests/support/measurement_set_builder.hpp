#pragma once

#include <array>
#include <complex>
#include <string>
#include <variant>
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

    /// Sets any cell, after all else. Its table, column and row are added if need be; "" is the main table.
    struct Cell {
        std::string table;
        std::string column;
        std::size_t row;
        std::variant<bool, int, double, std::vector<float>, std::vector<double>> value;
    };

    /// Of a table, if `column` is empty. "Ref" goes into the column's MEASINFO, and "QuantumUnits" is a list.
    struct Keyword {
        std::string table;
        std::string column;
        std::string name;
        std::string value;
    };

    std::vector<Window> windows;
    std::vector<std::string> fields{"only"};
    std::vector<Row> rows;
    bool corrected = false;    ///< adds CORRECTED_DATA, which is ten times DATA
    float spectrum_factor = 0; ///< WEIGHT_SPECTRUM is this times WEIGHT; zero leaves it undefined
    std::vector<Cell> cells;
    std::vector<Keyword> keywords;

    void write(const std::string& path) const;
};

} // namespace phasor::test
