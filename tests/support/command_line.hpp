#pragma once

#include "tests/support/files.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

namespace phasor::test {

class CommandLine : public testing::Test {
protected:
    /// Runs shell text in the scratch folder with no display, and returns its exit status.
    int shell(const std::string& text) {
        const std::string programs = std::filesystem::read_symlink("/proc/self/exe").parent_path().string();
        const bool has_mpi = text.find("mpirun") != std::string::npos; // which leaks
        folder_.write("script", has_mpi ? "export ASAN_OPTIONS=detect_leaks=0\n" + text : text);
        const int status =
            std::system(fmt::format("cd '{}' && env -u DISPLAY PATH=\"{}:$PATH\" sh -e script > log 2>&1",
                                    folder_.path().string(), programs)
                            .c_str());
        output_ = contents_of(folder_ / "log");
        return WEXITSTATUS(status);
    }

    int image(const std::string& arguments) { return shell("phasor-cli image " + arguments); }

    ScratchFolder folder_;
    std::string output_;
};

} // namespace phasor::test
