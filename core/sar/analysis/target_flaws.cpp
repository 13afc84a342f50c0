#include "core/sar/analysis/target_flaws.hpp"

namespace phasor::sar {
namespace {

/// How many pixels from the peak the nearest missing one lies. A zero is missing if the response is strong on the
/// opposite side of the peak; otherwise it may be a null, or a faint value that was rounded.
double distance_to_missing(const Chip& chip, const std::vector<Complex<float>>& pixels, const Lobes& lobes) {
    constexpr double least_share = 1e-4;  // of the peak's power
    constexpr double above_rounding = 30; // times the faintest pixel's
    double faintest = HUGE_VAL;
    for (const Complex<float> pixel : pixels) {
        faintest = pixel.is_zero() ? faintest : lesser<double>(faintest, pixel.norm());
    }
    const double strong = greater(least_share * power_in(chip, lobes.peak), above_rounding * faintest);
    double nearest = HUGE_VAL;
    for (std::size_t index = 0; index < pixels.size(); ++index) {
        const auto [row, column] = chip.shape().pixel(index);
        const Point back{lobes.peak.row - row, lobes.peak.column - column};
        const double distance = std::hypot(back.row, back.column);
        if (pixels[index].is_zero() && distance < nearest && std::abs(back.row) <= lobes.reach.row &&
            std::abs(back.column) <= lobes.reach.column && power_in(chip, lobes.peak + back) > strong) {
            nearest = distance;
        }
    }
    return nearest;
}

/// One point's response, focused or not, is the product of its two cuts, and the same on both sides of its peak. This
/// is the share of the energy that is not, around the peak and along the cuts.
double misfit_to_a_point(const Chip& chip, Point peak, Point range_null, Point azimuth_null) {
    constexpr int steps_to_null = 2;
    constexpr int around = 4 * steps_to_null;
    constexpr int along = counted_side_lobes * steps_to_null;
    const auto amplitude = [&](int x, int y) {
        return std::sqrt(power_in(chip, peak + (range_null * x + azimuth_null * y) * (1.0 / steps_to_null)));
    };
    std::vector<double> range;
    std::vector<double> azimuth;
    for (int step = 0; step <= along; ++step) {
        range.push_back((amplitude(step, 0) + amplitude(-step, 0)) / 2);
        azimuth.push_back((amplitude(0, step) + amplitude(0, -step)) / 2);
    }
    double all = 0;
    double unexplained = 0;
    for (int y = -along; y <= along; ++y) {
        for (int x = -along; x <= along; ++x) {
            if (x == 0 || y == 0 || greater(std::abs(x), std::abs(y)) <= around) {
                const double found = amplitude(x, y);
                all += found * found;
                unexplained += std::pow(found - range[std::abs(x)] * azimuth[std::abs(y)] / range[0], 2);
            }
        }
    }
    return unexplained / all;
}

} // namespace

std::string flaw_of(const Chip& chip, const std::vector<Complex<float>>& pixels, const Lobes& lobes,
                    double rows_to_seam) {
    constexpr double most_misfit = 0.05;
    constexpr double highest_pslr_db = -9; // above it, a side lobe is rather another scatterer
    constexpr double nulls_clear_of_seam = 4;
    if (const double missing = distance_to_missing(chip, pixels, lobes); std::isfinite(missing)) {
        const double to_null = greater(lobes.reach.row, lobes.reach.column) / (counted_side_lobes + 1);
        return missing <= to_null ? "main lobe meets missing data" : "side lobes meet missing data";
    }
    if (!lobes.range || !lobes.azimuth) {
        return lobes.azimuth ? "no null in range" : "no null in azimuth";
    }
    if (rows_to_seam < nulls_clear_of_seam * lobes.azimuth->to_null.row) {
        return "on a seam between bursts";
    }
    if (greater(lobes.range->pslr_db, lobes.azimuth->pslr_db) > highest_pslr_db ||
        misfit_to_a_point(chip, lobes.peak, lobes.range->to_null, lobes.azimuth->to_null) > most_misfit) {
        return "not a clean point";
    }
    if (lobes.range->is_cut_off || lobes.azimuth->is_cut_off) {
        return lobes.range->is_cut_off ? "side lobes cut off in range" : "side lobes cut off in azimuth";
    }
    return {};
}

} // namespace phasor::sar
