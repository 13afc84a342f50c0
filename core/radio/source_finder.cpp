#include "core/radio/source_finder.hpp"

#include "core/base/parallel.hpp"

#include <algorithm>

namespace phasor::radio {
namespace {

/// Gives each peak, the brightest first, the pixels that can be reached from it downhill.
class Islands {
public:
    Islands(const Raster& image, double beam_width)
        : values_(floats_of(image)), shape_(image.shape()), taken_(shape_.size()),
          beam_width_(greater(beam_width, 1.5)) {}

    /// Empty if the pixel is no peak, or belongs to a brighter one. A negative peak's values are negated.
    std::vector<Component> claim(Component peak, float noise) {
        sign_ = std::copysign(1.0F, peak.value);
        peak.value *= sign_;
        if (taken_[index_of(peak.pixel)] || !is_summit(peak)) {
            return {};
        }
        std::vector island{peak};
        std::vector lowest_on_the_way{peak.value};
        taken_[index_of(peak.pixel)] = true;
        for (std::size_t next = 0; next < island.size(); ++next) {
            for (const Pixel step : {Pixel{0, 1}, {1, 0}, {0, -1}, {-1, 0}}) {
                const Pixel pixel{island[next].pixel.row + step.row, island[next].pixel.column + step.column};
                if (!shape_.holds(pixel.row, pixel.column) || taken_[index_of(pixel)]) {
                    continue;
                }
                const float value = sign_ * values_[index_of(pixel)];
                const double beams =
                    std::hypot(pixel.row - peak.pixel.row, pixel.column - peak.pixel.column) / beam_width_;
                // The nearest pixels count however faint they are, or the fit would see only upward noise.
                if (value <= lowest_on_the_way[next] + 3 * noise &&
                    (beams <= 1 || (value > 2.5F * noise && beams < 10))) {
                    taken_[index_of(pixel)] = true;
                    island.push_back({pixel, value});
                    lowest_on_the_way.push_back(lesser(lowest_on_the_way[next], value));
                }
            }
        }
        return island;
    }

private:
    [[nodiscard]] std::size_t index_of(Pixel pixel) const { return shape_.index(pixel.row, pixel.column); }

    [[nodiscard]] bool is_summit(const Component& peak) const {
        for (int neighbour = 0; neighbour < 9; ++neighbour) {
            const Pixel pixel{peak.pixel.row + neighbour / 3 - 1, peak.pixel.column + neighbour % 3 - 1};
            if (!shape_.holds(pixel.row, pixel.column) || !(sign_ * values_[index_of(pixel)] <= peak.value)) {
                return false;
            }
        }
        return true;
    }

    std::vector<float> values_;
    Shape shape_;
    std::vector<bool> taken_;
    double beam_width_;
    float sign_ = 1;
};

/// A PSF is like its beam only above half its peak. Its skirt would be fitted as a far larger source.
void cut_to_main_lobe(std::vector<Component>& island, double beam_width) {
    std::erase_if(island, [&, peak = island.front()](const Component& point) {
        const double distance = std::hypot(point.pixel.row - peak.pixel.row, point.pixel.column - peak.pixel.column);
        return point.value < peak.value / 2 && distance > greater(beam_width / 2, 1.5);
    });
}

/// A free shape costs accuracy, so it is kept only where it is clearly larger than the beam.
FoundSource measure(const std::vector<Component>& whole, const GaussianShape& beam, double noise) {
    // Pixels within a beam tell next to nothing new, so a few hundred do.
    std::vector<Component> island;
    for (std::size_t index = 0; index < whole.size(); index += divide_up<std::size_t>(whole.size(), 400) | 1U) {
        island.push_back(whole[index]);
    }
    const Component& peak = whole.front();
    const Gaussian guess{peak.value, {1.0 * peak.pixel.column, 1.0 * peak.pixel.row}, beam};
    const auto stays = [&](const Gaussian& fit) {
        return std::hypot(fit.centre.x - guess.centre.x, fit.centre.y - guess.centre.y) <
               1 + std::sqrt(fit.shape.area()) / 2;
    };
    const Gaussian free = fit_gaussian(island, guess, true);
    const double beams = free.shape.area() / beam.area();
    if (beams > 1.05 + 4 * noise / free.peak && free.shape.area() < 2.0 * static_cast<double>(whole.size()) &&
        stays(free)) {
        return {free, true, free.peak * beams, noise};
    }
    const Gaussian fitted = fit_gaussian(island, guess, false);
    const Gaussian& point = stays(fitted) ? fitted : guess;
    return {point, false, point.peak, noise};
}

} // namespace

std::vector<FoundSource> find_sources(const Raster& image, const LocalNoise& noise, const SourceSearch& search,
                                      Imager& imager, const Progress& progress) {
    const GaussianShape& beam = search.beam;
    std::vector<Component> bright =
        imager.brightest(image, static_cast<float>(greater(search.threshold * noise.least(), search.faintest)));
    std::erase_if(bright, [&](const Component& point) {
        return (search.takes_negatives ? std::abs(point.value) : point.value) <=
               search.threshold * noise.at(point.pixel);
    });
    std::ranges::sort(bright, {}, [](const Component& point) {
        return std::tuple(-std::abs(point.value), point.pixel.row, point.pixel.column);
    });

    const Beam widths = beam.widths(1).value_or(Beam{});
    Islands islands(image, widths.major);
    std::vector<std::vector<Component>> claimed;
    std::vector<float> signs;
    for (auto point = bright.begin(); point != bright.end() && claimed.size() < most_sources; ++point) {
        if (auto island = islands.claim(*point, noise.at(point->pixel)); island.size() >= 3) {
            claimed.push_back(std::move(island));
            signs.push_back(std::copysign(1.0F, point->value));
        }
    }
    std::vector<FoundSource> sources(claimed.size());
    parallel_for(claimed.size(), [&](std::size_t index) {
        progress.throw_if_cancelled();
        if (search.is_dirty) {
            cut_to_main_lobe(claimed[index], widths.minor);
        }
        sources[index] = measure(claimed[index], beam, noise.at(claimed[index].front().pixel));
        sources[index].flux *= signs[index];
        sources[index].fit.peak *= signs[index];
    });
    // One pixel may stand out where no source does.
    std::erase_if(sources, [&](const FoundSource& source) {
        return std::abs(source.fit.peak) < 0.6 * search.threshold * source.noise;
    });
    return sources;
}

} // namespace phasor::radio
