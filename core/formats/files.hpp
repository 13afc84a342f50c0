#pragma once

#include "core/base/error.hpp"

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace phasor {

/// Throws an Error that says why, unless `path` exists and may be read.
void require_readable(const std::filesystem::path& path);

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

/// Writes the pieces one after another, atomically.
void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> pieces);

/// Whether `path` is `other`, or lies inside it, after following links.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& other);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

} // namespace phasor
