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
    virtual radio::Visibilities read(const Field& field, const VisibilitySelection& selection, Progress& progress) = 0;
};

std::unique_ptr<VisibilityReader> open_uvfits(const std::filesystem::path& path);
std::unique_ptr<VisibilityReader> open_measurement_set(const std::filesystem::path& path,
                                                       const std::optional<std::string>& column);

/// How a Stokes parameter or a correlation is made from a row's correlations: from two, or stored as it is.
struct Polarisation {
    std::size_t first;
    std::size_t second;
    Complex<float> first_factor{};
    Complex<float> second_factor{};

    /// All are names such as "XX", "RL" and "I".
    static std::optional<Polarisation> find(std::string_view wanted, const std::vector<std::string>& correlations);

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
        Complex<float> value = a.value * first_factor;
        value += b.value * second_factor;
        return {value, static_cast<float>(4 / (1.0 / a.weight + 1.0 / b.weight))};
    }
};

/// Says what a polarisation needs, and what there is instead.
std::string why_lacking(std::string_view wanted, const std::vector<std::string>& correlations);

} // namespace phasor
