#include "core/radio/engine/sky_header.hpp"

#include "core/radio/data/visibilities.hpp"

#include <fmt/chrono.h>

namespace phasor::radio {
namespace {

double stokes_code(const std::string& polarisation) {
    static const std::map<std::string, double> codes{{"I", 1},   {"Q", 2},   {"U", 3},   {"V", 4},
                                                     {"RR", -1}, {"LL", -2}, {"RL", -3}, {"LR", -4},
                                                     {"XX", -5}, {"YY", -6}, {"XY", -7}, {"YX", -8}};
    return codes.at(polarisation);
}

/// Empty outside the years that FITS can write.
std::string iso_date(double mjd) {
    constexpr double mjd_of_1970 = 40587;
    constexpr double mjd_of_10000 = 2973484;
    if (!(mjd > 0) || mjd >= mjd_of_10000) {
        return "";
    }
    const double milliseconds = std::round((mjd - mjd_of_1970) * 86400e3);
    const double seconds = std::floor(milliseconds / 1000);
    return fmt::format("{:%FT%T}.{:03.0f}", fmt::gmtime(static_cast<std::time_t>(seconds)),
                       milliseconds - 1000 * seconds);
}

} // namespace

Band band_of(const Visibilities& visibilities, const Job& job) {
    Range band{HUGE_VAL, 0};
    double widest_channel = 0;
    double sum = 0;
    double count = 0;
    for (std::size_t entry = 0; entry < visibilities.inverse_wavelengths().size(); ++entry) {
        const double frequency = visibilities.inverse_wavelengths()[entry] * speed_of_light;
        const bool is_unflagged =
            frequency >= visibilities.lowest_frequency() && frequency <= visibilities.highest_frequency();
        if (job.rule.selection ? job.rule.selection->frequencies[entry] != 0 : is_unflagged) {
            band = {lesser(band.low, frequency), greater(band.high, frequency)};
            widest_channel = greater(widest_channel, visibilities.channel_widths()[entry]);
            sum += frequency;
            ++count;
        }
    }
    constexpr double when_unknown = 1; // an axis must have a step
    return {sum / count, greater(band.high - band.low + widest_channel, when_unknown)};
}

std::vector<HeaderEntry> sky_header(const Visibilities& visibilities, const Job& job) {
    const ObservationInfo& info = visibilities.info;
    const Band band = band_of(visibilities, job);
    std::vector<HeaderEntry> header{{"CTYPE3", "FREQ"},
                                    {"CRPIX3", 1.0},
                                    {"CRVAL3", band.middle},
                                    {"CDELT3", band.width},
                                    {"CUNIT3", "Hz"},
                                    {"CTYPE4", "STOKES"},
                                    {"CRPIX4", 1.0},
                                    {"CRVAL4", stokes_code(info.polarisation), info.polarisation},
                                    {"CDELT4", 1.0},
                                    {"SPECSYS", info.spectral_frame},
                                    {"BTYPE", "Intensity"},
                                    {"OBJECT", info.object},
                                    {"TELESCOP", info.telescope}};
    if (info.rest_frequency) {
        header.push_back({"RESTFRQ", *info.rest_frequency, "[Hz]"});
    }
    if (info.start_mjd) {
        header.insert(header.end(), {{"DATE-OBS", iso_date(*info.start_mjd), "first sample"},
                                     {"MJD-OBS", *info.start_mjd, "[d]"},
                                     {"TIMESYS", "UTC"}});
    }
    if (info.observatory) {
        const auto [x, y, z] = *info.observatory;
        header.insert(header.end(), {{"OBSGEO-X", x, "[m]"}, {"OBSGEO-Y", y, "[m]"}, {"OBSGEO-Z", z, "[m]"}});
    }
    return header;
}

} // namespace phasor::radio
