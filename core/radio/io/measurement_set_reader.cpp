#include "core/base/text.hpp"
#include "core/formats/casa_table.hpp"
#include "core/radio/io/ms_description.hpp"
#include "core/radio/io/ms_field.hpp"
#include "core/radio/io/ms_weights.hpp"
#include "core/radio/io/visibility_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

namespace phasor {
namespace {

std::string choose_column(const CasaTable& table, const std::optional<std::string>& wanted) {
    const std::vector<std::string> columns = table.array_columns<std::complex<float>>();
    const std::string name = lower_case(wanted.value_or(""));
    for (const std::string& candidate :
         wanted ? std::vector{name, name + "_data"} : std::vector<std::string>{"corrected_data", "data"}) {
        if (const auto found = std::ranges::find(columns, candidate, lower_case); found != columns.end()) {
            return *found;
        }
    }
    if (columns.empty() && table.has("FLOAT_DATA")) {
        throw Error("it holds a single dish's FLOAT_DATA, and no visibilities");
    }
    throw Error(fmt::format("there is no column {}; its data columns are: {}", wanted.value_or("DATA"),
                            fmt::join(columns, ", ")));
}

/// Removes and returns the rows in which a column is filled.
RowNumbers take_filled(const CasaTable& table, const std::string& column, RowNumbers& rows) {
    const std::vector<bool> filled = table.filled(column, rows);
    if (std::ranges::all_of(filled, std::identity())) {
        return std::exchange(rows, {});
    }
    RowNumbers taken;
    RowNumbers left;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        (filled[index] ? taken : left).push_back(rows[index]);
    }
    rows = std::move(left);
    return taken;
}

class MeasurementSetReader final : public VisibilityReader {
public:
    MeasurementSetReader(const std::filesystem::path& path, const VisibilitySelection& selection)
        : table_(std::filesystem::absolute(path).string()) {
        if (table_.rows() == 0) {
            throw Error("the table has no rows");
        }
        if (!table_.has("UVW")) {
            throw Error("this table is not a Measurement Set: it has no UVW column");
        }
        column_ = choose_column(table_, selection.column);
        weight_columns_ = radio::weight_columns(table_, column_, selection.weight_column);
        if (!selection.weight_column) {
            advice_ = radio::weight_advice(table_, weight_columns_);
        }
        metres_ = radio::unit_of(table_, "UVW", Dimension::length);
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
        std::vector<Field> fields;
        for (const std::string& name : table_.subtable("FIELD").texts("NAME")) {
            fields.push_back({static_cast<int>(fields.size()), name});
        }
        return fields;
    }

    [[nodiscard]] std::vector<Correlations> correlations(const Field& field) const override {
        std::vector<Correlations> kinds;
        if (const auto found = rows_.find(field.id); found != rows_.end()) {
            for (const auto& [id, rows] : found->second) {
                kinds.push_back(radio::data_description(table_, id).correlations);
            }
        }
        return kinds;
    }

    [[nodiscard]] FluxScale flux_scale() const override {
        return {table_.unit(column_), table_.keyword("pyuvdata_polconv") == "sum"};
    }

    [[nodiscard]] radio::StoredCentre centre(const Field& field, std::optional<double> mjd) const override {
        return radio::field_centre(table_, field.id, mjd.value_or(0));
    }

