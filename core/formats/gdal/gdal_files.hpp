#pragma once

// All that touches GDAL, which is loaded only when one of its formats is opened.
// What all that uses GDAL shares. Files are opened only within `run_offline`.

#include "core/formats/gdal/gdal_library.hpp"

#include <gdal.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace phasor::gdal {

#define CALL_GDAL(function, ...)                                                                                       \
    reinterpret_cast<decltype(&(function))>(phasor::gdal::function_named(#function))(__VA_ARGS__)

/// Owns a handle, which may be null, until GDAL's function `release` takes it.
#define OWNED_BY_GDAL(handle, release)                                                                                 \
    std::shared_ptr<std::remove_pointer_t<decltype(handle)>>(handle, [](auto* held) {                                  \
        if (held != nullptr) {                                                                                         \
            CALL_GDAL(release, held);                                                                                  \
        }                                                                                                              \
    })

using Dataset = std::shared_ptr<void>;

enum class Access : std::uint8_t { reading, writing };

/// Prepares the calling thread.
void start(Access access);

/// Throws GDAL's last error, unless a call succeeded.
void require(bool succeeded);

/// Null if GDAL cannot open it.
Dataset open(const std::string& name, unsigned kind = GDAL_OF_RASTER);

std::string_view driver_of(GDALDatasetH dataset);

/// Empty if the dataset or band has no such item.
std::string metadata(GDALMajorObjectH object, const char* key, const char* domain = nullptr);

/// Before version 3.7, GDAL hands them over as unsigned.
bool holds_signed_bytes(GDALRasterBandH band);

inline GDALDataType floating_type(bool of_floats, bool is_complex) {
    if (is_complex) {
        return of_floats ? GDT_CFloat32 : GDT_CFloat64;
    }
    return of_floats ? GDT_Float32 : GDT_Float64;
}

inline std::string text_of(const char* text) {
    return text != nullptr ? text : "";
}

/// Frees the list.
std::vector<std::string> taken_texts(char** list);

} // namespace phasor::gdal
