#include "core/formats/casa_table.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <casacore/casa/Arrays/Vector.h>
#include <casacore/tables/Tables/ArrayColumn.h>
#include <casacore/tables/Tables/ColumnDesc.h>
#include <casacore/tables/Tables/RefRows.h>
#include <casacore/tables/Tables/ScalarColumn.h>
#include <casacore/tables/Tables/Table.h>
#include <casacore/tables/Tables/TableAttr.h>
#include <casacore/tables/Tables/TableDesc.h>
#include <casacore/tables/Tables/TableLock.h>
#include <casacore/tables/Tables/TableRecord.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <mutex>

namespace phasor {
namespace {

namespace cc = casacore;

/// casacore shares one table among all who open it, and is not safe from two threads.
std::recursive_mutex casacore_mutex;

template <class Open>
std::shared_ptr<const cc::Table> opened(Open open) {
    const std::scoped_lock lock(casacore_mutex);
    return {new cc::Table(open(cc::TableLock(cc::TableLock::NoLocking))), [](const cc::Table* table) {
                const std::scoped_lock closing(casacore_mutex);
                delete table;
            }};
}

template <class T>
CasaArray<T> shared(cc::Array<T> array) {
    const auto owner = std::make_shared<cc::Array<T>>(std::move(array));
    return {{owner, owner->data()}, owner->size()};
}

/// The storage manager that casacore's message says it could not load, spelled as the table spells it; else empty.
std::string missing_storage_manager(const std::string& message, const std::string& path) {
    for (const std::string lead : {"Shared library ", "Data Manager class "}) {
        if (const std::size_t place = message.find(lead); place != std::string::npos) {
            const std::size_t start = place + lead.size();
            const std::string name = message.substr(start, message.find(' ', start) - start);
            std::ifstream file(path + "/table.dat", std::ios::binary);
            const std::string layout(std::istreambuf_iterator<char>(file), {});
            const std::size_t spelled = lower_case(layout).find(lower_case(name));
            return spelled == std::string::npos ? name : layout.substr(spelled, name.size());
        }
    }
    return {};
}

std::string text_in(const cc::TableRecord& keywords, const std::string& name) {
    if (keywords.isDefined(name) && keywords.dataType(cc::String(name)) == cc::TpString) {
        return keywords.asString(cc::String(name));
    }
    return {};
}

} // namespace

CasaTable::CasaTable(const std::string& path) {
    try {
        table_ = opened([&](const cc::TableLock& lock) { return cc::Table(path, lock); });
    } catch (const std::exception& error) {
        if (const std::string name = missing_storage_manager(error.what(), path); !name.empty()) {
            throw Error("it needs the storage manager " + name +
                        ", which is not installed; put its library on CASACORE_LDPATH, or copy the set to plain "
                        "storage with the program that wrote it");
        }
        throw;
    }
}

CasaTable CasaTable::subtable(const std::string& name) const {
    CasaTable part = *this;
    part.table_ =
        opened([&](const cc::TableLock& lock) { return table_->keywordSet().asTable(cc::String(name), lock); });
    return part;
}

std::size_t CasaTable::rows() const {
    const std::scoped_lock lock(casacore_mutex);
    return table_->nrow();
}

bool CasaTable::has_subtable(const std::string& name) const {
    const std::scoped_lock lock(casacore_mutex);
    const cc::TableRecord& keywords = table_->keywordSet();
    return keywords.isDefined(name) && keywords.dataType(cc::String(name)) == cc::TpTable &&
           cc::Table::isReadable(keywords.tableAttributes(cc::String(name)).name());
}

std::string CasaTable::path() const {
    const std::scoped_lock lock(casacore_mutex);
    return table_->tableName();
}

bool CasaTable::has(const std::string& column) const {
    const std::scoped_lock lock(casacore_mutex);
    if (!table_->tableDesc().isColumn(column)) {
        return false;
    }
    const cc::TableColumn cells(*table_, column);
    for (cc::rownr_t row = 0; row < table_->nrow(); ++row) {
        if (cells.hasContent(row)) {
            return true;
        }
    }
    return false;
}

std::vector<bool> CasaTable::filled(const std::string& column, const RowNumbers& rows) const {
    const std::scoped_lock lock(casacore_mutex);
    std::vector<bool> answers(rows.size());
    if (table_->tableDesc().isColumn(column)) {
        const cc::TableColumn cells(*table_, column);
        const bool is_always_filled = !cells.shapeColumn().empty() && cells.shapeColumn().product() > 0;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            // Looking for an array with no elements costs more, so only the first of a run is searched for one.
            const bool follows_filled = index > 0 && answers[index - 1];
            answers[index] =
                is_always_filled || (follows_filled ? cells.isDefined(rows[index]) : cells.hasContent(rows[index]));
        }
    }
    return answers;
}

