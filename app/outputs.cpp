#include "app/outputs.hpp"

#include "core/base/error.hpp"
#include "core/formats/files.hpp"
#include "core/formats/layer_file.hpp"
#include "widgets/figure_painter.hpp"

#include <fmt/format.h>

namespace phasor {

OutputFormat output_format(const std::filesystem::path& path) {
    const std::map<std::string, OutputFormat> formats{{".fits", OutputFormat::fits},
                                                      {".fit", OutputFormat::fits},
                                                      {".npy", OutputFormat::npy},
                                                      {".png", OutputFormat::png}};
    const auto format = formats.find(extension_of(path));
    if (format == formats.end()) {
        throw UsageError(
            fmt::format("cannot tell the format of {}; end its name in .fits, .npy or .png", path.string()));
    }
    return format->second;
}

void require_safe_output(const std::filesystem::path& path, const std::vector<std::filesystem::path>& inputs) {
    for (const std::filesystem::path& input : inputs) {
        if (is_within(path, input)) {
            throw UsageError(fmt::format("will not write {} over the input {}", path.string(), input.string()));
        }
    }
    require_writable(path);
}

void write_layer(const std::filesystem::path& path, const Layer& layer, const Figure* look) {
    switch (output_format(path)) {
    case OutputFormat::fits: write_fits(path, layer); break;
    case OutputFormat::npy: write_npy(path, layer); break;
    case OutputFormat::png:
        Figure figure = look != nullptr ? *look : Figure();
        figure.layer = layer;
        if (look == nullptr) {
            figure.scale.limits = central_limits(layer, default_share);
        }
        write_png(path, figure);
    }
}

} // namespace phasor
