#include "core/base/text.hpp"
#include "core/formats/uvfits_header.hpp"
#include "core/formats/visibility_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>

namespace phasor {
namespace {

FitsFile open_fits(const std::filesystem::path& path) {
    std::string start(6, ' ');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    if (start != "SIMPLE") {
        throw Error(std::filesystem::file_size(path) == 0
                        ? "the file is empty"
                        : "this is neither a UVFITS file nor a Measurement Set folder; if it is an archive, unpack it");
    }
    return FitsFile::open(path);
}

int identifier(double number, std::string_view table) {
    return std::abs(number) < 1e9 ? static_cast<int>(number)
                                  : throw Error(fmt::format("a row of the {} table has the number {}", table, number));
}

/// The offset of each IF from the FREQ axis, for one frequency set-up.
struct FrequencySetup {
    int id = 1;
    std::vector<double> offsets;
    std::vector<double> channel_widths; ///< signed; empty if the FREQ axis says it all
};

class UvfitsReader final : public VisibilityReader {
public:
    explicit UvfitsReader(const std::filesystem::path& path)
        : file_(open_fits(path)), header_(file_, std::filesystem::file_size(path)),
          telescope_(file_.text("TELESCOP").value_or("")) {
        read_fields();
        read_frequency_setups();
        file_.move_to_primary();
    }

    [[nodiscard]] std::vector<Field> fields() const override { return fields_; }

    radio::Visibilities read(const Field& field, const VisibilitySelection& selection, Progress& progress) override {
        const std::string& polarisation = selection.polarisation;
        const auto hands = Polarisation::find(polarisation, header_.correlations());
        hands_ = hands ? *hands : throw Error(why_lacking(polarisation, header_.correlations()));
        const auto [first, last] = selection.ranks->share_of(header_.groups);
        radio::Visibilities visibilities(windows(field, last - first));
        Group group(header_.parameter_count);
        std::vector<float> data(header_.data_size);
        std::vector<radio::WeightedSample> spectrum(header_.frequency.length);
        for (std::size_t index = first; index < last; ++index) {
            const auto number = static_cast<long>(index + 1);
            file_.call(ffggpd, number, 1, std::ssize(group), group.data());
            if (belongs_to(field, group) && !is_autocorrelation(group)) {
                file_.call(ffgpve, number, 1, std::ssize(data), 0.0F, data.data(), nullptr);
                add_group(group, data, spectrum, visibilities);
            }
            progress.report(static_cast<double>(index - first) / static_cast<double>(last - first));
        }
        visibilities.info.telescope = telescope_;
        visibilities.info.column = "DATA";
        return visibilities;
    }

private:
    void read_fields() {
        const double equinox = file_.number("EQUINOX").value_or(file_.number("EPOCH").value_or(2000));
        const bool icrs = lower_case(file_.text("RADESYS").value_or("")) == "icrs";
        const auto system_at = [&](double year) {
            return icrs ? "ICRS" : year == 2000 ? "FK5" : year == 1950 ? "FK4" : "";
        };
        const auto angle = [&](const UvfitsAxis& axis, const char* fallback) {
            return axis.reference_value ? axis.reference_value : file_.number(fallback);
        };
        const auto right_ascension = angle(header_.right_ascension, "OBSRA");
        const auto declination = angle(header_.declination, "OBSDEC");
        const Field only{1,
                         file_.text("OBJECT").value_or(""),
                         {right_ascension.value_or(0) * degree, declination.value_or(0) * degree},
                         right_ascension && declination ? system_at(equinox) : ""};

        if (header_.source && file_.move_to_table("AIPS SU")) {
            const auto ids = file_.numbers("ID. NO.");
            const auto names = file_.texts("SOURCE");
            const auto longitudes = file_.numbers("RAEPO");
            const auto latitudes = file_.numbers("DECEPO");
            const auto years = file_.numbers("EPOCH");
            const auto offsets = file_.numbers("FREQOFF");
            for (std::size_t i = 0; i < std::min({ids.size(), names.size(), longitudes.size(), latitudes.size()});
                 ++i) {
                const int id = identifier(ids[i][0], "SU");
                fields_.push_back({id,
                                   names[i],
                                   {longitudes[i][0] * degree, latitudes[i][0] * degree},
                                   system_at(years.empty() ? equinox : years[i][0])});
                source_offsets_[id] = offsets.empty() ? std::vector<double>{} : offsets[i];
            }
        }
        if (fields_.empty()) {
            fields_ = {only};
        }
    }

