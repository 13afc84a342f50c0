#include "core/formats/array_readers.hpp"
#include "core/formats/files.hpp"

#include <fmt/format.h>
#include <matio.h>

#include <algorithm>
#include <fstream>
#include <numeric>

namespace phasor {
namespace {

using MatFile = std::unique_ptr<mat_t, decltype(&Mat_Close)>;
using Variable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

/// Without the axes that have one element.
std::vector<double> lengths_of(const matvar_t& variable) {
    std::vector<double> lengths(variable.dims, variable.dims + variable.rank);
    std::erase(lengths, 1);
    return lengths;
}

std::string choose_variable(mat_t* file, const ArraySelection& selection, ArrayNeeds needs) {
    const std::optional<std::string>& wanted = selection.variable;
    std::vector<std::string> matrices;
    std::vector<std::string> complex;
    while (const Variable info{Mat_VarReadNextInfo(file), Mat_VarFree}) {
        if (info->name != nullptr && info->class_type >= MAT_C_DOUBLE && info->class_type <= MAT_C_UINT64 &&
            lengths_of(*info).size() >= 2 && (wanted || lengths_of(*info).size() <= needs.most_axes)) {
            matrices.emplace_back(info->name);
            if (info->isComplex != 0) {
                complex.emplace_back(info->name);
            }
        }
    }
    if (matrices.empty()) {
        throw Error("it holds no 2-D numeric array, or is truncated");
    }
    if (wanted && std::ranges::count(matrices, *wanted) == 0) {
        throw Error(fmt::format("it has no matrix '{}'; it has {}", *wanted, fmt::join(matrices, ", ")));
    }
    const std::vector<std::string>& likely = complex.empty() ? matrices : complex;
    if (!wanted && likely.size() > 1 && (!complex.empty() || !needs.complex)) {
        throw Error(fmt::format("it has several {}matrices; set {}variable to one of {}",
                                complex.empty() ? "" : "complex ", selection.prefix, fmt::join(likely, ", ")));
    }
    return wanted.value_or(likely.front());
}

/// matio reads a variable whole, and takes its size on trust.
void require_room_for(mat_t* file, const std::string& name, std::uintmax_t file_size) {
    constexpr double best_compression = 1100;
    if (const Variable info{Mat_VarReadInfo(file, name.c_str()), Mat_VarFree}) {
        const double numbers =
            std::accumulate(info->dims, info->dims + info->rank, info->isComplex != 0 ? 2.0 : 1.0,
                            [](double product, std::size_t length) { return product * static_cast<double>(length); });
        require_file_to_hold(numbers / best_compression, file_size);
        require_memory(numbers * static_cast<double>(Mat_SizeOfClass(info->class_type)), Cpu::available_bytes(),
                       "reading a MAT file of this size");
    }
}

/// MATLAB stores columns, with the real and imaginary parts apart.
template <class Part>
void copy_parts(const matvar_t& variable, HostArray& array) {
    const auto* split = static_cast<const mat_complex_split_t*>(variable.data);
    const std::size_t length = array.lengths.front();
    const std::size_t lines = array.shape.size() / length;
    for (int part = 0; part < array.parts(); ++part) {
        const auto* stored = static_cast<const Part*>(!array.is_complex ? variable.data
                                                      : part == 0       ? split->Re
                                                                        : split->Im);
        parallel_for(length, [&](std::size_t row) {
            for (std::size_t line = 0; line < lines; ++line) {
                array.numbers.data()[(row * lines + start_of_column(array, line)) * array.parts() + part] =
                    static_cast<float>(stored[line * length + row]);
            }
        });
    }
}

/// matio reads past the end of an uncompressed version 5 file without a word, so its elements' sizes are added up here.
bool is_whole_version_5(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    const bool big_endian = file.seekg(126).get() == 'M';
    std::uintmax_t end = 128;
    for (std::uint32_t bytes = 0;
         file.seekg(static_cast<std::streamoff>(end + 4)).read(reinterpret_cast<char*>(&bytes), 4);) {
        end += 8 + static_cast<std::uintmax_t>(big_endian ? __builtin_bswap32(bytes) : bytes);
    }
    return end <= std::filesystem::file_size(path);
}

/// matio goes on after most faults, and tells of them only in its log.
thread_local bool complained = false;

} // namespace

HostArray read_mat(const std::filesystem::path& path, const ArraySelection& selection, ArrayNeeds needs) {
    Mat_LogInitFunc("phasor", [](int level, char*) { complained = complained || level <= MATIO_LOG_LEVEL_CRITICAL; });
    const MatFile file(Mat_Open(path.c_str(), MAT_ACC_RDONLY), Mat_Close);
    if (!file) {
        throw Error("this is not a MAT file, or is truncated");
    }
    if (Mat_GetVersion(file.get()) == MAT_FT_MAT5 && !is_whole_version_5(path)) {
        throw Error("the file is truncated");
    }
    const std::string name = choose_variable(file.get(), selection, needs);
    require_room_for(file.get(), name, std::filesystem::file_size(path));
    complained = false;
    const Variable matrix(Mat_VarRead(file.get(), name.c_str()), Mat_VarFree);
    if (!matrix || matrix->data == nullptr || complained) {
        throw Error(fmt::format("{} cannot be read; the file may be truncated", name));
    }
    HostArray array(without_spare_axes({matrix->dims, matrix->dims + matrix->rank}, needs), matrix->isComplex != 0);
    switch (matrix->data_type) {
    case MAT_T_DOUBLE: copy_parts<double>(*matrix, array); break;
    case MAT_T_SINGLE: copy_parts<float>(*matrix, array); break;
    case MAT_T_INT8: copy_parts<std::int8_t>(*matrix, array); break;
    case MAT_T_INT16: copy_parts<std::int16_t>(*matrix, array); break;
    case MAT_T_INT32: copy_parts<std::int32_t>(*matrix, array); break;
    case MAT_T_UINT8: copy_parts<std::uint8_t>(*matrix, array); break;
    case MAT_T_UINT16: copy_parts<std::uint16_t>(*matrix, array); break;
    default: throw Error(fmt::format("{} is of a type that is not read; save it as single or double", name));
    }
    return array;
}

} // namespace phasor
