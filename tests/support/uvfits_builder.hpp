#pragma once

#include <map>
#include <string>
#include <vector>

namespace phasor::test {

/// A UVFITS file, written byte by byte so that tests can give it any dialect or fault.
struct UvfitsBuilder {
    struct Axis {
        std::string type;
        int length;
        double value;
        double step = 1;
    };

    struct Column {
        std::string name;
        std::vector<std::vector<double>> rows;
        bool holds_bits = false; ///< up to eight in a row
    };

    std::vector<Axis> axes{
        {"COMPLEX", 3, 1}, {"STOKES", 2, -5, -1}, {"FREQ", 1, 299792458.0, 1e6}, {"RA", 1, 30}, {"DEC", 1, -40}};
    std::vector<std::string> parameters{"UU", "VV", "WW", "BASELINE"};
    std::map<std::string, std::string> keywords;
    std::vector<std::vector<float>> groups;            ///< the parameters, then the data
    std::map<std::string, std::vector<Column>> tables; ///< "AIPS FG:2" is version 2
    std::map<std::string, std::string> table_keywords; ///< of every table
    std::vector<std::string> source_names;             ///< the SOURCE column of the table "AIPS SU"

    [[nodiscard]] std::string bytes() const;
};

} // namespace phasor::test
