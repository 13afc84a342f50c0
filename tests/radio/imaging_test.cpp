#include "core/base/random.hpp"
#include "core/device/cpu.hpp"
#include "core/image/device_raster.hpp"
#include "core/radio/plan/planner.hpp"
#include "core/radio/plan/working_image.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/radio_oracle.hpp"

namespace phasor::test {
namespace {

using namespace radio;

struct Scene {
    int size = 48;
    double width = 0.4; ///< radians
    int rows = 300;
    int channels = 3;
    double uv_reach = 0.49; ///< as a share of the grid; from 0.5 on, samples are left out
    double w_scatter = 40;  ///< wavelengths
    double w_crowding = 1;  ///< the power that pulls it toward zero, as an array's core does
    double tilt = 0;        ///< of the plane that w scatters about
    std::uint64_t seed = 1;

    [[nodiscard]] double cell() const { return width / size; }
};

/// Noise with uneven weights, some of them zero: every pixel and every sample matters.
Visibilities random_samples(const Scene& scene) {
    Random random(scene.seed);
    SpectralWindow window{.rows = static_cast<std::size_t>(scene.rows)};
    for (int channel = 0; channel < scene.channels; ++channel) {
        window.frequencies.push_back(speed_of_light * (1 - 0.3 * channel / scene.channels));
    }
    Visibilities visibilities({window});
    for (int row = 0; row < scene.rows; ++row) {
        std::vector<WeightedSample> spectrum(scene.channels);
        for (WeightedSample& sample : spectrum) {
            sample = {random.normal_pair(), static_cast<float>(random.uniform(row == 0 ? 1 : -0.2, 2))};
        }
        const double reach = (row == 0 ? 0.1 : scene.uv_reach) / scene.cell();
        const double u = random.uniform(-reach, reach);
        const double v = random.uniform(-reach, reach);
        const double draw = random.uniform(-1, 1);
        const double scatter = std::copysign(std::pow(std::abs(draw), scene.w_crowding), draw) * scene.w_scatter;
        visibilities.add(0, {u, v, scene.tilt * (v - 0.3 * u) + scatter}, spectrum);
    }
    return visibilities;
}

class Imaging : public BackendTest {
protected:
    void observe(const Scene& scene) {
        scene_ = scene;
        imager_ = make_imager();
        samples_ = std::make_unique<Visibilities>(random_samples(scene));
        exact_ = plain_dirty_image(plain_samples(*samples_), scene.size, scene.cell());
        imager_->load(*samples_);
        tilt_ = fit_baseline_plane(*samples_);
        Progress progress;
        coverage_ = imager_->weigh({.size = {scene.size, scene.size}, .cell = scene.cell()}, tilt_, progress);
    }

    /// With `grids_are_dear`, the planner prices the job as it would a large image, and so reaches for its other plans.
    double error_of(ImagingRequest request, bool grids_are_dear = false) {
        request.image = image_lattice(scene_.size, scene_.cell());
        Workload workload = imager_->workload();
        if (grids_are_dear) {
            workload.rates.grid_cell *= 1e4;
            workload.rates.direct_term *= 1e6;
        }
        plan_ = plan_imaging(request, coverage_, tilt_, workload);
        return error_of_plan();
    }

    /// How far <image(V), sky> is from <V, predict(sky)>, against their usual size. Checks the prediction itself too.
    double adjoint_gap(double accuracy) {
        const Shape shape = plan_.image.shape;
        Random random(9);
        std::vector<double> sky(shape.size());
        std::ranges::generate(sky, [&] { return random.uniform(-1, 1); });
        StageTimer timer;
        Progress progress;
        std::vector<Complex<double>> predicted(samples_->view().shape.size());
        imager_->predict(
            plan_, DeviceRaster<double, Cpu>(Buffer<double, Cpu>::copy_of(sky), shape),
            [&](std::size_t index, Complex<double> value) { predicted[index] = value; }, timer, progress);
        const std::vector<double> image = pixels_of(*imager_->image(plan_, Signal::data, timer, progress).raster);

        double of_images = 0;
        double of_exact = 0;
        double size = 0;
        for (std::size_t index = 0; index < sky.size(); ++index) {
            if (!std::isnan(image[index])) {
                of_images += image[index] * sky[index];
                of_exact += exact_[index] * sky[index];
                size += std::pow(image[index] * sky[index], 2);
            }
        }
        const SampleView view = samples_->view();
        double of_samples = 0;
        for (std::size_t index = 0; index < view.shape.size(); ++index) {
            of_samples += view.weights[index] *
                          (view.values[index].re * predicted[index].re + view.values[index].im * predicted[index].im) /
                          coverage_.weight_sum;
        }
        EXPECT_NEAR(of_samples, of_exact, 4 * accuracy * std::sqrt(size));
        return std::abs(of_images - of_samples) / std::sqrt(size);
    }

