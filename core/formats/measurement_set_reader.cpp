#include "core/base/text.hpp"
#include "core/formats/casa_table.hpp"
#include "core/formats/visibility_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

namespace phasor {
namespace {

std::string choose_column(const CasaTable& table, const std::optional<std::string>& wanted) {
    const std::vector<std::string> columns = table.complex_columns();
    const std::string name = lower_case(wanted.value_or(""));
    for (const std::string& candidate :
         wanted ? std::vector{name, name + "_data"} : std::vector<std::string>{"corrected_data", "data"}) {
        if (const auto found = std::ranges::find(columns, candidate, lower_case); found != columns.end()) {
            return *found;
        }
    }
    throw Error(fmt::format("there is no column {}; its data columns are: {}", wanted.value_or("DATA"),
                            fmt::join(columns, ", ")));
}

/// One DATA_DESC_ID: a spectral window with its correlations.
struct Description {
    unsigned window;
    std::vector<double> frequencies;
    std::vector<std::string> correlations;
};

class MeasurementSetReader final : public VisibilityReader {
public:
    MeasurementSetReader(const std::filesystem::path& path, const std::optional<std::string>& column)
        : table_(std::filesystem::absolute(path).string()) {
        if (table_.rows() == 0) {
            throw Error("the table has no rows");
        }
        if (!table_.has("UVW")) {
            throw Error("this table is not a Measurement Set: it has no UVW column");
        }
        column_ = choose_column(table_, column);
        times_ = table_.scalars<double>("TIME");
        const auto fields = table_.scalars<int>("FIELD_ID");
        const auto descriptions = table_.scalars<int>("DATA_DESC_ID");
        const auto first = table_.scalars<int>("ANTENNA1");
        const auto second = table_.scalars<int>("ANTENNA2");
        const auto flagged = table_.scalars<bool>("FLAG_ROW");
        for (std::size_t row = 0; row < table_.rows(); ++row) {
            if (!flagged[row] && first[row] != second[row]) {
                rows_[fields[row]][descriptions[row]].push_back(row);
            }
        }
    }

    [[nodiscard]] std::vector<Field> fields() const override {
        const std::map<std::string, std::string> systems{
            {"J2000", "FK5"}, {"ICRS", "ICRS"}, {"B1950", "FK4"}, {"B1950_VLA", "FK4"}};
        const CasaTable table = table_.subtable("FIELD");
        std::vector<Field> fields;
        for (const std::string& name : table.texts("NAME")) {
            const auto direction = table.arrays<double>("PHASE_DIR", {fields.size()});
            if (direction.size < 2) {
                throw Error(fmt::format("field {} has no phase centre", fields.size()));
            }
            const auto system = systems.find(table.frame("PHASE_DIR", fields.size()));
            fields.push_back({static_cast<int>(fields.size()),
                              name,
                              {direction[0], direction[1]},
                              system == systems.end() ? "" : system->second});
        }
        return fields;
    }

    radio::Visibilities read(const Field& field, const VisibilitySelection& selection, Progress& progress) override {
        const std::string& polarisation = selection.polarisation;
        std::vector<radio::SpectralWindow> windows;
        std::vector<Part> parts;
        std::vector<std::string> notes;
        std::string lacking;
        std::size_t total = 0;
        for (const auto& [id, all] : rows_[field.id]) {
            const auto [first, last] = selection.ranks->share_of(all.size());
            const std::span rows = std::span(all).subspan(first, last - first);
            const Description description = describe(id);
            if (const auto hands = Polarisation::find(polarisation, description.correlations)) {
                parts.push_back(
                    {windows.size(), *hands, description.correlations.size(), description.frequencies.size(), rows});
                windows.push_back({description.frequencies, rows.size()});
                total += rows.size();
            } else {
                lacking = why_lacking(polarisation, description.correlations);
                notes.push_back(fmt::format("spectral window {} is left out: {}", description.window, lacking));
            }
        }
        if (parts.empty() && !lacking.empty()) {
            throw Error(lacking);
        }

        radio::Visibilities visibilities(windows);
        std::size_t done = 0;
        for (const Part& part : parts) {
            const auto batch =
                divide_up<std::size_t>(1 << 18, std::max<std::size_t>(part.correlations * part.channels, 1));
            for (std::size_t first = 0; first < part.rows.size(); first += batch) {
                const std::span rows = part.rows.subspan(first, std::min(batch, part.rows.size() - first));
                add_rows(part, {rows.begin(), rows.end()}, visibilities);
                progress.report(static_cast<double>(done += rows.size()) / static_cast<double>(total));
            }
        }
        const auto telescopes = table_.subtable("OBSERVATION").texts("TELESCOPE_NAME");
        visibilities.info.telescope = telescopes.empty() ? "" : telescopes[0];
        visibilities.info.column = column_;
        visibilities.info.notes = notes;
        return visibilities;
    }

private:
    /// The rows of one field that share a description.
    struct Part {
        std::size_t window;
        Polarisation hands;
        std::size_t correlations;
        std::size_t channels;
        std::span<const RowNumbers::value_type> rows;
    };

