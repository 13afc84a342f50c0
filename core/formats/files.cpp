#include "core/formats/files.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iterator>

namespace phasor {
namespace {

namespace fs = std::filesystem;

std::string last_system_error() {
    return lower_case(std::generic_category().message(errno));
}

} // namespace

void require_readable(const fs::path& path) {
    if (access(path.c_str(), R_OK) != 0) {
        throw Error(fmt::format("cannot read {}: {}", path.string(), last_system_error()));
    }
}

void rethrow_naming(const fs::path& path) {
    try {
        throw;
    } catch (const Cancelled&) {
        throw;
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
    if (access(fs::weakly_canonical(fs::absolute(path)).parent_path().c_str(), W_OK) != 0 ||
        (fs::exists(path) && access(path.c_str(), W_OK) != 0)) {
        throw Error(fmt::format("cannot write {}: {}", path.string(), last_system_error()));
    }
}

void write_atomically(const fs::path& path, const std::function<void(const fs::path&)>& write) {
    require_writable(path);
    const fs::path target = fs::weakly_canonical(fs::absolute(path)); // a link keeps pointing at the new file
    const fs::path temporary =
        target.parent_path() / fmt::format(".phasor-{}{}", gettid(), target.extension().string());
    try {
        fs::remove(temporary);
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

void write_file(const fs::path& path, std::initializer_list<std::string_view> pieces) {
    write_atomically(path, [&](const fs::path& temporary) {
        std::ofstream file(temporary, std::ios::binary);
        for (const std::string_view piece : pieces) {
            file << piece;
        }
        file.close();
        if (!file) {
            throw Error(last_system_error());
        }
    });
}

bool is_within(const fs::path& path, const fs::path& other) {
    const fs::path inner = fs::weakly_canonical(fs::absolute(path));
    const fs::path outer = fs::weakly_canonical(fs::absolute(other));
    return std::ranges::mismatch(inner, outer).in2 == outer.end();
}

std::string extension_of(const fs::path& path) {
    return lower_case(path.extension().string());
}

} // namespace phasor