    double error_of_plan() {
        StageTimer timer;
        Progress progress;
        return relative_error(pixels_of(*imager_->image(plan_, Signal::data, timer, progress).raster), exact_);
    }

    Scene scene_;
    std::unique_ptr<Visibilities> samples_;
    std::unique_ptr<Imager> imager_;
    std::vector<double> exact_;
    SkySurface tilt_;
    Coverage coverage_;
    Plan plan_;
};
ON_BOTH_BACKENDS(Imaging);

TEST_P(Imaging, EveryAccurateMethodMeetsEveryAccuracy) {
    observe({});
    for (const Method method : {Method::automatic, Method::w_stacking, Method::w_facets, Method::w_projection}) {
        for (const double accuracy : {0.1, 1e-2, 1e-3, 1e-4, 3e-5, 3e-6, 1e-6, 1e-8, 1e-11}) {
            EXPECT_LT(error_of({.method = method, .accuracy = accuracy}), accuracy) << describe(plan_);
        }
    }
}

TEST_P(Imaging, TheDirectSumIsExactToItsPrecision) {
    observe({.size = 37});
    EXPECT_LT(error_of({.method = Method::direct}), 5e-7);
    EXPECT_LT(error_of({.method = Method::direct, .precision = Precision::twofold}), 1e-13);
}

TEST_P(Imaging, ASnapshotIsImagedOnItsFittedPlane) {
    observe({.size = 200, .rows = 150, .uv_reach = 0.2, .w_scatter = 2, .tilt = 0.6});
    for (const double accuracy : {1e-2, 1e-4, 3e-6, 1e-7}) {
        EXPECT_LT(error_of({.accuracy = accuracy}, true), accuracy) << describe(plan_);
        EXPECT_NEAR(plan_.surface.b, 0.6, 0.01) << describe(plan_);
    }
}

TEST_P(Imaging, RandomScenesMeetTheirAccuracy) {
    Random random(7);
    const auto between = [&](double low, double high) { return low * std::pow(high / low, random.uniform()); };
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        const Scene scene{.size = static_cast<int>(between(8, 130)),
                          .width = seed % 3 == 0 ? between(1e-10, 0.1) : between(0.1, 2.5),
                          .rows = static_cast<int>(between(4, 200)),
                          .channels = static_cast<int>(between(1, 9)),
                          .uv_reach = between(0.03, 0.7),
                          .w_scatter = between(0.01, 60),
                          .tilt = random.uniform(-1, 1),
                          .seed = seed};
        observe(scene);
        const double accuracy = between(1e-9, 1e-2);
        EXPECT_LT(error_of({.accuracy = accuracy}, true), accuracy) << seed << ": " << describe(plan_);
        const auto side = static_cast<int>(between(1, 6));
        EXPECT_LT(error_of({.method = Method::w_stacking, .facets = side * side, .accuracy = accuracy}), accuracy)
            << seed << ": " << describe(plan_);
    }
}

TEST_P(Imaging, TheWholeSkyIsBlankBeyondTheHorizon) {
    observe({.size = 61, .width = 2.3, .w_scatter = 6});
    ASSERT_TRUE(std::isnan(exact_.front()));
    for (const int facets : {1, 9, 100}) {
        EXPECT_LT(error_of({.method = Method::w_stacking, .facets = facets}), 1e-4) << describe(plan_);
    }
    EXPECT_LT(error_of({.method = Method::direct}), 1e-6);
    EXPECT_FAILS_SAYING(error_of({.method = Method::w_facets}), "horizon");
}

TEST_P(Imaging, FewPlanesInMemoryGiveTheSameImage) {
    observe({.w_scatter = 300});
    for (const Method method : {Method::w_stacking, Method::w_facets}) {
        error_of({.method = method, .facets = 4, .w_planes = 40});
        for (const int spare : {0, 1, 5}) {
            plan_.planes_held = plan_.w.kernel.support + spare;
            EXPECT_LT(error_of_plan(), 1e-4) << describe(plan_);
        }
    }
}

TEST_P(Imaging, WithoutWThePlainFftIsAccurate) {
    observe({.size = 45, .w_scatter = 0});
    for (const Method method : {Method::fft, Method::uv_faceting, Method::w_facets, Method::w_stacking}) {
        EXPECT_LT(error_of({.method = method}), 1e-4) << describe(plan_);
    }
}

TEST_P(Imaging, ThePlainFftIsTheSumWithoutW) {
    observe({});
    std::vector<PlainSample> flat = plain_samples(*samples_);
    for (PlainSample& sample : flat) {
        sample.w = 0;
    }
    exact_ = plain_dirty_image(flat, scene_.size, scene_.cell());
    EXPECT_LT(error_of({.method = Method::fft}), 1e-4);
    EXPECT_LT(error_of({.method = Method::w_projection, .w_planes = 0}), 1e-4);
    EXPECT_LT(error_of({.method = Method::uv_faceting, .facets = 1}), 1e-4);
}

TEST_P(Imaging, ClassicWProjectionIsTheSumWithWRoundedDown) {
    observe({});
    constexpr int planes = 9;
    std::vector<PlainSample> rounded = plain_samples(*samples_);
    const double spacing = coverage_.w_max / (planes - 1.0);
    for (PlainSample& sample : rounded) {
        sample.w = std::trunc(sample.w / spacing) * spacing;
    }
    exact_ = plain_dirty_image(rounded, scene_.size, scene_.cell());
    EXPECT_LT(error_of({.method = Method::w_projection, .w_planes = planes, .classic_kernels = true}), 1e-4);
}

TEST_P(Imaging, MoreFacetsOrPlanesLowerTheError) {
    observe({.w_scatter = 400});
    double last = HUGE_VAL;
    for (const int facets : {1, 16, 64, 256}) {
        const double error = error_of({.method = Method::uv_faceting, .facets = facets});
        EXPECT_LT(error, 0.8 * std::exchange(last, error)) << describe(plan_);
    }
    last = HUGE_VAL;
    for (const int planes : {1, 2, 3, 4, 5, 6}) {
        const double error = error_of({.method = Method::w_facets, .facets = 16, .w_planes = planes});
        EXPECT_EQ(plan_.w_planes(), planes);
        EXPECT_LT(error, std::exchange(last, error)) << describe(plan_);
    }
    for (int planes = 7; planes < 30; ++planes) {
        EXPECT_LT(error_of({.method = Method::w_stacking, .facets = 16, .w_planes = planes}), std::max(last, 1e-4))
            << describe(plan_);
    }
}

TEST_P(Imaging, TooFewPlanesAreNeverWorseThanNone) {
    Random random(11);
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        observe({.size = 40,
                 .width = random.uniform(0.1, 0.5),
                 .rows = 600,
                 .w_scatter = std::pow(10, random.uniform(1, 2.5)),
                 .w_crowding = random.uniform(1, 6),
                 .seed = seed});
        const Method method = std::array{Method::w_stacking, Method::w_facets, Method::w_projection}.at(seed % 3);
        Progress progress;
        ImagingRequest request{.method = method, .facets = seed % 2 == 0 ? 1 : 4, .w_planes = 0};
        request.w_profile = imager_->w_profile(progress);
        const double with_none = error_of(request);
        double last = with_none;
        for (const int planes : {1, 2, 3, 4, 6, 8, 12, 16, 17, 24, 48, 96}) {
            request.w_planes = planes;
            const double error = error_of(request);
            EXPECT_EQ(plan_.w_planes(), planes);
            EXPECT_LT(error, std::max(1.02 * last, request.accuracy)) << seed << ": " << describe(plan_);
            EXPECT_LT(error, 1.005 * with_none) << seed << ": " << describe(plan_);
            last = error;
        }
        EXPECT_LT(last, request.accuracy) << seed;
    }
}

