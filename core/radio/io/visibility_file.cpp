#include "core/base/text.hpp"
#include "core/formats/files.hpp"
#include "core/radio/data/earth.hpp"
#include "core/radio/io/flux_unit.hpp"
#include "core/radio/io/visibility_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace phasor {
namespace {

/// stokes = factor (first + sign second).
struct Combination {
    std::string_view stokes;
    std::string_view first;
    std::string_view second;
    Complex<float> factor;
    float sign;
};

constexpr Complex<float> half{0.5, 0};
constexpr Complex<float> over_two_i{0, -0.5};
constexpr auto combinations = std::to_array<Combination>({{"I", "XX", "YY", half, 1},
                                                          {"I", "RR", "LL", half, 1},
                                                          {"Q", "XX", "YY", half, -1},
                                                          {"Q", "RL", "LR", half, 1},
                                                          {"U", "XY", "YX", half, 1},
                                                          {"U", "RL", "LR", over_two_i, -1},
                                                          {"V", "XY", "YX", over_two_i, -1},
                                                          {"V", "RR", "LL", half, -1}});

std::string label(const Field& field) {
    return field.name.empty() ? std::to_string(field.id) : fmt::format("{} ({})", field.id, field.name);
}

std::string list(const std::vector<Field>& fields) {
    constexpr std::size_t most = 20;
    std::vector<std::string> labels;
    for (std::size_t i = 0; i < std::min(fields.size(), most); ++i) {
        labels.push_back(label(fields[i]));
    }
    return fmt::format("{}{}", fmt::join(labels, ", "),
                       fields.size() > most ? fmt::format(" and {} more", fields.size() - most) : "");
}

Field find_field(const std::vector<Field>& fields, const std::string& wanted) {
    const auto matching = [&](auto is_match) {
        std::vector<Field> matches;
        std::ranges::copy_if(fields, std::back_inserter(matches), is_match);
        return matches;
    };
    auto matches = matching([&](const Field& field) { return std::to_string(field.id) == wanted; });
    if (matches.empty()) {
        matches = matching([&](const Field& field) { return lower_case(field.name) == lower_case(wanted); });
    }
    if (matches.empty()) {
        throw Error(fmt::format("there is no field '{}'; the fields are {}", wanted, list(fields)));
    }
    if (matches.size() > 1) {
        throw Error(fmt::format("several fields are called '{}'; give the number of one of {}", wanted, list(matches)));
    }
    return matches.front();
}

bool can_give(const std::vector<Correlations>& kinds, std::string_view polarisation) {
    return std::ranges::any_of(
        kinds, [&](const Correlations& kind) { return Polarisation::find(polarisation, kind).has_value(); });
}

/// What may stand in for Stokes I, best first: the parallel hands that have rows of their own, then each hand alone.
std::vector<std::vector<std::string>> stand_ins(const std::vector<Correlations>& kinds) {
    std::vector<std::string> hands{"RR", "LL", "XX", "YY"};
    std::erase_if(hands, [&](const std::string& hand) { return !can_give(kinds, hand); });
    std::vector<std::vector<std::string>> choices;
    if (hands.size() > 1 && !can_give(kinds, "I")) {
        choices.push_back(hands);
    }
    for (const std::string& hand : hands) {
        choices.push_back({hand});
    }
    return choices;
}

/// Finds the first of some fields that has usable samples.
class FieldSearch {
public:
    FieldSearch(VisibilityReader& reader, const VisibilitySelection& selection, Progress& progress)
        : reader_(reader), selection_(selection), progress_(progress), fields_(reader.fields()),
          candidates_(selection.field ? std::vector{find_field(fields_, *selection.field)} : fields_) {}

    radio::Visibilities read() {
        for (const Field& field : candidates_) {
            if (can_give(reader_.correlations(field), selection_.polarisation)) {
                if (auto visibilities = attempt(field, {selection_.polarisation})) {
                    return std::move(*visibilities);
                }
            }
        }
        for (const Field& field : selection_.polarisation == "I" ? candidates_ : std::vector<Field>()) {
            for (const std::vector<std::string>& hands : stand_ins(reader_.correlations(field))) {
                if (auto visibilities = attempt(field, hands)) {
                    visibilities->info.notes.push_back(
                        fmt::format("no sample has both parallel hands, so the image is of {}; that is Stokes I where "
                                    "the sky is unpolarised",
                                    fmt::join(hands, " and ")));
                    return std::move(*visibilities);
                }
            }
        }
        throw Error(why_none());
    }

private:
    std::optional<radio::Visibilities> attempt(const Field& field, const std::vector<std::string>& polarisations) {
        radio::Visibilities visibilities = reader_.read(field, polarisations, *selection_.ranks, progress_);
        const double start = visibilities.finish(*selection_.ranks);
        radio::ObservationInfo& info = visibilities.info;
        if (visibilities.usable_samples() == 0) {
            if (why_unusable_.empty()) {
                why_unusable_ = why_unusable(visibilities);
            }
            return std::nullopt;
        }
        if (start >= radio::seconds_per_day) { // files without dates count from zero
            info.start_mjd = start / radio::seconds_per_day;
        }
        info.object = field.name;
        info.field = std::to_string(field.id);
        info.polarisation = polarisations.size() == 1 ? polarisations.front() : selection_.polarisation;
        if (!selection_.field && fields_.size() > 1) {
            info.notes.push_back(fmt::format("imaging field {}, the first with usable samples; the fields are {}",
                                             label(field), list(fields_)));
        }
        radio::set_phase_centre(reader_.centre(field, info.start_mjd), visibilities);
        apply_flux_scale(field, visibilities);
        return visibilities;
    }

