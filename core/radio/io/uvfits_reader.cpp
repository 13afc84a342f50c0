#include "core/base/text.hpp"
#include "core/radio/data/earth.hpp"
#include "core/radio/io/uvfits_description.hpp"
#include "core/radio/io/uvfits_flags.hpp"
#include "core/radio/io/visibility_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace phasor {
namespace {

bool has_text_at(const std::filesystem::path& path, std::streamoff place, std::string_view text) {
    std::string found(text.size(), ' ');
    std::ifstream(path, std::ios::binary).seekg(place).read(found.data(), std::ssize(found));
    return found == text;
}

FitsFile open_fits(const std::filesystem::path& path) {
    if (!has_text_at(path, 0, "SIMPLE")) {
        throw Error(std::filesystem::file_size(path) == 0
                        ? "the file is empty"
                        : "this is neither a UVFITS file nor a Measurement Set folder; if it is an archive, unpack it");
    }
    return FitsFile::open(path);
}

class UvfitsReader final : public VisibilityReader {
public:
    explicit UvfitsReader(const std::filesystem::path& path)
        : file_(open_fits(path)), header_(file_, std::filesystem::file_size(path)), description_(file_, header_),
          flux_scale_{file_.text("BUNIT").value_or(""), file_.text("POLCONV") == "sum"} {
        // A table that is cut off in its header would pass for absent, and it may hold flags.
        if (has_text_at(path, file_.end_of_last_part(), "XTENSION")) {
            throw Error("the file is truncated or damaged within its tables");
        }
        file_.move_to_primary();
        Group first(header_.parameter_count);
        file_.call(ffggpd, 1, 1, std::ssize(first), first.data());
        flags_ = {file_, header_, description_.reference_mjd.value_or(std::floor(mjd_of(first)))};
        file_.move_to_primary();
    }

    [[nodiscard]] std::vector<Field> fields() const override {
        std::vector<Field> fields;
        fields.reserve(description_.sources.size());
        for (const radio::UvfitsSource& source : description_.sources) {
            fields.push_back({source.id, source.name});
        }
        return fields;
    }

    [[nodiscard]] std::vector<Correlations> correlations(const Field&) const override {
        return {header_.correlations()};
    }

    [[nodiscard]] FluxScale flux_scale() const override { return flux_scale_; }

    [[nodiscard]] radio::StoredCentre centre(const Field& field, std::optional<double> mjd) const override {
        return description_.centre(field.id, mjd);
    }

    radio::Visibilities read(const Field& field, const std::vector<std::string>& polarisations, Ranks& ranks,
                             Progress& progress) override {
        hands_ = Polarisation::find_first(polarisations, header_.correlations()).value_or(Polarisation{});
        const auto [first, last] = ranks.share_of(header_.groups);
        std::vector<radio::SpectralWindow> windows = description_.windows(field.id);
        for (radio::SpectralWindow& window : windows) {
            window.rows = last - first;
        }
        radio::Visibilities visibilities(windows);
        Group group(header_.parameter_count);
        std::vector<float> data(header_.data_size);
        std::vector<radio::WeightedSample> spectrum(header_.frequency.length);
        const float blank = file_.text("BLANK") ? NAN : 0; // zero spares CFITSIO the search
        for (std::size_t index = first; index < last; ++index) {
            const auto number = static_cast<long>(index + 1);
            file_.call(ffggpd, number, 1, std::ssize(group), group.data());
            if (belongs_to(field, group) && !header_.is_autocorrelation(group)) {
                int has_blanks = 0;
                file_.call(ffgpve, number, 1, std::ssize(data), blank, data.data(), &has_blanks);
                add_group(group, data, spectrum, visibilities);
            }
            progress.report(static_cast<double>(index - first) / static_cast<double>(last - first));
        }
        visibilities.info = description_.info(field.id);
        visibilities.info.column = "DATA";
        return visibilities;
    }

private:
    /// On the file's own clock. Some files give only the days since their reference date.
    [[nodiscard]] double mjd_of(const Group& group) const {
        const double date = header_.date(group);
        return date > radio::julian_date_of_mjd_zero ? date - radio::julian_date_of_mjd_zero
                                                     : date + description_.reference_mjd.value_or(0);
    }

    [[nodiscard]] bool belongs_to(const Field& field, const Group& group) const {
        if (!header_.source) {
            return true;
        }
        const double id = std::round(header_.source(group));
        if (!description_.has_source_table && id > 1) {
            throw Error("there are several sources but no SU table with their positions; the file may be truncated");
        }
        return id == field.id || (description_.sources.size() == 1 && id < 1);
    }

    [[nodiscard]] std::size_t setup_of(const Group& group) const {
        const auto& setups = description_.setups;
        if (setups.size() == 1) {
            return 0;
        }
        const int id = whole_number(header_.frequency_setup(group), "a group");
        const auto setup = std::ranges::find(setups, id, &radio::FrequencySetup::id);
        if (setup == setups.end()) {
            throw Error(fmt::format("frequency set-up {} is not in the FQ table", id));
        }
        return setup - setups.begin();
    }

    void add_group(const Group& group, std::vector<float>& data, std::vector<radio::WeightedSample>& spectrum,
                   radio::Visibilities& visibilities) const {
        const UvfitsHeader& header = header_;
        const std::size_t setup = setup_of(group);
        const double mjd = mjd_of(group);
        if (!flags_.empty()) {
            flags_.apply({whole_number(header.source(group), "a group"), description_.setups[setup].id,
                          header.antennas(group), mjd},
                         header, data);
        }
        // Compressed data has one scale and one weight for the whole group.
        const bool has_weights = header.complex.length == 3;
        const float group_weight = header.weight ? static_cast<float>(header.weight(group)) : 1;
        if (header.scale && !has_weights) {
            std::ranges::transform(data, data.begin(), [scale = header.scale(group)](float number) {
                return static_cast<float>(number * scale);
            });
        }
        const double seconds = mjd * radio::seconds_per_day - description_.seconds_ahead_of_utc;
        const std::array uvw{header.u(group) * speed_of_light, header.v(group) * speed_of_light,
                             header.w(group) * speed_of_light};
        for (std::size_t band = 0; band < header.band.length; ++band) {
            for (std::size_t channel = 0; channel < spectrum.size(); ++channel) {
                spectrum[channel] = hands_([&](std::size_t correlation) {
                    const float* parts = data.data() + header.place(band, channel, correlation);
                    return radio::WeightedSample{{parts[0], parts[header.complex.stride]},
                                                 has_weights ? parts[2 * header.complex.stride] : group_weight};
                });
            }
            visibilities.add(setup * header.band.length + band, uvw, spectrum, seconds);
        }
    }

    FitsFile file_;
    UvfitsHeader header_;
    radio::UvfitsDescription description_;
    FluxScale flux_scale_;
    radio::FlagTable flags_;
    Polarisation hands_{};
};

} // namespace

std::unique_ptr<VisibilityReader> open_uvfits(const std::filesystem::path& path, const VisibilitySelection& selection) {
    if (selection.column && lower_case(*selection.column) != "data") {
        throw Error(fmt::format("there is no column {}; UVFITS has only DATA", *selection.column));
    }
    if (selection.weight_column) {
        throw Error(
            fmt::format("there is no column {}; UVFITS keeps its weights with the data", *selection.weight_column));
    }
    return std::make_unique<UvfitsReader>(path);
}

} // namespace phasor
