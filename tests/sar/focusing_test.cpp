#include "core/base/random.hpp"
#include "core/device/cpu.hpp"
#include "core/device/fft.hpp"
#include "core/image/device_raster.hpp"
#include "core/sar/analysis/point_target.hpp"
#include "core/sar/doppler/centroid.hpp"
#include "core/sar/simulator/simulator.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"

#include <algorithm>
#include <complex>

namespace phasor::test {
namespace {

using namespace sar;

constexpr std::array modes{Mode::stripmap, Mode::sliding, Mode::scansar, Mode::tops};
constexpr double rectangle_pslr = -13.26;

/// A C-band satellite's radar with a narrower chirp. The sizes are no powers of two.
Radar test_radar(Mode mode, double centroid = 0) {
    const auto index = static_cast<std::size_t>(mode);
    return {.mode = mode,
            .echoes = {std::array{5701, 12801, 928, 2968}[index], 3001},
            .carrier = 5.45e9,
            .sample_rate = 66.5e6,
            .prf = 3711,
            .pulse_length = 25e-6,
            .chirp_rate = 2.4e12,
            .near_range = 820e3,
            .speed = 7568,
            .centroid = centroid,
            .steering_factor = std::array{1.0, 0.4, 1.0, 4.0}[index],
            .beam_bandwidth = 2800};
}

/// The Doppler band that one target is seen over.
double azimuth_band(const Radar& radar, double range) {
    const double rate = 2 * radar.speed * radar.speed / (radar.wavelength() * range);
    return rate * (radar.mode == Mode::scansar ? radar.echoes.rows / radar.prf
                                               : radar.beam_bandwidth / (rate + radar.steering_rate()));
}

struct Expectation {
    double pslr = rectangle_pslr;
    double pslr_tolerance = 0.1;
    double width = 0.886; ///< times the bandwidth
};

class Focusing : public BackendTest {
protected:
    void focus(const Radar& radar, const std::vector<PointTarget>& targets, const FocusOptions& options = {}) {
        Progress progress;
        focus(simulate_echoes(radar, targets, progress), radar, options);
    }

    void focus(const HostArray& echoes, const Radar& radar, const FocusOptions& options) {
        Progress progress;
        StageTimer timer;
        const auto focuser = make_focuser();
        focuser->load({echoes.pairs(), echoes.shape.size()}, echoes.shape);
        plan_ = plan_focusing(radar, options);
        image_ = focuser->focus(plan_, timer, progress);
    }

    /// Nine targets out to the corners: five on pixels, where the phase can be read, and four between them.
    void expect_theory(const Radar& radar, const FocusOptions& options, const Expectation& expected) {
        SCOPED_TRACE(testing::Message() << "mode " << static_cast<int>(radar.mode) << ", centroid " << radar.centroid);
        const PlainFrame frame = plan_focusing(radar, options).frame;
        std::vector<PointTarget> targets = target_grid(radar, 3);
        for (std::size_t i = 0; i < targets.size(); ++i) {
            const double offset = i % 2 == 0 ? 0 : 0.11 * static_cast<double>(i);
            targets[i] = {frame.x.at(std::round(frame.x.pixel(targets[i].range)) + offset),
                          frame.y.at(std::round(frame.y.pixel(targets[i].along_track)) - offset)};
        }
        focus(radar, targets, options);
        const std::vector<TargetResponse> found = measure_targets(*image_, {20, 64, plan_.azimuth_chirp});
        ASSERT_EQ(found.size(), targets.size());
        for (std::size_t i = 0; i < targets.size(); ++i) {
            const double row = frame.y.pixel(targets[i].along_track);
            const double column = frame.x.pixel(targets[i].range);
            const TargetResponse nearest = std::ranges::min(
                found, {}, [&](const auto& one) { return std::hypot(one.row - row, one.column - column); });
            EXPECT_NEAR(nearest.row, row, 0.05) << i;
            EXPECT_NEAR(nearest.column, column, 0.05) << i;
            const LobeFigures range = nearest.range.value_or(LobeFigures{});
            const LobeFigures azimuth = nearest.azimuth.value_or(LobeFigures{});
            EXPECT_NEAR(range.pslr_db, expected.pslr, expected.pslr_tolerance) << i;
            EXPECT_NEAR(azimuth.pslr_db, expected.pslr, expected.pslr_tolerance) << i;
            EXPECT_NEAR(range.width * radar.bandwidth() / radar.sample_rate / expected.width, 1, 0.01) << i;
            EXPECT_NEAR(azimuth.width * frame.y.step / radar.speed * azimuth_band(radar, targets[i].range) /
                            expected.width,
                        1, 0.01)
                << i;
            if (i % 2 == 0) {
                const std::complex<double> value =
                    pixel({static_cast<int>(std::lround(row)), static_cast<int>(std::lround(column))});
                EXPECT_NEAR(std::arg(value * std::polar(1.0, 4 * pi * targets[i].range / radar.wavelength())) / degree,
                            0, 1)
                    << i;
            }
        }
    }