    void read_frequency_setups() {
        const std::size_t bands = header_.band.length;
        if (file_.move_to_table("AIPS FQ")) {
            const auto ids = file_.numbers("FRQSEL");
            const auto offsets = file_.numbers("IF FREQ");
            const auto widths = file_.numbers("CH WIDTH");
            for (std::size_t i = 0; i < std::min(ids.size(), offsets.size()) && offsets[i].size() >= bands; ++i) {
                const bool has_widths = !widths.empty() && widths[i].size() >= bands;
                setups_.push_back(
                    {identifier(ids[i][0], "FQ"), offsets[i], has_widths ? widths[i] : std::vector<double>{}});
            }
        }
        if (setups_.empty() && bands > 1) {
            throw Error(fmt::format(
                "there are {} IFs but no FQ table with their frequencies; the file may be truncated", bands));
        }
        if (setups_.empty()) {
            setups_ = {{.offsets = {0}}};
        }
        if (!header_.frequency_setup) {
            setups_.resize(1);
        }
    }

    /// One for each IF of each set-up.
    [[nodiscard]] std::vector<radio::SpectralWindow> windows(const Field& field, std::size_t rows) const {
        const auto source_offsets = source_offsets_.find(field.id);
        std::vector<radio::SpectralWindow> windows;
        for (const FrequencySetup& setup : setups_) {
            for (std::size_t band = 0; band < header_.band.length; ++band) {
                UvfitsAxis axis = header_.frequency;
                // Writers disagree on the width's sign, so it counts only against the first IF's.
                if (!setup.channel_widths.empty() && setup.channel_widths[0] != 0) {
                    axis.step *= setup.channel_widths[band] / setup.channel_widths[0];
                }
                const bool shifted = source_offsets != source_offsets_.end() && band < source_offsets->second.size();
                const double offset = setup.offsets[band] + (shifted ? source_offsets->second[band] : 0);
                radio::SpectralWindow& window = windows.emplace_back(radio::SpectralWindow{.rows = rows});
                for (std::size_t channel = 0; channel < axis.length; ++channel) {
                    window.frequencies.push_back(axis.value(channel) + offset);
                }
            }
        }
        return windows;
    }

    [[nodiscard]] bool belongs_to(const Field& field, const Group& group) const {
        if (!header_.source) {
            return true;
        }
        const double id = std::round(header_.source(group));
        if (source_offsets_.empty() && id > 1) {
            throw Error("there are several sources but no SU table with their positions; the file may be truncated");
        }
        return id == field.id || (fields_.size() == 1 && id < 1);
    }

    [[nodiscard]] bool is_autocorrelation(const Group& group) const {
        if (header_.antenna1 && header_.antenna2) {
            return header_.antenna1(group) == header_.antenna2(group);
        }
        if (!header_.baseline) {
            return header_.u(group) == 0 && header_.v(group) == 0 && header_.w(group) == 0;
        }
        // The fraction is the subarray. Arrays of more than 255 antennas use the wider of two encodings.
        const double code = std::floor(header_.baseline(group) + 0.005);
        const double base = code > 65536 ? 2048 : 256;
        const double pair = code > 65536 ? code - 65536 : code;
        return code > 0 && std::floor(pair / base) == std::fmod(pair, base);
    }

    void add_group(const Group& group, const std::vector<float>& data, std::vector<radio::WeightedSample>& spectrum,
                   radio::Visibilities& visibilities) const {
        const UvfitsHeader& header = header_;
        const double wanted = header.frequency_setup ? std::round(header.frequency_setup(group)) : 0;
        const auto setup =
            std::ranges::find_if(setups_, [&](const auto& one) { return one.id == wanted || setups_.size() == 1; });
        if (setup == setups_.end()) {
            throw Error(fmt::format("frequency set-up {} is not in the FQ table", wanted));
        }
        constexpr double julian_date_of_mjd_zero = 2400000.5;
        const double seconds = (header.date(group) - julian_date_of_mjd_zero) * 86400;
        const std::array uvw{header.u(group) * speed_of_light, header.v(group) * speed_of_light,
                             header.w(group) * speed_of_light};
        for (std::size_t band = 0; band < header.band.length; ++band) {
            for (std::size_t channel = 0; channel < spectrum.size(); ++channel) {
                const float* cell = data.data() + band * header.band.stride + channel * header.frequency.stride;
                spectrum[channel] = hands_([&](std::size_t correlation) {
                    const float* parts = cell + correlation * header.stokes.stride;
                    return radio::WeightedSample{{parts[0], parts[header.complex.stride]},
                                                 header.complex.length == 3 ? parts[2 * header.complex.stride] : 1};
                });
            }
            visibilities.add((setup - setups_.begin()) * header.band.length + band, uvw, spectrum, seconds);
        }
    }

    FitsFile file_;
    UvfitsHeader header_;
    Polarisation hands_{};
    std::string telescope_;
    std::vector<Field> fields_;
    std::map<int, std::vector<double>> source_offsets_; ///< per IF, for each source in the SU table
    std::vector<FrequencySetup> setups_;
};

} // namespace

std::unique_ptr<VisibilityReader> open_uvfits(const std::filesystem::path& path) {
    return std::make_unique<UvfitsReader>(path);
}

} // namespace phasor
