#include "core/formats/files.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <random>

namespace phasor {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path));
}

std::string last_system_error() {
    return lower_case(std::generic_category().message(errno));
}

} // namespace

void require_readable(const fs::path& path) {
    if (access(path.c_str(), R_OK) != 0) {
        throw Error(fmt::format("cannot read {}: {}", path.string(), last_system_error()));
    }
    if (!fs::is_regular_file(path) && !fs::is_directory(path)) { // a pipe or a device might never end
        throw Error(fmt::format("cannot read {}: it is not an ordinary file", path.string()));
    }
}

void require_file_to_hold(double described, std::uintmax_t holds) {
    if (described > static_cast<double>(holds)) {
        throw Error("the file is truncated: its header describes more than it holds");
    }
}

void rethrow_naming(const fs::path& path) {
    try {
        throw;
    } catch (const Cancelled&) {
        throw;
    } catch (const UnknownFormat& error) {
        throw UnknownFormat(fmt::format("{}: {}", path.string(), error.what()));
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", path.string(), error.what()));
    } catch (const std::exception& error) { // a library's words alone would not tell
        throw Error(
            fmt::format("{} cannot be read, and may be truncated or damaged: {}", path.string(), explain(error)));
    }
}

std::string read_text_file(const fs::path& path) {
    constexpr std::uintmax_t largest = 64 << 20;
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    require_readable(path);
    if (!fs::is_regular_file(path) || fs::file_size(path) > largest) {
        throw Error(fmt::format("{} is not a text file of at most 64 MiB", path.string()));
    }
    std::ifstream file(path, std::ios::binary);
    const std::string text(std::istreambuf_iterator<char>(file), {});
    if (text.find('\0') != std::string::npos) {
        throw Error(fmt::format("{} is not UTF-8 text; save it as plain text in UTF-8", path.string()));
    }
    return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

void require_writable(const fs::path& path) {
    if (fs::exists(path) && !fs::is_regular_file(path)) {
        throw Error(fmt::format("cannot write {}: it is not an ordinary file", path.string()));
    }
    if (access(resolved(path).parent_path().c_str(), W_OK) != 0 ||
        (fs::exists(path) && access(path.c_str(), W_OK) != 0)) {
        throw Error(fmt::format("cannot write {}: {}", path.string(), last_system_error()));
    }
}

void write_atomically(const fs::path& path, const std::function<void(const fs::path&)>& write) {
    require_writable(path);
    const fs::path target = resolved(path); // a link keeps pointing at the new file
    const fs::path temporary =
        target.parent_path() / fmt::format(".phasor-{:x}{}", std::random_device()(), target.extension().string());
    try {
        write(temporary);
        if (fs::exists(target)) {
            fs::permissions(temporary, fs::status(target).permissions());
        }
        fs::rename(temporary, target);
    } catch (const std::exception& error) {
        std::error_code ignored;
        fs::remove(temporary, ignored);
        throw Error(fmt::format("cannot write {}: {}", path.string(), explain(error)));
    }
}

void write_stream(const fs::path& path, const std::function<void(std::ostream&)>& write) {
    write_atomically(path, [&](const fs::path& temporary) {
        std::ofstream file(temporary, std::ios::binary);
        write(file);
        file.close();
        if (!file) {
            throw Error(last_system_error());
        }
    });
}

void write_file(const fs::path& path, std::initializer_list<std::string_view> pieces) {
    write_stream(path, [&](std::ostream& file) {
        for (const std::string_view piece : pieces) {
            file << piece;
        }
    });
}

PathSet::PathSet(const std::vector<fs::path>& paths) {
    for (const fs::path& path : paths) {
        insert(path);
    }
}

void PathSet::insert(const fs::path& path) {
    given_.emplace(resolved(path), path);
}

std::optional<fs::path> PathSet::holding(const fs::path& path) const {
    for (fs::path outer = resolved(path); outer.has_relative_path(); outer = outer.parent_path()) {
        if (const auto found = given_.find(outer); found != given_.end()) {
            return found->second;
        }
    }
    return std::nullopt;
}

std::string extension_of(const fs::path& path) {
    return lower_case(path.extension().string());
}

} // namespace phasor
