#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace phasor::test {

std::filesystem::path real_data(const std::string& relative) {
    const char* folder = std::getenv("PHASOR_TEST_DATA");
    return (folder != nullptr ? folder : source_file("../shared/data")) / std::filesystem::path(relative);
}

std::filesystem::path source_file(const std::string& relative) {
    return std::filesystem::path(PHASOR_SOURCE_DIR) / relative;
}

std::string contents_of(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

ScratchFolder::ScratchFolder() {
    std::string pattern = (std::filesystem::temp_directory_path() / "phasor tést XXXXXX").string();
    path_ = mkdtemp(pattern.data());
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::write(const std::string& name, const std::string& contents) const {
    std::ofstream(path_ / name, std::ios::binary) << contents;
    return *this / name;
}

} // namespace phasor::test
