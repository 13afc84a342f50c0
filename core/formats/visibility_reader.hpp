#pragma once

// What the readers of visibility formats share.

#include "core/formats/visibility_file.hpp"

namespace phasor {

struct Field {
    int id = 0;
    std::string name;
    SkyPosition centre;
    std::string system;
};

class VisibilityReader {
public:
    virtual ~VisibilityReader() = default;

    [[nodiscard]] virtual std::vector<Field> fields() const = 0;
    /// The field's cross-correlations, which may turn out to have no usable sample.
    virtual radio::Visibilities read(const Field& field, Progress& progress) = 0;
};

std::unique_ptr<VisibilityReader> open_uvfits(const std::filesystem::path& path);
std::unique_ptr<VisibilityReader> open_measurement_set(const std::filesystem::path& path,
                                                       const std::optional<std::string>& column);

/// Where Stokes I is found among a row's correlations: in two parallel hands, or stored as it is.
struct StokesI {
    std::size_t first;
    std::size_t second;

    /// From names such as "XX", "RL" and "I".
    static std::optional<StokesI> find(const std::vector<std::string>& correlations);

    /// `correlation(index)` gives a WeightedSample, with no weight if it is flagged.
    template <class Correlation>
    radio::WeightedSample operator()(const Correlation& correlation) const {
        const radio::WeightedSample a = correlation(first);
        if (first == second) {
            return a;
        }
        const radio::WeightedSample b = correlation(second);
        if (!a.is_usable() || !b.is_usable()) {
            return {};
        }
        return {{(a.value.re + b.value.re) / 2, (a.value.im + b.value.im) / 2},
                static_cast<float>(4 / (1.0 / a.weight + 1.0 / b.weight))};
    }
};

/// Says what Stokes I needs, and what there is instead.
std::string no_stokes_i(const std::vector<std::string>& correlations);

} // namespace phasor
