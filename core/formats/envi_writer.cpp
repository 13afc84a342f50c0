#include "core/formats/files.hpp"
#include "core/formats/layer_file.hpp"

#include <fmt/format.h>

namespace phasor {

void write_envi(const std::filesystem::path& path, const Layer& layer) {
    const auto pixels = std::get<std::vector<Complex<float>>>(layer.raster->to_host());
    const Shape shape = layer.raster->shape();
    // With the whole name before it, the header cannot be that of another file.
    const std::filesystem::path header = path.string() + ".hdr";
    require_writable(header);
    write_file(path, {{reinterpret_cast<const char*>(pixels.data()), pixels.size() * sizeof(pixels[0])}});
    write_file(header,
               {fmt::format("ENVI\nsamples = {}\nlines = {}\nbands = 1\nheader offset = 0\nfile type = ENVI Standard\n"
                            "data type = 6\ninterleave = bsq\nbyte order = 0\n",
                            shape.columns, shape.rows)});
}

} // namespace phasor
