#include "core/formats/arrays/array_readers.hpp"
#include "core/formats/arrays/iq_pairs.hpp"
#include "core/formats/arrays/stored_values.hpp"
#include "core/formats/arrays/variable_choice.hpp"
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

using Visit = std::function<void(const std::string& name, const matvar_t& numbers)>;

/// Visits the variable if it is numeric, or else the numeric ones within it, named as MATLAB names them.
void for_each_numeric(const matvar_t* variable, const std::string& name, const Visit& visit) {
    if (variable == nullptr || variable->dims == nullptr) {
        return;
    }
    if (variable->class_type >= MAT_C_DOUBLE && variable->class_type <= MAT_C_UINT64) {
        visit(name, *variable);
        return;
    }
    const bool is_struct = variable->class_type == MAT_C_STRUCT;
    const std::size_t fields = is_struct ? Mat_VarGetNumberOfFields(const_cast<matvar_t*>(variable)) : 1;
    if ((!is_struct && variable->class_type != MAT_C_CELL) || variable->data == nullptr || fields == 0) {
        return;
    }
    const std::span inner(static_cast<matvar_t* const*>(variable->data), variable->nbytes / sizeof(matvar_t*));
    for (std::size_t index = 0; index < inner.size(); ++index) {
        const char* field = is_struct ? Mat_VarGetStructFieldnames(variable)[index % fields] : nullptr;
        const std::string element = inner.size() > fields ? fmt::format("({})", index / fields + 1) : "";
        for_each_numeric(inner[index],
                         field != nullptr ? fmt::format("{}{}.{}", name, element, field)
                                          : fmt::format("{}{{{}}}", name, index + 1),
                         visit);
    }
}

struct Choice {
    std::string name;
    std::string outermost; ///< the variable that holds it, or its own name
    bool passes_over_inner = false;
};

Choice choose(mat_t* file, const ArraySelection& selection, ArrayNeeds needs) {
    std::vector<StoredVariable> variables;
    std::vector<std::string> outermost;
    while (const Variable info{Mat_VarReadNextInfo(file), Mat_VarFree}) {
        const std::string outer = info->name != nullptr ? info->name : "";
        for_each_numeric(
            outer.empty() ? nullptr : info.get(), outer, [&](const std::string& name, const matvar_t& one) {
                variables.push_back({name, {one.dims, one.dims + one.rank}, one.isComplex != 0, name != outer});
                outermost.push_back(outer);
            });
    }
    const std::size_t place = choose_variable(variables, selection, needs);
    const auto is_inner_rival = [&](const StoredVariable& one) {
        return one.is_secondary && one.name != variables[place].name && is_image(one);
    };
    return {variables[place].name, outermost[place],
            !selection.variable && std::ranges::any_of(variables, is_inner_rival)};
}

/// matio reads a variable whole, and takes its size on trust.
void require_room_for(mat_t* file, const std::string& name, std::uintmax_t file_size) {
    constexpr double best_compression = 1100;
    const Variable info{Mat_VarReadInfo(file, name.c_str()), Mat_VarFree};
    double bytes = 0;
    for_each_numeric(info.get(), name, [&](const std::string&, const matvar_t& one) {
        const double numbers =
            std::accumulate(one.dims, one.dims + one.rank, one.isComplex != 0 ? 2.0 : 1.0,
                            [](double product, std::size_t length) { return product * static_cast<double>(length); });
        require_file_to_hold(numbers / best_compression, file_size);
        bytes += numbers * static_cast<double>(Mat_SizeOfClass(one.class_type));
    });
    require_memory(bytes, Cpu::available_bytes(), "reading a MAT file of this size");
}

/// MATLAB stores columns, with the real and imaginary parts apart. Returns whether they are unsigned.
template <class Part>
bool copy_parts(const matvar_t& variable, HostArray& array) {
    const auto* split = static_cast<const mat_complex_split_t*>(variable.data);
    const std::size_t length = array.lengths.front();
    const std::size_t lines = array.shape.size() / length;
    std::vector<Narrowing> by_row(length);
    for (int part = 0; part < array.parts(); ++part) {
        const Part* stored = variable.isComplex != 0
                                 ? static_cast<const Part*>(part == 0 ? split->Re : split->Im)
                                 : static_cast<const Part*>(variable.data) + part * array.shape.size();
        parallel_for(length, [&](std::size_t row) {
            Narrowing narrow = by_row[row];
            float* out = array.numbers.data() + row * lines * array.parts() + part;
            for (std::size_t line = 0; line < lines; ++line) {
                out[start_of_column(array, line)] = narrow(static_cast<double>(stored[line * length + row]));
            }
            by_row[row] = narrow;
        });
    }
    Narrowing overall;
    for (const Narrowing& row : by_row) {
        overall.merge(row);
    }
    overall.require_fit();
    array.is_from_bytes = sizeof(Part) == 1;
    return std::is_unsigned_v<Part>;
}

bool copy_values(const matvar_t& variable, HostArray& array) {
    switch (variable.data_type) {
    case MAT_T_DOUBLE: return copy_parts<double>(variable, array);
    case MAT_T_SINGLE: return copy_parts<float>(variable, array);
    case MAT_T_INT8: return copy_parts<std::int8_t>(variable, array);
    case MAT_T_INT16: return copy_parts<std::int16_t>(variable, array);
    case MAT_T_INT32: return copy_parts<std::int32_t>(variable, array);
    case MAT_T_INT64: return copy_parts<std::int64_t>(variable, array);
    case MAT_T_UINT8: return copy_parts<std::uint8_t>(variable, array);
    case MAT_T_UINT16: return copy_parts<std::uint16_t>(variable, array);
    case MAT_T_UINT32: return copy_parts<std::uint32_t>(variable, array);
    case MAT_T_UINT64: return copy_parts<std::uint64_t>(variable, array);
    default: throw Error("the array is of a type that is not read; save it as single or double");
    }
}

HostArray array_of(const matvar_t& variable, ArrayNeeds needs) {
    std::vector<double> lengths(variable.dims, variable.dims + variable.rank);
    const bool in_pairs = variable.isComplex == 0 && ends_in_pairs(lengths, needs);
    if (in_pairs) {
        lengths.pop_back();
    }
    HostArray array(without_spare_axes(lengths, needs), variable.isComplex != 0 || in_pairs);
    const bool is_unsigned = copy_values(variable, array);
    if (in_pairs) {
        settle_last_axis(array, is_unsigned, needs);
    }
    return array;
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
    const Choice choice = choose(file.get(), selection, needs);
    require_room_for(file.get(), choice.outermost, std::filesystem::file_size(path));
    complained = false;
    const Variable whole(Mat_VarRead(file.get(), choice.outermost.c_str()), Mat_VarFree);
    const matvar_t* chosen = nullptr;
    for_each_numeric(whole.get(), choice.outermost, [&](const std::string& name, const matvar_t& one) {
        chosen = name == choice.name ? &one : chosen;
    });
    if (chosen == nullptr || chosen->data == nullptr || complained) {
        throw Error(fmt::format("{} cannot be read; the file may be truncated", choice.name));
    }
    HostArray array = array_of(*chosen, needs);
    if (choice.passes_over_inner) {
        array.notes.push_back(fmt::format("{} was read; {}variable chooses another array, also within a structure",
                                          choice.name, selection.prefix));
    }
    return array;
}

} // namespace phasor