    [[nodiscard]] std::complex<double> pixel(Pixel place) const {
        const Complex<float> value = std::get<std::vector<Complex<float>>>(image_->crop({place, {1, 1}})).front();
        return {value.re, value.im};
    }

    Plan plan_;
    std::shared_ptr<const Raster> image_;
};
ON_BOTH_BACKENDS(Focusing);

TEST_P(Focusing, NineTargetsMatchTheoryInEveryMode) {
    for (const Mode mode : modes) {
        expect_theory(test_radar(mode), {}, {});
    }
}

TEST_P(Focusing, AndWithSquint) {
    for (const Mode mode : modes) {
        expect_theory(test_radar(mode, mode == Mode::tops ? 3000 : 5000), {}, {.pslr_tolerance = 0.2});
    }
}

TEST_P(Focusing, AndWithATaylorWindow) {
    const Window taylor(WindowKind::taylor, -30);
    for (const Mode mode : modes) {
        expect_theory(test_radar(mode), {taylor, taylor}, {-30.27, 1.5, 1.122});
    }
}

TEST_P(Focusing, AndWithAFallingChirpAndNoPadding) {
    Radar radar = test_radar(Mode::stripmap, -1500);
    radar.chirp_rate = -radar.chirp_rate;
    expect_theory(radar, {.padded = false}, {});
    EXPECT_EQ(plan_.padded, (Shape{fast_fft_length(radar.echoes.rows), fast_fft_length(radar.echoes.columns)}));
}

TEST_P(Focusing, AndAtTheSizesThatHaveKernelsOfTheirOwn) {
    for (const Shape shape : {Shape{4096, 16384}, Shape{8192, 8192}, Shape{16384, 4096}, Shape{4096, 24576},
                              Shape{12288, 12288}, Shape{24576, 2050}}) {
        Radar radar = test_radar(Mode::stripmap, 700);
        radar.echoes = shape;
        radar.near_range = 500e3;
        expect_theory(radar, {.padded = false}, {});
    }
    Radar burst = test_radar(Mode::tops); // padded to 4096 x 4096
    burst.echoes.rows = 2230;
    expect_theory(burst, {}, {});
    EXPECT_EQ(plan_.padded, (Shape{4096, 4096}));
    burst = test_radar(Mode::scansar);
    burst.echoes.rows = 2300;
    expect_theory(burst, {}, {});
    EXPECT_EQ(plan_.padded.rows, 4096);
}

TEST_P(Focusing, EveryPaddedLengthGivesWhatPlainTransformsDo) {
    const auto expect_plain = [](Shape shape) {
        Radar radar = test_radar(Mode::stripmap, 700);
        radar.echoes = shape;
        radar.chirp_rate *= radar.pulse_length * radar.sample_rate / 20;
        radar.pulse_length = 20 / radar.sample_rate;
        const Plan plan = plan_chirp_scaling(radar, {.padded = false});
        Random random(3);
        std::vector<Complex<float>> values(shape.size());
        std::ranges::generate(values, [&] { return random.normal_pair(); });
        const auto focuser = make_focuser();
        focuser->load(values, shape);
        StageTimer timer;
        Progress progress;
        const auto image = focuser->focus(plan, timer, progress);

        const auto multiply = [&](auto factor) {
            for (std::size_t index = 0; index < values.size(); ++index) {
                values[index] = values[index] * factor(shape.pixel(index).row, shape.pixel(index).column);
            }
        };
        const auto columns = [&](const ColumnPass& pass) {
            for (std::size_t step = 0; step < pass.factors.size(); ++step) {
                multiply([&](int row, int) {
                    return pass.factors[step].empty() ? Complex<float>{1, 0} : pass.factors[step][row];
                });
                if (step < pass.directions.size()) {
                    Cpu::transform_columns(values.data(), shape, pass.directions[step]);
                }
            }
        };
        const RowPass pass{plan.rows.data(), plan.range_window.data(), plan.middle_sample, shape.columns};
        columns(plan.to_doppler);
        multiply([&](int row, int column) { return pass.scaling(plan.rows[row], column); });
        Cpu::transform_rows(values.data(), shape, FftDirection::forward);
        multiply([&](int row, int bin) { return pass.compression(plan.rows[row], bin); });
        Cpu::transform_rows(values.data(), shape, FftDirection::inverse);
        multiply([&](int row, int column) { return pass.azimuth(plan.rows[row], column); });
        columns(plan.bursts.front().to_image);
        const DeviceRaster<Complex<float>, Cpu> plain(Buffer<Complex<float>, Cpu>::copy_of(values), shape);
        EXPECT_LT(relative_error(pixels_of(*image), pixels_of(plain)), 1e-5) << shape.rows << " x " << shape.columns;
    };
    for (int length = 48; length < 150000; length = fast_fft_length(length + 1)) {
        expect_plain({length, 48});
        expect_plain({16, lesser(length, 32768)});
    }
}

TEST_P(Focusing, JoinedBurstsMatchTheoryToo) {
    for (const auto& [mode, period] : {std::pair{Mode::scansar, 0.7777}, {Mode::tops, 1.9001}}) {
        Radar radar = test_radar(mode, 900);
        radar.bursts = 3;
        radar.burst_period = period;
        expect_theory(radar, {}, {});
        radar.burst_period *= 1.5;
        EXPECT_FAILS_SAYING(plan_focusing(radar, {}), "leave gaps");
    }
}

TEST_P(Focusing, ScallopingIsCorrected) {
    for (const auto& [mode, period, antenna] : {std::tuple{Mode::scansar, 0.8, 4.8}, {Mode::tops, 2.0, 2.2}}) {
        Radar radar = test_radar(mode);
        radar.echoes.columns = 1800;
        radar.bursts = 2;
        radar.burst_period = period;
        radar.antenna_length = antenna;
        std::vector<PointTarget> line;
        for (const double share : {-0.45, -0.2, 0.0, 0.3, 0.46, 0.55, 1.0, 1.4}) {
            line.push_back({radar.reference_range(), share * period * radar.speed});
        }
        Progress progress;
        const HostArray echoes = simulate_echoes(radar, line, progress);
        const auto spread_db = [&] {
            focus(echoes, radar, {});
            const auto found = measure_targets(*image_, {20, 64, plan_.azimuth_chirp});
            EXPECT_EQ(found.size(), line.size());
            return found.front().power_db - found.back().power_db;
        };
        EXPECT_LT(spread_db(), 0.05);
        radar.antenna_length = 0;
        EXPECT_GT(spread_db(), 1.5);
    }
}

TEST_P(Focusing, PaddingKeepsWhatIsOutsideFromWrappingIn) {
    const Radar radar = test_radar(Mode::stripmap);
    const PlainFrame frame = plan_focusing(radar, {}).frame;
    const std::vector<PointTarget> outside{{frame.x.at(-200), frame.y.at(2000)}, {frame.x.at(1500), frame.y.at(6300)}};
    focus(radar, outside, {.padded = false});
    const double ghost = image_->statistics().maximum;
    focus(radar, outside);
    EXPECT_LT(image_->statistics().maximum, ghost - 35);
}

TEST(Centroid, IsEstimatedWithItsAmbiguityInEveryMode) {
    for (const Mode mode : modes) {
        for (const double centroid : {-9000.0, 300.0, 5000.0}) {
            Progress progress;
            const Radar radar = test_radar(mode, centroid);
            const auto echoes = simulate_echoes(radar, target_grid(radar, 3), progress);
            EXPECT_NEAR(estimate_centroid({radar, echoes.pairs()}).hertz, centroid, 30) << static_cast<int>(mode);
        }
    }
}

TEST(Windows, ReachTheirSideLobeLevels) {
    const auto highest_side_lobe = [](const Window& window) {
        std::vector<double> response;
        for (int step = 0; step < 600; ++step) {
            double sum = 0;
            for (int i = 0; i < 400; ++i) {
                const double x = (i + 0.5) / 400 - 0.5;
                sum += window(x) * std::cos(2 * pi * x * step / 50) / 400;
            }
            response.push_back(std::abs(sum));
        }
        EXPECT_NEAR(response.front(), 1, 1e-3);
        return 20 *
               std::log10(*std::max_element(std::ranges::is_sorted_until(response, std::greater()), response.end()));
    };
    EXPECT_NEAR(highest_side_lobe(Window()), rectangle_pslr, 0.02);
    EXPECT_NEAR(highest_side_lobe(Window(WindowKind::hamming)), -42.67, 0.05);
    EXPECT_NEAR(highest_side_lobe(Window(WindowKind::taylor, -30)), -30.27, 0.05);
    for (const double level : {-20.0, -35.0, -55.0}) {
        EXPECT_NEAR(highest_side_lobe(Window(WindowKind::kaiser, level)), level, 0.1);
        EXPECT_NEAR(highest_side_lobe(Window(WindowKind::taylor, level)), level, 0.5);
    }
}

} // namespace
} // namespace phasor::test
