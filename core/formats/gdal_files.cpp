#include "core/formats/array_readers.hpp"
#include "core/formats/files.hpp"
#include "core/formats/layer_file.hpp"

#include <cpl_conv.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <array>

namespace phasor {
namespace {

/// GDAL brings a hundred libraries with it, so it is loaded on first use rather than at every start.
template <class Function>
Function* gdal_function(const char* name) {
    static void* const library = dlopen(PHASOR_GDAL_LIBRARY, RTLD_LAZY);
    void* function = library != nullptr ? dlsym(library, name) : nullptr;
    if (function == nullptr) {
        throw Error("this format needs GDAL, which cannot be loaded");
    }
    return reinterpret_cast<Function*>(function);
}

#define CALL(function, ...) gdal_function<decltype(function)>(#function)(__VA_ARGS__)

struct Closer {
    void operator()(void* dataset) const { CALL(GDALClose, dataset); }
};
using Dataset = std::unique_ptr<void, Closer>;

void start_gdal() {
    CALL(CPLSetErrorHandler, gdal_function<decltype(CPLQuietErrorHandler)>("CPLQuietErrorHandler"));
    CALL(CPLSetConfigOption, "GDAL_PAM_ENABLED", "NO"); // or it leaves files beside ours
    CALL(CPLSetConfigOption, "GDAL_CACHEMAX", "32");    // MiB; each block is wanted once
    CALL(GDALAllRegister);
    CALL(CPLErrorReset);
}

void require(bool succeeded) {
    if (!succeeded) {
        const std::string why = CALL(CPLGetLastErrorMsg);
        const bool is_remote = why.find("CURL") != std::string::npos || why.find("://") != std::string::npos;
        throw Error(is_remote ? "it refers to data on a network, and only local files are read" : why);
    }
}

std::string_view driver_of(GDALDatasetH dataset) {
    return CALL(GDALGetDriverShortName, CALL(GDALGetDatasetDriver, dataset));
}

/// GDAL reads what is missing from a headered raw file as zeros.
void require_whole_if_raw(GDALDatasetH dataset, GDALRasterBandH band, const std::filesystem::path& path) {
    const std::string_view driver = driver_of(dataset);
    const double bytes = 1.0 * CALL(GDALGetRasterXSize, dataset) * CALL(GDALGetRasterYSize, dataset) *
                         CALL(GDALGetDataTypeSizeBytes, CALL(GDALGetRasterDataType, band)) *
                         CALL(GDALGetRasterCount, dataset);
    if (driver == "ENVI" || driver == "ISCE" || driver == "ROI_PAC") {
        require_file_to_hold(bytes, std::filesystem::file_size(path));
    }
}

Dataset open_dataset(const std::filesystem::path& path, std::string_view advice) {
    start_gdal();
    Dataset dataset(CALL(GDALOpen, std::filesystem::absolute(path).c_str(), GA_ReadOnly));
    if (!dataset) {
        throw Error(fmt::format("its format is not NPY, MAT or one that GDAL knows{}", advice));
    }
    return dataset;
}

HostArray read_band(GDALDatasetH dataset, int number, const std::filesystem::path& path) {
    GDALRasterBandH band = CALL(GDALGetRasterBand, dataset, number);
    require(band != nullptr);
    require_whole_if_raw(dataset, band, path);
    const Shape shape{CALL(GDALGetRasterYSize, dataset), CALL(GDALGetRasterXSize, dataset)};
    float last = 0; // a file that is cut short fails here, before any room is made for it
    require(CALL(GDALRasterIO, band, GF_Read, shape.columns - 1, shape.rows - 1, 1, 1, &last, 1, 1, GDT_Float32, 0,
                 0) == CE_None);
    HostArray array(shape, CALL(GDALDataTypeIsComplex, CALL(GDALGetRasterDataType, band)) != 0);
    const auto [rows, columns] = array.shape;
    require(CALL(GDALRasterIO, band, GF_Read, 0, 0, columns, rows, array.numbers.data(), columns, rows,
                 array.is_complex ? GDT_CFloat32 : GDT_Float32, 0, 0) == CE_None);
    int has_blanks = 0;
    const auto blank = static_cast<float>(CALL(GDALGetRasterNoDataValue, band, &has_blanks));
    const auto scale = static_cast<float>(CALL(GDALGetRasterScale, band, nullptr));
    const auto offset = static_cast<float>(CALL(GDALGetRasterOffset, band, nullptr));
    if (!array.is_complex) {
        for (float& value : std::span(array.numbers.data(), array.numbers.size())) {
            value = has_blanks != 0 && value == blank ? no_value : value * scale + offset;
        }
    } else if (has_blanks != 0 && blank != 0) {
        std::replace_if(
            array.pairs(), array.pairs() + array.shape.size(), [&](Complex<float> value) { return value.re == blank; },
            Complex<float>{no_value, no_value});
    }
    return array;
}

/// Where a GeoTIFF keeps the names of axes that are not a map's.
std::array<std::pair<const char*, std::string*>, 4> axis_keys(PlainFrame& frame) {
    return {
        {{"X_NAME", &frame.x.name}, {"X_UNIT", &frame.x.unit}, {"Y_NAME", &frame.y.name}, {"Y_UNIT", &frame.y.unit}}};
}

PlainFrame frame_of(GDALDatasetH dataset) {
    Georeference map{.system = CALL(GDALGetProjectionRef, dataset)};
    const auto& to_map = map.transform;
    if (CALL(GDALGetGeoTransform, dataset, map.transform.data()) != CE_None ||
        to_map == std::array{0.0, 1.0, 0.0, 0.0, 0.0, 1.0}) {
        return {};
    }
    if (to_map[2] != 0 || to_map[4] != 0 || !std::isnormal(to_map[1]) || !std::isnormal(to_map[5])) {
        return {.map = map};
    }
    PlainFrame frame{{"x", "map units", to_map[0] + to_map[1] / 2, to_map[1]},
                     {"y", "map units", to_map[3] + to_map[5] / 2, to_map[5]},
                     map};
    if (OGRSpatialReferenceH system = CALL(GDALGetSpatialRef, dataset)) {
        const bool geographic = CALL(OSRIsGeographic, system) != 0;
        frame.x.name = geographic ? "Longitude" : "Easting";
        frame.y.name = geographic ? "Latitude" : "Northing";
        frame.x.unit = frame.y.unit = geographic                                      ? "deg"
                                      : CALL(OSRGetLinearUnits, system, nullptr) == 1 ? "m"
                                                                                      : "map units";
    }
    for (const auto& [key, text] : axis_keys(frame)) {
        const char* stated = CALL(GDALGetMetadataItem, dataset, key, nullptr);
        *text = stated != nullptr ? stated : *text;
    }
    return frame;
}

int only_band(GDALDatasetH dataset, const std::string& prefix) {
    const int bands = CALL(GDALGetRasterCount, dataset);
    // These formats put an amplitude before a phase or a coherence.
    if (bands == 1 || (bands == 2 && (driver_of(dataset) == "ISCE" || driver_of(dataset) == "ROI_PAC"))) {
        return bands;
    }
    throw Error(fmt::format("it has {} bands; choose one with {}band", bands, prefix));
}

/// Replaces a palette's indices with their colours' brightness.
void apply_palette(GDALColorTableH palette, HostArray& picture) {
    std::vector<float> brightness(CALL(GDALGetColorEntryCount, palette));
    for (int index = 0; index < std::ssize(brightness); ++index) {
        const GDALColorEntry& colour = *CALL(GDALGetColorEntry, palette, index);
        brightness[index] = static_cast<float>(colour.c1 + colour.c2 + colour.c3);
    }
    for (float& value : std::span(picture.numbers.data(), picture.numbers.size())) {
        value = value >= 0 && value < static_cast<float>(brightness.size()) ? brightness[static_cast<int>(value)] : 0;
    }
}

} // namespace

HostArray read_with_gdal(const std::filesystem::path& path, const ArraySelection& selection) {
    const std::optional<int> band = selection.band;
    const Dataset dataset = open_dataset(path, ". For headerless data, give raw-type and width");
    if (const int bands = CALL(GDALGetRasterCount, dataset.get()); band > bands) {
        throw Error(fmt::format("its last band is {}", bands));
    }
    HostArray array = read_band(dataset.get(), band ? *band : only_band(dataset.get(), selection.prefix), path);
    array.frame = frame_of(dataset.get());
    return array;
}

HostArray read_picture_with_gdal(const std::filesystem::path& path) {
    const Dataset dataset = open_dataset(path, "");
    HostArray picture = read_band(dataset.get(), 1, path);
    float* numbers = picture.numbers.data();
    if (GDALColorTableH palette = CALL(GDALGetRasterColorTable, CALL(GDALGetRasterBand, dataset.get(), 1))) {
        apply_palette(palette, picture);
    }
    for (int band = 2; band <= 3 && CALL(GDALGetRasterCount, dataset.get()) >= 3; ++band) {
        const HostArray colour = read_band(dataset.get(), band, path);
        for (std::size_t i = 0; i < lesser(picture.numbers.size(), colour.numbers.size()); ++i) {
            numbers[i] += colour.numbers.data()[i];
        }
    }
    const Shape stored{picture.shape.rows, picture.shape.columns * picture.parts()};
    for (int row = 0; row < stored.rows / 2; ++row) {
        std::swap_ranges(numbers + stored.index(row, 0), numbers + stored.index(row + 1, 0),
                         numbers + stored.index(stored.rows - 1 - row, 0));
    }
    return picture;
}

void write_geotiff(const std::filesystem::path& path, const Layer& layer) {
    constexpr std::array types{GDT_Float32, GDT_Float64, GDT_CFloat32, GDT_Byte, GDT_Int32}; // of HostPixels
    const GDALDataType type = types.at(pixel_type(layer));
    const Shape shape = layer.raster->shape();
    PlainFrame frame = std::get<PlainFrame>(layer.frame);
    Georeference map =
        frame.map.value_or(Georeference{{frame.x.at(-0.5), frame.x.step, 0, frame.y.at(-0.5), 0, frame.y.step}});
    write_atomically(path, [&](const std::filesystem::path& temporary) {
        start_gdal();
        Dataset dataset(CALL(GDALCreate, CALL(GDALGetDriverByName, "GTiff"), temporary.c_str(), shape.columns,
                             shape.rows, 1, type, nullptr));
        require(dataset != nullptr);
        if (frame.map || frame.x.unit != PlainFrame().x.unit) {
            require(CALL(GDALSetGeoTransform, dataset.get(), map.transform.data()) == CE_None);
            for (const auto& [key, text] : axis_keys(frame)) {
                require(!map.system.empty() ||
                        CALL(GDALSetMetadataItem, dataset.get(), key, text->c_str(), nullptr) == CE_None);
            }
            require(map.system.empty() || CALL(GDALSetProjection, dataset.get(), map.system.c_str()) == CE_None);
        }
        GDALRasterBandH band = CALL(GDALGetRasterBand, dataset.get(), 1);
        require(type != GDT_Float32 || CALL(GDALSetRasterNoDataValue, band, NAN) == CE_None);
        for_each_band(layer, [&](const Region& region, HostPixels& pixels) {
            const auto [rows, columns] = region.shape;
            require(CALL(GDALRasterIO, band, GF_Write, 0, region.first.row, columns, rows, data_of(pixels), columns,
                         rows, type, 0, 0) == CE_None);
            require(CALL(GDALFlushRasterCache, band) == CE_None);
        });
        dataset.reset();
        require(CALL(CPLGetLastErrorType) < CE_Failure);
    });
}

} // namespace phasor
