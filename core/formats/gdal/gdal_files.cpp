#include "core/formats/gdal/gdal_files.hpp"

#include "core/base/error.hpp"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <dlfcn.h>

#include <mutex>

namespace phasor::gdal {
namespace {

void* find_function(const char* name) {
    static void* const library = dlopen(PHASOR_GDAL_LIBRARY, RTLD_LAZY);
    return library != nullptr ? dlsym(library, name) : nullptr;
}

/// HDF5 prints each lookup that fails, unless the thread tells it not to. netCDF does that only for the first thread.
void silence_hdf5() {
    using SetPrinter = int(std::int64_t error_stack, void* printer, void* context);
    if (void* set_printer = find_function("H5Eset_auto2")) {
        reinterpret_cast<SetPrinter*>(set_printer)(0, nullptr, nullptr);
    }
}

} // namespace

void* function_named(const char* name) {
    void* function = find_function(name);
    if (function == nullptr) {
        throw Error("this format needs GDAL, which cannot be loaded");
    }
    return function;
}

bool has_function(const char* name) {
    return find_function(name) != nullptr;
}

void start(Access access) {
    static std::once_flag started;
    std::call_once(started, [] {
        CALL_GDAL(CPLSetErrorHandler, reinterpret_cast<CPLErrorHandler>(function_named("CPLQuietErrorHandler")));
        CALL_GDAL(CPLSetConfigOption, "GDAL_CACHEMAX", "32");                   // MiB; each block is wanted once
        CALL_GDAL(CPLSetConfigOption, "GDAL_DISABLE_READDIR_ON_OPEN", "FALSE"); // or side files go unseen
        CALL_GDAL(CPLSetConfigOption, "GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE"); // such as a file that ends early
        CALL_GDAL(CPLSetConfigOption, "CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO");
        CALL_GDAL(GDALAllRegister);
    });
    // An input's .aux.xml counts, but an output must not leave one under its temporary name.
    CALL_GDAL(CPLSetThreadLocalConfigOption, "GDAL_PAM_ENABLED", access == Access::reading ? "YES" : "NO");
    silence_hdf5();
    CALL_GDAL(CPLErrorReset);
}

void require(bool succeeded) {
    if (!succeeded) {
        const std::string why = CALL_GDAL(CPLGetLastErrorMsg);
        if (why.find("CURL") != std::string::npos || why.find("tp://") != std::string::npos ||
            why.find("tps://") != std::string::npos) {
            throw Error("it refers to data on a network, and only local files are read");
        }
        throw Error(why.empty() ? "GDAL fails on it; it may be truncated or damaged" : why);
    }
}

Dataset open(const std::string& name, unsigned kind) {
    start(Access::reading);
    GDALDatasetH dataset = CALL_GDAL(GDALOpenEx, name.c_str(), kind, nullptr, nullptr, nullptr);
    return OWNED_BY_GDAL(dataset, GDALClose);
}

std::string_view driver_of(GDALDatasetH dataset) {
    return CALL_GDAL(GDALGetDriverShortName, CALL_GDAL(GDALGetDatasetDriver, dataset));
}

std::string metadata(GDALMajorObjectH object, const char* key, const char* domain) {
    return text_of(CALL_GDAL(GDALGetMetadataItem, object, key, domain));
}

bool holds_signed_bytes(GDALRasterBandH band) {
    return CALL_GDAL(GDALGetRasterDataType, band) == GDT_Byte &&
           metadata(band, "PIXELTYPE", "IMAGE_STRUCTURE") == "SIGNEDBYTE";
}

std::vector<std::string> taken_texts(char** list) {
    std::vector<std::string> texts(list, list + CALL_GDAL(CSLCount, list));
    CALL_GDAL(CSLDestroy, list);
    return texts;
}

} // namespace phasor::gdal
