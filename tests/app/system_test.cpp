// What Phasor makes of the machine: its limits on memory, and its cards.

#include "core/device/system_memory.hpp"
#include "tests/support/command_line.hpp"

namespace phasor::test {
namespace {

using testing::HasSubstr;

class Machine : public CommandLine {
protected:
    /// What the build chooses with CUDA 13, for the cards that `nvidia_smi` prints.
    std::string architectures_for(const std::string& nvidia_smi) {
        folder_.write("nvidia-smi", "#!/bin/sh\n" + nvidia_smi);
        folder_.write("nvcc", "#!/bin/sh\nprintf 'compute_%s\\n' 75 80 86 90 100 120 103");
        folder_.write(
            "choose.cmake",
            fmt::format("include(\"{}\")\nchoose_cuda_architectures(nvcc chosen)\nfile(WRITE chosen \"${{chosen}}\")",
                        source_file("cmake/cuda_architectures.cmake").string()));
        EXPECT_EQ(shell("chmod +x nvidia-smi nvcc; PATH=\"$PWD:$PATH\" cmake -P choose.cmake"), 0) << output_;
        return contents_of(folder_ / "chosen");
    }
};

TEST_F(Machine, ACardThatCudaHasDroppedGivesTheCpuBuild) {
    EXPECT_EQ(architectures_for("echo 6.1"), "");
    EXPECT_THAT(output_, testing::AllOf(HasSubstr("6.1"), HasSubstr("CPU-only")));
    EXPECT_EQ(architectures_for("echo 7.0; echo 8.6; echo 8.6"), "86-real");
    EXPECT_THAT(output_, HasSubstr("7.0"));
    EXPECT_EQ(architectures_for("echo 9.0; echo 13.0"), "90-real;120-virtual");
    EXPECT_EQ(output_, "");
    EXPECT_EQ(architectures_for("exit 9"), "75-virtual;90-real");
}

TEST_F(Machine, TheLeastLimitOfTheControlGroupsCounts) {
    ASSERT_EQ(shell("mkdir -p job/step memory/old; echo max > job/step/memory.max; echo 9000 > job/memory.max;"
                    "echo max > job/memory.high; echo 5000 > memory/old/memory.limit_in_bytes"),
              0);
    const std::string root = folder_.path().string();
    const std::string unified = folder_.write("unified", "0::/job/step\n");
    EXPECT_EQ(control_group_quota(unified, root), 9000);
    folder_.write("job/step/memory.high", "7000\n");
    EXPECT_EQ(control_group_quota(unified, root), 7000);
    EXPECT_EQ(control_group_quota(folder_.write("first", "3:cpu:/job\n2:memory:/old\n"), root), 5000);
}

TEST_F(Machine, AJobIsPlannedWithinTheAddressSpace) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "The sanitizer reserves more addresses than any limit allows";
#endif
    // The input takes 128 MiB, and the whole chain at once four times that. One core keeps the stacks small.
    const std::string job = "taskset -c $(taskset -pc $$ | grep -o '[0-9]*$') phasor-cli detect simulation "
                            "--input-kind fmcw --pulses 2048 --samples 8192 --movers 0 --backend cpu --out ";
    // What the libraries take depends on the build, so the limit rises until the job can run at all.
    int status = 1;
    for (int mebibytes = 400; status != 0 && mebibytes < 4000; mebibytes += 100) {
        status = shell("ulimit -v " + std::to_string(mebibytes * 1024) + "; " + job + "limited.npy");
    }
    ASSERT_EQ(status, 0) << output_;
    EXPECT_THAT(output_, HasSubstr("in strips"));
}

} // namespace
} // namespace phasor::test