    radio::Visibilities read(const Field& field, const std::vector<std::string>& polarisations, Ranks& ranks,
                             Progress& progress) override {
        std::vector<unsigned> window_ids;
        std::vector<radio::SpectralWindow> windows;
        std::vector<Part> parts;
        std::map<unsigned, std::vector<Correlations>> lacking;
        for (const auto& [id, all] : rows_[field.id]) {
            const auto [window_id, correlations] = radio::data_description(table_, id);
            const auto hands = Polarisation::find_first(polarisations, correlations);
            if (!hands) {
                lacking[window_id].push_back(correlations);
                continue;
            }
            const auto window = static_cast<std::size_t>(std::ranges::find(window_ids, window_id) - window_ids.begin());
            if (window == windows.size()) {
                window_ids.push_back(window_id);
                windows.push_back(radio::spectral_window(table_, window_id));
            }
            const auto [first, last] = ranks.share_of(all.size());
            parts.push_back({window, *hands, correlations.size(), windows[window].frequencies.size(),
                             std::span(all).subspan(first, last - first)});
            windows[window].rows += last - first;
        }

        radio::Visibilities visibilities(windows);
        radio::ObservationInfo& info = visibilities.info;
        info = radio::observation_info(table_, field.id, window_ids);
        info.column = column_;
        info.weight_column = weight_columns_.front();
        info.advice = advice_;
        for (const auto& [window_id, kinds] : lacking) {
            info.notes.push_back(fmt::format("{}spectral window {} is left out: {}",
                                             std::ranges::count(window_ids, window_id) > 0 ? "part of " : "", window_id,
                                             why_lacking(polarisations.front(), kinds)));
        }
        add_parts(parts, visibilities, progress);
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

    template <class T>
    [[nodiscard]] CasaArray<T> cells(const std::string& column, const RowNumbers& rows, std::size_t per_row) const {
        CasaArray<T> values = table_.arrays<T>(column, rows);
        if (values.size != per_row * rows.size()) {
            throw Error(fmt::format("the shape of {} does not match its spectral window and correlations", column));
        }
        return values;
    }

    void add_parts(const std::vector<Part>& parts, radio::Visibilities& visibilities, Progress& progress) const {
        std::size_t total = 0;
        for (const Part& part : parts) {
            total += part.rows.size();
        }
        std::size_t done = 0;
        std::size_t added = 0;
        for (const Part& part : parts) {
            const auto batch =
                divide_up<std::size_t>(1 << 18, std::max<std::size_t>(part.correlations * part.channels, 1));
            for (std::size_t first = 0; first < part.rows.size(); first += batch) {
                const std::span rows = part.rows.subspan(first, std::min(batch, part.rows.size() - first));
                added += add_filled_rows(part, {rows.begin(), rows.end()}, visibilities);
                progress.report(static_cast<double>(done += rows.size()) / static_cast<double>(total));
            }
        }
        if (added < total) {
            visibilities.info.notes.push_back(
                fmt::format("left out: the rows in which {} or {} is empty", column_, weight_columns_.back()));
        }
    }

    /// A column of arrays may be empty in any row. Returns how many had both data and weights.
    std::size_t add_filled_rows(const Part& part, RowNumbers rows, radio::Visibilities& visibilities) const {
        RowNumbers with_data = take_filled(table_, column_, rows);
        std::size_t added = 0;
        for (const std::string& column : weight_columns_) {
            if (const RowNumbers weighed = take_filled(table_, column, with_data); !weighed.empty()) {
                add_rows(part, weighed, {table_, column, weighed, part.channels, part.correlations}, visibilities);
                added += weighed.size();
            }
        }
        return added;
    }

    void add_rows(const Part& part, const RowNumbers& rows, const radio::RowWeights& weights,
                  radio::Visibilities& visibilities) const {
        const std::size_t per_row = part.correlations * part.channels;
        const auto uvw = cells<double>("UVW", rows, 3);
        const auto data = cells<std::complex<float>>(column_, rows, per_row);
        const auto flags = cells<bool>("FLAG", rows, per_row);

        std::vector<radio::WeightedSample> spectrum(part.channels);
        for (std::size_t row = 0; row < rows.size(); ++row) {
            for (std::size_t channel = 0; channel < part.channels; ++channel) {
                const std::size_t start = row * per_row + channel * part.correlations;
                spectrum[channel] = part.hands([&](std::size_t correlation) {
                    const std::complex<float> value = data[start + correlation];
                    return radio::WeightedSample{{value.real(), value.imag()},
                                                 flags[start + correlation] ? 0 : weights(row, channel, correlation)};
                });
            }
            const double* place = uvw.begin() + 3 * row;
            visibilities.add(part.window, {place[0] * metres_, place[1] * metres_, place[2] * metres_}, spectrum,
                             times_[rows[row]]);
        }
    }

    CasaTable table_;
    std::string column_;
    std::vector<std::string> weight_columns_;
    std::vector<Note> advice_;
    double metres_ = 1; ///< in a unit of UVW
    CasaArray<double> times_{};
    std::map<int, std::map<int, RowNumbers>> rows_; ///< unflagged cross-correlations, by field and description
};

} // namespace

std::unique_ptr<VisibilityReader> open_measurement_set(const std::filesystem::path& path,
                                                       const VisibilitySelection& selection) {
    if (!std::filesystem::exists(path / "table.dat")) {
        throw Error("this folder is not a Measurement Set: it has no table.dat");
    }
    return std::make_unique<MeasurementSetReader>(path, selection);
}

} // namespace phasor
