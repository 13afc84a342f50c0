#include "app/outputs.hpp"

#include "core/base/error.hpp"
#include "core/formats/files.hpp"
#include "core/formats/layer_file.hpp"
#include "core/formats/table_file.hpp"
#include "widgets/figure_files.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor {

namespace {

struct Format {
    std::string_view extension;
    std::string_view alias;
    void (*write_array)(const std::filesystem::path&, const Layer&) = nullptr;
    std::string_view side_file; ///< added to the whole name
};

constexpr std::array formats{Format{".fits", ".fit", write_fits},
                             Format{".npy", ".npy", write_npy},
                             Format{".tif", ".tiff", write_geotiff},
                             Format{".img", ".img", write_envi, ".hdr"},
                             Format{".csv", ".csv"},
                             Format{".reg", ".reg"},
                             Format{".uvfits", ".uvf"},
                             Format{".png", ".png"},
                             Format{".pdf", ".pdf"}};

/// With no extension, for an unknown one.
Format format_of(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    const auto* found = std::ranges::find_if(
        formats, [&](const Format& one) { return one.extension == extension || one.alias == extension; });
    return found == formats.end() ? Format{} : *found;
}

} // namespace

std::vector<std::filesystem::path> files_written(const std::filesystem::path& path) {
    const std::string side_file(format_of(path).side_file);
    return side_file.empty() ? std::vector{path} : std::vector<std::filesystem::path>{path, path.string() + side_file};
}

bool is_figure(const std::filesystem::path& path) {
    return format_of(path).extension == ".png" || format_of(path).extension == ".pdf";
}

void require_known_format(const std::filesystem::path& path, const EngineDescription& engine) {
    if (std::ranges::count(engine.outputs, format_of(path).extension) == 0) {
        throw UsageError(fmt::format("cannot tell the format of {}; end its name in one of {}", path.string(),
                                     fmt::join(engine.outputs, ", ")));
    }
}

void require_safe_output(const std::filesystem::path& path, const PathSet& inputs) {
    if (const auto input = inputs.holding(path)) {
        throw UsageError(fmt::format("will not write {} over the input {}", path.string(), input->string()));
    }
    require_writable(path);
}

void write_output(const std::filesystem::path& path, const Result& result, const Layer& layer, const Figure* look,
                  std::optional<int> figure_side) {
    if (const Format format = format_of(path); format.write_array != nullptr) {
        format.write_array(path, layer);
    } else if (const auto writer = result.writers.find(format.extension); writer != result.writers.end()) {
        writer->second(path);
    } else if (format.extension == ".uvfits") {
        throw Error("only a simulation is written as UVFITS");
    } else if (!is_figure(path)) {
        write_csv(path,
                  result.table
                      ? *result.table
                      : throw Error("this run has no table; for a list of radio sources, set find-sources to yes"));
    } else {
        Figure figure = look != nullptr ? *look : Figure();
        figure.layer = layer;
        if (look == nullptr) {
            figure.scale.set_look(colour_map_for(layer), Stretch::linear);
            figure.scale.limits = central_limits(layer, default_share);
        }
        (format.extension == ".pdf" ? write_pdf : write_png)(path, figure, figure_side.value_or(usual_figure_side));
    }
}

} // namespace phasor
