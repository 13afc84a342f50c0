#include "tests/support/measurement_set_builder.hpp"

#include <casacore/casa/Arrays/Matrix.h>
#include <casacore/casa/Arrays/Vector.h>
#include <casacore/tables/Tables/ArrColDesc.h>
#include <casacore/tables/Tables/ArrayColumn.h>
#include <casacore/tables/Tables/ScaColDesc.h>
#include <casacore/tables/Tables/ScalarColumn.h>
#include <casacore/tables/Tables/SetupNewTab.h>
#include <casacore/tables/Tables/Table.h>
#include <casacore/tables/Tables/TableDesc.h>
#include <casacore/tables/Tables/TableRecord.h>

#include <map>

namespace phasor::test {
namespace {

namespace cc = casacore;

cc::Table new_table(const std::string& path, std::size_t rows) {
    cc::SetupNewTable setup(path, cc::TableDesc(), cc::Table::New);
    return cc::Table(setup, rows);
}

template <class T>
void put(cc::Table& table, const char* column, std::size_t row, const T& value) {
    if (!table.tableDesc().isColumn(column)) {
        table.addColumn(cc::ScalarColumnDesc<T>(column));
    }
    cc::ScalarColumn<T>(table, column).put(row, value);
}

template <class T>
void put_array(cc::Table& table, const char* column, std::size_t row, const cc::Array<T>& value) {
    if (!table.tableDesc().isColumn(column)) {
        table.addColumn(cc::ArrayColumnDesc<T>(column));
    }
    cc::ArrayColumn<T>(table, column).put(row, value);
}

template <class T>
cc::Matrix<T> over_channels(const std::vector<T>& values, std::size_t channels, float factor) {
    cc::Matrix<T> cells(values.size(), channels);
    for (std::size_t i = 0; i < cells.size(); ++i) {
        cells.data()[i] = values[i % values.size()] * factor;
    }
    return cells;
}

template <class T>
void put_value(cc::Table& table, const std::string& column, std::size_t row, const T& value) {
    put(table, column.c_str(), row, value);
}

template <class T>
void put_value(cc::Table& table, const std::string& column, std::size_t row, const std::vector<T>& values) {
    put_array(table, column.c_str(), row, cc::Vector<T>(values));
}

void set_keyword(cc::Table table, const MeasurementSetBuilder::Keyword& keyword) {
    if (keyword.column.empty()) {
        table.rwKeywordSet().define(keyword.name, keyword.value);
        return;
    }
    cc::TableColumn column(table, keyword.column);
    if (keyword.name == "Ref") {
        cc::TableRecord info;
        info.define("Ref", keyword.value);
        column.rwKeywordSet().defineRecord("MEASINFO", info);
    } else {
        column.rwKeywordSet().define(keyword.name, cc::Vector<cc::String>(1, keyword.value));
    }
}

} // namespace

void MeasurementSetBuilder::write(const std::string& path) const {
    cc::Table main = new_table(path, rows.size());
    main.addColumn(cc::ArrayColumnDesc<float>("WEIGHT_SPECTRUM"));
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const Row& row = rows[i];
        const std::size_t channels = windows[row.window].frequencies.size();
        cc::Matrix<bool> flags(row.values.size(), channels, false);
        if (row.flagged_cell >= 0) {
            flags.data()[row.flagged_cell] = true;
        }
        put(main, "FIELD_ID", i, row.field);
        put(main, "DATA_DESC_ID", i, row.window);
        put(main, "ANTENNA1", i, 0);
        put(main, "ANTENNA2", i, row.second_antenna);
        put(main, "FLAG_ROW", i, row.flagged);
        put(main, "TIME", i, 60000 * 86400.0);
        put_array(main, "UVW", i, cc::Vector<double>(std::vector(row.uvw.begin(), row.uvw.end())));
        put_array(main, "WEIGHT", i, cc::Vector<float>(row.weights));
        put_array(main, "FLAG", i, flags);
        put_array(main, "DATA", i, over_channels(row.values, channels, 1));
        if (corrected) {
            put_array(main, "CORRECTED_DATA", i, over_channels(row.values, channels, 10));
        }
        if (spectrum_factor > 0) {
            put_array(main, "WEIGHT_SPECTRUM", i, over_channels(row.weights, channels, spectrum_factor));
        }
    }

    std::map<std::string, cc::Table> tables{{"", main}};
    const auto subtable = [&](const std::string& name, std::size_t count) {
        if (tables.count(name) == 0) {
            tables.emplace(name, new_table(path + "/" + name, 0));
            if (name.find('/') == std::string::npos) {
                main.rwKeywordSet().defineTable(name, tables.at(name));
            }
        }
        cc::Table table = tables.at(name);
        if (table.nrow() < count) {
            table.addRow(count - table.nrow());
        }
        return table;
    };
    cc::Table descriptions = subtable("DATA_DESCRIPTION", windows.size());
    cc::Table spectra = subtable("SPECTRAL_WINDOW", windows.size());
    cc::Table polarisations = subtable("POLARIZATION", windows.size());
    for (std::size_t i = 0; i < windows.size(); ++i) {
        put(descriptions, "SPECTRAL_WINDOW_ID", i, static_cast<int>(i));
        put(descriptions, "POLARIZATION_ID", i, static_cast<int>(i));
        put_array(spectra, "CHAN_FREQ", i, cc::Vector<double>(windows[i].frequencies));
        put_array(polarisations, "CORR_TYPE", i, cc::Vector<int>(windows[i].correlations));
    }
    cc::Table field_table = subtable("FIELD", fields.size());
    for (std::size_t i = 0; i < fields.size(); ++i) {
        put(field_table, "NAME", i, cc::String(fields[i]));
        put_array(field_table, "PHASE_DIR", i, cc::Matrix<double>(2, 1, 0.1 * static_cast<double>(i + 1)));
    }
    cc::Table observation = subtable("OBSERVATION", 1);
    put(observation, "TELESCOPE_NAME", 0, cc::String("Test"));

    for (const Cell& cell : cells) {
        cc::Table table = subtable(cell.table, cell.row + 1);
        std::visit([&](const auto& value) { put_value(table, cell.column, cell.row, value); }, cell.value);
    }
    for (const Keyword& keyword : keywords) {
        set_keyword(tables.at(keyword.table), keyword);
    }
}

} // namespace phasor::test