TEST_P(Imaging, ACrowdedCellKeepsItsDigits) {
    constexpr int rows = 60000;
    const std::vector<WeightedSample> spectrum(64, {{1, 0}, 0.7F});
    Visibilities crowd({{std::vector(spectrum.size(), speed_of_light), rows}});
    for (int row = 0; row < rows; ++row) {
        crowd.add(0, {13.3, -7.1, 2}, spectrum);
    }
    scene_ = {.size = 32};
    exact_ = plain_dirty_image({{13.3, -7.1, 2, 1, 1}}, scene_.size, scene_.cell());
    imager_ = make_imager();
    imager_->load(crowd);
    Progress progress;
    coverage_ = imager_->weigh({.size = {scene_.size, scene_.size}, .cell = scene_.cell()}, {}, progress);
    EXPECT_LT(error_of({.method = Method::w_stacking}), 1e-4) << describe(plan_);
}

TEST_P(Imaging, ATightMemoryIsMetWithFacetsOrAMessage) {
    observe({.size = 16});
    const ImagingRequest request{.image = image_lattice(8192, scene_.width / 8192), .method = Method::w_stacking};
    Workload workload = imager_->workload();
    coverage_.u_max = coverage_.v_max = 1e4;
    workload.free_bytes = std::size_t{600} << 20U;
    const Plan plan = plan_imaging(request, coverage_, {}, workload);
    EXPECT_GT(plan.facets.size(), 1);
    EXPECT_LT(plan.grid_bytes(), workload.free_bytes / 2);
    workload.free_bytes /= 4;
    EXPECT_FAILS_SAYING(plan_imaging(request, coverage_, {}, workload), "of memory, but 150 MiB is free");
}

