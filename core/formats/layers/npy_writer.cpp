#include "core/formats/files.hpp"
#include "core/formats/layers/layer_file.hpp"

#include <fmt/format.h>

#include <bit>
#include <ostream>

namespace phasor {

void write_npy(const std::filesystem::path& path, const Layer& layer) {
    using namespace std::string_view_literals;
    static_assert(std::endian::native == std::endian::little);
    // Version 1.0, then the header's length, which brings the data to byte 128.
    constexpr std::string_view preamble = "\x93NUMPY\x01\x00\x76\x00"sv;
    const Shape shape = layer.raster->shape();
    constexpr std::array types{"<f4", "<f8", "<c8", "|u1", "<i4"}; // of HostPixels
    const std::string dictionary =
        fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}, {}), }}", types.at(pixel_type(layer)),
                    layer.planes ? fmt::format("{}, ", layer.planes->size()) : "", shape.rows, shape.columns);
    write_stream(path, [&](std::ostream& file) {
        file << preamble << fmt::format("{:117}\n", dictionary);
        write_pixels(file, layer);
    });
}

} // namespace phasor
