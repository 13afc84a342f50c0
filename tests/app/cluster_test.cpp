#include "core/formats/arrays/array_file.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/command_line.hpp"

namespace phasor::test {
namespace {

using testing::HasSubstr;

class ManyRuns : public CommandLine {
protected:
    void SetUp() override {
        ASSERT_EQ(shell("phasor-cli image simulation --times 6 --noise 1Jy --size 32 --out a.uvfits; cp a.uvfits 'c "
                        "d.uvfits'; head -c 9000 a.uvfits > b.uvfits"),
                  0)
            << output_;
    }

    [[nodiscard]] std::vector<double> image_in(const std::string& name) const {
        Progress progress;
        const HostArray array = read_array(folder_ / name, {}, {}, progress);
        return {array.numbers.data(), array.numbers.data() + array.numbers.size()};
    }

    void expect_one_bad_file_to_cost_no_other(const std::string& start) {
        EXPECT_EQ(
            shell(
                start +
                " phasor-cli image a.uvfits b.uvfits 'c d.uvfits' --size 32 --out '{name}.npy' --report '{name}.json'"),
            1);
        EXPECT_THAT(output_, HasSubstr("no result for b.uvfits"));
        EXPECT_LT(relative_error(image_in("a.npy"), image_in("c d.npy")), 1e-5);
        EXPECT_EQ(shell("test -s 'c d.json'; test ! -e b.npy"), 0);
    }
};

TEST_F(ManyRuns, OneBadFileInAListCostsNoOther) {
    expect_one_bad_file_to_cost_no_other("");
    folder_.write("broken.toml", "engine = ");
    EXPECT_EQ(shell("phasor-cli run broken.toml preset:volcano --out '{name}.npy'"), 1);
    EXPECT_TRUE(std::filesystem::exists(folder_ / "volcano.npy")) << output_;
}

TEST_F(ManyRuns, EachInputMayHaveFilesOfItsOwn) {
    EXPECT_EQ(
        shell(
            "phasor-cli unwrap preset:volcano preset:fault --out 'wrapped={name}.npy' --out 'coherence={name}-c.npy';"
            "rm fault-c.npy; phasor-cli unwrap volcano.npy fault.npy --coherence '{name}-c.npy' --out '{name}-u.npy'"),
        1);
    EXPECT_THAT(output_, HasSubstr("cannot read fault-c.npy"));
    EXPECT_TRUE(std::filesystem::exists(folder_ / "volcano-u.npy"));
}

TEST_F(ManyRuns, OutputsOfAListNeverMeetEachOtherOrAnInput) {
    EXPECT_EQ(image("a.uvfits b.uvfits --out one.fits"), 2);
    EXPECT_THAT(output_, HasSubstr("{name}"));
    EXPECT_EQ(image("a.uvfits a2.uvfits --out '{name}2.uvfits'"), 2);
    EXPECT_THAT(output_, HasSubstr("over the input a2.uvfits"));
    folder_.write("faulty.toml", "engine = 'unwrap'\ninput = 'volcano.npy'\n[parameters]\nlevels = -1");
    EXPECT_EQ(shell("phasor-cli run faulty.toml preset:volcano --out '{name}.npy'"), 2);
    EXPECT_THAT(output_, HasSubstr("over the input volcano.npy"));
}

TEST_F(CommandLine, TasksThatCannotMeetDoNotEachRunTheJob) {
    const std::string job = " phasor-cli run preset:masking --out mask.npy";
    for (const char* task : {"SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=0", "SLURM_PROCID=1", "PMI_SIZE=2"}) {
        EXPECT_EQ(shell(task + job), 2);
        EXPECT_THAT(output_, HasSubstr("srun --mpi=pmix"));
        EXPECT_FALSE(std::filesystem::exists(folder_ / "mask.npy"));
        for (const char* question : {"--help", "--version", "detect --help", "presets"}) {
            EXPECT_EQ(shell(fmt::format("{} phasor-cli {}", task, question)), 0) << output_;
        }
    }
    for (const char* alone : {"SLURM_NTASKS=4 SLURM_PROCID=0", "SLURM_STEP_NUM_TASKS=1 SLURM_PROCID=0 PMIX_RANK=0",
                              "SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=1 PHASOR_ALONE=1"}) {
        EXPECT_EQ(shell(alone + job + "; rm mask.npy"), 0) << output_;
    }
}

class UnderMpirun : public ManyRuns {
protected:
    void SetUp() override {
        if (shell("command -v mpirun") != 0) {
            GTEST_SKIP() << "No mpirun";
        }
        ManyRuns::SetUp();
    }

