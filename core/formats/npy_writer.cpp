#include "core/formats/files.hpp"
#include "core/formats/layer_file.hpp"

#include <fmt/format.h>

#include <bit>

namespace phasor {

void write_npy(const std::filesystem::path& path, const Layer& layer) {
    using namespace std::string_view_literals;
    static_assert(std::endian::native == std::endian::little);
    // Version 1.0, then the header's length, which brings the data to byte 128.
    constexpr std::string_view preamble = "\x93NUMPY\x01\x00\x76\x00"sv;
    const Shape shape = layer.raster->shape();
    std::visit(
        [&](const auto& values) {
            const std::string dictionary =
                fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}, {}), }}",
                            std::is_floating_point_v<std::decay_t<decltype(values[0])>> ? 'f' : 'c', sizeof(values[0]),
                            shape.rows, shape.columns);
            write_file(path, {preamble,
                              fmt::format("{:117}\n", dictionary),
                              {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(values[0])}});
        },
        layer.raster->to_host());
}

} // namespace phasor