template <class T>
std::vector<std::string> CasaTable::array_columns() const {
    constexpr cc::DataType type = std::is_same_v<T, float> ? cc::TpFloat : cc::TpComplex;
    const std::scoped_lock lock(casacore_mutex);
    std::vector<std::string> names;
    for (const cc::String& name : table_->tableDesc().columnNames()) {
        const cc::ColumnDesc& column = table_->tableDesc()[name];
        if (column.isArray() && column.dataType() == type && has(name)) {
            names.emplace_back(name);
        }
    }
    return names;
}

template <class T>
CasaArray<T> CasaTable::scalars(const std::string& column) const {
    const std::scoped_lock lock(casacore_mutex);
    return shared<T>(cc::ScalarColumn<T>(*table_, column).getColumn());
}

std::vector<std::string> CasaTable::texts(const std::string& column) const {
    const std::scoped_lock lock(casacore_mutex);
    const auto values = cc::ScalarColumn<cc::String>(*table_, column).getColumn().tovector();
    return {values.begin(), values.end()};
}

template <class T>
CasaArray<T> CasaTable::arrays(const std::string& column, const RowNumbers& rows) const {
    const std::scoped_lock lock(casacore_mutex);
    if (*std::max_element(rows.begin(), rows.end()) >= table_->nrow()) {
        throw Error("it refers to a row of " + column + " that does not exist");
    }
    return shared(
        cc::ArrayColumn<T>(*table_, column).getColumnCells(cc::RefRows(cc::Vector<cc::rownr_t>(rows), false, true)));
}

std::string CasaTable::frame(const std::string& column, std::size_t row) const {
    const std::scoped_lock lock(casacore_mutex);
    const cc::TableRecord keywords = cc::TableColumn(*table_, column).keywordSet();
    if (!keywords.isDefined("MEASINFO")) {
        return {};
    }
    const cc::TableRecord& info = keywords.subRecord("MEASINFO");
    if (!info.isDefined("VarRefCol")) {
        return text_in(info, "Ref");
    }
    const cc::TableColumn frames(*table_, info.asString("VarRefCol"));
    if (frames.columnDesc().dataType() == cc::TpString) {
        return frames.asString(row);
    }
    if (!info.isDefined("TabRefCodes")) { // older sets use casacore's own codes for directions
        constexpr std::array names{"J2000",     "JMEAN", "JTRUE", "APP",     "B1950",
                                   "B1950_VLA", "BMEAN", "BTRUE", "GALACTIC"};
        const auto code = static_cast<std::size_t>(frames.asInt(row));
        return code < names.size() ? names[code] : "";
    }
    const auto codes = info.asArrayuInt("TabRefCodes").tovector();
    const auto names = info.asArrayString("TabRefTypes").tovector();
    const auto place =
        static_cast<std::size_t>(std::find(codes.begin(), codes.end(), frames.asInt(row)) - codes.begin());
    return place < names.size() ? names[place] : cc::String();
}

std::string CasaTable::unit(const std::string& column) const {
    const std::scoped_lock lock(casacore_mutex);
    const cc::TableRecord keywords = cc::TableColumn(*table_, column).keywordSet();
    if (keywords.isDefined("QuantumUnits") && keywords.dataType("QuantumUnits") == cc::TpArrayString) {
        const auto units = keywords.asArrayString("QuantumUnits").tovector();
        return units.empty() ? cc::String() : units.front();
    }
    return text_in(keywords, keywords.isDefined("QuantumUnits") ? "QuantumUnits" : "UNIT");
}

std::string CasaTable::keyword(const std::string& name) const {
    const std::scoped_lock lock(casacore_mutex);
    return text_in(table_->keywordSet(), name);
}

template std::vector<std::string> CasaTable::array_columns<float>() const;
template std::vector<std::string> CasaTable::array_columns<std::complex<float>>() const;
template CasaArray<bool> CasaTable::scalars(const std::string&) const;
template CasaArray<int> CasaTable::scalars(const std::string&) const;
template CasaArray<double> CasaTable::scalars(const std::string&) const;
template CasaArray<bool> CasaTable::arrays(const std::string&, const RowNumbers&) const;
template CasaArray<int> CasaTable::arrays(const std::string&, const RowNumbers&) const;
template CasaArray<float> CasaTable::arrays(const std::string&, const RowNumbers&) const;
template CasaArray<double> CasaTable::arrays(const std::string&, const RowNumbers&) const;
template CasaArray<std::complex<float>> CasaTable::arrays(const std::string&, const RowNumbers&) const;

} // namespace phasor
