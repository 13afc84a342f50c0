#pragma once

// casacore's headers do not compile as C++20, so this one file pair wraps them, in C++17.

#include <complex>
#include <memory>
#include <string>
#include <vector>

namespace casacore {
class Table;
}

namespace phasor {

using RowNumbers = std::vector<unsigned long long>;

/// Values in storage order, with a shape's first axis running fastest.
template <class T>
struct CasaArray {
    std::shared_ptr<const T> values;
    std::size_t size;

    T operator[](std::size_t index) const { return values.get()[index]; }
    [[nodiscard]] const T* begin() const { return values.get(); }
    [[nodiscard]] const T* end() const { return values.get() + size; }
};

/// A casacore table, opened without locks so that read-only folders work. Failures throw std::exception.
class CasaTable {
public:
    explicit CasaTable(const std::string& path);

    [[nodiscard]] CasaTable subtable(const std::string& name) const;
    [[nodiscard]] bool has_subtable(const std::string& name) const;
    [[nodiscard]] std::string path() const;
    [[nodiscard]] std::size_t rows() const;
    /// Whether the column exists, and holds something in any row.
    [[nodiscard]] bool has(const std::string& column) const;
    /// The same for each of some rows.
    [[nodiscard]] std::vector<bool> filled(const std::string& column, const RowNumbers& rows) const;
    /// Those that hold something. For float and complex<float>.
    template <class T>
    [[nodiscard]] std::vector<std::string> array_columns() const;

    /// For bool, int and double.
    template <class T>
    [[nodiscard]] CasaArray<T> scalars(const std::string& column) const;
    [[nodiscard]] std::vector<std::string> texts(const std::string& column) const;
    /// The arrays of some rows, which must have one shape. For bool, int, float, double and complex<float>.
    template <class T>
    [[nodiscard]] CasaArray<T> arrays(const std::string& column, const RowNumbers& rows) const;
    /// The reference frame of a measure, such as "J2000"; empty if the table does not name it.
    [[nodiscard]] std::string frame(const std::string& column, std::size_t row) const;
    /// Empty if the column does not name one.
    [[nodiscard]] std::string unit(const std::string& column) const;
    /// Empty if the table has no such text.
    [[nodiscard]] std::string keyword(const std::string& name) const;

private:
    std::shared_ptr<const casacore::Table> table_;
};

} // namespace phasor