    void apply_flux_scale(const Field& field, radio::Visibilities& visibilities) const {
        radio::ObservationInfo& info = visibilities.info;
        const auto [unit, sums_hands] = reader_.flux_scale();
        const auto janskys = radio::janskys_in(unit);
        // AIPS and CASA call calibrated samples UNCALIB too, so that word tells nothing.
        if (!janskys && !unit.empty() && lower_case(unit) != "uncalib") {
            info.notes.push_back(fmt::format("its samples are in {}, which the image has in place of Jy", unit));
        }
        const bool is_made_of_hands = std::ranges::none_of(reader_.correlations(field), [&](const Correlations& kind) {
            return std::ranges::count(kind, selection_.polarisation) > 0;
        });
        if (is_made_of_hands && (info.polarisation == "Q" || info.polarisation == "U")) {
            info.notes.emplace_back("the samples are taken as calibrated to the sky's frame, with X to the north; the "
                                    "feeds' angles and the parallactic angle are not applied");
        }
        const auto factor = static_cast<float>(janskys.value_or(1) * (sums_hands && is_made_of_hands ? 2 : 1));
        if (factor != 1) {
            for (Complex<float>& value : visibilities.values()) {
                value = value * factor;
            }
        }
    }

    static std::string why_unusable(const radio::Visibilities& visibilities) {
        if (visibilities.impossible_rows() > 0) {
            return "their uvw are not finite, or over 10 million km, so they may be in the wrong unit";
        }
        const std::string& column = visibilities.info.weight_column;
        return fmt::format("all are flagged, have no weight{}, or are autocorrelations",
                           column.empty() ? "" : " in " + column);
    }

    [[nodiscard]] std::string why_none() const {
        std::string why = why_unusable_;
        if (why.empty()) { // nothing was worth reading
            for (const Field& field : candidates_) {
                if (const auto kinds = reader_.correlations(field); !kinds.empty()) {
                    return why_lacking(selection_.polarisation, kinds);
                }
            }
            why = "all are flagged, or are autocorrelations";
        }
        if (selection_.field && fields_.size() > 1) {
            return fmt::format("field {} has no usable sample: {}. The fields are {}", *selection_.field, why,
                               list(fields_));
        }
        return "there is no usable sample: " + why;
    }

    VisibilityReader& reader_;
    const VisibilitySelection& selection_;
    Progress& progress_;
    std::vector<Field> fields_;
    std::vector<Field> candidates_;
    std::string why_unusable_; ///< of the first attempt
};

} // namespace

std::optional<Polarisation> Polarisation::find(std::string_view wanted, const Correlations& correlations) {
    const auto place = [&](std::string_view name) {
        return static_cast<std::size_t>(std::ranges::find(correlations, name) - correlations.begin());
    };
    if (place(wanted) < correlations.size()) {
        return Polarisation{place(wanted), place(wanted)};
    }
    for (const auto& [stokes, first, second, factor, sign] : combinations) {
        if (stokes == wanted && std::max(place(first), place(second)) < correlations.size()) {
            return Polarisation{place(first), place(second), factor, factor * sign};
        }
    }
    return std::nullopt;
}

std::optional<Polarisation> Polarisation::find_first(const std::vector<std::string>& wanted,
                                                     const Correlations& correlations) {
    for (const std::string& name : wanted) {
        if (const auto polarisation = find(name, correlations)) {
            return polarisation;
        }
    }
    return std::nullopt;
}

std::string why_lacking(std::string_view wanted, const std::vector<Correlations>& kinds) {
    std::set<std::string> lists;
    for (const Correlations& kind : kinds) {
        lists.insert(fmt::to_string(fmt::join(kind, ", ")));
    }
    const std::string present = fmt::format("{}{}", fmt::join(lists, " or "), lists.size() > 1 ? " in a row" : "");
    std::string needs;
    for (const Combination& one : combinations) {
        needs += one.stokes == wanted ? fmt::format("{} and {}, ", one.first, one.second) : "";
    }
    return needs.empty() ? fmt::format("there is no correlation {}; there is only {}", wanted, present)
                         : fmt::format("Stokes {0} needs {1}or {0}, but there is only {2}", wanted, needs, present);
}

radio::Visibilities read_visibilities(const std::filesystem::path& path, const VisibilitySelection& selection,
                                      Progress& progress) {
    return naming_the_file(path, [&] {
        const auto reader =
            std::filesystem::is_directory(path) ? open_measurement_set(path, selection) : open_uvfits(path, selection);
        return FieldSearch(*reader, selection, progress).read();
    });
}

} // namespace phasor
