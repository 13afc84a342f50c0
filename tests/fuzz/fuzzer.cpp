// The entry points that libFuzzer calls. Its last argument is the folder of inputs.
#include "tests/fuzz/parsers.hpp"

#include <cstdint>
#include <filesystem>
#include <fstream>

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    if (const std::filesystem::path folder = (*arguments)[*count - 1]; std::filesystem::is_directory(folder)) {
        for (int index = 0; const std::string& seed : phasor::test::parser_seeds()) {
            std::ofstream(folder / ("seed-" + std::to_string(index++)), std::ios::binary) << seed;
        }
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    phasor::test::feed_parser({reinterpret_cast<const char*>(data), size});
    return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
