#pragma once

#include "core/radio/io/uvfits_header.hpp"

#include <array>
#include <map>

namespace phasor::radio {

/// The newest AIPS FG table of a UVFITS file, which is the one that AIPS applies.
class FlagTable {
public:
    /// What a group was observed with. Numbers count from 1.
    struct Sample {
        int source;
        int setup;
        GroupAntennas antennas;
        double mjd;
    };

    FlagTable() = default;
    /// The table's times count from `reference_mjd`.
    FlagTable(const FitsFile& file, const UvfitsHeader& header, double reference_mjd);

    [[nodiscard]] bool empty() const { return rules_.empty(); }
    /// Makes the flagged numbers of a group's data NaN.
    void apply(const Sample& sample, const UvfitsHeader& header, std::vector<float>& data) const;

private:
    /// From 0, without its end.
    struct Span {
        std::size_t first;
        std::size_t end;
    };

    /// Identifiers below 1 match all.
    struct Rule {
        int source;
        int subarray;
        int setup;
        double start; ///< MJD
        double end;
        double latest_end; ///< of this rule and those that start before it
        Span bands;
        Span channels;
        std::vector<std::size_t> correlations;

        void blank(const UvfitsHeader& header, std::vector<float>& data) const;
    };

    /// By the lower and the higher antenna, where 0 is any; each in the order of their starts. Long rules are kept
    /// apart, since one of them would make every search start at the beginning.
    std::map<std::pair<int, int>, std::array<std::vector<Rule>, 2>> rules_;
};

} // namespace phasor::radio