    [[nodiscard]] Description describe(int id) const {
        constexpr std::array by_code{"unknown", "I", "Q", "U", "V", "RR", "RL", "LR", "LL", "XX", "XY", "YX", "YY"};
        const CasaTable descriptions = table_.subtable("DATA_DESCRIPTION");
        if (id < 0 || std::cmp_greater_equal(id, descriptions.rows())) {
            throw Error(fmt::format("it refers to data description {}, which does not exist", id));
        }
        const auto window = static_cast<unsigned>(descriptions.scalars<int>("SPECTRAL_WINDOW_ID")[id]);
        const auto polarisation = static_cast<unsigned>(descriptions.scalars<int>("POLARIZATION_ID")[id]);
        const auto frequencies = table_.subtable("SPECTRAL_WINDOW").arrays<double>("CHAN_FREQ", {window});
        Description description{window, {frequencies.begin(), frequencies.end()}, {}};
        for (const int code : table_.subtable("POLARIZATION").arrays<int>("CORR_TYPE", {polarisation})) {
            description.correlations.emplace_back(by_code[code > 0 && code < std::ssize(by_code) ? code : 0]);
        }
        return description;
    }

    template <class T>
    [[nodiscard]] CasaArray<T> cells(const std::string& column, const RowNumbers& rows, std::size_t per_row) const {
        CasaArray<T> values = table_.arrays<T>(column, rows);
        if (values.size != per_row * rows.size()) {
            throw Error(fmt::format("the shape of {} does not match its spectral window and correlations", column));
        }
        return values;
    }

    void add_rows(const Part& part, const RowNumbers& rows, radio::Visibilities& visibilities) const {
        const std::size_t per_row = part.correlations * part.channels;
        const bool spectral = table_.has("WEIGHT_SPECTRUM", rows.front());
        const auto uvw = cells<double>("UVW", rows, 3);
        const auto data = cells<std::complex<float>>(column_, rows, per_row);
        const auto flags = cells<bool>("FLAG", rows, per_row);
        const auto weights =
            cells<float>(spectral ? "WEIGHT_SPECTRUM" : "WEIGHT", rows, spectral ? per_row : part.correlations);

        std::vector<radio::WeightedSample> spectrum(part.channels);
        for (std::size_t row = 0; row < rows.size(); ++row) {
            for (std::size_t channel = 0; channel < part.channels; ++channel) {
                const std::size_t start = row * per_row + channel * part.correlations;
                const float* weight = weights.begin() + (spectral ? start : row * part.correlations);
                spectrum[channel] = part.hands([&](std::size_t correlation) {
                    const std::complex<float> value = data[start + correlation];
                    return radio::WeightedSample{{value.real(), value.imag()},
                                                 flags[start + correlation] ? 0 : weight[correlation]};
                });
            }
            const double* place = uvw.begin() + 3 * row;
            visibilities.add(part.window, {place[0], place[1], place[2]}, spectrum, times_[rows[row]]);
        }
    }

    CasaTable table_;
    std::string column_;
    CasaArray<double> times_{};
    std::map<int, std::map<int, RowNumbers>> rows_; ///< unflagged cross-correlations, by field and description
};

} // namespace

std::unique_ptr<VisibilityReader> open_measurement_set(const std::filesystem::path& path,
                                                       const std::optional<std::string>& column) {
    if (!std::filesystem::exists(path / "table.dat")) {
        throw Error("this folder is not a Measurement Set: it has no table.dat");
    }
    return std::make_unique<MeasurementSetReader>(path, column);
}

} // namespace phasor
