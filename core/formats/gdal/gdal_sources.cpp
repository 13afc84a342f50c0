#include "core/formats/gdal/gdal_sources.hpp"

#include "core/base/text.hpp"
#include "core/formats/files.hpp"
#include "core/formats/gdal/gdal_files.hpp"
#include "core/formats/gdal/hdf5_sources.hpp"
#include "core/formats/gdal/netcdf_length.hpp"

#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace phasor::gdal {
namespace {

namespace fs = std::filesystem;

struct Source {
    fs::path file;
    std::optional<double> raw_bytes; ///< that a VRT expects of a file with no header
};

bool is_file(const fs::path& path) {
    std::error_code unreadable;
    return fs::is_regular_file(path, unreadable);
}

auto parsed_xml(const fs::path& path) {
    start(Access::reading);
    CPLXMLNode* tree = CALL_GDAL(CPLParseXMLFile, fs::absolute(path).c_str());
    return OWNED_BY_GDAL(tree, CPLDestroyXMLNode);
}

/// The files within a name such as NETCDF:"a.nc":z or /vsizip/a.zip/b.tif.
std::vector<fs::path> files_within(std::string_view name, const fs::path& folder) {
    std::vector<fs::path> files;
    for (std::size_t first = 0; first < name.size();) {
        const std::size_t end = std::min(name.find_first_of("\":,{}?", first), name.size());
        std::string_view word = name.substr(first, end - first);
        first = end + 1;
        if (name.starts_with("vrt://") && word.starts_with("//")) {
            word.remove_prefix(2);
        }
        while (word.starts_with("/vsi")) {
            word.remove_prefix(std::min(word.find('/', 1), word.size() - 1) + 1);
        }
        for (fs::path outer = word; outer.has_relative_path(); outer = outer.parent_path()) {
            if (is_file(folder / outer)) {
                files.push_back(folder / outer);
            }
        }
    }
    return files;
}

std::string entry(const CPLXMLNode* node, const char* key) {
    return CALL_GDAL(CPLGetXMLValue, node, key, "");
}

/// Where the last value of a raw band ends.
double raw_extent(const CPLXMLNode* dataset, const CPLXMLNode* band) {
    const auto number = [](const CPLXMLNode* node, const char* key, double otherwise) {
        return parse_number(trimmed(entry(node, key))).value_or(otherwise);
    };
    const double columns = number(dataset, "rasterXSize", 1);
    const double rows = number(dataset, "rasterYSize", 1);
    const double value = std::max(
        1, CALL_GDAL(GDALGetDataTypeSizeBytes, CALL_GDAL(GDALGetDataTypeByName, entry(band, "dataType").c_str())));
    const double pixel = number(band, "PixelOffset", value);
    const double line = number(band, "LineOffset", pixel * columns);
    return number(band, "ImageOffset", 0) + std::max(0.0, (rows - 1) * line) + std::max(0.0, (columns - 1) * pixel) +
           value;
}

void add_sources(const CPLXMLNode* dataset, const CPLXMLNode* parent, const fs::path& folder,
                 std::vector<Source>& sources) {
    const bool is_raw = lower_case(entry(parent, "subClass")) == "vrtrawrasterband";
    for (const CPLXMLNode* node = parent->psChild; node != nullptr; node = node->psNext) {
        if (node->eType != CXT_Element) {
            continue;
        }
        const std::string tag = lower_case(node->pszValue);
        if (tag != "sourcefilename" && tag != "sourcedataset") {
            add_sources(dataset, node, folder, sources);
            continue;
        }
        const std::string name = entry(node, "");
        const std::string relative = entry(node, "relativeToVRT");
        const fs::path base = (relative.empty() ? is_raw : relative != "0") ? folder : fs::path();
        if (is_file(base / name)) {
            sources.push_back({base / name, is_raw ? std::optional(raw_extent(dataset, parent)) : std::nullopt});
            continue;
        }
        for (const fs::path& file : files_within(name, base)) {
            sources.push_back({file});
        }
    }
}

std::vector<Source> direct_sources(const fs::path& vrt) {
    std::vector<Source> sources;
    const auto tree = parsed_xml(vrt);
    for (const CPLXMLNode* node = tree.get(); node != nullptr; node = node->psNext) {
        add_sources(node, node, fs::canonical(vrt).parent_path(), sources);
    }
    return sources;
}

/// GDAL lists the folder of each file that it opens. For the rest of this thread, it asks for side files by name.
void stop_listing_folders() {
    CALL_GDAL(CPLSetThreadLocalConfigOption, "GDAL_DISABLE_READDIR_ON_OPEN", "TRUE");
}

/// Visits a file and, wherever `visit` finds a VRT, its sources. Each is visited once, so a ring of VRTs ends.
void walk(const fs::path& path, const std::function<bool(const Source&)>& visit) {
    constexpr std::size_t many_sources = 64;
    std::set<fs::path> seen;
    for (std::vector<Source> waiting{{path}}; !waiting.empty();) {
        const Source source = waiting.back();
        waiting.pop_back();
        if ((source.raw_bytes || seen.insert(fs::weakly_canonical(source.file)).second) && visit(source)) {
            std::ranges::copy(direct_sources(source.file), std::back_inserter(waiting));
        }
        if (waiting.size() > many_sources) {
            stop_listing_folders();
        }
    }
}

Dataset open_source(const Source& source) {
    return source.raw_bytes ? nullptr : open(fs::absolute(source.file));
}

bool is_vrt(const Dataset& dataset) {
    return dataset && driver_of(dataset.get()) == "VRT";
}

/// For the formats that are plain numbers beside a header.
std::optional<double> described_bytes(GDALDatasetH dataset) {
    const std::string_view driver = driver_of(dataset);
    const int bands = CALL_GDAL(GDALGetRasterCount, dataset);
    if ((driver != "ENVI" && driver != "ISCE" && driver != "ROI_PAC") || bands == 0 ||
        metadata(dataset, "file_compression", "ENVI") == "1") {
        return std::nullopt;
    }
    const GDALDataType type = CALL_GDAL(GDALGetRasterDataType, CALL_GDAL(GDALGetRasterBand, dataset, 1));
    return parse_number(metadata(dataset, "header_offset", "ENVI")).value_or(0) +
           static_cast<double>(bands) * CALL_GDAL(GDALGetRasterXSize, dataset) *
               CALL_GDAL(GDALGetRasterYSize, dataset) * CALL_GDAL(GDALGetDataTypeSizeBytes, type);
}

void require_sound_side_files(const fs::path& path) {
    const fs::path facts = path.string() + ".aux.xml";
    const fs::path mask = path.string() + ".msk";
    if (is_file(facts) && !parsed_xml(facts)) {
        throw Error(fmt::format("its side file {} is damaged; mend or remove it", facts.filename().string()));
    }
    if (is_file(mask) && !open(fs::absolute(mask))) {
        throw Error(fmt::format("its mask {} is damaged; mend or remove it", mask.filename().string()));
    }
}

/// Returns how many bytes are left over.
double require_whole_source(const Source& source, const Dataset& dataset) {
    if (!is_file(source.file)) {
        return 0;
    }
    const std::uintmax_t size = fs::file_size(source.file);
    if (source.raw_bytes) {
        require_file_to_hold(*source.raw_bytes, size);
        return 0;
    }
    require_sound_side_files(source.file);
    require_file_to_hold(classic_netcdf_length(source.file), size);
    const double bytes = (dataset ? described_bytes(dataset.get()) : std::nullopt).value_or(static_cast<double>(size));
    require_file_to_hold(bytes, size);
    return static_cast<double>(size) - bytes;
}

/// What a dataset says of the values of its bands.
struct Meaning {
    bool has_gaps = false;
    bool is_scaled = false;
    bool has_signed_bytes = false;
};

Meaning meaning_of(const Dataset& dataset) {
    Meaning meaning;
    for (int number = 1; dataset && number <= CALL_GDAL(GDALGetRasterCount, dataset.get()); ++number) {
        GDALRasterBandH band = CALL_GDAL(GDALGetRasterBand, dataset.get(), number);
        int has_blank = 0;
        const double blank = CALL_GDAL(GDALGetRasterNoDataValue, band, &has_blank);
        meaning.has_gaps |=
            CALL_GDAL(GDALGetMaskFlags, band) != GMF_ALL_VALID && (has_blank == 0 || !std::isnan(blank));
        meaning.is_scaled |=
            CALL_GDAL(GDALGetRasterScale, band, nullptr) != 1 || CALL_GDAL(GDALGetRasterOffset, band, nullptr) != 0;
        meaning.has_signed_bytes |= holds_signed_bytes(band);
    }
    return meaning;
}

/// A VRT takes its sources' numbers as they are stored, unless it says otherwise.
void compare_with_source(const Meaning& vrt, const Meaning& source, const std::string& name,
                         std::set<std::string>& notes) {
    if (source.has_signed_bytes && !vrt.has_signed_bytes) {
        throw Error(
            fmt::format("its source {} holds signed bytes, which it would read as unsigned; open that file", name));
    }
    if (source.has_gaps && !vrt.has_gaps) {
        notes.insert("a source marks missing data, but the VRT does not");
    }
    if (source.is_scaled && !vrt.is_scaled) {
        notes.insert("a source has a scale or an offset; only what the VRT states is applied");
    }
}

} // namespace

