#include "core/formats/files.hpp"
#include "core/formats/gdal/gdal_frame.hpp"
#include "core/formats/layers/layer_file.hpp"

namespace phasor {

void write_geotiff(const std::filesystem::path& path, const Layer& layer) {
    using gdal::require;
    constexpr std::array types{GDT_Float32, GDT_Float64, GDT_CFloat32, GDT_Byte, GDT_Int32}; // of HostPixels
    const GDALDataType type = types.at(pixel_type(layer));
    const Shape shape = layer.raster->shape();
    write_atomically(path, [&](const std::filesystem::path& temporary) {
        gdal::start(gdal::Access::writing);
        GDALDatasetH created = CALL_GDAL(GDALCreate, CALL_GDAL(GDALGetDriverByName, "GTiff"), temporary.c_str(),
                                         shape.columns, shape.rows, 1, type, nullptr);
        gdal::Dataset dataset = OWNED_BY_GDAL(created, GDALClose);
        require(created != nullptr);
        gdal::store_frame(created, std::get<PlainFrame>(layer.frame));
        GDALRasterBandH band = CALL_GDAL(GDALGetRasterBand, created, 1);
        if (type == GDT_Float32 || type == GDT_Float64) {
            require(CALL_GDAL(GDALSetRasterNoDataValue, band, NAN) == CE_None);
        }
        if (!layer.unit.empty() && layer.unit != "dB") { // what is shown in decibels is not stored so
            require(CALL_GDAL(GDALSetRasterUnitType, band, layer.unit.c_str()) == CE_None);
        }
        for_each_band(layer, [&](const Region& region, HostPixels& pixels) {
            const auto [rows, columns] = region.shape;
            require(CALL_GDAL(GDALRasterIO, band, GF_Write, 0, region.first.row, columns, rows, data_of(pixels),
                              columns, rows, type, 0, 0) == CE_None);
            require(CALL_GDAL(GDALFlushRasterCache, band) == CE_None);
        });
        dataset.reset();
        require(CALL_GDAL(CPLGetLastErrorType) < CE_Failure);
    });
}

} // namespace phasor
