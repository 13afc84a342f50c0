#include "core/formats/fits_file.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace phasor {

FitsFile FitsFile::open(const std::filesystem::path& path) {
    fitsfile* file = nullptr;
    int status = 0;
    fits_open_diskfile(&file, std::filesystem::absolute(path).c_str(), READONLY, &status);
    check(status);
    return FitsFile(file);
}

FitsFile FitsFile::create(const std::filesystem::path& path) {
    fitsfile* file = nullptr;
    int status = 0;
    fits_create_diskfile(&file, path.c_str(), &status);
    check(status);
    return FitsFile(file);
}

void FitsFile::check(int status) {
    if (status == END_OF_FILE || status == READ_ERROR) {
        throw Error("the file is truncated");
    }
    if (status != 0) {
        std::array<char, FLEN_STATUS> message{};
        fits_get_errstatus(status, message.data());
        throw Error(message.data());
    }
}

std::optional<double> FitsFile::number(const std::string& keyword) const {
    double value = 0;
    int status = 0;
    fits_read_key(file_.get(), TDOUBLE, keyword.c_str(), &value, nullptr, &status);
    if (status == KEY_NO_EXIST || status == VALUE_UNDEFINED) {
        return std::nullopt;
    }
    if (status != 0) {
        throw Error("the keyword " + keyword + " is not a number");
    }
    return value;
}

std::optional<std::string> FitsFile::text(const std::string& keyword) const {
    std::array<char, FLEN_VALUE> value{};
    int status = 0;
    fits_read_key(file_.get(), TSTRING, keyword.c_str(), value.data(), nullptr, &status);
    return status == 0 ? std::optional(std::string(trimmed(value.data()))) : std::nullopt;
}

void FitsFile::write(const std::vector<HeaderEntry>& entries) const {
    constexpr int all_digits = -17;
    for (const HeaderEntry& entry : entries) {
        if (const auto* number = std::get_if<double>(&entry.value)) {
            call(ffpkyd, entry.keyword.c_str(), *number, all_digits, entry.comment.c_str());
        } else if (std::string text = std::get<std::string>(entry.value); !text.empty()) {
            std::ranges::replace_if(text, [](char c) { return c < ' ' || c > '~'; }, '?'); // headers are ASCII
            call(ffpkys, entry.keyword.c_str(), text.c_str(), entry.comment.c_str());
        }
    }
}

bool FitsFile::move_to_part(int number) const {
    int status = 0;
    return fits_movabs_hdu(file_.get(), number, nullptr, &status) == 0;
}

bool FitsFile::move_to_table(const std::string& name, Version version) const {
    std::map<double, int> parts; // by version
    for (int part = 2; move_to_part(part); ++part) {
        if (upper_case(text("EXTNAME").value_or("")) == upper_case(name) && text("XTENSION") != "IMAGE") {
            parts[number("EXTVER").value_or(1)] = part;
        }
    }
    return !parts.empty() && move_to_part(version == Version::newest ? parts.rbegin()->second : parts.begin()->second);
}

long long FitsFile::end_of_last_part() const {
    LONGLONG end = 0;
    for (int part = 1; move_to_part(part); ++part) {
        call(ffghadll, nullptr, nullptr, &end);
    }
    return end;
}

void FitsFile::move_to_primary() const {
    call(ffmahd, 1, nullptr);
}

FitsFile::Column FitsFile::find_column(std::string name) const {
    constexpr long most_values = 1 << 24;
    Column column;
    int status = 0;
    if (fits_get_colnum(file_.get(), CASEINSEN, name.data(), &column.number, &status) == 0) {
        call(ffgnrw, &column.rows);
        call(ffgtcl, column.number, &column.type, &column.repeat, nullptr);
    }
    if (column.rows > most_values / std::max(column.repeat, 1L)) {
        throw Error("the table column " + name + " claims an impossible size");
    }
    return column;
}

std::vector<std::vector<double>> FitsFile::numbers(std::string column) const {
    const auto [number, count, repeat, type] = find_column(std::move(column));
    std::vector<std::vector<double>> rows;
    for (long row = 1; repeat > 0 && row <= count; ++row) {
        if (type == TBIT || type == TLOGICAL) {
            std::vector<char> bits(repeat);
            call(type == TBIT ? ffgcx : ffgcl, number, row, 1, repeat, bits.data());
            rows.emplace_back(bits.begin(), bits.end());
        } else {
            call(ffgcvd, number, row, 1, repeat, 0.0, rows.emplace_back(repeat).data(), nullptr);
        }
    }
    return rows;
}

std::vector<std::string> FitsFile::texts(std::string column) const {
    const auto [number, count, repeat, type] = find_column(std::move(column));
    std::vector<std::string> rows;
    std::vector<char> characters(repeat + FLEN_VALUE);
    for (long row = 1; row <= count; ++row) {
        char* start = characters.data();
        call(ffgcvs, number, row, 1, 1, nullptr, &start, nullptr);
        rows.emplace_back(trimmed(start));
    }
    return rows;
}

void FitsFile::close() {
    int status = 0;
    fits_close_file(file_.release(), &status);
    check(status);
}

void FitsFile::Closer::operator()(fitsfile* file) const {
    int status = 0;
    fits_close_file(file, &status);
}

} // namespace phasor
