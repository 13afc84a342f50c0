#include "core/formats/arrays/input_files.hpp"

#include "core/formats/arrays/iq_pairs.hpp"
#include "core/formats/files.hpp"
#include "core/formats/gdal/gdal_sources.hpp"
#include "core/formats/gdal/offline.hpp"

#include <algorithm>
#include <map>
#include <mutex>

namespace phasor {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

bool is_file(const fs::path& path) {
    std::error_code unreadable;
    return fs::is_regular_file(path, unreadable);
}

bool ends_in_one_of(const fs::path& path, std::initializer_list<std::string_view> extensions) {
    return std::ranges::count(extensions, extension_of(path)) > 0;
}

/// Those that exist, of the names with an ending added to the whole name, or in place of its extension.
Paths beside(const fs::path& path, const std::vector<std::string>& added, const std::vector<std::string>& replacing) {
    Paths files;
    for (const std::string& ending : added) {
        files.emplace_back(path.string() + ending);
    }
    for (const std::string& ending : replacing) {
        files.push_back(fs::path(path).replace_extension(ending));
    }
    std::erase_if(files, [&](const fs::path& file) { return file == path || !is_file(file); });
    return files;
}

void append(Paths& files, const Paths& more) {
    files.insert(files.end(), more.begin(), more.end());
}

/// These formats have no side files, and refer to no other file.
bool stands_alone(const fs::path& path) {
    return ends_in_one_of(path, {".npy", ".mat", ".uvfits", ".uvf", ".toml"});
}

/// With the side files of each.
Paths with_side_files(const Paths& main_files) {
    Paths files = main_files;
    for (const fs::path& file : main_files) {
        if (!stands_alone(file)) {
            for (const Paths& more :
                 {headers_of(file), side_files_of(file), world_files_of(file), beside(file, {}, {".prj"})}) {
                append(files, more);
            }
        }
    }
    return files;
}

/// The file of a header, and its other half.
Paths halves_of(const fs::path& path) {
    Paths halves{data_file_of(path)};
    if (const auto other = other_half_of(halves.front()); other && is_file(*other)) {
        halves.push_back(*other);
    }
    return halves;
}

/// Nothing where GDAL cannot run, as it then reads no input either.
Paths asking_gdal(Paths (*list)(const fs::path&), const fs::path& path) {
    try {
        return with_side_files(read_offline([&] { return list(path); }));
    } catch (const std::exception&) {
        return {};
    }
}

/// A VRT's sources and their side files. To find them takes long for a mosaic, so the last few lists are kept.
class VrtLists {
public:
    Paths files_of(const fs::path& vrt) {
        constexpr std::size_t most_lists = 16;
        const std::scoped_lock lock(mutex_);
        const fs::path key = fs::current_path() / vrt;
        if (!lists_.contains(key) && lists_.size() == most_lists) {
            lists_.clear();
        }
        List& list = lists_[key];
        if (!list.is_current()) {
            list = List(vrt);
        }
        return list.files;
    }

private:
    struct List {
        Paths files;
        /// The VRTs, and the folders in which a file could come or go.
        std::map<fs::path, fs::file_time_type> watched;
        fs::file_time_type made = fs::file_time_type::clock::now();

        List() = default;
        explicit List(const fs::path& vrt) : files(asking_gdal(gdal::sources_of_vrt, vrt)) {
            for (const fs::path& file : files) {
                watched.try_emplace(fs::absolute(file).parent_path());
                if (extension_of(file) == ".vrt") {
                    watched.try_emplace(file);
                }
            }
            for (auto& [path, time] : watched) {
                time = modified(path);
            }
        }

        [[nodiscard]] bool is_current() const {
            // Two changes within one tick of the file system's clock have the same time.
            constexpr std::chrono::milliseconds tick{50};
            return !files.empty() && std::ranges::all_of(watched, [&](const auto& entry) {
                return entry.second + tick < made && modified(entry.first) == entry.second;
            });
        }
    };

    static fs::file_time_type modified(const fs::path& path) {
        std::error_code unreadable;
        return fs::last_write_time(path, unreadable);
    }

    std::mutex mutex_;
    std::map<fs::path, List> lists_;
};

} // namespace

fs::path data_file_of(const fs::path& path) {
    if (!ends_in_one_of(path, {".hdr", ".xml", ".rsc"})) {
        return path;
    }
    fs::path bare = fs::path(path).replace_extension();
    if (is_file(bare)) {
        return bare;
    }
    Paths described;
    std::error_code unreadable;
    for (const fs::path& file : fs::directory_iterator(fs::absolute(path).parent_path(), unreadable)) {
        if (file.stem() == path.stem() && is_file(file) &&
            !ends_in_one_of(file, {".hdr", ".xml", ".vrt", ".prj", ".sta", ".npy", ".mat", ".tif", ".png", ".pdf",
                                   ".csv", ".json", ".toml", ".txt", ".tfw", ".tifw", ".pgw", ".wld"})) {
            described.push_back(path.parent_path() / file.filename());
        }
    }
    return extension_of(path) == ".hdr" && described.size() == 1 ? described.front() : path;
}

Paths headers_of(const fs::path& path) {
    return beside(path, {".hdr", ".HDR", ".xml", ".rsc"}, {".hdr", ".HDR"});
}

Paths side_files_of(const fs::path& image) {
    return beside(image, {".aux.xml", ".aux", ".ovr", ".ovr.aux.xml", ".msk", ".msk.ovr"}, {});
}

Paths world_files_of(const fs::path& image) {
    std::vector<std::string> endings{".wld"};
    if (const std::string extension = extension_of(image); extension.size() > 2) {
        endings.push_back({'.', extension[1], extension.back(), 'w'});
        endings.push_back(extension + 'w');
    }
    return beside(image, {}, endings);
}

std::optional<fs::path> other_half_of(const fs::path& path) {
    const auto name = part_name(path.filename().string());
    return name ? std::optional(path.parent_path() / name->other) : std::nullopt;
}

Paths evident_files_of(const fs::path& path) {
    Paths files = with_side_files(halves_of(path));
    files.push_back(path);
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(path, unreadable)) {
        files.push_back(entry.path());
    }
    if (extension_of(path) == ".vrt" && is_file(path)) {
        static VrtLists lists;
        append(files, lists.files_of(path));
    }
    return files;
}

Paths all_files_of(const fs::path& path) {
    Paths files = evident_files_of(path);
    std::error_code unreadable;
    // A link within a folder, such as a Measurement Set, may lead out of it.
    for (fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied, unreadable), end;
         entry != end; entry.increment(unreadable)) {
        if (entry->is_symlink(unreadable) && entry->exists(unreadable)) {
            files.push_back(entry->path());
        }
    }
    for (const fs::path& half : halves_of(path)) {
        if (is_file(half) && !stands_alone(half)) {
            append(files, asking_gdal(gdal::files_of_dataset, half));
        }
    }
    // GDAL also lists names that are not files, such as addresses.
    std::erase_if(files, [&](const fs::path& file) { return !fs::exists(file, unreadable); });
    return files;
}

} // namespace phasor
