#pragma once

// What the readers of visibility formats share.

#include "core/radio/io/phase_centre.hpp"
#include "core/radio/io/visibility_file.hpp"

namespace phasor {

struct Field {
    int id = 0;
    std::string name;
};

/// Names such as "XX", "RL" and "I".
using Correlations = std::vector<std::string>;

/// What a file's numbers stand for.
struct FluxScale {
    std::string unit;
    bool sums_hands = false; ///< Stokes I is XX + YY, and not their mean
};

class VisibilityReader {
public:
    virtual ~VisibilityReader() = default;

    [[nodiscard]] virtual std::vector<Field> fields() const = 0;
    /// Those of each kind of row in the field.
    [[nodiscard]] virtual std::vector<Correlations> correlations(const Field& field) const = 0;
    [[nodiscard]] virtual FluxScale flux_scale() const = 0;
    [[nodiscard]] virtual radio::StoredCentre centre(const Field& field, std::optional<double> mjd) const = 0;
    /// This rank's share of the field's cross-correlations, which may turn out to have no usable sample. Each row gives
    /// the first of `polarisations` that it can. Some rows must be able to.
    virtual radio::Visibilities read(const Field& field, const std::vector<std::string>& polarisations, Ranks& ranks,
                                     Progress& progress) = 0;
};

std::unique_ptr<VisibilityReader> open_uvfits(const std::filesystem::path& path, const VisibilitySelection& selection);
std::unique_ptr<VisibilityReader> open_measurement_set(const std::filesystem::path& path,
                                                       const VisibilitySelection& selection);

/// How a Stokes parameter or a correlation is made from a row's correlations: from two, or stored as it is.
struct Polarisation {
    std::size_t first;
    std::size_t second;
    Complex<float> first_factor{};
    Complex<float> second_factor{};

    static std::optional<Polarisation> find(std::string_view wanted, const Correlations& correlations);
    static std::optional<Polarisation> find_first(const std::vector<std::string>& wanted,
                                                  const Correlations& correlations);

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

/// Says what a polarisation needs, and what the kinds of row have instead.
std::string why_lacking(std::string_view wanted, const std::vector<Correlations>& kinds);

} // namespace phasor