TEST(PlaneRule, GivesThePublishedCounts) {
    EXPECT_EQ(suggested_w_planes(1035, 0.48, 1), 248);
    EXPECT_EQ(suggested_w_planes(1035, 0.48, 4), 124);
    EXPECT_EQ(suggested_w_planes(1035, 0.48, 16), 62);
    EXPECT_EQ(suggested_w_planes(1035, 0.48, 64), 31);
    EXPECT_EQ(suggested_w_planes(61026, 1024 * 14.06 * arcsecond, 36), 355);
}

TEST_P(Imaging, PredictionIsTheAdjoint) {
    for (const double accuracy : {1e-4, 1e-8}) {
        const auto expect_adjoint = [&](ImagingRequest request, bool grids_are_dear = false) {
            request.accuracy = accuracy;
            request.must_predict = true;
            const double error = error_of(request, grids_are_dear);
            for (const int held : {plan_.planes_held, lesser(plan_.w.kernel.support + 1, plan_.planes_held)}) {
                plan_.planes_held = held;
                EXPECT_LT(adjoint_gap(greater(error, accuracy)), plan_.double_precision ? 1e-11 : 2e-5)
                    << describe(plan_);
            }
        };
        observe({.size = 75, .w_scatter = 150});
        expect_adjoint({.method = Method::fft});
        expect_adjoint({.method = Method::w_stacking, .facets = 1});
        expect_adjoint({.method = Method::w_stacking, .facets = 9});
        expect_adjoint({.method = Method::w_facets, .facets = 4});
        expect_adjoint({.method = Method::w_stacking, .facets = 4, .w_planes = 3});
        expect_adjoint({.method = Method::w_facets, .facets = 9, .w_planes = 6, .classic_kernels = true});
        observe({.size = 300, .rows = 120, .uv_reach = 0.1, .w_scatter = 2, .tilt = 0.5});
        expect_adjoint({}, true);
        EXPECT_TRUE(plan_.resampler);
        observe({.size = 40, .width = 2.1, .rows = 3000, .w_scatter = 1});
        expect_adjoint({.method = Method::w_stacking});
    }
}

} // namespace
} // namespace phasor::test