    static constexpr auto mpirun = "timeout 300 mpirun --allow-run-as-root --oversubscribe --bind-to none ";
    const std::string three_ = std::string(mpirun) + "-n 3 ";
};

TEST_F(UnderMpirun, ThreeRanksMakeTheImageOfOne) {
    const std::string job = "phasor-cli image a.uvfits --size 128 --weighting briggs --accuracy 1e-5 ";
    ASSERT_EQ(
        shell(job + "--out one.npy --out psf=one-psf.npy; " + three_ + job + "--out three.npy --out psf=three-psf.npy"),
        0)
        << output_;
    EXPECT_THAT(output_, HasSubstr("and 2 more ranks"));
    EXPECT_LT(relative_error(image_in("three.npy"), image_in("one.npy")), 2e-5);
    EXPECT_LT(relative_error(image_in("three-psf.npy"), image_in("one-psf.npy")), 2e-5);
}

TEST_F(UnderMpirun, TasksWithSlurmsVariablesAndPmixShareTheJob) {
    // mpirun stands in for Slurm's PMIx server.
    ASSERT_EQ(shell(three_ +
                    "env -u OMPI_COMM_WORLD_LOCAL_RANK SLURM_STEP_NUM_TASKS=3 SLURM_LOCALID=0 phasor-cli image "
                    "a.uvfits --size 32 --out a.npy > said; cat said; test $(grep -c Wrote said) = 1"),
              0)
        << output_;
    EXPECT_THAT(output_, HasSubstr("and 2 more ranks"));
}

TEST_F(UnderMpirun, ASweepGivesTheTableOfOneRank) {
    const std::string job = "phasor-cli sweep preset:masking --vary rank=8,16,24,99 --vary pfa=1e-3,1e-6 --out ";
    EXPECT_EQ(shell(job + "one.csv"), 1);
    EXPECT_EQ(shell(three_ + job + "three.csv"), 1);
    // All but the times.
    EXPECT_EQ(shell("cut -d, -f1,2,4- one.csv > one; cut -d, -f1,2,4- three.csv | diff one -; test $(wc -l < one) = 9"),
              0)
        << output_;
}

TEST_F(UnderMpirun, OneBadFileInAListCostsNoOther) {
    expect_one_bad_file_to_cost_no_other(three_);
}

TEST_F(UnderMpirun, ARunThatCannotBeSharedIsDoneOnce) {
    ASSERT_EQ(shell(three_ + "phasor-cli run preset:volcano --out u.npy > said; test $(grep -c Wrote said) = 1"), 0)
        << output_;
    EXPECT_THAT(output_, HasSubstr("one rank does it"));
}

TEST_F(UnderMpirun, AFailedRankEndsTheJobAndNothingIsWritten) {
    const std::string job = "phasor-cli image a.uvfits --out out.fits";
    ASSERT_EQ(shell("mkdir damaged stale; tr S X < a.uvfits > damaged/a.uvfits; cp b.uvfits stale/a.uvfits"), 0);
    const std::string first = std::string(mpirun) + "-n 2 " + job + " : -n 1 ";
    for (const auto& [last, words] : {std::pair{"-wdir damaged " + job, "rank 2: a.uvfits"},
                                      {"-wdir stale " + job, "different commands or inputs"},
                                      {job + " --robust 1", "different commands or inputs"}}) {
        EXPECT_EQ(shell(first + last), 1);
        EXPECT_THAT(output_, HasSubstr(words));
    }
    const std::string long_job = "phasor-cli image a.uvfits --method direct --size 8192 --out out.fits";
    EXPECT_NE(shell(std::string(mpirun) + "-n 2 " + long_job + " : -n 1 timeout --foreground -s KILL 2 " + long_job),
              0);
    EXPECT_THAT(output_, HasSubstr("mpirun"));
    EXPECT_EQ(shell("test ! -e out.fits"), 0);
}

TEST_F(UnderMpirun, PartOfASweepIsWrittenOnlyIfAllRanksAreStopped) {
    const std::string job = "phasor-cli image a.uvfits --method direct --vary size=8,8192 --out out.csv";
    EXPECT_NE(shell(std::string(mpirun) + "-n 1 " + job + " : -n 1 timeout --foreground 2 " + job), 0);
    EXPECT_THAT(output_, HasSubstr("stopped before the others"));
    EXPECT_EQ(shell("test ! -e out.csv"), 0);
    EXPECT_NE(shell(std::string(mpirun) + "-n 2 timeout --foreground 5 " + job), 0);
    EXPECT_EQ(shell("test $(wc -l < out.csv) = 2"), 0);
}

} // namespace

} // namespace phasor::test
