#include "core/formats/arrays/array_readers.hpp"
#include "core/formats/arrays/input_files.hpp"
#include "core/formats/arrays/resident_array.hpp"
#include "core/formats/files.hpp"
#include "core/formats/gdal/offline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace phasor {
namespace {

HostArray read_by_kind(const std::filesystem::path& path, const ArraySelection& selection, ArrayNeeds needs,
                       Progress& progress) {
    const std::string extension = extension_of(path);
    if (selection.raw_type) {
        HostArray array = read_headerless(path, selection, progress);
        for (const std::filesystem::path& header : headers_of(path)) {
            array.notes.push_back(fmt::format("{} is not applied, as raw-type is given", header.filename().string()));
        }
        return array;
    }
    if (extension == ".npz" || extension == ".csv") {
        throw Error("this format is not read; save the array as NPY or MAT");
    }
    if (extension == ".npy" || extension == ".mat") {
        if (selection.band > 1) {
            throw Error(fmt::format("this format has no bands; leave out {}band", selection.prefix));
        }
        return extension == ".npy" ? read_npy(path, needs, progress) : read_mat(path, selection, needs);
    }
    const std::filesystem::path data = data_file_of(path);
    return read_offline([&] {
        return holds_variables(data) ? read_variable(data, selection, needs, progress)
                                     : read_raster(data, selection, needs, progress);
    });
}

} // namespace

std::vector<double> without_spare_axes(std::vector<double> lengths, ArrayNeeds needs) {
    while (lengths.size() > needs.most_axes && std::ranges::count(lengths, 1) > 0) {
        lengths.erase(std::ranges::find(lengths, 1));
    }
    if (lengths.size() == 1) {
        lengths.insert(lengths.begin(), 1);
    }
    return lengths;
}

void reverse_rows(HostArray& array) {
    float* numbers = array.numbers.data();
    const Shape stored{array.shape.rows, array.shape.columns * array.parts()};
    for (int row = 0; row < stored.rows / 2; ++row) {
        std::swap_ranges(numbers + stored.index(row, 0), numbers + stored.index(row + 1, 0),
                         numbers + stored.index(stored.rows - 1 - row, 0));
    }
}

HostArray::HostArray(const std::vector<double>& axis_lengths, bool complex) : is_complex(complex) {
    constexpr double longest = 1 << 22;
    if (axis_lengths.size() != 2 && axis_lengths.size() != 3) {
        throw Error(fmt::format("the array has {} axes, which is no image", axis_lengths.size()));
    }
    const double rows = std::accumulate(axis_lengths.begin(), axis_lengths.end() - 1, 1.0, std::multiplies());
    if (std::ranges::min(axis_lengths) < 1 || greater(rows, axis_lengths.back()) > longest) {
        throw Error(fmt::format("the array is {:.0f}; rows and columns must number from 1 to {:.0f}",
                                fmt::join(axis_lengths, " x "), longest));
    }
    require_host_room(rows * axis_lengths.back() * parts() * sizeof(float), "holding the array");
    lengths.assign(axis_lengths.begin(), axis_lengths.end());
    shape = {static_cast<int>(rows), lengths.back()};
    numbers = host_buffer<float>(shape.size() * parts());
}

HostArray::HostArray(const Layer& layer)
    : shape(layer.raster->shape()), is_complex(layer.raster->is_complex()), linked(layer.raster) {
    lengths = {shape.rows, shape.columns};
    if (const auto* plain = std::get_if<PlainFrame>(&layer.frame)) {
        frame = *plain;
    }
}

void HostArray::unlink() {
    if (linked) {
        const ResidentArray<Cpu> here(*this);
        numbers = host_buffer<float>(shape.size() * parts());
        Cpu::copy(numbers.data(), here.data(), numbers.bytes());
        linked.reset();
    }
}

HostArray read_array(const std::filesystem::path& path, const ArraySelection& selection, ArrayNeeds needs,
                     Progress& progress) {
    if (selection.raw_type && !selection.width) {
        throw UsageError("a headerless file needs its width too");
    }
    return naming_the_file(path, [&] {
        HostArray array = read_by_kind(path, selection, needs, progress);
        if (needs.complex && !array.is_complex) {
            throw Error("the array is real-valued; this needs complex samples, with their phase");
        }
        if (array.lengths.size() > needs.most_axes) {
            throw Error(fmt::format("the array has {} axes; this needs two", array.lengths.size()));
        }
        if (!needs.applies_unit && !array.is_complex && !array.unit.empty() && array.unit != "1") {
            array.notes.push_back(fmt::format("the file gives the unit of its values as '{}'", array.unit));
        }
        return array;
    });
}

HostArray read_picture(const std::filesystem::path& path, Progress& progress) {
    if (extension_of(path) == ".npy" || extension_of(path) == ".mat") {
        return read_array(path, {}, {}, progress);
    }
    return naming_the_file(path, [&] { return read_offline([&] { return read_raster_picture(path, progress); }); });
}

} // namespace phasor
