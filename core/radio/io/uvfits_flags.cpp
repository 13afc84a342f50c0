#include "core/radio/io/uvfits_flags.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor::radio {
namespace {

using Column = std::vector<std::vector<double>>;

int whole(double stored) {
    return whole_number(stored, "the FG table");
}

Column required_column(const FitsFile& file, const std::string& name, std::size_t numbers) {
    Column column = file.numbers(name);
    if (column.empty() || column.front().size() < numbers) {
        throw Error(fmt::format("its AIPS FG table has no column {} of {} numbers, so its flags cannot be applied",
                                name, numbers));
    }
    return column;
}

/// The bits stand for RR, LL, RL and LR, for XX, YY, XY and YX, or for I, Q, U and V.
std::vector<std::size_t> flagged_correlations(const std::vector<double>& bits, const UvfitsAxis& stokes) {
    std::vector<std::size_t> flagged;
    for (std::size_t index = 0; index < stokes.length; ++index) {
        const auto bit = static_cast<std::size_t>(
            greater(std::abs(whole_number(stokes.value(index), "the STOKES axis")) - 1, 0) % 4);
        if (bit < bits.size() && bits[bit] != 0) {
            flagged.push_back(index);
        }
    }
    return flagged;
}

/// The table keeps its days in single precision.
double rounding_of(double days) {
    return (1 + std::abs(days)) * std::numeric_limits<float>::epsilon();
}

} // namespace

FlagTable::FlagTable(const FitsFile& file, const UvfitsHeader& header, double reference_mjd) {
    if (!file.move_to_table("AIPS FG") || file.number("NAXIS2").value_or(0) == 0) {
        return;
    }
    const Column antennas = required_column(file, "ANTS", 2);
    const Column times = required_column(file, file.has_column("TIMERANG") ? "TIMERANG" : "TIME RANGE", 2);
    const Column bands = required_column(file, "IFS", 2);
    const Column channels = required_column(file, "CHANS", 2);
    const Column bits = required_column(file, "PFLAGS", 1);
    const Column sources = file.numbers("SOURCE");
    const Column subarrays = file.numbers("SUBARRAY");
    const Column setups = file.numbers("FREQ ID");
    const auto span = [](const std::vector<double>& ends, const UvfitsAxis& axis) {
        const int last = whole(ends[1]);
        return Span{static_cast<std::size_t>(greater(whole(ends[0]) - 1, 0)),
                    last > 0 ? lesser<std::size_t>(last, axis.length) : axis.length};
    };
    for (std::size_t row = 0; row < antennas.size(); ++row) {
        const auto id = [&](const Column& column) { return column.empty() ? 0 : whole(column[row][0]); };
        const double start = times[row][0];
        const double end = times[row][1];
        if (!std::isfinite(start) || !std::isfinite(end)) {
            throw Error(fmt::format("row {} of its AIPS FG table has no valid times", row + 1));
        }
        const bool is_always = start == 0 && end == 0;
        const int first = greater(whole(antennas[row][0]), 0);
        const int second = greater(whole(antennas[row][1]), 0);
        constexpr double long_in_days = 0.01;
        const bool is_long = is_always || end - start > long_in_days;
        rules_[std::minmax(first, second)][is_long ? 1 : 0].push_back(
            {.source = id(sources),
             .subarray = id(subarrays),
             .setup = id(setups),
             .start = is_always ? -HUGE_VAL : reference_mjd + start - rounding_of(start),
             .end = is_always ? HUGE_VAL : reference_mjd + end + rounding_of(end),
             .bands = span(bands[row], header.band),
             .channels = span(channels[row], header.frequency),
             .correlations = flagged_correlations(bits[row], header.stokes)});
    }
    for (auto& [pair, by_length] : rules_) {
        for (std::vector<Rule>& rules : by_length) {
            std::ranges::sort(rules, {}, &Rule::start);
            for (double latest = -HUGE_VAL; Rule & rule : rules) {
                latest = greater(latest, rule.end);
                rule.latest_end = latest;
            }
        }
    }
}

void FlagTable::apply(const Sample& sample, const UvfitsHeader& header, std::vector<float>& data) const {
    const auto matches = [](int wanted, int id) { return wanted < 1 || id < 1 || wanted == id; };
    const auto [low, high] = std::minmax(sample.antennas.first, sample.antennas.second);
    for (const auto& pair : {std::pair{0, 0}, {0, low}, {0, high}, {low, high}}) {
        const auto found = rules_.find(pair);
        if (found == rules_.end()) {
            continue;
        }
        for (const std::vector<Rule>& rules : found->second) {
            for (auto rule = std::ranges::lower_bound(rules, sample.mjd, {}, &Rule::latest_end);
                 rule != rules.end() && rule->start <= sample.mjd; ++rule) {
                if (rule->end >= sample.mjd && matches(rule->source, sample.source) &&
                    matches(rule->subarray, sample.antennas.subarray) && matches(rule->setup, sample.setup)) {
                    rule->blank(header, data);
                }
            }
        }
    }
}

void FlagTable::Rule::blank(const UvfitsHeader& header, std::vector<float>& data) const {
    for (std::size_t band = bands.first; band < bands.end; ++band) {
        for (std::size_t channel = channels.first; channel < channels.end; ++channel) {
            for (const std::size_t correlation : correlations) {
                data[header.place(band, channel, correlation)] = NAN;
            }
        }
    }
}

} // namespace phasor::radio
