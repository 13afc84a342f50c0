#include "core/base/text.hpp"
#include "core/formats/files.hpp"
#include "core/formats/visibility_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor {
namespace {

constexpr std::string_view why_unusable = "all are flagged, have no weight, or are autocorrelations";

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

radio::Visibilities read_chosen_field(VisibilityReader& reader, const VisibilitySelection& selection,
                                      Progress& progress) {
    const std::optional<std::string>& wanted = selection.field;
    const std::vector<Field> fields = reader.fields();
    for (const Field& field : wanted ? std::vector{find_field(fields, *wanted)} : fields) {
        radio::Visibilities visibilities = reader.read(field, selection, progress);
        const double start = visibilities.finish(*selection.ranks);
        if (visibilities.usable_samples() == 0) {
            continue;
        }
        radio::ObservationInfo& info = visibilities.info;
        if (start > 0) {
            info.start_mjd = start / 86400;
        }
        info.phase_centre = field.centre;
        info.system = field.system;
        info.object = field.name;
        info.polarisation = selection.polarisation;
        info.field = std::to_string(field.id);
        if (!wanted && fields.size() > 1) {
            info.notes.push_back(fmt::format("imaging field {}, the first with usable samples; the fields are {}",
                                             label(field), list(fields)));
        }
        if (field.system.empty()) {
            info.notes.emplace_back(
                "the phase centre is not in a fixed equatorial frame, so RA and Dec are only as stored");
        }
        return visibilities;
    }
    if (wanted && fields.size() > 1) {
        throw Error(
            fmt::format("field {} has no usable sample: {}. The fields are {}", *wanted, why_unusable, list(fields)));
    }
    throw Error(fmt::format("there is no usable sample: {}", why_unusable));
}

} // namespace

std::optional<Polarisation> Polarisation::find(std::string_view wanted, const std::vector<std::string>& correlations) {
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

std::string why_lacking(std::string_view wanted, const std::vector<std::string>& correlations) {
    std::string needs;
    for (const Combination& one : combinations) {
        needs += one.stokes == wanted ? fmt::format("{} and {}, ", one.first, one.second) : "";
    }
    return needs.empty()
               ? fmt::format("there is no correlation {}; there is only {}", wanted, fmt::join(correlations, ", "))
               : fmt::format("Stokes {0} needs {1}or {0}, but there is only {2}", wanted, needs,
                             fmt::join(correlations, ", "));
}

radio::Visibilities read_visibilities(const std::filesystem::path& path, const VisibilitySelection& selection,
                                      Progress& progress) {
    return naming_the_file(path, [&] {
        const bool is_folder = std::filesystem::is_directory(path);
        if (!is_folder && selection.column && lower_case(*selection.column) != "data") {
            throw Error(fmt::format("there is no column {}; UVFITS has only DATA", *selection.column));
        }
        const auto reader = is_folder ? open_measurement_set(path, selection.column) : open_uvfits(path);
        return read_chosen_field(*reader, selection, progress);
    });
}

} // namespace phasor
