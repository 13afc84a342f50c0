#include "app/files/outputs.hpp"

#include "core/base/error.hpp"
#include "core/formats/arrays/input_files.hpp"
#include "core/formats/files.hpp"
#include "core/formats/layers/layer_file.hpp"
#include "core/formats/table_file.hpp"
#include "widgets/figures/figure_files.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phasor {

namespace {

namespace fs = std::filesystem;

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

/// Whether another image with the same stem would look for its place in this world file.
bool is_shared(const fs::path& world_file, const fs::path& image) {
    constexpr std::array extensions{".tif", ".tiff", ".png", ".jpg", ".jpeg", ".jp2", ".gif", ".bmp"};
    return std::ranges::any_of(extensions, [&](const char* extension) {
        const fs::path twin = fs::path(image).replace_extension(extension);
        return twin != image && fs::exists(twin) && std::ranges::count(world_files_of(twin), world_file) > 0;
    });
}

/// What other programs have noted beside an image of this name. They would apply it to the new one.
std::vector<fs::path> stale_side_files(const fs::path& path) {
    const Format format = format_of(path);
    if (format.write_array == nullptr && !is_figure(path)) {
        return {};
    }
    std::vector<fs::path> files;
    for (const fs::path& image : {path, fs::is_symlink(path) ? fs::weakly_canonical(path) : path}) {
        std::ranges::copy(side_files_of(image), std::back_inserter(files));
        // A side file with the short name may be another file's.
        if (fs::exists(image) && (format.extension == ".tif" || format.extension == ".png")) {
            std::ranges::copy_if(world_files_of(image), std::back_inserter(files),
                                 [&](const fs::path& file) { return !is_shared(file, image); });
        }
        if (const auto header = fs::path(image).replace_extension(format.side_file);
            !format.side_file.empty() && data_file_of(header) == image && !fs::exists(files_written(image).back())) {
            files.push_back(header);
        }
    }
    std::erase_if(files, [](const fs::path& file) {
        std::error_code unreadable;
        return !fs::is_regular_file(file, unreadable);
    });
    return files;
}

void write_figure(const fs::path& path, const Layer& layer, const Figure* look, std::optional<int> side) {
    Figure figure = look != nullptr ? *look : Figure();
    figure.layer = layer;
    if (look == nullptr) {
        figure.scale.set_look(colour_map_for(layer), Stretch::linear);
        figure.scale.limits = central_limits(layer, default_share);
    }
    (format_of(path).extension == ".pdf" ? write_pdf : write_png)(path, figure, side.value_or(usual_figure_side));
}

} // namespace

std::optional<fs::path> InputFiles::owner_of(const fs::path& path) const {
    if (auto input = named_.holding(path); input || !fs::exists(path)) {
        return input;
    }
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
        if (index == parts_.size()) {
            parts_.emplace_back(all_files_of(inputs_[index]));
        }
        if (parts_[index].holding(path)) {
            return inputs_[index];
        }
    }
    return std::nullopt;
}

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

void require_safe_output(const std::filesystem::path& path, const InputFiles& inputs) {
    for (const fs::path& file : files_written(path)) {
        if (const auto input = inputs.owner_of(file)) {
            const bool is_whole =
                fs::weakly_canonical(fs::absolute(file)) == fs::weakly_canonical(fs::absolute(*input));
            throw UsageError(fmt::format("will not write {} over {}the input {}", file.string(),
                                         is_whole ? "" : "a part of ", input->string()));
        }
        require_writable(file);
    }
    for (const fs::path& file : stale_side_files(path)) {
        if (const auto input = inputs.owner_of(file)) {
            throw UsageError(fmt::format("will not write {}: its old side file {} would go, and the input {} needs it",
                                         path.string(), file.string(), input->string()));
        }
    }
}

void write_output(const std::filesystem::path& path, const Result& result, const Layer& layer, const Figure* look,
                  std::optional<int> figure_side) {
    const std::vector<fs::path> stale = stale_side_files(path);
    if (const Format format = format_of(path); format.write_array != nullptr) {
        format.write_array(path, layer);
    } else if (const auto writer = result.writers.find(format.extension); writer != result.writers.end()) {
        writer->second(path);
    } else if (format.extension == ".uvfits") {
        throw Error("only a simulation is written as UVFITS");
    } else if (is_figure(path)) {
        write_figure(path, layer, look, figure_side);
    } else if (result.table) {
        write_csv(path, *result.table);
    } else {
        throw Error("this run has no table; for a list of radio sources, set find-sources to yes");
    }
    for (const fs::path& file : stale) {
        if (std::error_code why; !fs::remove(file, why) && why) {
            throw Error(fmt::format("cannot remove {}, which describes the file that {} replaced: {}", file.string(),
                                    path.string(), why.message()));
        }
    }
}

} // namespace phasor