std::vector<fs::path> sources_of_vrt(const fs::path& path) {
    std::vector<fs::path> files;
    walk(path, [&](const Source& source) {
        files.push_back(source.file);
        return extension_of(source.file) == ".vrt";
    });
    return files;
}

std::vector<fs::path> files_of_dataset(const fs::path& path) {
    std::vector<fs::path> files;
    walk(path, [&](const Source& source) {
        files.push_back(source.file);
        const Dataset dataset = open_source(source);
        if (!dataset || driver_of(dataset.get()) != "GTiff") {
            std::ranges::copy(hdf5_sources(source.file), std::back_inserter(files));
        }
        if (dataset) {
            std::ranges::copy(taken_texts(CALL_GDAL(GDALGetFileList, dataset.get())), std::back_inserter(files));
        }
        return is_vrt(dataset) || extension_of(source.file) == ".vrt"; // one with a fault still has its sources
    });
    return files;
}

std::vector<std::string> check_files(const fs::path& path) {
    std::set<std::string> notes;
    Meaning outermost;
    walk(path, [&](const Source& source) {
        const Dataset dataset = open_source(source);
        const bool is_outermost = source.file == path;
        const std::string name = source.file.filename().string();
        const auto check = [&] { return require_whole_source(source, dataset); };
        if (const double spare = is_outermost ? check() : naming_the_file(source.file, check); spare > 0) {
            notes.insert(
                fmt::format("{} holds {:.0f} bytes more than its header describes, which were not read", name, spare));
        }
        if (is_outermost) {
            outermost = meaning_of(dataset);
        } else {
            compare_with_source(outermost, meaning_of(dataset), name, notes);
        }
        return is_vrt(dataset);
    });
    return {notes.begin(), notes.end()};
}

} // namespace phasor::gdal
