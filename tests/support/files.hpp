#pragma once

#include <filesystem>
#include <string>

namespace phasor::test {

/// A file under PHASOR_TEST_DATA. It may not exist.
std::filesystem::path real_data(const std::string& relative);

/// A file of the source tree, for the tests that read the docs.
std::filesystem::path source_file(const std::string& relative);

std::string contents_of(const std::filesystem::path& path);

/// Removed with all it holds. Its name has a blank and an accent, as users' folders do.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::string operator/(const std::string& name) const { return (path_ / name).string(); }
    /// Returns the file's path.
    std::string write(const std::string& name, const std::string& contents) const; // NOLINT(modernize-use-nodiscard)

private:
    std::filesystem::path path_;
};

} // namespace phasor::test

#define SKIP_WITHOUT_REAL_DATA()                                                                                       \
    if (!std::filesystem::exists(phasor::test::real_data("radio/mwa_pupa.ms")))                                        \
    GTEST_SKIP() << "No real recordings: set PHASOR_TEST_DATA"
