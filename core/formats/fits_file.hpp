#pragma once

#include "core/image/layer.hpp"

#include <fitsio.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace phasor {

/// A CFITSIO handle. Names are taken as plain paths, never as URLs or filters. Failures throw Error.
class FitsFile {
public:
    enum class Version : std::uint8_t { oldest, newest };

    static FitsFile open(const std::filesystem::path& path);
    static FitsFile create(const std::filesystem::path& path);

    /// Calls a CFITSIO function, supplying its first and last arguments: the file and the status.
    template <class Function, class... Arguments>
    void call(Function function, Arguments... arguments) const {
        int status = 0;
        function(file_.get(), arguments..., &status);
        check(status);
    }

    /// Keywords of the current header.
    [[nodiscard]] std::optional<double> number(const std::string& keyword) const;
    [[nodiscard]] std::optional<std::string> text(const std::string& keyword) const;

    /// Adds keywords to the current header, except those of empty text.
    void write(const std::vector<HeaderEntry>& entries) const;

    /// Makes a table current, if the file has it. Of several with that name, EXTVER decides.
    [[nodiscard]] bool move_to_table(const std::string& name, Version version = Version::newest) const;
    void move_to_primary() const;
    /// The byte after the last header that can be read, and its data. That header becomes current.
    [[nodiscard]] long long end_of_last_part() const;

    [[nodiscard]] bool has_column(std::string column) const { return find_column(std::move(column)).number > 0; }
    /// Columns of the current table, row by row; empty if there is none of that name. Each bit is a number of its own.
    [[nodiscard]] std::vector<std::vector<double>> numbers(std::string column) const;
    [[nodiscard]] std::vector<std::string> texts(std::string column) const;

    /// Reports what the destructor could not: a failure to write.
    void close();

private:
    struct Closer {
        void operator()(fitsfile* file) const;
    };

    struct Column {
        int number = 0;
        long rows = 0;
        long repeat = 0;
        int type = 0;
    };

    explicit FitsFile(fitsfile* file) : file_(file) {}
    static void check(int status);
    [[nodiscard]] bool move_to_part(int number) const;
    [[nodiscard]] Column find_column(std::string name) const;

    std::unique_ptr<fitsfile, Closer> file_;
};

} // namespace phasor
