#pragma once

// Files and their containers, with no knowledge of any engine. The rooms under this one hold the readers and writers.

#include "core/base/error.hpp"

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace phasor {

/// No reader knows the file.
class UnknownFormat : public Error {
public:
    using Error::Error;
};

/// Throws an Error that says why, unless `path` exists and may be read.
void require_readable(const std::filesystem::path& path);

/// Throws an Error that calls the file truncated, if a header describes more bytes than it `holds`.
void require_file_to_hold(double described, std::uintmax_t holds);

/// Throws the exception in hand again, with the name of the file that was being read.
[[noreturn]] void rethrow_naming(const std::filesystem::path& path);

/// What `read()` returns. Its errors name the file.
template <class Read>
auto naming_the_file(const std::filesystem::path& path, Read read) {
    require_readable(path);
    try {
        return read();
    } catch (const std::exception&) {
        rethrow_naming(path);
    }
}

/// A small text file, without its byte-order mark.
std::string read_text_file(const std::filesystem::path& path);

/// Throws an Error that says why, unless a file can be made at `path`.
void require_writable(const std::filesystem::path& path);

/// `write` fills a temporary file, which then takes the place of `path`. If it throws, `path` is untouched.
void write_atomically(const std::filesystem::path& path,
                      const std::function<void(const std::filesystem::path&)>& write);

/// The same for a stream.
void write_stream(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

/// Writes the pieces one after another, atomically.
void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> pieces);

/// Files and folders, after following links.
class PathSet {
public:
    PathSet() = default;
    PathSet(const std::vector<std::filesystem::path>& paths);

    void insert(const std::filesystem::path& path);

    /// The member that `path` is or lies inside, as it was given.
    [[nodiscard]] std::optional<std::filesystem::path> holding(const std::filesystem::path& path) const;

private:
    std::map<std::filesystem::path, std::filesystem::path> given_;
};

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

} // namespace phasor
