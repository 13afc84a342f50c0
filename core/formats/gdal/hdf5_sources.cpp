#include "core/formats/gdal/hdf5_sources.hpp"

#include "core/base/error.hpp"
#include "core/formats/gdal/gdal_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <climits>
#include <set>

namespace phasor::gdal {
namespace {

namespace fs = std::filesystem;
using Id = std::int64_t; ///< negative after a failure
using Name = std::array<char, PATH_MAX>;

constexpr Id defaults = 0;
constexpr unsigned read_only = 0;

/// HDF5 comes with GDAL. The arguments must have the types that the function declares.
template <class Result = int, class... Arguments>
Result call(const char* function, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(function_named(function))(arguments...);
}

auto owned(Id id) {
    return std::shared_ptr<const Id>(new Id(id), [](const Id* held) {
        if (*held >= 0) {
            call("H5Idec_ref", *held);
        }
        call("H5Eclear2", defaults); // errors that a thread leaves behind make HDF5 complain at exit
        delete held;
    });
}

auto open_file(const fs::path& path) {
    return owned(call<Id>("H5Fopen", path.c_str(), read_only, defaults));
}

bool is_file(const fs::path& path) {
    std::error_code unreadable;
    return fs::is_regular_file(path, unreadable);
}

std::uint64_t bytes_of(Id dataset) {
    return call<std::int64_t>("H5Sget_simple_extent_npoints", *owned(call<Id>("H5Dget_space", dataset))) *
           call<std::size_t>("H5Tget_size", *owned(call<Id>("H5Dget_type", dataset)));
}

bool holds_signed_bytes(Id dataset) {
    constexpr int twos_complement = 1;
    const auto type = owned(call<Id>("H5Dget_type", dataset));
    const auto member = owned(call<Id>("H5Tget_member_type", *type, 0U));
    const Id part = *member >= 0 ? *member : *type;
    return call<std::size_t>("H5Tget_size", part) == 1 && call("H5Tget_sign", part) == twos_complement;
}

/// Follows datasets to where their values are.
class Tracer {
public:
    std::vector<fs::path> files;
    std::vector<std::string> faults;
    Hdf5Storage storage;

    /// False if there is no such dataset.
    bool trace(const fs::path& path, const std::string& name) {
        const auto file = open_file(path);
        const auto dataset = owned(call<Id>("H5Dopen2", *file, name.c_str(), defaults));
        if (*dataset >= 0 && seen_.emplace(fs::weakly_canonical(path), name).second) {
            Name holder{};
            call<ssize_t>("H5Fget_name", *dataset, holder.data(), holder.size() - 1);
            files.emplace_back(holder.data());
            const auto layout = owned(call<Id>("H5Dget_create_plist", *dataset));
            note_chunk(*layout);
            storage.has_signed_bytes |= seen_.size() == 1 && holds_signed_bytes(*dataset);
            trace_raw(*layout, holder.data(), bytes_of(*dataset));
            trace_virtual(*layout, holder.data());
        }
        return *dataset >= 0;
    }

private:
    /// A virtual dataset has none, so that of its first source counts.
    void note_chunk(Id layout) {
        constexpr int most_axes = 32;
        std::array<std::uint64_t, most_axes> lengths{};
        if (const int axes = call("H5Pget_chunk", layout, most_axes, lengths.data());
            axes > 0 && storage.chunk.empty()) {
            storage.chunk.assign(lengths.begin(), lengths.begin() + axes);
        }
    }

    void trace_raw(Id layout, const fs::path& holder, std::uint64_t bytes_left) {
        for (int index = 0; index < call("H5Pget_external_count", layout); ++index) {
            Name name{};
            off_t offset = 0;
            std::uint64_t bytes = 0;
            call("H5Pget_external", layout, static_cast<unsigned>(index), name.size() - 1, name.data(), &offset,
                 &bytes);
            // HDF5 looks in the working folder, but one beside the file is surely meant too.
            const fs::path raw = name.data();
            files.insert(files.end(), {raw, holder.parent_path() / raw});
            bytes = std::min(bytes, bytes_left);
            bytes_left -= bytes;
            if (bytes > 0 && !is_file(raw)) {
                faults.push_back(fmt::format("its values are in {}, which is missing", fs::absolute(raw).string()));
            } else if (bytes > 0 && fs::file_size(raw) < offset + bytes) {
                faults.push_back(fmt::format("its values are in {}, which is truncated", raw.string()));
            }
        }
    }

    void trace_virtual(Id layout, const fs::path& holder) {
        std::size_t count = 0;
        call("H5Pget_virtual_count", layout, &count);
        for (std::size_t index = 0; index < count; ++index) {
            Name file{};
            Name dataset{};
            call<ssize_t>("H5Pget_virtual_filename", layout, index, file.data(), file.size() - 1);
            call<ssize_t>("H5Pget_virtual_dsetname", layout, index, dataset.data(), dataset.size() - 1);
            const fs::path stated = file.data() == std::string_view(".") ? holder : fs::path(file.data());
            const fs::path moved = stated.is_absolute() ? stated.filename() : stated;
            const std::array places{holder.parent_path() / stated, holder.parent_path() / moved, moved};
            const auto* found = std::ranges::find_if(places, is_file);
            // With %b, it stands for as many numbered ones as there are.
            const bool is_series = (stated.string() + dataset.data()).find("%b") != std::string::npos;
            if (found != places.end()) {
                files.push_back(*found);
            }
            if (!is_series && (found == places.end() || !trace(*found, dataset.data()))) {
                faults.push_back(
                    fmt::format("its source, {} in {}, is missing or damaged", dataset.data(), stated.string()));
            }
        }
    }

    std::set<std::pair<fs::path, std::string>> seen_;
};

std::vector<std::string> link_names(const fs::path& path) {
    std::vector<std::string> names;
    const auto add = +[](Id, const char* name, const void*, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(name);
        return 0;
    };
    constexpr int by_name = 0;
    constexpr int increasing = 0;
    // Version 1.12 renamed it.
    call(has_function("H5Lvisit2") ? "H5Lvisit2" : "H5Lvisit", *open_file(path), by_name, increasing, add,
         static_cast<void*>(&names));
    return names;
}

bool is_hdf5(const fs::path& path) {
    start(Access::reading);
    return is_file(path) && has_function("H5Fopen") && *open_file(path) >= 0;
}

} // namespace

std::vector<fs::path> hdf5_sources(const fs::path& path) {
    Tracer tracer;
    for (const std::string& name : is_hdf5(path) ? link_names(path) : std::vector<std::string>()) {
        tracer.trace(fs::absolute(path), name);
    }
    return tracer.files;
}

Hdf5Storage checked_hdf5_storage(const fs::path& path, const std::string& dataset) {
    Tracer tracer;
    if (is_hdf5(path) && tracer.trace(fs::absolute(path), dataset) && !tracer.faults.empty()) {
        throw Error(tracer.faults.front());
    }
    return tracer.storage;
}

} // namespace phasor::gdal
