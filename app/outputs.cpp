#include "app/outputs.hpp"

#include "core/base/error.hpp"
#include "core/formats/files.hpp"
#include "core/formats/layer_file.hpp"
#include "core/formats/table_file.hpp"
#include "widgets/figure_painter.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor {

void require_known_format(const std::filesystem::path& path, const EngineDescription& engine) {
    const std::string extension = extension_of(path);
    if (std::ranges::count(engine.outputs, extension == ".fit" ? ".fits" : extension) == 0) {
        throw UsageError(fmt::format("cannot tell the format of {}; end its name in one of {}", path.string(),
                                     fmt::join(engine.outputs, ", ")));
    }
}

void require_safe_output(const std::filesystem::path& path, const std::vector<std::filesystem::path>& inputs) {
    for (const std::filesystem::path& input : inputs) {
        if (is_within(path, input)) {
            throw UsageError(fmt::format("will not write {} over the input {}", path.string(), input.string()));
        }
    }
    require_writable(path);
}

void write_output(const std::filesystem::path& path, const Result& result, const Layer& layer, const Figure* look) {
    const std::map<std::string, void (*)(const std::filesystem::path&, const Layer&)> array_writers{
        {".fits", write_fits},
        {".fit", write_fits},
        {".npy", write_npy},
        {".tif", write_geotiff},
        {".img", write_envi}};
    const std::string extension = extension_of(path);
    if (array_writers.contains(extension)) {
        array_writers.at(extension)(path, layer);
    } else if (extension == ".csv") {
        write_csv(path, result.tables.at(0));
    } else {
        Figure figure = look != nullptr ? *look : Figure();
        figure.layer = layer;
        if (look == nullptr) {
            figure.scale.limits = central_limits(layer, default_share);
        }
        write_png(path, figure);
    }
}

} // namespace phasor
