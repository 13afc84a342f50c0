#include "core/formats/array_readers.hpp"
#include "core/formats/files.hpp"
#include "core/formats/layer_file.hpp"

#include <cpl_conv.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <gdal.h>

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
    CALL(GDALAllRegister);
    CALL(CPLErrorReset);
}

void require(bool succeeded) {
    if (!succeeded) {
        throw Error(CALL(CPLGetLastErrorMsg));
    }
}

/// GDAL reads what is missing from a headered raw file as zeros.
void require_whole_if_raw(GDALDatasetH dataset, GDALRasterBandH band, const std::filesystem::path& path) {
    const std::string_view driver = CALL(GDALGetDriverShortName, CALL(GDALGetDatasetDriver, dataset));
    const double bytes = 1.0 * CALL(GDALGetRasterXSize, dataset) * CALL(GDALGetRasterYSize, dataset) *
                         CALL(GDALGetDataTypeSizeBytes, CALL(GDALGetRasterDataType, band));
    if ((driver == "ENVI" || driver == "ISCE" || driver == "ROI_PAC") &&
        static_cast<double>(std::filesystem::file_size(path)) < bytes) {
        throw Error("the file is truncated: its header describes more than it holds");
    }
}

} // namespace

HostArray read_with_gdal(const std::filesystem::path& path) {
    start_gdal();
    const Dataset dataset(CALL(GDALOpen, std::filesystem::absolute(path).c_str(), GA_ReadOnly));
    if (!dataset) {
        throw Error("its format is not NPY, MAT or one that GDAL knows. For headerless data, give raw-type and width");
    }
    if (const int bands = CALL(GDALGetRasterCount, dataset.get()); bands != 1) {
        throw Error(fmt::format("it has {} bands; this needs one, of complex values", bands));
    }
    GDALRasterBandH band = CALL(GDALGetRasterBand, dataset.get(), 1);
    if (CALL(GDALDataTypeIsComplex, CALL(GDALGetRasterDataType, band)) == 0) {
        refuse_real_values();
    }
    require_whole_if_raw(dataset.get(), band, path);
    HostArray array = make_array(CALL(GDALGetRasterYSize, dataset.get()), CALL(GDALGetRasterXSize, dataset.get()));
    const auto [rows, columns] = array.shape;
    require(CALL(GDALRasterIO, band, GF_Read, 0, 0, columns, rows, array.values.data(), columns, rows, GDT_CFloat32, 0,
                 0) == CE_None);
    return array;
}

void write_geotiff(const std::filesystem::path& path, const Layer& layer) {
    auto pixels = std::get<std::vector<Complex<float>>>(layer.raster->to_host());
    const Shape shape = layer.raster->shape();
    const PlainFrame frame = std::get<PlainFrame>(layer.frame);
    std::array transform{frame.x.at(-0.5), frame.x.step, 0.0, frame.y.at(-0.5), 0.0, frame.y.step};
    write_atomically(path, [&](const std::filesystem::path& temporary) {
        start_gdal();
        Dataset dataset(CALL(GDALCreate, CALL(GDALGetDriverByName, "GTiff"), temporary.c_str(), shape.columns,
                             shape.rows, 1, GDT_CFloat32, nullptr));
        require(dataset != nullptr);
        require(CALL(GDALSetGeoTransform, dataset.get(), transform.data()) == CE_None);
        require(CALL(GDALRasterIO, CALL(GDALGetRasterBand, dataset.get(), 1), GF_Write, 0, 0, shape.columns, shape.rows,
                     pixels.data(), shape.columns, shape.rows, GDT_CFloat32, 0, 0) == CE_None);
        dataset.reset();
        require(CALL(CPLGetLastErrorType) < CE_Failure);
    });
}

} // namespace phasor
