#include "core/base/random.hpp"
#include "core/formats/arrays/input_scale.hpp"
#include "core/image/device_raster.hpp"
#include "tests/support/checks.hpp"

namespace phasor::test {
namespace {

constexpr Shape size{16, 24};

HostArray noise_of(float amplitude) {
    HostArray array(size, true);
    Random random(1);
    std::generate_n(array.pairs(), size.size(), [&] { return unit_noise(random) * amplitude; });
    array.pairs()[5] = {0, 100 * amplitude};
    array.pairs()[6] = {};
    return array;
}

Layer layer_of(const HostArray& array) {
    Layer layer;
    layer.fill(
        make_raster(Buffer<Complex<float>, Cpu>::copy_of({array.pairs(), size.size()}), size, Reading::decibels));
    return layer;
}

TEST(InputScale, ExtremeValuesComeBackExactlyWithTheirOwnLevels) {
    for (const float amplitude : {1e-30F, 1e-12F, 1e12F, 1e30F}) {
        HostArray array = noise_of(amplitude);
        const std::vector<double> original = pixels_of(*layer_of(array).raster);
        const InputScale scale = normalise(array);
        const Layer layer = in_file_units(layer_of(array), scale);
        EXPECT_EQ(pixels_of(*layer.raster), original);
        EXPECT_NEAR(layer.statistics.maximum, 40 + 20 * std::log10(amplitude), 1e-3);
        EXPECT_LT(layer.statistics.minimum, layer.statistics.maximum - 200);
        EXPECT_NEAR(layer.read_as(Reading::amplitude).raster->read({size})[5] / amplitude, 100, 1e-3);
        EXPECT_NEAR(layer.read_as(Reading::phase).raster->read({size})[5], pi / 2, 1e-6);
        EXPECT_EQ(layer.raster->minus(*layer.raster)->statistics().maximum, 0);
        EXPECT_NEAR(in_working_units(layer).layer.statistics.maximum, 45, 10);
        EXPECT_EQ(in_working_units(layer).scale.exponent, scale.exponent);
    }
}

TEST(InputScale, OrdinaryValuesAreLeftEvenBesideAFillValue) {
    for (const float amplitude : {0.0F, 1e-4F, 1.0F, 3e4F}) {
        HostArray array = noise_of(amplitude);
        EXPECT_EQ(normalise(array).exponent, 0) << amplitude;
    }
    HostArray array = noise_of(1);
    array.pairs()[9] = {1e37F, no_value};
    EXPECT_EQ(normalise(array).exponent, 0);
}

} // namespace
} // namespace phasor::test
