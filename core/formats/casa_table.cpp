#include "core/formats/casa_table.hpp"

#include "core/base/error.hpp"

#include <casacore/casa/Arrays/Vector.h>
#include <casacore/tables/Tables/ArrayColumn.h>
#include <casacore/tables/Tables/ColumnDesc.h>
#include <casacore/tables/Tables/RefRows.h>
#include <casacore/tables/Tables/ScalarColumn.h>
#include <casacore/tables/Tables/Table.h>
#include <casacore/tables/Tables/TableDesc.h>
#include <casacore/tables/Tables/TableLock.h>
#include <casacore/tables/Tables/TableRecord.h>

#include <algorithm>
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

} // namespace

CasaTable::CasaTable(const std::string& path)
    : table_(opened([&](const cc::TableLock& lock) { return cc::Table(path, lock); })) {}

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

bool CasaTable::has(const std::string& column, std::size_t row) const {
    const std::scoped_lock lock(casacore_mutex);
    return table_->tableDesc().isColumn(column) && cc::TableColumn(*table_, column).hasContent(row);
}

std::vector<std::string> CasaTable::complex_columns() const {
    const std::scoped_lock lock(casacore_mutex);
    std::vector<std::string> names;
    for (const cc::String& name : table_->tableDesc().columnNames()) {
        const cc::ColumnDesc& column = table_->tableDesc()[name];
        if (column.isArray() && column.dataType() == cc::TpComplex && has(name)) {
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
        return info.asString("Ref");
    }
    const cc::TableColumn frames(*table_, info.asString("VarRefCol"));
    if (frames.columnDesc().dataType() == cc::TpString) {
        return frames.asString(row);
    }
    if (!info.isDefined("TabRefCodes")) {
        return {};
    }
    const auto codes = info.asArrayuInt("TabRefCodes").tovector();
    const auto names = info.asArrayString("TabRefTypes").tovector();
    const auto place =
        static_cast<std::size_t>(std::find(codes.begin(), codes.end(), frames.asInt(row)) - codes.begin());
    return place < names.size() ? names[place] : cc::String();
}

template CasaArray<bool> CasaTable::scalars(const std::string&) const;
template CasaArray<int> CasaTable::scalars(const std::string&) const;
template CasaArray<double> CasaTable::scalars(const std::string&) const;
template CasaArray<bool> CasaTable::arrays(const std::string&, const RowNumbers&) const;
template CasaArray<int> CasaTable::arrays(const std::string&, const RowNumbers&) const;
template CasaArray<float> CasaTable::arrays(const std::string&, const RowNumbers&) const;
template CasaArray<double> CasaTable::arrays(const std::string&, const RowNumbers&) const;
template CasaArray<std::complex<float>> CasaTable::arrays(const std::string&, const RowNumbers&) const;

} // namespace phasor
