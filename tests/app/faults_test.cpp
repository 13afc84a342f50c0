#include "tests/support/command_line.hpp"
#include "tests/support/uvfits_builder.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

namespace phasor::test {
namespace {

using testing::HasSubstr;

class Faults : public CommandLine {};

/// Shell text. The address sanitizer reserves terabytes, so it gets none.
std::string memory_cap([[maybe_unused]] int mebibytes) {
#ifdef __SANITIZE_ADDRESS__
    return "";
#else
    return fmt::format("ulimit -d {}; ", mebibytes * 1024);
#endif
}

std::string npy_claiming(const std::string& shape) {
    return std::string("\x93NUMPY\x01\x00\x76\x00", 10) +
           fmt::format("{:117}\n{:64}", "{'descr': '<c8', 'fortran_order': False, 'shape': (" + shape + "), }", "");
}

/// The size stands at a fixed place in the header of a version 5 file.
std::string mat_claiming(std::uint32_t side) {
    const std::vector<std::uint32_t> words{14, 56, 6, 8, 6, 0, 5, 8, side, side, 0x10001, 'a', 9, 8, 0, 0};
    return fmt::format("{:124}", "MATLAB 5.0 MAT-file") + std::string("\0\1IM", 4) +
           std::string(reinterpret_cast<const char*>(words.data()), 4 * words.size());
}

TEST_F(Faults, WhatIsPastALimitOrClaimsTooMuchIsRefusedUnderCaps) {
    folder_.write("a.npy", npy_claiming("100000, 100000"));
    folder_.write("a.mat", mat_claiming(30000));
    std::string groups = UvfitsBuilder{.groups = {{1e-6F, 0, 0, 258, 1, 0, 1, 1, 0, 1}}}.bytes();
    folder_.write("a.uvfits", groups.replace(groups.find("GCOUNT"), 80, fmt::format("{:80}", "GCOUNT  = 2000000000")));
    folder_.write("sky.fits", fmt::format("{:80}{:80}{:80}{:80}{:80}{:5360}", "SIMPLE  = T", "BITPIX  = -32",
                                          "NAXIS   = 2", "NAXIS1  = 60000", "NAXIS2  = 60000", "END"));
    folder_.write("a.img", "abcd");
    folder_.write("a.img.hdr",
                  "ENVI\nsamples = 30000\nlines = 30000\nbands = 1\ndata type = 4\ninterleave = bsq\nbyte order = 0\n");
    folder_.write(
        "wide.vrt",
        R"(<VRTDataset rasterXSize="2000000000" rasterYSize="2"><VRTRasterBand dataType="Float32" band="1"/></VRTDataset>)");
    ASSERT_EQ(shell("mkfifo pipe.npy; truncate -s 100M long.txt"), 0);
    for (const auto& [arguments, words] : {std::pair{"unwrap a.npy", "truncated"},
                                           {"unwrap a.mat", "truncated"},
                                           {"image a.uvfits", "truncated"},
                                           {"image simulation --sky sky.fits", "truncated"},
                                           {"unwrap a.img", "a.img"},
                                           {"unwrap wide.vrt", "from 1 to 4194304"},
                                           {"unwrap pipe.npy", "not an ordinary file"},
                                           {"image simulation --layout long.txt", "64 MiB"},
                                           {"image simulation --times 100000 --channels 1000", "too many"}}) {
        EXPECT_EQ(shell(fmt::format("{} ulimit -t 60; phasor-cli {} --backend cpu", memory_cap(1000), arguments)), 1)
            << arguments;
        EXPECT_THAT(output_, HasSubstr(words)) << arguments;
    }
}

TEST_F(Faults, WhatCannotBeCutToItsQuotaIsRefused) {
    if (memory_cap(1000).empty()) {
        GTEST_SKIP() << "The address sanitizer runs under no quota";
    }
    for (const char* arguments : {"image simulation --size 32768", "unwrap simulation --rows 20000 --columns 20000"}) {
        EXPECT_EQ(shell(fmt::format("{} ulimit -t 60; phasor-cli {} --backend cpu", memory_cap(1000), arguments)), 1);
        EXPECT_THAT(output_, HasSubstr("of memory")) << arguments;
    }
}

TEST_F(Faults, AJobLargerThanItsQuotaFinishesFromDisk) {
    if (memory_cap(1).empty()) {
        GTEST_SKIP() << "The address sanitizer needs memory without a cap";
    }
    // On one core, since each thread's stack counts too.
    EXPECT_EQ(shell(memory_cap(600) + "taskset -c $(taskset -cp $$ | grep -o '[0-9]*$') phasor-cli detect "
                                      "preset:map-large --pulses 5000 --backend cpu"),
              0)
        << output_;
    EXPECT_THAT(output_, HasSubstr("in strips"));
    EXPECT_THAT(output_, testing::ContainsRegex("Misses +0\n"));
}

/// Shell text that sends a signal to a run while it writes over old.npy, and prints the run's status. It fails if the
/// writing is never seen. The run is stopped for each look, so that it cannot finish between a look and the signal.
std::string signalled_while_writing(std::string_view signal, std::string_view launcher = "") {
    return fmt::format(R"({} phasor-cli run preset:map-large --backend cpu --out map=old.npy &
        while kill -STOP $! && ! ls .phasor-* 2>/dev/null; do
            kill -CONT $!
            grep -q '^State:.[^Z]' /proc/$!/status
            sleep 0.005
        done
        ls .phasor-*
        kill -{} $!
        kill -CONT $! || true
        status=0; wait $! || status=$?; echo "status $status")",
                       launcher, signal);
}

constexpr std::uintmax_t large_map_bytes = 128 + sizeof(float) * 2048 * 16384;

TEST_F(Faults, AKillWhileWritingLeavesTheOldFile) {
    folder_.write("old.npy", "precious");
    ASSERT_EQ(shell(signalled_while_writing("KILL")), 0) << output_;
    EXPECT_THAT(output_, HasSubstr("status 137"));
    EXPECT_TRUE(contents_of(folder_ / "old.npy") == "precious");
}

TEST_F(Faults, AHangupWhileWritingFinishesTheFileAndLeavesNoOther) {
    folder_.write("old.npy", "precious");
    ASSERT_EQ(shell(signalled_while_writing("HUP", "env --default-signal=HUP")), 0) << output_;
    EXPECT_THAT(output_, HasSubstr("status 0"));
    EXPECT_EQ(std::filesystem::file_size(folder_ / "old.npy"), large_map_bytes);
    EXPECT_NE(shell("ls .phasor-*"), 0) << output_;
}

TEST_F(Faults, AStrangersRecipeReachesNoServerAndWritesNothing) {
    const int server = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    ASSERT_EQ(bind(server, reinterpret_cast<sockaddr*>(&address), length), 0);
    ASSERT_EQ(listen(server, 16), 0);
    getsockname(server, reinterpret_cast<sockaddr*>(&address), &length);
    const std::string url = fmt::format("http://127.0.0.1:{}/a.tif", ntohs(address.sin_port));

    const auto pointing_at = [&](const std::string& name, const std::string& source) {
        folder_.write(
            name,
            R"(<VRTDataset rasterXSize="8" rasterYSize="8"><VRTRasterBand dataType="Float32" band="1"><SimpleSource><SourceFilename>)" +
                source + "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>");
        return name;
    };
    ASSERT_EQ(shell("phasor-cli run preset:volcano --out wrapped=local.tif"), 0);
    const auto run_on = [&](const std::string& input) {
        folder_.write("theirs.toml", fmt::format("engine = 'unwrap'\ninput = '{}'", input));
        // An output that exists has the input's files listed before the run.
        folder_.write("old.json", "{}");
        return shell("no_proxy='*' timeout 20 phasor-cli run theirs.toml --report old.json");
    };
    for (const std::string& input : {url, "/vsicurl/" + url, pointing_at("curl.vrt", "/vsicurl/" + url),
                                     pointing_at("http.vrt", url), pointing_at("outer.vrt", "curl.vrt")}) {
        EXPECT_EQ(run_on(input), 1) << input << ": " << output_;
    }
    EXPECT_LT(accept(server, nullptr, nullptr), 0) << "a connection was made";
    close(server);

    const auto files = [&] { return std::distance(std::filesystem::directory_iterator(folder_.path()), {}); };
    const std::string local = pointing_at("local.vrt", "local.tif");
    const auto before = files();
    EXPECT_EQ(run_on(local), 0) << output_;
    EXPECT_EQ(files(), before);
}

TEST_F(Faults, NumbersReadAndPrintTheSameInALocaleWithDecimalCommas) {
    if (shell("localedef -i de_DE -f UTF-8 ./commas") != 0) {
        GTEST_SKIP() << "No German locale can be made: " << output_;
    }
    folder_.write("sky.txt", "90.01 -26.7 2.5\n");
    const std::string job = "phasor-cli image simulation --backend cpu --sky sky.txt --declination -26.7deg --size 64 "
                            "--cell 60.5arcsec --find-sources yes "
                            "--out a.png --out $1.csv --out $1.fits";
    EXPECT_EQ(shell("job() { " + job +
                    "; }; job plain; export LOCPATH=$PWD LC_ALL=commas; test $(locale decimal_point) = ,; job commas; "
                    "for name in plain commas; do head -c 1200 $name.fits > $name.start; cut -d, -f1-2 $name.csv | cut "
                    "-c1-4 >> $name.start; done; cmp plain.start commas.start"),
              0)
        << output_;
    EXPECT_THAT(output_, testing::Not(HasSubstr("60,5")));
}

} // namespace

} // namespace phasor::test
