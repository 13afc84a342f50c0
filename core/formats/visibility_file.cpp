#include "core/base/text.hpp"
#include "core/formats/files.hpp"
#include "core/formats/visibility_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor {
namespace {

constexpr std::string_view why_unusable = "all are flagged, have no weight, or are autocorrelations";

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

radio::Visibilities read_chosen_field(VisibilityReader& reader, const std::optional<std::string>& wanted,
                                      Progress& progress) {
    const std::vector<Field> fields = reader.fields();
    for (const Field& field : wanted ? std::vector{find_field(fields, *wanted)} : fields) {
        radio::Visibilities visibilities = reader.read(field, progress);
        if (visibilities.usable_samples() == 0) {
            continue;
        }
        radio::ObservationInfo& info = visibilities.info;
        info.phase_centre = field.centre;
        info.system = field.system;
        info.object = field.name;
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

std::optional<StokesI> StokesI::find(const std::vector<std::string>& correlations) {
    const auto place = [&](const char* name) {
        return static_cast<std::size_t>(std::ranges::find(correlations, name) - correlations.begin());
    };
    for (const StokesI hands :
         {StokesI{place("I"), place("I")}, {place("XX"), place("YY")}, {place("RR"), place("LL")}}) {
        if (std::max(hands.first, hands.second) < correlations.size()) {
            return hands;
        }
    }
    return std::nullopt;
}

std::string no_stokes_i(const std::vector<std::string>& correlations) {
    return fmt::format("Stokes I needs XX and YY, RR and LL, or I, but there is only {}",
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
        return read_chosen_field(*reader, selection.field, progress);
    });
}

} // namespace phasor
